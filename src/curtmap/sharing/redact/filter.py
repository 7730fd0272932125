"""Decide whether a value that a rule has found is a secret, or only looks like one.

Throughout, `before` is the text just before the value, which usually ends in its name.
"""

import re
from collections.abc import Mapping
from functools import lru_cache

from curtmap.sharing.redact.rules import CARD_CODE, NAME, NOT_VALUES, SHARED_ACCOUNTS, Kind, Syntax

CONTEXT_LENGTH = 60
"""How many characters `before` has at most."""
# Placeholders, paths and code are short, so the patterns need not see more of a value.
_LONGEST_HARMLESS = 300

# Names

NAME_OF_A_PASSWORD = re.compile(f"pass|pw|pin|{CARD_CODE}", re.IGNORECASE)
_ENDS_IN_NAME = re.compile(rf"{NAME}\Z", re.IGNORECASE)
_ENDS_IN_NAME_OR_HEADER = re.compile(
    rf"(?:{NAME}|{CARD_CODE}|authorization|cookie)\Z", re.IGNORECASE
)
_ENDS_IN_HARMLESS_NAME = re.compile(
    # Tokens of paging and of language models
    r"(?:(?:next|prev|page|continuation|cursor|sync|idempotency|max|min|num|total|input|output"
    r"|prompt|completion|pad|eos|bos|unk|sep|cls|mask|cancellation)[\w-]{0,12}?tokens?"
    # kubectl's commands, which a secret's name follows
    r"|(?:get|describe|delete|edit|create|patch) secrets?"
    # Keys that are public, or that only identify something
    r"|(?:public|pub|publishable|primary|foreign|sort|partition|cache|idempotency|object|s3|host"
    r"|gpg|site|project|issue|storage|routing|lock|row)[ _.-]?keys?"
    r"|cache[\"':\s]{1,20}keys?|restore-keys|cache (?:hit|miss|restored|saved|not found)[a-z ,]{0,30}keys?"
    # The working folder, and words that happen to end in "pass"
    r"|(?-i:\b(?:OLD)?PWD)|bypass|compass|askpass)"
    r"[\"'\\\] \t:=]{0,12}\Z",
    re.IGNORECASE,
)
_NAME_THAT_ALLOWS_WORDS = re.compile(
    rf"pass|pw|secret|phrase|psk|mnemonic|pin|{CARD_CODE}", re.IGNORECASE
)
_NAME_THAT_ALLOWS_DIGITS = re.compile(r"pass|pw|pin|secret", re.IGNORECASE)
# As in `DB_PASS=`, `SECRET: `, `--token=` and `&token=`, which program code seldom has.
_ENDS_IN_SETTING = re.compile(r"(?:[A-Z]{2}=|(?:PASS|SECRET)\w*: +|--[\w-]+=|[;?&]\w+=)\Z")
_ENDS_IN_PASSWORD_ASSIGNMENT = re.compile(r"(?:pass|secret)\w*(?:: +|=| = )\Z", re.IGNORECASE)

_NAMING_KEY = re.compile(
    r"\w*(?:name|key|label|selector)|id|type|field|element|placeholder|locator|target",
    re.IGNORECASE,
)
_VALUE_KEY = re.compile(r"\w{0,12}value|val|text", re.IGNORECASE)
# What follows the name in "Password input field" or `input[type="password"]`.
_WIDGET = re.compile(r"(?:[ _-]?(?:field|input|text|box|entry)|[\"'\]):* ])+\Z", re.IGNORECASE)

# Values that are no secret

_PLACEHOLDER = re.compile(
    r"\$\{?[A-Z_][A-Z0-9_]*\}?|\$[a-z_:]+|\$\d|\$[{(].*"  # a shell's variable
    r"|\{.*\}|\{\{.*|#\{.*|%\(?\w*\)?[sdr%]|.*(?:\$\{|\{\{|\{\w*\}).*"  # a template's field
    r"|<.*>\.?|<[a-z_-]*|\[[\w -]*\]?"  # <password> or [password]
    r"|!\w+"  # a tag of YAML
    r"|.*(?:\.\.\.|…|\*\*\*|xxxx|••|\[REDACTED).*|(.)\1*|\W*"  # cut short or masked
    # An invitation to fill it in
    r"|(?:.*[^a-z])?(?:your|example|placeholder|dummy|redacted|change[_-]?me|replace[_-]?me"
    r"|todo|here|insert)(?:[^a-z0-9].*)?|(?:your|my)[a-z_-]*(?:password|key|token|secret)",
    re.IGNORECASE | re.DOTALL,
)
_SAMPLE_KEY = re.compile(r"(.)\1{9}|your", re.IGNORECASE)
_PATH_OR_ADDRESS = re.compile(
    r"(?:~|\.{0,2}|[A-Z]:)[/\\](?:[a-z0-9_.-]+|[A-Z][a-z]+)(?:[/\\][\w.@ -]*)*"  # a path
    r"|[\w./-]+\.(?:pem|key|crt|json|ya?ml|txt|env|py|js|ts|sh|conf|pub|p12|md|html?)"  # a file
    r"|\w+://.*|arn:.*|[\w.+-]+@[\w-]+\.[a-z.]+"  # a URL, a name in AWS or an e-mail address
)
_VERSION_DATE_OR_DURATION = re.compile(
    r"(?:HTTP/|[\^~<>=v]{0,2})\d+(?:\.[\dx]+)+[\w.-]*|\d{4}-\d\d-\d\d.*|\d+[a-z]{1,3}"
)
_ALGORITHM = re.compile(
    r"(?:argon2(?:id?|d)|pbkdf2|hmac|(?:aes|sha|rsa)-?(?:1|128|256|512|2048|4096)|utf-?8)"
    r"(?:[-_](?:hmac|sha\d{1,3}|gcm|cbc))*",
    re.IGNORECASE,
)
_NOT_A_PERSONS_ADDRESS = re.compile(
    r"\.(?:png|jpe?g|gif|svg|webp|js|css|py|service|socket|timer|target|patch)\Z"  # icon@2x.png
    r"|\A(?:git|no-?reply)@|@example\.(?:com|org|net)\Z"
    r"|@(?:openssh|libssh)\.",  # the name of a cipher
    re.IGNORECASE,
)
_ENDS_WITHIN_URL_HOST = re.compile(r"://[^/\s]*\Z")

# Code and words

# A name, with any members (`a.b`, `a->b`, `a::b`), then a call, an index or closing punctuation.
_EXPRESSION = re.compile(
    r"[*&!@(\[{-]*(?P<name>[A-Za-z_$][\w$]*(?:(?:\??\.|->|::)[A-Za-z_$][\w$]*)*)"
    r"(?:(?P<call>[(\[<].*)|[)\]}:?!,]*)"
)
_PLAINLY_CODE = re.compile(
    r"(?:self|this|exports|process\.env)\.[\w.]+"  # a member of a well-known object
    r"|(?:[\w$]+\??\.)*env(?:iron)?\??\.\w+!?"  # a variable of the environment
    r"|(?:realm|error\w*|scope|charset|resource\w*|authorization_uri)=.*"  # an HTTP challenge
    r"|[a-z_]+(?:\.[a-z_]+)+\(.*"  # a method's call
    r"|[\w.]*(?:Private|Public)Key"  # a type
    r"|[A-Z]+\d?(?:_[A-Z]+){2,}"  # a constant
    r"|/\^.*|\[\],.*|\([a-z]+\)"  # a regular expression, an empty list or a function's parameter
)
_ENDS_LIKE_A_PASSWORD = re.compile(r"\d!\Z")
# Letters, with only such numbers as names have: base64, sha256, oauth2.
_LETTERS_OF_A_NAME = re.compile(
    r"(?:[^\W\d_]++(?:64|32|16|256|512|[1-38](?![a-z]))?+(?![0-9]))++",
)
_BETWEEN_SEPARATORS = re.compile(r"[^ _./:'-]+")
_WORD = re.compile(r"[A-Z][a-z]{2,}|[a-z]{3,}|[A-Z]{4,}")
_NAME_OF_A_FIELD = re.compile(r"password|token|key\Z|\A[A-Z]+_[A-Z_]+\Z")
# Four words in a row are a passphrase more often than a term.
_PASSPHRASE = re.compile(r"[a-z]{3,}(?:-[a-z]{3,}){3,}")
_UNLIKELY_VARIABLE = re.compile(r"[a-z]{12,}|[A-Za-z]+(?:-[A-Za-z]+){2,}|[a-z]{4,}[1-38]")
_OPENING_BRACKETS = {")": "(", "]": "[", "}": "{", ">": "<"}


@lru_cache(maxsize=4096)
def ends_in_name(text: str) -> bool:
    return bool(_ENDS_IN_NAME.search(text))


def ends_in_harmless_name(text: str) -> bool:
    """Whether the last name only ends like a credential's, as `max_tokens` does."""
    return bool(_ENDS_IN_HARMLESS_NAME.search(text))


@lru_cache(maxsize=4096)
def is_secret_name(name: str) -> bool:
    """Whether a key of a JSON object is one that holds a credential."""
    if len(name) >= 100:
        return False
    return bool(_ENDS_IN_NAME_OR_HEADER.search(name)) and not ends_in_harmless_name(name)


def named_by_siblings(members: Mapping[str, object]) -> dict[str, str]:
    """Return the keys whose values another member calls a credential, each with that name.

    Such are `{"Name": "/db/password", "Value": ...}` and `{"element": "Password", "text": ...}`.
    """
    keys = _value_keys(tuple(members))
    for key, member in members.items() if keys else ():
        if isinstance(member, str) and len(member) < 100 and _NAMING_KEY.fullmatch(key):
            name = "secret" if member == "SecureString" else _WIDGET.sub("", member)
            if is_secret_name(name):
                return {k: name for k in keys if k.lower() != "text" or "passw" in name.lower()}
    return {}


@lru_cache(maxsize=256)
def _value_keys(keys: tuple[str, ...]) -> list[str]:
    return list(filter(_VALUE_KEY.fullmatch, keys))


def secret_part(value: str, before: str, kind: Kind, syntax: Syntax) -> str:
    """What of a match must go: all, all but the punctuation after it, or nothing."""
    if syntax in ("code", "prose") and not _is_quoted(before):
        value = _without_punctuation(value, ".,;:" if syntax == "prose" else ",;:")
    return "" if _is_harmless(value, before, kind, syntax) else value


def is_credential(value: str) -> bool:
    """Whether a value under a credential's name is one, as opposed to a placeholder or a path."""
    if len(value) < 3 or value.lower() in NOT_VALUES:
        return False
    if _PLACEHOLDER.fullmatch(value[:_LONGEST_HARMLESS]):
        return False
    if len(value) >= _LONGEST_HARMLESS:
        return True
    return not (_PATH_OR_ADDRESS.fullmatch(value) or _VERSION_DATE_OR_DURATION.fullmatch(value))


def is_label(value: str, before: str) -> bool:
    """Whether a quoted value is a message or the name of something, such as `"access_token"`."""
    if value != value.strip():
        return True
    if not _NAME_THAT_ALLOWS_WORDS.search(before[-30:]):
        return " " in value or len(value) < 8 or _are_words(value)
    is_sentence = " " in value and (value[0].isupper() or value[-1] in ".:?")
    return is_sentence or (_are_words(value) and bool(_NAME_OF_A_FIELD.search(value)))


def _is_harmless(value: str, before: str, kind: Kind, syntax: Syntax) -> bool:
    if kind == "email":
        return bool(_NOT_A_PERSONS_ADDRESS.search(value) or _ENDS_WITHIN_URL_HOST.search(before))
    if kind == "user":
        return value.lower() in SHARED_ACCOUNTS
    if syntax == "shape":
        return bool(_SAMPLE_KEY.search(value))
    if not is_credential(value) or ends_in_harmless_name(before):
        return True
    if syntax == "prose":
        return _is_ordinary_prose(value, before)
    if syntax == "code" and not _is_quoted(before):
        return _is_variable(value, before)
    return kind == "secret" and is_label(value, before)


def _is_quoted(before: str) -> bool:
    return before.endswith(('"', "'", "`"))


def _without_punctuation(value: str, marks: str) -> str:
    """Drop the marks at the end, the brackets that close an earlier text, and Markdown's bold."""
    while value:
        last = value[-1]
        opening = _OPENING_BRACKETS.get(last)
        is_unmatched = opening and value.count(last) > value.count(opening)
        if last not in marks and not is_unmatched:
            break
        value = value[:-1]
    return value.removesuffix("**")


def _is_ordinary_prose(value: str, before: str) -> bool:
    """Whether a value is a word or a piece of code, such as a sentence about passwords has."""
    if len(value) < 6 or _ALGORITHM.fullmatch(value):
        return True
    if value.isdigit() or _PASSPHRASE.fullmatch(value):
        return False
    if not _is_quoted(before) and _is_expression(value):
        return True
    return " " in value or _are_words(value.strip("!?()[]*"))


def _is_variable(value: str, before: str) -> bool:
    """Whether a word without quotes is a variable or a type, and not a setting's value."""
    if value.isdigit():
        return len(value) < 4 or not _NAME_THAT_ALLOWS_DIGITS.search(before[-24:])
    if _is_expression(value):
        return True
    if not _are_words(value.strip("*&!([{:?")):
        return len(value) < 5
    if "_" in value or is_label(value, before):
        return True
    if _ENDS_IN_SETTING.search(before) or _PASSPHRASE.fullmatch(value.removeprefix("-")):
        return False
    return not (_ENDS_IN_PASSWORD_ASSIGNMENT.search(before) and _UNLIKELY_VARIABLE.fullmatch(value))


def _is_expression(value: str) -> bool:
    """Whether a value is code, such as a call, an index or a dotted name."""
    start = value[:_LONGEST_HARMLESS]
    if _PLAINLY_CODE.fullmatch(start):
        return True
    expression = _EXPRESSION.fullmatch(start)
    if not expression or _ENDS_LIKE_A_PASSWORD.search(value):
        return False
    name = expression["name"]
    if not (expression["call"] or "." in name or "->" in name):
        return False
    return len(name) < 5 or _are_words(re.sub(r"[$?>\d]", "", name))


def _are_words(value: str) -> bool:
    """Whether a value is made of words, in any case and with any separator."""
    pieces = _BETWEEN_SEPARATORS.findall(value)
    if len(value) > 120 or not all(map(_LETTERS_OF_A_NAME.fullmatch, pieces)):
        return False
    letters = sum(map(str.isalpha, value))
    vowels = sum(map(value.lower().count, "aeiouy"))
    if letters >= 12 and vowels <= 0.2 * letters:
        return False
    is_snake_case = "_" in value and (value.islower() or value.isupper())
    # Random letters also split into words, but leave many letters over.
    letters_in_words = sum(map(len, _WORD.findall(value)))
    return letters < 8 or is_snake_case or letters_in_words > 0.75 * letters
