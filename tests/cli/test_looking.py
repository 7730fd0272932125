"""The commands that convert nothing: list, validate and verify."""

import json

import pytest

from tests.support import EXAMPLES, curt, message, save, vcon_of


def test_list_sums_tokens_and_cost_and_marks_likely_duplicates(cli):
    turn = message(tokens={"input": 1, "output": 2}, cost=0.25, model="small")
    save("in/a.curt", curt(turn, turn, id="a"))
    save("in/b.curt", curt(turn, turn, id="b", title="EGGS "))
    _, first, second, total = (
        " ".join(row.split()) for row in cli("list", "in").stdout.splitlines()
    )
    assert first == "a 2026-01-01 Eggs 2 small 6 0.5000"
    assert second.endswith("likely duplicate of a")
    assert total == "total 2 conversations 4 6 0.5000 copied replies counted once"
    rows = json.loads(cli("list", "in", "--json").stdout)
    assert [(row["id"], row["duplicateOf"]) for row in rows] == [("a", None), ("b", "a")]


def test_list_goes_on_past_a_bad_file(cli):
    result = cli("list", save("a.curt", "{"), save("b.curt", curt()))
    assert (result.exit_code, "Eggs" in result.stdout, result.stderr[:7]) == (1, True, "a.curt:")


@pytest.mark.parametrize("command", [["list"], ["list", "--json"], ["verify"], ["validate"]])
def test_no_control_character_reaches_the_terminal(cli, command):
    hostile = "\x1b]0;x\x07\x9b2J\u202e\r\ud83d"
    save("in/a.curt", curt(id=hostile, title=hostile, model=hostile))
    save("in/b.curt", curt(createdAt=hostile))
    result = cli(*command, "in")
    assert "b.curt" in result.output
    assert result.output.replace("\n", "").isprintable()


def test_validate_holds_curt_to_the_three_rules_only(cli):
    result = cli("validate", save("a.curt", curt(model=5)), save("b.curt", curt(id=5)))
    assert result.stdout.splitlines() == [
        "a.curt: valid",
        "b.curt: $.conversation.id: expected a string, got 5",
        "1/2 valid.",
    ]
    assert result.exit_code == 1


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"vcon": "0.4.0"}, "--any-version"),
        ({"created_at": "2026-01-01T00:00:00"}, "$.created_at: expected a valid date-time"),
        ({"parties": []}, "$.dialog[0].parties[0]: index out of range"),
        ({"critical": ["x"]}, "$.critical[0]: a critical extension must also be listed"),
        ({"sessions": []}, "$.sessions: expected at least 1 item"),
        ({"attachments": [{}]}, "$.attachments[0]: 'start' is a required property"),
        ({"analysis": [{"type": "a", "vendor": "b", "analysis": 0}]}, "cannot refer to itself"),
    ],
)
def test_validate_lists_the_faults_of_a_vcon(cli, change, fault):
    vcon = vcon_of(curt("a"))
    assert cli("validate", save("a.vcon", vcon)).exit_code == 0
    result = cli("validate", save("a.vcon", vcon | change))
    assert (result.exit_code, fault in result.stdout) == (1, True)


def test_validate_fails_when_there_is_nothing_to_check(cli):
    assert cli("validate", save("in/notes.txt", "words").parent).exit_code == 1


def test_verify_tells_canonical_from_valid_from_invalid(cli):
    files = [EXAMPLES / "eggs.curt", save("a.curt", curt("a")), save("b.curt", "{")]
    result = cli("verify", *files)
    assert [line[0] for line in result.stdout.splitlines() if line[0] != " "] == list("=~!2")
    assert (result.exit_code, cli("verify", *files[:2]).exit_code) == (1, 0)
    first, _, last = (row["result"] for row in json.loads(cli("verify", *files, "--json").stdout))
    assert (first["canonical"], first["summary"]["messages"], last["ok"]) == (True, 4, False)
    assert cli("verify", "gone.curt").exit_code == 2


def test_verify_via_a_lossless_format_finds_no_difference(cli):
    result = cli("verify", EXAMPLES / "eggs.curt", "--via", "vcon")
    assert (result.exit_code, "equal after a round trip" in result.stdout) == (0, True)


def test_verify_does_not_vouch_for_what_reading_lost(cli):
    result = cli("verify", save("a.vcon", {"dialog": [{"type": "recording"}]}), "--via", "curt")
    assert (result.exit_code, "lost in reading: recordings" in result.stdout) == (1, True)
