"""Codex's folders, and the threads that span several files."""

import gzip
import json
import os
from pathlib import Path

import pytest
import zstandard

import curtmap
from curtmap.formats.codex import rollouts
from curtmap.inputs import files
from tests.formats.codex.lines import (
    DAY,
    A,
    B,
    C,
    at,
    continuing,
    count,
    event,
    header,
    name,
    numbered,
    record,
    reply,
    rollout,
    typed,
    user,
)
from tests.formats.openclaw import lines as claw
from tests.support import contents, curt, read, save, save_lines, save_zip, texts

pytestmark = pytest.mark.usefixtures("here")
FIRST = numbered([header(), user("1"), reply("2"), record(10), user("3"), reply("4"), record(20)])
NEXT_DAY = "home/sessions/2026/01/02"


def all_texts(path):
    return [texts(conversation) for conversation in read(path)[0]]


def copied(conversation):
    return [m["content"] for m in conversation["messages"] if "copiedFrom" in m]


@pytest.mark.parametrize("given", ["home", "home/sessions", "home/sessions/2026", NEXT_DAY])
def test_two_rewinds_are_one_thread_from_any_folder(given):
    rollout(FIRST)
    rollout(continuing(A, 4, [user("5"), user("6")]), f"{A}_{C}")
    rollout(continuing(C, 6, [user("7")]), f"{A}_{B}", NEXT_DAY)
    (conversation,), notices = read(given)
    assert (conversation["id"], texts(conversation)) == (A, ["1", "2", "5", "7"])
    assert (notices["skippedBranches"], copied(conversation)) == (3, [])


def test_a_rewind_can_cancel_a_whole_file():
    rollout(FIRST)
    rollout(continuing(A, 4, [user("5")]), f"{A}_{B}")
    rollout(continuing(A, 1, [user("6")], timestamp="2026-01-02T00:00:00Z"), f"{A}_{C}")
    (conversation,), notices = read("home")
    assert (texts(conversation), notices["skippedBranches"]) == (["6"], 5)


def test_repeated_ordinals_keep_their_order():
    rollout([*FIRST[:3], user("again") | {"ordinal": 1}, *FIRST[3:]])
    rollout(continuing(A, 4, []), f"{A}_{B}")
    assert all_texts("home") == [["1", "2", "again"]]


@pytest.mark.parametrize("base", [None, ["junk"], FIRST[:1], continuing(B, 4, [])])
def test_a_missing_or_damaged_base_is_a_loss(cli, base):
    if base:
        rollout(base)
    rollout(continuing(A, 4, [count(10, 99), reply("5")]), f"{A}_{B}")
    (conversation,), notices = read("home")
    assert "tokens" not in conversation["messages"][-1]
    assert notices["historyMissing"] == 1
    assert cli("curt", "home", "-o", "out/", "--strict").exit_code != 0


def test_a_paginated_fork_marks_what_it_inherits():
    rollout(FIRST, folder="home/archived_sessions")
    rollout(continuing(A, 4, [user("5"), reply("6"), record(5)], B, forked_from_id=A), B)
    (parent, fork), _ = read("home")
    assert (texts(fork), copied(fork), fork["forkedFrom"]) == (list("1256"), ["1", "2"], A)
    original = {"conversationId": A, "messageId": parent["messages"][1]["id"]}
    assert fork["messages"][1]["copiedFrom"] == original
    assert curtmap.stats("home").total.input_tokens == 35


PARENT = [header(), *typed("1"), reply("2"), count(10, 10)]


def test_copies_of_copies_are_counted_once():
    rollout([*PARENT, *at(1, [*typed("Go on"), reply("3"), count(1, 11)])])
    own = at(9, [*typed("Go on"), reply("4"), count(20, 30)])
    fork = [header(B, forked_from_id=A), *at(5, PARENT), *own]
    rollout(fork, B)
    rollout([header(C), *at(20, [*fork, *typed("5"), reply("6"), count(5, 35)])], C)
    assert list(map(copied, read("home")[0])) == [[], ["1", "2"], ["1", "2", "Go on", "4"]]
    assert curtmap.stats("home").total.input_tokens == 36


def test_without_its_parent_a_copy_ends_at_the_first_pause():
    rollout([header(B), *PARENT, *typed("3"), *at(9, [reply("4")])], B)
    (fork,), _ = read("home")
    assert (texts(fork), copied(fork)) == (list("1234"), ["1", "2"])


@pytest.mark.parametrize("mark", [{}, {"subagent_history_start_ordinal": 6}])
def test_a_subagent_has_a_leader_and_only_its_own_turns(mark):
    source = {"subagent": {"thread_spawn": {"parent_thread_id": A}}}
    first = header(B, session_id=A, forked_from_id=A, source=source, agent_nickname="Ada", **mark)
    rollout(PARENT)
    rollout(numbered([first, *PARENT, reply("Mine"), count(5, 15)]), B)
    _, agent = read("home")[0]
    assert (agent["id"], agent["leaderId"], agent["swarmRole"]) == (B, A, "follower")
    assert (texts(agent), agent["title"]) == (["Mine"], "Ada")
    assert curtmap.stats("home").total.input_tokens == 15


def test_the_title_is_the_last_one_in_the_index_or_else_in_the_file():
    path = rollout([*FIRST, event("thread_name_updated", thread_name="Logged")])
    index = "home/session_index.jsonl"
    save(index, "junk")
    assert read("home")[0][0]["title"] == "Logged"
    save_lines(index, [{"id": A, "thread_name": "Old"}, {"id": A, "thread_name": "New"}, "{"])
    for given in ("home", DAY, path):
        (conversation,), notices = read(given)
        assert (conversation["title"], notices["indexUnreadable"]) == ("New", 1)


@pytest.mark.parametrize(("suffix", "pack"), [(".zst", zstandard.compress), (".gz", gzip.compress)])
def test_compressed_files_are_read_unless_a_plain_twin_exists(cli, suffix, pack):
    path = rollout(FIRST)
    packed = save(f"{path}{suffix}", pack(path.read_bytes()))
    rollout([*FIRST, user("5")])
    assert all_texts("home") == [list("12345")]
    path.unlink()
    assert all_texts("home") == all_texts(save("renamed", packed.read_bytes())) == [list("1234")]
    assert '"4"' in cli("jsonl", "-", stdin=packed.read_bytes()).stdout
    save(packed, packed.read_bytes()[:-9])
    assert cli("curt", "home", "-o", "out/").exit_code == 1


def test_a_renamed_file_may_have_a_bom_crlf_and_a_damaged_header():
    text = "\r\n".join(map(json.dumps, FIRST))
    assert read(save("a.txt", "\ufeff" + text))[0][0]["id"] == A
    (conversation,), notices = read(save("b.txt", text[:9] + text[30:].replace("}", "", 1)))
    assert (texts(conversation), notices["malformedLines"]) == (list("1234"), 1)


@pytest.mark.parametrize("given", ["home", "."])
def test_settings_and_credentials_are_never_opened(monkeypatch, given):
    rollout(FIRST)
    for secret in ("auth.json", "config.toml", "state_5.sqlite", "history.jsonl", "log/a.json"):
        save(f"home/{secret}", "{}")
    save("home/kept.curt", curt("Kept"))
    opened = set()
    monkeypatch.setattr(files, "open_binary", lambda p: opened.add(p.name) or p.open("rb"))
    found, notices = read(given)
    assert (len(found), notices["storeFilesUnread"], opened) == (2, 5, {name(), "kept.curt"})


def test_a_zip_of_a_hidden_home_is_read():
    rewind = rollout(continuing(A, 4, [user("5")]), f"{A}_{B}")
    entries = {f".codex/sessions/{p.name}": p.read_bytes() for p in (rollout(FIRST), rewind)}
    found, notices = read(save_zip("a.zip", entries | {".codex/auth.json": curt("Secret")}))
    assert (list(map(texts, found)), notices["storeFilesUnread"]) == ([list("125")], 1)


def test_other_formats_beside_rollouts_are_read():
    rollout(FIRST, folder="mixed")
    save("mixed/config.toml", "")
    save("mixed/other/a.json", curt("Other"))
    assert all_texts("mixed") == [["Other"], list("1234")]


def test_a_dead_link_fails_alone(cli):
    rollout(FIRST)
    Path(DAY, name(B)).symlink_to("nowhere")
    assert cli("curt", "home", "-o", "out/").exit_code != 0
    assert len(contents("out")) == 1


def test_an_archive_run_reads_only_the_threads_that_changed(cli, monkeypatch):
    loaded, read_lines = [], rollouts.read_lines
    monkeypatch.setattr(
        rollouts, "read_lines", lambda f, n: loaded.append(f.name) or read_lines(f, n)
    )

    def run():
        for path in Path("home").rglob("*.jsonl"):
            if path.stat().st_mtime > 1000:  # A file that has just changed is never skipped.
                os.utime(path, (1000, 1000))
        loaded.clear()
        assert cli("curt", "home", "-o", "out/").exit_code == 0
        return set(loaded)

    rewind = continuing(A, 4, [user("5"), reply("6")])
    rollout(FIRST)
    rollout(rewind, f"{A}_{B}")
    rollout([header(C), user("Other")], C)
    thread = {name(), name(f"{A}_{B}")}
    assert run() == {*thread, name(C)}
    assert run() == set()
    rollout([*FIRST, user("Abandoned")])
    assert run() == thread
    before = {c["id"]: c["messages"] for c in read("out")[0]}
    rollout([*rewind, user("7")], f"{A}_{B}")
    assert run() == thread
    after = {c["id"]: c["messages"] for c in read("out")[0]}
    assert (len(contents("out")), after[A][:-1], after[A][-1]["content"]) == (2, before[A], "7")
    save_lines("home/session_index.jsonl", [{"id": C, "thread_name": "Named"}])
    assert run() == {name(C)}


def test_other_programs_sessions_are_left_to_their_readers():
    first = {"type": "session", "version": 3, "id": "s"}
    said = {"type": "message", "id": "m", "message": {"role": "user", "content": "Claw"}}
    save("sessions/sessions.json", {"agent:main:main": {"sessionId": "s"}})
    save("sessions/s.jsonl.zst", zstandard.compress(save_lines("s", [first, said]).read_bytes()))
    (alone,), _ = read("sessions")
    rollout(FIRST, folder="sessions")
    found, _ = read("sessions")
    assert alone in found
    assert sorted(map(texts, found)) == [list("1234"), ["Claw"]]


@pytest.mark.parametrize("store", ["sessions", "2026/01"])
def test_another_store_beside_a_rollout_is_read_as_it_is_alone(store):
    save_lines(f"mine/{store}/claw.jsonl", [claw.header(id="claw"), claw.user("a")])
    save(f"mine/{store}/sessions.json", {"agent:main:main": {"sessionId": "claw", "label": "Rye"}})
    (alone,) = read(f"mine/{store}", keep_private=True)[0]
    rollout(FIRST, folder="mine")
    assert alone in read("mine", keep_private=True)[0]


def test_a_backup_of_a_home_that_is_filed_under_its_date_keeps_its_titles():
    rollout(FIRST, folder="backups/2026/01/archived_sessions")
    save_lines("backups/2026/01/session_index.jsonl", [{"id": A, "thread_name": "Rye"}])
    for path in ("backups", "backups/2026", "backups/2026/01"):
        assert [each["title"] for each in read(path)[0]] == ["Rye"]


def test_a_project_with_a_config_file_and_copied_sessions_is_no_home():
    rollout(FIRST, folder="project/sessions")
    save("project/config.toml", "")
    save("project/exports/a.json", curt("Hi"))
    assert len(read("project")[0]) == 2


def test_a_home_under_another_name_stays_unopened_before_its_first_session():
    Path("moved/sessions").mkdir(parents=True)
    for each in ("auth.json", "config.toml", "skills/a.json"):
        save(f"moved/{each}", {"messages": [{"role": "user", "content": "Secret"}]})
    found, notices = read("moved")
    assert (found, notices["storeFilesUnread"]) == ([], 3)
