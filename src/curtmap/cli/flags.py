"""The flags that several commands share, and the help pages that group them by purpose."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from typing import Any, get_args

import click

from curtmap import registry
from curtmap.errors import DEFAULT_MAX_SIZE, MIB, UsageError
from curtmap.inputs import disk
from curtmap.options import (
    OMITTABLE,
    ROLES,
    ArgumentsSpelling,
    Options,
    Role,
    VconVersion,
    period_of,
)
from curtmap.registry import Format

_MONTH = re.compile(r"\d{4}-\d\d")
_DAYS_AGO = re.compile(r"\d+d")
_SIZE = re.compile(r"(\d+(?:\.\d+)?) ?([KMG]?)(?:i?B)?", re.IGNORECASE)


def expanded(path: str) -> str:
    """Expand `~` and `%NAME%` on Windows, whose shells may not, unless the path exists as typed."""
    if not disk.ON_WINDOWS or os.path.lexists(disk.extended(path)):
        return path
    return re.sub(r"%(\w+)%", lambda name: os.getenv(name[1], name[0]), os.path.expanduser(path))


def _matching(typed: str) -> list[str]:
    """Expand an input's `*` and `?` too. Brackets are a plain part of a name on Windows."""
    path = expanded(typed)
    if not disk.ON_WINDOWS or os.path.lexists(disk.extended(path)):
        return [path]
    from glob import glob

    return sorted(glob(path.replace("[", "[[]"), recursive=True)) or [path]


class ExpandedPath(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(expanded(value), param, ctx)


path = partial(click.Option, type=expanded)
_pem = partial(click.Option, type=ExpandedPath(exists=True, dir_okay=False, resolve_path=True))


class FormatChoice(click.ParamType):  # type: ignore[type-arg]  # It is generic in newer versions only.
    """The name of a format. Plug-ins are looked for only if it is none of ours."""

    name = "format"

    def __init__(self, is_allowed: Callable[[Format], object]) -> None:
        self._is_allowed = is_allowed

    def _names(self) -> Iterator[str]:
        return (format_.name for format_ in registry.formats() if self._is_allowed(format_))

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return f"[{'|'.join(self._names())}]"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        if (other := registry.READ_BACK_AS.get(value)) and self._is_allowed(registry.named(other)):
            return other
        if value not in self._names():
            self.fail(f"{value!r} is not one of {', '.join(self._names())}.", param, ctx)
        return value


def parse_since(_: object, __: object, text: str | None) -> datetime | None:
    if text is None:
        return None
    try:
        if _DAYS_AGO.fullmatch(text):
            return datetime.now(UTC) - timedelta(days=int(text[:-1]))
        return period_of(text)[0] if _MONTH.fullmatch(text) else datetime.fromisoformat(text)
    except (ValueError, OverflowError, UsageError):
        raise click.BadParameter(
            "expected a date such as 2026-01, 2026-01-31 or 2026-01-31T18:00, or days such as 30d"
        ) from None


def parse_until(_: object, __: object, text: str | None) -> datetime | None:
    """Parse `--until`. A month or a day counts to its end."""
    start = parse_since(_, __, text)
    if not (start and text) or start.tzinfo or len(text) > len("2026-01-31"):
        return start
    return period_of(text if _MONTH.fullmatch(text) else start.date().isoformat())[1]


def _size(_: object, __: object, text: str) -> int:
    match = _SIZE.fullmatch(text)
    size = int(float(match[1]) * 1024 ** " KMG".index(match[2].upper() or " ")) if match else 0
    if not size:
        raise click.BadParameter("expected a size such as 2G, 512M or a number of bytes")
    return size


def _roles(_: object, __: object, pairs: tuple[str, ...]) -> dict[str, Role]:
    roles = {}
    for label, _, role in (pair.rpartition("=") for pair in pairs):
        if not label or role not in ROLES:
            raise click.BadParameter(
                f"expected NAME=ROLE, with a role of {', '.join(get_args(Role))}"
            )
        roles[label] = ROLES[role]
    return roles


def inputs(*, optional: bool = False) -> list[click.Parameter]:
    """INPUT and `--local`. A command that is given neither reads the user's archive, if it may."""
    metavar = "[INPUT...]" if optional else "INPUT..."
    return [
        click.Argument(["inputs"], nargs=-1, metavar=metavar, callback=partial(_paths, optional)),
        click.Option(
            ["--local"],
            is_flag=True,
            is_eager=True,
            help="Also read the history of every agent on this machine.",
        ),
    ]


def _paths(
    optional: bool, ctx: click.Context, param: click.Parameter, given: tuple[str, ...]
) -> tuple[str, ...]:
    if not (given or optional or ctx.params["local"]):
        advice = "Name a file or a folder, such as your archive, or pass --local."
        raise click.MissingParameter(advice, ctx, param)
    return tuple(path for typed in given for path in _matching(typed))


def flag(name: str, help: str) -> click.Option:
    return click.Option([name], is_flag=True, help=help)


def quiet() -> click.Option:
    return click.Option(
        ["-q", "--quiet"], is_flag=True, help="Leave out notices, the summary and progress."
    )


def output_level() -> list[click.Parameter]:
    return [quiet(), click.Option(["-v", "--verbose"], is_flag=True, help="Spell out every note.")]


def detection() -> list[click.Parameter]:
    return [
        click.Option(
            ["--from", "from_format"],
            type=FormatChoice(lambda format_: format_.reader),
            help="Read this format, instead of telling it from the content.",
        ),
        click.Option(
            ["--max-size"],
            default=f"{DEFAULT_MAX_SIZE // MIB}M",
            show_default=True,
            callback=_size,
            metavar="SIZE",
            help="The largest conversation, after decompression.",
        ),
        _pem(["--key", "decrypt_key"], metavar="KEY", help="From vCon: decrypt with this key."),
        _pem(
            ["--trust"],
            multiple=True,
            metavar="CERT",
            help="From vCon: require a signature under this certificate.",
        ),
    ]


def sharing() -> list[click.Parameter]:
    text = partial(click.Option, multiple=True, metavar="TEXT")
    return [
        flag("--redact", "Remove secrets, account numbers, e-mail addresses and user names."),
        flag("--redact-personal", "Remove stated names, phones and IPs too. Implies --redact."),
        text(["--redact-text"], help="Remove this text too. Implies --redact. Repeatable."),
        text(["--allow-text"], help="Do not redact this text. Repeatable."),
        click.Option(
            ["--omit"], multiple=True, type=click.Choice(OMITTABLE), help="Leave out. Repeatable."
        ),
    ]


@cache
def reading() -> list[click.Parameter]:
    return [
        click.Option(
            ["--session", "sessions"],
            multiple=True,
            metavar="ID",
            help="Only this id. Its beginning or the end of its file's name will do. Repeatable.",
        ),
        click.Option(
            ["--since"],
            callback=parse_since,
            metavar="DATE",
            help="Only conversations updated since this date (UTC), or in the last days: 30d.",
        ),
        click.Option(
            ["--until"],
            callback=parse_until,
            metavar="DATE",
            help="Only those last updated by the end of this date.",
        ),
        click.Option(
            ["--during"], metavar="PERIOD", help="Only with a message in this month or day."
        ),
        click.Option(["--agent"], metavar="FORMAT", help="Only from this format, such as codex."),
        click.Option(["--model"], metavar="TEXT", help="Only with a reply by a model so named."),
        click.Option(
            ["--project"], metavar="NAME", help="Only of this project, or under this path."
        ),
        click.Option(["--file"], metavar="PATH", help="Only those that wrote or edited this file."),
        click.Option(
            ["--min-messages"],
            type=click.IntRange(0),
            metavar="N",
            help="Only with N messages or more.",
        ),
        flag("--no-subagents", "Only conversations that have no leader."),
        click.Option(["--match"], metavar="TEXT", help="Only conversations that have this text."),
        click.Option(
            ["--sample"], type=click.IntRange(1), metavar="N", help="Stop after N conversations."
        ),
        flag("--keep-private", "Keep who the parties are, session names, folders and locations."),
        flag("--archived", "From OpenClaw: also deleted and rewound sessions."),
        flag("--transcripts", "From vCon: turn transcripts into messages."),
        click.Option(
            ["--role", "roles"],
            multiple=True,
            callback=_roles,
            metavar="NAME=ROLE",
            help="From vCon: the role for a party's name or role, such as agent=assistant.",
        ),
        *sharing(),
        *detection(),
    ]


def writing_openai() -> list[click.Parameter]:
    return [
        click.Option(
            ["--arguments"],
            type=click.Choice(get_args(ArgumentsSpelling)),
            default=Options().arguments,
            show_default=True,
            help="How to write a call's arguments. Hugging Face templates want an object.",
        ),
        flag("--with-ids", "Give each line the id of its conversation."),
    ]


def writing_vcon() -> list[click.Parameter]:
    return [
        flag("--text-only", "Leave out the entry that carries all but the text."),
        click.Option(
            ["--vcon-version"],
            type=click.Choice(get_args(VconVersion)),
            default=Options().vcon_version,
            show_default=True,
            help="The syntax version to write.",
        ),
        flag("--keep-structure", "Redact the whole vCon in place. Implies --redact-personal."),
        flag("--agent-events", "Show tool calls and reasoning as ai_agent events. Experimental."),
        _pem(["--sign", "sign_key"], metavar="KEY", help="Sign with this private key."),
        _pem(["--cert"], metavar="CHAIN", help="The signer's certificate, then its issuers'."),
        _pem(["--encrypt-to"], multiple=True, metavar="CERT", help="Encrypt for it. Repeatable."),
    ]


_SECTIONS = {
    "Choose conversations": "--session --since --until --during --agent --model --project --file "
    "--min-messages --no-subagents --match --sample --archived",
    "Share": "--redact --no-redact --redact-personal --redact-text "
    "--allow-text --explain --keep-structure --omit --keep-private",
    "Read": "--local --from --max-size --transcripts --role --key --trust",
    "Run": "--dry-run --report --strict --full --jobs --quiet --verbose --help",
}


class Command(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Options": [], **{s: [] for s in _SECTIONS}}
        for parameter in self.get_params(ctx):
            if record := parameter.get_help_record(ctx):
                fitting = (
                    s for s, flags in _SECTIONS.items() if set(parameter.opts) & set(flags.split())
                )
                sections[next(fitting, "Options")].append(record)
        write_sections(formatter, sections.items())


def write_sections(
    formatter: click.HelpFormatter, sections: Iterable[tuple[str, list[tuple[str, str]]]]
) -> None:
    for heading, records in sections:
        if records:
            with formatter.section(heading):
                formatter.write_dl(records)
