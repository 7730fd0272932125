"""A new session that Claude Code can resume."""

import re
from collections.abc import Iterator
from pathlib import Path
from uuid import uuid4

from curtmap.conversation.handover import Said, Session
from curtmap.conversation.turns import Piece
from curtmap_models.claude_code import (
    AssistantLine,
    Block,
    ImageBlock,
    ImageSource,
    Link,
    Prompt,
    Reply,
    TextBlock,
    Title,
    ToolResult,
    ToolUse,
    UserLine,
)

COMMAND = ("claude", "--resume")
_LONGEST_FOLDER_NAME = 200


def path_of(session: Session) -> Path:
    # JavaScript sees two characters in one beyond U+FFFF.
    name = re.sub("[^A-Za-z0-9]", lambda c: "--" if c[0] > "\uffff" else "-", session.cwd)
    return Path("projects", name[:_LONGEST_FOLDER_NAME], f"{session.id}.jsonl")


def lines_of(session: Session) -> Iterator[Link]:
    parent = None
    for line in (line for said in session.history for line in _lines(said)):
        line.uuid, line.parent_uuid, line.session_id = str(uuid4()), parent, session.id
        line.timestamp, line.cwd, line.is_sidechain = session.timestamp, session.cwd, False
        if parent is None:
            line.extras["parentUuid"] = None
        parent = line.uuid
        yield line
    yield Title(type="custom-title", custom_title=session.title, session_id=session.id)


def _lines(said: Said) -> Iterator[Link]:
    blocks: list[Block] = list(map(_block, said.pieces))
    if said.role == "assistant":
        blocks += [
            ToolUse(type="tool_use", id=c.id, name=c.tool, input=c.arguments) for c in said.calls
        ]
        reply = Reply(id=f"msg_{uuid4().hex}", type="message", role="assistant", content=blocks)
        yield AssistantLine(type="assistant", message=reply, curtmap_copied_from=said.original)
    else:  # A `system` line would not reach the model.
        yield UserLine(
            type="user",
            message=Prompt(role="user", content=[*blocks]),
            is_meta=said.role == "system" or None,
            curtmap_copied_from=said.original,
        )
    for call in said.calls:
        # Anthropic takes only text in a result that is marked as an error.
        is_error = call.is_error and not any(piece.is_image for piece in call.pieces)
        result = ToolResult(
            type="tool_result",
            tool_use_id=call.id,
            content=[_block(piece) for piece in call.pieces],
            is_error=is_error or None,
        )
        prompt = Prompt(role="user", content=[result])
        yield UserLine(type="user", message=prompt, curtmap_copied_from=call.original)


def _block(piece: Piece) -> TextBlock | ImageBlock:
    if not piece.is_image:
        return TextBlock(type="text", text=piece.value)
    head, _, data = piece.value.removeprefix("data:").partition(",")
    source = ImageSource(type="base64", media_type=head.partition(";")[0], data=data)
    return ImageBlock(type="image", source=source)
