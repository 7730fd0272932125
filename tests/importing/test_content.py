"""All readers treat a call's arguments, and content that is nested deeply, in the same way."""

import json

import pytest

from curtmap import Tokens
from curtmap.wire.values import MAX_DEPTH, MAX_INNER_DEPTH
from tests.formats.chatgpt import lines as chatgpt
from tests.formats.claude_code import lines as claude_code
from tests.formats.codex import lines as codex
from tests.formats.gemini_cli import lines as gemini
from tests.formats.hermes import stores as hermes
from tests.formats.openclaw import lines as openclaw
from tests.support import curt, read, save, save_lines

pytestmark = pytest.mark.usefixtures("here")


def nested(depth):
    return json.loads('{"a":' * depth + "1" + "}" * depth)


def tool_use(arguments):
    return [{"type": "tool_use", "id": "k", "name": "run", "input": arguments}]


def function_calls(arguments):
    return [{"id": "k", "function": {"name": "run", "arguments": arguments}}]


def in_chatgpt(arguments):
    return save("c.json", [chatgpt.chat(chatgpt.turn("assistant", arguments, recipient="run"))])


def in_claude_ai(arguments):
    turn = {"uuid": "a", "sender": "assistant", "content": tool_use(arguments)}
    return save("c.json", [{"uuid": "c", "name": "", "chat_messages": [turn]}])


def in_claude_code(arguments):
    reply = claude_code.line("assistant", "a", message={"content": tool_use(arguments)})
    return save_lines("s.jsonl", [claude_code.user("Go"), reply])


def in_codex(arguments):
    return codex.rollout([codex.header(), codex.call(arguments=arguments)])


def in_gemini_cli(arguments):
    reply = gemini.reply("g", "", toolCalls=[{"id": "k", "name": "run", "args": arguments}])
    return save_lines(gemini.LOG, [gemini.HEADER, reply])


def in_hermes(arguments):
    row = hermes.row("assistant", "", 1, tool_calls=function_calls(arguments))
    return hermes.save_database("state.db", hermes.session([row]))


def in_messages(arguments):
    return save(
        "m.json", {"messages": [{"role": "assistant", "tool_calls": function_calls(arguments)}]}
    )


def in_open_webui(arguments):
    call = {"type": "function_call", "call_id": "k", "name": "run", "arguments": arguments}
    history = {"currentId": "m", "messages": {"m": {"role": "assistant", "output": [call]}}}
    return save("w.json", [{"id": "c", "title": "T", "chat": {"history": history}}])


def in_openclaw(arguments):
    block = {"type": "toolCall", "id": "k", "name": "run", "arguments": arguments}
    return save_lines("s.jsonl", [openclaw.header(), openclaw.said("assistant", [block], "a")])


def last_message(path):
    """The last message, once the conversation has been written and read again."""
    (conversation,), _ = read(path)
    (again,), _ = read(save("again.curt", curt() | {"conversation": conversation}))
    return again["messages"][-1]


@pytest.mark.parametrize(
    "source",
    [
        in_chatgpt,
        in_claude_ai,
        in_claude_code,
        in_codex,
        in_gemini_cli,
        in_hermes,
        in_messages,
        in_open_webui,
        in_openclaw,
    ],
)
@pytest.mark.parametrize(
    ("text", "is_decoded"),
    [
        ("[1,2]", True),
        (' {"a": 1}', True),
        ("42", False),
        ('{"a": ', False),
        pytest.param(json.dumps(nested(MAX_INNER_DEPTH)), True, id="deep"),
        pytest.param(json.dumps(nested(MAX_INNER_DEPTH + 1)), False, id="too-deep"),
        pytest.param(json.dumps(nested(MAX_DEPTH - 1)), False, id="too-deep-to-write"),
    ],
)
def test_arguments_are_decoded_if_they_are_an_object_or_array(source, text, is_decoded):
    (call,) = last_message(source(text))["toolCalls"]
    assert call["arguments"] == (json.loads(text) if is_decoded else text)


@pytest.mark.parametrize(
    ("source", "depth"), [(in_hermes, MAX_DEPTH - 5), (in_messages, MAX_INNER_DEPTH + 1)]
)
def test_arguments_that_are_too_deep_become_text(source, depth):
    deep = nested(depth)
    (call,) = last_message(source(deep))["toolCalls"]
    assert json.loads(call["arguments"]) == deep


def test_unknown_content_that_is_too_deep_becomes_text():
    deep = nested(MAX_DEPTH - 2)
    path = hermes.save_database("state.db", hermes.session([hermes.row("user", [deep], 1)]))
    assert list(map(json.loads, last_message(path)["nonTextContent"])) == [deep]


def test_the_input_of_a_free_form_tool_stays_text():
    item = codex.item("custom_tool_call", call_id="k", name="write", input="[1,2]")
    call = {"id": "k", "custom": {"name": "write", "input": "[1,2]"}}
    row = {"messages": [{"role": "assistant", "tool_calls": [call]}]}
    for path in (codex.rollout([codex.header(), item]), save("m.json", row)):
        assert last_message(path)["toolCalls"][0]["arguments"] == "[1,2]"


@pytest.mark.parametrize(
    ("prompt", "includes_cache", "left"), [(10, True, 3), (10, False, 10), (5, True, 0)]
)
def test_cached_tokens_are_counted_apart_from_the_input(prompt, includes_cache, left):
    tokens = Tokens.from_counts(prompt, None, 7, 0, input_includes_cache=includes_cache)
    assert tokens.to_json() == {"input": left, "cacheRead": 7, "cacheWrite": 0}
    assert tokens.total == left + 7
