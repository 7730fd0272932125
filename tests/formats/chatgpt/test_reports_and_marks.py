"""What ChatGPT stores outside a message's plain text: reports, library files, marks and drafts."""

import json

import pytest

import curtmap
from tests.formats.chatgpt.lines import chat, convert, pictured, turn
from tests.inputs.changes import append, changed_by
from tests.support import PNG, PNG_URI, curt, message, read, save, save_zip, texts, turns

pytestmark = pytest.mark.usefixtures("here")

REPORT = turn("assistant", "Findings", id="report")
STATE = {"report_message": REPORT}


def reply(text, **metadata):
    found, counts = convert(chat(turn("assistant", text, metadata=metadata)))
    return texts(found)[0], counts


def item(**members):
    return {"file_id": "file_a", "origination_thread_id": "c"} | members


def export(value, *library, file=PNG):
    entries = {"conversations.json": [value], "user.json": {}, "library_files.json": library}
    (found,), counts = read(save_zip("e.zip", entries | ({"file_a.dat": file} if file else {})))
    return found, counts


def talk():
    said = [("user", "Q"), ("assistant", "A"), ("user", "R")]
    return chat(*(turn(*each, create_time=10 * n) for n, each in enumerate(said, 1)))


@pytest.mark.parametrize(
    ("members", "expected"),
    [
        ({"origination_message_id": "2"}, ["Q", f"A\n\n{PNG_URI}", "R"]),
        ({"origination_message_id": "1"}, [f"Q\n\n{PNG_URI}", "A", "R"]),
        ({"origination_message_id": "1", "image_gen_generation_id": "g"}, ["Q", PNG_URI, "A", "R"]),
        ({"created_at": "1970-01-01T00:00:25Z"}, ["Q", "A", PNG_URI, "R"]),
        ({"origination_message_id": "gone"}, ["Q", "A", "R", PNG_URI]),
        ({"origination_thread_id": None}, ["Q", "A", "R"]),
        ({"origination_thread_id": "other"}, ["Q", "A", "R"]),
    ],
)
def test_a_library_image_goes_where_it_was_made(members, expected):
    assert texts(export(talk(), item(**members), item(**members))[0]) == expected


def test_a_library_image_is_neither_doubled_nor_taken_from_an_abandoned_branch():
    assert texts(export(pictured("x://file_a"), item())[0]) == [PNG_URI]
    found, _ = export(talk() | {"current_node": "1"}, item(origination_message_id="2"))
    assert texts(found) == ["Q"]


@pytest.mark.parametrize("file", [None, "{cut"])
def test_a_library_file_that_cannot_be_shown_is_a_loss(file):
    report = item(file_name="r.json", library_artifact_type="deep_research_report")
    found, counts = export(talk(), report, file=file)
    assert (found["messages"][-1]["attachments"], counts["mediaMissing"]) == (
        [{"name": "r.json"}],
        1,
    )


@pytest.mark.parametrize("library", ["[{", "{}"])
def test_an_unreadable_library_is_a_loss(library):
    save("library_files.json", library)
    assert convert(talk())[1] == {"libraryUnreadable": 1}


def test_the_stamp_covers_the_library():
    path = save("chats.json", [talk()])
    assert changed_by(lambda: save("library_files.json", []), path) == {"chats.json"}
    assert changed_by(lambda: append("library_files.json"), path) == {"chats.json"}


@pytest.mark.parametrize("in_library_too", [False, True])
@pytest.mark.parametrize(
    "metadata",
    [
        {"chatgpt_sdk": {"widget_state": json.dumps(STATE)}},
        {"chatgpt_sdk": {"widget_state": STATE}, "is_visually_hidden_from_conversation": True},
        {"chatgpt_sdk": {"tool_response_metadata": {"venus_widget_state": STATE}}},
        {"venus_widget_state": STATE},
    ],
)
def test_a_research_report_is_one_reply(metadata, in_library_too):
    value = chat(*(turn("tool", text, metadata=metadata) for text in "ab"))
    library = [item(mime_type="application/json")] * in_library_too
    found, _ = export(value, *library, file={"widget_state": STATE})
    assert turns(found) == [("tool", "a"), ("assistant", "Findings"), ("tool", "b")]


def test_a_report_in_a_file_is_a_reply_and_its_steps_are_counted():
    file = {"widget_state": STATE, "activity_messages": [{}]}
    found, counts = export(talk(), item(library_artifact_type="deep_research_report"), file=file)
    assert (turns(found)[-1], counts["unknownContent"]) == (("assistant", "Findings"), 1)
    assert [each["id"] for each in found["messages"]] == ["1", "2", "3", "report"]


@pytest.mark.parametrize("state", ['{"report_message": {', {"report_message": {"id": "x"}}])
def test_a_damaged_report_is_a_loss(state):
    assert reply("A", chatgpt_sdk={"widget_state": state})[1]["unknownContent"] == 1


def test_older_reasoning_is_thinking_on_the_reply():
    author, metadata = {"role": "tool", "name": "a8km123"}, {"finished_text": "Thought for 4 s"}
    thought = turn("tool", "Hm.", author=author, metadata=metadata)
    (only,) = convert(chat(thought, turn("assistant", "A")))[0]["messages"]
    assert (only["id"], only["content"], only["thinking"]) == ("2", "A", "Hm.\n\nThought for 4 s")


@pytest.mark.parametrize("has_reference", [False, True])
@pytest.mark.parametrize(
    ("inner", "expected", "is_lost"),
    [
        ("url|the map|https://example.com/m", "[the map](https://example.com/m)", False),
        ("url|the map|turn0search1", "the map", False),
        ('product_entity|["turn0product1", "Pan 2"]', "Pan 2", False),
        ('entity|["place", "The \\"Old\\" Inn", 0]', 'The "Old" Inn', False),
        ('entity|["place", "The "Old" Inn", 0]', 'The "Old" Inn', False),
        ('genui|{"math_block_widget": {"content": "a = b"}}', "$$a = b$$", False),
        (
            'products|{"selections": [["p", "Pan"], ["q", "Pot"]], "tags": ["Best"]}',
            "Pan (Best), Pot",
            False,
        ),
        ("video|How to fry|turn0search1", "How to fry", False),
        ('genui|{"chart": {"title": "Sales", "data": [1]}}', "Sales", True),
        ("forecast|turn0forecast0", "", True),
    ],
)
def test_a_mark_gives_its_words_or_is_a_loss(inner, expected, is_lost, has_reference):
    mark = "\ue200" + inner.replace("|", "\ue202") + "\ue201"
    text, counts = reply(f"<{mark}>", content_references=[{"matched_text": mark}] * has_reference)
    assert (text, counts) == (f"<{expected}>", {"unknownContent": 1} if is_lost else {})


def test_a_link_takes_its_address_from_its_reference():
    mark = "\ue200url\ue202the map\ue202turn0search1\ue201"
    references = [{"matched_text": mark, "safe_urls": ["https://example.com"]}]
    assert reply(mark, content_references=references)[0] == "[the map](https://example.com)"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            'A\n:::writing{variant="email" id="1" subject="A \\"b\\" c=}" to=Al}\nB\n:::\nC',
            'A\nSubject: A "b" c=}\n\nTo: Al\n\nB\nC',
        ),
        (":::writing{variant=“standard” id=1}\nbroken off", "broken off"),
        (':::writing{id="1"} B :::', "B"),
        (":::writing\n:::note\nB\n:::\n```\n:::\n```\n:::", ":::note\nB\n:::\n```\n:::\n```"),
        ("```\n:::writing{id=1}\n:::\n```", None),
        ("Use `:::writing{id=1}` and\n:::", None),
    ],
)
def test_a_draft_loses_its_wrapper_and_nothing_else(text, expected):
    found, _ = convert(chat(turn("user", text), turn("assistant", text)))
    assert texts(found) == [text, expected or text]


def test_numeric_ids_are_no_keys_and_read_back():
    ids = ["2", "node-2", "0"]
    save("a.curt", curt(*(message(id_, id=id_) for id_ in ids)))
    for _ in range(2):  # The second run must know the file as its own.
        output = curtmap.convert("a.curt", "chatgpt", "out/").items[0].output
    assert output.name == "conversations.json"
    assert list(json.loads(output.read_text("utf-8"))[0]["mapping"]) == [
        "root",
        "node-2",
        "node-2-1",
        "node-0",
    ]
    assert [each["id"] for each in read(output)[0][0]["messages"]] == ids
