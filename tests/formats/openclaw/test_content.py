"""Content outside the usual blocks: tool output, hidden messages, and what was displayed."""

import pytest

import curtmap
from tests.formats.openclaw.lines import file_store, header, reply, said, user
from tests.support import PNG, PNG_BASE64, PNG_URI, read, save, save_lines, texts

SENT = {"type": "image", "url": "/api/chat/media/outgoing/agent%3APRIVATE/a1/full", "alt": "a.png"}
INLINE = {"type": "image", "data": PNG_BASE64, "mimeType": "image/png"}


def text(words):
    return {"type": "text", "text": words}


def convert(*lines):
    file_store("state", {"s1.jsonl": [header(), *lines]})
    (found,), counts = read("state")
    assert "PRIVATE" not in str(found)
    return found, counts


@pytest.mark.parametrize(
    ("members", "output"),
    [
        ({"text": "a.txt", "content": "a.txt"}, "a.txt"),
        ({"text": "a.txt"}, "a.txt"),
        ({"content": "a.txt"}, "a.txt"),
        ({"text": "a\nb", "content": [text("a"), text("b")]}, "a\nb"),
        ({"text": "a", "content": "a and more"}, "a and more"),
        ({"text": "summary", "content": "details"}, "summary\n\ndetails"),
        ({"content": [text("a"), INLINE]}, f"a\n\n{PNG_URI}"),
    ],
)
def test_the_codex_runtimes_output_is_the_tool_messages_text_once(here, members, output):
    call = {"type": "toolCall", "id": "c", "name": "ls", "input": {"path": "."}}
    block = {"type": "toolResult", "toolCallId": "c", "name": "ls", "isError": True} | members
    found, counts = convert(said("assistant", [call]), said("toolResult", [block]))
    asked, result = found["messages"]
    assert asked["toolCalls"][0]["arguments"] == {"path": "."}
    assert (result["content"], result["toolCallId"], result["isError"]) == (output, "c", True)
    assert "unknownContent" not in counts


@pytest.mark.parametrize("members", [{"content": {"a": 1}}, {"content": [{}]}, {"output": "a"}])
def test_output_of_an_unknown_shape_is_a_loss(here, members):
    assert convert(said("toolResult", [{"type": "toolResult"} | members]))[1]["unknownContent"] == 1


def test_hidden_messages_are_marked_and_are_not_the_users_words(here):
    hidden = [said(role, role, display=False) for role in ("user", "assistant", "toolResult")]
    found, _ = convert(*hidden, said("user", "Draw a cat", display=True))
    marks = [(message["role"], message.get("hidden")) for message in found["messages"]]
    assert marks == [("system", True), ("assistant", True), ("tool", True), ("user", None)]
    assert found["title"] == "Draw a cat"


def test_an_archive_that_has_a_hidden_prompt_as_the_users_does_not_double_it(here):
    for members in ({}, {"display": False}):
        save_lines("s1.jsonl", [header(), said("user", "Resume", **members), user("Draw")])
        curtmap.convert("s1.jsonl", "curt", "archive")
    assert [texts(found) for found in read("archive")[0]] == [["Resume", "Draw"]]


@pytest.mark.parametrize(
    "line",
    [
        reply("Here.", openclawDisplayContent=[text("Here."), SENT]),
        said("assistant", [text("Here."), SENT], "in content"),
        said("assistant", [text("Here."), INLINE], "twice", openclawDisplayContent=[SENT, INLINE]),
    ],
)
def test_a_sent_image_is_inlined_once_if_the_store_has_it_and_lost_if_not(here, line):
    assert convert(line)[1]["mediaMissing"] == 1
    save("state/media/outgoing/records/a1.json", {"original": {"path": "/elsewhere/b.png"}})
    save("state/media/outgoing/originals/b.png", PNG)
    found, counts = convert(line)
    assert (texts(found), counts.get("mediaMissing")) == ([f"Here.\n\n{PNG_URI}"], None)


@pytest.mark.parametrize("model", ["m", "delivery-mirror"])
@pytest.mark.parametrize(
    ("members", "code"),
    [
        ({"openclawDisplayContent": [SENT]}, "mediaMissing"),
        ({"openclawDisplayContent": [{"type": "audio", "url": "x"}]}, "unknownContent"),
        ({"openclawDisplayContent": [{"type": "attachment", "attachment": {}}]}, "unknownContent"),
        ({"openclawDisplayContent": {"type": "image"}}, "unknownContent"),
        ({"openclawDelivery": {"mediaUrls": ["/PRIVATE/a.pdf"]}}, "mediaMissing"),
    ],
)
def test_a_sent_file_that_cannot_be_kept_is_a_loss_also_in_an_echo(here, model, members, code):
    _, counts = convert(reply("Here."), said("assistant", "Here.", "2", model=model, **members))
    assert counts[code] == 1


@pytest.mark.parametrize(
    ("stored", "expected"),
    [
        ("[[reply_to_current]] Seen\nMEDIA:a", ("[[reply_to_current]] Seen\nMEDIA:a", None)),
        ("Other", ("Other", "Seen")),
        ("", ("Seen", None)),
    ],
)
def test_displayed_words_that_the_reply_lacks_are_kept(here, stored, expected):
    (message,) = convert(reply(stored, openclawDisplayContent=[text("Seen")]))[0]["messages"]
    assert (message["content"], message.get("displayedText")) == expected


def test_a_forks_copy_of_a_reply_differs_only_in_its_id(here):
    copied = reply("Leek.", model="m", provider="p", usage={"input": 9, "cost": {"total": 0.25}})
    file_store("state", {f"{id_}.jsonl": [header(id_), user("Soup?"), copied] for id_ in "ab"})
    parent, fork = (found["messages"][1] for found in read("state")[0])
    assert (parent.pop("id"), fork.pop("id"), parent["cost"]) == ("a-2", "b-2", 0.25)
    assert parent == fork


@pytest.mark.parametrize("paths", [["a.pdf", "a.png"], ["a.png", "a.pdf"]])
def test_a_document_attached_beside_an_inline_image_is_counted_as_missing(here, paths):
    save("state/media/inbound/a.png", PNG)
    found, counts = convert(said("user", [INLINE], "u", MediaPaths=paths))
    assert (texts(found), counts["mediaMissing"]) == ([PNG_URI], 1)
