"""The mapping from a ChatGPT conversation to .curt."""

from collections.abc import Iterator
from itertools import zip_longest

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.chatgpt.assets import ChatAssets, with_library_files
from curtmap.formats.chatgpt.messages import asset_ids, is_hidden, role_of
from curtmap.formats.chatgpt.reports import Reports
from curtmap.importing.branches import TreeNode, visible_branch
from curtmap.importing.builder import ConversationBuilder, derived_id, is_empty
from curtmap.importing.content import image_from, paragraphs
from curtmap.importing.words import has_words
from curtmap.wire.fates import is_ill_typed
from curtmap.wire.hooks import structure
from curtmap.wire.times import parse_seconds
from curtmap.wire.writing import describe
from curtmap_models.chatgpt import Chat, Content, ConversationFields, Metadata, Node, Turn
from curtmap_models.curt import Envelope, Message

_ABOUT_THE_USER = ("user_editable_context", "model_editable_context")


def chat_to_curt(chat: Chat, assets: ChatAssets, context: Context) -> Envelope:
    if is_ill_typed(chat, "mapping"):
        found = describe(chat.extras["mapping"])
        raise InputError("expected an object", path="$.mapping", found=found)
    branch, all_turns = _branch_and_all_turns(chat, context)
    created = parse_seconds(chat.create_time)
    start = created or next(filter(None, (parse_seconds(turn.create_time) for turn in branch)), 0)
    builder = ConversationBuilder(
        "chatgpt", context, start=start, reply_model=chat.default_model_slug, drop_if=None
    )
    reports = Reports(branch, context)
    with_reports = reports.after_their_turns(branch)
    whole = with_library_files(with_reports, all_turns, assets, reports, context)
    shown = list(_shown(whole, context))
    for turn in shown:
        time = builder.time_or_previous(parse_seconds(turn.create_time), turn, "create_time")
        files = map(assets.files.get, asset_ids(turn))
        images = [image_from(file, context.options.max_size) for file in files]
        builder.add(turn, turn.id or "", time, images=images)
    kept = _with_reasoning_joined(_without_placeholders(shown, builder.messages, context))
    builder.messages = kept
    _link_results(kept)
    private = [turn for turn in branch if _is_about_the_user(turn)]
    keep_private = context.options.keep_private
    envelope = builder.finish(
        chat,
        chat.conversation_id or chat.id or derived_id([chat.create_time, *branch[:1]]),
        chat.title,
        provider="chatgpt",
        model=next((m.model for m in kept if m.model), chat.default_model_slug),
        created=created,
        updated=parse_seconds(chat.update_time),
        fields=_custom_instructions(private) if keep_private else None,
        counted=[chat],
    )
    context.note("redactedFields", 0 if keep_private else len(private), "custom-instructions")
    return envelope


def _branch_and_all_turns(chat: Chat, context: Context) -> tuple[list[Turn], list[Turn]]:
    values = chat.mapping or {}
    nodes = {key: structure(v, Node) for key, v in values.items() if isinstance(v, dict)}
    for key, value in values.items():
        if key not in nodes or is_ill_typed(nodes[key], "message"):
            context.set_aside("damaged", value, "node", code="unknownContent")
    listed_under = {child: key for key, node in nodes.items() for child in node.children or ()}
    tree, turns = [], []
    for key, node in nodes.items():
        turn = node.message or Turn()
        turn.id = turn.id or key
        time = parse_seconds(turn.create_time) or 0
        parent = node.parent or listed_under.get(key)
        tree.append(TreeNode(values[key], key, parent, time, bool(node.message)))
        turns.append(turn)
    branch = [turns[position] for position in visible_branch(tree, chat.current_node, context)]
    return branch, [node.message for node in nodes.values() if node.message]


def _shown(branch: list[Turn], context: Context) -> Iterator[Turn]:
    for turn in branch:
        if _is_about_the_user(turn):
            context.set_aside("hidden", turn, count=0)
        elif not is_hidden(turn):
            yield turn
        elif _is_filler(turn):
            context.note("hiddenEntries", name=role_of(turn))
        else:
            context.set_aside("hidden", turn, role_of(turn))


def _is_filler(turn: Turn) -> bool:
    """Whether a message is one of the empty ones that every chat has."""
    is_blank = turn.content == Content(content_type="text", parts=[""])
    return is_blank and not has_words(turn)


def _is_about_the_user(turn: Turn) -> bool:
    content, metadata = turn.content or Content(), turn.metadata or Metadata()
    in_older_form = role_of(turn) == "system" and metadata.user_context_message_data
    return (
        bool(metadata.is_user_system_message or in_older_form)
        or content.content_type in _ABOUT_THE_USER
    )


def _custom_instructions(private: list[Turn]) -> ConversationFields:
    texts = dict.fromkeys(text for turn in private for text in _instructions(turn))
    return ConversationFields(custom_instructions=list(texts))


def _instructions(turn: Turn) -> list[str]:
    content, metadata = turn.content or Content(), turn.metadata or Metadata()
    own = [content.user_profile, content.user_instructions, content.model_set_context]
    texts = [*(metadata.user_context_message_data or {}).values(), *own, *(content.parts or ())]
    return [text for text in texts if text and isinstance(text, str)]


def _without_placeholders(
    turns: list[Turn], messages: list[Message], context: Context
) -> list[Message]:
    """Drop the empty messages that ChatGPT puts at the start of a chat and of many replies."""
    kept = []
    roles = [message.role for message in messages]
    has_turns = set(roles) != {"system"}
    for turn, message, next_role in zip_longest(turns, messages, roles[1:]):
        opens_reply = turn.status and message.role == next_role == "assistant"
        if is_empty(message) and (opens_reply or message.role == "system"):
            # A chat in which nobody spoke has these too, and has lost nothing.
            context.note("emptyDropped" if has_turns else "hiddenEntries")
        else:
            kept.append(message)
    return kept


def _with_reasoning_joined(messages: list[Message]) -> list[Message]:
    """Move each message that has only reasoning into the assistant's next message."""
    joined: list[Message] = []
    thoughts: list[str | None] = []
    for message, after in zip_longest(messages, messages[1:]):
        says_more = message.content or message.tool_calls or message.extras
        if message.thinking and not says_more and after and after.role == message.role:
            thoughts.append(message.thinking)
            continue
        message.thinking = paragraphs([*thoughts, message.thinking]) or None
        joined.append(message)
        thoughts = []
    return joined


def _link_results(messages: list[Message]) -> None:
    """Link each tool message to the call before it."""
    call_id = None
    for message in messages:
        if message.role == "tool":
            message.tool_call_id = call_id
        else:
            call_id = message.tool_calls[-1].id if message.tool_calls else None
