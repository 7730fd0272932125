import pytest

from curtmap.wire.times import format_date, parse_date
from tests.support import TIME


@pytest.mark.parametrize(
    ("text", "offset"),
    [
        ("2026-01-01T00:00:00", 0),
        ("2026-01-01 01:00:00+01:00", 0),
        ("2026-01-01t00:00:00.1239z", 123),
        ("2025-12-31T23:59:60Z", -1000),
        ("Wed, 31 Dec 2025 19:00:00 -0500", 0),
        ("2026-01-01 00:00:00 UTC", 0),
    ],
)
def test_dates_as_programs_write_them(text, offset):
    assert parse_date(text) == TIME + offset


@pytest.mark.parametrize("text", ["", "soon", "2026-02-30T00:00:00Z", "01/02/2026"])
def test_an_impossible_or_ambiguous_date_is_not_guessed(text):
    assert parse_date(text) is None


@pytest.mark.parametrize(
    ("time", "text"),
    [
        (TIME, "2026-01-01T00:00:00Z"),
        (TIME + 50, "2026-01-01T00:00:00.050Z"),
        (-1, "1969-12-31T23:59:59.999Z"),
        (-62135596800000, "0001-01-01T00:00:00Z"),
    ],
)
def test_a_date_has_no_zero_fraction(time, text):
    assert format_date(time) == text
