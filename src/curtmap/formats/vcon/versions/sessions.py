"""The step to syntax 0.5.0 and back. It moved receivers and transfers to sessions and events.

Each group of parties who exchanged text gets a session, as does each recording, recording set and
incomplete call. A text without receivers is for all who took part in the texts. A transfer or
recording set leaves a placeholder.
"""

from curtmap.context import Context
from curtmap.formats.vcon.versions.members import earliest, indices, numbered, objects, time_of
from curtmap.wire.values import Json

_TRANSFER_PARTIES = {
    "transferor": "party",
    "transferee": "transferee",
    "transfer_target": "transfer_target",
}
_TRANSFER_DIALOGS = {
    "original": "sessions",
    "consultation": "consultation",
    "target_dialog": "target_session",
}

_HISTORY_EVENTS = ("join", "drop", "hold", "unhold", "mute", "unmute", "keydown", "keyup")


def move_into_sessions(document: Json, is_older: bool, context: Context) -> None:
    """Change a vCon's JSON in place. Whatever has no place in the new form stays where it is."""
    if not all(isinstance(document.get(name, []), list) for name in ("sessions", "events")):
        return
    had_sessions = bool(document.get("sessions"))
    _sessions_from_recording_sets(document, context)
    if not had_sessions:
        _place_dialogs(document, context)
    session_of = {
        index: number
        for number, session in reversed(numbered(document, "sessions"))
        for index in indices(session.get("dialog"))
    }
    for index, dialog in numbered(document, "dialog"):
        if dialog.get("type") == "transfer":
            _event_from_transfer(document, index, session_of, context)
        elif index in session_of:
            session = document["sessions"][session_of[index]]
            ids = _ids_by_party(dialog)
            _move_parties(dialog, session, is_older or not had_sessions, context)
            _move_session_ids(document, index, ids, context)
            _events_from_history(document, dialog, session_of[index], context)
    needs_one = any(document.get(name) for name in ("dialog", "events")) or any(
        "dialog" not in attachment for attachment in objects(document, "attachments")
    )
    if needs_one and not document.get("sessions"):
        document["sessions"] = [{}]
        context.note("parametersFilled", name="sessions")


def participants(dialog: Json) -> list[int]:
    """The parties that a dialog names, with the one who began it first."""
    return indices([dialog.get("originator"), dialog.get("parties")])


def _append(document: Json, name: str, item: Json) -> int:
    document.setdefault(name, []).append(item)
    return len(document[name]) - 1


def _place_dialogs(document: Json, context: Context) -> None:
    """Give each call a session, and each group of parties who exchanged text another.

    One session for all would claim that everybody received every message.
    """
    placed = set(indices([session["dialog"] for session in objects(document, "sessions")]))
    dialogs = {
        index: dialog
        for index, dialog in numbered(document, "dialog")
        if dialog and dialog.get("type") not in ("transfer", "recording-set")
        if index not in placed
    }
    texts = [dialog for dialog in dialogs.values() if dialog.get("type") == "text"]
    everybody = frozenset(indices([participants(dialog) for dialog in texts]))
    groups: dict[int | frozenset[int], list[int]] = {}
    for index, dialog in dialogs.items():
        named = participants(dialog)
        audience = frozenset(named) if len(named) > 1 else everybody
        groups.setdefault(audience if dialog.get("type") == "text" else index, []).append(index)
    for group in groups.values():
        start = earliest(dialogs[index].get("start") for index in group)
        opening = [dialogs[index] for index in group if dialogs[index].get("start") == start][:1]
        parties = indices([participants(d) for d in (*opening, *map(dialogs.get, group))])
        session = {"start": start, "parties": parties, "dialog": group}
        _append(document, "sessions", {name: value for name, value in session.items() if value})
        context.note("parametersFilled", name="sessions")


def _move_parties(dialog: Json, session: Json, lists_receivers: bool, context: Context) -> None:
    """Leave a text with its sender alone. The parties of a recording are its channels, and stay."""
    named, listed = participants(dialog), dialog.get("parties", [])
    listed = listed if isinstance(listed, list) else [listed]
    if type(dialog.get("originator", 0)) is not int or not named:
        return
    if not isinstance(session.get("parties", []), list):
        return
    if dialog.get("type") == "text":
        has_receivers = "originator" in dialog or (lists_receivers and len(listed) > 1)
        if not has_receivers or any(type(party) is not int for party in listed):
            return
        context.note("parametersUpgraded", listed != named[:1], "dialog.parties")
        dialog["parties"] = named[:1]
    elif "originator" not in dialog:
        return
    receivers = session.setdefault("parties", [])
    receivers += [party for party in named if party not in receivers]
    if dialog.get("type") == "text" or session.get("originator", receivers[0]) == named[0]:
        context.note("parametersUpgraded", "originator" in dialog, "dialog.originator")
        dialog.pop("originator", None)


def _ids_by_party(dialog: Json) -> list[tuple[int, Json]]:
    """Pair each party with its item of `session_id`, if that is a flat array which lines up."""
    ids, parties = dialog.get("session_id"), dialog.get("parties")
    parties = parties if isinstance(parties, list) else [parties]
    if not isinstance(ids, list) or len(ids) != len(parties):
        return []
    is_flat = all(type(p) is int for p in parties) and all(type(id_) is dict for id_ in ids)
    return list(zip(parties, ids, strict=True)) if is_flat else []


def _move_session_ids(
    document: Json, index: int, ids: list[tuple[int, Json]], context: Context
) -> None:
    """Leave a text with its sender's id. Each other id becomes a session with its receiver."""
    dialog = document["dialog"][index]
    if not ids or indices(dialog["parties"]) == [party for party, _ in ids]:
        return
    if dialog.get("type") != "text" or len(indices(dialog["parties"])) != 1:
        return
    [sender] = indices(dialog["parties"])
    own: Json = next((id_ for party, id_ in ids if party == sender), {})
    dialog["session_id"] = [own]
    for party, id_ in ids:
        leg = {"parties": indices([sender, party]), "session_id": id_, "dialog": [index]}
        if id_ and (party, id_) != (sender, own) and leg not in document["sessions"]:
            document["sessions"].append(leg)
    context.note("parametersUpgraded", name="dialog.session_id")


def _events_from_history(document: Json, dialog: Json, session: int, context: Context) -> None:
    history = dialog.get("party_history")
    if not isinstance(history, list) or not all(
        isinstance(entry, dict)
        and "event" in entry
        and entry.keys().isdisjoint(("type", "sessions"))
        for entry in history
    ):
        return
    for entry in dialog.pop("party_history"):
        _append(document, "events", {"type": entry.pop("event"), "sessions": session} | entry)
    context.note("parametersUpgraded", name="dialog.party_history")


def _event_from_transfer(
    document: Json, index: int, session_of: dict[int, int], context: Context
) -> None:
    """Replace a transfer dialog, if it says all that an event must."""
    rest = dict(document["dialog"][index])
    is_consulted = "consultation" in rest
    del rest["type"]
    event: Json = {"type": "consultative-transfer" if is_consulted else "blind-transfer"}
    event["time"] = rest.pop("start", None)
    for old, new in (_TRANSFER_PARTIES | _TRANSFER_DIALOGS).items():
        if old != "consultation" or is_consulted:
            found: Json = indices(rest.pop(old, None))
            if old in _TRANSFER_DIALOGS:
                found = list({session_of.get(dialog) for dialog in found})
            event[new] = found[0] if len(found) == 1 else None
    if None in event.values() or not event.keys().isdisjoint(rest):
        return
    _append(document, "events", event | rest)
    _leave_placeholder(document, index, event["sessions"])
    context.note("parametersUpgraded", name="dialog.transfer")


def _sessions_from_recording_sets(document: Json, context: Context) -> None:
    dialogs = numbered(document, "dialog")
    for index, dialog in dialogs:
        if dialog.get("type") != "recording-set" or "dialog" in dialog:
            continue
        members = [i for i, other in dialogs if other.get("recording_set") == index]
        for member in members:
            del document["dialog"][member]["recording_set"]
        session = {name: value for name, value in dialog.items() if name != "type"}
        session["dialog"] = indices([session.pop("recordings", None), members])
        if "parties" in session:
            session["parties"] = indices(session["parties"])
        number = _append(document, "sessions", session)
        _events_from_history(document, session, number, context)
        for transfer in (other for _, other in dialogs if other.get("type") == "transfer"):
            for name in _TRANSFER_DIALOGS:
                if indices(transfer.get(name)) == [index] and session["dialog"]:
                    transfer[name] = session["dialog"][0]
        _leave_placeholder(document, index, number)
        context.note("parametersUpgraded", name="dialog.recording-set")


def _leave_placeholder(document: Json, index: int, session: int) -> None:
    """Empty a dialog, so that no index changes. What was about it is now about the session."""
    document["dialog"][index] = {}
    for place, name in (("attachments", "session"), ("analysis", "sessions")):
        for item in objects(document, place):
            if index in indices(item.get("dialog")):
                item[name] = indices([item.get(name), session])


def move_out_of_sessions(document: Json, context: Context) -> None:
    """Change a vCon's JSON in place. Sessions and events stay if they say more than dialogs can."""
    dialogs, sessions = dict(numbered(document, "dialog")), dict(numbered(document, "sessions"))
    members = {
        number: [dialogs[index] for index in indices(session.get("dialog")) if index in dialogs]
        for number, session in sessions.items()
    }
    can_remove = _are_sessions_redundant(document, members)
    for number, session in sessions.items():
        receivers = indices([session.get("originator"), session.get("parties")])
        for dialog in members[number]:
            ids = dict(_ids_by_party(dialog))
            _list_receivers(dialog, receivers, is_whole_session=len(members[number]) == 1)
            if ids and dialog.get("type") == "text":
                if len(receivers) == 2 and not ids.get(receivers[1]):
                    ids[receivers[1]] = session.get("session_id", {})
                dialog["session_id"] = [ids.get(party, {}) for party in indices(dialog["parties"])]
    for attachment in objects(document, "attachments"):
        numbers = indices(attachment.get("session"))
        about = indices([sessions.get(number, {}).get("dialog") for number in numbers])
        if len(about) == 1:
            attachment.setdefault("dialog", about[0])
    if can_remove:
        for event in document.pop("events", []):
            [number] = indices(event.pop("sessions"))
            entry = {"event": event.pop("type")} | event
            members[number][0].setdefault("party_history", []).append(entry)
        for attachment in objects(document, "attachments"):
            attachment.pop("session", None)
        document.pop("sessions", None)
    _note_what_does_not_fit(document, context)


def _list_receivers(dialog: Json, receivers: list[int], *, is_whole_session: bool) -> None:
    named = participants(dialog)
    if dialog.get("type") == "text":
        if named and dialog.get("parties") in (named[0], named):
            # The sender comes first as well, since many readers ignore `originator`.
            dialog.update(parties=indices([named, receivers]), originator=named[0])
    elif is_whole_session and receivers and receivers[:1] != named[:1]:
        dialog.setdefault("originator", receivers[0])


def _are_sessions_redundant(document: Json, members: dict[int, list[Json]]) -> bool:
    sessions, events = document.get("sessions", []), document.get("events", [])
    if not isinstance(sessions, list) or not isinstance(events, list):
        return False
    audiences = [
        frozenset(indices(sessions[number].get("parties")))
        for number, dialogs in members.items()
        if any(dialog.get("type") == "text" for dialog in dialogs)
    ]
    return (
        len(members) == len(sessions)
        and len(set(audiences)) == len(audiences)
        and all(_is_implied(sessions[n], dialogs, document) for n, dialogs in members.items())
        and all(_is_history(event, members) for event in events)
        and not any("sessions" in entry for entry in objects(document, "analysis"))
        and all(
            "session" not in attachment or indices(attachment["session"]) == list(members)
            for attachment in objects(document, "attachments")
        )
    )


def _is_implied(session: Json, dialogs: list[Json], document: Json) -> bool:
    """Whether a session says nothing but who took part in its dialogs, and when they began."""
    start = time_of(earliest(d.get("start") for d in dialogs) or document.get("created_at"))
    implied = {"duration": dialogs[0].get("duration")} if len(dialogs) == 1 else {}
    if all(dialog.get("type") == "text" and participants(dialog) for dialog in dialogs):
        can_name_parties = bool(dialogs) or not session.get("parties")
    else:
        named = indices([session.get("originator"), session.get("parties")])
        unnamed = set(named[1:]) - set(indices([participants(dialog) for dialog in dialogs]))
        is_text = all(dialog.get("type") == "text" for dialog in dialogs)
        can_name_parties = not unnamed and (is_text or len(dialogs) == 1)
    if "start" in session and (start is None or time_of(session["start"]) != start):
        return False
    others = session.keys() - {"start", "parties", "originator", "dialog"}
    return can_name_parties and all(session[name] == implied.get(name) for name in others)


def _is_history(event: Json, members: dict[int, list[Json]]) -> bool:
    if not isinstance(event, dict) or event.get("type") not in _HISTORY_EVENTS or "event" in event:
        return False
    numbers = indices(event.get("sessions"))
    dialogs = members.get(numbers[0], []) if len(numbers) == 1 else []
    return bool(dialogs) and "party_history" not in dialogs[0]


def _note_what_does_not_fit(document: Json, context: Context) -> None:
    for name in ("sessions", "events", "redacted_strings"):
        context.note("parametersKept", bool(document.get(name)), name)
    for dialog in objects(document, "dialog"):
        context.note("parametersKept", "redacted_segments" in dialog, "dialog.redacted_segments")
        context.note("parametersMissing", "start" not in dialog, "dialog.start")
    for attachment in objects(document, "attachments"):
        context.note("parametersMissing", "dialog" not in attachment, "attachments.dialog")
