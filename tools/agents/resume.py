"""Have an agent continue what `curtmap resume` wrote, and check what reaches the mock."""

import json
import re
import shlex
from collections.abc import Iterator
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path

from tools.agents.compare import Faults, curtmap, total_faults
from tools.agents.mock import Mock
from tools.agents.pasts import ASK, ID, PASTS, THOUGHT, TITLE, TURNS
from tools.agents.programs import CLAUDE_CODE, CODEX, ProgramError, codex_threads, run
from tools.agents.protocols import Object
from tools.agents.script import Reply, Request

AGENTS = {"claude-code": CLAUDE_CODE, "codex": CODEX}
_PROMPT, _ANSWER = "Where were we?", "At the weight of the jars."
_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
# A system turn may arrive under any role but the model's own.
_KINDS = {"assistant": "reply", "user": "prompt", "developer": "prompt", "system": "prompt"}


def resume_faults(source: str, agent: str, home: Path) -> Faults:
    for name in ("past", "project"):
        (home / name).mkdir()
    past = PASTS[source](home / "past")
    title = ASK if source == "openclaw" else TITLE  # An OpenClaw title is its first prompt.
    done = curtmap(home, "resume", ID, past, "--in", agent, "--cwd", home / "project")
    if done.returncode:
        yield f"resume exited with {done.returncode}\n{done.stderr}"
        return
    *_, program, verb, session = shlex.split(done.stdout)
    if (program, verb) != {"claude-code": ("claude", "--resume"), "codex": ("codex", "resume")}[
        agent
    ]:
        yield f"resume printed {done.stdout!r}"
        return
    with Mock({_PROMPT: [Reply(_ANSWER)]}) as mock:
        try:
            if agent == "codex":
                yield from _codex_list_faults(session, title, home, mock.url)
                command = ["exec", "--skip-git-repo-check", verb, session, _PROMPT]
            else:
                # Claude Code shows its list only in a terminal, but finds a session by its title.
                command = ["-p", _PROMPT, verb, title]
            run(AGENTS[agent], command, home, mock.url)
            if agent == "codex":  # Continuing a session puts it in Codex's index.
                yield from _codex_list_faults(session, title, home, mock.url)
        except ProgramError as error:
            yield str(error)
            return
        finally:
            record = [asdict(request) for request in mock.requests]
            (home / "requests.json").write_text(json.dumps(record, indent=1, default=repr))
    request = next((each for each in mock.requests if each.prompt), None)
    if request is None:
        yield "the new prompt did not reach the mock"
        return
    yield from _sent_faults(request.body)
    yield from _archive_faults(home / AGENTS[agent].history, session, title, mock.requests)


def _codex_list_faults(session: str, title: str, home: Path, mock_url: str) -> Faults:
    listed = codex_threads(home, mock_url)
    titles = {each["id"]: each.get("name") or each["preview"] for each in listed}
    if title not in titles.get(session, ""):
        yield f"the list of sessions is {titles}"


def _sent_faults(body: Object) -> Faults:
    """Yield what a request to either API lost, repeated or reordered, or a provider refuses."""
    sent = list(_parts(body))
    places = []
    for kind, words in [*TURNS, ("prompt", _PROMPT)]:
        wanted = "prompt" if kind == "system" else kind
        found = [
            (n, match.start())
            for n, (each, text, _) in enumerate(sent)
            for match in re.finditer(re.escape(words), text)
            if each == wanted
        ]
        if len(found) != 1:
            yield f"the {kind} {words!r} was sent {len(found)} times"
        places += found[:1]
    if places != sorted(places):
        yield f"the turns were sent in the order {places}"
    calls, results = ([i for k, _, i in sent if k == kind] for kind in ("call", "result"))
    if calls != results or len(set(calls)) != len(calls):
        yield f"the calls {calls} have the results {results}"
    if {("call", "prompt"), ("call", "reply")} & set(pairwise(kind for kind, *_ in sent)):
        yield "a call is not followed by its result"
    names = [text.partition("\n")[0] for kind, text, _ in sent if kind == "call"]
    if refused := [name for name in calls + names if not _NAME.fullmatch(name)]:
        yield f"a provider refuses the names {refused}"
    if THOUGHT in json.dumps(body):
        yield "reasoning was sent"
    yield from (f"an empty {kind} was sent" for kind, text, _ in sent if not text.strip())


def _parts(body: Object) -> Iterator[tuple[str, str, str]]:
    """Yield the kind, the text and the call id of each part of a request's history."""
    for item in body.get("messages") or body["input"]:
        content = item.get("content") or [item]
        for part in [{"text": content}] if isinstance(content, str) else content:
            id_ = part.get("call_id") or part.get("tool_use_id") or part.get("id", "")
            match part.get("type"):
                case "tool_use" | "function_call" | "custom_tool_call":
                    yield "call", f"{part['name']}\n{part.get('arguments', part.get('input'))}", id_
                case "tool_result" | "function_call_output" | "custom_tool_call_output":
                    yield "result", str(part.get("output") or part.get("content") or ""), id_
                case "image" | "input_image":
                    yield "image", str(part.get("source") or part["image_url"]), ""
                case _ if "text" in part:
                    yield _KINDS[item["role"]], part["text"], ""


def _archive_faults(history: Path, session: str, title: str, record: list[Request]) -> Faults:
    """Check that the continued session is archived, and that only its new turns count."""
    archive = history.parent / "archive"
    done = curtmap(history.parent, "archive", history, "-o", archive, "--strict")
    if done.returncode:
        yield f"archive exited with {done.returncode}\n{done.stderr}"
    found = [json.loads(path.read_bytes())["conversation"] for path in archive.rglob("*.curt")]
    if len(found) != 1 or session not in found[0]["id"]:
        yield f"the archive has {[each['id'] for each in found]}, in place of {session}"
        return
    if title not in found[0]["title"]:
        yield f"the archived title is {found[0]['title']!r}"
    turns = [message for message in found[0]["messages"] if message["role"] != "system"]
    if (own := [each["content"] for each in turns if "copiedFrom" not in each]) != [
        _PROMPT,
        _ANSWER,
    ]:
        yield f"the turns that are not marked as copies are {own}"
    copies = json.dumps([each for each in turns if "copiedFrom" in each], ensure_ascii=False)
    if lost := [words for kind, words in TURNS if kind != "system" and words not in copies]:
        yield f"the archive has no copy of {lost}"
    yield from total_faults(archive, history.parent, record)
