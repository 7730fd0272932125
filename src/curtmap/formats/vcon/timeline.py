"""When a vCon's conversation took place, and in what order. Dialogs may be listed in any order."""

import re
from math import inf

from curtmap.formats.vcon.extras import is_extras_entry
from curtmap.wire.times import parse_date
from curtmap_models.vcon import Vcon

_UUID_VERSION_5 = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-5", re.IGNORECASE)


def known_times(vcon: Vcon) -> list[int]:
    """The times of the dialogs or, failing that, of anything else in the vCon."""
    of_dialogs = [dialog.start for dialog in vcon.dialog or []]
    others = [session.start for session in vcon.sessions or []]
    others += [event.time for event in vcon.events or []]
    others += [attachment.start for attachment in vcon.attachments or []]
    return _parsed(of_dialogs) or _parsed([*others, vcon.updated_at])


def _parsed(dates: list[str | None]) -> list[int]:
    return [time for time in map(parse_date, dates) if time]


def sorting_times(vcon: Vcon) -> list[float]:
    """For each dialog, the time to sort it by. One without a time follows the one before it."""
    dialogs = vcon.dialog or []
    if _is_written_from_curt(vcon):
        return [-inf] * len(dialogs)
    times, previous = [], -inf
    for dialog in dialogs:
        previous = parse_date(dialog.start) or previous
        times.append(previous)
    return times


def _is_written_from_curt(vcon: Vcon) -> bool:
    """Whether the dialogs are in the order of a .curt's messages, whose times need not ascend."""
    if any(map(is_extras_entry, vcon.analysis or [])):
        return True
    # A text-only vCon has no label, so it is known by its kind of uuid and its dialogs.
    return bool(_UUID_VERSION_5.match(vcon.uuid or "")) and all(
        dialog.message_id is not None and (dialog.type, dialog.encoding) == ("text", "none")
        for dialog in vcon.dialog or []
    )
