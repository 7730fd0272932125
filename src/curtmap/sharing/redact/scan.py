"""Find where the rules match in a text, in time that grows in step with its length."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from curtmap.sharing.redact import entropy, filter, tables
from curtmap.sharing.redact.rules import NAME_WORDS, NAMED_RULES, RULES, Kind, NamedRule, Syntax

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
    if guesses:
        for start, end in entropy.random_runs(text, lowered):
            yield Finding(start, end, "secret", is_guess=True)


def _rule_matches(text: str, lowered: bytes, vocabulary: bytes) -> Iterator[Finding]:
    for rule in RULES:
        words = [word for word, part in _words(rule.words) if part in vocabulary]
        for start, end in _windows(lowered, words, rule.lines) if words else ():
            for match in _compiled(rule.pattern).finditer(text, start, end):
                yield from _judged(match, rule.kind, rule.syntax)


def _named_values(text: str, lowered: bytes, vocabulary: bytes) -> Iterator[Finding]:
    words = [word for word, _ in _words(NAME_WORDS) if word in vocabulary]
    last_value = range(0)
    for end in sorted({end for word in words for end in _name_ends(lowered, word)}):
        if end + 1 in last_value:
            continue  # A name within a value begins no other.
        for finding in _after_name(text, end):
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


def _after_name(text: str, end: int) -> Iterator[Finding]:
    line = text[max(end - 120, 0) : end].rpartition("\n")[2]
    if not filter.ends_in_name(" ".join(line[-40:].split(" ")[-2:])):
        return
    yield from (Finding(*span, "password") for span in tables.column_below(text, end))
    for rule, pattern in _named_patterns():
        match = pattern.match(text, end)
        if match and (not rule.before or _compiled(rule.before + r"[\w./:-]{1,80}\Z").search(line)):
            yield from _judged(match, "secret", rule.syntax)


@cache
def _named_patterns() -> list[tuple[NamedRule, re.Pattern[str]]]:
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
    return _merged(found)


def _merged(stretches: list[tuple[int, int]]) -> list[list[int]]:
    merged: list[list[int]] = []
    for start, end in sorted(stretches):
        if merged and start <= merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], end)
        else:
            merged.append([start, end])
    return merged


def _judged(match: re.Match[str], kind: Kind, syntax: Syntax) -> Iterator[Finding]:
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
