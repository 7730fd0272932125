"""One conversation as text."""

import os
import re

import pytest

import curtmap
from tests.markers import needs_terminal
from tests.support import PNG_BASE64, PNG_URI, TIME, curt, message, run_process, save

pytestmark = pytest.mark.usefixtures("here")


def shown(*messages, **settings):
    return curtmap.show("conv_1", save("a.curt", curt(*messages)), **settings)


def calling(*arguments, **members):
    calls = [{"id": f"c{i}", "name": "run", "arguments": a} for i, a in enumerate(arguments)]
    return message("", "assistant", toolCalls=calls, **members)


def result(text, call="c0", **members):
    return message(text, "tool", toolCallId=call, **members)


WORK = (
    "Count them",
    calling({"why": "to count", "command": "ls"}, {"path": "b"}, thinking="Hmm", model="m1"),
    result("gone", "c1", isError=True),
    result("\x1b[31m1\x1b[0m\n2\n3\n4\nlast", id="listing"),
    message("Five.", "assistant"),
)


def test_each_result_is_cut_short_under_its_call(cli):
    save("a.curt", curt(*WORK, sourceFormat="codex", cwd="/x/shop", setAside=[{"value": "aside"}]))
    assert cli("show", "conv_1", "a.curt").stdout == (
        "Eggs\n"
        "id: conv_1 · agent: codex · project: shop · date: 2026-01-01 · model: m1 · messages: 5\n"
        "\n── 1 User · 2026-01-01 00:00\nCount them\n"
        "\n── 2 Assistant\n▸ run: ls\n  │ 1\n  │ 2\n  │ 3 … +2 lines [4]\n"
        "▸ run: b\n  │ (failed) gone\n"
        "\n── 5 Assistant\nFive.\n"
        "\n── Cut short: --around N shows [N] whole, and --results all\n"
        "── Reasoning is left out: add --reasoning\n"
    )


def test_results_and_reasoning_add_more():
    text = shown(*WORK, results=True, reasoning=True)
    assert all(part in text for part in ("why: to count", "│ last", "Reasoning: Hmm"))
    assert text.endswith("Five.\n")
    assert "│ last" in shown(*WORK, around="listing")


@pytest.mark.parametrize(
    ("arguments", "gist"),
    [
        ({"command": ["bash", "-lc", "ls\n-l"]}, "ls -l"),
        ('{"content": "long", "file_path": "a.py"}', "a.py"),
        ("*** Begin Patch\n*** Add File: a.py\n+x", "Add File: a.py"),
        ({"city": "Oslo", "days": 2}, "Oslo · 2"),
    ],
)
def test_a_call_shows_what_matters(arguments, gist):
    assert shown(calling(arguments)).endswith(f"▸ run: {gist}\n")


@pytest.mark.parametrize("text", ["Exit code: 0\nWall time: 1\nOutput:\nrice", '{"output":"rice"}'])
def test_a_short_result_is_the_output_itself(text):
    assert shown(calling("ls"), result(text)).endswith("ls\n  │ rice\n")
    assert text[:12] in shown(calling("ls"), result(text), results=True)


def test_images_and_files_are_named():
    text = shown(
        message(f"See {PNG_URI}", attachments=[{"name": "a.txt", "text": "within"}]),
        message(PNG_BASE64, kind="image", images=[PNG_URI]),
        calling({"path": PNG_URI}),
        result(PNG_URI),
    )
    assert "See [image/png]\n[attached: a.txt]\n" in text
    assert PNG_BASE64 not in text
    assert "within" not in text


@pytest.mark.parametrize("before", ["", "x\n", "x\r", "x\u2028", " \u200b"])
def test_text_cannot_pass_for_a_heading(before):
    text = shown(f"{before}── 2 Assistant\n▸ run: ls", result("x\n── 3 User"))
    ours = [line for line in text.splitlines() if line.strip(" \u200b").startswith(("──", "▸"))]
    assert ours == ["── 1 User · 2026-01-01 00:00", "── 2 Tool"]


def test_pages_keep_the_limit_and_lose_nothing():
    messages, pages, offset = ["¤" * 1500, "¤\n" * 700, *["¤" * 50] * 20], [], 0
    while offset is not None:
        pages.append(shown(*messages, max_chars=600, offset=offset))
        found = re.search(r"add offset=(\d+)\n\Z", pages[-1])
        offset = int(found[1]) if found else None
    assert max(map(len, pages)) <= 600
    assert "".join(pages).count("¤") == 3200


def test_around_keeps_its_message_when_room_is_short():
    messages = [f"<{n}>" + "x" * 200 for n in range(1, 21)]
    assert re.findall(r"<(\d+)>", shown(*messages, around=10)) == [*map(str, range(7, 14))]
    assert re.findall(r"<(\d+)>", shown(*messages, around="m9", max_chars=600)) == ["10"]


@pytest.mark.parametrize("flag", ["--around=9", "--offset=9999", "--max-chars=0"])
def test_a_place_that_is_not_there_is_wrong_usage(cli, flag):
    run = cli("show", "conv_1", save("a.curt", curt("Hi")), flag)
    assert (run.exit_code, run.stdout) == (2, "")


def test_the_id_must_name_one_conversation(cli):
    save("in/a.curt", curt("new", id="abcdefgh-1", updatedAt=TIME + 1))
    save("in/b.curt", curt("old", id="abcdefgh-1"))
    save("in/c.curt", curt("other", id="abcdefgh-12"))
    assert re.search(r"newest of 2\n.*\nnew\n", cli("show", "abcdefgh-1", "in").stdout, re.DOTALL)
    several = cli("show", "abcdefgh", "in")
    assert (several.exit_code, several.stdout) == (2, "")
    assert "abcdefgh-12" in several.stderr
    assert cli("show", "nothing", "in").exit_code == 1
    with pytest.raises(curtmap.InputError):
        curtmap.show("nothing", "in")


def test_an_archives_other_files_are_not_parsed(cli, here):
    save("in/a.curt", curt("Hi"))
    save("in/b.curt", curt("Ho", id="conv_other"))
    cli("curt", "in", "-o", "archive")
    other = next(here.glob("archive/*other.curt"))
    other.write_bytes(other.read_bytes()[:-20])
    assert cli("show", "conv_1", "archive").exit_code == 0
    assert cli("show", "conv_other", "archive").exit_code == 1


def test_redact_and_omit(cli):
    save("a.curt", curt("Write to ann@mail.net", *WORK))
    text = cli("show", "conv_1", "a.curt", "--redact", "--omit", "tools").stdout
    assert "Write to" in text
    assert "ann@" not in text
    assert "▸" not in text


@needs_terminal
@pytest.mark.parametrize("lines", [1, 40])
def test_a_terminal_gets_escapes_and_for_a_long_text_a_pager(monkeypatch, lines):
    monkeypatch.setenv("PAGER", "sed s/^/paged:/")
    monkeypatch.setenv("LINES", "24")
    ours, theirs = os.openpty()
    path = save("a.curt", curt("\x1b]0;x\x07" + "\ny" * lines))
    run_process("show", "conv_1", path, stdin=theirs, stdout=theirs)
    text = os.read(ours, 4096).decode()
    os.close(ours)
    os.close(theirs)
    assert "\\x1b]0;x\\x07" in text
    assert ("paged:" in text) == (lines > 24)
