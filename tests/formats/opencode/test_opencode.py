"""OpenCode's database, exports and data folder."""

from base64 import b64encode
from pathlib import Path

import pytest

import curtmap
from curtmap.inputs.local import with_local
from tests.formats.opencode.stores import (
    TOKENS,
    database,
    export,
    new,
    new_rows,
    old,
    old_rows,
    text,
)
from tests.support import PNG, TIME, save

pytestmark = pytest.mark.usefixtures("here")


def read(path):
    return {each.conversation.id: each.conversation for each in curtmap.read(path)}


def exported(messages, **info):
    return read(save("export.json", export(messages, **info)))["ses_a"]


def said(conversation):
    return [message.content for message in conversation.messages]


def test_both_versions_are_read_and_stale_rows_are_not():
    upgraded = [old("user", 1, text("Stale")), old("user", 9, text("Later"))]
    found = read(
        database(
            *old_rows("ses_a", upgraded, time_updated=TIME + 9000),
            *new_rows("ses_a", [new("user", 2, text="Fresh")], time_updated=TIME + 2000),
            *old_rows("ses_b", [old("user", 3, text("Old"), text("File", synthetic=True))]),
        )
    )
    assert [said(each) for each in found.values()] == [["Fresh", "Later"], ["Old"]]


def test_undone_turns_and_compactions_leave_only_their_usage():
    messages = [
        new("user", 1, text="Q"),
        new("compaction", 2, summary="S", tokens=TOKENS),
        new("idle", 3),
        new("system", 4, text="Rules"),
        new("user", 5, text="Undone"),
        new("assistant", 6, content=[text("Gone")], tokens=TOKENS),
    ]
    found = exported(messages, revert={"messageID": "msg_5"})
    assert said(found) == ["Q"]
    assert [usage["reason"] for usage in found.extras["otherUsage"]] == ["compaction", "branch"]


def test_an_undo_can_begin_within_a_message():
    messages = [old("assistant", 1, text("A"), text("B", id="p")), old("user", 2, text("C"))]
    assert said(exported(messages, revert={"messageID": "msg_1", "partID": "p"})) == ["A"]


def test_an_undo_can_begin_within_a_summary():
    messages = [old("assistant", 1, text("S", id="p"), summary=True), old("user", 2, text("C"))]
    found = exported(
        [old("user", 0, text("Q")), *messages], revert={"messageID": "msg_1", "partID": "p"}
    )
    assert said(found) == ["Q"]


@pytest.mark.parametrize(
    ("reply", "output"),
    [
        (new("assistant", 1, tokens=TOKENS), 5),
        (old("assistant", 1, tokens=TOKENS | {"total": 18}), 5),
        (old("assistant", 1, tokens=TOKENS), 3),
    ],
)
def test_reasoning_is_counted_once(reply, output):
    assert exported([reply]).messages[0].tokens["output"] == output


def test_a_failed_reply_keeps_only_the_message_of_its_error():
    error = {"name": "APIError", "data": {"message": "No", "responseHeaders": {"a": "SECRET"}}}
    (reply,) = exported([old("assistant", 1, error=error)]).messages
    assert reply.error_message == "No"
    assert "SECRET" not in repr(reply)


def test_a_command_of_the_person_is_no_reply():
    state = {"status": "completed", "input": {"command": "ls"}, "output": "a"}
    messages = [
        old("user", 1, text("The following tool was executed by the user", synthetic=True)),
        old("assistant", 2, {"type": "tool", "tool": "bash", "callID": "c", "state": state}),
        new("shell", 3, command="ls", output={"output": "a"}),
    ]
    assert [(m.role, m.content) for m in exported(messages).messages] == [("tool", "$ ls\n\na")] * 2


def test_forks_of_both_versions_name_their_originals():
    prompt, later = new("user", 1, text="Q"), {"time_created": TIME + 5000}
    copies = [prompt | {"id": "x_0"}, new("user", 6, text="Own")]
    found = read(
        database(
            *new_rows("ses_a", [prompt]),
            *new_rows("ses_b", copies, fork_session_id="ses_a", **later),
            *old_rows("ses_c", [old("user", 2, text("Q"))]),
            *old_rows("ses_d", [old("user", 2, text("Q"), id="y")], **later),
        )
    )
    assert [m.extras.get("copiedFrom") for c in "bd" for m in found[f"ses_{c}"].messages] == [
        {"conversationId": "ses_a", "messageId": "msg_1"},
        None,
        {"conversationId": "ses_c", "messageId": "msg_2"},
    ]


def test_a_subagent_names_its_leader_and_call():
    call = {"type": "tool", "id": "c", "state": {"metadata": {"sessionID": "ses_b"}}}
    task = new("user", 2, text="You are a subagent spawned by another session.\nCount")
    leader = new_rows("ses_a", [new("assistant", 1, content=[call])])
    found = read(database(*leader, *new_rows("ses_b", [task], parent_id="ses_a")))["ses_b"]
    assert (found.leader_id, found.extras["leaderToolCallId"]) == ("ses_a", "c")
    assert said(found) == ["Count"]


def test_content_and_images_may_have_tables_of_their_own():
    prompt = new("user", 1, files=[{"mime": "image/png", "uri": f"blob:{'a' * 64}"}])
    path = database(
        *new_rows("ses_a", [prompt, new("assistant", 2, content=[])]),
        ("session_part", {"message_id": "msg_2", "ordinal": 0, "data": text("A")}),
        ("blob", {"hash": "a" * 64, "data": PNG}),
    )
    assert said(read(path)["ses_a"]) == [f"data:image/png;base64,{b64encode(PNG).decode()}", "A"]


def test_the_json_tree_is_refused_by_name():
    save("data/storage/session/p/ses_a.json", {})
    save("data/storage/message/ses_a/msg_1.json", {})
    with pytest.raises(curtmap.CurtmapError, match=r"OpenCode 1\.1"):
        read("data")


def test_credential_files_are_not_opened():
    database(*new_rows("ses_a", [new("user", 1, text="Q")]), path="opencode/opencode.db")
    for name in ("auth.json", "service-session.json", "opencode.json"):
        save(f"opencode/{name}", export([new("user", 1, text="Q")], "ses_secret"))
    assert list(read("opencode")) == ["ses_a"]


def test_local_follows_both_variables(monkeypatch):
    paths = [database(path=f"data/opencode/{n}").absolute() for n in ("opencode-dev.db", "my.db")]
    monkeypatch.setenv("XDG_DATA_HOME", str(Path("data").absolute()))
    monkeypatch.setenv("OPENCODE_DB", "my.db")
    assert with_local((), "opencode", print, print) == tuple(map(str, paths))
