"""Everything in Claude Code's folders is converted, failed or counted."""

import gzip
import os
import pickle
from pathlib import Path

import pytest

import curtmap
from curtmap.context import Context
from curtmap.inputs import files
from curtmap.inputs.sources import Source
from curtmap.inputs.walk import Walk
from curtmap.outcomes import Failure
from tests.formats.claude_code.lines import PROJECT, SESSION, user
from tests.support import as_bytes, curt, read, save, save_lines

pytestmark = pytest.mark.usefixtures("here")

ROOTS = ["home/.claude", "home/.claude/projects"]
EXPORT = [{"uuid": "export", "chat_messages": [{"uuid": "m", "sender": "human", "text": "Q"}]}]


def ids(path):
    return sorted(conversation["id"] for conversation in read(path)[0])


def sources(path):
    return list(Walk(curtmap.Options()).sources([path]))


def failures_and_ids(path):
    found = sources(path)
    failed = [Path(outcome.source) for outcome in found if isinstance(outcome, Failure)]
    return failed, [source.id for source in found if isinstance(source, Source)]


@pytest.mark.parametrize("project", ["projects/notes", PROJECT])
def test_other_formats_in_a_project_are_read(project):
    save_lines(f"{project}/{SESSION}.jsonl", [user("Q")])
    save(f"{project}/a.curt", curt(id="beside"))
    save(f"{project}/{SESSION}/b.curt", curt(id="below"))
    save(f"{project}/export/conversations.json", EXPORT)
    save(f"{project}/notes.jsonl", '{"a": 1}\n{"a": 2}\n')
    assert ids(Path(project).parent) == [SESSION, "below", "beside", "export"]
    assert read(project)[1]["passedOver"] == 1


@pytest.mark.parametrize("path", [*ROOTS, PROJECT])
def test_a_gzipped_transcript_keeps_its_id(path):
    save(f"{PROJECT}/{SESSION}.jsonl.gz", gzip.compress(as_bytes(user("Q")) + b"\n"))
    save(f"{PROJECT}/memory/a.curt", curt())
    assert ids(path) == [SESSION]


def test_settings_and_memory_are_counted_and_never_opened(monkeypatch):
    transcript = save_lines(f"{PROJECT}/{SESSION}.jsonl", [user("Q")])
    unopened = ["memory/a.md", "memory/b.md", "sessions-index.json", "gone/tool-results/a.txt"]
    unopened += ["agent-gone.meta.json", "../../.credentials.json", "../../settings.json"]
    for name in [*unopened, "settings.local.json"]:
        save(f"{PROJECT}/{name}", curt())
    opened, open_binary = set(), files.open_binary
    monkeypatch.setattr(files, "open_binary", lambda p: opened.add(p.name) or open_binary(p))
    _, counts = read("home/.claude")
    assert (counts["storeFilesUnread"], counts["passedOver"]) == (len(unopened), 1)
    assert opened == {transcript.name}


@pytest.mark.parametrize("path", [*ROOTS, "config"])
@pytest.mark.parametrize("call", ["listdir", "lstat"])
def test_an_unreadable_project_fails_alone(monkeypatch, path, call):
    projects = Path("config/projects" if path == "config" else "home/.claude/projects")
    save(projects.parent / "settings.json", {})
    for name in ("-a-locked", "-b"):
        save_lines(projects / name / f"{SESSION}.jsonl", [user("Q")])
    real = getattr(os, call)

    def refusing(target, **options):
        folder = Path(target) if call == "listdir" else Path(target).parent
        if folder.name == "-a-locked":
            raise PermissionError(13, "Permission denied")
        return real(target, **options)

    monkeypatch.setattr(os, call, refusing)
    assert failures_and_ids(path) == ([projects / "-a-locked"], [SESSION])


def test_a_dead_link_to_a_transcript_is_a_failure():
    save_lines(f"{PROJECT}/{SESSION}.jsonl", [user("Q")])
    for name in ("agent-a.jsonl", "latest"):
        Path(PROJECT, name).symlink_to("gone")
    assert failures_and_ids(PROJECT) == ([Path(PROJECT, "agent-a.jsonl")], [SESSION])


def test_subagents_whose_session_is_gone_do_not_each_list_the_folder(monkeypatch):
    for number in range(30):
        task = user("task", isSidechain=True, sessionId=SESSION)
        save_lines(f"{PROJECT}/agent-{number}.jsonl", [task])
    listed, listdir = [], os.listdir
    monkeypatch.setattr(os, "listdir", lambda path: listed.append(path) or listdir(path))
    # A worker gets each source as a pickle.
    loads = [pickle.loads(pickle.dumps(source.load)) for source in sources(PROJECT)]
    leaders = [each.curt.conversation.leader_id for load in loads for each in load(Context())]
    assert (leaders, len(listed) < 10) == (30 * [SESSION], True)
