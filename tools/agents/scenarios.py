"""The conversation that each agent holds with the mock."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from tools.agents.programs import CLAUDE_CODE, CODEX, Program, run
from tools.agents.script import Call, Reply, Request, Script

FIRST = "Write a shopping list for the café, then check the pantry."
SECOND = "Have a subagent count the jars."
LAST = "What is left to buy?"
TASK = "Count the jars on the shelf."
_SUMMARIZE = "Summarize, and keep the list."
_FAILING = "echo 'The pantry is locked' >&2; exit 3"
_COUNTING = "echo $((6 * 7)) jars"


class Scenario(NamedTuple):
    program: Program
    script: Script
    prompts: list[str]
    """What the user types, in order. Each contains a key of the script."""
    converse: Callable[[list[str], Path, str], None]
    """Runs the program on the prompts, given its home and the mock's address."""


def _script(
    write: Call, shell: str, argument: str, *delegation: Reply | Callable[[Request], Reply]
) -> Script:
    """Return the script that both agents follow, each with its own tools."""
    read = Call(shell, {argument: "cat list.txt"}, result="lentils")
    failing = Call(shell, {argument: _FAILING}, result="The pantry is locked", fails=True)
    count = Call(shell, {argument: _COUNTING}, result="42 jars")
    return {
        FIRST: [
            Reply("I will write it down.", "The list comes first.", [write]),
            Reply(thinking="Both checks can run at once.", calls=[read, failing]),
            Reply("The list is written, but the pantry is **locked**. 🔒"),
        ],
        SECOND: [*delegation, Reply("The subagent found 42 jars.")],
        TASK: [Reply("Counting.", calls=[count]), Reply("There are 42.")],
        _SUMMARIZE: [Reply("<summary>The list has lentils.</summary>", is_turn=False)],
        LAST: [Reply("Only lentils.", "The summary has the list.")],
    }


def claude_code(home: Path) -> Scenario:
    write = {"file_path": str(home / "project" / "list.txt"), "content": "lentils\n"}
    task = {"description": "Count jars", "prompt": TASK, "run_in_background": False}
    delegate = Reply("I will ask.", calls=[Call("Agent", task, result="There are 42.")])
    script = _script(Call("Write", write, result="list.txt"), "Bash", "command", delegate)
    prompts = [FIRST, SECOND, f"/compact {_SUMMARIZE}", LAST]
    return Scenario(CLAUDE_CODE, script, prompts, _converse_with_claude_code)


def _converse_with_claude_code(prompts: list[str], home: Path, mock_url: str) -> None:
    session = str(uuid4())
    allowed = ["--permission-mode", "default", "--allowedTools", "Bash,Write,Agent"]
    for index, prompt in enumerate(prompts):
        choice = "--resume" if index else "--session-id"
        run(CLAUDE_CODE, ["-p", prompt, choice, session, *allowed], home, mock_url)


def codex(home: Path) -> Scenario:
    patch = "*** Begin Patch\n*** Add File: list.txt\n+lentils\n*** End Patch\n"
    spawn = Call("spawn_agent", {"message": TASK}, "multi_agent_v1", result="agent_id")
    write = Call("apply_patch", patch, result="list.txt")
    script = _script(write, "exec_command", "cmd", Reply("I will ask.", calls=[spawn]), _wait)
    return Scenario(CODEX, script, [FIRST, SECOND, LAST], _converse_with_codex)


def _wait(request: Request) -> Reply:
    """Wait for the subagent whose id is in the request's last result."""
    results = [item["output"] for item in request.body["input"] if "output" in item]
    targets = {"targets": [json.loads(results[-1])["agent_id"]]}
    return Reply(calls=[Call("wait_agent", targets, "multi_agent_v1", result="There are 42.")])


def _converse_with_codex(prompts: list[str], home: Path, mock_url: str) -> None:
    first, *middle, last = prompts
    command = ["exec", "--json", "--skip-git-repo-check"]
    output = run(CODEX, [*command, first], home, mock_url)
    command += ["resume", json.loads(output.splitlines()[0])["thread_id"]]
    for prompt in middle:
        run(CODEX, [*command, prompt], home, mock_url)
    # The history is over this limit, so Codex compacts it before the last turn.
    compact = ["-c", "model_auto_compact_token_limit=500", "-c", f"compact_prompt={_SUMMARIZE}"]
    run(CODEX, [*command, *compact, last], home, mock_url)


SCENARIOS = {"claude-code": claude_code, "codex": codex}
