"""Time whole processes against floor.py, which only parses the input and writes it again.

Runs are interleaved, so that a slow minute of the machine falls on a job and its floor alike.
"""

import argparse
import json
import os
import platform
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
CURTMAP = [sys.executable, "-m", "curtmap"]
# The baseline of a job that is all start-up.
IMPORTS = "import attrs, cattrs"
REPEATS = 8


class Job(NamedTuple):
    name: str
    arguments: str
    floor: str
    """The input of the baseline, or `IMPORTS`."""
    mark: float | None = None
    """The highest ratio to the baseline that is aimed at."""
    other_size: str = ""
    """The folder with the same job at another size."""
    after: str = ""
    """The job that writes the `out` which this one needs."""


JOBS = [
    Job("tiny", "vcon tiny.curt", IMPORTS, 1.5),
    Job("text-only", "vcon --text-only large.curt", "large.curt", 1.3, "tenth"),
    Job("lossless", "vcon large.curt", "large.curt", 1.9, "tenth"),
    Job("images", "vcon images.curt", "images.curt", 0.7, "tenth"),
    Job("back", "curt large.vcon", "large.vcon", 2.5, "tenth"),
    Job("store", "curt store -o out", "store", 1.3, "tenfold"),
    Job("store-again", "curt store -o out", "store", None, "tenfold", after="store"),
    Job("store-common", "search migration out", "store", after="store"),
    Job("store-absent", "search zebra out", "store", after="store"),
    Job("store-stats", "stats out", "store", after="store"),
    Job("redact", "curt store --redact -o out", "store", 4),
    Job("sqlite", "curt sqlite -o out", "store", None, "tenfold"),
    Job("sqlite-again", "curt sqlite -o out", "store", None, "tenfold", after="sqlite"),
    Job("archive", "archive year/.claude -o out", "year", 2.0, "tenfold"),
    Job("night", "archive year/.claude -o out", "year", 0.09, after="archive"),
    Job("rare", "search {rare[word]} out", "year", 0.06, "tenfold", after="archive"),
    Job("words", "search --words {commonWord} --limit 20 out", "year", 0.10, after="archive"),
    Job("list", "list out", "year", 0.07, after="archive"),
    Job("show", "show {rare[session]} out", "year", 0.06, "tenfold", after="archive"),
    Job("estimate", "stats --estimate out", "year", 0.10, after="archive"),
    Job("html", "html out -o pages", "year", 3.5, after="archive"),
]
BY_NAME = {job.name: job for job in JOBS}
# The marks of the jobs on a year of history, apart from their ratios.
MOST_MIB, MOST_GROWTH, LARGEST_INDEX = 100, 4, 1 / 3


def measure(command, folder):
    """Wall seconds, and the peak MiB of the largest process."""
    began = time.perf_counter()
    environment = os.environ | {"HOME": str(folder), "XDG_CACHE_HOME": str(folder / "cache")}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each run might compile all it imports.
    process = subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - began
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"failed: {command}")
    return seconds, usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)


def run_job(job, folder):
    for output in ["pages"] if job.after else ["pages", "out", "cache"]:
        shutil.rmtree(folder / output, ignore_errors=True)
    truth = json.loads((folder / "year/truth.json").read_bytes()) if job.floor == "year" else {}
    return measure([*CURTMAP, *job.arguments.format(**truth).split(), "-q"], folder)


def mean_of(job, folder, repeats):
    """A long floor averages the machine's fast and slow moments, so a short job must too."""
    seconds, peaks = zip(*(run_job(job, folder) for _ in range(repeats)), strict=True)
    return statistics.mean(seconds), max(peaks)


def make_inputs(folder, scale, *, files, store):
    """In other processes: the peak memory of this one would count toward its children's."""
    if folder.exists():
        return
    only = [] if files else ["--store-only"]
    maker = [sys.executable, HERE / "make_workloads.py", folder, "--scale", str(scale), *only]
    subprocess.run(maker, check=True)
    if files:
        command = [*CURTMAP, "vcon", "large.curt", "-o", "large.vcon", "-q"]
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    if store:
        subprocess.run([sys.executable, __file__, "--to-sqlite", folder], check=True)
        maker = [sys.executable, HERE / "make_history.py", folder / "year"]
        subprocess.run([*maker, "--sessions", str(1000 * scale)], check=True)


def store_to_sqlite(folder):
    """The same sessions as rows, with the long ones compressed as OpenClaw does."""
    import zstandard

    sessions, path = folder / "store/agents/main/sessions", folder / "sqlite/agents/main/agent"
    path.mkdir(parents=True)
    with closing(sqlite3.connect(path / "openclaw-agent.sqlite")) as database, database:
        database.executescript(
            "create table session_nodes (session_key, current_session_id, entry_json);"
            "create table transcript_events"
            " (session_id text, seq, event_json, event_zstd, primary key (session_id, seq))"
        )
        for key, record in json.loads((sessions / "sessions.json").read_bytes()).items():
            id_ = record["sessionId"]
            database.execute(
                "insert into session_nodes values (?, ?, ?)", (key, id_, json.dumps(record))
            )
            for seq, line in enumerate((sessions / f"{id_}.jsonl").read_bytes().splitlines()):
                row = (
                    (None, zstandard.compress(line)) if len(line) > 1024 else (line.decode(), None)
                )
                database.execute(
                    "insert into transcript_events values (?, ?, ?, ?)", (id_, seq, *row)
                )


def against(value, mark):
    return "" if mark is None else f"{mark:.3g}{', missed' * (value > mark)}"


def row(job, root, runs, with_sizes):
    """The cells of a job's line in the table."""
    base, is_short = root / "base", job.floor == IMPORTS
    floor = [sys.executable, *(["-c"] if is_short else [HERE / "floor.py"]), job.floor]
    # One short run is easily doubled by whatever else the machine does.
    turns = range(runs * REPEATS if is_short else runs)
    repeats = REPEATS if job.mark and job.mark < 0.2 else 1
    pairs = [(mean_of(job, base, repeats), measure(floor, base)) for _ in turns]
    seconds = statistics.median(ours[0] for ours, _ in pairs)
    ratio = statistics.median(ours[0] / theirs[0] for ours, theirs in pairs)
    peak, other = max(ours[1] for ours, _ in pairs), ""
    memory = f"{peak:.0f}"
    if job.floor == "year" and job.name != "html":
        memory += f" (mark {against(peak, MOST_MIB)})"
    if with_sizes and job.other_size:
        other_seconds, other_peak = run_job(job, root / job.other_size)
        other = f"{job.other_size}: {other_seconds:.2f} s, {other_peak:.0f} MiB"
        if job.after == "archive":
            growth = other_seconds / seconds
            other += f", {growth:.1f} times as long (mark {against(growth, MOST_GROWTH)})"
    cells = [f"{seconds:.2f}", f"{ratio:.3g}", against(ratio, job.mark), memory, other]
    return [job.name, f"`{job.arguments}`", *cells]


def report(root, names, runs, with_sizes):
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, medians of {runs} runs")
    print(f"The floor of `tiny` is `python -c '{IMPORTS}'`.\n")
    print("| Job | Command | Seconds | Ratio to the floor | Mark | Peak MiB | At another size |")
    print("|---|---|--:|--:|---|--:|---|")
    needed = {BY_NAME[name].after for name in names}
    for job in JOBS:
        if job.name in names:
            print("|", " | ".join(row(job, root, runs, with_sizes)), "|", flush=True)
        elif job.name in needed:
            for size in ["base", job.other_size] if with_sizes else ["base"]:
                run_job(job, root / size)
    if "archive" in {*names, *needed}:
        index, archive = (
            sum(file.stat().st_size for file in root.glob(f"base/{pattern}")) / (1 << 20)
            for pattern in ("cache/**/*.index", "out/*")
        )
        share = f"{index / archive:.2f} of it (mark {against(index / archive, LARGEST_INDEX)})"
        print(f"\nThe archive has {archive:.0f} MiB, and its index {index:.0f} MiB: {share}.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", help=f"all, or any of: {', '.join(BY_NAME)}")
    parser.add_argument("--marked", action="store_true", help="only the jobs that have a mark")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--sizes", action="store_true", help="also a tenth and ten times the size")
    parser.add_argument("--inputs", type=Path, help="keep the inputs here, and reuse them")
    parser.add_argument("--to-sqlite", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.to_sqlite:
        store_to_sqlite(arguments.to_sqlite)
        return
    if unknown := set(arguments.jobs) - set(BY_NAME):
        parser.error(f"no such job: {', '.join(sorted(unknown))}")
    names = [n for n in arguments.jobs or BY_NAME if BY_NAME[n].mark or not arguments.marked]
    with tempfile.TemporaryDirectory() as scratch:
        root = (arguments.inputs or Path(scratch)).absolute()
        make_inputs(root / "base", 1, files=True, store=True)
        if arguments.sizes:
            make_inputs(root / "tenth", 0.1, files=True, store=False)
            make_inputs(root / "tenfold", 10, files=False, store=True)
        report(root, names, arguments.runs, arguments.sizes)


if __name__ == "__main__":
    main()
