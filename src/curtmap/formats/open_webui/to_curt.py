"""The mapping from an Open WebUI chat to .curt."""

from collections import defaultdict

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.open_webui.messages import role_of, usage_off_branch
from curtmap.formats.open_webui.replies import reply_text, split_reply
from curtmap.importing.branches import TreeNode, visible_branch
from curtmap.importing.builder import ConversationBuilder, derived_id, is_blank, mark_as_copy
from curtmap.importing.content import add_fields
from curtmap.importing.set_aside import item_of
from curtmap.inputs.json_reader import model_of
from curtmap.wire.fates import count_left_out, is_ill_typed
from curtmap.wire.times import parse_seconds
from curtmap.wire.writing import describe
from curtmap_models import open_webui as models
from curtmap_models.curt import Envelope, Message

# As seconds this is the year 5138, and as milliseconds 1973.
_LEAST_MILLISECONDS = 10**11
# No message has this id, so `visible_branch` attaches a message with this parent by its time.
_UNKNOWN_PARENT = "\0"


def record_to_curt(record: models.Record, chat: models.Chat, context: Context) -> Envelope:
    tree = _Tree(chat, context)
    branch, inherited = tree.branch(record.current_message_id), tree.inherited()
    created = _parse_time(record.created_at) or _parse_time(chat.timestamp)
    opening = [models.Turn(id=t.id, timestamp=t.timestamp, content=t.content) for t in branch[:1]]
    id_ = record.id or chat.id or derived_id([record.created_at, *opening])
    builder = ConversationBuilder("open-webui", context, start=created or 0, drop_if=None)
    if branch and (prompt := (chat.params and chat.params.system) or chat.system):
        builder.add(models.Turn(role="system", content=prompt), f"{id_}-system", created or 0)
    for position, turn in enumerate(branch, 1):
        time = builder.time_or_previous(_parse_time(turn.timestamp), turn, "timestamp")
        turn_id = turn.id or f"{id_}-{position}"
        messages = _add_turn(builder, turn, turn_id, time, context)
        add_fields(messages[0], models.MessageFields(other_replies=_other_replies(turn, tree)))
        # Only now does it show whether a message is blank: it may hold other models' replies.
        shown = [message for message in messages if message.is_error or not is_blank(message)]
        context.note("emptyDropped", len(messages) - len(shown))
        builder.messages[-len(messages) :] = shown
        if chat.original_chat_id and turn.id in inherited:
            for message in shown:
                mark_as_copy(message, chat.original_chat_id)
    for turn in tree.turns_off(branch):
        builder.add_usage(usage_off_branch(turn, _parse_time(turn.timestamp) or created or 0))
    meta = record.meta or models.ChatMeta()
    return builder.finish(
        record,
        id_,
        record.title or chat.title,
        provider="Open WebUI",
        model=next(filter(None, chat.models or ()), None),
        created=created,
        updated=_parse_time(record.updated_at),
        leader=meta.parent_chat_id,
        fields=models.ConversationFields(tags=_tags(meta, chat)),
        counted=[record, meta, chat, chat.params],
    )


def _parse_time(value: float | str | None) -> int | None:
    """Read seconds or milliseconds. Open WebUI writes both, and importers mix them up."""
    if isinstance(value, int | float) and _LEAST_MILLISECONDS <= value < _LEAST_MILLISECONDS**2:
        value /= 1000
    return parse_seconds(value)


class _Tree:
    """The messages of a chat's `history`, or of its flat list if there are none."""

    def __init__(self, chat: models.Chat, context: Context) -> None:
        self._chat, self._context = chat, context
        self._history = chat.history or models.History()
        _require_type(chat, "history", "an object", "$.chat.history")
        _require_type(self._history, "messages", "an object", "$.chat.history.messages")
        count_left_out(self._history, context)
        self._turns: dict[str, models.Turn] = {}
        for key, value in (self._history.messages or {}).items():
            if isinstance(value, dict):
                turn = self._turns[key] = model_of(value, models.Turn, context)
                turn.id = turn.id or key
            else:
                context.set_aside("damaged", value, "message", code="unknownContent")
        self._parents = _parents_of(self._turns)
        self._columns: dict[str | None, dict[float, models.Turn]] = defaultdict(dict)
        for turn in self._turns.values():
            if turn.model_idx is not None:  # A regeneration replaces the reply in its column.
                self._columns[turn.parent_id][turn.model_idx] = turn

    def branch(self, fallback_leaf: str | None) -> list[models.Turn]:
        if not self._turns:
            _require_type(self._chat, "messages", "an array", "$.chat.messages")
            listed = self._chat.messages or []
            for item in (item_of(turn) for turn in listed if not turn.key_order):
                self._context.set_aside("damaged", item, "message", code="unknownContent")
            return [turn for turn in listed if turn.key_order]
        for copy in self._chat.messages or ():  # The flat list should only repeat the branch.
            turn = self._turns.get(copy.id or "", models.Turn())
            if copy.content not in (None, turn.content) or copy.output not in (None, turn.output):
                self._context.set_aside("hidden", copy, count=0)
        nodes = [
            TreeNode(turn, key, self._parents[key], _parse_time(turn.timestamp) or 0)
            for key, turn in self._turns.items()
        ]
        leaf = self._history.current_id
        leaf = leaf if leaf in self._turns else fallback_leaf
        turns = list(self._turns.values())
        return [turns[position] for position in visible_branch(nodes, leaf, self._context)]

    def turns_off(self, branch: list[models.Turn]) -> list[models.Turn]:
        shown = set(map(id, branch))
        return [turn for turn in self._turns.values() if id(turn) not in shown]

    def replies_beside(self, turn: models.Turn) -> list[models.Turn]:
        """Return what the other models replied, if the prompt was sent to several."""
        if turn.model_idx is None or not turn.parent_id:
            return []
        columns = self._columns[turn.parent_id]
        return [reply for column, reply in columns.items() if column != turn.model_idx]

    def inherited(self) -> set[str]:
        """Return the ids of the messages that a clone or a fork took over from its original."""
        found: set[str] = set()
        key = self._chat.branch_point_message_id if self._chat.original_chat_id else None
        while key and key not in found:
            found.add(key)
            key = self._parents.get(key)
        return found


def _parents_of(turns: dict[str, models.Turn]) -> dict[str, str | None]:
    """Find each message's parent. A reply without links is no root, which would hide the rest."""
    listed_by = {child: key for key, turn in turns.items() for child in turn.children_ids or ()}
    parents = {}
    for key, turn in turns.items():
        is_root = turn.role in ("user", "system") and not is_ill_typed(turn, "parentId")
        parents[key] = (
            turn.parent_id or listed_by.get(key) or (None if is_root else _UNKNOWN_PARENT)
        )
    return parents


def _require_type(model: models.Chat | models.History, wire: str, expected: str, path: str) -> None:
    if is_ill_typed(model, wire) and model.extras[wire] not in ([], {}):
        raise InputError(f"expected {expected}", path=path, found=describe(model.extras[wire]))


def _add_turn(
    builder: ConversationBuilder, turn: models.Turn, turn_id: str, time: float, context: Context
) -> list[Message]:
    """Add the messages that one turn becomes, and return them."""
    first = len(builder.messages)
    if turn.original_content:  # The reply as it was before an edit.
        context.set_aside("branch", turn, count=0)
    pieces = split_reply(turn, turn_id, context) if role_of(turn) == "assistant" else [turn]
    for number, piece in enumerate(pieces, 1):
        builder.add(piece, turn_id if number == 1 else f"{turn_id}-{number}", time)
    messages = builder.messages[first:]
    names = {call.id: call.name for message in messages for call in message.tool_calls or ()}
    for message in messages:
        if message.tool_call_id and not message.tool_name:
            message.tool_name = names.get(message.tool_call_id)
    return messages


def _other_replies(turn: models.Turn, tree: _Tree) -> list[models.OtherReply]:
    beside = tree.replies_beside(turn)
    replies = [models.OtherReply(model=reply.model, content=reply_text(reply)) for reply in beside]
    replies += [
        models.OtherReply(content=each.merged.content) for each in (turn, *beside) if each.merged
    ]
    return [reply for reply in replies if reply.content]


def _tags(meta: models.ChatMeta, chat: models.Chat) -> list[str]:
    tags = [*(meta.tags or ()), *(chat.tags or ())]
    names = filter(None, (tag if isinstance(tag, str) else tag.name for tag in tags))
    return list(dict.fromkeys(names))
