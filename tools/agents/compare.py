"""Archive an agent's history, and compare the result with the mock's record."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from difflib import unified_diff
from itertools import groupby
from pathlib import Path
from typing import Any

from tools.agents.scenarios import TASK
from tools.agents.script import Call, Request, Tokens

Faults = Iterator[str]
_MESSAGE_COUNTS = ("input", "cacheRead", "cacheWrite", "output")


def curtmap(home: Path, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    """Run the command. `PYTHONPATH` can name another copy of the source to check."""
    environment = {"HOME": str(home), "PYTHONPATH": os.environ.get("PYTHONPATH", "")}
    command = [sys.executable, "-m", "curtmap", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")


def archive_faults(
    history: Path, archive: Path, flags: Sequence[str], prompts: list[str], record: list[Request]
) -> Faults:
    done = curtmap(archive.parent, "curt", history, "-o", archive, "--strict", *flags)
    if done.returncode:
        yield f"curtmap exited with {done.returncode}\n{done.stderr}"
    found = [json.loads(path.read_bytes())["conversation"] for path in archive.rglob("*.curt")]
    found.sort(key=lambda conversation: "leaderId" in conversation)
    if len(found) != 2:
        yield f"{len(found)} conversations, in place of the agent's and its subagent's"
        return
    leader, follower = found
    calls = {call.id: call for r in record if r.reply for call in r.reply.calls}
    for conversation in found:
        own = [r for r in record if (r.prompt == TASK) == (conversation is follower)]
        expected = list(_recorded_turns(own, [*prompts, TASK]))
        actual = list(_archived_turns(conversation["messages"], calls))
        if expected != actual:
            yield "\n".join(unified_diff(expected, actual, "mock", "archive", n=1, lineterm=""))
    spawn = next(call for call in calls.values() if TASK in str(call.input))
    link = follower.get("leaderId"), follower.get("leaderToolCallId")
    if link != (leader["id"], spawn.id):
        yield f"the subagent's leader and call are {link}, not {leader['id'], spawn.id}"
    yield from total_faults(archive, archive.parent, record)


def total_faults(source: Path, home: Path, record: list[Request]) -> Faults:
    """Compare what `stats` gives with all the tokens that the mock charged."""
    done = curtmap(home, "stats", source, "--json")
    if done.returncode:
        yield f"stats exited with {done.returncode}\n{done.stderr}"
        return
    total = json.loads(done.stdout)["total"]
    counted = Tokens(*(total[f"{name}Tokens"] for name in _MESSAGE_COUNTS))
    charged = Tokens(*map(sum, zip(*(r.tokens for r in record if r.tokens), strict=True)))
    if (counted, total["tokens"]) != (charged, sum(charged)):
        yield f"stats gives {total['tokens']} {counted}; the mock charged {sum(charged)} {charged}"


def _recorded_turns(record: list[Request], prompts: list[str]) -> Iterator[str]:
    for request in record:
        for prompt in [each for each in prompts if request.prompt and request.prompt in each]:
            prompts = [each for each in prompts if each != prompt]
            yield _line("user", prompt)
        if (reply := request.reply) and reply.is_turn:
            calls = [(call.id, call.name, call.input) for call in reply.calls]
            model = request.body["model"]
            yield _line("assistant", reply.text, reply.thinking, calls, model, request.tokens)
            yield from sorted(_line("tool", c.id, c.name, c.fails, c.result) for c in reply.calls)


def _archived_turns(messages: list[Any], calls: dict[str, Call]) -> Iterator[str]:
    """Yield a line for each turn. System messages are the agent's own, and unknown to the mock."""
    turns = (message for message in messages if message["role"] != "system")
    for role, group in groupby(turns, lambda message: message["role"]):
        lines = [_archived_turn(message, calls) for message in group]
        yield from sorted(lines) if role == "tool" else lines  # Parallel calls end in any order.


def _archived_turn(message: Any, calls: dict[str, Call]) -> str:
    role, text = message["role"], message["content"]
    if role == "tool":
        id_ = message.get("toolCallId")
        words = calls[id_].result if id_ in calls and calls[id_].result in text else text
        return _line(role, id_, message.get("toolName"), message.get("isError", False), words)
    if role == "assistant":
        made = [(c["id"], c["name"], c["arguments"]) for c in message.get("toolCalls", [])]
        tokens = [message.get("tokens", {}).get(name, 0) for name in _MESSAGE_COUNTS]
        return _line(role, text, message.get("thinking", ""), made, message.get("model"), tokens)
    return _line(role, text)


def _line(*parts: object) -> str:
    return json.dumps(parts, ensure_ascii=False, sort_keys=True)
