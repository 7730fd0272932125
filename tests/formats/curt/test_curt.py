"""Where JavaScript and Python differ. conformance/ has the cases that any language can state."""

import json

import pytest

import curtmap
from curtmap import InputError, LimitError, curt_filename, parse_curt, serialize_curt
from curtmap.conversation import fields
from curtmap.conversation.naming import fingerprint, title_from
from curtmap_models.curt import Conversation, Message
from tests.support import EXAMPLES, curt, message, parsed


def with_extra(text):
    return json.dumps(curt())[:-1] + f', "x": {text}}}'


def test_the_example_comes_back_byte_for_byte():
    data = (EXAMPLES / "eggs.curt").read_bytes()
    assert serialize_curt(parse_curt(data)).encode() == data


@pytest.mark.parametrize(
    ("value", "error"),
    [
        (
            curt("a", message(timestamp="x")),
            '$.conversation.messages[1].timestamp: expected a number, got "x"',
        ),
        (curt() | {"version": True}, "$.version: expected 1, got true"),
        (curt(title=None), "$.conversation.title: expected a string, got null"),
        (curt({}), "$.conversation.messages[0].id: missing; expected a string"),
        ([], "$: expected an object, got an array"),
    ],
)
def test_an_error_gives_the_path_and_the_cause(value, error):
    with pytest.raises(InputError) as caught:
        parsed(value)
    assert str(caught.value) == error


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_other_encodings_are_refused_by_name(encoding):
    with pytest.raises(InputError, match="not UTF-8"):
        parse_curt(json.dumps(curt("café"), ensure_ascii=False).encode(encoding))


def test_an_integer_of_any_length_survives():
    digits = "9" * 5000
    assert digits in serialize_curt(parse_curt(with_extra(digits)))


def test_an_infinite_time_can_be_written_and_read_again():
    envelope = parse_curt(json.dumps(curt(createdAt=7)).replace(": 7", ": 1e999"))
    assert parse_curt(serialize_curt(envelope)) == envelope
    assert curt_filename(envelope).startswith("1970-01-01")


def test_the_deepest_nesting_that_is_read_can_be_written():
    envelope = parse_curt(with_extra("[" * 299 + "1e999" + "]" * 299))
    assert parse_curt(serialize_curt(envelope)) == envelope


@pytest.mark.parametrize("depth", [300, 100_000])
def test_deeper_nesting_is_refused_by_name(depth):
    with pytest.raises(LimitError, match="300 levels"):
        parse_curt(with_extra("[" * depth + "]" * depth))


def test_an_odd_optional_member_is_kept_apart_from_its_typed_attribute():
    conversation = parsed(curt(model=5, provider=None)).conversation
    assert (conversation.model, conversation.provider) == (None, None)
    assert conversation.extras == {"model": 5, "provider": None}


def test_a_conversation_that_we_make_is_signed():
    conversation = Conversation(id="c", title="", created_at=0, updated_at=0, messages=[])
    assert json.loads(serialize_curt(conversation))["generator"].startswith("curtmap@")


@pytest.mark.parametrize("cost", [float("nan"), object()])
def test_what_is_not_json_is_not_written(cost):
    turn = Message(id="", role="user", content="", timestamp=0, cost=cost)
    with pytest.raises(InputError, match="not a JSON value"):
        serialize_curt(Conversation(id="", title="", created_at=0, updated_at=0, messages=[turn]))


def test_letters_are_those_that_this_python_knows():
    letter = "\U00011f04"  # New in Unicode 15, which Python 3.11 lacks.
    slug = f"a{letter}b" if letter.isalpha() else "a-b"
    assert curt_filename({"title": f"a{letter}b", "id": "1"}) == f"1970-01-01 {slug} 1.curt"


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("\ufeff a \n b\x1c\x85", "a b\x1c\x85"),
        ("a" * 60, "a" * 60),
        ("a" * 61, "a" * 59 + "…"),
        ("a" * 58 + "🥚🥚", "a" * 58 + "…"),
    ],
)
def test_a_title_has_javascripts_spaces_and_lengths_but_never_half_an_emoji(text, title):
    assert title_from(text) == title


def test_the_fingerprint_has_the_title_the_count_and_200_units_of_the_opening():
    value = curt(message("no", "system"), "🥚" * 150, title=" EGGS\ufeff")
    assert fingerprint(parsed(value).conversation) == "eggs|2|" + "🥚" * 100


@pytest.mark.parametrize(
    "members",
    [
        {
            "tokens": {
                "promptTokens": 4,
                "completionTokens": 6,
                "totalTokens": 10,
                "cachedTokens": 3,
            }
        },
        {"tokens": {"input": 4, "output": 6}},
        {
            "tokens": {"input": 1, "output": 2, "cacheRead": 3, "cacheWrite": 4},
            "usage": {"input": 9},
        },
        {"tokens": {"inputTokens": 4, "cachedInputTokens": 3, "outputTokens": 6}},
        {"tokens": {"totalTokens": 10}},
        {"tokens": "many", "usage": {"input_tokens": 4, "output_tokens": 6}},
    ],
)
def test_tokens_are_summed_in_every_spelling(members):
    conversation = parsed(curt(message(**members), message(**members), "none")).conversation
    assert fields.total_tokens(conversation) == 20


@pytest.mark.parametrize(
    "members",
    [
        {"toolCalls": [{"id": "1", "name": "f", "arguments": "x"}]},
        {"toolCalls": [7, {"id": "1", "name": "f", "args": "x"}]},
        {"tool_calls": [{"id": "1", "function": {"name": "f", "arguments": "x"}}]},
    ],
)
def test_tool_calls_are_found_in_every_spelling(members):
    (turn,) = parsed(curt(message(**members))).conversation.messages
    assert fields.tool_calls(turn) == [("1", "f", "x")]


def test_a_model_shows_only_the_members_that_it_has():
    (found,) = parsed(curt(message("", timestamp=0, new=1))).conversation.messages
    assert repr(found) == "Message(id='m', role='user', content='', timestamp=0, extras={'new': 1})"


def test_a_caller_can_name_the_generator():
    envelope = curtmap.parse_curt(json.dumps(curt("a") | {"generator": "first@1"}))
    for given in (envelope, envelope.conversation):
        assert json.loads(curtmap.serialize_curt(given, "mine@2"))["generator"] == "mine@2"
    assert json.loads(curtmap.serialize_curt(envelope))["generator"] == "first@1"
