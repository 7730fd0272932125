"""The table of formats. Each is a spoke whose hub is the .curt model."""

from collections.abc import Iterator
from importlib import import_module
from typing import NamedTuple

from cattrs import BaseConverter

from curtmap.errors import UsageError
from curtmap.formats.spoke import Reader, Writer


class Format(NamedTuple):
    """A row of the table. It names modules, since importing them is most of a short run."""

    title: str
    reader: str | None = None
    """The module, within this package, that has the format's READER."""
    writer: str | None = None
    """The module that has its WRITER."""


# Readers are asked in this order whether an input is theirs.
FORMATS = {
    "curt": Format(".curt, one conversation a file", "curt.spoke", "curt.spoke"),
    "vcon": Format("vCon, the IETF's conversation container", "vcon.reader", "vcon.writer"),
    "markdown": Format(
        "Curtis markdown, which reads back whole", "markdown.reader", "markdown.writer"
    ),
    "openclaw": Format("OpenClaw session stores", "openclaw.reader"),
    "claude-code": Format("Claude Code transcripts", "claude_code.reader"),
    "chatgpt": Format("ChatGPT's conversations.json", "chatgpt.reader", "chatgpt.writer"),
    "claude-ai": Format("Claude.ai data exports", "claude_ai.reader"),
    "wildchat": Format("WildChat data sets", "wildchat.reader"),
    "jsonl": Format("JSON Lines, one chat request a line", writer="jsonl"),
    "html": Format("self-contained pages to read offline", writer="html.writer"),
}
READABLE = [name for name, row in FORMATS.items() if row.reader]
WRITABLE = [name for name, row in FORMATS.items() if row.writer]


def reader(name: str) -> Reader:
    if name not in READABLE:
        raise UsageError(f"cannot read {name!r}; choose from {', '.join(READABLE)}")
    found: Reader = import_module(f"{__name__}.{FORMATS[name].reader}").READER
    return found


def writer(name: str) -> Writer:
    if name not in WRITABLE:
        raise UsageError(f"cannot write {name!r}; choose from {', '.join(WRITABLE)}")
    found: Writer = import_module(f"{__name__}.{FORMATS[name].writer}").WRITER
    return found


def readers(only: str | None = None) -> Iterator[Reader]:
    return map(reader, [only] if only else READABLE)


def get_converter(mapping: str) -> BaseConverter:
    """A new cattrs converter with the default hooks of a mapping, ready for hooks of your own.

    A mapping is `curt-to-vcon`, or `FORMAT-to-curt` for a format that is read, such as
    `vcon-to-curt` or `openclaw-to-curt`.

    Raises UsageError for a mapping that does not exist or has no hooks.
    """
    source, _, target = mapping.partition("-to-")
    try:
        if source == "curt":
            return writer(target).make_converter()
        if target == "curt":
            return reader(source).make_converter()
    except NotImplementedError:
        pass
    raise UsageError(f"no mapping with hooks is called {mapping!r}")
