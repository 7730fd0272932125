"""The mapping from vCon to .curt."""

from collections.abc import Mapping

from attrs import define
from cattrs import BaseConverter

from curtmap.context import Context
from curtmap.conversation.document import envelope_of
from curtmap.converters import converter_for
from curtmap.formats.vcon import extras, parties
from curtmap.formats.vcon.bodies import body_text
from curtmap.formats.vcon.document import refuse_unsupported
from curtmap.formats.vcon.identity import uuid_for
from curtmap.formats.vcon.transcripts import Speech, interleaved, is_transcript, joined, speeches
from curtmap.notices import OnNotice
from curtmap.options import Options
from curtmap.roles import Role
from curtmap.wire.codec import digest
from curtmap.wire.fates import count_left_out, is_ill_typed
from curtmap.wire.hooks import unstructure
from curtmap.wire.times import parse_date
from curtmap_models.curt import Conversation, Envelope, Message
from curtmap_models.vcon import Analysis, Attachment, Dialog, Party, Vcon

_NOT_TEXT = {
    "recording": "recordingsDropped",
    "audio": "recordingsDropped",
    "video": "recordingsDropped",
    "recording-set": "recordingsDropped",
    "incomplete": "incompleteDialogs",
    "transfer": "eventsDropped",
}
_MISPLACED_BODIES = frozenset({"text", "content", "message"})
_ARRAYS = {
    "dialog": "unknownDialogs",
    "analysis": "analysesDropped",
    "attachments": "attachmentsDropped",
    "group": "unknownContent",
}


@define
class DialogText:
    """What the `vcon-to-curt` hook for `Message` is given: a text dialog or a transcript's turn."""

    dialog: Dialog
    """For a transcript's turn, the dialog that was transcribed, or an empty one."""
    id: str
    text: str
    timestamp: float
    role: Role
    party: Party
    """The sender. Empty if unknown."""
    party_index: int | None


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


def make_converter() -> BaseConverter:
    converter = BaseConverter()
    converter.register_structure_hook_func(lambda target: target == Role, parties.role_for)
    converter.register_structure_hook(Message, message_for)
    return converter


def vcon_to_curt(
    vcon: Vcon,
    *,
    roles: Mapping[str, Role] | None = None,
    transcripts: bool = False,
    keep_private: bool = False,
    converter: BaseConverter | None = None,
    on_notice: OnNotice | None = None,
) -> Envelope:
    """Map a vCon's inline text to a conversation. Each kind of thing left out gets a notice.

    `roles` gives the role for a party's name or role. `transcripts` turns transcripts into
    messages. `keep_private` keeps who the parties are. `converter` is one from
    `get_converter("vcon-to-curt")`.

    Raises UnsupportedError if the vCon has a critical extension that curtmap lacks, and
    UsageError for a role that .curt does not have.
    """
    options = Options(roles=roles or {})
    options._check()
    converter = converter or converter_for("vcon-to-curt", options)
    refuse_unsupported(vcon)
    context = Context()
    mapping = _Mapping(vcon, options.roles, converter, context)
    by_dialog = mapping.text_messages()
    if found := extras.find_extras(vcon, context):
        extras.restore_messages(found, vcon, by_dialog, mapping.dialogs_with_chosen_role(), context)
    placed = list(by_dialog.items())
    if transcripts:
        placed = sorted(placed + mapping.transcript_messages(set(by_dialog)), key=lambda p: p[0])
    conversation = Conversation(
        id=vcon.uuid or uuid_for(digest(unstructure(vcon))),
        title="Untitled" if vcon.subject is None else vcon.subject,
        created_at=mapping.created,
        updated_at=mapping.time(vcon, "updated_at", vcon.updated_at, mapping.created),
        messages=[message for _, message in placed],
    )
    if not all(map(parties.is_anonymous, vcon.parties or [])) and keep_private:
        conversation.extras["vconParties"] = [parties.identity(p) for p in vcon.parties or []]
    _count_left_out(vcon, context, transcripts=transcripts, keep_private=keep_private)
    if found:
        curt = extras.restore_conversation(found, vcon, conversation, context)
    else:
        curt = _new_envelope(conversation)
        context.note("noMessages", not conversation.messages)
    context._counter.send(on_notice)
    return curt


def _new_envelope(conversation: Conversation) -> Envelope:
    latest = conversation.messages[::-1]
    conversation.provider = next((m.provider for m in latest if m.provider), None)
    conversation.model = next((m.model for m in latest if m.model), None)
    has_usage = any(m.provider or m.tokens or m.cost is not None for m in latest)
    return envelope_of(conversation, ["usage-metadata"] if has_usage else None)


class _Mapping:
    """The state that the dialogs and transcripts of one vCon share."""

    def __init__(
        self, vcon: Vcon, roles: Mapping[str, Role], converter: BaseConverter, context: Context
    ) -> None:
        self._vcon, self._roles, self._context = vcon, roles, context
        self._dialogs = vcon.dialog or []
        self._to_message = converter.get_structure_hook(Message)
        self._to_role = converter.get_structure_hook(Role)
        self._senders = [self._sender(party) for party in vcon.parties or []]
        self._nobody = self._sender(Party())
        self.created = self.time(vcon, "created_at", vcon.created_at, 0)

    def _sender(self, party: Party) -> tuple[Party, Role]:
        return party, self._to_role(parties.Sender(party, self._roles), Role)

    def _sender_at(self, index: int | None) -> tuple[Party, Role]:
        is_known = index is not None and 0 <= index < len(self._senders)
        return self._senders[index or 0] if is_known else self._nobody

    def time(self, owner: Vcon | Dialog, name: str, date: str | None, fallback: int) -> int:
        time = parse_date(date)
        if time is None and (date or is_ill_typed(owner, name)):
            self._context.note("unreadableTimes", name=name)
        return fallback if time is None else time

    def dialogs_with_chosen_role(self) -> set[int]:
        chosen = {
            i for i, (p, _) in enumerate(self._senders) if parties.chosen_role(p, self._roles)
        }
        dialogs = self._dialogs if chosen else []
        return {i for i, dialog in enumerate(dialogs) if parties.sender_index(dialog) in chosen}

    def text_messages(self) -> dict[int, Message]:
        """The message of each text dialog, by the dialog's index."""
        messages = {}
        for index, dialog in enumerate(self._dialogs):
            text = self._text(dialog)
            if text is None:
                continue
            count_left_out(dialog, self._context)
            sender = parties.sender_index(dialog)
            party, role = self._sender_at(sender)
            id_ = f"dialog-{index}" if dialog.message_id is None else dialog.message_id
            time = self.time(dialog, "start", dialog.start, self.created)
            source = DialogText(dialog, id_, text, time, role, party, sender)
            messages[index] = self._to_message(source, Message)
        return messages

    def _text(self, dialog: Dialog) -> str | None:
        if dialog.type != "text":
            if dialog != Dialog():  # An empty one is a placeholder.
                self._context.note(_NOT_TEXT.get(dialog.type or "", "unknownDialogs"))
        elif dialog.url and dialog.body in (None, ""):
            self._context.note("externalDialogs")
        elif dialog.body is None:
            self._context.note("bodylessDialogs")
            for name in _MISPLACED_BODIES & dialog.extras.keys():
                self._context.note("unknownContent", name=name)
        else:
            return body_text(dialog, self._context)
        return None

    def transcript_messages(self, with_text: set[int]) -> list[tuple[int, Message]]:
        """Each turn of the best transcript of each dialog, with the index that places it."""
        by_dialog: dict[int, list[list[Speech]]] = {}
        names = self._labels()
        for entry in _transcripts(self._vcon):
            named = entry.dialog if isinstance(entry.dialog, list) else [entry.dialog]
            index = min(named, key=lambda index: index in with_text, default=None)
            if not isinstance(index, int) or not 0 <= index < len(self._dialogs):
                index = 0 if len(self._dialogs) == 1 and not with_text else len(self._dialogs)
            if index in with_text:
                self._context.note("repeatedTranscripts")
            elif turns := speeches(entry, self._start(index), names, self._context):
                by_dialog.setdefault(index, []).append(turns)
        placed: list[tuple[int, Message]] = []
        for index, candidates in by_dialog.items():
            for turns in self._without_repeats(index, candidates):
                for turn in joined(turns):
                    id_ = f"dialog-{index}-turn-{len(placed) + 1}"
                    placed.append((index, self._transcribed(turn, index, id_)))
        return placed

    def _without_repeats(self, index: int, candidates: list[list[Speech]]) -> list[list[Speech]]:
        if index == len(self._dialogs):  # These name no dialog, so only equal ones are repeats.
            kept = [list(turns) for turns in dict.fromkeys(map(tuple, candidates))]
        elif sides := interleaved(candidates):
            return [sides]
        else:
            kept = [max(candidates, key=lambda turns: turns[-1].has_speaker)]
        self._context.note("repeatedTranscripts", len(candidates) - len(kept))
        return kept

    def _labels(self) -> set[str]:
        labels = {label for party, _ in self._senders for label in parties.labels(party)}
        return labels.union(*map(str.split, labels))

    def _start(self, index: int) -> int:
        start = parse_date(self._dialogs[index].start) if index < len(self._dialogs) else None
        return self.created if start is None else start

    def _transcribed(self, turn: Speech, index: int, id_: str) -> Message:
        sender = turn.party if turn.speaker is None else self._speaker_index(turn.speaker)
        party, role = self._sender_at(sender)
        dialog = self._dialogs[index] if index < len(self._dialogs) else Dialog()
        time = self._start(index) if turn.time is None else turn.time
        message: Message = self._to_message(
            DialogText(dialog, id_, turn.text, time, role, party, sender), Message
        )
        return message

    def _speaker_index(self, speaker: int | str) -> int:
        """The party that a transcriber's label names, or a new one, so speakers never merge."""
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


def _transcripts(vcon: Vcon) -> list[Analysis | Attachment]:
    entries: list[Analysis | Attachment] = [*(vcon.analysis or []), *(vcon.attachments or [])]
    return [entry for entry in entries if is_transcript(entry)]


def _count_left_out(vcon: Vcon, context: Context, *, transcripts: bool, keep_private: bool) -> None:
    if not transcripts:
        context.note("transcriptsDropped", len(_transcripts(vcon)))
    others = [a for a in vcon.analysis or [] if not (is_transcript(a) or extras.is_extras_entry(a))]
    context.note("analysesDropped", len(others))
    context.note("attachmentsDropped", sum(not is_transcript(a) for a in vcon.attachments or []))
    context.note("eventsDropped", len(vcon.events or []))
    if len(vcon.sessions or []) > 1:
        context.note("sessionsMerged", len(vcon.sessions or []))
    context.note("redactedFields", len(vcon.redacted_strings or []), "redacted_strings")
    for name, value in vcon.extras.items():
        if value:
            context.note(_ARRAYS.get(name, "unknownFields"), name=name)
    for name in ("extensions", "redacted_from", "amended_from"):
        context.note("droppedFields", bool(unstructure(getattr(vcon, name))), name)
    for party in vcon.parties or []:
        if keep_private:
            count_left_out(party, context, keep_private=True)
        else:
            context.note("partiesWithheld", not parties.is_anonymous(party))
