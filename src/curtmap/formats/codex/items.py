"""The kinds of Codex's lines and items, and plain views of one item."""

import re

from attrs import define, field

from curtmap.options import Role
from curtmap.wire.values import Json
from curtmap_models.codex import Item, LineBase, Part

# For each kind of call, the tool's name if the item has none.
CALLS = {
    "function_call": "function",
    "custom_tool_call": "custom_tool",
    "local_shell_call": "local_shell",
    "web_search_call": "web_search",
    "tool_search_call": "tool_search",
    "image_generation_call": "image_generation",
}
RESULTS = ("function_call_output", "custom_tool_call_output", "tool_search_output")

# These kinds hold nothing that a person wrote or saw, or repeat an item.
BOOKKEEPING_LINES = frozenset({"state", "world_state", "inter_agent_communication_metadata"})
BOOKKEEPING_ITEMS = frozenset(
    {"ghost_snapshot", "additional_tools", "compaction", "compaction_summary", "context_compaction"}
)
BOOKKEEPING_EVENTS = re.compile(
    r"user_message|agent_(message|reasoning.*)|token_count|context_compacted"
    r"|(task|turn|item|undo)_(started|completed?|aborted)|(entered|exited)_review_mode"
    r"|thread_(settings_applied|rolled_back|(name|goal)_updated)|session_configured"
    r"|view_image_tool_call|dynamic_tool_call_(request|response)|guardian_assessment"
    r"|turn_diff|plan_update|sub_agent_activity|.*_(begin|end|delta)"
)
# The other events usually repeat an item, but nothing promises it.
EVENTS_WITHOUT_TALK = frozenset(
    {"token_count", "task_started", "turn_started", "thread_settings_applied", "session_configured"}
)


@define
class Turn:
    """The source of one message, as the `Message` hook gets it."""

    role: Role
    id: str
    line: LineBase
    """Its first line."""
    inherited_from: str | None
    parts: list[Part] = field(factory=list)
    """Its text and images."""
    items: list[Item] = field(factory=list)
    """A reply's reasoning and calls, or the one result of a tool."""
    model: str | None = None
    usage: dict[str, Json] | None = None
    tool_name: str | None = None
    is_error: bool = False


def as_parts(content: str | list[Part] | None) -> list[Part]:
    return [text_part(content)] if isinstance(content, str) else content or []


def text_part(text: str) -> Part:
    return Part(type="input_text", text=text)


def text_of(parts: list[Part]) -> str:
    return "\n\n".join(part.text for part in parts if part.text)


def fingerprint(item: Item) -> tuple[str | None, ...]:
    """Return what an item shares with its copy in a fork, whichever version made the copy."""
    return item.type, item.role, item.call_id, text_of(as_parts(item.content or item.summary))
