"""Shared copies, from the command line to the files and the report."""

import json
from base64 import b64encode
from pathlib import Path

import pytest

import curtmap
from tests.sharing.samples import CALL, KEY, WORD, shared
from tests.support import PNG_URI, contents, curt, message, read, save, texts, vcon_of


def test_a_value_goes_wherever_it_is_and_keeps_one_marker(here):
    arguments = json.dumps({"password": WORD, "pin": 1234, "argv": ["--token", WORD[::-1]]})
    value = curt(
        message(f"It was {WORD}.", thinking=WORD, toolCalls=[CALL | {"arguments": arguments}]),
        message(f"/home/marta/a {WORD[::-1]}", "tool", toolCallId="call_1", odd={KEY: [KEY]}),
        "marta, not martata",
        title=KEY,
    )
    result = shared(value)
    assert not any(text in json.dumps(result) for text in (KEY, WORD, WORD[::-1], "/marta"))
    first, second, third = result["messages"]
    assert first["content"] == f"It was {first['thinking']}."
    assert first["toolCalls"][0]["id"] == second["toolCallId"] == "call_1"
    assert third["content"] == "[REDACTED:user:1], not martata"


def test_a_title_that_was_cut_within_a_secret_loses_that_part(here):
    assert (
        shared(curt(f"use {KEY}", title=f"use {KEY[:20]}…"))["title"] == "use [REDACTED:api-key:1]"
    )


def test_own_text_goes_and_allowed_text_and_images_stay(here):
    value = curt(message(f"USER Acme a@mail.test b@mail.test\n\n{PNG_URI}"))
    result = shared(
        value,
        redact=False,
        redact_text=["acme", "user", PNG_URI[-8:-4]],
        allow_text=["a@mail.test"],
    )
    assert result["messages"][0]["role"] == "user"
    assert texts(result) == [
        f"[REDACTED:text:1] [REDACTED:text:2] a@mail.test [REDACTED:email:1]\n\n{PNG_URI}"
    ]


def test_redacting_again_changes_nothing(here):
    once = shared(curt(f"{KEY} password={WORD}", leaderId="boss"))
    assert (once["id"], once["leaderId"]) == ("conv_1-redacted", "boss-redacted")
    assert shared(curt() | {"conversation": once}) == once


@pytest.mark.parametrize(
    ("what", "gone"), [("tools", "call_1"), ("reasoning", "thought"), ("images", "data:image")]
)
def test_omit_leaves_out_just_that(here, what, gone):
    value = curt(
        message(f"look\n\n{PNG_URI}"),
        message("said", "assistant", thinking="thought", toolCalls=[CALL]),
        message("output", "tool", toolCallId="call_1"),
    )
    text = json.dumps(shared(value, redact=False, omit=[what]))
    parts = ("call_1", "thought", "data:image", "look", "said")
    assert [part for part in parts if part not in text] == [gone]


def test_a_secret_that_only_an_omitted_output_names_is_still_removed(here):
    value = curt(message(f"DB_PASSWORD={WORD}", "tool"), message(WORD, "assistant"))
    assert texts(shared(value, omit=["tools"])) == ["[REDACTED:password:1]"]


@pytest.mark.parametrize("to", ["curt", "vcon", "markdown", "html"])
def test_a_shared_copy_spares_the_original_and_a_stricter_run_replaces_it(cli, to):
    save("a", curt(f"{KEY} Acme", title="Acme"))
    cli(to, "a", save("b", curt("b", id="b")), "-o", "out")  # Two pages link to their index.
    original = contents("out")
    original.pop("index.html", None)
    cli(to, "a", "-o", "out", "--redact")
    cli(to, "a", "-o", "out", "--redact-text", "acme")
    (copy,) = (i for i in contents("out").items() - original.items() if "index" not in i[0])
    assert "acme" not in str(copy).lower()
    assert original.items() < contents("out").items()


def test_names_notices_errors_and_the_report_hold_nothing(cli):
    (item,) = curtmap.convert(save("a", curt(KEY, title=KEY)), "curt", "home/marta/in").items
    save(item.output.with_name("bad.curt"), curt(message(timestamp=KEY)))
    save(item.output.with_name("b.vcon"), vcon_of(curt("b", id="b")) | {KEY: 1})
    flags = ["--redact", "--redact-text", "marta"]
    result = cli("html", "home/marta/in", "-o", "out", "--report", "r.json", *flags)
    listed = cli("list", "home/marta/in", "--json", *flags)
    everything = (result.output + listed.output + Path("r.json").read_text("utf-8")).lower()
    assert "keysredacted" in everything
    assert not any(text in everything for text in (KEY[4:30].lower(), "marta"))


def test_a_shared_vcon_points_to_its_original_and_reads_back_whole(cli):
    value = curt(message(KEY, thinking="thought"))
    vcon = json.loads(cli("vcon", save("a", vcon_of(value)), "--redact").stdout)
    assert vcon["uuid"] != vcon["redacted_from"]["uuid"] == vcon_of(value)["uuid"]
    assert cli("validate", save("b", vcon)).exit_code == 0
    assert read("b")[0] == [shared(value)]


def test_a_vcon_of_another_program_gives_only_its_text(cli):
    uuid = "019b76da-a800-8000-8000-00000000e665"
    dialog = [{"type": "text", "body": KEY, "parties": [0]}, {"type": "recording", "body": "AAAA"}]
    given = save("a", {"uuid": uuid, "parties": [{"tel": "+1555"}], "dialog": dialog})
    text = cli("vcon", given, "--redact").stdout
    assert json.loads(text)["redacted_from"]["uuid"] == uuid
    assert not any(part in text for part in (KEY, "+1555", "AAAA"))


@pytest.mark.parametrize("start", ["", "data:text/plain;charset=utf-8;base64,"])
@pytest.mark.parametrize("text", [f"the key is {KEY}", "a note on Acme's plans"])
def test_an_attached_text_in_base64_goes_if_it_has_a_secret(here, start, text):
    urls = [start + b64encode(each.encode()).decode() for each in (text, "a recipe for eggs")]
    value = curt(message("See", attachments=[{"name": "a.txt", "url": url} for url in urls]))
    secret, harmless = shared(value, redact_text=["acme"])["messages"][0]["attachments"]
    assert secret["url"].startswith(f"{start}[REDACTED:")
    assert harmless["url"] == urls[1]
