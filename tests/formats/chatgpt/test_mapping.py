import json

import pytest

import curtmap
from tests.formats.chatgpt.lines import chat, convert, pictured, turn
from tests.support import (
    PNG,
    PNG_URI,
    TIME,
    as_bytes,
    curt,
    message,
    read,
    save,
    save_zip,
    texts,
    turns,
)


@pytest.fixture
def forked():
    value = chat(turn("user", "Q", create_time=9), turn("assistant", "seen", create_time=2))
    value["mapping"]["3"] = {"parent": "1", "message": turn("assistant", "newer", create_time=3)}
    return value


def test_the_branch_is_the_one_that_the_user_saw_whatever_the_clocks_say(here, forked):
    found, counts = convert(forked)
    assert (texts(found), found["title"], counts) == (["Q", "seen"], "Q", {"skippedBranches": 1})


def test_without_a_current_node_the_newest_leaf_is_a_reported_guess(here, forked):
    found, counts = convert(forked | {"current_node": "gone"})
    assert (texts(found), counts["branchGuessed"]) == (["Q", "newer"], 1)


@pytest.mark.parametrize(("node", "parent"), [("2", "gone"), ("1", "3")])
def test_a_broken_or_circular_link_loses_no_turn(here, node, parent):
    value = chat(*(turn("user", text) for text in "abc"))
    value["mapping"][node]["parent"] = parent
    assert texts(convert(value)[0]) == ["a", "b", "c"]


def test_a_long_chain_is_walked_without_recursion(here):
    assert len(convert(chat(*[turn("user", "a")] * 3000))[0]["messages"]) == 3000


def test_custom_instructions_and_memories_are_private_in_every_form(here):
    value = chat(
        turn("system", "", metadata={"user_context_message_data": {"about": "PRIVATE 1"}}),
        turn(
            "user", content={"content_type": "user_editable_context", "user_profile": "PRIVATE 2"}
        ),
        turn(
            "assistant",
            content={"content_type": "model_editable_context", "model_set_context": "PRIVATE 3"},
        ),
        turn("user", "Q"),
    )
    found, counts = convert(value)
    assert ("PRIVATE" in json.dumps(found), counts["redactedFields"]) == (False, 3)
    kept = convert(value, keep_private=True)[0]
    assert (len(kept["customInstructions"]), texts(kept)) == (3, ["Q"])


def test_the_nodes_of_a_reply_become_reasoning_calls_and_results(here):
    found, _ = convert(
        chat(
            turn("assistant", ""),
            turn(
                "assistant", content={"content_type": "thoughts", "thoughts": [{"content": "Hm."}]}
            ),
            turn("assistant", content={"content_type": "code", "text": "1+1"}, recipient="python"),
            turn("tool", content={"content_type": "execution_output", "text": "2"}),
            turn("tool", content={"content_type": "tether_quote", "title": "T", "text": "quoted"}),
            turn("assistant", {"content_type": "audio_transcription", "text": "Two."}),
            turn("assistant", content={"content_type": "new", "payload": 1}),
            default_model_slug="default",
        )
    )
    call, first, second, _, unknown = found["messages"]
    assert texts(found) == ["", "2", "T\n\nquoted", "Two.", ""]
    assert call["toolCalls"] == [{"id": "3", "name": "python", "arguments": "1+1"}]
    assert (call["thinking"], call["model"]) == ("Hm.", "default")
    assert first["toolCallId"] == second["toolCallId"] == "3"
    assert unknown["nonTextContent"] == [{"content_type": "new", "payload": 1}]


MARK, PAGE = "\ue200cite\ue202turn0\ue201", {"title": "A [b]", "url": "https://example.com/(c)"}
LINK = "([A \\[b\\]](https://example.com/%28c%29))"


@pytest.mark.parametrize(
    ("text", "metadata", "expected"),
    [
        (
            f"\ue203So.\ue204{MARK}",
            {"content_references": [{"matched_text": MARK, "alt": "!"}]},
            "So.!",
        ),
        (MARK, {"content_references": [{"matched_text": MARK, "items": [PAGE]}]}, LINK),
        (f"So.{MARK}", None, "So."),
        ("🥚【1†source】", {"citations": [{"start_ix": 2, "metadata": PAGE}]}, f"🥚{LINK}"),
        ("【1†source】", {}, "【1†source】"),
    ],
)
def test_citations_become_links(here, text, metadata, expected):
    assert texts(convert(chat(turn("assistant", text, metadata=metadata)))[0]) == [expected]


def test_a_sharded_zip_gives_its_images_and_keeps_its_account_files_shut(here):
    entries = {
        "conversations-000.json": [
            pictured("file-service://file-A", "sediment://file_0b", "x://file-C")
        ],
        "conversations-001.json": [chat(turn("user", "Q"), id="d")],
        "user.json": curt(),
        "shared_conversations.json": "{",
        "dalle-generations/file-A-name.webp": PNG,
        "file_0b.dat": PNG,
        "file-CD.png": PNG,
    }
    found, counts = read(save_zip("export.zip", entries))
    assert list(map(texts, found)) == [[f"{PNG_URI}\n\n{PNG_URI}"], ["Q"]]
    assert (counts["mediaMissing"], counts["storeFilesUnread"]) == (1, 5)


def test_the_privacy_portals_zips_within_a_zip(here):
    chats = save_zip("a", {"conversations.json": [pictured("x://file-A")], "user.json": curt()})
    entries = {
        "User Online Activity/Conversations_x-chatgpt-0001.zip": chats.read_bytes(),
        "User Online Activity/Files_x-0001.zip": save_zip("b", {"d/file-A.dat": PNG}).read_bytes(),
        "User Online Activity/Files_x-0002.zip": "damaged",
        "Contact Info/me.json": curt(),
    }
    errors = []
    (found,) = curtmap.read(save_zip("portal.zip", entries), on_error=errors.append)
    assert (found.conversation.messages[0].content, len(errors)) == (PNG_URI, 1)


@pytest.mark.parametrize(
    "wrap",
    [
        lambda value: json.dumps(value, indent=2),
        lambda value: [{"id": "shell"}, value],
        lambda value: {"conversations": [value]},
        lambda value: {"exported": 1, "conversations": [value]},
    ],
)
def test_a_chat_is_found_bare_wrapped_or_after_a_shell(here, wrap):
    assert list(map(texts, read(save("a", wrap(chat(turn("user", "Q")))))[0])) == [["Q"]]


def test_one_bad_conversation_costs_only_itself(here):
    items = [
        chat(turn("user", "Q")),
        7,
        {"id": "e", "mapping": []},
        {"x": 1},
        chat(turn("user", "R"), id=None),
    ]
    report = curtmap.convert(save("a.json", as_bytes(items)[:-1] + b', {"cut'), "curt", "out")
    failed = [item.source for item in report.items if item.status == "failed"]
    assert (report.converted, failed) == (2, ["a.json[1]", "a.json[2]", "a.json[3]", "a.json"])


def test_what_we_write_is_one_chain_that_our_reader_takes_back(cli):
    messages = [
        message("S", "system"),
        message("Q", id="root", timestamp=TIME + 500),
        message("", "assistant", id="", model="m", thinking="t"),
        message("A", "assistant", id="root"),
    ]
    save("in/a.curt", curt(*messages))
    save("in/b.curt", curt("b", id="b", createdAt=1e300))
    report = curtmap.convert("in", "chatgpt", "out")
    text = report.items[0].output.read_text("utf-8")
    first, _ = json.loads(text)
    assert text == json.dumps(json.loads(text), indent="\t") == cli("chatgpt", "in").stdout[:-1]
    assert (list(first["mapping"]), first["current_node"]) == (
        ["root", "root-0", "node-1", "root-2"],
        "root-2",
    )
    assert report.counts == {"messagesDropped": 1, "extrasDropped": 2, "timesRounded": 1}
    back = read("out/conversations.json")[0][0]
    assert turns(back) == [("user", "Q"), ("assistant", ""), ("assistant", "A")]
    assert (back["id"], back["messages"][0]["timestamp"], back["model"]) == (
        "conv_1",
        TIME + 1000,
        "m",
    )
    differences = cli("verify", "in/a.curt", "--via", "chatgpt").stdout
    assert (differences.count("]: lost"), "content: changed" in differences) == (1, False)


@pytest.mark.parametrize("references", [[], [{"name": "Paris", "alt": None}]])
def test_a_mark_that_stands_for_words_gives_them(here, references):
    mark = '\ue200entity\ue202["city","Paris",0]\ue201'
    metadata = {"content_references": [r | {"matched_text": mark} for r in references]}
    assert texts(convert(chat(turn("assistant", f"In {mark}.", metadata=metadata)))[0]) == [
        "In Paris."
    ]


@pytest.mark.parametrize("current", ["0", "3"])
def test_a_timeless_orphan_or_a_pointer_to_the_root_loses_nothing(here, current):
    timed = [turn("user", "a", create_time=1), turn("assistant", "b", create_time=2)]
    value = chat(*timed, turn("user", "c"), current_node=current)
    value["mapping"]["3"]["parent"] = "gone"
    assert texts(convert(value)[0]) == ["a", "b", "c"]
