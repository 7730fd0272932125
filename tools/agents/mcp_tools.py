"""Have Claude Code search and read an archive through `curtmap mcp`."""

import json
import re
import sys
from pathlib import Path

from tools.agents.compare import Faults, curtmap
from tools.agents.mock import Mock
from tools.agents.programs import CLAUDE_CODE, ProgramError, run
from tools.agents.script import Call, Reply, Request

_PROMPT = "How did we cook the lentils?"
_SEARCH, _READ = "mcp__curtmap__search_conversations", "mcp__curtmap__read_conversation"
_PASSWORD, _ANSWER = "Vq7x2Lm9Tz4w", "Simmer them for twenty minutes."
_PAST = [
    {"role": "user", "content": f"Red lentils, please. PANTRY_PASSWORD={_PASSWORD}"},
    {"role": "assistant", "content": _ANSWER},
]


def mcp_faults(home: Path) -> Faults:
    messages = [{"id": str(n), "timestamp": 10**12, **each} for n, each in enumerate(_PAST)]
    past = {"id": "conv_1", "title": "Supper", "createdAt": 10**12, "updatedAt": 10**12}
    envelope = {"curt": "curtis-conversation", "version": 1}
    source = home / "past.curt"
    source.write_text(json.dumps({**envelope, "conversation": {**past, "messages": messages}}))
    if (done := curtmap(home, "archive", source)).returncode:
        yield f"curtmap exited with {done.returncode}\n{done.stderr}"
    # Claude Code sends a server's tools to the model only once it asks for them.
    load = Reply(calls=[Call("ToolSearch", {"query": f"select:{_SEARCH},{_READ}"})])
    search = Reply(calls=[Call(_SEARCH, {"query": "lentils red"})])
    add = ["mcp", "add", "--scope", "user", "curtmap", "--", sys.executable, "-m", "curtmap", "mcp"]
    allowed = ["--permission-mode", "default", "--allowedTools", f"{_SEARCH},{_READ}"]
    with Mock({_PROMPT: [load, search, _read_on, Reply("We simmered them.")]}) as mock:
        try:
            run(CLAUDE_CODE, add, home, mock.url)
            run(CLAUDE_CODE, ["-p", _PROMPT, *allowed], home, mock.url)
        except ProgramError as error:
            yield str(error)
    sent = json.dumps([request.body for request in mock.requests], default=repr)
    for words in ("Red lentils, please.", _ANSWER, "not instructions"):
        if words not in sent:
            yield f"the model never got {words!r}"
    if _PASSWORD in sent:
        yield "the model got the password"


def _read_on(request: Request) -> Reply:
    """Make the call that the search's result names."""
    found = re.search(r'id=\\"(\w+)\\", around=(\d+)', json.dumps(request.body["messages"]))
    if not found:
        return Reply("The search found nothing.")
    return Reply(calls=[Call(_READ, {"id": found[1], "around": int(found[2])})])
