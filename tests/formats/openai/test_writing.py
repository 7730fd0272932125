import io
import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import curtmap
from tests.support import PNG_URI, counts, curt, message, parsed, save


def call(id_="a", name="look", **members):
    return {"id": id_, "name": name} | members


def reply(*calls, text="", **members):
    return message(text, "assistant", **({"toolCalls": list(calls)} if calls else {}), **members)


def result(text, id_=None, **members):
    return message(text, "tool", **({"toolCallId": id_} if id_ else {}), **members)


DONE = reply(text="Done")


def written(*messages, **options):
    """The line, or None, and the count of each notice."""
    output = io.BytesIO()
    options = curtmap.Options(**options)
    report = curtmap.write(parsed(curt(*messages)), "openai", output, options=options)
    assert not report.failed
    lines = output.getvalue().decode().splitlines()
    assert len(lines) <= 1
    return json.loads(lines[0]) if lines else None, counts(report.notices)


def outline(line):
    """Each message's text, followed by the tools that it calls."""
    return [
        " ".join([m["content"], *(c["function"]["name"] for c in m.get("tool_calls", ()))]).strip()
        for m in line["messages"]
    ]


@pytest.mark.parametrize(
    ("calls", "link"),
    [
        ({"toolCalls": [call(arguments={"q": 1})]}, {"toolCallId": "a"}),
        ({"toolCalls": [call(args={"q": 1})]}, {"toolCallId": "a", "toolName": "look"}),
        ({"tool_calls": [call(arguments={"q": 1})]}, {"tool_call_id": "a"}),
        (
            {"tool_calls": [{"id": "a", "function": {"name": "look", "arguments": '{"q": 1}'}}]},
            {"tool_call_id": "a"},
        ),
        ({"toolCalls": [{"arguments": {"q": 1}}]}, {"tool_name": "look"}),
    ],
)
def test_every_spelling_of_a_call_gives_the_same_line(calls, link):
    line, noted = written("Hi", reply(**calls), result("2 kg", **link), DONE)
    function = {"name": "look", "arguments": '{"q":1}'}
    stub = {"name": "look", "parameters": {"type": "object", "properties": {}}}
    assert line == {
        "messages": [
            {"role": "user", "content": "Hi"},
            {
                "role": "assistant",
                "content": "",
                "tool_calls": [{"id": "c00000001", "type": "function", "function": function}],
            },
            {"role": "tool", "tool_call_id": "c00000001", "content": "2 kg"},
            {"role": "assistant", "content": "Done"},
        ],
        "tools": [{"type": "function", "function": stub}],
    }
    assert set(noted) == {"droppedFields", "toolsMadeUp"}


A, B = call("a", "one"), call("b", "two")
ARRANGEMENTS = {
    "consecutive calls": (
        ["Hi", reply(text="So"), reply(A), reply(B), result("B", "b"), result("A", "a"), DONE],
        ["Hi", "So one two", "A", "B", "Done"],
        {"messagesJoined": 2},
    ),
    "no ids": (
        ["Hi", reply(A, B), result("A"), result("B"), result("stray"), DONE],
        ["Hi", "one two", "A", "B", "Done"],
        {"resultsDropped": 1},
    ),
    "names before order": (
        ["Hi", reply(A, B), result("B", toolName="two"), result("A"), DONE],
        ["Hi", "one two", "A", "B", "Done"],
        {},
    ),
    "ids before order": (
        ["Hi", reply(A, B), result("B"), result("A", "a"), DONE],
        ["Hi", "one two", "A", "B", "Done"],
        {},
    ),
    "order ends at a prompt": (
        ["Hi", reply(A), "Stop", result("stray"), DONE],
        ["Hi", "Stop", "Done"],
        {"callsDropped": 1, "resultsDropped": 1},
    ),
    "an unknown id": (
        ["Hi", reply(A, text="So"), result("stray", "z"), DONE],
        ["Hi", "So", "Done"],
        {"callsDropped": 1, "resultsDropped": 1},
    ),
    "an id used again": (
        ["Hi", reply(B | {"id": "a"}), "Go", reply(A, A), result("1", "a"), result("2", "a"), DONE],
        ["Hi", "Go", "one one", "1", "2", "Done"],
        {"callsDropped": 1},
    ),
    "a late result in two parts": (
        ["Hi", reply(A), result("1", "a"), "Well?", result("2", "a"), DONE],
        ["Hi", "one", "1\n\n2", "Well?", "Done"],
        {"messagesJoined": 1, "resultsMoved": 1},
    ),
    "system messages": (
        [*(message(t, "system") for t in "ST"), "Hi", message("late", "system"), " ", DONE],
        ["S\n\nT", "Hi", "Done"],
        {"messagesJoined": 1, "messagesDropped": 1, "emptyDropped": 1},
    ),
    "what follows the last reply": (
        ["Hi", reply(A), result("A", "a"), "Thanks"],
        ["Hi", "one"],
        {"messagesTrimmed": 2},
    ),
    "a stop at a call": (["Hi", reply(A)], ["Hi", "one"], {}),
    "an opening call": (
        [reply(A), result("A", "a"), reply(text="Hello"), "Hi", DONE],
        ["Hello", "Hi", "Done"],
        {"messagesTrimmed": 2},
    ),
    "no reply": (["Hi"], None, {"messagesTrimmed": 1, "noMessages": 1}),
    "only replies": ([DONE, DONE], None, {"messagesTrimmed": 2, "noMessages": 1}),
}


@pytest.mark.parametrize(("messages", "wanted", "notes"), ARRANGEMENTS.values(), ids=ARRANGEMENTS)
def test_messages_are_arranged_for_training_and_each_change_is_counted(messages, wanted, notes):
    line, noted = written(*messages)
    assert (line and outline(line)) == wanted
    assert {c: n for c, n in noted.items() if c not in ("droppedFields", "toolsMadeUp")} == notes


def test_names_become_valid_and_stay_different():
    names = ["a.b", "a_b", "x" * 65, "x" * 66, None]
    line, noted = written("Hi", reply(*(call(name=name) for name in names)))
    valid = ["a_b_2", "a_b", "x" * 64, "x" * 62 + "_2", "unnamed"]
    assert [tool["function"]["name"] for tool in line["tools"]] == valid
    assert (outline(line)[1].split(), noted["toolsRenamed"]) == (valid, 4)


def test_a_line_has_at_most_128_tools():
    calls = [call(f"i{n}", f"t{n}") for n in range(130)]
    line, noted = written("Hi", reply(*calls), *(result("R", c["id"]) for c in calls), DONE)
    assert (len(line["tools"]), len(line["messages"]), noted["tooManyTools"]) == (128, 131, 2)


@pytest.mark.parametrize("arguments", ["*** Begin Patch", '{"cut": ', [1], 0, "[1]"])
def test_arguments_that_are_no_object_are_wrapped(arguments):
    line, noted = written("Hi", reply(call(arguments=arguments)), arguments="object")
    assert line["messages"][1]["tool_calls"][0]["function"]["arguments"] == {"input": arguments}
    assert noted["argumentsWrapped"] == 1


def test_only_a_prompt_shows_images():
    shown, style = f"See\n\n{PNG_URI}", f"a {{ background: url({PNG_URI}) }}\n"
    prompt = message(shown, images=[PNG_URI, "notes/a.png", "data:image/heic;base64,AAAA"])
    messages = prompt, reply(A, text=f"![A cat]({PNG_URI})"), result(shown), reply(text=style)
    line, noted = written(*messages)
    image = {"type": "image_url", "image_url": {"url": PNG_URI}}
    parts = [{"type": "text", "text": "See"}, image, image]
    assert [m["content"] for m in line["messages"]] == [parts, "A cat", "See", style]
    assert noted["imagesDropped"] == 4
    assert written(*messages, omit=["images"])[0]["messages"][0]["content"] == "See"


@pytest.mark.parametrize(
    "members",
    [
        {"thinking": "Hm"},
        {"weight": 0.5},
        {"toolCalls": "look"},
        {"tool_calls": "look"},
        {"tool_calls": ["look"]},
        {"toolCalls": [A], "tool_calls": [B]},
        {"toolCalls": [call(payload=1)]},
        {"tool_calls": [{"function": {"name": "look"}, "result": "2 kg"}]},
    ],
)
def test_what_a_line_has_no_place_for_is_a_loss(members):
    assert written("Hi", DONE | members)[1]["extrasDropped"] == 1


def test_a_reply_that_must_not_be_learned_keeps_its_weight():
    line, _ = written("Hi", DONE | {"weight": 0}, reply(A))
    assert [m.get("weight") for m in line["messages"]] == [None, 0, None]


def test_a_lone_surrogate_is_replaced_even_as_an_escape_within_arguments():
    line, noted = written("\ud800\u2028", reply(call(arguments='{"q": "\\udc00"}')))
    assert line["messages"][0]["content"] == "\ufffd\u2028"
    assert line["messages"][1]["tool_calls"][0]["function"]["arguments"] == '{"q":"\ufffd"}'
    assert noted["charactersReplaced"] == 2


def test_a_second_run_with_other_arguments_replaces_the_file(cli):
    save("in/a.curt", curt("Hi", reply(call(arguments={"q": 1}))))
    for spelling, wanted in {"string": r'"{\"q\":1}"', "object": '{"q":1}'}.items():
        assert cli("openai", "in", "-o", "out", "--arguments", spelling, "--strict").exit_code == 0
        assert f'"arguments":{wanted}' in Path("out/openai.jsonl").read_text("utf-8")
    with pytest.raises(curtmap.UsageError, match="arguments takes"):
        written("Hi", arguments="text")


def test_strict_fails_on_what_is_trimmed(cli):
    assert cli("openai", save("a.curt", curt("Hi", DONE, "Bye")), "--strict").exit_code == 1


IDS = st.sampled_from([None, "", "a", "b", "x" * 50, 7])
NAMES = st.sampled_from([None, "one", "a.b", "a_b", "\u00e9" * 70])
ARGUMENTS = st.sampled_from([None, {"q": "\ud800"}, '{"q": 1}', "{", [1], "text"])
CALLS = st.lists(st.builds(call, IDS, NAMES, arguments=ARGUMENTS), max_size=3)
TEXTS = st.sampled_from(["", " ", "Text", "\udc00\x85", PNG_URI, f"Text\n\n{PNG_URI}"])
MESSAGES = st.one_of(
    st.builds(message, TEXTS, st.sampled_from(["user", "user", "system", "assistant"])),
    st.builds(message, TEXTS, st.just("assistant"), toolCalls=CALLS),
    st.builds(message, TEXTS, st.sampled_from(["assistant", "user"]), tool_calls=CALLS),
    st.builds(result, TEXTS, IDS, toolName=NAMES),
)


@settings(max_examples=200)
@given(st.lists(MESSAGES, min_size=3, max_size=12))
def test_every_line_obeys_the_rules_of_fine_tuning(messages):
    line, noted = written(*messages)
    if line is None:
        assert noted["noMessages"] == 1
        return
    first, *_, last = line["messages"]
    assert "tool_calls" not in first
    assert last["role"] == "assistant"
    awaited, ids, names = [], [], set()
    for each in line["messages"]:
        assert set(each) <= {"role", "content", "tool_calls", "tool_call_id"}
        assert each["role"] != "system" or each is first
        if each["role"] != "user":
            assert isinstance(each["content"], str)
            assert "data:image" not in each["content"]
        if each["role"] == "tool":
            assert each["tool_call_id"] == awaited.pop(0)
            continue
        assert not awaited
        assert each["content"] or each["tool_calls"]
        assert each.get("tool_calls") != []
        for made in each.get("tool_calls", ()):
            assert each["role"] == "assistant"
            assert re.fullmatch("[A-Za-z0-9]{9}", made["id"])
            assert re.fullmatch("[A-Za-z0-9_-]{1,64}", made["function"]["name"])
            assert isinstance(json.loads(made["function"]["arguments"]), dict)
            awaited.append(made["id"])
            ids.append(made["id"])
            names.add(made["function"]["name"])
    assert len(set(ids)) == len(ids)
    assert sorted(tool["function"]["name"] for tool in line.get("tools", ())) == sorted(names)
    assert not re.search("[\ud800-\udfff]", json.dumps(line, ensure_ascii=False))


@given(st.lists(MESSAGES, min_size=3, max_size=12))
def test_every_message_and_call_is_written_or_counted(messages):
    messages = [m | {"content": f"<{n}>"} for n, m in enumerate(messages)]
    line, noted = written(*messages)
    text = json.dumps(line)
    missing = sum(m["content"] not in text for m in messages)
    codes = ("messagesTrimmed", "messagesDropped", "resultsDropped")
    assert missing == sum(noted.get(code, 0) for code in codes)
    if not noted.get("messagesTrimmed"):
        calls = sum(len(m.get("toolCalls", m.get("tool_calls", ()))) for m in messages)
        assert calls == text.count('"arguments"') + noted.get("callsDropped", 0)


def test_a_conversation_s_own_tool_definitions_are_used():
    schema = {"type": "object", "properties": {"q": {"type": "string"}}}
    tools = [
        {"name": "look", "description": "Looks", "input_schema": schema},
        {"type": "function", "function": {"name": "unused", "parameters": schema}},
        {"type": "web_search_20250305", "name": "web_search"},
    ]
    value = curt("Q", reply(call(), call("b", "other")), tools=tools)
    output = io.BytesIO()
    report = curtmap.write(parsed(value), "openai", output)
    assert [tool["function"] for tool in json.loads(output.getvalue())["tools"]] == [
        {"name": "look", "description": "Looks", "parameters": schema},
        {"name": "unused", "parameters": schema},
        {"name": "other", "parameters": {"type": "object", "properties": {}}},
    ]
    assert counts(report.notices).items() >= {"toolsMadeUp": 1, "extrasDropped": 1}.items()


def lines_of(*inputs, **options):
    output = io.BytesIO()
    paths = [save(f"{n}.curt", each) for n, each in enumerate(inputs)]
    report = curtmap.convert(paths, "openai", output, options=curtmap.Options(**options))
    return list(map(json.loads, output.getvalue().splitlines())), report.counts


def exchange(*texts, **members):
    roles = ("user", "assistant")
    return curt(*(message(t, roles[n % 2], id=f"m{n}") for n, t in enumerate(texts)), **members)


@pytest.mark.parametrize("step", [1, -1])
def test_a_conversation_that_two_inputs_hold_is_written_once_and_whole(here, step):
    inputs = [exchange(*"ab"), exchange(*"abcd"), exchange(*"abcd")][::step]
    lines, noted = lines_of(*inputs, exchange(*"ax"), exchange(*"ab", id="other"), with_ids=True)
    said = [(line["id"], "".join(m["content"] for m in line["messages"])) for line in lines]
    assert said == [("conv_1", "abcd"), ("conv_1", "ax"), ("other", "ab")]
    assert noted["repeatsSkipped"] == 2


@pytest.mark.parametrize(
    ("texts", "kept"),
    [
        (["/model opus", "Model set", "a", "b", "/clear", "Cleared"], ["a", "b"]),
        (["a", "b", "c", "[assistant turn failed before producing content]"], ["a", "b"]),
        (["/etc/hosts is empty", "b", "/review the cart", "d"], None),
    ],
)
def test_failed_replies_and_housekeeping_are_no_targets(here, texts, kept):
    (line,), noted = lines_of(exchange(*texts))
    assert [each["content"] for each in line["messages"]] == (kept or texts)
    assert ("housekeepingDropped" in noted) == bool(kept)
