"""Decide whether a value that a rule has found is a secret, or only looks like one."""

import re
from functools import lru_cache
from itertools import pairwise

from curtmap.steps.rules import NAME, Kind, Syntax

_ENDS_IN_NAME = re.compile(rf"{NAME}\Z", re.IGNORECASE)
_SECRET_NAME = re.compile(rf"(?:{NAME}|authorization|cookie)\Z", re.IGNORECASE)
# Names that end like a credential's, and hold something else.
_HARMLESS_NAME = re.compile(
    r"(?:(?:next|prev|page|continuation|cursor|sync|idempotency|max|min|num|total|input|output"
    r"|prompt|completion|pad|eos|bos|unk|sep|cls|mask|cancellation)[\w-]{0,12}?tokens?"
    r"|(?:get|describe|delete|edit|create|patch) secrets?"
    r"|(?:public|pub|publishable|primary|foreign|sort|partition|cache|idempotency|object|s3|host"
    r"|gpg|site|project|issue|storage|routing|lock|row)[ _.-]?keys?|(?-i:\b(?:OLD)?PWD)|bypass|compass)[\"'\\\] \t:=]{0,12}\Z",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(
    r"\$\{?[A-Z_][A-Z0-9_]*\}?|\$[a-z_:]+|\$\d|\$[{(].*|\{.*\}|\{\{.*|<.*>\.?|<[a-z_-]*|%\(?\w*\)?[sdr%]|#\{.*"
    r"|.*(?:\.\.\.|…|\*\*\*|xxxx|••|\[REDACTED|\$\{|\{\{|\{\w*\}).*|\[[\w -]*\]?|!\w+|(.)\1*|\W*"
    r"|(?:.*[^a-z])?(?:your|example|placeholder|dummy|redacted|change[_-]?me|replace[_-]?me"
    r"|todo|here|insert)(?:[^a-z0-9].*)?|(?:your|my)[a-z_-]*(?:password|key|token|secret)",
    re.IGNORECASE | re.DOTALL,
)
_NO_VALUE = frozenset(
    [
        "true",
        "false",
        "none",
        "null",
        "nil",
        "yes",
        "no",
        "on",
        "off",
        "undefined",
        "required",
        "optional",
        "string",
        "str",
        "bytes",
        "int",
        "bool",
        "password",
        "passwd",
        "pass",
        "pwd",
        "secret",
        "token",
        "key",
        "bearer",
        "basic",
        "include",
        "omit",
        "same-origin",
        "default",
        "hidden",
        "unset",
        "empty",
        "enabled",
        "disabled",
        "read",
        "write",
        "inherit",
        "env",
        "auto",
        "any",
        "prompt",
        "ask",
    ]
)
_PATH_OR_ADDRESS = re.compile(
    r"(?:~|\.{0,2}|[A-Z]:)[/\\](?:[a-z0-9_.-]+|[A-Z][a-z]+)(?:[/\\][\w.@ -]*)*|\w+://.*|arn:.*"
    r"|[\w./-]+\.(?:pem|key|crt|json|ya?ml|txt|env|py|js|ts|sh|conf|pub|p12|md|html?)|[\w.+-]+@[\w-]+\.[a-z.]+"
)
_VERSION_OR_TIME = re.compile(
    r"[\^~<>=v]{0,2}\d+(?:\.[\dx]+)+[\w.-]*|\d{4}-\d\d-\d\d.*|\d+[a-z]{1,3}"
)
_CODE = re.compile(
    r"[*&!@(\[{-]*[A-Za-z_$][\w$]*(?:(?:\??\.|->|::)[A-Za-z_$][\w$]*)*(?P<more>[(\[<].*|[)\]}:?!,]*)"
)
# Words, in snake case, camel case or with hyphens. A few numbers are parts of words.
_WORDS_PIECE = re.compile(r"(?:[^\W\d_]++(?:64|32|16|256|512|[1-38](?![a-z]))?+(?![0-9]))++")
_WORD = re.compile(r"[A-Z][a-z]{2,}|[a-z]{3,}|[A-Z]{4,}")
_NOT_A_MAIL_DOMAIN = re.compile(
    r"\.(?:png|jpe?g|gif|svg|webp|js|css|py|service|socket|timer|target|patch)\Z"
    r"|\A(?:git|no-?reply)@|@(?:openssh|libssh)\.|@example\.(?:com|org|net)\Z",
    re.IGNORECASE,
)
_SHARED_ACCOUNTS = frozenset(
    [
        "user",
        "username",
        "users",
        "me",
        "you",
        "name",
        "yourname",
        "shared",
        "public",
        "default",
        "all",
        "guest",
        "runner",
        "ubuntu",
        "node",
        "linuxbrew",
        "vscode",
        "app",
        "root",
        "admin",
        "administrator",
        "ec2-user",
        "jovyan",
        "index",
    ]
)


@lru_cache(maxsize=4096)
def ends_in_name(text: str) -> bool:
    return bool(_ENDS_IN_NAME.search(text))


def is_secret_name(name: str) -> bool:
    return len(name) < 100 and bool(_SECRET_NAME.search(name)) and not _HARMLESS_NAME.search(name)


def secret_part(value: str, before: str, kind: Kind, syntax: Syntax) -> str:
    """What of a match must go: all, all but the punctuation after it, or nothing."""
    if kind == "email":
        return (
            "" if _NOT_A_MAIL_DOMAIN.search(value) or re.search(r"://[^/\s]*\Z", before) else value
        )
    if kind == "user":
        return "" if value.lower() in _SHARED_ACCOUNTS else value
    if syntax == "shape":
        return "" if re.search(r"(.)\1{9}|your", value, re.IGNORECASE) else value
    is_quoted = before.endswith(('"', "'", "`"))
    if not is_quoted and syntax != "value":
        value = _without_punctuation(value, ".,;:" if syntax == "prose" else ",;:")
    if not is_credential(value) or _HARMLESS_NAME.search(before):
        return ""
    if syntax == "prose":
        return value if len(value) >= 6 and not _is_words_or_code(value, is_quoted) else ""
    if syntax == "code" and not is_quoted:
        return "" if _is_variable(value, before) else value
    return "" if kind == "secret" and is_label(value, before) else value


def is_credential(value: str) -> bool:
    """Whether a value under a credential's name is one, as opposed to a placeholder or a path."""
    return not (
        len(value) < 3
        or value.lower() in _NO_VALUE
        or _PLACEHOLDER.fullmatch(value[:300])
        or (
            len(value) < 300
            and (_PATH_OR_ADDRESS.fullmatch(value) or _VERSION_OR_TIME.fullmatch(value))
        )
    )


def is_label(value: str, name: str) -> bool:
    """Whether a quoted value is a message or the name of something, such as `"access_token"`."""
    is_password = re.search(r"pass|pw|secret|phrase|psk|mnemonic|pin", name[-30:], re.IGNORECASE)
    if value[0].isspace() or value[-1].isspace() or (" " in value and not is_password):
        return True
    if not is_password:
        return len(value) < 8 or _are_words(value)
    is_sentence = " " in value and (value[0].isupper() or value[-1] in ".:?")
    is_name = _are_words(value) and re.search(r"password|token|key\Z|\A[A-Z]+_[A-Z_]+\Z", value)
    return is_sentence or bool(is_name)


def _without_punctuation(value: str, marks: str) -> str:
    while value and (
        value[-1] in marks
        or (
            value[-1] in ")]}>"
            and value.count(value[-1]) > value.count("([{<"[")]}>".index(value[-1])])
        )
    ):
        value = value[:-1]
    return value.removesuffix("**")


def _are_words(value: str) -> bool:
    """Random letters also split into words, but into many short ones."""
    if len(value) > 120 or not all(map(_WORDS_PIECE.fullmatch, re.findall(r"[^ _./:'-]+", value))):
        return False
    letters = sum(map(str.isalpha, value))
    is_pronounceable = letters < 12 or len(re.findall("[aeiouy]", value.lower())) > 0.2 * letters
    is_snake_case = "_" in value and (value.islower() or value.isupper())
    in_words = sum(map(len, _WORD.findall(value)))
    return is_pronounceable and (letters < 8 or in_words > 0.75 * letters or is_snake_case)


def _is_words_or_code(value: str, is_quoted: bool) -> bool:
    if value.isdigit():
        return len(value) < 6
    if not is_quoted and _is_expression(value):
        return True
    # Four words in a row are a passphrase more often than a term.
    is_passphrase = re.fullmatch(r"[a-z]{3,}(?:-[a-z]{3,}){3,}", value)
    return not is_passphrase and (" " in value or _are_words(value.strip("!?()[]*")))


def _is_expression(value: str) -> bool:
    """A call, an index or a dotted name, as code has."""
    code = _CODE.fullmatch(value[:300])
    head = re.split(r"[(\[<]", value.lstrip("*&!@([{-"))[0]
    has_syntax = code and (code["more"][:1] in ("(", "[", "<") or "." in head or "->" in head)
    return bool(has_syntax and (len(head) < 5 or _are_words(re.sub(r"[$?>]|\d", "", head))))


def _is_variable(value: str, before: str) -> bool:
    """A word without quotes is a variable or a type in code, and a value in a settings file."""
    if value.isdigit():
        return len(value) < 4 or not re.search(r"pass|pw|pin|secret", before[-24:], re.IGNORECASE)
    if _is_expression(value):
        return True
    if not _are_words(value.strip("*&!([{:?")):
        return len(value) < 5
    is_setting = re.search(r"(?:[A-Z]{2}=|(?:PASS|SECRET)\w*: +|--[\w-]+=|[;?&]\w+=)\Z", before)
    is_plain_word = re.search(r"(?i:pass|secret)\w*(?:: +|=| = )\Z", before) and (
        re.fullmatch(r"[a-z]{12,}|[A-Za-z]+(?:-[A-Za-z]+){2,}|[a-z]{4,}[1-38]", value)
    )
    return not (is_setting or is_plain_word) or "_" in value or is_label(value, before)


_ID_OR_DIGEST = re.compile(
    r"(?:sha\d{1,3}|md5|h1|blake\w{0,3})[-:=_]|AAAA[BCE]|MII|iVBOR|/9j/|R0lGOD|pk_|"
    r"(?:toolu|srvtoolu|call|msg|req|resp|chatcmpl|run|thread|asst|file|fc|rs|ws|cus|sub|pi|ch|evt"
    r"|price|prod|acct|org|proj|user|trace|span|session|conv|job|build|dpl|prj|commit)[-_]"
)
_BEFORE_HARMLESS = re.compile(
    r"(?:sha\d{1,3}|md5|h1|(?:\b|_)id|(?-i:Id)|etag|hash|sum|digest|integrity|nonce|cursor|fingerprint"
    r"|ssh-\w{1,9}|nistp\d{3}|base64|/d|/folders)[\"'\\ \t:=,/]{0,8}\Z",
    re.IGNORECASE,
)
_WORD_AND_HEX = re.compile(r"[A-Za-z]{2,12}(?:[_-][a-z0-9]{1,8})?[_-][0-9a-f]{32,}")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


def looks_random(run: str, before: str) -> bool:
    """Whether a run of letters and digits is likely the key of a vendor that no rule knows."""
    if (run.islower() or run.isupper()) and not _WORD_AND_HEX.fullmatch(run):
        return False
    if _ID_OR_DIGEST.match(run) or _BEFORE_HARMLESS.search(before) or _HARMLESS_NAME.search(before):
        return False
    if _WORD_AND_HEX.fullmatch(run):
        return not before.endswith(("/", "."))
    classes = [c.isdigit() + 2 * c.islower() + 3 * c.isupper() for c in run if c.isalnum()]
    if (
        len(set(classes)) < 3
        or _UUID.search(run)
        or re.search(r"[0-9a-fA-F]{24}|abcdef|ABCDEF", run)
    ):
        return False
    changes = sum(a != b for a, b in pairwise(classes))
    in_words = sum(map(len, re.findall(r"[A-Z]?[a-z]{4,}", run)))
    return changes > 0.45 * len(classes) and in_words < 0.45 * len(classes)
