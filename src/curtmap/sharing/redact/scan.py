"""Find where the rules match in a text, in time that grows in step with its length."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from curtmap.sharing.redact import entropy, filter, prose, rules
from curtmap.sharing.redact.rules import NAME, NAME_WORDS, NAMED_RULES, RULES, Kind, Syntax

# Texts are scanned together, with this between them. No pattern matches across it.
SEPARATOR = "\n\0\n"
_LOOK_BACK, _LOOK_AHEAD = 400, 16_000

_KEY_START = re.compile(r"-----BEGIN[ A-Z0-9]{0,30} PRIVATE KEY(?: BLOCK)?-----|Private-Lines: \d+")
_KEY_END = re.compile(r"-----END[ A-Z0-9]{0,30} PRIVATE KEY")
# A line of a key, after any line number, quote or escaped line end.
_KEY_LINE = re.compile(
    r"(?:\\+[nrt]|[^\0A-Za-z-]|-(?!----)|(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\\0]{0,99}){0,300}?"
    r"(?<!\\)([A-Za-z0-9+/]{16,}+=*+|[A-Za-z0-9+/]{1,15}+=*+(?=(?:\\+[nr]|[^\0A-Za-z]){0,40}?(?:-----END|=\w{4}\b)))"
)
_FULL_KEY_LINE = re.compile(r"[A-Za-z0-9+/]{40,}+=*")
_ENDS_IN_PASSWORD_NAME = re.compile(r"(?:pass|pwd)\w{0,9}\W{1,9}\Z", re.IGNORECASE)


# Tables: CSV, Markdown, a query's result or SQL
_COLUMN_NAME = r"""[ "'`]{0,60}+[\w .-]{0,60}+[ "'`]{0,60}+"""
_HEADER = re.compile(
    rf"(?:[ ]{{0,9}}\d{{1,7}}\t)?{_COLUMN_NAME}(?:([,;|\t]){_COLUMN_NAME}){{1,40}}+\r?"
)
_AFTER_NAME = re.compile(r"""[ "'`]{0,60}+[,;|\t)\r\n]""")
_INSERT = re.compile(r"([^()]{0,400})\)\s{0,40}values\b", re.IGNORECASE)
_ROW = re.compile(r"[\s,]{0,40}\(")
_SQL_VALUE = re.compile(
    r"\s{0,40}(?:'((?:[^'\0]|''){0,4000}+)'|(?:[^,()'\0]|\([^()\0]{0,200}\)){0,200}+)\s{0,40}([,)])"
)
# Another header begins another table, which is looked at in its own turn.
_HEADER_WORD = re.compile(rf"(?:{NAME})\W*\Z", re.IGNORECASE)
_LONGEST_LINE = 2000
_MOST_ROWS = 1000

# Lists: in brackets, with commas, or an item to a line
_LIST_START = re.compile(
    r"""["'`*\]]{0,3}(?:: ?[\w\[\]<>]{1,20})? ?[:=]{1,2}\s{0,9}(?:\[\]string|\w{1,9}\.\w{2,6})?[\[({]"""
    r"""|(?<=[sS])["'`*]{0,2}(?: [\w-]{1,20}){0,5}?(?: ?[:=]\*{0,2}| are:?| were)(?: ?["'](?=[^"'\s]{1,400},))?"""
)
_BULLET = r"\s{0,80}+(?:\d{1,7}[\t→]\s{0,80}+)?(?:(?:[-*•]|\d{1,3}[.)]) )?"
_ITEM = re.compile(
    rf"""{_BULLET}["'`]?([^\s\0"'`,;:=\\\[\]()]{{1,400}}+={{0,2}})["'`]?"""
    r"""(?:(?:[,;]|,? (?:and|or)(?= ))(?: {0,9}(?:#|//) [^\n\0]{0,80})?"""
    r"""|(?: {1,9}[#(][^\n\0]{0,80})?\r?(?=\n\s{0,80}+(?:\d{1,7}[\t→]\s{0,80}+)?(?:[-*•"']|\d{1,3}[.)]))"""
    r"""|(?P<last>(?=[\s\])}]|\Z)))"""
)
_NAME_OF_A_RESOURCE = re.compile(r"[a-z]+(?:[-_/.](?:[a-z]+\d?|v?\d{1,4}))+|[\d.]+")
_MOST_ITEMS = 200

CompiledRules = list[tuple[rules.NamedRule, re.Pattern[str]]]


class Finding(NamedTuple):
    start: int
    end: int
    kind: Kind
    is_guess: bool = False
    """Whether only its randomness speaks for it, which ids have too."""


def scan(text: str, *, guesses: bool = True) -> Iterator[Finding]:
    # One byte for each character, so that positions agree.
    lowered = text.encode("ascii", "replace").lower()
    if b"private" in lowered:
        yield from _private_keys(text)
    # Most words of the rules occur nowhere, which this much shorter text shows quickly.
    vocabulary = b" ".join(set(lowered.split()))
    yield from _rule_matches(text, lowered, vocabulary)
    yield from _named_values(text, lowered, vocabulary)
    yield from (Finding(*span, "password") for span in prose.foreign_passwords(text, vocabulary))
    if guesses:
        for start, end in entropy.random_runs(text, lowered):
            yield Finding(start, end, "secret", is_guess=True)


def _rule_matches(text: str, lowered: bytes, vocabulary: bytes) -> Iterator[Finding]:
    for rule in RULES:
        words = [word for word, part in _words(rule.words) if part in vocabulary]
        for start, end in _windows(lowered, words, rule.lines) if words else ():
            for match in _compiled(rule.pattern).finditer(text, start, end):
                yield from _filtered(match, rule.kind, rule.syntax)


def _named_values(text: str, lowered: bytes, vocabulary: bytes) -> Iterator[Finding]:
    words = [word for word, _ in _words(NAME_WORDS) if word in vocabulary]
    tried = [(r, pattern) for r, pattern in _named_patterns() if r.word.encode() in vocabulary]
    last_value = range(0)
    for end in sorted({end for word in words for end in _name_ends(lowered, word)}):
        if end + 1 in last_value:
            continue  # A name within a value begins no other.
        for finding in _after_name(text, end, tried):
            last_value = range(finding.start, finding.end)
            yield finding


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.MULTILINE)


@cache
def _words(words: str) -> list[tuple[bytes, bytes]]:
    """Each word, with the longest part of it that has no space."""
    return [(word, max(word.split(), key=len)) for word in words.encode().split(b"|")]


def _name_ends(lowered: bytes, word: bytes) -> Iterator[int]:
    """Where the names end that have this word in them."""
    pattern = (
        re.escape(word) + rb"[a-z0-9_?]{0,24}+(?:[.-](?:base|data|value|b64|hex|\d)\w{0,2}\b)?"
    )
    return (match.end() for match in re.finditer(pattern, lowered))


def _after_name(text: str, end: int, tried: CompiledRules) -> Iterator[Finding]:
    line = text[max(end - 120, 0) : end].rpartition("\n")[2]
    if not filter.ends_in_name(" ".join(line[-40:].split(" ")[-2:])):
        return
    yield from (Finding(*span, "password") for span in _column_below(text, end))
    yield from _list_after(text, end)
    for rule, pattern in tried:
        match = pattern.match(text, end)
        if match and (not rule.before or _compiled(rule.before + r"[\w./:-]{1,80}\Z").search(line)):
            yield from _filtered(match, "secret", rule.syntax)


@cache
def _named_patterns() -> CompiledRules:
    return [(rule, _compiled(rule.pattern)) for rule in NAMED_RULES]


def _windows(lowered: bytes, words: list[bytes], lines: int) -> list[list[int]]:
    """The stretches of text around the words. Searching for those is much faster than matching."""
    found = []
    for word in words:
        position = lowered.find(word)
        while position >= 0:
            earliest = max(position - _LOOK_BACK, 0)
            start, end = max(lowered.rfind(b"\n", earliest, position) + 1, earliest), position
            for _ in range(lines):
                end = lowered.find(b"\n", end + 1, position + _LOOK_AHEAD)
                if end < 0:
                    end = position + _LOOK_AHEAD
                    break
            found.append((start, end + 1))
            # Later words of the line are covered, unless the line is very long or has a sequel.
            covered = min(end, position + _LOOK_AHEAD // 2) if lines == 1 else position
            position = lowered.find(word, max(covered, position + 1))
    return merged(found)


def merged(stretches: Iterable[tuple[int, int]]) -> list[list[int]]:
    """Return the stretches in order, with those that overlap as one."""
    joined: list[list[int]] = []
    for start, end in sorted(stretches):
        if joined and start <= joined[-1][1]:
            joined[-1][1] = max(joined[-1][1], end)
        else:
            joined.append([start, end])
    return joined


def _filtered(match: re.Match[str], kind: Kind, syntax: Syntax) -> Iterator[Finding]:
    start, end = match.span(match.lastindex or 0)
    text = match.string
    before = text[max(start - filter.CONTEXT_LENGTH, 0) : start].rpartition("\0")[2]
    value = filter.secret_part(text[start:end], before, kind, syntax)
    if value and "\0" not in match[0]:
        is_password = kind == "secret" and _ENDS_IN_PASSWORD_NAME.search(before)
        yield Finding(start, start + len(value), "password" if is_password else kind)


def _private_keys(text: str) -> Iterator[Finding]:
    """From the first line of a key to its last, even if the output was cut before the end."""
    covered = 0
    for begin in _KEY_START.finditer(text):
        first, end = None, begin.end()
        while line := _KEY_LINE.match(text, end):
            first, end = first or line.start(1), line.end()
        if first and end - first >= 16:
            yield Finding(first, end, "private-key")
    for close in _KEY_END.finditer(text):  # Output can also be cut before the beginning.
        head = text[max(close.start() - 4000, covered) : close.start()].rpartition("\0")[2]
        offset, covered = close.start() - len(head), close.end()
        if "-----BEGIN" not in head:
            for run in _FULL_KEY_LINE.finditer(head):
                yield Finding(offset + run.start(), offset + run.end(), "private-key")


def _list_after(text: str, name_end: int) -> Iterator[Finding]:
    """Yield the secret items of the list that a credential's name introduces, if it does."""
    start = _LIST_START.match(text, name_end)
    name = text[max(name_end - filter.CONTEXT_LENGTH, 0) : name_end]
    if not start or filter.ends_in_harmless_name(name):
        return
    position, is_password = start.end(), "pass" in name[-12:].lower()
    for _ in range(_MOST_ITEMS):
        if not (item := _ITEM.match(text, position)):
            return
        value = filter.secret_part(item[1], "", "secret", "prose")
        if len(value) >= 8 and not _NAME_OF_A_RESOURCE.fullmatch(value):
            first = item.start(1)
            yield Finding(first, first + len(value), "password" if is_password else "secret")
        if item["last"] is not None:
            return
        position = item.end()


def _column_below(text: str, name_end: int) -> Iterator[tuple[int, int]]:
    """Where the cells are that belong to the name which ends here, if it heads a column."""
    if not _AFTER_NAME.match(text, name_end):
        return
    before = text[max(name_end - _LONGEST_LINE, 0) : name_end]
    if (insert := _INSERT.match(text, name_end)) and "(" in before:
        cells = _cells_of_insert(text, insert.end(), before.rpartition("(")[2].count(","))
    else:
        cells = _cells_of_rows(text, name_end, before.rpartition("\n")[2])
    for start, end in cells:
        if filter.secret_part(text[start:end], '"', "password", "prose"):
            yield start, end


def _cells_of_insert(text: str, position: int, column: int) -> Iterator[tuple[int, int]]:
    while row := _ROW.match(text, position):
        position, index = row.end(), 0
        while value := _SQL_VALUE.match(text, position):
            if index == column and value[1]:
                yield value.span(1)
            position, index = value.end(), index + 1
            if value[2] == ")":
                break


def _cells_of_rows(text: str, name_end: int, before: str) -> Iterator[tuple[int, int]]:
    end = text.find("\n", name_end, name_end + _LONGEST_LINE)
    header = _HEADER.fullmatch(before + text[name_end:end]) if end >= 0 else None
    # A line of code that lists names ends in a comma, and a header does not.
    if not header or header[0].rstrip().endswith((",", ";")):
        return
    separator, column = header[1], before.count(header[1])
    for _ in range(_MOST_ROWS):
        start, end = end + 1, text.find("\n", end + 1, end + _LONGEST_LINE)
        end = end if end >= 0 else min(len(text), start + _LONGEST_LINE)
        row = text[start:end]
        if row and not row.strip("+-=|: \r"):
            continue  # A rule under the header.
        cells = row.split(separator)
        if len(cells) != header[0].count(separator) + 1 or _HEADER_WORD.search(cells[column]):
            return
        value = cells[column].strip(" \"'`\r")
        offset = start + sum(len(cell) + 1 for cell in cells[:column]) + cells[column].find(value)
        yield offset, offset + len(value)
