"""The commands that write a format."""

import os
import sys
from pathlib import Path
from typing import Any

from curtmap import registry
from curtmap.batch.choose_sink import path_sink, stream_sink
from curtmap.batch.conversion import Batch, cache_for, convert_all
from curtmap.batch.report import Report
from curtmap.batch.run import Inputs
from curtmap.cli.console import Console, stdout_stream, warn
from curtmap.errors import UsageError
from curtmap.options import Options, redacts
from curtmap.outputs.atomic import prepare_folder, replacing, writing_errors
from curtmap.outputs.destination import InputPaths, real
from curtmap.wire.writing import dump_indented


def convert(
    target: str,
    inputs: Inputs,
    output: str | None,
    stdout: bool,
    report_path: Path | None,
    strict: bool,
    full: bool,
    jobs: int | None,
    dry_run: bool,
    quiet: bool,
    verbose: bool,
    explain: bool = False,
    **settings: Any,
) -> int:
    output = None if output == "-" else output
    writer, input_paths = registry.writer(target), InputPaths(inputs)
    if output and stdout:
        raise UsageError("-o and --stdout exclude each other")
    if dry_run and not output:
        raise UsageError("--dry-run tells which files would be written, so it needs -o")
    if not output and writer.bundle and writer.bundle.is_binary and sys.stdout.isatty():
        raise UsageError(f"{target} is binary, so name a file with -o")
    if report_path:
        _check_report_path(report_path, output, input_paths)
    options = Options(**settings)
    if explain and not redacts(options):
        raise UsageError("--explain tells what was redacted, so it needs --redact")
    console = Console(
        quiet=quiet, verbose=verbose, keeps_items=report_path is not None, explains=explain
    )
    if output:
        _advise_on_extension(output, writer.extensions, quiet)
        sink = path_sink(output, writer, options, input_paths, console.written, is_dry=dry_run)
    else:
        sink = stream_sink(stdout_stream(), writer, options, several=stdout)
    cache = cache_for(sink, options, None, is_trusted=not (full or explain))
    report = console.report

    def show_report() -> bool:
        console.close_bar()
        are_losses_shown = console.show_notices(losses_always=strict)
        total = report.converted + report.unchanged + report.skipped + report.failed
        if total > 1 or (output and not sink.holds_one and not report.failed):
            console.show_summary()
        if dry_run and not quiet:
            warn("dry run: nothing was written")
        if report_path:
            _write_report(report, report_path, options)
        if strict and (lost := _lost(report)):
            warn(f"curtmap: --strict: content was lost ({', '.join(lost)}){console.where_lost()}")
        return are_losses_shown or report_path is not None

    batch = Batch(target, sink, options, console, jobs, None, cache, dry_run, show_report)
    try:
        convert_all(inputs, batch)
    finally:
        console.close_bar()
    return 1 if report.failed or (strict and _lost(report)) else 0


def _advise_on_extension(output: str, extensions: tuple[str, ...], quiet: bool) -> None:
    """Tell of a new folder whose name looks like that of a file in another format."""
    suffix = os.path.splitext(output)[1].lower()
    is_foreign = suffix[1:].isalpha() and suffix not in (*extensions, ".zip")
    if is_foreign and not (quiet or os.path.exists(output)):
        warn(f"note: {output} is taken for a folder. For a file, end it in {extensions[0]}")


def _lost(report: Report) -> list[str]:
    return [notice.code for notice in report.notices if notice.is_loss]


def _check_report_path(path: Path, output: str | None, input_paths: InputPaths) -> None:
    if output and real(path) == real(output):
        raise UsageError("--report and -o name the same file")
    is_in_archive = output and real(output) in real(path).parents
    with writing_errors(path):
        if path.is_file() and (is_in_archive or input_paths.contain(path)):
            with path.open("rb") as stream:
                is_earlier_report = stream.read(16) == b'{\n  "converted":'
            if not is_earlier_report:
                raise UsageError(f"{path} is an input or in the archive, so is never overwritten")


def _write_report(report: Report, path: Path, options: Options) -> None:
    value = report.to_json()
    if redacts(options):
        from curtmap.sharing.redact.strings import redact_label

        for item in value["items"]:  # An output's path can lie in a home folder.
            item |= {
                key: item[key] and redact_label(item[key], options) for key in ("output", "error")
            }
    data = dump_indented(value, "  ") + b"\n"
    if path.exists() and not path.is_file():  # A device or a pipe must not be replaced.
        with writing_errors(path):
            path.write_bytes(data)
        return
    prepare_folder(path.parent)
    with replacing(real(path)) as stream:
        stream.write(data)
