"""ATIF, in and out."""

import io
import json
import zipfile
from pathlib import Path

import pytest
from atif import Trajectory
from hypothesis import given

import curtmap
from curtmap.batch.forgetting import forget
from curtmap.formats.atif import reader
from tests import strategies
from tests.archive.nights import cron
from tests.support import PNG, PNG_URI, json_of, save, save_zip

pytestmark = pytest.mark.usefixtures("here")


def message(role, content, **more):
    return {"id": content[:9], "role": role, "content": content, "timestamp": 1e12 + 0.5} | more


def curt(*messages, id_="c1"):
    conversation = {"id": id_, "title": "T", "createdAt": 1, "updatedAt": 2}
    conversation["messages"] = list(messages)
    return {"curt": "curtis-conversation", "version": 1, "conversation": conversation}


def trajectory(*steps, **more):
    steps = [{"step_id": number} | step for number, step in enumerate(steps, 1)]
    agent = {"name": "a", "version": "1"}
    return {"schema_version": "ATIF-v1.6", "session_id": "s", "agent": agent, "steps": steps} | more


def said(text, source="user", **more):
    return {"source": source, "message": text} | more


def written(value):
    output = io.BytesIO()
    curtmap.convert(io.BytesIO(json.dumps(value).encode()), "atif", output)
    return json.loads(output.getvalue())


def read(path):
    notices = []
    found = [json_of(each) for each in curtmap.read(path, on_notice=notices.append)]
    return found, {notice.code for notice in notices}


def texts(value):
    return [each["content"] for each in value["conversation"]["messages"]]


PICTURE = message("user", f"Look\n\n{PNG_URI}")
AWKWARD = curt(
    message("tool", "orphan", toolCallId="gone"),
    PICTURE,
    message("assistant", "calls", toolCalls=[{"id": "a", "arguments": "text"}, {"id": "b"}, {}]),
    message("tool", "first", toolCallId="b", isError=True),
    message("user", "meanwhile"),
    message("assistant", "more", toolCalls=[{"id": "c"}], tokens={"input": 1, "cacheWrite": 2}),
    message("tool", "late", toolCallId="a"),
    message("tool", "prompt", toolCallId="c"),
)


@pytest.mark.parametrize("value", [AWKWARD, curt()])
def test_what_atif_cannot_say_is_valid_and_reads_back(value):
    Trajectory.model_validate(found := written(value))
    assert read(save("t.json", found)) == ([value], set())


@given(strategies.curts)
def test_any_conversation_reads_back(value):
    value["conversation"].pop("setAside", None)
    (found,) = curtmap.read(io.BytesIO(json.dumps(written(value)).encode()))
    assert json_of(found) == value


def test_edited_fields_win():
    value = written(AWKWARD)
    value["steps"][1] |= {"message": "Edited", "timestamp": "1970-01-01T00:00:01Z"}
    del value["steps"][2]["tool_calls"]
    value["steps"][4]["metrics"] = {"completion_tokens": 7}
    messages = read(save("t.json", value))[0][0]["conversation"]["messages"]
    assert (messages[1]["content"], messages[1]["timestamp"]) == ("Edited", 1000)
    assert "toolCalls" not in messages[2]
    assert messages[5]["tokens"] == {"output": 7}


@pytest.mark.parametrize("output", ["out", "out.zip", "out/one.json"])
def test_an_image_is_a_file_and_a_second_run_doubles_nothing(output):
    Path("out").mkdir()
    grown = curt(PICTURE, message("assistant", "Nice"))
    for value in (curt(PICTURE), grown, grown):
        curtmap.convert(save("a.curt", value), "atif", output)
    if output == "out.zip":
        with zipfile.ZipFile(output) as archive:
            archive.extractall("out")
    ((file,), (image,)) = Path("out").glob("*.json"), Path("out").glob("*.png")
    assert (image.read_bytes(), b"base64" in file.read_bytes()) == (PNG, False)
    assert read(output)[0] == [grown]


def test_an_image_is_forgotten_with_the_last_conversation_that_has_it():
    for id_ in ("first", "second"):
        curtmap.convert(save("a.curt", curt(PICTURE, id_=id_)), "atif", "out")
    for id_, left in (("first", 1), ("second", 0)):
        forget([id_], Path("out"), lambda _: True)
        assert len(list(Path("out").glob("*.png"))) == left


@pytest.mark.parametrize("path", ["../a.png", "{here}/a.png", "link.png", "linked/a.png"])
def test_a_path_is_not_followed_out_of_its_folder(path):
    image = save("a.png", PNG).absolute()
    part = {"type": "image", "source": {"path": path.format(here=image.parent)}}
    save("in/t.json", trajectory(said([part]), continued_trajectory_ref="../next.json"))
    save("next.json", trajectory(said("Outside")))
    Path("in/link.png").symlink_to(image)
    Path("in/linked").symlink_to(image.parent)
    (found,), codes = read("in/t.json")
    assert texts(found) == [""]
    assert {"mediaMissing", "trajectoriesMissing"} <= codes


@pytest.mark.parametrize("given_", ["in", "in/t.json", "in/next.json"])
def test_continuations_and_subagents_are_each_read_once(given_):
    reference = {"trajectory_path": "sub.json"}
    result = {"source_call_id": "c", "content": "Ran", "subagent_trajectory_ref": [reference]}
    reply = said("Go", "agent", observation={"results": [result]})
    save("in/t.json", trajectory(said("Hi"), reply, continued_trajectory_ref="next.json"))
    save("in/next.json", trajectory(said("Hi", is_copied_context=True), said("Bye", "agent")))
    save("in/sub.json", trajectory(said("Task")))
    leader, subagent = read(given_)[0]
    assert (texts(leader), texts(subagent)) == (["Hi", "Go", "Ran", "Bye"], ["Task"])
    assert subagent["conversation"]["leaderId"] == leader["conversation"]["id"]
    assert subagent["conversation"]["leaderToolCallId"] == "c"


def test_files_that_continue_each_other_are_read_once():
    save("in/a.json", trajectory(said("A"), continued_trajectory_ref="b.json"))
    save("in/b.json", trajectory(said("B"), continued_trajectory_ref="a.json"))
    assert list(map(texts, read("in")[0])) == [["A", "B"]]


def leader_of(path):
    result = {"content": "Ran", "subagent_trajectory_ref": [{"trajectory_path": path}]}
    return trajectory(said("Go", "agent", observation={"results": [result]}))


def test_a_subagent_in_a_subfolder_is_read_once():
    files = {"run/t.json": leader_of("a/b/sub.json"), "run/a/b/sub.json": trajectory(said("Task"))}
    for name, value in files.items():
        save(f"in/{name}", value)
    save_zip("in.zip", files)
    for given_ in ("in", "in.zip"):
        assert list(map(texts, read(given_)[0])) == [["Go", "Ran"], ["Task"]]
    assert curtmap.convert("in", "curt", "out", jobs=2).unchanged == 0


@pytest.mark.parametrize("given_", ["in/a", "in/a/sub.json"])
def test_a_subagent_is_read_alone_if_its_leader_is_above_the_input(given_):
    save("in/t.json", leader_of("a/sub.json"))
    save("in/a/sub.json", trajectory(said("Task")))
    assert list(map(texts, read(given_)[0])) == [["Task"]]


def test_a_trajectory_is_skipped_until_a_file_that_it_leads_to_changes(cli, monkeypatch):
    def is_read():
        opened.clear()
        cron(cli)
        return bool(opened)

    opened, load = [], reader._load
    monkeypatch.setattr(reader, "_load", lambda *given_: opened.append(1) or load(*given_))
    image = {"type": "image", "source": {"media_type": "image/png", "path": "i.png"}}
    leader = save("state/t.json", leader_of("a/sub.json"))
    assert (is_read(), is_read()) == (True, False)
    for name, value in [
        ("sub.json", trajectory(said("Task"), continued_trajectory_ref="next.json")),
        ("next.json", trajectory(said([image]))),
        ("i.png", PNG),
    ]:
        save(f"state/a/{name}", value)
        assert (is_read(), is_read()) == (True, False)
    leader.unlink()
    assert (is_read(), is_read()) == (True, False)
