"""What the manual says that a shared copy lacks, and what it says is not caught."""

import base64
import errno
import json
import os
import re
from pathlib import Path

import pytest

from tests.benchmarks.redaction import score
from tests.sharing.samples import CALL, KEY, WORD, shared
from tests.support import PNG, PNG_URI, ROOT, contents, curt, message, save, texts

pytestmark = pytest.mark.usefixtures("here")

UUID = "3f9c1b7e-52d4-4a86-9e0b-7c2d41a8f635"
HEX = UUID.replace("-", "")


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("api-key", KEY),
        ("password", f"password={WORD}"),
        ("private-key", "-----BEGIN " + f"PRIVATE KEY-----\n{HEX * 2}\n-----END PRIVATE KEY-----"),
        ("secret", f"token={WORD}"),
        ("email", "ada@mail.test"),
        ("user", "/home/marta/a"),
        ("text", "ACME"),
    ],
)
def test_each_kind_has_its_marker_and_its_notice_only_counts(cli, kind, text):
    result = cli("curt", save("a", curt(text, text)), "--redact-text", "acme")
    first, second = texts(json.loads(result.stdout)["conversation"])
    assert (re.findall(r"\[REDACTED:(.*?)\]", first), second) == ([f"{kind}:1"], first)
    stderr = re.sub(r".*\[ownTextUnmatched\]\n", "", result.stderr)
    assert re.fullmatch(r"note: [\w -]+ redacted: \d \[\w+Redacted\]\n", stderr)


@pytest.mark.parametrize(
    ("found", "value", "is_everywhere"),
    [
        ("password={}", "Qz7k2x", True),
        ("password={}", "Qz7k2", False),
        ("/home/{}/a", "inga", True),
        ("/home/{}/a", "ida", False),
    ],
)
def test_a_value_of_six_characters_or_a_user_of_four_goes_everywhere(found, value, is_everywhere):
    result = shared(curt(f"see {value} here", found.format(value), title=f"see {value} here"))
    before, named = texts(result)
    assert value not in named
    assert [value not in text for text in (before, result["title"])] == [is_everywhere] * 2


@pytest.mark.parametrize(
    "command",
    [
        *("curt", "vcon", "markdown", "html", "chatgpt", "jsonl", "openai", "csv"),
        *("list", "search here", "stats --by model"),
    ],
)
def test_the_flags_can_be_repeated_on_each_command(cli, command):
    text = "here Acme Zeta a@mail.test b@mail.test c@mail.test"
    reply = message(text, "assistant", thinking="here PONDER", model=text, tokens={"input": 1})
    save("a", curt(f"{text}\n\n{PNG_URI}", reply, title=text))
    flags = ["--redact-text", "acme", "--redact-text", "zeta", "--omit", "reasoning"]
    flags += ["--omit", "images", "--allow-text", "a@mail.test", "--allow-text", "b@mail.test"]
    result = cli(*command.split(), "a", *flags, *["--json"] * (command[:2] in ("li", "se", "st")))
    parts = ("Acme", "Zeta", "PONDER", PNG_URI, "a@mail.test", "b@mail.test", "c@mail.test")
    assert [part for part in parts if part in result.stdout] == ["a@mail.test", "b@mail.test"]


def test_a_call_whose_id_is_a_secret_stays_linked_to_its_result():
    call = message("", "assistant", toolCalls=[CALL | {"id": KEY}])
    asked, answered = shared(curt(call, message("a", "tool", toolCallId=KEY)))["messages"]
    assert KEY != asked["toolCalls"][0]["id"] == answered["toolCallId"]


@pytest.mark.parametrize("keep_private", [False, True])
def test_a_shared_copy_has_no_unseen_member_and_its_folder_only_if_asked(keep_private):
    turn = message(otherTexts=["unseen"], otherValues={"model": ["unseen"]})
    aside = [{"reason": "hidden", "value": "unseen"}]
    value = curt(turn, setAside=aside, cwd="/srv/shop", directories=["/srv/shop"])
    text = json.dumps(shared(value, keep_private=keep_private))
    assert ("unseen" in text, text.count("/srv/shop")) == (False, 2 * keep_private)


def test_the_file_is_named_after_redacting(cli):
    cli("curt", save("a", curt("a", title="Acme")), "-o", "out", "--redact-text", "acme")
    (name,) = contents("out")
    assert name == "2026-01-01 redacted-text-1 1-redacted.curt"


def test_the_paths_and_errors_in_the_report_are_redacted(cli):
    save("acme/in/a.curt", curt("a"))
    save("acme/in/b.curt", curt("b", id="b"))
    save("acme/in/notes.txt", "words")
    flags = ["-o", "acme/out", "--report", "report.json", "--redact-text", "acme"]
    cli("curt", "acme/in", *flags)
    report = json.loads(Path("report.json").read_bytes())
    paths = [item[key] for item in report["items"] for key in ("source", "output")]
    assert [path.startswith("[REDACTED:text") for path in paths + report["passedOver"]] == [
        True
    ] * 5


def test_an_error_of_writing_is_redacted_in_the_report(cli, monkeypatch):
    def replace(draft, path, original=os.replace):
        if "acme" in path.parts:
            raise PermissionError(errno.EACCES, "Permission denied")
        original(draft, path)

    monkeypatch.setattr(os, "replace", replace)
    cli("curt", save("a", curt("a")), "-o", "acme", "--report", "r.json", "--redact-text", "acme")
    (item,) = json.loads(Path("r.json").read_bytes())["items"]
    assert (item["error"].startswith("[REDACTED:text"), "denied" in item["error"]) == (True, True)


@pytest.mark.parametrize(
    "text",
    [
        "Ada Lovelace, +1 555 0100, 12 Mill Lane, db.shop.test",
        "data:image/png;base64," + base64.b64encode(PNG + KEY.encode()).decode(),
        f"I typed {WORD}",
        "password = form.password",
        f"{HEX} {UUID}",
        KEY.encode().hex(),
        " ".join(re.findall("...", KEY)),
        "set the cookie zq=a1b2",
        "ada@example.com /home/ubuntu/a",
    ],
)
def test_what_the_manual_says_is_not_caught_stays(text):
    assert texts(shared(curt(text))) == [text]


@pytest.mark.parametrize("value", [HEX, UUID])
def test_plain_digits_go_if_a_name_is_beside_them(value):
    assert value not in texts(shared(curt(f"API_KEY={value}")))[0]


def test_a_secret_that_only_another_conversation_names_stays(cli):
    save("in/a.curt", curt(f"password={WORD}", id="a"))
    save("in/b.curt", curt(WORD, id="b"))
    assert cli("curt", "in", "--stdout", "--redact").stdout.count(WORD) == 1


def test_a_think_tag_in_the_middle_of_a_reply_stays():
    text = "Write <think>this</think> first."
    assert texts(shared(curt(message(text, "assistant")), omit=["reasoning"])) == [text]


@pytest.mark.parametrize(
    ("maker", "row"),
    [("make_secrets", "the rules were written for"), ("make_other_secrets", "were studied")],
)
def test_the_manual_has_the_benchmarks_figures(tmp_path_factory, maker, row):
    scores = [score(maker, seed, "curt", tmp_path_factory.mktemp("a")) for seed in (101, 102, 103)]
    totals = [
        (sum(each[kind][0] for each in scores), sum(len(each[kind][1]) for each in scores))
        for kind in scores[0]
    ]
    (secrets, missed), (personal, left), (harmless, changed) = totals
    cells = [(secrets - missed, secrets), (personal - left, personal), (changed, harmless)]
    line = " | ".join([row, *(f"{part} of {whole}" for part, whole in cells)])
    assert line in (ROOT / "docs/sharing.md").read_text("utf-8")
