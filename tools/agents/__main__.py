"""Have each agent hold a scripted conversation, and compare its archive with the mock's record."""

import argparse
import json
import subprocess
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

from tools.agents.compare import Faults, archive_faults, total_faults
from tools.agents.mcp_tools import mcp_faults
from tools.agents.mock import Mock
from tools.agents.programs import CLAUDE_CODE, CODEX, ProgramError, install, loopback_only
from tools.agents.scenarios import SCENARIOS, Scenario


def faults_of(scenario: Scenario, home: Path) -> Faults:
    with Mock(scenario.script) as mock:
        try:
            scenario.converse(scenario.prompts, home, mock.url)
        except ProgramError as error:
            yield str(error)
            return
        finally:
            record = [asdict(request) for request in mock.requests]
            (home / "requests.json").write_text(json.dumps(record, indent=1, default=repr))
    if unused := [prompt for prompt, replies in mock.unused.items() if replies]:
        yield f"the program did not ask for every reply to {unused}"
        return
    history = home / scenario.program.history
    yield from (f"history: {fault}" for fault in total_faults(history, home, mock.requests))
    for name, flags in {"archive": [], "archive-keep-all": ["--keep-all"]}.items():
        for fault in archive_faults(history, home / name, flags, scenario.prompts, mock.requests):
            yield f"{name}: {fault}"


def check(folder: Path) -> int:
    status = 0
    for name, make_scenario in SCENARIOS.items():
        home = Path(tempfile.mkdtemp(prefix=f"{name}-", dir=folder)).resolve()
        scenario = make_scenario(home)
        faults = list(faults_of(scenario, home))
        print(
            f"{name} {scenario.program.version}: {'FAILED' if faults else 'ok'}", *faults, sep="\n"
        )
        status |= bool(faults)
    faults = list(mcp_faults(Path(tempfile.mkdtemp(prefix="mcp-", dir=folder)).resolve()))
    print(f"mcp in claude-code: {'FAILED' if faults else 'ok'}", *faults, sep="\n")
    return status | bool(faults)


def main() -> int:
    parser = argparse.ArgumentParser(prog="nox -s agents --", description=__doc__)
    parser.add_argument("--no-install", action="store_true", help="use the installed versions")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep histories and requests")
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if not arguments.inside:
        # The mock and the agents must share a network, so this command starts again within one.
        command = [*loopback_only(), sys.executable, "-m", "tools.agents", "--inside"]
        if not arguments.no_install:
            install(CLAUDE_CODE, CODEX)
        return subprocess.run([*command, *sys.argv[1:]]).returncode
    if arguments.keep:
        arguments.keep.mkdir(parents=True, exist_ok=True)
        return check(arguments.keep)
    with tempfile.TemporaryDirectory() as folder:
        return check(Path(folder))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except ProgramError as error:
        sys.exit(str(error))
