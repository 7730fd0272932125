"""Tell what the person typed from what Codex sent to the model under their role.

A typed prompt stays, whatever tag opens it. In files without events, such as those of 0.27, a
prompt that is only one of Codex's own elements is taken for context.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from curtmap.context import Context
from curtmap.formats.codex.items import as_parts, text_part
from curtmap.formats.codex.markup import without_tags
from curtmap.importing.content import decoded_container, paragraphs
from curtmap.wire.reading import decoded
from curtmap_models.codex import Event, EventLine, Item, ItemLine, LineBase, Part

_INJECTED_TAGS = (
    "environment_context|user_instructions|turn_aborted|skill|user_action|codex_internal_context"
    "|recommended_plugins"
)
# Codex's rollback counts a `user` item as a turn unless it has a part like these.
_CONTEXTUAL = re.compile(
    r"<(environment_context|user_instructions|skill|user_shell_command|turn_aborted|hook_prompt"
    r"|subagent_notification|recommended_plugins|goal_context|external_[^\s>]*"
    r"|codex_internal_context)[\s>].*</\1>|# AGENTS\.md instructions.*</INSTRUCTIONS>",
    re.DOTALL,
)
# Timers and other threads submit these as a person would, so an event or label proves nothing.
_SUBMITTED = re.compile(
    r"<(heartbeat|timer_fired|codex_delegation)(?:\s[^<>]*)?>"
    r"(?=.*<(?:automation_id|instructions|prompt|input)>)(.*)</\1>",
    re.DOTALL,
)
_AUTOMATION = re.compile(r"Automation: .*\nAutomation ID: ")
_NOTICE = re.compile(
    r"<(subagent_notification|hook_prompt|goal_context"
    r"|codex_internal_context(?= source=.user_goal))(?:\s[^<>]*)?>(.*)</\1>",
    re.DOTALL,
)
_GOAL = re.compile(r'User set the goal: (".*")')
_INJECTED_OPENING = re.compile(
    rf"<({_INJECTED_TAGS})[\s>]|# AGENTS\.md instructions"
    r"|Another language model started to solve this problem"
)
_OPENING_TAG = re.compile(r"<([a-z_]+)(?:\s[^<>]*)?>")
_WARNING = re.compile(r"Warning: (apply_patch was requested|The maximum number of|Your account)")
_IMAGE_OPENING = re.compile(r"<image(\s.*)?>")
_EDITOR_CONTEXT = re.compile(
    r"\s*#+ (Context from my IDE|Files mentioned by the user|Active file|Open tabs)"
    r"|\s*<in-app-browser-context[\s>]"
)
_REQUEST_HEADING = re.compile(r"^## My request( for Codex)?:[ \t]*\r?\n?", re.MULTILINE)


class Piece(NamedTuple):
    """A part of a `user` item that becomes one message."""

    role: Literal["user", "system"]
    parts: list[Part]


def typed_texts(lines: Iterable[LineBase]) -> set[str]:
    """Return the prompts that events confirm as typed. The oldest files have no events."""
    events = (line.payload for line in lines if isinstance(line, EventLine))
    return {text.strip() for event in events for text in _typed_in(event) if isinstance(text, str)}


def _typed_in(event: Event) -> list[object]:
    if event.type == "user_message" and event.kind in (None, "plain"):
        return [event.message]
    if event.item and event.item.get("type") == "UserMessage":
        parts = event.item.get("content")
        return [p.get("text") for p in parts if isinstance(p, dict)] if type(parts) is list else []
    return []


def is_boundary(item: Item) -> bool:
    """Whether an item of role `user` begins a turn, as Codex counts them for a rollback."""
    parts = as_parts(item.content)
    for part, label in zip(parts, _labels(item, len(parts)), strict=True):
        text = (part.text or "").strip()
        if _CONTEXTUAL.fullmatch(text) or _WARNING.match(text):
            return False
        is_context = label and not label.startswith("user.") and len(parts) == 1
        if is_context and not (text.startswith("<user_action>") or _SUBMITTED.fullmatch(text)):
            return False
    return True


def split_prompt(line: ItemLine, typed: set[str], context: Context) -> list[Piece]:
    """Split an item of role `user` into messages, and set aside what only the model saw."""
    item = line.payload
    parts, pieces = as_parts(item.content), []
    prompt: list[Part] = []
    for position, (part, label) in enumerate(zip(parts, _labels(item, len(parts)), strict=True)):
        text = (part.text or "").strip()
        if _is_image_wrapper(text, parts, position):
            continue
        is_typed = label.startswith("user.") or (not label and (part.text is None or text in typed))
        is_own_text = is_typed and label in ("", "user.text")
        if unwrapped := _submitted(text) or (None if is_own_text else _notice(text)):
            context.set_aside("hidden", line, "markup")
            pieces.append(unwrapped)
        elif _AUTOMATION.match(text):
            pieces.append(Piece("system", [part]))
        elif is_typed:
            prompt.append(part)
        elif command := _shell_command(text):
            pieces += command
        elif label or _is_injected(text, has_events=bool(typed)):
            context.set_aside("hidden", line, label or "context")
        elif typed and (_is_one_element(text) or _WARNING.match(text)):
            # No event says that it was typed, but it is of no kind that is known to be hidden.
            pieces.append(Piece("system", [part]))
        else:
            prompt.append(part)
    if prompt:
        pieces += _split_off_editor_context(prompt, line, context)
    return pieces


def _submitted(text: str) -> Piece | None:
    """Unwrap what an app submits as a prompt: a timer's or thread's message, or a person's."""
    if element := _SUBMITTED.fullmatch(text):
        return Piece("system", [text_part(without_tags(element[2]))])
    if spoken := _within("realtime_delegation", text):
        return Piece("user", [text_part(without_tags(spoken))])
    answers = decoded_container(_within("send_user_message_question_reply", text))
    if isinstance(answers, list) and all(isinstance(a, dict) and "answer" in a for a in answers):
        texts = (f"> {each.get('question', '')}\n\n{each['answer']}" for each in answers)
        return Piece("user", [text_part(paragraphs(texts))])
    return None


def _notice(text: str) -> Piece | None:
    """Unwrap a notice from Codex. That of a new goal gives the goal as the person typed it."""
    if not (element := _NOTICE.fullmatch(text)):
        return None
    inner = element[2].strip()
    goal = _GOAL.match(inner) if element[1] == "codex_internal_context" else None
    if goal and isinstance(objective := decoded(goal[1]), str):
        return Piece("user", [text_part(objective)])
    return Piece("system", [text_part(inner)])


def _labels(item: Item, count: int) -> list[str]:
    """Return Codex's label for each part, or an empty string where it has none."""
    metadata = item.internal_chat_message_metadata_passthrough
    labels = (metadata.content_item_kinds if metadata else None) or []
    return ["" if x == "unknown" else x for x in labels] if len(labels) == count else [""] * count


def _is_image_wrapper(text: str, parts: list[Part], position: int) -> bool:
    if text == "</image>":
        return position > 0 and parts[position - 1].type == "input_image"
    is_before_image = position + 1 < len(parts) and parts[position + 1].type == "input_image"
    return is_before_image and bool(_IMAGE_OPENING.fullmatch(text))


def _is_injected(text: str, *, has_events: bool) -> bool:
    """Whether Codex added the text. Without events to confirm prompts, it must be a whole tag."""
    if not _INJECTED_OPENING.match(text):
        return False
    return has_events or _is_one_element(text) or text.endswith("</INSTRUCTIONS>")


def _is_one_element(text: str) -> bool:
    opening = _OPENING_TAG.match(text)
    return bool(opening and text.endswith(f"</{opening[1]}>"))


def _within(tag: str, text: str) -> str | None:
    opening, closing = f"<{tag}>", f"</{tag}>"
    is_element = text.startswith(opening) and text.endswith(closing)
    return text[len(opening) : -len(closing)] if is_element else None


def _shell_command(text: str) -> list[Piece]:
    """Split a command that was typed after `!` from its output. Other text gives no pieces."""
    if (inner := _within("user_shell_command", text)) is None:
        return []
    command, _, result = inner.strip().removeprefix("<command>").partition("</command>")
    result = result.strip().removeprefix("<result>").removesuffix("</result>").strip()
    return [Piece("user", [text_part(f"!{command.strip()}")]), Piece("system", [text_part(result)])]


def _split_off_editor_context(
    parts: list[Part], line: ItemLine, context: Context
) -> Iterator[Piece]:
    """Yield what an editor put before the request, except its open files, and then the request."""
    request = []
    for part in parts:
        text = part.text or ""
        heading = text.lstrip().startswith(("#", "<in-app")) and _REQUEST_HEADING.search(text)
        if heading and _EDITOR_CONTEXT.match(text):
            context.set_aside("hidden", line, "editor")
            part = text_part(text[heading.end() :])
        elif heading and heading[1]:
            yield Piece("system", [text_part(text[: heading.start()].strip())])
            part = text_part(text[heading.end() :])
        request.append(part)
    yield Piece("user", request)
