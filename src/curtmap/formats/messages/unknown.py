"""Count what is left out of a row or a message, and tell lost content from bookkeeping."""

from attrs import evolve

from curtmap.context import Context
from curtmap.formats.messages.shapes import has_turns, is_turn
from curtmap.importing.building import has_words, set_aside_content
from curtmap.wire.fates import count_left_out
from curtmap_models.messages import Row, ToolResult, Turn

# Data sets and loggers add members of their own. Those of these names hold what was said.
_CONTENT_NAMES = frozenset(
    {"messages", "conversations", "system", "system_prompt", "instruction", "instructions"}
    | {"chosen", "rejected", "choices", "completion", "response", "output", "answer"}
    | {"preferred_output", "non_preferred_output", "content", "value", "text", "parts"}
    | {"tool_calls", "toolCalls", "function_call", "function_calls", "refusal"}
    | {"thinking", "reasoning_content", "thinking_blocks", "reasoning_details"}
)
_MEDIA_NAMES = frozenset(
    {"image", "images", "video", "videos", "audio", "audios", "files", "attachments"}
)


def count_left_out_of(
    model: Row | Turn | ToolResult, context: Context, *, is_empty: bool = False
) -> None:
    """If the message came out empty, any unknown member may have been its content."""
    others = {}
    for name, value in model.extras.items():
        # A request's `thinking` is a setting.
        is_setting = isinstance(model, Row) and name == "thinking"
        if value is None or value in ("", [], {}):
            continue
        source = {name: value} if isinstance(model, Row) else model
        if name in _MEDIA_NAMES:
            count = len(value) if isinstance(value, list) else 1
            context.note("mediaMissing", count, name, about=value)
            context.set_aside("unknown", source, count=0)
        elif (
            (name in _CONTENT_NAMES and not is_setting)
            or (is_empty and name != "id")
            or is_turn(value)
            or has_turns(value)
        ):
            set_aside_content(source, name, context)
        else:
            others[name] = value
            if context.options.keep_all and has_words(value):
                context.set_aside("unknown", source, count=0)
    rest = evolve(model, extras=others) if model.extras else model
    count_left_out(rest, context, keep_private=context.options.keep_private)
