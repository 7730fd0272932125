"""Pi: what tells it from OpenClaw, and where its mapping differs."""

import json
from pathlib import Path

import pytest

import curtmap
from tests.formats.openclaw.lines import entry, file_store, header, reply, said, user
from tests.support import TIME, save, save_lines

pytestmark = pytest.mark.usefixtures("here")
NAME = "2026-01-01T00-00-00-000Z_s1.jsonl"
PROJECT = Path(".pi/agent/sessions/--app--")
SYSTEM = said("system", "", "sys", sections={"rules": "PRIVATE"})
USAGE = {"input": 10, "output": 2}
TURNS = [user("Hello"), reply("Hi", usage=USAGE | {"reasoning": 1})]


def read(path, on_notice=None, **options):
    found = curtmap.read(path, options=curtmap.Options(**options), on_notice=on_notice)
    return [curt.conversation for curt in found]


def session(*lines):
    return read(save_lines(PROJECT / NAME, [header(), *lines]))[0]


def formats(path, **options):
    return [each.extras["sourceFormat"] for each in read(path, **options)]


@pytest.mark.parametrize(
    ("path", "lines", "expected"),
    [
        ("--app--/a.jsonl", [header(cwd="/home/a/.openclaw")], "pi"),
        (".pi/moved/a.jsonl", [header()], "pi"),
        (f"sessions/{NAME}", [header()], "pi"),
        ("x/a.jsonl", [header(), SYSTEM], "pi"),
        ("x/a.jsonl", [header(parentSession=f"C:\\s\\--app--\\{NAME}")], "pi"),
        ("x/a.jsonl", [header()], "openclaw"),
        (f"x/{NAME}", [header(parentSession="/store/s0.jsonl")], "openclaw"),
        (f"x/{NAME}", [header(cwd="/home/a/.openclaw/workspace")], "openclaw"),
        (f"x/{NAME}", [header(), entry("custom", "c", customType="model-snapshot")], "openclaw"),
        (f"agents/main/sessions/{NAME}", [header(), SYSTEM], "openclaw"),
    ],
)
def test_whose_session_it_is(path, lines, expected):
    file = Path(save_lines(path, [*lines, *TURNS]))
    assert formats(file) == formats(file.parent) == [expected]
    assert formats(file, from_format="pi") == ["pi"]
    assert formats(file, from_format="openclaw") == ["openclaw"]
    assert formats(file.parent, from_format="openclaw") == ["openclaw"]


def test_a_store_of_openclaw_stays_its_own():
    assert formats(file_store("state", {NAME: [header(), SYSTEM, *TURNS]})) == ["openclaw"]


def test_settings_are_not_opened():
    session(*TURNS)
    for name in ("models.json", "mcp.json", "npm/chat.json"):
        save(f".pi/agent/{name}", {"messages": [{"role": "user", "content": "PRIVATE"}]})
    assert formats(".pi") == formats(".pi/agent") == ["pi"]


@pytest.mark.parametrize(("names", "title"), [(["a", "b"], "b"), (["a", ""], "Hello")])
def test_the_last_name_is_the_title(names, title):
    assert session(*TURNS, *(entry("session_info", n, name=n) for n in names)).title == title


def test_its_own_lines_are_no_loss_and_can_start_a_branch():
    lines = [SYSTEM, *TURNS, user("Undone"), entry("context_edit", "e", parentId="Hi")]
    lines += [user("Next", parentId="e"), entry("usage", "u", usage=USAGE)]
    notices = []
    [found] = read(save_lines(PROJECT / NAME, [header(), *lines]), on_notice=notices.append)
    assert [m.content for m in found.messages] == ["Hello", "Hi", "Next"]
    assert found.messages[1].tokens["reasoningTokens"] == 1
    assert [each["tokens"] for each in found.extras["otherUsage"]] == [USAGE]
    assert notices
    assert not any(notice.is_loss for notice in notices)


def test_a_fork_marks_what_it_inherits():
    session(*TURNS)
    head = header("s2", timestamp=TIME + 1000, parentSession=f"/s/--app--/{NAME}")
    lines = [head, *TURNS, user("Own", timestamp=TIME + 2000)]
    [fork] = read(save_lines(PROJECT / "fork.jsonl", lines))
    originals = [m.extras.get("copiedFrom", {}).get("messageId") for m in fork.messages]
    assert (originals, fork.created_at) == (["s1-1", "s1-2", None], TIME + 1000)
    assert curtmap.stats(".pi").total.input_tokens == 10


PAID = {"role": "assistant", "usage": USAGE}
RUN = {"agent": "a", "messages": [PAID, PAID], "usage": {"input": 20, "turns": 2, "cost": 1}}


@pytest.mark.parametrize(
    ("run", "members", "inputs"),
    [
        (RUN, {}, [10, 10]),
        (RUN | {"messages": [PAID]}, {}, [20]),
        (RUN | {"messages": [PAID, PAID, {"details": {"results": [RUN]}}]}, {}, [10] * 4),
        (RUN | {"sessionFile": "child.jsonl"}, {}, []),
        (RUN, {"usage": {"input": 21}}, [21]),
    ],
)
def test_a_subagents_usage_counts_once(run, members, inputs):
    result = said("toolResult", "Done", details={"results": [run]}, **members)
    usage = session(*TURNS, result).extras.get("otherUsage", [])
    assert [each["tokens"]["input"] for each in usage] == inputs


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
@pytest.mark.parametrize("later", [[], [user("More", timestamp=TIME + 1000)]])
def test_a_session_archived_as_openclaws_goes_on_in_its_file(release, later):
    command = entry("message", "b", message={"role": "bashExecution", "command": "ls"})
    lines = [header(), SYSTEM, *TURNS, entry("session_info", "n", name="Named"), command]
    as_before = curtmap.Options(from_format="openclaw")
    curtmap.convert(save_lines(PROJECT / NAME, lines), "curt", "out", options=as_before)
    [file] = Path("out").glob("*.curt")
    old = json.loads(file.read_bytes()) | {"generator": f"curtmap@{release}"}
    del old["conversation"]["sourceFormat"]
    save(file, old)
    curtmap.convert(save_lines(PROJECT / NAME, lines + later), "curt", "out")
    [found] = read("out")
    assert [m.content for m in found.messages] == ["Hello", "Hi", "$ ls", *["More"] * len(later)]
    assert (found.title, found.extras["sourceFormat"]) == ("Named", "pi")


@pytest.mark.parametrize("time", [{"a": 1}, [1], True])
def test_a_subagents_ill_typed_time_gives_way_to_that_of_the_result(time):
    run = RUN | {"messages": [PAID | {"timestamp": time}] * 2}
    result = said("toolResult", "Done", details={"results": [run]})
    assert [each["timestamp"] for each in session(*TURNS, result).extras["otherUsage"]] == [
        TIME
    ] * 2
