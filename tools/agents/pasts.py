"""One made-up conversation, as each of four programs would have stored it."""

import base64
import json
from collections.abc import Iterable
from pathlib import Path
from zipfile import ZipFile

from tools.agents.protocols import Object

ID = "0a1b2c3d-1111-4222-8333-444455556666"
TITLE = "Jars in the pantry"
IMAGE = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAA"
    "DUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
THOUGHT = "The label may be upside down."
TURNS = [
    ("prompt", "What is on this shelf of the café? 🫙"),
    ("image", IMAGE),
    ("reply", "I will read the labels."),
    ("call", "read_labels(top)"),
    ("result", "lentils and barley"),
    ("reply", "There are two kinds of jar."),
    ("system", "The pantry closes at noon."),
    ("prompt", "Weigh them all."),
    ("reply", "I will fetch the scales."),
    ("call", "weigh(everything)"),  # Never answered.
    ("prompt", "Stop, and guess."),
    ("reply", "About three kilograms."),
]
ASK, _, LOOK, READ, LABELS, KINDS, NOTE, WEIGH, FETCH, SCALES, STOP, GUESS = (t for _, t in TURNS)
_SECONDS = 1_767_225_600


def chatgpt(folder: Path) -> Path:
    def turn(role: str, *parts: object, **members: object) -> Object:
        content = {"content_type": "multimodal_text" if parts[1:] else "text", "parts": parts}
        return {"author": {"role": role}, "content": content, "create_time": _SECONDS, **members}

    def call(code: str) -> Object:
        content = {"content_type": "code", "text": code}
        return turn("assistant", content=content, recipient="pantry.look")

    image = {"content_type": "image_asset_pointer", "asset_pointer": "file-service://file-A"}
    turns = [
        turn("user", ASK, image),
        turn("assistant", content={"content_type": "thoughts", "thoughts": [{"content": THOUGHT}]}),
        turn("assistant", LOOK),
        call(READ),
        turn("tool", LABELS, author={"role": "tool", "name": "pantry.look"}),
        turn("assistant", KINDS),
        turn("system", NOTE),
        turn("user", WEIGH),
        turn("assistant", FETCH),
        call(SCALES),
        turn("user", STOP),
        turn("assistant", GUESS),
    ]
    mapping: Object = {"0": {"message": None}}
    mapping |= {str(n): {"parent": str(n - 1), "message": t} for n, t in enumerate(turns, 1)}
    chat = {"id": ID, "title": TITLE, "current_node": str(len(turns)), "mapping": mapping}
    with ZipFile(folder / "export.zip", "w") as export:
        export.writestr("conversations.json", json.dumps([chat]))
        export.writestr("file-A-shelf.png", base64.b64decode(IMAGE))
    return folder / "export.zip"


def openclaw(folder: Path) -> Path:
    def said(role: str, *content: Object, **members: object) -> Object:
        return {"type": "message", "message": {"role": role, "content": content, **members}}

    def reply(*content: Object) -> Object:
        return said("assistant", *content, model="gpt-5.5", usage={"input": 5000, "output": 70})

    def call(id_: str, code: str) -> Object:
        return {"type": "toolCall", "id": id_, "name": "pantry.look", "arguments": {"code": code}}

    entries = [
        said("user", _text(ASK), {"type": "image", "data": IMAGE, "mimeType": "image/png"}),
        reply({"type": "thinking", "thinking": THOUGHT}, _text(LOOK), call("a.1|fc", READ)),
        said("toolResult", _text(LABELS), toolCallId="a.1|fc", toolName="pantry.look"),
        reply(_text(KINDS)),
        {"type": "custom_message", "customType": "note", "content": NOTE, "display": True},
        said("user", _text(WEIGH)),
        reply(_text(FETCH), call("a|1.fc", SCALES)),
        said("user", _text(STOP)),
        reply(_text(GUESS)),
    ]
    lines = [
        {"id": f"e{n}", "parentId": f"e{n - 1}" if n else None, **entry}
        for n, entry in enumerate(entries)
    ]
    header = {"type": "session", "version": 3, "id": ID, "cwd": "/pantry"}
    return _save(folder / "agents" / "main" / "sessions" / f"{ID}.jsonl", [header, *lines])


def claude_code(folder: Path) -> Path:
    def user(*content: Object) -> Object:
        return {"type": "user", "message": {"role": "user", "content": content}}

    def reply(id_: str, *content: Object) -> Object:
        usage = {"input_tokens": 5000, "output_tokens": 70}
        message = {"id": id_, "role": "assistant", "model": "claude-sonnet-4-5", "usage": usage}
        return {"type": "assistant", "message": {**message, "content": content}}

    def call(id_: str, command: str) -> Object:
        return {"type": "tool_use", "id": id_, "name": "Bash", "input": {"command": command}}

    source = {"type": "base64", "media_type": "image/png", "data": IMAGE}
    output = f"<local-command-stdout>{NOTE}</local-command-stdout>"
    thought = {"type": "thinking", "thinking": THOUGHT, "signature": "c2ln"}
    entries = [
        user(_text(ASK), {"type": "image", "source": source}),
        reply("msg_1", thought, _text(LOOK), call("toolu_1", READ)),
        user({"type": "tool_result", "tool_use_id": "toolu_1", "content": LABELS}),
        reply("msg_2", _text(KINDS)),
        {"type": "system", "subtype": "local_command", "content": output},
        user(_text(WEIGH)),
        reply("msg_3", _text(FETCH), call("toolu_2", SCALES)),
        user(_text(STOP)),
        reply("msg_4", _text(GUESS)),
    ]
    lines = [
        {"uuid": f"u{n}", "parentUuid": f"u{n - 1}" if n else None, "sessionId": ID, **entry}
        for n, entry in enumerate(entries)
    ]
    title = {"type": "custom-title", "customTitle": TITLE, "sessionId": ID}
    return _save(folder / "projects" / "-pantry" / f"{ID}.jsonl", [*lines, title])


def codex(folder: Path) -> Path:
    def said(role: str, text: str, *more: Object) -> Object:
        kind = "output_text" if role == "assistant" else "input_text"
        return {"type": "message", "role": role, "content": [{"type": kind, "text": text}, *more]}

    arguments = json.dumps({"cmd": SCALES})
    items = [
        said("user", ASK, {"type": "input_image", "image_url": f"data:image/png;base64,{IMAGE}"}),
        {"type": "reasoning", "summary": [{"type": "summary_text", "text": THOUGHT}]},
        said("assistant", LOOK),
        {"type": "custom_tool_call", "call_id": "call_1", "name": "exec", "input": READ},
        {"type": "custom_tool_call_output", "call_id": "call_1", "output": LABELS},
        said("assistant", KINDS),
        said("user", f"<subagent_notification>{NOTE}</subagent_notification>"),
        said("user", WEIGH),
        said("assistant", FETCH),
        {"type": "function_call", "call_id": "call_2", "name": "shell", "arguments": arguments},
        said("user", STOP),
        said("assistant", GUESS),
    ]
    meta = {"id": ID, "cwd": "/pantry", "originator": "codex_cli_rs", "cli_version": "0.177.3"}
    lines = [{"type": "session_meta", "payload": {**meta, "timestamp": _time(0)}}]
    lines += [{"type": "response_item", "payload": item} for item in items]
    _save(folder / "sessions" / "2026/01/01" / f"rollout-2026-01-01T00-00-00-{ID}.jsonl", lines)
    name = {"id": ID, "thread_name": TITLE, "updated_at": _time(0)}
    (folder / "session_index.jsonl").write_text(json.dumps(name) + "\n")
    return folder


def _text(words: str) -> Object:
    return {"type": "text", "text": words}


def _time(second: int) -> str:
    return f"2026-01-01T00:00:{second:02}.000Z"


def _save(path: Path, lines: Iterable[Object]) -> Path:
    path.parent.mkdir(parents=True)
    timed = ({"timestamp": _time(n), **line} for n, line in enumerate(lines))
    path.write_text("".join(json.dumps(line) + "\n" for line in timed))
    return path


PASTS = {"chatgpt": chatgpt, "openclaw": openclaw, "claude-code": claude_code, "codex": codex}
"""Each saves the conversation in a folder, and returns the input that holds it."""
