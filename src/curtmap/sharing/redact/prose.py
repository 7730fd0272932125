"""Find the passwords that a sentence gives in another language than English."""
# ruff: noqa: RUF001

import re
from collections.abc import Iterator

from curtmap.sharing.redact.filter import secret_part

# Without the endings that inflection changes.
_WORDS = (
    "passwort|passwört|kennwort|mot de passe|mots de passe|mdp|contraseña|contrasena|clave|senha"
    "|palavra-passe|parola|wachtwoord|hasło|hasła|haslo|heslo|lösenord|passord|adgangskode|kodeord"
    "|salasana|jelszó|jelszav|şifre|κωδικός|парол|密码|密碼|口令|パスワード|暗証番号|비밀번호|비번"
    "|패스워드|암호|password"
)
# Each spelling, with its longest part as it is in a vocabulary.
_SPELLINGS = {
    spelling: max(spelling.lower().encode("ascii", "replace").split(), key=len)
    for word in _WORDS.split("|")
    for spelling in (word, word.capitalize(), word.upper())
}
# These scripts put no space around a password, and so end it.
_CJK = r"\u3000-\u9fff\uac00-\ud7af\uff00-\uffef"
_VALUE = rf"[*\"'`«»„“”‘「『 \xa0]{{0,4}}+([^\s\0\"'`\\«»“”’{_CJK}]{{6,200}}+)"
_IS = (
    "ist|lautet|war|heißt|heisst|est|c['’]est|était|sera|es|era|será|é|è|sarà|luidt|is|wordt|jest|to"
    "|je|är|er|on|este|είναι|это|был|будет|теперь|такой|[—–]"
)
_NOW = (
    "jetzt|nun|übrigens|maintenant|désormais|toujours|ahora|agora|ora|adesso|nu|teraz|nå|nyt|теперь"
)
# These lead to a password only in a sentence about changing it.
_TO = "auf|zu|in|en|par|pour|à|a|por|para|con|naar|op|na|till|til|на"
_CHANGE = re.compile(
    "änder|setz|chang[eé][zr ]|remplac|cambi|alter[ae]|mud[ae]|troc|impost|wijzig|verander|zmie"
    "|změn|ustaw|ændr|[äe]ndr[ae]|измен|смен|помен|сброс",
    re.IGNORECASE,
)
_GAP = r"(?:[^\n\0.!?;。！？；]|\.(?=\w)){0,60}?"
_AFTER_WORD = [
    re.compile(pattern + _VALUE, re.IGNORECASE)
    for pattern in (
        r"[^\W\da-z]{0,3}?[a-z]{0,3}(?:[ ]?=|(?= ))",
        rf"{_GAP}(?: (?:{_IS})(?: (?:{_NOW}))?(?: ?:|(?= ))|：|:(?= )|(?<=[{_CJK}]):)",
        rf"{_GAP}[是为為成はを는은를을가이][、 ]?",
        rf"{_GAP} (?:{_TO})(?= )",
    )
]
_RIGHT_AFTER = re.compile(_VALUE)
_BEFORE_WORD = re.compile(
    rf"(?<![^\s\"'`«„“「{_CJK}]){_VALUE}[\"'`»“”」]?"
    r"(?: (?:als|comme|como|come|jako|som|как|в качестве)(?: \w{1,9})? | ?(?:作为|が|を))\Z"
)
_HAS_MORE_THAN_LETTERS = re.compile(r"[0-9]|[a-z][!#%&*+@$^]+\w|\A[a-z]+(?:-[a-z]+){3,}\Z", re.I)


def foreign_passwords(text: str, vocabulary: bytes) -> Iterator[tuple[int, int]]:
    """Yield where they are. `vocabulary` has the text's words, in ASCII and lower case."""
    present = {part for part in set(_SPELLINGS.values()) if part in vocabulary}
    for word, part in _SPELLINGS.items():
        if part in present:
            for match in re.finditer(re.escape(word), text):
                yield from _near(text, *match.span())


def _near(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    earliest, word = max(start - 80, 0), text[start:end].lower()
    if word.isascii() and re.match(r"[a-z]{4}|[_A-Z]", text[end : end + 4]):
        return  # It begins another word, or a name in code.
    # Italian, Russian and others borrow the English word, whose own rules are stricter.
    if word == "password" and text[end : end + 60].partition("\n")[0].isascii():
        return
    matches = [pattern.match(text, end) for pattern in _AFTER_WORD]
    if matches[-1] and not _CHANGE.search(text, earliest, end + 120):
        matches.pop()
    if re.match(f"[{_CJK}]", word):
        matches.append(_RIGHT_AFTER.match(text, end))
    for match in filter(None, [*matches, _BEFORE_WORD.search(text, earliest, start)]):
        value = secret_part(match[1], "", "password", "prose")
        if _HAS_MORE_THAN_LETTERS.search(value) and not value.startswith((":", "=")):
            yield match.start(1), match.start(1) + len(value)
