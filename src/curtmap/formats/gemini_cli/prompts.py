"""Tell what a person typed from what Gemini CLI adds in their name."""

import re

from curtmap.context import Context
from curtmap_models.gemini_cli import Record

_CONTEXT_TAGS = ("session_context", "hook_context", "loaded_context")
_NOTES_FOR_THE_MODEL = (
    "Here is the user's editor context as a JSON object.",
    "Here is a summary of changes in the user's editor context",
    "System: Potential loop detected.",
)
_REMINDERS_TO_FINISH = (
    "You have stopped calling tools",
    "You have exceeded the time limit",
    "You have exceeded the maximum number of turns",
)
_CANNED_REPLIES = (
    "Binary content received. Proceeding with analysis.",
    "[The previous response was interrupted before it completed.]",
    "[Continuing from previous AI thoughts...]",
)
_SHELL_OPENING = "I ran the following shell command:\n```sh\n"
_SHELL_RESULT = "\n```\n\nThis produced the following result:\n```\n"
_FILES_MARKER = re.compile(r"\n--- Content from referenced (?:files|MCP resources) ---")
# The old shape has only text, and names any other part in brackets.
_MEDIA_NAME = r"<(?:image|audio|video|application)/[\w.+-]+>"
_RESULT_NAMES = re.compile(rf"(?:\[Function Response: [^\]\s]+\](?:{_MEDIA_NAME})*)+")


def is_injected(text: str) -> bool:
    """Whether a whole text is the program's. One that only opens with its tag was typed."""
    text = text.strip()
    return (
        any(text.startswith(f"<{tag}>") and text.endswith(f"</{tag}>") for tag in _CONTEXT_TAGS)
        or text.startswith(_NOTES_FOR_THE_MODEL)
        or text == "System: Please continue."
        or bool(_RESULT_NAMES.fullmatch(text))
    )


def is_canned(text: str) -> bool:
    """Whether a text is one that the program puts in the model's mouth."""
    return text in _CANNED_REPLIES


def shell_command(text: str) -> tuple[str, str] | None:
    """Return the command and its output, if a text is the wording of a command typed after `!`."""
    if not (text.startswith(_SHELL_OPENING) and text.rstrip().endswith("\n```")):
        return None
    command, found, output = text.rstrip()[len(_SHELL_OPENING) : -4].partition(_SHELL_RESULT)
    return (command, output) if found else None


def is_reminder(text: str) -> bool:
    """Whether a subagent's later prompt is the program telling it to finish."""
    return text.startswith(_REMINDERS_TO_FINISH) or "You have one final chance to" in text


def typed_texts(texts: list[str], prompt: Record, context: Context) -> list[str]:
    """Return a prompt's texts without the additions. A prompt that has any is set aside."""
    are_joined = isinstance(prompt.content, str)
    typed: list[str] = []
    for position, whole in enumerate(texts):
        text = _without_hook_context(whole, are_joined=are_joined)
        if text != whole:
            context.set_aside("hidden", prompt, "context")
        marker = _FILES_MARKER.search(text)
        # The marker is a part of its own, unless the parts were joined.
        if marker and (are_joined or (position and not marker.start())):
            context.set_aside("hidden", prompt, "referencedFiles")
            if are_joined:
                media = re.findall(_MEDIA_NAME, text[marker.end() :])
                context.note("mediaMissing", len(media), about=prompt.id or prompt)
            return [*typed, text[: marker.start()]]
        if is_injected(text):
            context.set_aside("hidden", prompt, "context")
        else:
            typed.append(text)
    return typed


def _without_hook_context(text: str, *, are_joined: bool) -> str:
    """Remove a hook's output, which precedes a command-line prompt and follows any other."""
    if text.startswith("<hook_context>"):
        text = text.partition("</hook_context>\n\n")[2] or text
    if are_joined and text.endswith("</hook_context>"):
        text = text.rpartition("<hook_context>")[0] or text
    return text
