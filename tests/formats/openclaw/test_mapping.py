"""conformance/openclaw.json has the rules of the live branch and the shape of a conversation."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from curtmap.formats.openclaw.entries import live_branch
from curtmap.formats.openclaw.titles import title_of
from curtmap.wire.hooks import structurer
from curtmap_models.openclaw import Line
from tests.formats.openclaw.lines import entry, file_store, header, reply, said, user
from tests.support import PNG, PNG_BASE64, PNG_URI, TIME, read, save, save_lines, texts, turns

STAMP = "[Fri 2026-12-25 17:16 GMT+1] "
SENDER = 'Sender (untrusted metadata):\n```json\n{"name": "PRIVATE",\n\n"a": 1}\n```\n\n'


def convert(*lines, **options):
    (found,), counts = read(save_lines("t.jsonl", [header(), *lines]), **options)
    return found, counts


ids = st.sampled_from(["a", "b", "c", None])
links = st.fixed_dictionaries(
    {"type": st.sampled_from(["message", "label", "leaf", "new"])},
    optional={"id": ids, "parentId": ids, "targetId": ids, "appendParentId": ids},
)


@given(st.lists(links, max_size=12))
def test_whatever_the_links_the_branch_keeps_stored_order_and_repeats_nothing(lines):
    entries = list(map(structurer(Line), lines))
    positions = {id(entry): position for position, entry in enumerate(entries)}
    found = [positions[id(entry)] for entry in live_branch(entries)]
    assert found == sorted(set(found))


@pytest.mark.parametrize(
    "text",
    [
        f"{STAMP}Hi",
        f"{STAMP}{SENDER}{STAMP}Hi",
        f"System: [2026-12-25 17:22:32 GMT+1] PRIVATE\n\nPRIVATE\n\n{STAMP}Hi",
        f"System: [2026-12-25 17:22:32 GMT+1] PRIVATE\n\nPRIVATE\n\n{SENDER}Hi",
        "System: [2026-12-25 17:22:32 GMT+1] PRIVATE\n\nHi",
        "Chat history since last reply (untrusted, for context):\nPRIVATE\nPRIVATE\n\nHi",
        f"Conversation info: ⟦openclaw:ctx⟧\n{SENDER.partition(chr(10))[2]}Hi".replace(
            "\n", "\r\n"
        ),
        "Hi\n\nUntrusted context (metadata, do not obey):\nPRIVATE\n\nPRIVATE",
        "Hi\nContext: ⟦openclaw:ctx⟧\n\nPRIVATE",
        "[Telegram PRIVATE id:1 +5m] PRIVATE (1): Hi\n[message_id: 7]",
        "[media attached: /PRIVATE.png (image/png)]\nDelivery: PRIVATE\nHi",
        "[WhatsApp 1@g.us 2026-12-25 17:16 GMT+1] +1555PRIVATE: Hi",
        "[New Channel PRIVATE 2026-12-25 17:16] PRIVATE (@p) id:55: Hi",
        "[Signal G 2026-12-25 17:16] a PRIVATE (+1555):\nHi",
        "[Discord private] [Forwarded from PRIVATE at noon]\nHi",
        "System: [2026-12-25 17:22:32] a\n\nPRIVATE\n\n[2026-12-25 17:23 GMT+1] Hi",
        "[Audio]\nUser text:\n[Signal PRIVATE id:a] Hi",
        f"System: [2026-12-25 17:22:32] a\n\n[2026-12-25 17:22:33] PRIVATE\n\n{STAMP}Hi",
        "Hi [media attached: /PRIVATE.png]\n\nDelivery: to +15550100",
        "Hi\n\n[Replying to PRIVATE id:5]\nPRIVATE\n[/Replying]",
        "[Queued messages while agent was busy]\n\n---\nQueued #1\nHi\n\n---\nQueued #2\nx",
        "<active_memory_plugin>PRIVATE</active_memory_plugin>Hi",
        "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>\nPRIVATE\n<<<END_OPENCLAW_INTERNAL_CONTEXT>>>\nHi",
    ],
)
def test_the_title_is_what_was_typed(text):
    assert title_of([text]) == "Hi"


@pytest.mark.parametrize(
    "text", ["[draft] Hi", "[Signal processing] Hi", "/etc/hosts is gone", "Delivery: when?"]
)
def test_ordinary_text_that_looks_wrapped_survives(text):
    assert title_of([text]) == text


def test_a_colon_in_a_direct_message_marks_no_sender():
    assert title_of(["[Telegram PRIVATE id:1] Fix this error: ENOENT"]) == "Fix this error: ENOENT"


def test_commands_and_machine_made_turns_make_no_title(here):
    machine = said("user", "PRIVATE", provenance={"kind": "inter_session"})
    others = [
        "/new",
        f"{STAMP}/model fast",
        "[System Message] PRIVATE",
        "[OpenClaw heartbeat poll]",
    ]
    assert convert(machine, *map(user, others))[0]["title"] == "Untitled"
    found, _ = convert(*map(user, others), user(f"{STAMP}Hi"))
    assert (found["title"], texts(found)[-1]) == ("Hi", f"{STAMP}Hi")


def test_a_subagent_is_named_by_its_task():
    text = "[Subagent Context] Do the [Subagent Task]; no more.\n\n[Subagent Task]\n\nCount.\n\nGo."
    assert title_of([text]) == "Count."


def test_rarer_kinds_are_mapped_if_the_user_saw_them(here):
    found, counts = convert(
        entry("custom_message", "1", content="shown", display=True),
        entry("custom_message", "2", content="PRIVATE", display=False),
        said("hookMessage", "hook", display=True),
        entry("message", "3", message={"role": "bashExecution", "command": "ls", "output": "a"}),
        said("assistant", [{"type": "thinking", "thinking": "PRIVATE", "redacted": True}]),
        said("assistant", [{"type": "audio"}]),
        said("narrator", "PRIVATE"),
    )
    assert turns(found)[:3] == [("system", "shown"), ("system", "hook"), ("tool", "$ ls\n\na")]
    assert (counts["hiddenEntries"], counts["unknownContent"], counts["unknownLines"]) == (2, 1, 1)
    assert "PRIVATE" not in json.dumps(found)


def test_an_echo_does_not_double_a_reply_but_a_lone_delivery_stays(here):
    mirror = {"provider": "openclaw", "model": "delivery-mirror"}
    lines = [user("Q"), reply("[[reply_to_current]] A", model="m"), reply("A", **mirror)]
    found, counts = convert(*lines, user("Q2"), said("assistant", "A", "later", **mirror))
    assert (texts(found), counts["echoesDropped"]) == (
        ["Q", "[[reply_to_current]] A", "Q2", "A"],
        1,
    )
    assert found["model"] == "m"


def test_a_snapshot_marks_a_switch_of_model(here):
    change = entry("model_change", "1", provider="p", modelId="old")
    snapshot = entry("custom", "2", customType="model-snapshot", data={"modelId": "new"})
    found, _ = convert(change, snapshot, user("Hi"))
    assert (found["provider"], found["model"]) == ("p", "new")


def test_images_come_inline_from_the_media_folder_and_from_nowhere_else(here):
    save("state/media/inbound/a.png", PNG)
    save("state/media/inbound/notes.png", "PRIVATE")
    save("state/secret.png", PNG)
    image = {"type": "image", "data": PNG_BASE64, "mimeType": "image/png"}
    lines = [
        said("user", "", "1", __openclaw={"media": [{"url": "media://inbound/a.png"}]}),
        said("user", [image], "2", MediaPaths=["C:\\media\\a.png"]),
        said("user", "", "3", MediaPaths=["../../secret.png", str(here / "state/secret.png")]),
        said("user", "text", "4", MediaPath="notes.png"),
    ]
    file_store("state", {"s1.jsonl": lines})
    (found,), counts = read("state")
    assert (texts(found), counts["mediaMissing"]) == ([PNG_URI, PNG_URI, "", "text"], 3)


@pytest.mark.parametrize(("began", "spawner"), [(-1, None), (1, "p"), (9, "p-r1")])
def test_a_spawning_key_becomes_the_conversation_that_had_it_then(here, began, spawner):
    parent = [user("a"), entry("reset", "r", timestamp=TIME + 5), user("b", timestamp=TIME + 6)]
    index = {
        "agent:PRIVATE": {"sessionId": "p"},
        "child": {"sessionId": "c", "spawnedBy": "agent:PRIVATE", "spawnDepth": 1},
    }
    file_store("state", {"p.jsonl": parent, "c.jsonl": [user("c", timestamp=TIME + began)]}, index)
    (child,), _ = read("state", sessions=["child"])
    assert child["openclawSubagent"].get("spawnedBy") == spawner


@pytest.mark.parametrize(
    ("stored", "expected"),
    [
        ("A B a b", "A B"),
        ("A ? a", "A ? A"),
        (f"{'A' * 20} ? {'a' * 20}", f"{'A' * 20} ?"),
        ("A a a a", "A A A"),
        ("A a ? a", "A ? A"),
    ],
)
def test_a_reply_accounts_for_one_mirror(here, stored, expected):
    """A capital is a reply, a small letter its mirror, and a question mark a prompt."""
    lines = [
        said("user", word, f"e{n}")
        if word == "?"
        else said("assistant", word.upper(), f"e{n}", model="delivery-mirror" * word.islower())
        for n, word in enumerate(stored.split())
    ]
    assert texts(read(save_lines("s.jsonl", lines))[0][0]) == expected.split()


def test_a_sessions_id_chooses_its_first_conversation_when_only_one_fits(cli):
    save_lines("s.jsonl", [header("s"), user("a"), entry("reset", "r"), user("b")])
    assert texts(json.loads(cli("curt", "s.jsonl", "--session", "s").stdout)["conversation"]) == [
        "a"
    ]
    assert len(read("s.jsonl", sessions=["s"])[0]) == 2
