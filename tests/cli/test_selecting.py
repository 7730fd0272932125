"""Where a conversation came from, and the flags that select."""

import json
import time
from pathlib import Path

import pytest

from tests.formats.claude_code.lines import user
from tests.support import EXAMPLES, TIME, curt, message, read, save, save_lines

DAY = 86_400_000
FIRST = "0a1b2c3d-0000-4000-8000-000000000001"
SECOND = "0a1b9999-0000-4000-8000-000000000002"
PATCH = "*** Begin Patch\n*** Update File: src/cart.py\n@@\n-a\n+b\n*** End Patch"


def listed(cli, *flags):
    return json.loads(cli("list", "in", "--json", *flags).stdout)


def ids(cli, *flags):
    return " ".join(row["id"] for row in listed(cli, *flags))


def save_all(*conversations):
    for number, conversation in enumerate(conversations):
        save(f"in/{number}.curt", conversation)


@pytest.mark.parametrize("cwd", ["/home/sam/shop", "/home/sam/shop/", "C:\\Users\\sam\\shop"])
def test_a_source_gives_its_project_without_its_folder_being_written(cli, cwd):
    save_lines("in/a.jsonl", [user("Hi", cwd=cwd)])
    (row,) = listed(cli, "--project", "shop")
    assert (row["sourceFormat"], row["project"]) == ("claude-code", "shop")
    written = json.loads(cli("curt", "in", "--project", "shop").stdout)["conversation"]
    assert (written["sourceFormat"], "cwd" in written) == ("claude-code", False)
    assert [row["project"] for row in listed(cli, "--project", "shop", "--redact")] == [None]
    assert read("in", keep_private=True)[0][0]["cwd"] == cwd


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("tmp/a/.project_root", "/shop\n"),
        ("projects.json", {"projects": {"/b": "b", "/shop": "a"}}),
    ],
)
def test_gemini_cli_has_its_folder_in_another_file(cli, name, content):
    header = {"sessionId": FIRST, "projectHash": "0" * 64}
    prompt = {"id": "m", "type": "user", "content": "Hi", "timestamp": "2026-01-01T00:00:00Z"}
    save_lines("in/tmp/a/chats/session-2026-01-01T00-00-0a1b2c3d.jsonl", [header, prompt])
    save(f"in/{name}", content)
    assert [row["project"] for row in listed(cli)] == ["shop"]


@pytest.mark.parametrize("via", ["curt", "vcon", "markdown"])
def test_a_document_is_given_no_source_format(cli, via):
    cli(via, EXAMPLES / "eggs.curt", "-o", "in")
    assert [row["sourceFormat"] for row in listed(cli)] == [None]


def test_the_agent_that_is_listed_for_a_trajectory_selects_it(cli):
    steps = [{"step_id": 1, "source": "user", "message": "Hi"}]
    agent = {"name": "other", "version": "1"}
    trajectory = {"schema_version": "ATIF-v1.6", "session_id": "a", "agent": agent, "steps": steps}
    save("in/a.json", trajectory)
    (row,) = listed(cli)
    assert listed(cli, "--agent", row["sourceFormat"]) == [row]


def test_a_file_can_be_named_from_the_folder_above(cli):
    def wrote(id_, folder):
        call = {"id": "c", "name": "Write", "arguments": {"file_path": str(folder / "cart.py")}}
        return curt("Hi", message(role="assistant", toolCalls=[call]), id=id_)

    save_all(wrote("a", Path.cwd().parent), wrote("b", Path.cwd()))
    assert ids(cli, "--file", "../cart.py") == "a"


def test_an_archive_gains_both_in_the_same_file(cli):
    save_lines("in/a.jsonl", [user("Hi", cwd="/home/sam/shop")])
    cli("curt", "in", "-o", "out")
    (file,) = Path("out").glob("*.curt")
    older = json.loads(file.read_bytes()) | {"generator": "curtmap@0.2.0"}
    del older["conversation"]["sourceFormat"]
    save(file, older)
    cli("curt", "in", "-o", "out", "--keep-all")
    (kept,), _ = read("out")
    assert (kept["sourceFormat"], kept["cwd"]) == ("claude-code", "/home/sam/shop")


def test_dropping_the_source_format_is_no_loss(cli):
    assert cli("jsonl", save("a.curt", curt("Hi", sourceFormat="codex")), "--strict").exit_code == 0


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--agent codex", "a"),
        ("--model SONNET", "b"),
        ("--project Shop", "a b"),
        ("--project sho", ""),
        ("--project /work", "a c"),
        ("--project /work/shop/", "a"),
        ("--project work/shop", "a b"),
        ("--project c:/WORK", "b"),
        ("--during 2026-01", "a b"),
        ("--during 2026-02", ""),
        ("--during 2026-03-02", "b"),
        ("--since 30d", "c"),
        ("--min-messages 2", "b"),
        ("--no-subagents", "a b"),
        ("--no-subagents --project /work", "a"),
    ],
)
def test_each_flag_selects(cli, flags, expected):
    reply = message(role="assistant", model="claude-sonnet", timestamp=TIME + 60 * DAY)
    yesterday = int(time.time()) * 1000 - DAY
    save_all(
        curt("Hi", id="a", sourceFormat="codex", cwd="/work/shop", model="sonnet"),
        curt("Hi", reply, id="b", cwd="C:\\work\\shop"),
        curt(id="c", cwd="/work/shopping", leaderId="a", updatedAt=yesterday),
    )
    assert ids(cli, *flags.split()) == expected


@pytest.mark.parametrize(
    ("flags", "valid"),
    [("--agent claude", "claude-code"), ("--during May", "2026-01"), ("--since 3x", "30d")],
)
def test_a_wrong_value_is_told_the_valid_forms(cli, flags, valid):
    result = cli("list", save("a.curt", curt()), *flags.split())
    assert (result.exit_code, valid in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("name", "arguments", "has_written"),
    [
        ("Write", {"file_path": "/work/shop/src/cart.py", "content": "a"}, True),
        ("MultiEdit", {"file_path": "/work/shop/src/cart.py", "edits": []}, True),
        ("NotebookEdit", {"notebook_path": "src/cart.py"}, True),
        ("edit", {"filePath": "src\\cart.py"}, True),
        ("replace", '{"file_path": "./src/cart.py"}', True),
        ("mcp__files__write_file", {"path": "src/cart.py"}, True),
        ("str_replace_editor", {"command": "insert", "path": "src/cart.py"}, True),
        ("apply_patch", PATCH, True),
        ("patch", {"mode": "patch", "patch": PATCH}, True),
        ("shell", {"command": ["apply_patch", PATCH]}, True),
        ("exec_command", {"cmd": f"apply_patch <<'END'\n{PATCH}\nEND"}, True),
        ("exec", {"input": f"await tools.apply_patch({json.dumps(PATCH)})"}, True),
        ("Read", {"file_path": "src/cart.py"}, False),
        ("str_replace_editor", {"command": "view", "path": "src/cart.py"}, False),
        ("Write", {"file_path": "src/my_cart.py", "content": f"apply_patch {PATCH}"}, False),
        ("Bash", {"command": "cat src/cart.py"}, False),
    ],
)
def test_file_finds_the_calls_that_wrote_it(cli, name, arguments, has_written):
    call = {"id": "c", "name": name, "arguments": arguments}
    save_all(curt(message(role="assistant", toolCalls=[call]), cwd="/work/shop"))
    for path in ("cart.py", "src/cart.py", "/work/shop/src/cart.py"):
        assert bool(listed(cli, "--file", path)) == has_written
    assert not listed(cli, "--file", "art.py")


def test_a_refused_edit_wrote_nothing(cli):
    call = {"id": "c", "name": "Edit", "arguments": {"file_path": "cart.py"}}
    refusal = message(role="tool", toolCallId="c", isError=True)
    save_all(curt(message(role="assistant", toolCalls=[call]), refusal))
    assert not listed(cli, "--file", "cart.py")


def test_an_id_can_be_given_by_a_unique_beginning(cli):
    save_all(*(curt(id=id_) for id_ in (f"{FIRST}-agent-1", FIRST, SECOND, "chat-10", "chat-1")))
    assert ids(cli, "--session", FIRST[:8]) == FIRST
    assert ids(cli, "--session", "chat-1", "--session", "0a1b9") == f"{SECOND} chat-1"


def test_an_id_that_fits_several_lists_them_and_does_nothing(cli):
    save_all(curt(id="whole"), curt(id=FIRST), curt(id=SECOND))
    result = cli("curt", "in", "--session", "whole", "--session", "0a1b", "-o", "out")
    assert (result.exit_code, f"{FIRST}, {SECOND}" in result.stderr) == (2, True)
    assert not Path("out").exists()


def test_pages_in_a_folder_bring_their_subagents(cli):
    save_all(
        curt("Hi", id="inner", leaderId="helper"),
        curt("Hi", id="helper", leaderId=FIRST),
        curt("Hi", id=FIRST),
        curt("Hi", id="other", leaderId=SECOND),
    )
    cli("html", "in", "--session", FIRST[:8], "-o", "out")
    pages = {page.stem.split()[-1] for page in Path("out").glob("2026*.html")}
    assert pages == {"inner", "helper", FIRST[-8:]}
    assert cli("html", "in", "--session", FIRST[:8], "-o", "one.html").exit_code == 0


@pytest.mark.parametrize("columns", [40, 80, 120])
def test_list_fits_the_terminal_with_ids_that_still_select(cli, monkeypatch, columns):
    every = [FIRST, f"{FIRST}-agent-abcdef12", SECOND, f"{SECOND[:-1]}3"]
    members = {
        "title": "卵 " * 40,
        "sourceFormat": "claude-code",
        "cwd": "/shop",
        "model": "m" * 30,
    }
    save_all(*(curt("Hi", id=id_, **members) for id_ in every))
    monkeypatch.setenv("COLUMNS", str(columns))
    lines = cli("list", "in").stdout.splitlines()
    assert max(len(line) + line.count("卵") for line in lines) <= columns
    assert [ids(cli, "--session", line.split()[0]) for line in lines[1:5]] == every


def test_the_unknown_project_of_stats_can_be_selected(cli):
    save("in/a.curt", curt("eggs", id="a", cwd="/work/shop"))
    save("in/b.curt", curt("ham", id="b"))
    rows = json.loads(cli("list", "in", "--json", "--project", "(unknown)").stdout)
    assert [row["id"] for row in rows] == ["b"]
