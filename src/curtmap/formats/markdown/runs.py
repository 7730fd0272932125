"""Record a long text's line ends, NULs and lone surrogates as runs, which stay small.

Markdown shows each as LF or U+FFFD. The runs say, in order, what each of those stands for.
"""

import re
from io import StringIO
from itertools import chain, groupby, repeat
from operator import itemgetter

_NAMES = {"\r\n": "CRLF", "\r": "CR", "\n": "LF"}
_LINE_ENDS = {name: characters for characters, name in _NAMES.items()}
_ORIGINAL = re.compile(r"\r\n?|[\n\0\ud800-\udfff\ufffd]")
_STAND_IN = re.compile(r"[\n\ufffd]")
_RUN = re.compile(r"([0-9]{1,12}) (?:(CRLF|CR|LF)|U\+([0-9A-F]{4}))")
_REPLACEMENTS = dict.fromkeys([0, *range(0xD800, 0xE000)], "\ufffd")


def with_stand_ins(content: str) -> str:
    return content.replace("\r\n", "\n").replace("\r", "\n").translate(_REPLACEMENTS)


def runs_of(content: str) -> str:
    """Such as `1200 CRLF,1 LF,3 U+0000`."""
    runs = StringIO()
    for original, run in groupby(map(itemgetter(0), _ORIGINAL.finditer(content))):
        name = _NAMES.get(original) or f"U+{ord(original):04X}"
        runs.write(f"{sum(1 for _ in run)} {name},")
    return runs.getvalue().removesuffix(",")


def restored(text: str, runs: str) -> str:
    originals = chain.from_iterable(
        repeat(_LINE_ENDS.get(run[2]) or chr(int(run[3], 16)), int(run[1]))
        for run in _RUN.finditer(runs)
    )
    # `re.sub` would hold a string for each line at once.
    content, copied = StringIO(), 0
    for stand_in, original in zip(_STAND_IN.finditer(text), originals, strict=False):
        content.write(text[copied : stand_in.start()] + original)
        copied = stand_in.end()
    return content.getvalue() + text[copied:]
