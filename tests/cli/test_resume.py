"""Each written session is read back, and held to the providers' rules."""

import json
import re
import shlex

import pytest

import curtmap
from curtmap.outputs.atomic import replacing
from tests.support import PNG_URI, curt, message, read, save

pytestmark = pytest.mark.parametrize("agent", ["claude-code", "codex"])


def calling(text, *names):
    calls = [{"id": "a.b|c", "name": name, "arguments": "raw"} for name in names]
    return message(text, "assistant", toolCalls=calls, tokens={"input": 5, "output": 2})


def result(text):
    return message(text, "tool", toolCallId="a.b|c")


def source(*messages, **members):
    numbered = [each | {"id": f"m{number}"} for number, each in enumerate(messages)]
    return save("in/a.curt", curt(*numbered, **members))


def awkward():
    return source(
        message(f"Look\n\n{PNG_URI}", otherTexts=["SECRET"]),
        calling("Never answered", "dalle.text2im") | {"thinking": "SECRET"},
        message("Be brief", "system"),
        message("Mail ann@fastmail.com"),
        calling("", "one", "two"),
        result("first"),
        result(" "),
        message(" ", "assistant"),
        message(f"Done\n\n{PNG_URI}", "assistant"),
        setAside=[{"reason": "hidden", "value": "SECRET"}],
    )


def sent(path):
    """Check the providers' rules, and return the role and the text of all that a model gets."""
    found, waiting, ids = [], [], []
    for line in map(json.loads, path.read_text("utf-8").splitlines()):
        item = line["payload"] if line["type"] == "response_item" else line.get("message")
        role = "system" if line.get("isMeta") else item and item.get("role")
        for block in item.get("content", [item]) if item else ():
            if block["type"] in ("tool_use", "function_call"):
                ids.append(block.get("id") or block["call_id"])
                waiting.append(ids[-1])
                assert re.fullmatch(r"[\w-]{1,40}", ids[-1])
                assert re.fullmatch(r"[\w-]{1,64}", block["name"])
                assert isinstance(block.get("input") or json.loads(block["arguments"]), dict)
                found.append(("call", block["name"]))
            elif block["type"] in ("tool_result", "function_call_output"):
                assert waiting.pop(0) == (block.get("tool_use_id") or block["call_id"])
                found.append(("tool", block.get("output") or block["content"][0]["text"]))
            else:
                assert not waiting
                text = "IMAGE" if "image" in block["type"] else block["text"]
                found.append((role.replace("developer", "system"), text))
    assert not waiting
    assert len(ids) == len(set(ids))
    assert all(text.strip() for _, text in found)
    return found


def test_awkward_content_is_made_acceptable(here, agent):
    session = curtmap.resume("conv_1", awkward(), agent)
    assert sent(session.path) == [
        *[("user", "Look"), ("user", "IMAGE"), ("assistant", "Never answered")],
        *[("call", "dalle_text2im"), ("tool", "[No result was recorded.]"), ("system", "Be brief")],
        *[("user", "Mail ann@fastmail.com"), ("call", "one"), ("call", "two"), ("tool", "first")],
        *[("tool", "[No output.]"), ("assistant", "Done")],
    ]
    assert b"SECRET" not in session.path.read_bytes()
    assert {"resultsMadeUp", "imagesDropped", "extrasDropped"} <= {n.code for n in session.notices}


def test_an_archived_session_is_its_own_and_counts_nothing_twice(cli, agent):
    session = curtmap.resume("conv_1", awkward(), agent)
    before = json.loads(cli("stats", "in", "--json").stdout)
    assert cli("archive", "in", session.path, "-o", "kept", "--strict").exit_code == 0
    assert json.loads(cli("stats", "kept", "--json").stdout)["total"] == before["total"] | {
        "conversations": 2
    }
    *_, last = (
        json.loads(line) for line in session.path.read_text("utf-8").splitlines() if "Done" in line
    )
    prompt = {"type": "message", "role": "user", "content": [{"type": "text", "text": "More"}]}
    line = {"type": "user", "uuid": "new", "parentUuid": last.get("uuid"), "message": prompt}
    line = {"type": "response_item", "payload": prompt} if agent == "codex" else line
    with session.path.open("a") as stream:
        print(json.dumps(line | {"timestamp": last["timestamp"]}), file=stream)
    assert cli("archive", "in", session.path, "-o", "kept", "--strict").exit_code == 0
    kept = {each["id"]: each for each in read("kept")[0]}
    assert kept.keys() == {"conv_1", session.id}
    assert kept[session.id]["title"] == "Eggs"
    originals = [m.get("copiedFrom", {}).get("messageId") for m in kept[session.id]["messages"]]
    assert originals == ["m0", "m1", "m1", "m3", "m4", "m5", "m6", "m8", None]


@pytest.mark.parametrize(
    ("limit", "codes"),
    [
        (30_000, {"resultsShortened"}),
        (9000, {"resultsShortened", "turnsLeftOut"}),
        (1500, {"turnsLeftOut", "textsShortened"}),
    ],
)
def test_a_long_conversation_is_fitted(here, agent, limit, codes):
    work = [calling("y" * 1000, "run"), result("x" * 5000)] * 10
    path = source(message("First"), *work, message("z" * 3000, "assistant"))
    session = curtmap.resume("conv_1", path, agent, max_chars=limit)
    found = sent(session.path)
    assert {notice.code for notice in session.notices if notice.is_loss} == codes
    assert sum(len(text) for _, text in found) <= limit
    assert found[0] == ("user", "First")
    assert "shortened this conversation" in found[1][1]
    assert found[-1][1].endswith("zzz")


def test_the_command_is_quoted_and_the_flags_work(cli, here, agent):
    (cwd := here / "it's $(here)").mkdir()
    asked = ("resume", "conv_1", awkward(), "--in", agent, "--cwd", cwd, "-o", "out")
    assert cli(*asked, "--dry-run").exit_code == 0
    assert cli(*asked, "--cwd", "missing").exit_code == 2
    assert not (here / "out").exists()
    printed = cli(*asked, "--redact", "--omit", "tools", "--omit", "images").stdout
    (path,) = (here / "out").rglob("*.jsonl")
    words = shlex.split(printed)
    assert words[-1] == path.stem[-36:]
    assert words[:3] == ["cd", str(cwd), "&&"] or words[1] == "-LiteralPath"
    assert not re.search("fastmail|dalle|base64", path.read_text("utf-8"))
    with pytest.raises(curtmap.OutputError), replacing(path, only_new=True):
        pass
    assert sent(path)[0] == ("user", "Look")
