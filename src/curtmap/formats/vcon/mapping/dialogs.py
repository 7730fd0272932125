"""Map a vCon's text dialogs to messages, and find their times and order.

A vCon that curtmap wrote keeps its order. Without an extras entry, two signs identify one: its
`uuid` is of version 5, and every dialog is text with a `message_id` and the encoding `none`.
"""

import re
from math import inf

from attrs import define, field
from cattrs import BaseConverter

from curtmap.context import Context, note_party
from curtmap.formats.vcon.mapping import parties
from curtmap.formats.vcon.mapping.bodies import Body, count_misplaced, read_body
from curtmap.formats.vcon.mapping.extras import is_extras_entry
from curtmap.options import Role
from curtmap.wire.fates import count_left_out, is_ill_typed
from curtmap.wire.hooks import unstructure
from curtmap.wire.times import parse_date
from curtmap_models.curt import Message
from curtmap_models.vcon import Dialog, Event, Party, TokenUsage, Vcon

_NOT_TEXT = {
    "recording": "recordingsDropped",
    "audio": "recordingsDropped",
    "video": "recordingsDropped",
    "recording-set": "recordingsDropped",
    "incomplete": "incompleteDialogs",
    "transfer": "eventsDropped",
}

_UUID_VERSION_5 = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-5", re.IGNORECASE)


@define
class DialogText:
    """The argument of the `Message` hook in `vcon-to-curt`: a dialog, transcript turn or event."""

    dialog: Dialog
    """For a transcript's turn, the dialog that was transcribed. Empty if there is no dialog."""
    id: str
    text: str
    timestamp: float
    role: Role
    party: Party
    """The sender. Empty if unknown."""
    party_index: int | None
    context: Context = field(factory=Context, eq=False, repr=False)


def message_for(source: DialogText, _: type[Message]) -> Message:
    model, provider = parties.model_and_provider(source.party)
    message = Message(
        id=source.id,
        role=source.role,
        content=source.text,
        timestamp=source.timestamp,
        model=source.dialog.model_id or model,
        provider=provider,
        party=None if source.party.name == source.role else source.party_index,
    )
    if usage := source.dialog.token_usage:
        set_usage(message, usage)
    return message


def set_usage(message: Message, usage: TokenUsage) -> None:
    counts = {name: value for name, value in unstructure(usage).items() if name != "cost"}
    message.tokens, message.cost = counts or None, usage.cost


class DialogMapper:
    """Makes the messages of one vCon, and holds the role of each of its parties."""

    def __init__(self, vcon: Vcon, converter: BaseConverter, context: Context) -> None:
        self.vcon, self.context, self.dialogs = vcon, context, vcon.dialog or []
        self._roles = context.options.roles
        self._to_message = converter.get_structure_hook(Message)
        self._to_role = converter.get_structure_hook(Role)
        self._senders = [self._sender(party) for party in vcon.parties or []]
        self._nobody = self._sender(Party())
        self.sorting_times = _sorting_times(vcon)
        # These stand in for `created_at` and `updated_at`, if the vCon does not say when it began.
        self.other_times = _known_times(vcon) if parse_date(vcon.created_at) is None else []
        earliest = min(self.other_times, default=0)
        self.created = self.time(vcon, "created_at", earliest)

    def _sender(self, party: Party) -> tuple[Party, Role]:
        return party, self._to_role(parties.Sender(party, self._roles, self.context), Role)

    def message(
        self,
        dialog: Dialog,
        id_: str,
        text: str,
        time: int,
        sender: int | None,
        role: Role | None = None,
    ) -> Message:
        """Call the `Message` hook. `sender` is the index of a party, which need not exist."""
        is_known = sender is not None and 0 <= sender < len(self._senders)
        party, own_role = self._senders[sender or 0] if is_known else self._nobody
        source = DialogText(dialog, id_, text, time, role or own_role, party, sender, self.context)
        message: Message = self._to_message(source, Message)
        return message

    def time(self, owner: Vcon | Dialog | Event, name: str, fallback: int) -> int:
        """Read the date in a member. One that is there but unreadable gets a notice."""
        time = parse_date(date := getattr(owner, name))
        if time is None and (date or is_ill_typed(owner, name)):
            self.context.note("unreadableTimes", name=name)
        return fallback if time is None else time

    def dialogs_with_chosen_role(self) -> set[int]:
        everyone = enumerate(self.vcon.parties or [])
        chosen = {index for index, party in everyone if parties.chosen_role(party, self._roles)}
        dialogs = self.dialogs if chosen else []
        return {i for i, dialog in enumerate(dialogs) if parties.sender_index(dialog) in chosen}

    def text_messages(self) -> dict[int, Message]:
        """The message of each text dialog, by the dialog's index."""
        messages = {}
        for index, dialog in enumerate(self.dialogs):
            body = self._body(dialog)
            if body is None:
                continue
            if dialog.extras:
                count_misplaced(dialog.extras, body.text, self.context)
            count_left_out(dialog, self.context)
            id_ = f"dialog-{index}" if dialog.message_id is None else dialog.message_id
            time = self.time(dialog, "start", self.created)
            message = self.message(dialog, id_, body.text, time, parties.sender_index(dialog))
            if body.html and body.html != body.text:
                message.extras.setdefault("nonTextContent", [{"type": "html", "html": body.html}])
            messages[index] = message
        return messages

    def _body(self, dialog: Dialog) -> Body | None:
        if dialog.type != "text":
            if dialog != Dialog():  # An empty one is a placeholder.
                self.context.note(_NOT_TEXT.get(dialog.type or "", "unknownDialogs"))
        elif dialog.url and dialog.body in (None, ""):
            self.context.note("externalDialogs")
        elif dialog.body is None:
            self.context.note("bodylessDialogs")
            count_misplaced(dialog.extras, "", self.context)
        else:
            return read_body(dialog, self.context)
        return None

    def add_sender(self, party: Party) -> int:
        """Add a speaker who is none of the vCon's parties, and return an index for them."""
        note_party(self.context, {"name": party.name})
        self._senders.append(self._sender(party))
        return len(self._senders) - 1


def _known_times(vcon: Vcon) -> list[int]:
    """The times of the dialogs or, failing that, of anything else in the vCon."""
    of_dialogs = [dialog.start for dialog in vcon.dialog or []]
    others = [session.start for session in vcon.sessions or []]
    others += [event.time for event in vcon.events or []]
    others += [attachment.start for attachment in vcon.attachments or []]
    return _parsed_dates(of_dialogs) or _parsed_dates([*others, vcon.updated_at])


def _parsed_dates(dates: list[str | None]) -> list[int]:
    return [time for time in map(parse_date, dates) if time]


def _sorting_times(vcon: Vcon) -> list[float]:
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
