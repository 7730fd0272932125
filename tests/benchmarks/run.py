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


class Job(NamedTuple):
    arguments: str
    floor: str
    """The input of the baseline."""
    other_size: str
    """The folder with the same job at another size."""
    is_rerun: bool = False


JOBS = [
    Job("vcon tiny.curt", "tiny.curt", ""),
    Job("vcon --text-only large.curt", "large.curt", "tenth"),
    Job("vcon large.curt", "large.curt", "tenth"),
    Job("vcon images.curt", "images.curt", "tenth"),
    Job("curt large.vcon", "large.vcon", "tenth"),
    Job("curt store -o out", "store", "tenfold"),
    Job("curt store -o out", "store", "tenfold", is_rerun=True),
    Job("search migration out", "store", "", is_rerun=True),
    Job("search zebra out", "store", "", is_rerun=True),
    Job("stats out", "store", "", is_rerun=True),
    Job("curt store --redact -o out", "store", ""),
    Job("curt sqlite -o out", "store", "tenfold"),
    Job("curt sqlite -o out", "store", "tenfold", is_rerun=True),
    Job("archive year/.claude -o out", "year", "tenfold"),
    Job("archive year/.claude -o out", "year", "", is_rerun=True),
    Job("search {rare[word]} out", "year", "tenfold", is_rerun=True),
    Job("search --words {commonWord} --limit 20 out", "year", "", is_rerun=True),
    Job("list out", "year", "", is_rerun=True),
    Job("show {rare[session]} out", "year", "tenfold", is_rerun=True),
    Job("stats --estimate out", "year", "", is_rerun=True),
]


def measure(command, folder):
    """Wall seconds, and the peak MiB of the largest process."""
    began = time.perf_counter()
    environment = os.environ | {"HOME": str(folder), "XDG_CACHE_HOME": str(folder / "cache")}
    process = subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - began
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"failed: {command}")
    return seconds, usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)


def run_job(job, folder):
    if not job.is_rerun:
        shutil.rmtree(folder / "out", ignore_errors=True)
    truth = json.loads((folder / "year/truth.json").read_bytes()) if job.floor == "year" else {}
    return measure([*CURTMAP, *job.arguments.format(**truth).split(), "-q"], folder)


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


def report(root, runs, with_sizes):
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, medians of {runs} runs\n")
    print(
        "| Job | Seconds | Ratio to the floor | Peak MiB | At another size |\n|---|--:|--:|--:|---|"
    )
    for job in JOBS:
        floor = [sys.executable, HERE / "floor.py", job.floor]
        # One short run is easily doubled by whatever else the machine does.
        turns = range(runs * 8 if job.floor == "tiny.curt" else runs)
        pairs = [(run_job(job, root / "base"), measure(floor, root / "base")) for _ in turns]
        seconds = statistics.median(ours[0] for ours, _ in pairs)
        ratio = statistics.median(ours[0] / theirs[0] for ours, theirs in pairs)
        peak, other = max(ours[1] for ours, _ in pairs), ""
        if with_sizes and job.other_size:
            other = "{}: {:.2f} s, {:.0f} MiB".format(
                job.other_size, *run_job(job, root / job.other_size)
            )
        name = f"`{job.arguments}`{', again' * (job.is_rerun and ' -o ' in job.arguments)}"
        print(f"| {name} | {seconds:.2f} | {ratio:.2f} | {peak:.0f} | {other} |", flush=True)
    index, archive = (
        sum(file.stat().st_size for file in root.glob(f"base/{pattern}")) >> 20
        for pattern in ("cache/**/*.index", "out/*")
    )
    print(f"\nThe index has {index} MiB, and its archive {archive} MiB.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--sizes", action="store_true", help="also a tenth and ten times the size")
    parser.add_argument("--inputs", type=Path, help="keep the inputs here, and reuse them")
    parser.add_argument("--to-sqlite", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.to_sqlite:
        store_to_sqlite(arguments.to_sqlite)
        return
    with tempfile.TemporaryDirectory() as scratch:
        root = (arguments.inputs or Path(scratch)).absolute()
        make_inputs(root / "base", 1, files=True, store=True)
        if arguments.sizes:
            make_inputs(root / "tenth", 0.1, files=True, store=False)
            make_inputs(root / "tenfold", 10, files=False, store=True)
        report(root, arguments.runs, arguments.sizes)


if __name__ == "__main__":
    main()
