"""Epoch milliseconds, and the dates that formats write."""

import re
from datetime import UTC, datetime, timedelta
from functools import cache, lru_cache

from curtmap.errors import InputError

_EPOCH = datetime(1970, 1, 1)
_EPOCH_IN_UTC = _EPOCH.replace(tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_FIRST = (datetime.min - _EPOCH) // _MILLISECOND
_LAST = (datetime.max - _EPOCH) // _MILLISECOND
_LEAP_SECOND = re.compile(r"(?<=\d\d:\d\d:)60")


def date_milliseconds(time: float) -> int | None:
    """The time as a date can hold it: whole milliseconds within the years 1 to 9999."""
    return int(time) if _FIRST <= time <= _LAST else None


def format_date(milliseconds: int) -> str:
    """RFC 3339 in UTC, in JMAP's form: no fraction when it is zero."""
    hour, minute, second = milliseconds // 3_600_000, milliseconds // 60_000, milliseconds // 1000
    return f"{_hour(hour)}{_SIXTY[minute % 60]}{_SIXTY[second % 60]}{_ending(milliseconds % 1000)}"


# A large file has a date for each message, and formatting each afresh takes twice as long.
_SIXTY = [f":{number:02}" for number in range(60)]


@lru_cache(maxsize=64)
def _hour(hours: int) -> str:
    return (_EPOCH + timedelta(hours=hours)).isoformat(timespec="hours")


@cache
def _ending(milliseconds: int) -> str:
    return f".{milliseconds:03}Z" if milliseconds else "Z"


def format_minute(time: float) -> str:
    """`YYYY-MM-DD HH:MM` in UTC, or an empty string for a time that is no date."""
    milliseconds = date_milliseconds(time)
    return "" if milliseconds is None else format_date(milliseconds)[:16].replace("T", " ")


def parse_date(text: str | None) -> int | None:
    """The time of an ISO 8601 or e-mail date. A date without a zone is UTC."""
    if not text or text.isdigit():  # The parser would find a date in the first digits of a number.
        return None
    try:
        return from_datetime(datetime.fromisoformat(text))
    except ValueError:
        return _parse_rare_date(text.strip().upper())


def to_datetime(milliseconds: float) -> datetime:
    """A time of .curt, in epoch milliseconds, as a datetime in UTC. A fraction is cut off.

    Raises InputError if the time is not within the years 1 to 9999.
    """
    whole = date_milliseconds(milliseconds)
    if whole is None:
        raise InputError("expected a time within the years 1 to 9999")
    return _EPOCH_IN_UTC + whole * _MILLISECOND


def from_datetime(moment: datetime) -> int:
    """A datetime as a time of .curt, in whole epoch milliseconds. Without a zone it is UTC.

    Raises nothing.
    """
    return (moment - (_EPOCH_IN_UTC if moment.tzinfo else _EPOCH)) // _MILLISECOND


def _parse_rare_date(text: str) -> int | None:
    from email.utils import parsedate_to_datetime

    text = _LEAP_SECOND.sub("59", text)
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        try:
            return from_datetime(parse(text.replace(" UTC", " +0000")))
        except (ValueError, OverflowError):
            continue
    return None


def parse_seconds(value: float | str | None) -> int | None:
    """A time that is given either in epoch seconds or as a date."""
    if value is None or isinstance(value, str):
        return parse_date(value)
    return round(value * 1000) if _FIRST <= value * 1000 <= _LAST else None


def parse_time(value: float | str | None) -> float | None:
    """A time that is given either in epoch milliseconds or as a date."""
    return parse_date(value) if isinstance(value, str) else value
