"""Every file of an export ends up converted, failed or counted."""

import gzip
import json
import pickle

import pytest

import curtmap
from curtmap.formats.chatgpt import assets
from curtmap.inputs.files import DiskFolder, File
from tests.formats.chatgpt.lines import chat, pictured, turn
from tests.support import PNG, PNG_URI, read, save, save_zip, texts

pytestmark = pytest.mark.usefixtures("here")

CHATS = [chat(turn("user", "Q"))]
UTF16 = json.dumps(CHATS).encode("utf-16")
PORTAL = "User Online Activity"


def failures(path):
    errors = []
    found = list(curtmap.read(path, on_error=errors.append))
    return len(found), list(map(str, errors))


@pytest.mark.parametrize("companion", ["user.json", "users.json"])
@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("conversations.json", UTF16, "UTF-8"),
        ("conversations.json.gz", gzip.compress(UTF16), "UTF-8"),
        ("conversations.json.gz", gzip.compress(UTF16)[:20], "damaged"),
        ("conversations.json", "", "empty"),
        ("conversations.json", "<html>", "not JSON"),
        ("conversations.json", '[{"ti', "not JSON"),
        ("conversations.json", "[ ]", "no conversation"),
        ("conversations.json", [{"a": 1}], "format"),
    ],
    ids=range(8),
)
def test_an_export_that_gives_nothing_says_why(companion, name, content, cause):
    save(f"in/bad/{name}", content)
    save(f"in/bad/{companion}", {})
    save("in/good.json", CHATS)
    converted, (error,) = failures("in")
    assert (converted, name in error, cause in error) == (1, True, True)


def test_a_claude_download_is_an_export_without_account_files():
    _, (error,) = failures(save_zip("conversations-000.zip", {"conversations.json": UTF16}))
    assert "UTF-8" in error


def test_a_bad_shard_costs_only_itself_and_an_empty_one_is_counted(here):
    for number, content in enumerate([UTF16, [], CHATS]):
        save(f"in/conversations-00{number}.json", content)
    (here / "in/conversations-003.json").symlink_to("gone")
    save("in/user.json", {})
    report = curtmap.convert("in", "curt", "out")
    assert (report.converted, report.failed, report.counts["emptyExportFiles"]) == (1, 2, 1)


def test_files_are_counted_at_any_depth_and_renamed_chats_are_read(here):
    for name in ("user.json", "a/b.png", "a/c/d.png", "a/c/e.png"):
        save(f"in/{name}", "x")
    (here / "in/a/circle").symlink_to(here / "in")
    for name in ("conversations.json", "conversations-old.json", "conversations-000/a.json"):
        save(f"in/{name}", CHATS)
    found, counts = read("in")
    assert (len(found), counts) == (3, {"storeFilesUnread": 5})


def test_the_portals_other_files_are_counted_and_stay_shut(monkeypatch):
    library = [{"file_id": "file_a", "origination_thread_id": "c"}]
    parts = {
        "Conversations_1.zip": {"x/conversations.json": CHATS, "x/library_files.json": library},
        "Conversations_2.zip": {"user.json": {}},
        "Files_1.zip": {"file_a.dat": PNG},
    }
    entries = {f"{PORTAL}/{n}": save_zip("part", p).read_bytes() for n, p in parts.items()}
    save_zip("portal.zip", entries | {f"{PORTAL}/Ads.csv": "x", "Contact Info/me.json": {}})
    opened, open_file = [], File.open
    monkeypatch.setattr(File, "open", lambda file: opened.append(file.name) or open_file(file))
    (found,), counts = read("portal.zip")
    assert (texts(found), counts) == (["Q", PNG_URI], {"storeFilesUnread": 5})
    assert {"user.json", "Ads.csv", "me.json"}.isdisjoint(opened)


def test_a_portal_without_conversations_says_so():
    save(f"in/{PORTAL}/Ads.csv", "x")
    assert "no conversations.json" in failures("in")[1][0]


def test_a_folder_of_single_chats_is_searched_for_assets_once(monkeypatch):
    for number in range(5):
        save(f"in/{number}.json", json.dumps(pictured("x://file-a"), indent=1))
    save("in/file-a.png", PNG)
    searches, search = [], assets.asset_files
    monkeypatch.setattr(assets, "asset_files", lambda f: searches.append(f.name) or search(f))
    assert (list(map(texts, read("in")[0])), searches) == ([[PNG_URI]] * 5, ["in"])


def test_a_worker_gets_one_folder_for_all_its_files_and_another_in_the_next_run(here):
    folder = DiskFolder(here)
    first, second, next_run = (
        pickle.loads(pickle.dumps(each)) for each in (folder, folder, DiskFolder(here))
    )
    assert (first is second, first is next_run, first.path) == (True, False, here)
