"""A conversation whose messages all come out empty is a loss."""

import pytest

from tests.formats.chatgpt.lines import chat, turn
from tests.support import PNG_URI, save

BLOCKS = {"role": "user", "content": [{"type": "novel", "words": "Hi"}]}


@pytest.mark.parametrize(
    ("value", "is_loss"),
    [
        ({"messages": [BLOCKS]}, True),
        ({"system": "Be brief.", "messages": [BLOCKS]}, True),
        ({"uuid": "c", "chat_messages": [{"sender": "human", "text": ""}]}, True),
        (chat(turn("user", " ")), True),
        ({"messages": [BLOCKS, {"role": "assistant", "content": "Hello"}]}, False),
        ({"messages": [{"role": "user", "content": PNG_URI}]}, False),
        ({"uuid": "c", "chat_messages": []}, False),
        (chat(turn("system", "")), False),
    ],
)
def test_strict_fails_only_if_there_were_turns_and_none_says_anything(cli, value, is_loss):
    save("in.json", [value])
    save("other.json", [chat(turn("user", "Hi"), id="other")])
    inputs = ("curt", "in.json", "other.json", "--strict")
    assert cli(*inputs, "-o", "out").exit_code == is_loss
    assert cli(*inputs, "-o", "one", "--session", "other").exit_code == 0
