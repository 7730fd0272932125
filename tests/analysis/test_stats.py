"""The rows of `stats`, and the messages that dates select."""

import json

import pytest

from tests.support import TIME, curt, message, save

DAY, HOUR = 86_400_000, 3_600_000


def reply(id_, time, tokens, model="m"):
    return message("a", "assistant", id=id_, timestamp=time, model=model, tokens={"input": tokens})


@pytest.fixture
def stats(cli):
    late = reply("b", TIME + 31 * DAY - HOUR, 20)  # On 31 January, at 23:00 UTC.
    shop = {"cwd": "/src/shop", "sourceFormat": "codex"}
    save("in/a.curt", curt(reply("a", TIME, 1), late, reply("c", TIME + 40 * DAY, 300), **shop))
    save("in/b.curt", curt(reply("d", TIME, 4000, "gpt-5"), id="other"))

    def run(*flags):
        return json.loads(cli("stats", "in", "--json", *flags).stdout)

    return run


def tokens(found):
    return [(row["key"], row["tokens"]) for row in found["rows"]]


@pytest.mark.parametrize(
    ("flags", "rows"),
    [
        (["--by", "project"], [("(unknown)", 4000), ("shop", 321)]),
        (["--by", "agent"], [("(unknown)", 4000), ("codex", 321)]),
        (["--by", "week"], [("2026-W01", 4001), ("2026-W05", 20), ("2026-W07", 300)]),
        ([], [("2026-01", 4021), ("2026-02", 300)]),
        (["--timezone", "Asia/Tokyo"], [("2026-01", 4001), ("2026-02", 320)]),
        (["--since", "2026-01", "--until", "2026-01"], [("2026-01", 4021)]),
        (["--during", "2026-02", "--timezone", "Asia/Tokyo"], [("2026-02", 320)]),
        (["--during", "2026-02", "--by", "conversation"], [("conv_1", 300)]),
    ],
)
def test_the_rows(stats, flags, rows):
    found = stats(*flags)
    assert tokens(found) == rows
    assert found["total"]["tokens"] == sum(count for _, count in rows)


def test_rows_can_be_divided(stats, cli):
    rows = stats("--by", "project", "--by", "month")["rows"]
    assert [
        (row["key"], row["secondKey"], row["tokens"], row["conversations"]) for row in rows
    ] == [
        ("(unknown)", "2026-01", 4000, 1),
        ("shop", "2026-01", 21, 1),
        ("shop", "2026-02", 300, 1),
    ]
    table = cli("stats", "in", "--by", "project", "--by", "month").stdout
    assert table.splitlines()[2].split()[:3] == ["shop", "2026-01", "1"]


def test_the_models_without_a_price_are_named(stats, cli):
    assert stats("--estimate")["modelsWithoutPrice"] == ["m"]
    assert "no price is known for m\n" in cli("stats", "in", "--estimate").stdout


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--timezone", "Mars"], "Europe/Berlin"),
        (["--timezone", "../x"], "Europe/Berlin"),
        (["--by", "day", "--by", "day"], "two different"),
    ],
)
def test_a_wrong_flag_names_the_valid_forms(stats, cli, flags, words):
    result = cli("stats", "in", *flags)
    assert (result.exit_code, words in result.stderr) == (2, True)
