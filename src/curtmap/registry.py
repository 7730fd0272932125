"""The formats: ours, and those that other packages add. No reader is imported until it is used."""

import os
import sys
import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.machinery import PathFinder
from typing import Any

from attrs import field, frozen

from curtmap.errors import UsageError
from curtmap.notice_codes import CATALOGUE
from curtmap.writing import Writer

ENTRY_POINT = "curtmap.formats"
# Many formats have a list of `messages`, so plain lists wait for all others, plug-ins included.
ASKED_LAST = "messages"
# Formats that are only written, each with the format that reads it back.
READ_BACK_AS = {"jsonl": "messages", "openai": "messages"}


@frozen(kw_only=True)
class Format:
    """A format, as data. Its reader is imported only for an input that shows one of its signs."""

    name: str
    """What `--from` takes, and the command that writes it."""
    title: str
    """A few words for `--help`."""
    reader: str | None = None
    """Where its reader is, as `module:NAME`."""
    writer: str | None = None
    """Where its writer is."""
    keys: tuple[str, ...] = ()
    """A sign: a JSON object with one of these keys, alone, in an array or on a line."""
    magic: tuple[bytes, ...] = ()
    """A sign: a file that begins with one of these."""
    names: str = ""
    """A sign: this pattern fits the name of a file, of a folder, or of an entry of the folder."""
    suffixes: tuple[str, ...] = ()
    """A file with such a suffix must be valid, or it is a failure."""
    markers: tuple[str, ...] = ()
    """JSON or front matter with such text near its start must be valid, or it is a failure."""
    never_open: str = ""
    """A pattern for the names of account and settings files, which a walk must not open."""
    names_files: bool = False
    """Whether a document names other files to read, which its reader's `stamp` then covers."""
    is_history: bool = False
    """Whether a program logs to it, as opposed to its being a document that people may edit."""
    ids_last: bool = True
    """Whether a message keeps its id, so that two different ids are two messages."""
    reply_ids_change: bool = False
    """Whether a reply is joined from several lines, and so changes its id if the first goes."""
    placeholders: tuple[str, ...] = ()
    """Patterns for what the program writes in place of text that it prunes."""
    file_stubs: tuple[str, ...] = ()
    """Patterns for the start of a placeholder that stands for a file of its own."""
    notices: Mapping[str, tuple[bool, str]] = field(factory=dict)
    """Its own notice codes, each with whether it is a loss and what it counts."""


# Readers are asked in this order whether an input is theirs.
BUILT_IN = [
    Format(
        name="curt",
        title=".curt, one conversation a file",
        reader="curtmap.formats.curt:READER",
        writer="curtmap.formats.curt:WRITER",
        keys=("curt",),
        suffixes=(".curt",),
        markers=('"curtis-conversation"',),
    ),
    Format(
        name="vcon",
        title="vCon, the IETF's conversation container",
        reader="curtmap.formats.vcon.reader:READER",
        writer="curtmap.formats.vcon.writer:WRITER",
        keys=("vcon", "uuid", "parties", "dialog", "payload", "ciphertext"),
        magic=(b"eyJ", b'"'),
        suffixes=(".vcon", ".vcon.json"),
        markers=('"vcon"', '"parties"'),
    ),
    Format(
        name="markdown",
        title="Curtis markdown, which reads back whole",
        reader="curtmap.formats.markdown.reader:READER",
        writer="curtmap.formats.markdown.writer:WRITER",
        magic=(b"---",),
        markers=("curtis: conversation",),
    ),
    Format(
        name="atif",
        title="ATIF trajectories, for evaluating agents",
        reader="curtmap.formats.atif.reader:READER",
        writer="curtmap.formats.atif.writer:WRITER",
        keys=("schema_version",),
        markers=('"ATIF-v',),
        names_files=True,
    ),
    Format(
        name="copilot-cli",
        title="GitHub Copilot CLI sessions",
        reader="curtmap.formats.copilot_cli.reader:READER",
        keys=("data",),
        names=r"\.copilot|session-state|events\.jsonl",
        never_open=r"mcp-config\.json|mcp-oauth-config|mcp-secrets",
        markers=('"copilotVersion"',),
        is_history=True,
    ),
    # Before OpenClaw, which also has `sessions` folders, compressed lines and databases.
    Format(
        name="codex",
        title="Codex CLI sessions",
        reader="curtmap.formats.codex.reader:READER",
        keys=("payload", "instructions", "record_type"),
        magic=(b"\x28\xb5\x2f\xfd",),
        # The numbers are the folders of years and months.
        names=r"\.?codex|(archived_)?sessions|rollout-.*|20\d\d|[01]\d",
        never_open=r"auth\.json|config\.toml",
        markers=('"session_meta"',),
        is_history=True,
        ids_last=False,  # An item without an id gets one from its position.
        reply_ids_change=True,
        placeholders=(r"…\d{1,12} (?:chars|tokens) truncated…",),
    ),
    Format(
        name="opencode",
        title="OpenCode's database and exports",
        reader="curtmap.formats.opencode.reader:READER",
        keys=("info",),
        magic=(b"SQLite format 3\0",),
        names=r"opencode(-.+)?\.db|storage|message",
        markers=('"id": "ses_', '{"info":{"id":"ses_'),
        never_open=r"opencode\.jsonc?|(service|mcp-auth)\.json",
        is_history=True,
        placeholders=(r"\A\[Old tool result content cleared\]\Z",),
    ),
    Format(
        name="hermes",
        title="Hermes Agent's database and exports",
        reader="curtmap.formats.hermes.reader:READER",
        keys=("started_at", "session_start"),
        magic=(b"SQLite format 3\0",),
        names=r"state\.db|\.?hermes|profiles|sessions|logs|skills|memories|cron|mcp-tokens|pairing",
        markers=('"expiry_finalized"', '"source": "cli", "user_id"'),
        never_open=r"request_dump_.*\.json",
        is_history=True,
        ids_last=False,  # An id is a hash of the turns up to it.
        placeholders=(r"\A\[Old tool output cleared to save context space\]\Z",),
    ),
    # Before OpenClaw, which has the same lines and takes whatever is not clearly Pi's.
    Format(
        name="pi",
        title="Pi sessions",
        reader="curtmap.formats.openclaw.pi.reader:READER",
        keys=("type",),
        magic=(b'{"type":"session"',),
        names=r"\.pi|agent|sessions",
        never_open=r"mcp-auth\.json",
        is_history=True,
    ),
    Format(
        name="openclaw",
        title="OpenClaw session stores",
        reader="curtmap.formats.openclaw.reader:READER",
        keys=("type",),
        markers=('{"type":"session","version":',),
        magic=(b"SQLite format 3\0", b"\x28\xb5\x2f\xfd", b'{"type":"session"'),
        names=r"agents?|sessions|(sessions|openclaw|clawdbot|moltbot)\.json|openclaw-agent.*"
        r"|session-sqlite-import-archive|.*\.trajectory\.jsonl.*",
        # Backups of the settings have all sorts of endings, but never a conversation's.
        never_open=r"(?!.*\.(jsonl.*|curt|vcon|vcon\.json|md)$)"
        r"((openclaw|clawdbot|moltbot|auth-profiles)\.json|openclaw\.sqlite).*"
        r"|.*\.trajectory(\.jsonl|-path\.json).*",
        is_history=True,
        placeholders=(r"\[image data removed - already processed by model\]",),
    ),
    Format(
        name="claude-code",
        title="Claude Code transcripts",
        reader="curtmap.formats.claude_code.reader:READER",
        keys=("type", "leafUuid"),
        markers=('"parentUuid"',),
        names=r"projects|subagents|tool-results|(agent-.*|[0-9a-f-]{36})\.jsonl(\.gz)?"
        r"|-.+|[A-Za-z]--.*",
        never_open=r"(settings(\.local)?|\.?credentials|\.claude)\.json.*",
        is_history=True,
        reply_ids_change=True,
        file_stubs=(r"\A<persisted-output>\s*[^\n]{0,200}saved to: [^\n]+\s+Preview[^:\n]{0,40}:",),
        placeholders=(r"(?:\n\.\.\.\n)?</persisted-output>\Z",),
    ),
    Format(
        name="gemini-cli",
        title="Gemini CLI sessions",
        reader="curtmap.formats.gemini_cli.reader:READER",
        keys=("projectHash", "$set"),
        names=r"\.gemini|tmp|chats|session-\d{4}-\d\d-\d\dT.*",
        never_open=r"(oauth_creds|google_accounts|gemini-credentials|(mcp|a2a)-oauth-tokens(-v2)?)"
        r"\.json.*",
        markers=('"projectHash"',),
        is_history=True,
        placeholders=(
            r"\A<tool_output_masked>",
            r"\.\.\. \[(?:TRUNCATED|\d{1,12} lines omitted)\] \.\.\.",
            r"(?:Output too large\. [^\n]{0,999}\n)?</tool_output_masked>\Z",
        ),
    ),
    Format(
        name="chatgpt",
        title="ChatGPT's conversations.json",
        reader="curtmap.formats.chatgpt.reader:READER",
        writer="curtmap.formats.chatgpt.writer:WRITER",
        keys=("mapping",),
        names=r"conversations.*\.(json|gz|zip)|User Online Activity",
        markers=('"current_node"', '"create_time"'),
        is_history=True,
    ),
    Format(
        name="claude-ai",
        title="Claude.ai data exports",
        reader="curtmap.formats.claude_ai.reader:READER",
        keys=("chat_messages",),
        names=r"conversations.*\.(json|gz|zip)",
        markers=('"chat_messages"',),
        never_open=r"(light_metadata|memories|projects)-\d{3}(\.zip)?",
        is_history=True,
    ),
    Format(
        name="open-webui",
        title="Open WebUI exports",
        reader="curtmap.formats.open_webui.reader:READER",
        keys=("chat", "history"),
        markers=('"currentId"', '"childrenIds"'),
        # The server's database holds every user's chats and password hashes.
        never_open=r"webui\.db(?!.*\.(curt|vcon|json|jsonl|ndjson|md)$).*",
        is_history=True,
    ),
    Format(
        name="wildchat",
        title="WildChat data sets",
        reader="curtmap.formats.wildchat.reader:READER",
        keys=("conversation_hash", "conversation_id"),
        magic=(b"PAR1",),
        markers=('"conversation_hash"',),
        is_history=True,
    ),
    Format(
        name="messages",
        title="message lists: OpenAI, Anthropic and ShareGPT",
        reader="curtmap.formats.messages.reader:READER",
        keys=("messages", "conversations", "role", "from"),
        is_history=True,
    ),
    Format(
        name="openai",
        title="chat lines with tool calls, for fine-tuning",
        writer="curtmap.formats.openai.writer:WRITER",
    ),
    Format(
        name="jsonl",
        title="JSON Lines, one chat request a line",
        writer="curtmap.formats.jsonl:WRITER",
    ),
    Format(
        name="csv",
        title="a CSV table, one row a message",
        writer="curtmap.formats.tables:CSV_WRITER",
    ),
    Format(
        name="parquet",
        title="a Parquet table, one row a message",
        writer="curtmap.formats.tables:PARQUET_WRITER",
    ),
    Format(
        name="html",
        title="self-contained pages to read offline",
        writer="curtmap.formats.html.writer:WRITER",
    ),
]


def formats() -> Iterator[Format]:
    """Yield all formats, ours first, so that plug-ins are looked for only if none of ours fits."""
    yield from BUILT_IN
    yield from plug_ins()


@cache
def plug_ins() -> list[Format]:
    """The formats of other packages. One that cannot be loaded costs a warning."""
    if not _may_have_plug_ins():
        return []
    from importlib.metadata import entry_points

    found: list[Format] = []
    for entry_point in sorted(entry_points(group=ENTRY_POINT), key=lambda point: point.name):
        try:
            found.append(_checked(entry_point.load(), [*BUILT_IN, *found]))
        except (Exception, SystemExit) as error:
            cause = f"{type(error).__name__}: {error}"
            warnings.warn(f"the plug-in {entry_point.name} was not loaded: {cause}", stacklevel=1)
    return found


def _may_have_plug_ins() -> bool:
    """Rule plug-ins out without `importlib.metadata`, whose import is a fifth of a short run."""
    if any(f is not PathFinder and hasattr(f, "find_distributions") for f in sys.meta_path):
        return True
    try:
        for folder in filter(os.path.exists, (entry or "." for entry in sys.path)):
            for name in os.listdir(folder):
                if name.lower().endswith(("dist-info", "egg-info")):
                    path = os.path.join(folder, name, "entry_points.txt")
                    with suppress(FileNotFoundError, NotADirectoryError), open(path, "rb") as file:
                        if ENTRY_POINT.encode() in file.read():
                            return True
    except OSError:  # Such as a zip on the path.
        return True
    return False


def _checked(format_: Format, others: list[Format]) -> Format:
    if not isinstance(format_, Format):
        raise TypeError("its entry point is no curtmap.Format")
    if any(other.name == format_.name for other in others):
        raise ValueError(f"another format is called {format_.name}")
    for place in filter(None, (format_.reader, format_.writer)):
        imported(place)
    for code, meaning in format_.notices.items():
        CATALOGUE.setdefault(code, meaning)
    return format_


def readable(only: str | None = None) -> Iterator[Format]:
    """The formats that can be read, in the order in which they are asked about an input."""
    if only:
        yield named(only)
        return
    yield from (format_ for format_ in formats() if format_.reader and format_.name != ASKED_LAST)
    yield named(ASKED_LAST)


def writable() -> Iterator[Format]:
    return (format_ for format_ in formats() if format_.writer)


def named(name: str) -> Format:
    return next(format_ for format_ in formats() if format_.name == name)


def reader(name: str) -> Any:
    """Return the format's `Reader`. That class is in `inputs`, which imports this module."""
    # Not `readable`, which looks for plug-ins before it comes to the format that is asked last.
    place = next((format_.reader for format_ in formats() if format_.name == name), None)
    if not place:
        raise UsageError(f"cannot read {name!r}; choose from {_names(readable())}")
    return imported(place)


def writer(name: str) -> Writer:
    place = next((format_.writer for format_ in writable() if format_.name == name), None)
    if not place:
        raise UsageError(f"cannot write {name!r}; choose from {_names(writable())}")
    found: Writer = imported(place)
    return found


def check_agent(name: str) -> None:
    """Raise UsageError unless the name is one that `sourceFormat` can have."""

    def agents() -> Iterator[Format]:  # ATIF is a document, but its reader names the source too.
        return (format_ for format_ in formats() if format_.is_history or format_.name == "atif")

    if not any(format_.name == name for format_ in agents()):
        raise UsageError(f"no agent is called {name!r}; choose from {_names(agents())}")


def _names(listed: Iterator[Format]) -> str:
    return ", ".join(format_.name for format_ in listed)


@cache
def imported(place: str) -> Any:
    """Import what `module:NAME` names. Readers, writers and message hooks are all named so."""
    module, _, name = place.partition(":")
    return getattr(import_module(module), name)
