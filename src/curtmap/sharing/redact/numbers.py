"""Find card numbers, IBANs, social security numbers, phone numbers and IP addresses.

The libraries are slow to import, so that waits until a text has a candidate.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import import_module
from ipaddress import ip_address
from itertools import pairwise

from curtmap.sharing.redact.rules import Kind
from curtmap.sharing.redact.scan import merged

Found = tuple[int, int, Kind]

_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_DIGITS = {word: str(digit) for digit, word in enumerate(_WORDS)} | {"oh": "0"}
_REPEATS = {"double": 2, "triple": 3}
_WORD = "|".join(_DIGITS)
_GROUP = re.compile(rf"(?:(double|triple)[ -])?([0-9]+|(?:{_WORD})\b)")
_GAP = r"(?:[ \t\n,.()?-]|\b(?:dash|hyphen|uh|um)\b){1,6}+"
# The lookahead lets most places fail at once, and most short numbers.
_RUN = re.compile(
    rf"\b(?=[0-9]{{2}}[\w\s,.()?-]{{5}}|[0-9]\W|[zotfsend][enwhoiru])"
    rf"{_GROUP.pattern}(?:{_GAP}{_GROUP.pattern})*+"
)
_TO_ZEROS = str.maketrans("123456789", "0" * 9)
_MANY_ZEROS = re.compile(rf"0(?:(?:{_GAP})?+0){{6,}}+")
_END_OF_UUID = re.compile(r"-(?<=[0a-f]{8}-)(?:[0a-f]{4}-){3}[0a-f]{12}\b")
_MARGIN = 80
_NOT_A_CELL = re.compile(r"\+\d|\d[)-]")
_BRAND = re.compile(
    r"(?:4\d|5[0-8]|2[2-7]|35|6\d)\d{14}|3[47]\d{13}|3[0689]\d{12}|(?:4\d|62)\d{17}|4\d{12}"
)
_CARD_LAYOUT = re.compile(r"\d{4}(\s+|[?.-])(?:\d{4}\1\d{4}\1\d{4}(?:\1\d{3})?|\d{6}\1\d{4,5})")
_PHONE_LAYOUT = re.compile(r"(?:1[ .(-]{1,2})?\d{3}(?:\) ?|[.-])\d{3}[ .-]\d{4}")
_NAMES_CARD = re.compile(r"card|visa|amex|\bcc|\bpan\b")
_NAMES_SSN = re.compile(r"(?<![a-z])ssn|\bsocial")
_NAMES_PHONE = re.compile(
    r"(?:phone|mobile|\b(?:tel|cell|fax|(?:call|reach|text) (?:me|us|you)|(?:my|your) number)\b)"
    r"[^\d\n]{0,30}\Z"
)
_ENDS_IN_LABEL = re.compile(
    r"(?:(?:\b|_)(?:id|ts|seed|size|bytes)s?|(?-i:Id|[a-z]ID)|time\w*|hash|nonce|inode|version)"
    r"[\"'\\ :=#\[]{1,6}\Z",
    re.IGNORECASE,
)
_JOINS_BEFORE, _JOINS_AFTER = re.compile(r"\w[./-]\Z"), re.compile(r"\w|[./-]\w")
_IBAN = re.compile(r"\b[a-z]{2} ?[0-9]{2}(?=((?:[ ?-]?[a-z0-9]){11,30}))")
_SPOKEN_IBAN = re.compile(rf"\b[a-z][ .,-]{{0,2}}[a-z][ .,-]+(?=(?:{_WORD}|[0-9])\b)")
_IBAN_PIECE = re.compile(rf"[ ,.?-]{{0,3}}({_GROUP.pattern}|[a-z]+)")
_IP = re.compile(
    r"(?<![\w.])(?:[0-9]{1,3}(?:\.[0-9]{1,3}){3}"
    r"|(?:[0-9a-f]{0,4}:){2,7}(?:[0-9]{1,3}(?:\.[0-9]{1,3}){3}|[0-9a-f]{1,4}|(?<=::)))(?!\w|\.\d)"
)
_ENDS_IN_VERSION = re.compile(r"(?:version\W{0,5}|[=~<>]=)\Z")


def find_numbers(text: str, personal: bool, phones: Iterable[str] = ()) -> Iterator[Found]:
    """Find the numbers, however they are grouped or spoken. `phones` are known to be such."""
    lowered = text.encode("ascii", "replace").lower().decode()  # So that positions agree.
    windows = _windows(lowered)
    for window in windows:
        yield from _ibans(lowered, *window)
    known: dict[str, Kind] = {}
    for phone in phones:
        digits = re.sub(r"\D", "", phone.partition("@")[0].partition(";")[0])
        for ending in (digits[-length:] for length in range(7, len(digits) + 1)):
            known |= dict.fromkeys((ending, "0" + ending, "00" + ending), "phone")
    runs = [
        run for window in windows for run in _RUN.finditer(lowered, *window) if len(run[0]) >= 7
    ]
    for run in runs:
        for start, end, digits in _stretches(run):
            if digits not in known and (kind := _kind(text, lowered, start, end, digits, personal)):
                known[digits] = kind
    for run in runs if known else ():
        for start, end, digits in _stretches(run):
            if digits in known:
                has_sign = text[start - 1 : start] == "+"
                has_bracket = text[start - 1 : start] == "(" and ")" in text[start:end]
                yield start - (has_sign or has_bracket), end, known[digits]
    if personal:
        yield from _ip_addresses(lowered)


def _windows(lowered: str) -> list[list[int]]:
    """Return the stretches around many digits. Finding those is much faster than matching."""
    mask = _END_OF_UUID.sub("x" * 28, lowered.translate(_TO_ZEROS))
    for word in (*_DIGITS, *_REPEATS):
        mask = mask.replace(word, "0" * len(word))
    runs = _MANY_ZEROS.finditer(mask)
    return merged((max(run.start() - _MARGIN, 0), run.end() + _MARGIN) for run in runs)


def _spelled(group: re.Match[str]) -> str:
    return _DIGITS.get(group[2], group[2]) * _REPEATS.get(group[1], 1)


def _stretches(run: re.Match[str]) -> Iterator[tuple[int, int, str]]:
    """Yield each series of a run's groups that has 7 to 19 digits, as other numbers may adjoin."""
    groups = [(*g.span(), _spelled(g)) for g in _GROUP.finditer(run.string, *run.span())]
    is_table = len(groups) > 60 and not re.search("[a-z]", run[0])
    for index, (start, after, first) in enumerate(groups):
        if is_table and len(first) < 4 and not _NOT_A_CELL.search(run.string, start - 1, after + 1):
            continue
        digits = ""
        for _, end, more in groups[index : index + 19]:
            digits += more
            if len(digits) > 19:
                break
            if len(digits) >= 7:
                yield start, end, digits


def _kind(text: str, lowered: str, start: int, end: int, digits: str, phones: bool) -> Kind | None:
    if not (phones or len(digits) == 9 or _BRAND.fullmatch(digits)):
        return None
    written = lowered[start:end]
    is_spoken = written.islower()
    near = max(start - 40, 0)
    if not is_spoken and (
        _JOINS_AFTER.match(lowered, end)
        or _JOINS_BEFORE.search(lowered, max(start - 2, 0), start)
        or _ENDS_IN_LABEL.search(text, near, start)
    ):
        return None
    # The question may be in the turn before.
    before = lowered[max(start - 160, 0) : start]
    if _BRAND.fullmatch(digits):
        is_plain = written == digits and len(digits) in (15, 16)
        is_likely = is_spoken or is_plain or _is_laid_out_as_card(lowered, start, end)
        if (is_likely or _NAMES_CARD.search(before)) and _is_valid("luhn", digits):
            return "card"
    if re.fullmatch(r"\d{3}-\d\d-\d{4}", written) and _is_valid("us.ssn", digits):
        return "ssn"
    is_whole = len(digits) <= 15 and _is_whole(lowered, start, end)
    if is_whole and len(digits) == 9:
        is_named = _NAMES_SSN.search(before) and not re.search(r"\d\.\d{5}", written)
        if is_named or (is_spoken and _is_valid("us.ssn", digits)):
            return "ssn"
    if phones and ((is_spoken and is_whole) or _is_phone(written, digits, before, is_whole)):
        return "phone"
    return None


def _is_laid_out_as_card(lowered: str, start: int, end: int) -> bool:
    """Whether the groups are those of a card, and not of a count or a column of numbers."""
    if not (layout := _CARD_LAYOUT.fullmatch(lowered, start, end)):
        return False
    gap, groups = layout[1], list(map(int, layout[0].split(layout[1])))
    steps = {later - earlier for earlier, later in pairwise(groups)}
    if len(steps) == 1 and steps != {0}:
        return False
    above, below = start - len(gap), end + len(gap)
    neighbours = lowered[above - 4 : above], lowered[below : below + 4]
    return not ("\n" in gap and above >= 4 and all(map(str.isdigit, neighbours)))


def _is_whole(lowered: str, start: int, end: int) -> bool:
    """Whether no further digit adjoins within the sentence."""
    digit = rf"(?:\d|\b(?:{_WORD})\b)"
    if re.compile(rf"[ ,)-]{{1,2}}{digit}").match(lowered, end):
        return False
    return not re.compile(rf"{digit}[ ,()-]{{1,2}}\Z").search(lowered, max(start - 8, 0), start)


def _is_valid(scheme: str, number: str, **settings: bool) -> bool:
    return bool(import_module(f"stdnum.{scheme}").is_valid(number, **settings))


def _is_phone(written: str, digits: str, before: str, is_whole: bool) -> bool:
    if re.match(r"\d{4}-\d\d-\d\d|\d+\.\d+\Z|\d{1,3}(?:\.\d{1,3}){3}\Z", written):
        return False
    if _PHONE_LAYOUT.fullmatch(written) or (is_whole and _NAMES_PHONE.search(before)):
        return True
    is_national = is_whole and re.fullmatch(r"0\d{1,4}\)?(?:[ -]\d{2,8}){1,4}", written)
    if not (before.endswith("+") or is_national):
        return False
    import phonenumbers

    for region in ("GB", "FR", "AU") if is_national else (None,):
        with suppress(phonenumbers.NumberParseException):
            number = phonenumbers.parse(digits if region else "+" + written, region)
            if phonenumbers.is_valid_number(number):
                return True
            if not region and written != digits:
                return phonenumbers.is_possible_number(number)
    return False


def _ibans(lowered: str, first: int, last: int) -> Iterator[Found]:
    for pattern in (_IBAN, _SPOKEN_IBAN):
        for match in pattern.finditer(lowered, first, last):
            number, end = re.sub(r"\W", "", match[0]), match.end()
            while len(number) < 34 and (piece := _IBAN_PIECE.match(lowered, end)):
                number += _DIGITS.get(piece[3], piece[3] or piece[1]) * _REPEATS.get(piece[2], 1)
                end = piece.end()
                if len(number) < 15 or lowered[end : end + 1].isalnum():
                    continue
                if number[2:4].isdigit() and _is_valid("iban", number, check_country=False):
                    yield match.start(), end, "iban"
                    break


def _ip_addresses(lowered: str) -> Iterator[Found]:
    for match in _IP.finditer(lowered):
        start, end = match.span()
        # A slice such as [1::2], or a name such as a::b, is a valid address too.
        is_code = "." not in match[0] and not re.search(r"(?=[a-f]*\d)\w{4}:", match[0])
        if is_code or _ENDS_IN_VERSION.search(lowered, max(start - 12, 0), start):
            continue
        with suppress(ValueError):
            address = ip_address(match[0])
            if not (address.is_loopback or address.is_unspecified or match[0].startswith("255.")):
                yield start, end, "ip"
