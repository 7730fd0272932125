"""Map a vCon's text dialogs to messages."""

from attrs import define, field
from cattrs import BaseConverter

from curtmap.context import Context
from curtmap.formats.vcon import parties
from curtmap.formats.vcon.bodies import body_text
from curtmap.roles import Role
from curtmap.wire.fates import count_left_out, is_ill_typed
from curtmap.wire.hooks import unstructure
from curtmap.wire.times import parse_date
from curtmap_models.curt import Message
from curtmap_models.vcon import Dialog, Party, Vcon

_NOT_TEXT = {
    "recording": "recordingsDropped",
    "audio": "recordingsDropped",
    "video": "recordingsDropped",
    "recording-set": "recordingsDropped",
    "incomplete": "incompleteDialogs",
    "transfer": "eventsDropped",
}
_MISPLACED_BODIES = frozenset({"text", "content", "message"})


@define
class DialogText:
    """The argument of the `Message` hook in `vcon-to-curt`: a text dialog or transcript turn."""

    dialog: Dialog
    """For a transcript's turn, the dialog that was transcribed, or an empty one."""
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
        counts = {name: value for name, value in unstructure(usage).items() if name != "cost"}
        message.tokens, message.cost = counts or None, usage.cost
    return message


class DialogMapper:
    """Makes the messages of one vCon, and holds the role of each of its parties."""

    def __init__(self, vcon: Vcon, converter: BaseConverter, context: Context) -> None:
        self.vcon, self.context, self.dialogs = vcon, context, vcon.dialog or []
        self._roles = context.options.roles
        self._to_message = converter.get_structure_hook(Message)
        self._to_role = converter.get_structure_hook(Role)
        self._senders = [self._sender(party) for party in vcon.parties or []]
        self._nobody = self._sender(Party())
        self.created = self.time(vcon, "created_at", vcon.created_at, 0)

    def _sender(self, party: Party) -> tuple[Party, Role]:
        return party, self._to_role(parties.Sender(party, self._roles, self.context), Role)

    def message(
        self, dialog: Dialog, id_: str, text: str, time: int, sender: int | None
    ) -> Message:
        """Call the `Message` hook. `sender` is the index of a party, which need not exist."""
        is_known = sender is not None and 0 <= sender < len(self._senders)
        party, role = self._senders[sender or 0] if is_known else self._nobody
        source = DialogText(dialog, id_, text, time, role, party, sender, self.context)
        message: Message = self._to_message(source, Message)
        return message

    def time(self, owner: Vcon | Dialog, name: str, date: str | None, fallback: int) -> int:
        time = parse_date(date)
        if time is None and (date or is_ill_typed(owner, name)):
            self.context.note("unreadableTimes", name=name)
        return fallback if time is None else time

    def dialogs_with_chosen_role(self) -> set[int]:
        chosen = {
            i for i, (p, _) in enumerate(self._senders) if parties.chosen_role(p, self._roles)
        }
        dialogs = self.dialogs if chosen else []
        return {i for i, dialog in enumerate(dialogs) if parties.sender_index(dialog) in chosen}

    def text_messages(self) -> dict[int, Message]:
        """The message of each text dialog, by the dialog's index."""
        messages = {}
        for index, dialog in enumerate(self.dialogs):
            text = self._text(dialog)
            if text is None:
                continue
            count_left_out(dialog, self.context)
            id_ = f"dialog-{index}" if dialog.message_id is None else dialog.message_id
            time = self.time(dialog, "start", dialog.start, self.created)
            messages[index] = self.message(dialog, id_, text, time, parties.sender_index(dialog))
        return messages

    def _text(self, dialog: Dialog) -> str | None:
        if dialog.type != "text":
            if dialog != Dialog():  # An empty one is a placeholder.
                self.context.note(_NOT_TEXT.get(dialog.type or "", "unknownDialogs"))
        elif dialog.url and dialog.body in (None, ""):
            self.context.note("externalDialogs")
        elif dialog.body is None:
            self.context.note("bodylessDialogs")
            for name in _MISPLACED_BODIES & dialog.extras.keys():
                self.context.note("unknownContent", name=name)
        else:
            return body_text(dialog, self.context)
        return None

    def speaker_index(self, speaker: int | str) -> int:
        """Find the party that a transcript's label names, or add one, so speakers stay apart."""
        if isinstance(speaker, int):
            return speaker
        label = speaker.casefold()
        known = [parties.labels(party) for party, _ in self._senders]
        by_word = [[word for name in names for word in name.split()] for names in known]
        for candidates in (known, by_word):
            matches = [index for index, names in enumerate(candidates) if label in names]
            if len(matches) == 1:
                return matches[0]
        if [label] not in known:
            known.append([label])
            self._senders.append(self._sender(Party(name=speaker)))
        return known.index([label])
