"""Make a title from a prompt, without the gateway's added text, which can name people."""

import re
from collections.abc import Sequence

from curtmap.conversation.naming import title_from

_TIME = r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d[^\[\]\n]{0,60}\]"
# The times within notices have seconds, and no weekday.
_STAMP = rf"\[(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun) |(?!.{{16}}:)){_TIME}"
# A channel and its contact. Some channel names are also words, as in [Signal processing].
_CHANNEL = (
    rf"(?:\[[^\[\]\n]{{5,300}}?{_TIME}"
    r"|\[(?:Telegram|WhatsApp|Discord|Slack|iMessage|BlueBubbles|Mattermost|Google Chat|WebChat"
    r"|LINE|IRC|Feishu|Zalo|(?:Signal|Matrix|Teams)(?! [a-z ]*\])) [^\]\n]{1,300}\])"
)
# In a group the sender follows: something with a handle, number or id in it, or a name.
_SENDER = (
    r"(?:[^\n:]{0,80}(?: \(|@|\+\d| id:)[^\n]{0,80}?|[^\s:]+(?: [^\sa-z:][^\s:]*){0,3}):(?!\S)"
)
_HEADING = r"^[^\n]{0,200}(?:\(untrusted[^)\n]{0,40}\):|⟦openclaw:ctx⟧)[ \t]*$"
_NOTICE = r"System(?: \(untrusted\))?: \["

# These are removed in order, and repeatedly, because they can be nested.
_WRAPPINGS = [
    re.compile(pattern, re.MULTILINE | re.DOTALL)
    for pattern in (
        r"^(?:Untrusted context \(metadata|Context: ⟦openclaw:ctx⟧).*",
        r"<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>.*?(?:<<<END_OPENCLAW_INTERNAL_CONTEXT>>>|\Z)",
        r"<active_memory_plugin>.*?(?:</active_memory_plugin>|\Z)",
        r"\A.*^\[Current message - respond to this\]",
        # Notices can have several paragraphs, so only what follows them shows where they end.
        rf"\A{_NOTICE}.*?(?=^{_STAMP}|^{_CHANNEL}|{_HEADING})",
        rf"\A{_NOTICE}.*?(?:\n\n|\Z)",
        rf"{_HEADING}\n?(?:\n?```.*?(?:^```|\Z)|.*?(?:\n\n|\Z))",
        r"^\[(?:message_id:|media attached|from:)[^\n]*\]$",
        r"\[(?:message_id:|media attached|Forwarded from )[^\]\n]{0,1000}\]",
        r"^\[(?:Replying to|Quoting) .*?(?:^\[/\w+\]|\Z)",
        r"^To send an image back, [^\n]*|^Delivery: (?![^\d@`\n]*\Z)[^\n]*",
        r"\A\[(?:Audio|Image|Video)\]\n(?:User text:)?",
        r"\A\[Queued messages while agent was busy\].*?^Queued #1[^\n]*|^---\nQueued #.*",
        rf"\A{_CHANNEL}(?: {_SENDER})?",
        rf"\A(?:{_STAMP}|\[{_TIME})",
    )
]
_MOST_LAYERS = 20
_MACHINE_MADE = (
    "[Subagent Context]",
    "[System Message]",
    "[Inter-session message]",
    "[OpenClaw heartbeat poll]",
    "[User sent media without caption]",
    "[cron:",
    "<media:",
    "A new session was started via /new or /reset",
    "Read HEARTBEAT.md",
    "Pre-compaction memory flush",
)
_SLASH_COMMAND = re.compile(r"/[A-Za-z][\w-]*(?:[\s@:]|\Z)")
_SUBAGENT_TASK = re.compile(r"^\[Subagent Task\]:?\s*([^\n]+)", re.MULTILINE)


def title_of(prompts: Sequence[str]) -> str | None:
    """Make a title from the first prompt that a person typed, or else from a subagent's task."""
    for text in map(_unwrapped, prompts):
        is_typed = not text.startswith(_MACHINE_MADE) and not _SLASH_COMMAND.match(text)
        if is_typed and (title := title_from(text)):
            return title
    task = _SUBAGENT_TASK.search(prompts[0]) if prompts else None
    return title_from(task[1]) if task else None


def _unwrapped(text: str) -> str:
    text = text.replace("\r\n", "\n").strip()
    for _ in range(_MOST_LAYERS):
        before = text
        for wrapping in _WRAPPINGS:
            text = wrapping.sub("", text).strip()
        if text == before:
            return text
    return ""
