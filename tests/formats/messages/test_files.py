"""Which files are message lists, and what repeated runs make of them."""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import curtmap
from curtmap import registry
from curtmap.errors import InputError
from tests.support import contents, curt, read, save, save_lines, texts

pytestmark = pytest.mark.usefixtures("here")


def bare(*said):
    return [{"role": ("user", "assistant")[i % 2], "content": text} for i, text in enumerate(said)]


def openai(*said):
    return {"messages": bare(*said)}


def sharegpt(*said):
    return {"conversations": [{"from": "human", "value": text} for text in said], "id": "same"}


def as_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def all_texts(path, **options):
    return list(map(texts, read(path, **options)[0]))


@pytest.mark.parametrize("row", [bare, openai, sharegpt])
@pytest.mark.parametrize("spell", [as_lines, json.dumps, lambda rows: json.dumps(rows, indent=1)])
@pytest.mark.parametrize("first", [("a", "b"), ()])
def test_every_row_of_an_array_or_of_lines_is_read(row, spell, first):
    text = spell([row(*first), row("c"), row("d")])
    save("in/plain", text)
    save("in/packed.gz", gzip.compress(("\ufeff" + text.replace("\n", "\r\n")).encode()))
    expected = [["a", "b"]] * bool(first) + [["c"], ["d"]]
    assert all_texts("in") == expected * 2
    assert all_texts("in/plain", from_format="messages") == expected


@pytest.mark.parametrize("row", [bare, openai, sharegpt])
@pytest.mark.parametrize("indent", [None, 1])
def test_one_row_is_one_conversation_and_a_failure_if_it_is_cut(row, indent):
    text = json.dumps(row("a", "b"), indent=indent)
    assert all_texts(save("in/a.json", text).parent) == [["a", "b"]]
    save("in/cut.json", text[:-12])
    report = curtmap.convert("in", "curt", "out")
    assert (report.converted, report.failed) == (1, 1)


@pytest.mark.parametrize("row", [bare, openai, sharegpt])
@pytest.mark.parametrize("bad", ['{"conversations": [{"from": "hu', '{"other": 1}', "7"])
def test_a_bad_line_fails_alone(row, bad):
    report = curtmap.convert(save_lines("a.jsonl", [row("a"), bad, row("b")]), "curt", "out")
    assert (report.converted, report.failed) == (2, 1)


def test_a_message_a_line_is_read_only_if_the_file_is_named():
    path = save_lines("in/log.jsonl", [*bare("a", "b"), '{"role": "us'])
    report = curtmap.convert(path, "curt", "out")
    assert (all_texts("out"), report.failed) == ([["a", "b"]], 1)
    assert curtmap.convert("in", "curt", "other").counts == {"passedOver": 1}


OTHERS = {
    "a bare .curt conversation": curt("a")["conversation"],
    "OpenCode": {"info": {}, "messages": [{"info": {"role": "user"}, "parts": []}]},
    "Gemini CLI": {"sessionId": "s", "projectHash": "h"} | openai("a"),
    "Hermes": {"source": "cli", "started_at": 1} | openai("a"),
    "Open WebUI": {"history": {}, "models": []} | openai("a"),
    "Grok": {"conversations": [{"conversation": {}, "responses": [{"response": {}}]}]},
    "translations": {"messages": [{"id": "ok", "value": "OK"}]},
    "payments": [{"from": "Robin", "value": 3}],
    "a table": [[1, 2], [3, 4]],
}


@pytest.mark.parametrize("value", OTHERS.values(), ids=OTHERS)
@pytest.mark.parametrize(
    "spell", [json.dumps, lambda v: json.dumps([v]), lambda v: as_lines([v, v])]
)
def test_other_programs_files_are_not_claimed(value, spell):
    save("in/a.json", spell(value))
    save("in/b.json", openai("b"))
    report = curtmap.convert("in", "curt", "out", options=curtmap.Options(from_format="messages"))
    assert (report.converted, report.counts["passedOver"]) == (1, 1)


def test_the_refusal_of_a_look_alike_names_the_way_out():
    path = save("a.json", curt("a")["conversation"])
    with pytest.raises(InputError, match="--from messages"):
        read(path)
    assert all_texts(path, from_format="messages") == [["a"]]


def test_a_plug_in_is_asked_first(monkeypatch):
    reader = "curtmap.formats.messages.reader:READER"
    plug_in = curtmap.Format(name="acme", title="Acme", reader=reader, keys=("messages",))
    monkeypatch.setattr(registry, "plug_ins", lambda: [plug_in])
    assert [format_.name for format_ in registry.readable()][-2:] == ["acme", "messages"]


@pytest.mark.parametrize("arguments", ["a.curt", "a.jsonl --from messages"])
def test_a_run_that_needs_no_plug_in_does_not_look_for_any(arguments):
    save("a.curt", curt("a"))
    save_lines("a.jsonl", [openai("a")])
    code = (
        "import atexit; from curtmap import registry, cli;"
        "atexit.register(lambda: print(registry.plug_ins.cache_info().misses)); cli.main()"
    )
    command = [sys.executable, "-c", code, "jsonl", "-q", *arguments.split()]
    assert subprocess.check_output(command, text=True).splitlines()[1:] == ["0"]


@pytest.mark.parametrize("target", ["curt", "vcon", "markdown"])
def test_an_archive_has_each_row_once_however_the_file_changes(target):
    rows = [openai("a", "b"), openai("a", "b", "c"), openai("a"), openai("a")]
    rows += [sharegpt("a"), sharegpt("a", "b"), openai("a") | {"system": "Rules"}]
    curtmap.convert(save_lines("a.jsonl", rows), target, "out")
    before = contents("out")
    assert len(before) == len(rows)
    padded = {"tools": None, "messages": [turn | {"name": None} for turn in bare("a", "b")]}
    changed = [openai("new"), *reversed(rows[2:]), padded, bare("a", "b", "c")]
    curtmap.convert(save("renamed.json", changed[:1] + changed[2:]), target, "out")
    after = contents("out")
    assert (len(after), before.items() <= after.items()) == (len(rows) + 1, True)


def test_an_unchanged_file_is_not_read_again(cli, monkeypatch):
    os.utime(save_lines("in/a.jsonl", [openai("a"), openai("b")]), (1, 1))
    cli("curt", "in", "-o", "out")
    monkeypatch.setattr("curtmap.formats.messages.reader.row_to_curt", None)
    assert cli("curt", "in", "-o", "out").exit_code == 0
    assert cli("curt", "in", "-o", "out", "--full").exit_code == 1


@pytest.mark.parametrize("output", ["lines.jsonl", "folder", "lines.zip"])
@pytest.mark.parametrize("flags", [(), ("--from", "jsonl"), ("--from", "openai")])
def test_our_own_lines_read_back(cli, output, flags):
    save("a.curt", curt("<think>a</think>\u2028", "", "b"))
    cli("jsonl", "a.curt", "-o", output)
    assert cli("jsonl", output, *flags).stdout == cli("jsonl", "a.curt").stdout


def test_nightly_runs_do_not_feed_on_our_own_lines(cli):
    save_lines("in/conversations.jsonl", [openai("theirs", "reply")])
    for night in range(1, 4):
        save("in/a.curt", curt(*"abc"[:night]))
        cli("jsonl", "in", "-o", "in")
        cli("openai", "in", "-o", "in/lines")
        cli("jsonl", "in", "-o", "exports")
        result = cli("curt", "in", "exports", "-o", "archive")
        assert (result.exit_code, "ownBundles" in result.stderr) == (0, True)
        assert len(contents("archive")) == 2
        assert len(Path("in/conversations-2.jsonl").read_bytes().splitlines()) == 2
    assert cli("jsonl", "exports", "-o", "exports").exit_code == 1
