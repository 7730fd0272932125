"""Help pages that group flags and commands by their purpose."""

from collections.abc import Iterable

import click

_SECTIONS = {
    "Choose conversations": "--session --since --until --match --sample --archived",
    "Share": "--redact --redact-text --allow-text --omit --keep-private",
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
