"""Have each agent hold a scripted conversation, and compare its archive with the mock's record."""

import argparse
import json
import subprocess
import sys
import tempfile
from dataclasses import asdict
from itertools import product
from pathlib import Path

from tools.agents.compare import Faults, archive_faults, total_faults
from tools.agents.mcp_tools import mcp_faults
from tools.agents.mock import Mock
from tools.agents.pasts import PASTS
from tools.agents.programs import CLAUDE_CODE, CODEX, ProgramError, install, loopback_only
from tools.agents.resume import AGENTS, resume_faults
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
    def new_home(name: str) -> Path:
        return Path(tempfile.mkdtemp(prefix=f"{name}-", dir=folder)).resolve()

    status = 0
    for name, make_scenario in SCENARIOS.items():
        home = new_home(name)
        scenario = make_scenario(home)
        status |= report(f"{name} {scenario.program.version}", faults_of(scenario, home))
    for agent, source in product(AGENTS, PASTS):
        if source != agent:
            home = new_home(f"{source}-in-{agent}")
            status |= report(f"resume {source} in {agent}", resume_faults(source, agent, home))
    return status | report("mcp in claude-code", mcp_faults(new_home("mcp")))


def report(name: str, faults: Faults) -> bool:
    """Print the outcome of one check, and return whether it failed."""
    found = list(faults)
    print(f"{name}: {'FAILED' if found else 'ok'}", *found, sep="\n", flush=True)
    return bool(found)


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
