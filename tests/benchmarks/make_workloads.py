"""Write the four benchmark inputs, byte for byte the same on every run.

Usage: python make_workloads.py OUT_DIR [--scale 1.0] [--seed 1]

At scale 1.0:

    tiny.curt     2 messages (start-up cost; never scaled)
    large.curt    100,000 messages with non-ASCII text and extras, about 60 MB
    images.curt   about 50 MB, nearly all of it inline base64 images
    store/agents/main/sessions/
                  sessions.json and 1,000 OpenClaw transcripts of 200 lines

All content is synthetic. The OpenClaw lines follow the field names in the
curt-openclaw README; they were not copied from a real gateway. A few tool
outputs end in a lone surrogate, as text truncated by JavaScript does.
"""

from __future__ import annotations

import argparse
import base64
import json
import random
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

JsonObject = dict[str, Any]

START_MS = 1_760_000_000_000
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
PROVIDER = "anthropic"
MODEL = "claude-sonnet-4-5"
LINES_PER_TRANSCRIPT = 200
IMAGE_BYTES = 375_000  # 500,000 characters of base64
LONE_SURROGATE = "\ud83d"  # the first half of an emoji

VOCABULARY = (
    "the a of to and in that is for it with as on be this we can you should "
    "file vault note plan migration schema index server request error test "
    "function value message session token cache branch commit review draft "
    "because before after every first next again already probably instead"
)
FOREIGN = "café naïve Größe — “quoted” → привет 你好 世界 こんにちは مرحبا 🙂 🚀"
WORDS = VOCABULARY.split()
NON_ASCII = FOREIGN.split()
CODE = '\n\n```python\ndef load(path):\n\treturn open(path, "rb").read()\n```\n'


class Synth:
    """A seeded source of text, identifiers and increasing timestamps."""

    def __init__(self, seed: str) -> None:
        self.rng = random.Random(seed)
        self.now = START_MS

    def tick(self) -> int:
        self.now += self.rng.randint(200, 30_000)
        return self.now

    def hex(self, digits: int) -> str:
        return f"{self.rng.getrandbits(4 * digits):0{digits}x}"

    def text(self, shortest: int, longest: int) -> str:
        """Prose; three texts in ten hold non-ASCII words, one a code block."""
        rng = self.rng
        words = rng.choices(WORDS, k=rng.randint(shortest, longest))
        if rng.random() < 0.3:
            for _ in range(1 + len(words) // 15):
                words[rng.randrange(len(words))] = rng.choice(NON_ASCII)
        return " ".join(words) + "." + (CODE if rng.random() < 0.1 else "")

    def tool_output(self) -> str:
        text = self.text(10, 160)
        return text + LONE_SURROGATE if self.rng.random() < 0.001 else text

    def base64(self, size: int) -> str:
        return base64.b64encode(self.rng.randbytes(size)).decode("ascii")


def scaled(count: int, scale: float) -> int:
    return max(1, round(count * scale))


def iso(ms: int) -> str:
    moment = EPOCH + timedelta(milliseconds=ms)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def write(path: Path, text: str) -> None:
    """Write UTF-8, with lone surrogates escaped as JSON.stringify does."""
    path.write_bytes(text.encode("utf-8", "backslashreplace"))


def curt_message(synth: Synth, role: str) -> JsonObject:
    rng = synth.rng
    timestamp = synth.tick()
    if role == "tool":
        content = synth.tool_output()
    elif role == "user":
        content = synth.text(4, 50)
    else:
        content = synth.text(10, 143)
    message: JsonObject = {
        "id": f"msg_{timestamp}_{synth.hex(6)}",
        "role": role,
        "content": content,
        "timestamp": timestamp,
    }
    if role == "assistant":
        prompt, completion = rng.randint(100, 9000), rng.randint(10, 900)
        message["model"] = MODEL
        message["tokens"] = {
            "promptTokens": prompt,
            "completionTokens": completion,
            "totalTokens": prompt + completion,
        }
        message["cost"] = rng.randint(1, 900) / 10_000
        if rng.random() < 0.2:
            message["memoriesUsedIds"] = [f"mem_{synth.hex(4)}"]
    elif role == "tool":
        message["toolCallId"] = f"call_{synth.hex(12)}"
    elif rng.random() < 0.2:
        message["attachedNotes"] = ["Vault/Migration notes.md"]
    return message


def write_curt(path: Path, messages: list[JsonObject], extension: str) -> None:
    document = {
        "curt": "curtis-conversation",
        "version": 1,
        "generator": "make-workloads@1",
        "extensions": [extension],
        "conversation": {
            "id": f"conv_{START_MS}_{path.stem}",
            "title": f"Benchmark — {path.stem}",
            "createdAt": START_MS,
            "updatedAt": messages[-1]["timestamp"],
            "provider": PROVIDER,
            "model": MODEL,
            "skillIds": ["obsidian-expert"],
            "messages": messages,
        },
    }
    write(path, json.dumps(document, indent="\t", ensure_ascii=False))


def chat(synth: Synth, count: int) -> list[JsonObject]:
    roles = ("user", "assistant", "tool", "assistant")
    return [curt_message(synth, roles[i % len(roles)]) for i in range(count)]


def image_chat(synth: Synth, images: int) -> list[JsonObject]:
    messages: list[JsonObject] = []
    for _ in range(images):
        question = curt_message(synth, "user")
        question["content"] += f"\n\ndata:image/png;base64,{synth.base64(IMAGE_BYTES)}"
        messages += [question, curt_message(synth, "assistant")]
    return messages


def openclaw_user(synth: Synth) -> JsonObject:
    message: JsonObject = {
        "role": "user",
        "content": synth.text(4, 50),
        "__openclaw": {"senderId": synth.hex(16), "senderName": "Sam"},
    }
    if synth.rng.random() < 0.03:  # a media turn has no text
        message.update(content="", MediaPath="media/a.png", MediaType="image/png")
    return message


def openclaw_assistant(synth: Synth, call_id: str | None) -> JsonObject:
    rng = synth.rng
    blocks: list[JsonObject] = []
    if rng.random() < 0.3:
        blocks.append({"type": "thinking", "thinking": synth.text(10, 60)})
    blocks.append({"type": "text", "text": synth.text(10, 100)})
    if call_id:
        arguments = {"command": f"grep -rn {rng.choice(WORDS)} .", "timeout": 30}
        blocks.append({"type": "toolCall", "id": call_id, "name": "exec", "arguments": arguments})
    read, written = rng.randint(100, 9000), rng.randint(10, 900)
    return {
        "role": "assistant",
        "content": blocks,
        "api": "anthropic-messages",
        "provider": PROVIDER,
        "model": MODEL,
        "usage": {
            "input": read,
            "output": written,
            "cacheRead": 0,
            "cacheWrite": 0,
            "totalTokens": read + written,
            "cost": {
                "input": read * 3 / 1e6,
                "output": written * 15 / 1e6,
                "total": (read * 3 + written * 15) / 1e6,
            },
        },
        "stopReason": "toolUse" if call_id else "stop",
        "responseId": f"resp_{synth.hex(16)}",
    }


def openclaw_tool_result(synth: Synth, call_id: str) -> JsonObject:
    blocks: list[JsonObject] = [{"type": "text", "text": synth.tool_output()}]
    if synth.rng.random() < 0.01:
        blocks.append({"type": "image", "data": synth.base64(3000), "mimeType": "image/png"})
    return {
        "role": "toolResult",
        "toolCallId": call_id,
        "toolName": "exec",
        "content": blocks,
        "details": {"cwd": "/home/sam/project", "exitCode": 0},
        "isError": False,
    }


def openclaw_entries(synth: Synth) -> Iterator[tuple[str, JsonObject]]:
    """An endless session as (line type, payload) pairs."""
    yield "model_change", {"provider": PROVIDER, "modelId": MODEL}
    yield "thinking_level_change", {"thinkingLevel": "low"}
    yield "custom", {"customType": "model-snapshot", "data": {"modelId": MODEL}}
    while True:
        yield "message", {"message": openclaw_user(synth)}
        for _ in range(synth.rng.randint(0, 2)):
            call_id = f"call_{synth.hex(12)}"
            yield "message", {"message": openclaw_assistant(synth, call_id)}
            yield "message", {"message": openclaw_tool_result(synth, call_id)}
        yield "message", {"message": openclaw_assistant(synth, None)}
        if synth.rng.random() < 0.02:
            summary = synth.text(30, 80)
            yield "compaction", {"summary": summary, "tokensBefore": 150_000}
        if synth.rng.random() < 0.02:
            yield "leaf", {}


def transcript(synth: Synth, session_id: str) -> str:
    lines: list[JsonObject] = [
        {
            "type": "session",
            "version": 3,
            "id": session_id,
            "timestamp": iso(synth.now),
            "cwd": "/home/sam/project",
        }
    ]
    entries = openclaw_entries(synth)
    parent_id: str | None = None
    while len(lines) < LINES_PER_TRANSCRIPT:
        kind, payload = next(entries)
        entry_id, now = synth.hex(8), synth.tick()
        if kind == "message":
            payload["message"]["timestamp"] = now
        elif kind == "leaf":
            payload["targetId"] = parent_id
        link = {"type": kind, "id": entry_id, "parentId": parent_id}
        lines.append({**link, "timestamp": iso(now), **payload})
        parent_id = entry_id
    return "".join(
        json.dumps(line, ensure_ascii=False, separators=(",", ":")) + "\n" for line in lines
    )


def write_store(directory: Path, synth: Synth, sessions: int) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    index: JsonObject = {}
    for number in range(sessions):
        session_id = str(uuid.UUID(int=synth.rng.getrandbits(128), version=4))
        started_at = synth.tick()
        write(directory / f"{session_id}.jsonl", transcript(synth, session_id))
        index[f"agent:main:discord:channel:{number}"] = {
            "sessionId": session_id,
            "sessionFile": f"{session_id}.jsonl",
            "startedAt": started_at,
            "endedAt": synth.now,
            "modelProvider": PROVIDER,
            "model": MODEL,
            "chatType": "channel",
            "status": "done",
            "origin": {"surface": "discord", "label": "#general"},
            "inputTokens": synth.rng.randint(1000, 90_000),
            "outputTokens": synth.rng.randint(100, 9000),
            "estimatedCostUsd": synth.rng.randint(1, 500) / 100,
        }
    write(directory / "sessions.json", json.dumps(index, indent=2))


def make_files(out: Path, scale: float, seed: int) -> None:
    """Each input has its own random stream."""
    out.mkdir(parents=True, exist_ok=True)
    write_curt(out / "tiny.curt", chat(Synth(f"{seed}:tiny"), 2), "usage-metadata")
    large = chat(Synth(f"{seed}:large"), scaled(100_000, scale))
    write_curt(out / "large.curt", large, "usage-metadata")
    images = image_chat(Synth(f"{seed}:images"), scaled(100, scale))
    write_curt(out / "images.curt", images, "images-inline")


def make_store(out: Path, scale: float, seed: int) -> None:
    sessions = out / "store" / "agents" / "main" / "sessions"
    write_store(sessions, Synth(f"{seed}:store"), scaled(1000, scale))


def main() -> None:
    parser = argparse.ArgumentParser(description="Write the benchmark inputs.")
    parser.add_argument("out", type=Path, help="directory to write into")
    parser.add_argument("--scale", type=float, default=1.0, help="size factor")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--store-only", action="store_true")
    args = parser.parse_args()
    if args.scale <= 0:
        parser.error("--scale must be greater than 0")
    if not args.store_only:
        make_files(args.out, args.scale, args.seed)
    make_store(args.out, args.scale, args.seed)


if __name__ == "__main__":
    main()
