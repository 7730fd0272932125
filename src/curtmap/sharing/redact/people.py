"""Gather the names and addresses that a file states, and find where they recur."""

import re
from collections.abc import Iterator, Mapping

from curtmap.sharing.redact.numbers import Found, find_numbers
from curtmap.wire.values import Json

_PEOPLE = frozenset({"vconParties", "parties", "author", "committer"})
_NAMES = frozenset({"senderName", "speaker", "author", "committer", "authorName", "author_name"})
_OF_A_PARTY = {"name": "name", "fn": "name", "org": "org", "tel": "phone", "mailto": "email"}
_OF_A_PARTY |= dict.fromkeys(("sip", "did", "gmlpos", "civicaddress", "email", "adr"), "address")
_GIT_AUTHOR = re.compile(
    r"(?:Author:|Commit:|-[bB]y:|\nauthor|\ncommitter|--author[= ][\"']) *([^<>\n\0\\\"]{2,80}?) <"
    r"|user\.name(?:=| [\"'])([^\n\0\\\"']{2,80})"
)
_WORD = re.compile(r"[^\W\d_]+")
# Parties are often called by their role or by their firm, and names have titles and particles.
_NOT_NAMES = re.compile(
    r"user|assistant|system|tool|agent|customer|caller|callee|client|speaker|spk|bot|ai|human|rep"
    r"|support|service|sales|team|unknown|anonymous|guest|party|virtual|representative|redacted"
    r"|the|of|and|mr|mrs|ms|dr|jr|sr|de|van|von|der|inc|ltd|llc|.",
    re.IGNORECASE,
)
# Names that are also everyday words count alone only with a capital.
_EVERYDAY = re.compile(
    r"will|may|mark|bill|max|long|young|white|black|brown|green|page|price|case|day|hope|grant"
    r"|chat|code|call|text|test|main|an|do|he|so|to|in|on|my|no|can"
)


def stated_in(value: Json, key: str = "", is_party: bool = False) -> dict[str, str]:
    """Return what a JSON value says of its parties, speakers and authors, with each one's kind."""
    if isinstance(value, str):
        kind = "name" if key in _NAMES else _OF_A_PARTY.get(key) if is_party else None
        return {value: kind} if kind else {}
    found: dict[str, str] = {}
    if isinstance(value, list):
        if key == "jcard" and len(value) > 3 and isinstance(value[0], str):
            key, value = value[0], value[3:]  # A name, parameters, a type, and then the values.
        for item in value:
            found |= stated_in(item, key, is_party)
    elif isinstance(value, dict):
        if key == "civicaddress" and (number := value.get("hno")):  # Alone, it is too short.
            for street in filter(None, map(value.get, ("rd", "a6"))):
                found |= dict.fromkeys((f"{number} {street}", f"{street} {number}"), "address")
        for name, member in value.items():
            if name != "country" and (name, value.get("type")) != ("org", "bot"):
                inner = key if key == "civicaddress" else name
                found |= stated_in(member, inner, key in _PEOPLE or key == "civicaddress")
    return found


def find_personal(text: str, known: Mapping[str, str], personal: bool) -> Iterator[Found]:
    """Find the numbers and the `known` values, and with `personal` the authors of commits."""
    phones = [v for v, kind in known.items() if kind == "phone" or re.match(r"sips?:\+?\d+@", v)]
    yield from find_numbers(text, personal, phones)
    authors = _GIT_AUTHOR.findall(text) if personal else []
    terms: dict[str, str] = {}
    for value, kind in (dict.fromkeys(map("".join, authors), "name") | dict(known)).items():
        value = re.sub(r"\A(?:mailto|sips?|tel):", "", value.strip())
        if kind == "name":
            words = [word for word in _WORD.findall(value) if not _NOT_NAMES.fullmatch(word)]
            terms |= dict.fromkeys([value, *words] if words else [], kind)
        elif kind == "org":  # Its words, such as "Bank", name nobody.
            terms |= {value: "name"} if value and not _NOT_NAMES.fullmatch(value) else {}
        elif len(value) >= (5 if value.isdigit() else 4):
            terms[value] = kind
    for term, kind in terms.items():
        pattern = r"\s+".join(map(re.escape, term.split()))
        # Chinese, Japanese and Thai put no space around a name.
        letter = r"[^\W\d_\u0e00-\u0e7f\u3040-\ud7af]"
        edge = r"\d" if term.isdigit() else letter
        for match in re.finditer(rf"(?i){pattern}(?!{edge})", text):
            start = match.start()
            before = text[max(start - 2, 0) : start]
            joins = re.match(edge, before[-1:]) and before not in ("\\n", "\\t")
            if not joins and not _EVERYDAY.fullmatch(match[0]):
                yield start, match.end(), kind  # type: ignore[misc]
