"""Group chats are reported as lost, and each written reply names a model."""

import json

import pytest

import curtmap
from tests.formats.chatgpt.lines import chat, turn
from tests.support import curt, message, read, save, save_zip

pytestmark = pytest.mark.usefixtures("here")

GROUP = {"id": "g", "messages": [{"text": "Hi"}]}


@pytest.mark.parametrize(
    ("value", "lost"),
    [
        ({"chats": [GROUP, GROUP, {"id": "h", "messages": []}]}, 2),
        ([GROUP], 1),
        ({"g": GROUP}, 1),
        ('{"chats": [', 1),
        ({"chats": []}, 0),
    ],
)
def test_group_chats_are_counted_as_lost(value, lost):
    files = {"conversations.json": [chat(turn("user", "Hi"))], "group_chats.json": value}
    _, counts = read(save_zip("export.zip", files))
    assert counts.get("groupChatsUnread", 0) == lost


def test_a_reply_without_a_model_takes_the_conversations():
    replies = message("a", "assistant"), message("b", "assistant", model="own")
    path = save("a.curt", curt(message(), *replies, model="whole"))
    (item,) = curtmap.convert(path, "chatgpt", "out").items
    _, *nodes = json.loads(item.output.read_bytes())[0]["mapping"].values()
    assert [n["message"]["metadata"].get("model_slug") for n in nodes] == [None, "whole", "own"]
