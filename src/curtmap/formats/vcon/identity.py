"""The uuid, the dates and the label of the extras entry, which both mappings use."""

from uuid import UUID, uuid5

from curtmap.wire.times import date_milliseconds

EXTRAS_VENDOR = "curtmap"
EXTRAS_SCHEMA = "curt-extras/1"
AGENT_EXTRAS_SCHEMA = "curt-extras/2"

# curt-vcon's namespace, so that both tools give one conversation one identity.
_NAMESPACE = UUID("3d1a2f6e-8c47-4b9d-9a55-0f2e6d7c1b40")
_VERSION_DIGITS = 6


def uuid_for(conversation_id: str) -> str:
    # As in JavaScript, a lone surrogate counts as U+FFFD.
    whole = conversation_id.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return str(uuid5(_NAMESPACE, f"curt:{whole}"))


def shared_by_versions(uuid: str) -> str:
    """The part of a uuid that all versions of one conversation have in common."""
    return uuid.lower()[:-_VERSION_DIGITS]


def uuid_of_version(conversation_id: str, number: int) -> str:
    """The uuid of another version. Its start still shows which conversation it is."""
    first = uuid_for(conversation_id)
    ending = int(first[-_VERSION_DIGITS:], 16) ^ number
    return f"{shared_by_versions(first)}{ending:0{_VERSION_DIGITS}x}"


def written_time(time: float) -> int:
    """The time that a vCon date shows for a .curt time: the epoch, if no date can hold it."""
    return date_milliseconds(time) or 0


def if_inexact(time: float) -> float | None:
    """The time, if a vCon date cannot express it exactly."""
    return None if date_milliseconds(time) == time else time
