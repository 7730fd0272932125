"""Tell the person's words from Hermes's own, which it stores in the same rows.

Only Hermes's known openings count, so a prompt that merely begins with a bracket stays a prompt.
"""

import re
from typing import NamedTuple

from attrs import evolve

from curtmap.context import Context
from curtmap.formats.hermes.messages import text_of, with_text
from curtmap.importing.content import paragraphs
from curtmap_models.hermes import Row

# A row that opens so is Hermes's own from start to end.
_NOTICE = re.compile(
    r"\[System: (Your previous (tool call|response)|The previous response|Continue now\."
    r"|You edited code|You are a Hermes|The active model|The user has (changed|cleared))"
    r"|\[IMPORTANT: (Background process|MCP servers have|Watch patterns)"
    r"|\[SYSTEM: Background process|\[ASYNC DELEGATION |\[Continuing toward (your|this) "
    r"|\[Your active task list was preserved|You've reached the maximum number of tool-calling"
    r"|You just executed tool calls but"
    r"|Review the conversation above and (update the skill|consider saving)"
)
# A note that opens so ends at a bracket and a blank line, and the person's words may follow.
_NOTE = re.compile(
    r"\[(System note: (The (user|previous)|Your previous|This is the user's|A new message)"
    r"|Note: model was just switched|(IMPORTANT|SYSTEM): You are running as a scheduled"
    r"|IMPORTANT: The following skill\(s\) were listed for this job"
    r"|The user sent an? ((text )?document|(video|audio file) attachment|voice message): "
    r"|The user (attached an image|sent an image)|Replying to( your previous message)?: \""
    r"|(?P<private>Triggering message id: ))"
)
_NOTE_END = "]\n\n"
_SCHEDULED = "You are running as a scheduled"
# What a scheduled job collected comes between its note and its task.
_JOB_DATA = re.compile(r"## (Script Output|Script Error|Output from job '.*')\nThe .*\n\n```\n")
_JOB_DATA_END = "\n```\n\n"
_THOUGHT = re.compile(r"\s*<(think|thinking|REASONING_SCRATCHPAD)>(.*?)</\1>\s*", re.DOTALL)
_SKILL = re.compile(
    r'\[(?:IMPORTANT|SYSTEM): The user has invoked the "/?([^"\n]+)" (stacked )?skill( bundle)?,'
)
_SKILL_REQUEST = "alongside the skill invocation: "
_MEMORY = "<memory-context>\n[System note: "
_STEER_OPENING, _STEER_END = "[OUT-OF-BAND USER MESSAGE", "\n[/OUT-OF-BAND USER MESSAGE]"
_TYPED_KINDS = (None, "", "steer", "skill_invocation")


class Piece(NamedTuple):
    id_suffix: str
    row: Row


def pieces_of(row: Row, context: Context) -> list[Piece]:
    """Split a row into a row for each speaker in it."""
    if row.role == "tool":
        return _result_and_prompts(row)
    if row.role == "assistant":
        return [Piece("", _with_thought_apart(row, context))]
    if row.role != "user":
        return [Piece("", row)]
    text = _without_memories(row, context)
    if _NOTICE.match(text) or row.display_kind not in _TYPED_KINDS:
        return [Piece("", evolve(with_text(row, text), role="system"))]
    notes, text = _notes_and_rest(text, context)
    if text.startswith(_STEER_OPENING) and text.endswith(_STEER_END):
        text = text.removesuffix(_STEER_END).partition("\n")[2]
    if skill := _skill_and_request(text, row, context):
        more, request = _notes_and_rest(skill[1], context)  # A job has its note within the skill.
        notes, text = paragraphs([notes, more]), f"/{skill[0]} {request}".rstrip()
    note = [Piece("-note", Row(role="system", content=notes))] if notes else []
    return [*note, Piece("", with_text(row, text))]


def _with_thought_apart(row: Row, context: Context) -> Row:
    """Move the reasoning with which a reply opens, in tags, to the reasoning column."""
    if not (match := _THOUGHT.match(text := text_of(row))):
        return row
    context.set_aside("hidden", row, "reasoningTags")
    thought, known = match[2].strip(), row.reasoning or ""
    reasoning = known if thought in known else paragraphs([known, thought])
    return evolve(with_text(row, text[match.end() :]), reasoning=reasoning)


def _without_memories(row: Row, context: Context) -> str:
    text = text_of(row)
    before, _, rest = text.partition(_MEMORY)
    _, closed, after = rest.partition("</memory-context>")
    if not closed:
        return text
    context.set_aside("hidden", row, "memory")
    return paragraphs([before.strip(), after.strip()])


def _notes_and_rest(text: str, context: Context) -> tuple[str, str]:
    notes, start, padded = [], 0, text + "\n\n"
    while (match := _NOTE.match(text, start)) and (end := padded.find(_NOTE_END, start)) >= 0:
        if match["private"]:
            context.note("redactedFields", name="platform_message_id")
        else:
            notes.append(text[start : end + 1])
        start = end + len(_NOTE_END)
        while match[0].endswith(_SCHEDULED) and _JOB_DATA.match(text, start):
            if (end := padded.find(_JOB_DATA_END, start)) < 0:
                break
            notes.append(padded[start : end + len(_JOB_DATA_END)].rstrip())
            start = end + len(_JOB_DATA_END)
    return "\n\n".join(notes), text[start:]


def _skill_and_request(text: str, row: Row, context: Context) -> tuple[str, str] | None:
    """Find the parts of `/skill request`, which Hermes stores within the skill's whole text."""
    if not (match := _SKILL.match(text)):
        return None
    if match[3]:
        request = text.partition("\nUser instruction: ")[2].partition("\n\n[Loaded as part of ")[0]
    else:
        _, found, request = text.rpartition(_SKILL_REQUEST)
        request = request.partition("\n\n[Runtime note:")[0] if found else ""
    context.set_aside("hidden", row, "skill")
    return match[1], request.strip()


def _result_and_prompts(row: Row) -> list[Piece]:
    """Split off the prompts typed during a reply, which Hermes appends to a tool result."""
    text, prompts = text_of(row), []
    end = len(text)
    while (
        text.endswith(_STEER_END, 0, end)
        and (start := text.rfind(f"\n\n{_STEER_OPENING}", 0, end)) >= 0
    ):
        prompts.append(text[start + 2 : end - len(_STEER_END)].partition("\n")[2])
        end = start
    typed = (
        Piece(f"-steer{number}", Row(role="user", content=prompt))
        for number, prompt in enumerate(reversed(prompts), 1)
    )
    return [Piece("", with_text(row, text[:end]) if prompts else row), *typed]
