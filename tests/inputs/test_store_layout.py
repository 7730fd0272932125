"""Every store treats dead links and unreadable folders by the same rule."""

import os
from pathlib import Path

import pytest

import curtmap
from tests.fates import specimens
from tests.formats.chatgpt import lines as chatgpt
from tests.formats.claude_code import lines as claude_code
from tests.formats.codex import lines as codex
from tests.formats.gemini_cli import lines as gemini
from tests.formats.hermes import stores as hermes
from tests.formats.openclaw import lines as openclaw
from tests.support import save, save_lines, save_zip

pytestmark = pytest.mark.usefixtures("here")

UUID = claude_code.SESSION[:-1] + "2"
CHATS = [chatgpt.chat(chatgpt.turn("user", "Q"))]
PORTAL = "User Online Activity"


def export(companion, chats):
    save(f"export/{companion}", {})
    save("export/conversations.json", chats)


def portal():
    Path("export", PORTAL).mkdir(parents=True)
    save_zip(f"export/{PORTAL}/Conversations_1.zip", {"conversations.json": CHATS})


# How to make each store, its top, and where in it a file and a folder of conversations may be.
STORES = {
    "claude-code": (
        lambda: save_lines(f"{claude_code.PROJECT}/agent-a.jsonl", [claude_code.user("Q")]),
        "home/.claude",
        f"projects/-home-sam/{UUID}.jsonl",
        "projects/-other",
    ),
    "codex": (
        lambda: (codex.rollout([codex.header(), codex.user("Q")]), save("home/auth.json", {})),
        "home",
        f"sessions/2026/01/01/{codex.name(codex.B)}",
        "sessions/2025",
    ),
    "gemini-cli": (
        lambda: save_lines(gemini.LOG, [gemini.HEADER, *gemini.TALK]),
        ".gemini",
        "tmp/bakery/chats/session-2026-03-02T10-00-a.jsonl",
        "tmp/other",
    ),
    "hermes": (
        lambda: hermes.save_database(".hermes/state.db", hermes.session(hermes.chat("Q"))),
        ".hermes",
        "backup.jsonl",
        "profiles/other",
    ),
    "openclaw": (
        lambda: openclaw.file_store("state", {"a.jsonl": [openclaw.user("a")]}),
        "state",
        "agents/main/sessions/b.jsonl",
        "agents/other",
    ),
    "chatgpt": (
        lambda: export("user.json", CHATS),
        "export",
        "conversations-001.json",
        "conversations-002",
    ),
    "claude-ai": (
        lambda: export("users.json", specimens.CLAUDE_AI),
        "export",
        "conversations-001.json",
        "conversations-002",
    ),
    "portal": (portal, "export", f"{PORTAL}/Conversations_2.zip", f"{PORTAL}/Conversations_3"),
}


def dead_link(path, _):
    path.symlink_to("gone")


def pipe(path, _):
    if not hasattr(os, "mkfifo"):
        pytest.skip("needs named pipes")
    os.mkfifo(path)


def unreadable_folder(path, monkeypatch):
    """The refusal is faked, since no permission stops root."""
    path.mkdir()
    listdir = os.listdir

    def refusing(folder):
        if Path(folder) == path.absolute():
            raise PermissionError(13, "Permission denied")
        return listdir(folder)

    monkeypatch.setattr(os, "listdir", refusing)


@pytest.mark.parametrize("store", STORES)
@pytest.mark.parametrize(
    ("spoil", "place"),
    [
        (dead_link, "file"),
        (pipe, "file"),
        (dead_link, "folder"),
        (unreadable_folder, "folder"),
        (dead_link, "elsewhere"),
        (unreadable_folder, "elsewhere"),
    ],
)
def test_what_is_out_of_reach_fails_alone_where_conversations_may_be_and_is_counted_elsewhere(
    monkeypatch, store, spoil, place
):
    make, top, file, folder = STORES[store]
    make()
    path = Path(top, {"file": file, "folder": folder, "elsewhere": "latest"}[place])
    path.parent.mkdir(parents=True, exist_ok=True)
    before = curtmap.convert(top, "curt", "before")
    spoil(path, monkeypatch)
    after = curtmap.convert(top, "curt", "after")
    failed = [Path(item.source) for item in after.items if item.error]
    unread = [report.counts.get("storeFilesUnread", 0) for report in (before, after)]
    assert after.converted == before.converted > 0
    assert (failed, unread[1] - unread[0]) == (([], 1) if place == "elsewhere" else ([path], 0))


def test_a_transcript_that_its_program_moves_during_the_walk_is_no_failure(monkeypatch):
    make, top, file, _ = STORES["codex"]
    make()
    moved, listdir = Path(top, file).absolute(), os.listdir
    monkeypatch.setattr(
        os,
        "listdir",
        lambda path: listdir(path) + [moved.name] * (Path(path) == moved.parent),
    )
    report = curtmap.convert(top, "curt", "out")
    assert (report.converted, report.failed, report.counts["storeFilesUnread"]) == (1, 0, 2)
