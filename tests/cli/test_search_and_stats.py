"""Search, stats, the selectors, dry runs and what a run prints."""

import json
import os
from pathlib import Path

import pytest

import curtmap
from tests.formats.openclaw.lines import file_store, header, reply, user
from tests.markers import needs_terminal
from tests.support import EXAMPLES, PNG_URI, TIME, contents, curt, message, run_process, save

DAY = 86_400_000


def snippets(text, value, **options):
    return [hit.snippet for hit in curtmap.search(text, save("a", value), **options)]


@pytest.mark.parametrize(
    ("wanted", "text"),
    [
        ("creme brulee", "CRÈME\n Brûlée"),
        ("crème", "cre\u0300me"),
        ("STRASSE", "Straße"),
        ("straße", "strasse"),
        ("lodz", "Łódź"),
        ("привет", "ПРИВЕТ"),
        ("世界", "你好世界"),
        ("oeuvre", "Œuvre"),
        ("office", "o\ufb03ce"),
        ("office", "of\ufb01ce"),
        ("office", "o\ufb00ice"),
        ("wait...", "Wait…"),
        ("WAIT…", "wait…"),
        ("acme™", "Acme™"),
        ("ｶﾞｷﾞ", "ｶﾞｷﾞ"),
        ("½", "½"),
        ("احمد", "أَحمد"),
        ('a.b "c"', 'a.b "c"'),
    ],
)
def test_search_ignores_case_and_accents(here, wanted, text):
    assert snippets(wanted, curt(text, "aXb c")) == [" ".join(text.split())]


def test_search_looks_everywhere_but_in_images(here):
    calls = [{"name": "sh", "arguments": json.dumps({"a": "x\ncafé"})}]
    value = curt(message("", thinking="cafe"), message("", toolCalls=calls), PNG_URI, title="Café")
    assert snippets("cafe", value) == ["Café", "cafe", "sh x café"]
    assert snippets(r"^sh x\sCAFE$", value, regex=True) == ["sh x café"]
    assert snippets("base64", value) == []


def test_a_regex_ignores_separate_accents_but_keeps_its_ranges(here):
    text = "e\u0301te\u0301 cafe\u0301 noir, then"
    (hit,) = curtmap.search(r"café\snoir", save("a", curt(text)), regex=True)
    assert hit.snippet[slice(*hit.span)] == "cafe\u0301 noir"
    for pattern in ("[à-ÿ]", "[é-ā]", r"\é"):
        assert snippets(pattern, curt("plain", "é"), regex=True) == ["é"]


@pytest.mark.parametrize("pattern", ["a{99999999999999}", "(?a)(?u)x", "(" * 2000], ids=len)
def test_any_wrong_regex_is_a_usage_error(cli, pattern):
    assert cli("search", "--regex", pattern, save("a", curt("x"))).exit_code == 2


def test_search_prints_the_newest_first_with_an_id_that_selects(cli):
    for number in (1, 3, 2):
        text = f"{'word ' * 50}needle\x1b {'word ' * 50}"
        save(f"in/{number}", curt(text, id=f"c{number}", updatedAt=TIME + number))
    hits = json.loads(cli("search", "needle", "in", "--json").stdout)
    assert [hit["id"] for hit in hits] == ["c3", "c2", "c1"]
    assert " ".join(hits[0]) == "id title source messageId role timestamp snippet"
    first, second, *_ = cli("search", "needle", "in").stdout.splitlines()
    assert second.startswith("  user: …word ")
    assert "needle\\x1b" in second
    assert '"c3"' in cli("curt", "in", "--session", first.split()[0]).stdout
    assert (
        cli("search", "none", "in", "--json").output,
        cli("search", "none", "in").exit_code,
    ) == ("[]\n", 0)
    assert cli("search", "(", "in", "--regex").exit_code == 2


@needs_terminal
@pytest.mark.parametrize(
    ("arguments", "mark"), [(["search", "eggs"], "\x1b[1;31meggs"), (["stats"], "█")]
)
def test_a_terminal_gets_highlights_and_bars(monkeypatch, arguments, mark):
    monkeypatch.delenv("NO_COLOR", raising=False)
    ours, theirs = os.openpty()
    run_process(*arguments, EXAMPLES / "eggs.curt", stdout=theirs)
    assert mark in os.read(ours, 4096).decode()
    os.close(ours)
    os.close(theirs)
    assert mark not in run_process(*arguments, EXAMPLES / "eggs.curt").stdout


def answer(id_, day=0, **members):
    tokens = {"input": 1, "cacheRead": 2, "cacheWrite": 3, "output": 4}
    return message("", "assistant", id=id_, timestamp=TIME + day * DAY, tokens=tokens, **members)


def test_stats_sums_by_each_messages_own_time_model_and_tools(cli):
    calls = [{"name": "a"}, {"name": "b"}]
    save("a", curt("q", answer("1", model="x", cost=0.5), answer("2", 40, toolCalls=calls)))

    def rows(by):
        found = json.loads(cli("stats", "a", "--by", by, "--json").stdout)["rows"]
        return [(row["key"], row["messages"], row["tokens"], row["cost"]) for row in found]

    assert rows("month") == [("2026-01", 2, 10, 0.5), ("2026-02", 1, 10, None)]
    assert rows("day")[1][0] == "2026-02-10"
    assert rows("model") == [("x", 1, 10, 0.5), (None, 2, 10, None)]
    assert rows("conversation") == [("conv_1", 3, 20, 0.5)]
    assert rows("tool") == [("a", 1, 5, None), ("b", 1, 5, None)]
    *_, total, last = cli("stats", "a").stdout.splitlines()
    assert total.split() == ["total", "1", "3", "2", "10", "8", "20", "0.5000"]
    assert last.startswith("1 reply has no recorded cost")


def test_a_copied_reply_counts_once_and_a_recurring_id_twice(cli):
    save("in/0", curt(answer("new", 5, copiedFrom={"messageId": "m1"}), id="marked"))
    save("in/a", curt(answer("m1"), id="a"))
    save("in/b", curt(answer("m1"), answer("m2"), id="fork"))
    save("in/c", curt(answer("m1", 1), id="unrelated"))
    assert curtmap.stats("in", jobs=2).total.tokens == 30
    assert " 30 " in cli("list", "in").stdout.splitlines()[-1]
    assert curtmap.stats(["in/a", "in/a", "in/b"]).total.conversations == 2


def test_an_openclaw_fork_counts_its_parents_replies_once(here):
    shared = [user("q"), reply("a", usage={"input": 5, "totalTokens": 5})]
    file_store("s", {"a.jsonl": [header("a"), *shared], "b.jsonl": [header("b"), *shared]})
    assert curtmap.stats("s").total.tokens == 5
    redacting = curtmap.Options(redact=True)
    assert curtmap.stats("s", options=redacting).total.tokens == 5
    curtmap.convert("s", "curt", "shared", options=redacting)
    assert curtmap.stats(["s", "shared"]).total.tokens == 5


def test_an_estimate_is_apart_from_the_recorded_cost(cli):
    save("a", curt(answer("1", model="gpt-4o"), answer("2", model="no such model")))
    total = json.loads(cli("stats", "a", "--estimate", "--json").stdout)["total"]
    assert (total["cost"], 0 < total["estimatedCost"] < 0.001) == (None, True)


@pytest.mark.parametrize(
    ("flags", "ids"),
    [
        (["--until", "2026-01"], ["x_jan"]),
        (["--until", "2026-01-31"], ["x_jan"]),
        (["--until", "2026-01-31T00:00"], []),
        (["--since", "2026-02"], ["0123456789"]),
        (["--match", "CAFE"], ["x_jan"]),
        (["--session", "jan"], ["x_jan"]),
        (["--session", "2026-01-01 eggs 23456789-2.curt"], ["0123456789"]),
    ],
)
def test_selectors(cli, flags, ids):
    save("in/a", curt("café", id="x_jan", updatedAt=TIME + 31 * DAY - 1))
    save("in/b", curt("tea", id="0123456789", updatedAt=TIME + 31 * DAY))
    assert [row["id"] for row in json.loads(cli("list", "in", "--json", *flags).stdout)] == ids


@pytest.mark.parametrize(
    ("to", "output"), [("curt", "o/d"), ("curt", "o/a.zip"), ("curt", "o/a.curt"), ("csv", "o/d")]
)
def test_a_dry_run_tells_what_a_real_one_does_and_writes_nothing(cli, to, output, temporary_home):
    def everything():
        files = [*Path("o").rglob("*"), *temporary_home.rglob("*")]
        return {path: path.is_file() and path.read_bytes() for path in files}

    for value in (curt("a"), curt("a", "b", title="Ham")):
        before = everything()
        dry = cli(to, save("a", value), "-o", output, "--dry-run", "--report", "dry.json")
        assert everything() == before
        cli(to, "a", "-o", output, "--report", "real.json")
        assert output in dry.stdout.replace(os.sep, "/")
        assert Path("dry.json").read_bytes() == Path("real.json").read_bytes()


def test_losses_come_first_and_routine_notes_share_a_line(cli):
    arguments = ["jsonl", EXAMPLES / "openclaw", "-o", "out"]
    short, long = cli(*arguments).stderr.splitlines(), cli(*arguments, "-v").stderr.splitlines()
    assert short[0].startswith("lost: ")
    assert "skippedBranches 1" in short[-2]
    assert "note: messages on abandoned branches left out: 1 [skippedBranches]" in long
    assert contents("out")


def test_help_groups_commands_and_flags(cli):
    assert all(f"\n{heading}:\n" in cli("--help").stdout for heading in ("Write", "Look", "Check"))
    assert "\nShare:\n  --" in cli("vcon", "--help").stdout
