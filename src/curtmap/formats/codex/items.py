"""The kinds of items, and plain views of one item."""

from curtmap_models.codex import Item, Part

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


def as_parts(content: str | list[Part] | None) -> list[Part]:
    return [text_part(content)] if isinstance(content, str) else content or []


def text_part(text: str) -> Part:
    return Part(type="input_text", text=text)


def text_of(parts: list[Part]) -> str:
    return "\n\n".join(part.text for part in parts if part.text)


def fingerprint(item: Item) -> tuple[str | None, ...]:
    """What an item shares with its copy in a fork, even if another version of Codex made that."""
    return item.type, item.role, item.call_id, text_of(as_parts(item.content or item.summary))
