"""A week of nightly runs into one archive, over a store that does not stand still."""

import pytest

import curtmap
from tests.formats.openclaw.lines import Database, entry, file_store, header, user
from tests.support import read, texts


def users(*words):
    return list(map(user, words))


def file_week():
    sessions = file_store("state", {"a.jsonl": [header("a"), *users("mon")]})
    yield {"mon"}
    grown = [header("a"), *users("mon", "tue", "tue 2")]
    file_store("state", {"a.jsonl": grown})
    yield {"tue", "tue 2"}
    rewound = [*grown, entry("leaf", "l", targetId="tue"), *users("wed")]
    file_store("state", {"a.jsonl": rewound})
    yield {"wed"}
    (sessions / "a.jsonl").unlink()
    reset = {"a.jsonl.reset.2026-01-01T00-00-00Z": [*rewound, *users("before the reset")]}
    file_store("state", reset | {"b.jsonl": [header("b"), *users("thu", "thu 2")]})
    yield {"before the reset", "thu", "thu 2"}
    file_store("state", {"b.jsonl": users("thu 2", "trimmed")})
    yield {"trimmed"}
    (sessions / "a.jsonl.reset.2026-01-01T00-00-00Z").unlink()
    file_store("state", {"b.jsonl": users("thu 2", "trimmed", "sat")})
    yield {"sat"}


def database_week():
    database = Database("state")
    database.put("a", users("mon"), key="k")
    yield {"mon"}
    grown = users("mon", "tue", "tue 2")
    database.put("a", grown, key="k")
    yield {"tue", "tue 2"}
    rewound = [*grown, entry("leaf", "l", targetId="tue"), *users("wed")]
    database.put("b", rewound, key="k", previous="a")
    yield {"wed"}
    reset = [*rewound, *users("before the reset"), entry("reset", "r"), *users("thu")]
    database.put("b", reset, key="k")
    yield {"before the reset", "thu"}
    database.put("b", users("thu", "trimmed"), key="k")
    yield {"trimmed"}
    database.run("delete from transcript_events where session_id = 'a'")
    database.put("b", users("thu", "trimmed", "sat"), key="k")
    yield {"sat"}


@pytest.mark.parametrize("week", [file_week, database_week])
@pytest.mark.parametrize("format_", ["curt", "vcon", "markdown"])
def test_no_turn_that_was_ever_live_is_lost_and_a_quiet_night_writes_nothing(here, week, format_):
    ever_live = set()
    for new_turns in week():
        ever_live |= new_turns
        assert curtmap.convert("state", format_, "archive").converted
        assert {text for found in read("archive")[0] for text in texts(found)} == ever_live
        quiet = curtmap.convert("state", format_, "archive")
        assert (quiet.converted, quiet.failed) == (0, 0)
