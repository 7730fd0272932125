"""The commands and their help. Each one's work is in a module that is imported when it runs."""

import sys
import warnings
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from curtmap import registry
from curtmap._version import __version__
from curtmap.cli import flags
from curtmap.cli.console import printable, warn
from curtmap.cli.flags import Command, write_sections
from curtmap.errors import CurtmapError, UsageError

_ALIASES = {"to-curt": "curt", "to-vcon": "vcon"}
_KEEPING = ("archive", "forget", "index", "resume")
_CHECKING = ("validate", "verify", "schema")
_INPUT_HELP = (
    "INPUT is a file, a folder, a zip, a gzip file, a store or - for stdin. "
    "Its format is told from its content."
)
_OPTIONAL_HELP = f"{_INPUT_HELP} The default is your archive, or --local if you have none."


def _is_on_terminal() -> bool:
    # The input may be piped in while the user sits at the terminal, where getpass then asks.
    return any(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))


def _ask_for_passphrase(arguments: dict[str, Any]) -> str | None:
    """Ask for a key's passphrase once, since neither the library nor a worker may prompt."""
    paths = [arguments[name] for name in ("sign_key", "decrypt_key") if arguments.get(name)]
    if not paths or not _is_on_terminal():
        return None
    from getpass import getpass

    from curtmap.formats.vcon.api import lacks_passphrase

    locked = next(filter(lacks_passphrase, paths), None)
    try:
        return getpass(f"Passphrase for {printable(locked)}: ") if locked else None
    except EOFError:
        return None


def _inputs(is_local: bool, arguments: dict[str, Any]) -> tuple[str, ...]:
    """Return the inputs with those of `--local`, or the default if none is given."""
    given: tuple[str, ...] = arguments["inputs"]
    if given and not is_local:
        return given
    from curtmap.inputs import local

    tell = (lambda _: None) if arguments.get("quiet") else warn
    only = arguments.get("from_format")  # It would be forced on another agent's database.
    if is_local or "output" in arguments:  # `archive` reads the agents, never itself.
        return local.with_local(given, only, tell, warn)
    return local.archive_or_local(only, tell, warn)


def _work(module: str, function: str, **fixed: str) -> Callable[..., None]:
    def callback(**arguments: Any) -> None:
        try:
            if "local" in arguments:
                arguments["inputs"] = _inputs(arguments.pop("local"), arguments)
            if passphrase := _ask_for_passphrase(arguments):
                arguments["passphrase"] = passphrase
            code = getattr(import_module(f"curtmap.cli.{module}"), function)(**fixed, **arguments)
        except UsageError as error:
            warn(f"curtmap: {error}")
            code = 2
        except CurtmapError as error:
            warn(str(error))
            code = 1
        except BrokenPipeError:
            code = 1
        except KeyboardInterrupt:
            warn("curtmap: interrupted")
            code = 130
        sys.exit(code)

    return callback


def _reading_and_running() -> list[click.Parameter]:
    return [
        *flags.reading(),
        flags.flag("--explain", "List each marker on stderr, with a hint of what it replaced."),
        click.Option(
            ["--report", "report_path"],
            type=flags.ExpandedPath(dir_okay=False, path_type=Path),
            help="Write what became of each conversation, as JSON.",
        ),
        flags.flag("--strict", "Exit with 1 if any content was lost."),
        flags.flag("--full", "Read every source, even if the cache knows it as unchanged."),
        click.Option(
            ["-j", "--jobs"],
            type=click.IntRange(1),
            metavar="N",
            help="Worker processes. Default: all cores for a large batch.",
        ),
        flags.flag("--dry-run", "Tell what would be written, and write nothing."),
        *flags.output_level(),
    ]


def _conversion(name: str) -> click.Command:
    parameters = [
        *flags.inputs(),
        click.Option(
            ["-o", "--output", "--out"],
            type=flags.expanded,
            metavar="PATH",
            help="A file with the format's extension, a .zip, or else a folder. Default: stdout.",
        ),
        flags.flag("--stdout", "Print several conversations, one after another."),
        *(flags.writing_vcon() if name == "vcon" else []),
        *(flags.writing_openai() if name == "openai" else []),
        flags.flag(
            "--keep-all",
            "Also keep abandoned branches and hidden, unknown or damaged lines. "
            "Implies --keep-private and --archived.",
        ),
        *_reading_and_running(),
    ]
    return Command(
        name,
        params=parameters,
        callback=_work("converting", "convert", target=name),
        help=f"Write {registry.named(name).title}.\n\n{_INPUT_HELP}",
    )


def _others() -> list[click.Command]:
    as_json = partial(click.Option, ["--json", "as_json"], is_flag=True, help="Print JSON.")
    via = click.Option(
        ["--via"],
        type=flags.FormatChoice(lambda format_: format_.reader and format_.writer),
        help="Go through this format and back, and show the paths that differ.",
    )
    any_version = flags.flag("--any-version", "Judge an older vCon as it would be once upgraded.")
    groups = ["month", "week", "day", "project", "agent", "model", "conversation", "tool"]
    by = click.Option(
        ["--by"],
        type=click.Choice(groups),
        multiple=True,
        default=["month"],
        help="The rows. Give it twice to divide each row. Default: month.",
    )
    zone = click.Option(["--timezone"], metavar="NAME", help="For rows and dates. Default: UTC.")
    number = partial(click.Option, type=int, metavar="N")
    archive = click.Option(
        ["-o", "--output"],
        type=flags.expanded,
        metavar="ARCHIVE",
        help="A folder or a .zip. Default: CURTMAP_ARCHIVE, or else ~/curtmap-archive.",
    )
    with_schema = [format_.name for format_ in registry.BUILT_IN if format_.reader]
    return [
        Command(
            "archive",
            params=[*flags.inputs(optional=True), archive, *_reading_and_running()],
            callback=_work("converting", "archive"),
            help="Add every agent's history on this machine to your archive.\n\n"
            f"It is short for curt --local --keep-all. With INPUT, it adds that. {_INPUT_HELP}",
        ),
        Command(
            "forget",
            params=[
                click.Argument(["ids"], nargs=-1, required=True, metavar="ID..."),
                archive,
                flags.flag("--yes", "Do not ask."),
                flags.flag("--undo", "Let later runs bring these conversations back."),
            ],
            callback=_work("forgetting", "forget"),
            help="Delete conversations from your archive, and keep them out.\n\n"
            "Their versions and subagents go too. No source is changed.",
        ),
        Command(
            "index",
            params=[
                click.Argument(["folder"], type=flags.ExpandedPath(exists=True, file_okay=False)),
                flags.quiet(),
            ],
            callback=_work("indexing", "index"),
            help="Make looking into a folder fast.\n\n"
            "It makes or updates an index in your cache folder, and prints its path. "
            "`archive` does this for your archive.",
        ),
        Command(
            "list",
            params=[
                *flags.inputs(optional=True),
                as_json(),
                *flags.reading(),
                *flags.output_level(),
            ],
            callback=_work("listing", "list_conversations"),
            help=f"List conversations, with their tokens and cost.\n\n{_OPTIONAL_HELP}",
        ),
        Command(
            "search",
            params=[
                click.Argument(["text"]),
                *flags.inputs(optional=True),
                flags.flag("--regex", "TEXT is a regular expression."),
                flags.flag("--words", "Find all the words, in any order, best first."),
                number(["--limit"], help="Only the first N conversations."),
                as_json(),
                *flags.reading(),
                *flags.output_level(),
            ],
            callback=_work("search", "search"),
            help="Find text, whatever its case or accents.\n\n"
            "It looks in titles, messages, reasoning and tool calls, and prints the newest "
            f"conversation first, with an id that --session takes. {_OPTIONAL_HELP}",
        ),
        Command(
            "show",
            params=[
                click.Argument(["id"]),
                *flags.inputs(optional=True),
                flags.flag("--results", "Show tool calls, results and attached texts whole."),
                flags.flag("--reasoning", "Show the model's reasoning."),
                click.Option(
                    ["--around"],
                    metavar="MESSAGE",
                    help="Only the turns around this one, by its number or id.",
                ),
                number(["--max-chars"], help="Print at most N characters."),
                number(["--offset"], help="Read on from where a cut was made."),
                *(flag for flag in flags.reading() if flag.name not in ("sessions", "sample")),
                *flags.output_level(),
            ],
            callback=_work("showing", "show"),
            help="Print one conversation as text.\n\n"
            f"ID is its id, or a unique beginning or end of that. {_OPTIONAL_HELP}",
        ),
        Command(
            "resume",
            params=[
                click.Argument(["id"]),
                *flags.inputs(optional=True),
                click.Option(
                    ["--in", "target"],
                    type=click.Choice(["claude-code", "codex"]),
                    required=True,
                    help="The agent to go on in.",
                ),
                click.Option(
                    ["--cwd"],
                    type=flags.expanded,
                    metavar="DIR",
                    help="Its working folder. Default: this one.",
                ),
                click.Option(
                    ["-o", "--output", "folder"],
                    type=flags.expanded,
                    metavar="DIR",
                    help="Write here, in place of ~/.claude or ~/.codex.",
                ),
                number(["--max-chars"], help="Shorten it to N characters. Default: 400000."),
                flags.flag("--dry-run", "Tell what would be written, and write nothing."),
                *(flag for flag in flags.reading() if flag.name not in ("sessions", "sample")),
                *flags.output_level(),
            ],
            callback=_work("showing", "resume"),
            help="Continue a conversation in Claude Code or Codex.\n\n"
            "It writes one new session where the agent looks for it, and prints the command that "
            f"continues it. ID is as for `show`. {_OPTIONAL_HELP}",
        ),
        Command(
            "stats",
            params=[
                *flags.inputs(optional=True),
                by,
                zone,
                flags.flag("--estimate", "Add list prices. Needs the extra `prices`."),
                as_json(),
                *flags.reading(),
                *flags.output_level(),
            ],
            callback=_work("stats", "stats"),
            help="Sum up messages, tokens and cost.\n\n"
            "A copied reply counts once, and dates select messages. " + _OPTIONAL_HELP,
        ),
        Command(
            "mcp",
            params=[
                *flags.inputs(optional=True),
                flags.flag("--no-redact", "Send secrets and e-mail addresses to the agent too."),
                *(f for f in flags.reading() if f.name not in ("sessions", "sample", "redact")),
                flags.quiet(),
            ],
            callback=_work("serving", "serve"),
            help="Let an agent search and read your conversations.\n\n"
            "It is an MCP server on stdio, which only reads, and redacts what it sends. "
            f"Needs the extra `mcp`. {_OPTIONAL_HELP}",
        ),
        Command(
            "validate",
            params=[*flags.inputs(), any_version, as_json(), *flags.detection(), flags.quiet()],
            callback=_work("checking", "validate"),
            help="Check files against their format's rules.\n\n"
            "A .curt is held to the format's three rules and a vCon to draft -05. "
            "Anything else must be readable. Exits with 1 on a fault or a broken signature.",
        ),
        Command(
            "verify",
            params=[*flags.inputs(), via, as_json(), *flags.detection()],
            callback=_work("checking", "verify"),
            help="Check that files survive a round trip.\n\n"
            "Each is read, written again and compared. Exits with 1 if one is invalid, "
            "has a broken signature, or is changed by --via.",
        ),
        Command(
            "view",
            params=[*flags.inputs(optional=True), *flags.reading(), *flags.output_level()],
            callback=_work("showing", "view"),
            help="Read conversations in the browser.\n\n"
            "The pages go to a temporary folder, and the path to open is printed. "
            + _OPTIONAL_HELP,
        ),
        Command(
            "schema",
            params=[click.Argument(["name"])],
            callback=_work("showing", "schema"),
            help="Print a bundled JSON Schema.\n\n"
            f"NAME is one of {', '.join(with_schema)}, vcon-extras, vcon-transcript, "
            "vcon-agent-extras and vcon-agent-trace.",
        ),
    ]


class _Commands(click.Group):
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """Make a command when it is asked for, so that a usual run looks for no plug-in."""
        name = _ALIASES.get(cmd_name, cmd_name)
        if any(format_.writer and format_.name == name for format_ in registry.BUILT_IN):
            return _conversion(name)
        if other := next((command for command in _others() if command.name == name), None):
            return other
        return _conversion(name) if name in self.list_commands(ctx) else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        others = [(str(command.name), command.get_short_help_str(70)) for command in _others()]
        sections = {
            "Keep": [row for row in others if row[0] in _KEEPING],
            "Write": [(format_.name, format_.title) for format_ in registry.writable()],
            "Look": [row for row in others if row[0] not in _KEEPING + _CHECKING],
            "Check": [row for row in others if row[0] in _CHECKING],
        }
        write_sections(formatter, sections.items())

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*(f.name for f in registry.writable()), *(str(c.name) for c in _others())]


curtmap = click.version_option(__version__, message="curtmap %(version)s")(
    _Commands(
        "curtmap",
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
        help="Move conversations between formats, and learn what each move cost.\n\n"
        "The command names the format to write: curtmap vcon in.curt",
        epilog="Exit codes: 0 done, 1 an input was refused or failed, 2 wrong usage.",
    )
)


def _show_warning(message: object, *_: object, **__: object) -> None:
    warn(f"curtmap: {message}")


def run() -> None:
    warnings.showwarning = _show_warning
    # click would expand every argument on Windows, even the secret given to --redact-text.
    curtmap(prog_name="curtmap", windows_expand_args=False)
