import pytest

import curtmap
from tests.support import curt, read, save, save_zip, texts, turns

NO_PARENT = "00000000-0000-4000-8000-000000000000"
MANIFEST = {"files": [{"name": "conversations-000.zip", "url": "https://example.com/SECRET"}]}


def turn(text, sender="human", second=0, **members):
    time = f"2026-01-01T00:00:0{second}.000000Z"
    return {"uuid": text, "sender": sender, "text": text, "created_at": time} | members


def chat(*messages, **members):
    return {"uuid": "c", "name": "", "chat_messages": list(messages)} | members


def convert(value):
    (found,), counts = read(save("conversations.json", [value]))
    return found, counts


def test_blocks_come_before_text_and_results_pair_by_order_and_name(here):
    def step(type_, name, **members):
        return {"type": type_, "name": name, "id": None} | members

    blocks = [
        {"type": "thinking", "thinking": "Hm."},
        *(step("tool_use", name, input={}) for name in "aba"),
        *(step("tool_result", name, content=[{"type": "text", "text": name}]) for name in "baa"),
        {"type": "text", "text": "Done."},
    ]
    found, _ = convert(chat(turn("Q"), turn("flat", "assistant", content=blocks)))
    _, calling, *results, _ = found["messages"]
    first, second, third = (call["id"] for call in calling["toolCalls"])
    assert texts(found) == ["Q", "", "b", "a", "a", "Done."]
    assert [result["toolCallId"] for result in results] == [second, first, third]
    assert len({message["id"] for message in found["messages"]}) == 6


@pytest.mark.parametrize(("leaf", "seen"), [(None, ["edited", "B"]), ("A", ["Q", "A"])])
def test_edits_and_retries_are_told_apart_by_their_links(here, leaf, seen):
    messages = [
        turn("Q", parent_message_uuid=NO_PARENT),
        turn("A", "assistant", 1, parent_message_uuid="Q"),
        turn("edited", second=2, parent_message_uuid=None),
        turn("B", "assistant", 3, parent_message_uuid="edited"),
    ]
    found, counts = convert(chat(*messages, current_leaf_message_uuid=leaf))
    assert (texts(found), counts["skippedBranches"]) == (seen, 2)
    assert ("branchGuessed" in counts) == (leaf is None)


def test_without_links_all_stays_and_possible_retries_are_counted(here):
    found, counts = convert(
        chat(turn("Q", second=5), turn("A", "assistant"), turn("B", "assistant"), 7)
    )
    assert turns(found) == [("user", "Q"), ("assistant", "A"), ("assistant", "B")]
    assert counts == {"possibleRetries": 1, "unknownContent": 1}


def test_an_upload_alone_is_a_message_and_a_blank_chat_is_skipped(here):
    upload = turn("", attachments=[{"file_name": "a.txt", "extracted_content": "words"}])
    (found,), counts = read(save("a", [chat(turn("")), chat(upload)]))
    assert found["messages"][0]["attachments"] == [{"name": "a.txt", "text": "words"}]
    assert counts == {"noMessages": 1, "emptyDropped": 1, "emptyConversations": 1}


def test_both_layouts_keep_their_account_files_shut(here):
    save("new/manifest-1.json", MANIFEST)
    save_zip("new/conversations-000.zip", {"conversations.json": [chat(turn("new"))]})
    save_zip("new/light_metadata-000.zip", {"a.curt": curt("account")})
    save_zip("old.zip", {"conversations.json": [chat(turn("old"))], "users.json": curt("account")})
    assert list(map(texts, read(["new", "old.zip"])[0])) == [["new"], ["old"]]


@pytest.mark.parametrize("path", ["in", "in/manifest-1.json"])
def test_a_manifest_alone_says_which_zip_to_download(here, path):
    save("in/manifest-1.json", MANIFEST)
    with pytest.raises(curtmap.InputError, match=r"download conversations-000\.zip") as caught:
        read(path)
    assert "SECRET" not in str(caught.value)


@pytest.mark.parametrize("bad", [{"chat_messages": 7, "uuid": "x"}, {"x": 1}])
def test_one_bad_conversation_costs_only_itself(here, bad):
    report = curtmap.convert(save("a", [bad, chat(turn("Q"))]), "vcon", "out")
    assert (report.converted, report.failed) == (1, 1)


def test_history_from_before_the_links_is_kept(here):
    old = [
        turn(t, s, parent_message_uuid=None)
        for t, s in zip("abcd", ["human", "assistant"] * 2, strict=True)
    ]
    found, _ = convert(chat(*old, turn("e", second=1, parent_message_uuid="d")))
    assert texts(found) == list("abcde")


def test_a_reply_or_reasoning_that_is_only_in_its_summary_is_kept(here):
    thought = {"type": "thinking", "thinking": "", "summaries": [{"summary": "Hm."}]}
    (message,) = convert(chat(turn("flat", "assistant", content=[thought])))[0]["messages"]
    assert (message["content"], message["thinking"]) == ("flat", "Hm.")


@pytest.mark.parametrize(
    ("text", "shown", "thinking"),
    [
        ("A\n\n<antThinking>Hm.</antThinking>\n\nB", "A\n\nB", "Hm."),
        (
            'A\n<antArtifact identifier="i" language="py" title="a > b">\n  ```\n</antArtifact>\nB',
            "A\n\n**a > b**\n\n````py\n  ```\n````\n\nB",
            None,
        ),
        ('<antartifact type="text/markdown">\nbroken off', "broken off", None),
        ("```\n<antThinking>Hm.</antThinking>\n```", None, None),
        ("Between `<antThinking>` and `</antThinking>`.", None, None),
        ("The <antThinking> tag hides text.", None, None),
    ],
)
@pytest.mark.parametrize("has_blocks", [False, True])
def test_tags_in_a_reply_become_thinking_and_code(here, text, shown, thinking, has_blocks):
    content = [{"type": "text", "text": text}] * has_blocks
    found, _ = convert(chat(turn(text), turn(text, "assistant", uuid="r", content=content)))
    assert texts(found) == [text, shown or text]
    assert found["messages"][1].get("thinking") == thinking


@pytest.mark.parametrize("name", ["", None, "paste.txt", "paste-2.txt"])
def test_a_long_paste_is_part_of_its_prompt(here, name):
    files = [{"file_name": n, "extracted_content": t} for n, t in [(name, "P"), ("a.txt", "F")]]
    assert texts(convert(chat(turn("Q", attachments=files)))[0]) == ["Q\n\nP"]
