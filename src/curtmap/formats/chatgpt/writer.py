"""ChatGPT's conversations.json as an output: the prompts and replies, as one chain."""

import math

from curtmap.context import Context
from curtmap.conversation.losses import count_dropped
from curtmap.wire.hooks import unstructure
from curtmap.wire.javascript import dump_tabbed
from curtmap.wire.times import date_milliseconds
from curtmap.writing import Bundle, Writer
from curtmap_models.chatgpt import Author, Chat, Content, Metadata, Node, Turn
from curtmap_models.curt import Envelope, Message

_ROOT = "root"


def _is_ours(start: bytes) -> bool:
    """Whether curtmap wrote a file. A real export has no tabs and no node called `root`."""
    return start.startswith(b"[\n\t{\n") and f'\n\t\t\t"{_ROOT}": {{\n'.encode() in start


class ChatGptWriter(Writer):
    name = "chatgpt"
    extensions = (".json",)
    bundle = Bundle(
        "conversations.json", _is_ours, opening=b"[\n", separator=b",\n", closing=b"\n]"
    )

    def write(self, curt: Envelope, context: Context) -> bytes:
        conversation, model = curt.conversation, curt.conversation.model or None
        kept = [m for m in conversation.messages if m.role in ("user", "assistant")]
        has_place = any(m.role == "assistant" and m.model in (None, "", model) for m in kept)
        count_dropped(curt, kept, ("model",), context, conversation_fields=("model",) * has_place)
        context.note(
            "extrasDropped", sum(m.role == "user" and bool(m.model) for m in kept), "model"
        )
        nodes = _chain(kept, model, context)
        chat = Chat(
            title=conversation.title,
            create_time=_seconds(conversation.created_at, context),
            update_time=_seconds(conversation.updated_at, context),
            conversation_id=conversation.id,
            id=conversation.id,
            current_node=next(reversed(nodes)),
            mapping={key: unstructure(node) for key, node in nodes.items()},
        )
        return b"\t" + dump_tabbed(unstructure(chat)).replace(b"\n", b"\n\t")


def _chain(messages: list[Message], model: str | None, context: Context) -> dict[str, Node]:
    # Importers look for the root by these two nulls.
    nodes = {_ROOT: Node(id=_ROOT, children=[], extras={"message": None, "parent": None})}
    parent = _ROOT
    for index, message in enumerate(messages):
        key = message.id or f"node-{index}"
        if key.isdecimal():
            # JavaScript would put such a key before the root. The message keeps its own id.
            key = f"node-{key}"
        while key in nodes:
            key += f"-{index}"
        turn = Turn(
            id=message.id or key,
            author=Author(role=message.role),
            create_time=_seconds(message.timestamp, context),
            content=Content(content_type="text", parts=[message.content]),
            metadata=Metadata(
                model_slug=message.model or model if message.role == "assistant" else None
            ),
            recipient="all",
        )
        nodes[parent].children = [key]
        nodes[key], parent = Node(id=key, message=turn, parent=parent, children=[]), key
    return nodes


def _seconds(time: float, context: Context) -> int:
    """Round a time to whole seconds, with halves going up as in JavaScript."""
    if date_milliseconds(time) is None:
        context.note("extrasDropped", name="timestamp")
        return 0
    context.note("timesRounded", bool(time % 1000))
    return math.floor(time / 1000 + 0.5)


WRITER = ChatGptWriter()
