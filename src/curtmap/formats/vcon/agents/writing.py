"""Show tool calls, results, reasoning, models and usage in a vCon, by the `ai_agent` extension."""

from curtmap.conversation import fields
from curtmap.conversation.document import MESSAGE_CORE, optional_members
from curtmap.formats.vcon.agents.events import CALL, REASONING, RESULT, call_of
from curtmap.formats.vcon.mapping.dialogs import DialogText, message_for
from curtmap.formats.vcon.mapping.extras import if_inexact, written_time
from curtmap.formats.vcon.mapping.parties import PartyAssignment
from curtmap.wire.hooks import structure
from curtmap.wire.times import format_date
from curtmap.wire.values import Json
from curtmap.wire.writing import digest, dumps
from curtmap_models.curt import Conversation, Message
from curtmap_models.vcon import AgentMeta, Dialog, Event, Party, TokenUsage, Vcon
from curtmap_models.vcon_agent_extras import EntryExtras

# For each count in `token_usage`, the names that writers of .curt give it.
_COUNTS = {
    "input": fields.TOKEN_PARTS[0],
    "output": fields.TOKEN_PARTS[1],
    "cached": ("cached", *fields.TOKEN_PARTS[2]),
    "cache_write": ("cache_write", *fields.TOKEN_PARTS[3]),
    "reasoning": ("reasoning",),
    "total": ("total", "totalTokens", "total_tokens"),
}


def add_events(
    vcon: Vcon, conversation: Conversation, assigned: PartyAssignment
) -> list[EntryExtras]:
    """Complete a vCon that has a dialog for all but the tool messages. Return the remainder."""
    everyone = vcon.parties or []
    agents = [index for index, (role, _) in enumerate(assigned.speakers) if role == "assistant"]
    spoken = [message for message in conversation.messages if message.role != "tool"]
    for agent in agents:
        own = [m for m, sender in zip(spoken, assigned.senders, strict=True) if sender == agent]
        everyone[agent].agent_meta = everyone[agent].agent_meta or _agent_meta(own, conversation)
    writer = _EventWriter(agents[0] if agents else 0)
    dialogs = zip(vcon.dialog or [], assigned.senders, strict=True)
    entries = []
    for message in conversation.messages:
        if message.role == "tool":
            entries.append(writer.add_result(message))
        else:
            dialog, sender = next(dialogs)
            entries.append(writer.add_turn(message, dialog, everyone[sender], sender))
    vcon.extensions, vcon.events = ["ai_agent"], writer.events or None
    return [entry for entry in entries if entry]


def _agent_meta(messages: list[Message], conversation: Conversation) -> AgentMeta | None:
    """Describe an agent, if it has a model and just one provider, as the extension requires."""
    model = next((message.model for message in messages if message.model), conversation.model)
    providers = {message.provider for message in messages if message.provider}
    provider = min(providers, default=conversation.provider)
    is_known = model and provider and len(providers) <= 1
    return AgentMeta(model_id=model, model_provider=provider) if is_known else None


def _token_usage(message: Message) -> TokenUsage | None:
    source = message.tokens or message.usage or {}
    found = {name: fields.first_number(source, names) for name, names in _COUNTS.items()}
    usage: dict[str, float] = {
        name: n for name, n in found.items() if n is not None and n >= 0 and isinstance(n, int)
    }
    usage |= {} if message.cost is None else {"cost": message.cost}
    return structure(usage, TokenUsage) if usage else None


class _EventWriter:
    """Chains the dialogs and events by their ids, since times may tie or go backwards."""

    def __init__(self, agent: int) -> None:
        self.events: list[Event] = []
        self._agent = agent
        self._latest_id: str | None = None
        self._ids: set[str] = set()
        self._calls: dict[str | None, Event] = {}

    def add_turn(
        self, message: Message, dialog: Dialog, party: Party, sender: int
    ) -> EntryExtras | None:
        is_reply = message.role == "assistant"
        self._agent = sender if is_reply else self._agent
        thinking = (message.thinking or None) if is_reply else None
        if thinking:
            self._add(Event(type=REASONING, content=thinking), message, f"{message.id}-reasoning")
        entry_id = self._chain(dialog, message.id)
        dialog.model_id = dialog.model_id or message.model or None
        dialog.token_usage = dialog.token_usage or _token_usage(message)
        calls = fields.tool_calls(message) if is_reply else []
        events = [self._add_call(call, message, number) for number, call in enumerate(calls, 1)]
        source = DialogText(dialog, message.id, "", 0, message.role, party, sender)
        shown = message_for(source, Message)
        shown.thinking, shown.tool_calls = thinking, list(map(call_of, events)) or None
        return _extras_beyond(entry_id, message, shown)

    def _add_call(self, call: fields.Call, message: Message, number: int) -> Event:
        event = Event(type=CALL, call_id=call.id, tool_name=call.name or "", input=call.arguments)
        if call.arguments is None:
            event.extras["input"] = None  # The extension requires the member.
        self._add(event, message, f"{message.id}-call-{number}")
        if call.id is not None:
            self._calls[call.id] = event
        return event

    def add_result(self, message: Message) -> EntryExtras | None:
        call_id = fields.answered_call(message)
        failed = fields.is_error(message) or message.is_error
        event = Event(type=RESULT, call_id=call_id, output=message.content, is_error=failed)
        entry_id = self._add(event, message, message.id)
        shown = Message(id=entry_id, role="tool", content="", timestamp=0)
        shown.tool_call_id, shown.is_error = call_id, failed
        if call := self._calls.get(call_id):
            event.party, shown.tool_name = call.party, call.tool_name or None
        return _extras_beyond(entry_id, message, shown)

    def _add(self, event: Event, message: Message, wanted_id: str) -> str:
        event.time = format_date(written_time(message.timestamp))
        event.sessions, event.party = 0, self._agent
        self.events.append(event)
        return self._chain(event, wanted_id)

    def _chain(self, entry: Dialog | Event, wanted_id: str) -> str:
        id_ = wanted_id or "entry"
        while id_ in self._ids:
            id_ += f"-{len(self._ids)}"
        self._ids.add(id_)
        entry.entry_id, entry.parent_id, self._latest_id = id_, self._latest_id, id_
        return id_


def _extras_beyond(entry_id: str, message: Message, shown: Message) -> EntryExtras | None:
    """What a message has beyond `shown`, which is what its dialog and events alone give."""
    own, given = optional_members(message, MESSAGE_CORE), optional_members(shown, MESSAGE_CORE)
    exact = {name for name in own.keys() & given.keys() if _is_same(own[name], given[name])}
    # A `party` only means that the party's name does not give the role. Restoring that removes it.
    exact.discard("party")
    without = [name for name in given if name not in exact and name != "party"]
    entry = EntryExtras(
        id=None if shown.id == message.id else message.id,
        role=None if shown.party is None else message.role,
        timestamp=if_inexact(message.timestamp),
        without=without or None,
        calls_digest=digest(given["toolCalls"]) if "toolCalls" in without else None,
        fields={name: value for name, value in own.items() if name not in exact} or None,
    )
    if entry == EntryExtras():
        return None
    entry.entry_id, entry.empty = entry_id, None if message.content else True
    return entry


def _is_same(one: Json, other: Json) -> bool:
    return dumps(one, sort_keys=True) == dumps(other, sort_keys=True)  # To Python, true equals 1.
