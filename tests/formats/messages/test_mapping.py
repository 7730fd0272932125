"""What becomes of the messages of OpenAI, Anthropic and ShareGPT lists."""

import json

import pytest

from tests.support import DATE, PNG_BASE64, PNG_URI, TIME, read, save, texts, turns

pytestmark = pytest.mark.usefixtures("here")


def said(role, content, **members):
    return {"role": role, "content": content} | members


def call(name, arguments="{}", **members):
    return {"type": "function", "function": {"name": name, "arguments": arguments}} | members


def convert(*messages, keep_private=False, **members):
    row = ({"messages": messages} if messages else {}) | members
    (found,), counts = read(save("row.json", row), keep_private=keep_private)
    return found, counts


def shared(*pairs, **members):
    return convert(conversations=[{"from": who, "value": text} for who, text in pairs], **members)


def links(conversation):
    results = [m for m in conversation["messages"] if m["role"] == "tool"]
    return [(m.get("toolCallId"), m.get("toolName")) for m in results]


def test_an_openai_request_keeps_its_reasoning_calls_images_and_tools():
    image = {"type": "image_url", "image_url": {"url": PNG_URI, "detail": "low"}}
    calls = [call("boil", '{"minutes": 7}', id="x"), call("peel", '{"cut', id="y")]
    found, counts = convert(
        said("developer", "Be brief."),
        said("user", [{"type": "text", "text": "Eggs?"}, image]),
        said("assistant", None, tool_calls=calls, reasoning_content="Hm", reasoning="Hm", weight=0),
        said("tool", "peeled", tool_call_id="y"),
        said("tool", "boiled", tool_call_id="x"),
        said("assistant", [{"type": "refusal", "refusal": "No."}], refusal="Sorry."),
        model="m",
        tools='[{"name": "boil"}]',
    )
    assert turns(found)[:2] == [("system", "Be brief."), ("user", f"Eggs?\n\n{PNG_URI}")]
    reply = found["messages"][2]
    assert [each["arguments"] for each in reply["toolCalls"]] == [{"minutes": 7}, '{"cut']
    assert (reply["thinking"], reply["weight"], texts(found)[-1]) == ("Hm", 0, "No.\n\nSorry.")
    assert links(found) == [("y", "peel"), ("x", "boil")]
    assert (found["title"], found["model"], found["tools"]) == ("Eggs?", "m", [{"name": "boil"}])
    assert (found["createdAt"], counts) == (0, {"timesMissing": 1, "droppedFields": 3})


def test_anthropic_results_are_not_the_users_words():
    def use(id_):
        return {"type": "tool_use", "id": id_, "name": f"tool-{id_}", "input": {"n": 1}}

    def result(id_, content, **members):
        return {"type": "tool_result", "tool_use_id": id_, "content": content} | members

    image = {"type": "image", "source": {"media_type": "image/png", "data": PNG_BASE64}}
    thoughts = [{"type": "thinking", "thinking": "Hm"}, {"type": "redacted_thinking", "data": "x"}]
    typed = {"type": "text", "text": "Go on"}
    found, counts = convert(
        said("assistant", [*thoughts, use("a"), use("b"), use("c")]),
        said("user", [result("c", "third")]),
        said("user", [typed, result("b", "bad", is_error=True), result("a", [image])]),
        said("assistant", [use("d"), result("d", "own")]),
        system=[{"type": "text", "text": "Rules"}],
    )
    assert turns(found) == [
        *(("system", "Rules"), ("assistant", ""), ("tool", "third"), ("tool", "bad")),
        *(("tool", PNG_URI), ("user", "Go on"), ("assistant", ""), ("tool", "own")),
    ]
    assert links(found) == [(id_, f"tool-{id_}") for id_ in "cbad"]
    assert (found["messages"][1]["thinking"], found["messages"][3]["isError"]) == ("Hm", True)
    assert counts["hiddenEntries"] == 1


def test_sharegpt_has_its_own_roles_and_calls_as_text():
    found, _ = shared(
        ("gpt", "<think>\nHm\n</think>\n\nHello"),
        ("human", "<think>typed</think>"),
        ("function_call", json.dumps([{"name": "a", "arguments": {"n": 1}}, {"name": "b"}])),
        ("observation", "1"),
        ("observation", "2"),
        ("function_call", '{"name": "cut'),
        system="Rules",
        id=7,
    )
    assert turns(found)[:3] == [
        ("system", "Rules"),
        ("assistant", "Hello"),
        ("user", "<think>typed</think>"),
    ]
    assert (found["messages"][1]["thinking"], found["sourceId"]) == ("Hm", 7)
    assert links(found) == [("call_1", "a"), ("call_2", "b")]
    assert found["messages"][-1]["toolCalls"] == [{"id": "call_3", "arguments": '{"name": "cut'}]


def test_calls_without_ids_pair_by_name_and_order_within_their_round():
    found, counts = convert(
        said("assistant", "", function_call={"name": "a", "arguments": "{}"}),
        said("user", "Never mind"),
        said("assistant", "", tool_calls=[call("a"), call("b"), call("a", id="call_1"), call("c")]),
        said("function", "", name="b"),
        said("tool", ""),
        said("tool", "", name="a"),
        said("tool", "", tool_call_id="given"),
        said("tool", "stray"),
    )
    assert links(found) == [
        *(("call_3", "b"), ("call_4", "a"), ("call_1", "a"), ("given", "c"), (None, None))
    ]
    assert counts["unmatchedToolCalls"] == 1


def test_a_custom_or_flat_call_and_a_result_that_is_not_text_are_kept():
    calls = [{"custom": {"name": "patch", "input": "[1]"}}, {"name": "b", "arguments": {"n": 1}}]
    found, _ = convert(
        said("assistant", ["plain", {"text": "untyped"}], tool_calls=calls),
        said("tool", {"kg": 2}),
        said("tool", [{"kg": 2}, 3]),
    )
    assert [each["arguments"] for each in found["messages"][0]["toolCalls"]] == ["[1]", {"n": 1}]
    assert texts(found) == ["plain\n\nuntyped", '{"kg":2}', '[{"kg":2},3]']


def test_nothing_about_the_person_is_kept_by_default():
    private = {"user": "Robin", "safety_identifier": "Robin", "metadata": {"user_id": "Robin"}}
    found, counts = convert(said("user", "Hi", name="Robin"), **private)
    assert ("Robin" in json.dumps(found), counts["redactedFields"]) == (False, 4)
    found, counts = convert(said("user", "Hi", name="Robin"), keep_private=True, **private)
    assert (json.dumps(found).count("Robin"), "redactedFields" in counts) == (4, False)


def test_an_image_address_and_an_unknown_block_are_kept_beside_the_text():
    blocks = [
        {"type": "image_url", "image_url": "https://example.com/a.png"},
        {"type": "image", "source": {"type": "url", "url": "https://example.com/b.png"}},
        {"type": "input_audio", "input_audio": {"data": "AAAA"}},
    ]
    found, counts = convert(said("user", blocks))
    assert (texts(found), found["messages"][0]["nonTextContent"]) == ([""], blocks)
    assert (counts["mediaMissing"], counts["unknownKept"]) == (2, 1)


@pytest.mark.parametrize(
    ("message", "members", "code"),
    [
        (said("narrator", "Meanwhile"), {}, "unknownContent"),
        (said("user", 5), {}, "unknownContent"),
        ("not an object", {}, "unknownContent"),
        ({"role": "user", "body": "elsewhere"}, {}, "unknownContent"),
        (said("assistant", "a", tool_calls="[]."), {}, "unknownContent"),
        (said("assistant", "a", tool_calls=[{"name": "b", "args": 1}]), {}, "unknownContent"),
        (said("user", "a", images=["a.png"]), {}, "mediaMissing"),
        (said("user", "a"), {"chosen": "b"}, "unknownContent"),
        (said("user", "a"), {"other": [said("assistant", "b")]}, "unknownContent"),
        (said("user", "a"), {"conversations": [said("user", "b")]}, "unknownContent"),
        (said("user", "a", timestamp="soon"), {}, "unreadableTimes"),
        (
            said("user", "a"),
            {"conversations": [said("user", "Hi"), said("user", "a")]},
            "echoesDropped",
        ),
        (said("user", "a", audio=None), {"source": "set", "thinking": {"on": 1}}, "unknownFields"),
    ],
)
def test_what_has_no_place_is_counted_and_content_as_a_loss(message, members, code):
    _, counts = convert(said("user", "Hi"), message, **members)
    assert code in counts
    assert ("unknownContent" in counts) == (code == "unknownContent")


@pytest.mark.parametrize("time", [DATE, TIME, TIME / 1000])
def test_a_logged_time_is_used(time):
    found, counts = convert(said("user", "a"), said("assistant", "b", timestamp=time), title="T")
    assert ([m["timestamp"] for m in found["messages"]], counts) == ([TIME, TIME], {})
    assert found["title"] == "T"


def test_blocks_of_a_type_and_a_value_are_read():
    def blocks(**values):
        return [{"type": kind, "value": value} for kind, value in values.items()]

    boil = json.dumps({"name": "boil", "arguments": {"minutes": 7}})
    found, counts = convert(
        said("user", blocks(text="Eggs?", image_url=PNG_URI, video_url="a.mp4"), loss_weight=0.0),
        said("assistant", blocks(reasoning="Hm", tool_call=boil), loss_weight=0.0),
        said("tool", blocks(text="boiled")),
    )
    prompt, reply, _ = found["messages"]
    assert texts(found) == [f"Eggs?\n\n{PNG_URI}", "", "boiled"]
    assert (reply["thinking"], reply["toolCalls"][0]["arguments"]) == ("Hm", {"minutes": 7})
    assert links(found) == [("call_1", "boil")]
    assert (prompt.get("weight"), reply["weight"], counts["mediaMissing"]) == (None, 0, 1)
