"""Tell a message list from the many other JSON values that have `messages`."""

from curtmap.options import ROLES, Role
from curtmap.wire.values import Json

_OTHER_NAMES: dict[Role, tuple[str, ...]] = {
    "user": ("human",),
    "assistant": ("gpt", "chatgpt", "bing", "bard", "model", "ai", "bot", "function_call"),
    "system": ("developer",),
    "tool": ("function", "observation", "function_response", "tool_response", "ipython"),
}
SPEAKERS = ROLES | {name: role for role, names in _OTHER_NAMES.items() for name in names}
_LIST_KEYS = ("messages", "conversations")
_SPEAKER_KEYS = ("role", "from")
_CONTENT_KEYS = ("content", "value", "tool_calls", "function_call")
# These programs have messages with a role and content too, and much that a list has no place for.
_KEYS_OF_OTHER_PROGRAMS = (
    {"id", "createdAt"},  # The conversation of a .curt, without its envelope.
    {"sessionId", "projectHash"},  # Gemini CLI
    {"source", "started_at"},  # Hermes's export
    {"session_id", "session_start"},  # Hermes's session log
    {"history", "models"},  # The `chat` of Open WebUI
)


def is_turn(value: Json) -> bool:
    """Whether a value is one message of a list.

    An e-mail or a payment has a `from` too, so the speaker must be known. Open WebUI's messages
    form a tree.
    """
    return (
        isinstance(value, dict)
        and any(_is_speaker(value.get(key)) for key in _SPEAKER_KEYS)
        and any(key in value for key in _CONTENT_KEYS)
        and "childrenIds" not in value
    )


def _is_speaker(name: Json) -> bool:
    return isinstance(name, str) and name.lower() in SPEAKERS


def has_turns(value: Json) -> bool:
    return isinstance(value, list) and any(map(is_turn, value))


def is_row(value: Json) -> bool:
    """Whether a value is one conversation: a bare list of messages, or an object around one."""
    if not isinstance(value, dict):
        return has_turns(value)
    if any(keys <= value.keys() for keys in _KEYS_OF_OTHER_PROGRAMS):
        return False
    return any(has_turns(value.get(key)) for key in _LIST_KEYS)
