"""The step back from syntax 0.5.0: dialogs list their receivers, and carry the party history."""

from curtmap.context import Context
from curtmap.formats.vcon.members import earliest, indices, numbered, objects, time_of
from curtmap.formats.vcon.sessions import participants
from curtmap.wire.values import Json

_HISTORY_EVENTS = ("join", "drop", "hold", "unhold", "mute", "unmute", "keydown", "keyup")


def move_out_of_sessions(document: Json, context: Context) -> None:
    """Change a vCon's JSON in place. Sessions and events stay if they say more than dialogs can."""
    dialogs, sessions = dict(numbered(document, "dialog")), dict(numbered(document, "sessions"))
    members = {
        number: [dialogs[index] for index in indices(session.get("dialog")) if index in dialogs]
        for number, session in sessions.items()
    }
    can_remove = _dialogs_can_say_it_all(document, members)
    for number, session in sessions.items():
        receivers = indices([session.get("originator"), session.get("parties")])
        for dialog in members[number]:
            _list_receivers(dialog, receivers, is_whole_session=len(members[number]) == 1)
    for attachment in objects(document, "attachments"):
        about = indices(
            [sessions.get(n, {}).get("dialog") for n in indices(attachment.get("session"))]
        )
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


def _dialogs_can_say_it_all(document: Json, members: dict[int, list[Json]]) -> bool:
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
    start = earliest(dialog.get("start") for dialog in dialogs) or document.get("created_at")
    implied: Json = {"start": start}
    if all(dialog.get("type") == "text" and participants(dialog) for dialog in dialogs):
        can_name_parties = bool(dialogs) or not session.get("parties")
    else:
        named = indices([session.get("originator"), session.get("parties")])
        unnamed = set(named[1:]) - set(indices([participants(dialog) for dialog in dialogs]))
        is_text = all(dialog.get("type") == "text" for dialog in dialogs)
        can_name_parties = not unnamed and (is_text or len(dialogs) == 1)
    if len(dialogs) == 1:
        implied["duration"] = dialogs[0].get("duration")
    return can_name_parties and all(
        time_of(value) == time_of(start) is not None
        if name == "start"
        else value == implied.get(name)
        for name, value in session.items()
        if name not in ("parties", "originator", "dialog")
    )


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
