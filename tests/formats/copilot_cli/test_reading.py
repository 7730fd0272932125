"""Copilot CLI's sessions, as conversations."""

import json

import pytest

import curtmap
from tests.formats.copilot_cli import lines as x
from tests.support import PNG_BASE64, json_of, save

pytestmark = pytest.mark.usefixtures("here")
TOKENS = {"input": 5, "output": 3, "cacheRead": 4, "cacheWrite": 1}


def read(*lines, **options):
    x.log(lines)
    found = curtmap.read(".copilot", options=curtmap.Options(**options))
    return [json_of(curt)["conversation"] for curt in found]


def said(conversation):
    return [(message["role"], message["content"]) for message in conversation["messages"]]


def origins(conversation):
    return [m.get("copiedFrom", {}).get("conversationId") for m in conversation["messages"]]


def test_each_request_is_counted_once():
    compaction = x.event("session.compaction_complete", compactionTokensUsed={"outputTokens": 7})
    chunks = [x.reply("", apiCallId="a"), x.reply("Yes", apiCallId="a")]
    [found] = read(x.start(), x.usage("failed"), x.usage("a"), *chunks, compaction, x.usage("next"))
    assert [message.get("tokens") for message in found["messages"]] == [TOKENS, None]
    others = {usage["reason"]: usage["tokens"] for usage in found["otherUsage"]}
    assert others == {"compaction": {"output": 7}, "noReply": TOKENS}


def test_a_command_that_exits_badly_has_failed():
    calls = x.reply("", toolRequests=[x.call("a"), x.call("b", "view")])
    results = [x.result("b", "Rye"), x.result("a", "No", shellExecution={"exitCode": 1})]
    [found] = read(x.start(), calls, *results)
    outcomes = [(m["toolName"], m.get("isError")) for m in found["messages"][1:]]
    assert outcomes == [("view", None), ("bash", True)]


def test_only_what_was_typed_is_a_prompt():
    command = x.event("tool.user_requested", toolCallId="c", arguments={"command": "ls"})
    others = [x.prompt("Knead", source="skill-bread"), x.prompt("Check", source="schedule-1")]
    lines = [x.start(), x.prompt("Rye?"), *others, command, x.result("c", "rye.txt")]
    [found] = read(*lines, keep_all=True)
    assert said(found) == [("user", "Rye?"), *(("system", t) for t in ("Check", "!ls", "rye.txt"))]
    assert "Knead" in json.dumps(found["setAside"])


def test_files_come_from_assets():
    asset = x.event("session.binary_asset", assetId="i", mimeType="image/png", data=PNG_BASE64)
    files = [{"assetId": "i"}, {"displayName": "a.py", "path": "/secret/a.py", "text": "pass"}]
    [found] = read(x.start(), asset, x.prompt("See", attachments=files))
    assert said(found) == [("user", f"See\n\ndata:image/png;base64,{PNG_BASE64}")]
    assert found["messages"][0]["attachments"] == [{"name": "a.py", "text": "pass"}]


def test_a_subagent_follows_the_agent_that_called_it():
    main, outer, inner = read(
        x.start(),
        x.reply("", toolRequests=[x.call("c1", "task")]),
        x.event("subagent.started", "a", toolCallId="c1"),
        x.prompt("Count", "a", source=f"agent-{x.ID}"),
        x.reply("", "a", toolRequests=[x.call("c2", "task")]),
        x.reply("Three", parentToolCallId="c2"),
    )
    assert (outer["leaderId"], outer["leaderToolCallId"]) == (main["id"], "c1")
    assert (inner["leaderId"], inner["leaderToolCallId"]) == (outer["id"], "c2")
    assert (said(outer)[0], said(inner)) == (("user", "Count"), [("assistant", "Three")])


def test_a_fork_marks_its_copies():
    fork = x.event("session.info", infoType="fork", message=f'Forked from "{x.ID}" ({x.PARENT}).')
    main, agent = read(x.start(), x.prompt("Rye?"), x.reply("Yes", "a"), fork, x.prompt("Oats?"))
    assert (origins(main), origins(agent)) == ([x.PARENT, None], [f"{x.PARENT}-a"])


def test_a_fork_that_was_rewound_into_its_copies_marks_them_too():
    paid = x.usage("a", accounting={"sourceSessionId": x.PARENT})
    copies = [x.prompt("Rye?"), paid, x.reply("Yes", apiCallId="a")]
    [found] = read(x.start(startTime="2030-01-01T00:00:00Z"), *copies, x.prompt("Oats?"))
    assert origins(found) == [x.PARENT, x.PARENT, None]


@pytest.mark.parametrize(
    ("text", "title"), [("name: 007", "007"), ("name: null", "Rye?"), ("name: [", "Rye?")]
)
def test_the_title_is_in_the_workspace_file(text, title):
    save(f"{x.FOLDER}/workspace.yaml", text)
    assert read(x.start(), x.prompt("Rye?"))[0]["title"] == title


def test_settings_are_not_opened():
    for name in ("config.json", "mcp-secrets/a.json", f"session-state/{x.ID}/files/a.json"):
        save(f".copilot/{name}", {"messages": [{"role": "user", "content": "Secret"}]})
    assert [found["id"] for found in read(x.start(), x.prompt("Rye?"))] == [x.ID]


def test_joined_logs_give_each_session_once():
    first = [x.start(), x.prompt("Rye?")]
    found = read(*first, x.start(x.PARENT), x.prompt("Oats?"), *first)
    assert list(map(said, found)) == [[("user", "Rye?")], [("user", "Oats?")]]


def test_a_reply_gets_each_thought_logged_before_it_once():
    def thoughts():
        return [x.event("assistant.reasoning", content=text) for text in ("First", "Then")]

    [found] = read(x.start(), *thoughts(), x.reply("A"), *thoughts(), x.reply("B"))
    assert [message.get("thinking") for message in found["messages"]] == ["First\n\nThen", None]
