"""The mapping from an Open WebUI chat to .curt."""

from curtmap.context import Context
from curtmap.formats.open_webui.history import Tree, parse_timestamp
from curtmap.formats.open_webui.messages import role_of, usage_off_branch
from curtmap.formats.open_webui.replies import reply_text, split_reply
from curtmap.importing.builder import ConversationBuilder, derived_id, is_blank, mark_as_copy
from curtmap.importing.content import add_fields
from curtmap_models.curt import Envelope, Message
from curtmap_models.open_webui import (
    Chat,
    ChatMeta,
    ConversationFields,
    MessageFields,
    OtherReply,
    Record,
    Turn,
)


def record_to_curt(record: Record, chat: Chat, context: Context) -> Envelope:
    tree = Tree(chat, context)
    branch, inherited = tree.branch(record.current_message_id), tree.inherited()
    created = parse_timestamp(record.created_at) or parse_timestamp(chat.timestamp)
    opening = [Turn(id=t.id, timestamp=t.timestamp, content=t.content) for t in branch[:1]]
    id_ = record.id or chat.id or derived_id([record.created_at, *opening])
    builder = ConversationBuilder("open-webui", context, start=created or 0, drop_if=None)
    if branch and (prompt := (chat.params and chat.params.system) or chat.system):
        builder.add(Turn(role="system", content=prompt), f"{id_}-system", created or 0)
    for position, turn in enumerate(branch, 1):
        time = builder.time_or_previous(parse_timestamp(turn.timestamp), turn, "timestamp")
        turn_id = turn.id or f"{id_}-{position}"
        messages = _add_turn(builder, turn, turn_id, time, context)
        add_fields(messages[0], MessageFields(other_replies=_other_replies(turn, tree)))
        # Only now does it show whether a message is blank: it may hold other models' replies.
        shown = [message for message in messages if message.is_error or not is_blank(message)]
        context.note("emptyDropped", len(messages) - len(shown))
        builder.messages[-len(messages) :] = shown
        if chat.original_chat_id and turn.id in inherited:
            for message in shown:
                mark_as_copy(message, chat.original_chat_id)
    for turn in tree.turns_off(branch):
        builder.add_usage(usage_off_branch(turn, parse_timestamp(turn.timestamp) or created or 0))
    meta = record.meta or ChatMeta()
    return builder.finish(
        record,
        id_,
        record.title or chat.title,
        provider="Open WebUI",
        model=next(filter(None, chat.models or ()), None),
        created=created,
        updated=parse_timestamp(record.updated_at),
        leader=meta.parent_chat_id,
        fields=ConversationFields(tags=_tags(meta, chat)),
        counted=[record, meta, chat, chat.params],
    )


def _add_turn(
    builder: ConversationBuilder, turn: Turn, turn_id: str, time: float, context: Context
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


def _other_replies(turn: Turn, tree: Tree) -> list[OtherReply]:
    beside = tree.replies_beside(turn)
    replies = [OtherReply(model=reply.model, content=reply_text(reply)) for reply in beside]
    replies += [OtherReply(content=each.merged.content) for each in (turn, *beside) if each.merged]
    return [reply for reply in replies if reply.content]


def _tags(meta: ChatMeta, chat: Chat) -> list[str]:
    tags = [*(meta.tags or ()), *(chat.tags or ())]
    names = filter(None, (tag if isinstance(tag, str) else tag.name for tag in tags))
    return list(dict.fromkeys(names))
