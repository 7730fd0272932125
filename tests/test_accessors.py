from datetime import UTC, datetime

import pytest
from attrs import astuple

from curtmap import additions_of, read
from curtmap.conversation.fields import message_tokens
from curtmap.conversation.tokens import tokens_of
from curtmap.errors import InputError
from curtmap.wire.times import from_datetime, to_datetime
from curtmap_models.curt import Message
from tests.support import EXAMPLES, TIME


def message(**members):
    return Message(id="m", role="assistant", content="", timestamp=TIME, **members)


@pytest.mark.parametrize("member", ["tokens", "usage"])
@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ({"input": 7, "output": 2}, (7, 2, None, None, None, 9)),
        ({"totalTokens": 5}, (None, None, None, None, None, 5)),
        ({"promptTokens": 7, "completionTokens": 2, "cachedTokens": 3}, (4, 2, 3, None, None, 9)),
        ({"promptTokens": 1, "cachedTokens": 3}, (1, None, 3, None, None, 1)),
        (
            {"input": 7, "output": 2, "cacheRead": 3, "cacheWrite": 1, "reasoningTokens": 1},
            (7, 2, 3, 1, 1, 13),
        ),
        (
            {"inputTokens": 7, "cachedInputTokens": 3, "cacheWriteInputTokens": 1}
            | {"outputTokens": 2, "reasoningOutputTokens": 1, "totalTokens": 9},
            (3, 2, 3, 1, 1, 9),
        ),
        (
            {"prompt_tokens": 7, "prompt_tokens_details": {"cached_tokens": 3}}
            | {"completion_tokens": 2, "completion_tokens_details": {"reasoning_tokens": 1}},
            (4, 2, 3, None, 1, 9),
        ),
        (
            {"input_tokens": 7, "input_tokens_details": {"cached_tokens": 3}},
            (4, None, 3, None, None, 7),
        ),
        (
            {"input_tokens": 7, "cache_read_input_tokens": 3, "cache_creation_input_tokens": 1},
            (7, None, 3, 1, None, 11),
        ),
    ],
)
def test_tokens_in_every_spelling(member, counts, expected):
    reply = message(**{member: counts})
    assert astuple(tokens_of(reply)) == expected
    assert tokens_of(reply).total == message_tokens(reply)


def test_what_is_no_count_is_passed_over():
    junk = {"input": True, "output": "two", "total": float("inf"), "prompt_tokens_details": 1}
    assert tokens_of(message()) is tokens_of(message(tokens=junk)) is None
    assert tokens_of(message(tokens={"reasoningTokens": 1}, usage={"input": 2})).total == 2


def test_times_as_datetimes():
    moment = datetime(2026, 1, 1, 0, 0, 0, 123_000, UTC)
    assert (to_datetime(TIME + 123.9), to_datetime(0).tzinfo) == (moment, UTC)
    assert from_datetime(moment) == from_datetime(moment.replace(tzinfo=None)) == TIME + 123


@pytest.mark.parametrize("time", [1e18, float("-inf"), float("nan")])
def test_a_time_that_is_no_date_is_refused(time):
    with pytest.raises(InputError, match="years 1 to 9999"):
        to_datetime(time)


def test_a_messages_additions_are_typed_and_stay_in_its_extras():
    extras = {"copiedFrom": {"messageId": "m0"}, "attachments": [{"name": "a.txt"}], "weight": 0}
    copy = message(extras=dict(extras))
    added = additions_of(copy)
    assert (added.copied_from.message_id, added.attachments[0].name) == ("m0", "a.txt")
    assert (added.weight, added.other_texts, copy.extras) == (0, None, extras)


def test_an_addition_of_another_type_is_none():
    added = additions_of(message(extras={"copiedFrom": "m0", "otherTexts": 5, "senderName": "Al"}))
    assert (added.copied_from, added.other_texts, added.sender_name) == (None, None, "Al")


def test_a_conversation_has_its_own_additions():
    (curt,) = read(EXAMPLES / "eggs.curt")
    curt.conversation.extras |= {"cwd": "/kitchen", "otherUsage": [{"cost": 2, "reason": "retry"}]}
    added = additions_of(curt.conversation)
    assert (added.cwd, added.other_usage[0].cost, added.set_aside) == ("/kitchen", 2, None)
