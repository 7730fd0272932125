"""Find secrets and personal values, and replace them. A new rule is a row in `rules.py`.

Cards and IBANs need right check digits, and may be spoken as English digits. A bare version such as
8.2.4.44 passes for an IP address. A password with a digit or symbol is found in sentences of the
main European languages, Russian, Chinese, Japanese and Korean. Colour codes hide nothing, and stay.
A secret JSON number becomes a string, and an id that holds a secret becomes a short hash.
Scanner libraries are not used: they miss most passwords in commands, URLs and prose.
"""
