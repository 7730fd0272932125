"""The commands and their help. Each one's work is in a module that is imported when it runs."""

import warnings
from collections.abc import Container, Iterator
from functools import partial
from pathlib import Path

import click

from curtmap import registry
from curtmap._version import __version__
from curtmap.cli import flags
from curtmap.cli.console import warn
from curtmap.cli.dispatch import callback_for
from curtmap.cli.flags import Command, write_sections

_ALIASES = {"to-curt": "curt", "to-vcon": "vcon"}
_CHOOSING_SEVERAL = ("sessions", "sample")
_INPUT_HELP = (
    "INPUT is a file, a folder, a zip, a gzip file, a store or - for stdin. "
    "Its format is told from its content."
)
_OPTIONAL_HELP = f"{_INPUT_HELP} The default is your archive, or --local if you have none."

_as_json = partial(click.Option, ["--json", "as_json"], is_flag=True, help="Print JSON.")
_dry_run = partial(flags.flag, "--dry-run", "Tell what would be written, and write nothing.")
_number = partial(click.Option, type=int, metavar="N")


def _reading_an_archive(without: Container[str] = ()) -> list[click.Parameter]:
    parameters = (*flags.inputs(optional=True), *flags.reading(), *flags.output_level())
    return [parameter for parameter in parameters if parameter.name not in without]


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
        _dry_run(),
        *flags.output_level(),
    ]


def _conversion(name: str) -> click.Command:
    parameters = [
        *flags.inputs(),
        flags.path(
            ["-o", "--output", "--out"],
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
        callback=callback_for("converting.convert", target=name),
        help=f"Write {registry.named(name).title}.\n\n{_INPUT_HELP}",
    )


def _command(name: str, work: str, help: str, *parameters: click.Parameter) -> click.Command:
    return Command(name, params=list(parameters), callback=callback_for(work), help=help)


def _keeping() -> list[click.Command]:
    archive = flags.path(
        ["-o", "--output"],
        metavar="ARCHIVE",
        help="A folder or a .zip. Default: CURTMAP_ARCHIVE, or else ~/curtmap-archive.",
    )
    return [
        _command(
            "archive",
            "keeping.archive",
            "Add every agent's history on this machine to your archive.\n\n"
            f"It is short for curt --local --keep-all. With INPUT, it adds that. {_INPUT_HELP}",
            *flags.inputs(optional=True),
            archive,
            *_reading_and_running(),
        ),
        _command(
            "forget",
            "keeping.forget",
            "Delete conversations from your archive, and keep them out.\n\n"
            "Their versions and subagents go too. No source is changed.",
            click.Argument(["ids"], nargs=-1, required=True, metavar="ID..."),
            archive,
            flags.flag("--yes", "Do not ask."),
            flags.flag("--undo", "Let later runs bring these conversations back."),
        ),
        _command(
            "index",
            "keeping.index",
            "Make looking into a folder fast.\n\n"
            "It makes or updates an index in your cache folder, and prints its path. "
            "`archive` does this for your archive.",
            click.Argument(["folder"], type=flags.ExpandedPath(exists=True, file_okay=False)),
            flags.quiet(),
        ),
        _command(
            "resume",
            "showing.resume",
            "Continue a conversation in Claude Code or Codex.\n\n"
            "It writes one new session where the agent looks for it, and prints the command that "
            f"continues it. ID is as for `show`. {_OPTIONAL_HELP}",
            click.Argument(["id"]),
            click.Option(
                ["--in", "target"],
                type=click.Choice(["claude-code", "codex"]),
                required=True,
                help="The agent to go on in.",
            ),
            flags.path(["--cwd"], metavar="DIR", help="Its working folder. Default: this one."),
            flags.path(
                ["-o", "--output", "folder"],
                metavar="DIR",
                help="Write here, in place of ~/.claude or ~/.codex.",
            ),
            _number(["--max-chars"], help="Shorten it to N characters. Default: 400000."),
            _dry_run(),
            *_reading_an_archive(without=_CHOOSING_SEVERAL),
        ),
    ]


def _looking() -> list[click.Command]:
    groups = ["month", "week", "day", "project", "agent", "model", "conversation", "tool"]
    return [
        _command(
            "list",
            "listing.list_conversations",
            f"List conversations, with their tokens and cost.\n\n{_OPTIONAL_HELP}",
            _as_json(),
            *_reading_an_archive(),
        ),
        _command(
            "search",
            "search.search",
            "Find text, whatever its case or accents.\n\n"
            "It looks in titles, messages, reasoning and tool calls, and prints the newest "
            f"conversation first, with an id that --session takes. {_OPTIONAL_HELP}",
            click.Argument(["text"]),
            flags.flag("--regex", "TEXT is a regular expression."),
            flags.flag("--words", "Find all the words, in any order, best first."),
            _number(["--limit"], help="Only the first N conversations."),
            _as_json(),
            *_reading_an_archive(),
        ),
        _command(
            "show",
            "showing.show",
            "Print one conversation as text.\n\n"
            f"ID is its id, or a unique beginning or end of that. {_OPTIONAL_HELP}",
            click.Argument(["id"]),
            flags.flag("--results", "Show tool calls, results and attached texts whole."),
            flags.flag("--reasoning", "Show the model's reasoning."),
            click.Option(
                ["--around"],
                metavar="MESSAGE",
                help="Only the turns around this one, by its number or id.",
            ),
            _number(["--max-chars"], help="Print at most N characters."),
            _number(["--offset"], help="Read on from where a cut was made."),
            *_reading_an_archive(without=_CHOOSING_SEVERAL),
        ),
        _command(
            "stats",
            "stats.stats",
            "Sum up messages, tokens and cost.\n\n"
            f"A copied reply counts once, and dates select messages. {_OPTIONAL_HELP}",
            click.Option(
                ["--by"],
                type=click.Choice(groups),
                multiple=True,
                default=["month"],
                help="The rows. Give it twice to divide each row. Default: month.",
            ),
            click.Option(["--timezone"], metavar="NAME", help="For rows and dates. Default: UTC."),
            flags.flag("--estimate", "Add list prices. Needs the extra `prices`."),
            _as_json(),
            *_reading_an_archive(),
        ),
        _command(
            "mcp",
            "serving.serve",
            "Let an agent search and read your conversations.\n\n"
            "It is an MCP server on stdio, which only reads, and redacts what it sends. "
            f"Needs the extra `mcp`. {_OPTIONAL_HELP}",
            flags.flag("--no-redact", "Send secrets and e-mail addresses to the agent too."),
            *_reading_an_archive(without=(*_CHOOSING_SEVERAL, "redact", "verbose")),
        ),
        _command(
            "view",
            "showing.view",
            "Read conversations in the browser.\n\n"
            f"The pages go to a temporary folder, and their path is printed. {_OPTIONAL_HELP}",
            *_reading_an_archive(),
        ),
    ]


def _checking() -> list[click.Command]:
    with_schema = [f.name for f in registry.BUILT_IN if f.reader and f.name != "pi"]
    return [
        _command(
            "validate",
            "checking.validate",
            "Check files against their format's rules.\n\n"
            "A .curt is held to the format's three rules and a vCon to draft -05. "
            "Anything else must be readable. Exits with 1 on a fault or a broken signature.",
            *flags.inputs(),
            flags.flag("--any-version", "Judge an older vCon as it would be once upgraded."),
            _as_json(),
            *flags.detection(),
            flags.quiet(),
        ),
        _command(
            "verify",
            "checking.verify",
            "Check that files survive a round trip.\n\n"
            "Each is read, written again and compared. Exits with 1 if one is invalid, "
            "has a broken signature, or is changed by --via.",
            *flags.inputs(),
            click.Option(
                ["--via"],
                type=flags.FormatChoice(lambda format_: format_.reader and format_.writer),
                help="Go through this format and back, and show the paths that differ.",
            ),
            _as_json(),
            *flags.detection(),
        ),
        _command(
            "schema",
            "showing.schema",
            "Print a bundled JSON Schema.\n\n"
            f"NAME is one of {', '.join(with_schema)}, vcon-extras, vcon-transcript, "
            "vcon-agent-extras and vcon-agent-trace.",
            click.Argument(["name"]),
        ),
    ]


def _others() -> Iterator[click.Command]:
    for section in (_looking, _keeping, _checking):
        yield from section()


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
        def rows(commands: list[click.Command]) -> list[tuple[str, str]]:
            return [(str(command.name), command.get_short_help_str(70)) for command in commands]

        sections = {
            "Keep": rows(_keeping()),
            "Write": [(format_.name, format_.title) for format_ in registry.writable()],
            "Look": rows(_looking()),
            "Check": rows(_checking()),
        }
        write_sections(formatter, sections.items())

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*(f.name for f in registry.writable()), *(str(other.name) for other in _others())]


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
