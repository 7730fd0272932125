"""The settings of a conversion."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from os import PathLike
from typing import TYPE_CHECKING, Literal, get_args

from attrs import evolve, field, frozen
from cattrs import BaseConverter

from curtmap.errors import DEFAULT_MAX_SIZE, UsageError

if TYPE_CHECKING:
    from curtmap.context import Context
    from curtmap_models.curt import Envelope

StrPath = str | PathLike[str]
Step = Callable[["Envelope", "Context"], "Envelope | None"]
Role = Literal["user", "assistant", "system", "tool"]
ROLES: dict[str | None, Role] = {role: role for role in get_args(Role)}
VconVersion = Literal["0.5.0", "0.4.0", "0.0.2"]
VCON_VERSIONS = get_args(VconVersion)
ArgumentsSpelling = Literal["string", "object"]
OMITTABLE = ("tools", "reasoning", "images")
LATEST_VCON: VconVersion = "0.5.0"


@frozen(kw_only=True)
class Options:
    """The settings of `read`, `write` and `convert`. Most answer to a flag of the command line."""

    from_format: str | None = None
    """Read the inputs as this format, instead of telling it from their content."""
    sessions: Sequence[str] = ()
    """Only the conversations with these ids, their unique beginnings or their files' endings."""
    since: datetime | None = None
    """Only the conversations updated at or after this time. Without a zone it is UTC."""
    until: datetime | None = None
    """Only the conversations last updated at or before this time."""
    during: str | None = None
    """Only the conversations with a message in this month or day (UTC), such as `"2026-01"`."""
    agent: str | None = None
    """Only the conversations that came from this format, such as `"codex"`."""
    model: str | None = None
    """Only the conversations with a reply by a model that has this text in its name."""
    project: str | None = None
    """Only the conversations whose working folder has this name, or is under this path."""
    file: str | None = None
    """Only the conversations with a call that wrote or edited a file whose path ends so."""
    min_messages: int | None = None
    """Only the conversations with at least this many messages."""
    no_subagents: bool = False
    """Only the conversations that have no leader."""
    match: str | None = None
    """Only the conversations in which `search` would find this text."""
    sample: int | None = None
    """Stop after this many conversations."""
    max_size: int = DEFAULT_MAX_SIZE
    """The most bytes that one conversation may have, after decompression."""
    keep_private: bool = False
    """Keep who the parties are, session names, folders and locations."""
    keep_all: bool = False
    """Keep what a reader leaves out in `setAside`. It implies `keep_private` and `archived`."""
    archived: bool = False
    """OpenClaw: also read deleted sessions and those that a rewind left behind."""
    transcripts: bool = False
    """Reading vCon: turn transcripts into messages."""
    roles: Mapping[str, Role] = field(factory=dict)
    """Reading vCon: the role for a party's name or role, such as `{"agent": "assistant"}`."""
    text_only: bool = False
    """Writing vCon: leave out the extras entry."""
    vcon_version: VconVersion = LATEST_VCON
    """Writing vCon: the syntax version."""
    agent_events: bool = False
    """Writing vCon: show tool calls, results and reasoning as `ai_agent` events."""
    sign_key: StrPath | None = None
    """Writing vCon: sign with the private key in this PEM file."""
    cert: StrPath | None = None
    """Writing vCon: the PEM file with the signer's certificate, and then those of its issuers."""
    encrypt_to: Sequence[StrPath] = ()
    """Writing vCon: encrypt for the holders of these certificates. It needs `sign_key`."""
    decrypt_key: StrPath | None = None
    """Reading vCon: decrypt with the private key in this PEM file."""
    trust: Sequence[StrPath] = ()
    """Reading vCon: refuse all that is not signed by, or under, one of these certificates."""
    passphrase: str | None = field(default=None, repr=False)
    """Of the private keys. The default is the environment's `CURTMAP_KEY_PASSPHRASE`."""
    arguments: ArgumentsSpelling = "string"
    """Writing `openai`: a call's arguments as JSON text, or as the object that templates want."""
    with_ids: bool = False
    """Writing `openai`: give each line the `id` of its conversation."""
    redact: bool = False
    """Make shared copies, without secrets, e-mail addresses and the user names in home paths."""
    redact_personal: bool = False
    """Also remove phone numbers, IP addresses and stated names and addresses. Implies `redact`."""
    redact_text: Sequence[str] = ()
    """Your own strings to remove as well, whatever their case. They imply `redact`."""
    allow_text: Sequence[str] = ()
    """Strings that `redact` must leave as they are."""
    keep_structure: bool = False
    """Writing vCon: redact the whole vCon, and not only its text. It implies `redact_personal`."""
    omit: Sequence[Literal["tools", "reasoning", "images"]] = ()
    """Make shared copies without these."""
    converters: Callable[[str], BaseConverter] | None = None
    """Stands in for `get_converter`. Worker processes must be able to import it."""
    steps: Sequence[Step] = ()
    """Functions `step(curt, context)` that each conversation goes through before it is named.

    A step returns the `Envelope` to go on with, or None to leave the conversation out.
    """

    def __attrs_post_init__(self) -> None:
        if self.keep_structure:
            object.__setattr__(self, "redact_personal", True)
        if self.keep_all:
            object.__setattr__(self, "keep_private", True)
            object.__setattr__(self, "archived", True)
        # Now, since a cache must see that `.` has become another folder.
        if isinstance(self.project, str) and re.match(r"(\.\.?|~)([/\\]|$)", self.project):
            object.__setattr__(self, "project", os.path.abspath(os.path.expanduser(self.project)))
        if isinstance(self.file, str) and re.match(r"\.\.[/\\]", self.file):  # No path ends so.
            object.__setattr__(self, "file", os.path.abspath(self.file))


def period_of(text: str) -> tuple[datetime, datetime]:
    """Return the first and the last moment of a month or a day, without a time zone."""
    from calendar import monthrange

    if found := re.fullmatch(r"(\d{4})-(\d\d)(?:-(\d\d))?", text):
        with suppress(ValueError):
            start = datetime(int(found[1]), int(found[2]), int(found[3] or 1))
            last = start if found[3] else start.replace(day=monthrange(start.year, start.month)[1])
            return start, datetime.combine(last, datetime.max.time())
    raise UsageError(f"{text!r} is not a month such as 2026-01, or a day such as 2026-01-31")


def redacts(options: Options) -> bool:
    return options.redact or options.redact_personal or bool(options.redact_text)


def makes_shared_copies(options: Options) -> bool:
    return redacts(options) or bool(options.omit)


def without_sharing(options: Options) -> Options:
    return evolve(options, redact=False, redact_personal=False, redact_text=(), omit=())


def validate_options(options: Options) -> None:  # noqa: C901 (a flat list of checks)
    """Raise UsageError for a setting that is wrong, or that excludes another."""
    for name in ("sessions", "redact_text", "allow_text", "omit", "encrypt_to", "trust"):
        if isinstance(getattr(options, name), str | PathLike):
            raise UsageError(f"{name} takes a list, not one string")
    if bool(options.sign_key) != bool(options.cert):
        raise UsageError("signing needs both --sign KEY and --cert CHAIN")
    if options.encrypt_to and not options.sign_key:
        raise UsageError("encrypting needs --sign, since the draft encrypts only signed vCons")
    if options.agent_events and (options.text_only or options.vcon_version != LATEST_VCON):
        raise UsageError(f"--agent-events needs syntax {LATEST_VCON}, and excludes --text-only")
    if options.keep_structure and (options.text_only or options.omit or options.steps):
        raise UsageError("--keep-structure excludes --text-only, --omit and steps")
    if not all(text.strip() for text in options.redact_text):
        raise UsageError("a text to redact cannot be empty")
    if not set(options.omit) <= set(OMITTABLE):
        raise UsageError(f"omit takes {', '.join(OMITTABLE)}")
    if callable(options.steps) or not all(map(callable, options.steps)):
        raise UsageError("steps takes a list of functions")
    if options.sample is not None and options.sample < 1:
        raise UsageError("sample must be 1 or more")
    if not all(isinstance(time, datetime | None) for time in (options.since, options.until)):
        raise UsageError("since and until take a datetime")
    for name in ("during", "agent", "model", "project", "file"):
        if (text := getattr(options, name)) is not None and not (isinstance(text, str) and text):
            raise UsageError(f"{name} takes a string that is not empty")
    if options.during:
        period_of(options.during)
    if options.min_messages is not None and options.min_messages < 0:
        raise UsageError("min_messages must be 0 or more")
    if options.match is not None and not options.match.strip():
        raise UsageError("the text to match is empty")
    if options.vcon_version not in VCON_VERSIONS:
        raise UsageError(f"cannot write vCon syntax {options.vcon_version!r}")
    if options.arguments not in get_args(ArgumentsSpelling):
        raise UsageError("arguments takes string or object")
    if not all(role in ROLES for role in options.roles.values()):
        raise UsageError(f"a role must be one of {', '.join(get_args(Role))}")
