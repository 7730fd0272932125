"""No input vanishes: each file is converted, failed, skipped or counted, with the true cause."""

import gzip
import io
import json
import os
import tarfile

import pytest

import curtmap
from tests.fates import specimens
from tests.formats.openclaw.lines import file_store, header, user
from tests.markers import needs_terminal
from tests.support import as_bytes, curt, message, run_process, save, save_lines

SESSION = "0a1b2c3d-0000-4000-8000-000000000001"
CLAUDE_LINE = {"type": "user", "uuid": "u", "sessionId": SESSION, "message": {"content": "Hi"}}
STRAYS = {
    "a.curt": as_bytes(curt("a")),
    "damaged.curt": b"{",
    "notes.txt": b"words",
    "other.json": b"{}",
    "other.jsonl": b'{"a":1}\n{"a":2}\n',
    "other.jsonl.gz": gzip.compress(b'{"a":1}\n{"a":2}\n'),
    "other.jsonl.zst": b"\x28\xb5\x2f\xfd\x20\x00\x01\x00\x00",
    "other.sqlite": b"SQLite format 3\0",
    "empty": b"",
    "folder/b.txt": b"words",
}


def export(name, companion, chats):
    save(f"in/{name}/{companion}", {})
    return save(f"in/{name}/conversations.json", chats).parent


PLACES = {
    "folder": lambda: save("in/first.curt", curt(id="first")).parent,
    "sessions": lambda: file_store("in/state", {"s.jsonl": [header(), user("a")]}),
    "project": lambda: save_lines(f"in/projects/-srv/{SESSION}.jsonl", [CLAUDE_LINE]).parent,
    "chatgpt": lambda: export("e", "user.json", specimens.CHATGPT),
    "claude-ai": lambda: export("e", "users.json", specimens.CLAUDE_AI),
}


def accounted_for():
    report = curtmap.convert("in", "curt", f"out-{os.urandom(4).hex()}")
    return (
        report.converted + report.failed + report.skipped + report.counts.get("storeFilesUnread", 0)
    )


@pytest.mark.parametrize("stray", STRAYS)
@pytest.mark.parametrize("place", PLACES)
def test_one_more_file_shows_in_the_report(here, place, stray):
    folder = PLACES[place]()
    before = accounted_for()
    save(folder / stray, STRAYS[stray])
    assert accounted_for() > before


def test_a_store_without_conversations_says_so(here):
    save("state/openclaw.json", {})
    file_store("state", {})
    assert curtmap.convert("state", "curt", "out").counts["emptyStore"] == 1


def test_a_hidden_store_is_not_passed_over_in_silence(here):
    save("in/a.curt", curt())
    file_store("in/.openclaw", {"s.jsonl": [header(), user("a")]})
    assert curtmap.convert("in", "curt", "out").counts == {"hiddenStores": 1}


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(specimens.CHATGPT),
        json.dumps(specimens.CLAUDE_AI),
        json.dumps(curt()),
        json.dumps(CLAUDE_LINE | {"parentUuid": None}),
        json.dumps(header(), separators=(",", ":")),
        "---\ncurtis: conversation\n---",
    ],
    ids=range(6),
)
def test_a_known_format_in_utf_16_is_a_failure_in_a_folder(here, text):
    (item,) = curtmap.convert(save("in/a.txt", text.encode("utf-16")).parent, "curt", "out").items
    assert "save the file as UTF-8" in item.error


def tgz():
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("a"))
    return data.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"a":1}\n{"a":2}\n', "JSON Lines, but in no format"),
        ((json.dumps(CLAUDE_LINE, indent=2) + "\n") * 2, "jq -c"),
        ((json.dumps(curt()) + "\n") * 2, "each needs a file of its own"),
        (tgz(), "tar -xf"),
        (b"\xfd7zXZ\0", "unpack it"),
    ],
    ids=range(5),
)
def test_a_refusal_names_the_cause_and_the_way_out(here, content, cause):
    with pytest.raises(curtmap.InputError, match=cause):
        list(curtmap.read(save("a", content)))


def test_list_tells_of_a_damaged_line(cli):
    result = cli("list", save_lines("s.jsonl", [header(), user("a"), "{damaged"]))
    assert result.stderr == "lost: damaged lines skipped: 1 [malformedLines]\n"


@needs_terminal
@pytest.mark.parametrize("to", ["markdown", "curt"])
def test_a_terminal_gets_no_control_characters(here, to):
    ours, theirs = os.openpty()
    run_process(to, save("a", curt(message("\x1b[2J\x9b"))), stdout=theirs)
    shown = os.read(ours, 4096).decode()
    os.close(ours)
    os.close(theirs)
    assert "\\u001b[2J\\u009b" in shown
