"""A source that grows, is pruned, trimmed and rewound at random, and is archived every night."""

import os
import random
import zipfile
from pathlib import Path

import pytest

import curtmap
from tests.formats.openclaw.lines import entry, file_store, header, said
from tests.support import PNG_BASE64, TIME, contents, curt, json_of, message, save


class Session:
    """Turns, each with words that occur nowhere else. `seen` has all that a run could read."""

    def __init__(self, chance):
        self.chance, self.turns, self.made, self.rewinds = chance, [], 0, 0
        self.abandoned = []

    def grow(self):
        for _ in range(self.chance.randint(1, 4)):
            self.made += 1
            n, role = self.made, self.chance.choice(["user", "assistant", "tool"])
            parts = {"text": f"text{n}x", "image": f"{PNG_BASE64[:8]}{n:04}"}
            if role == "assistant":
                parts = {"text": f"text{n}x", "thinking": f"thought{n}x", "argument": f"arg{n}x"}
            self.turns.append({"n": n, "role": role} | parts)

    def prune(self):
        for turn in self.chance.sample(self.turns, len(self.turns) // 2):
            for part in ("thinking", "argument", "image"):
                turn.pop(part, None)
            if turn["role"] == "tool":
                turn["text"] = self.chance.choice(["", "[Old tool result content cleared]"])

    def trim(self):
        del self.turns[: self.chance.randrange(len(self.turns))]
        self.abandoned = []

    def rewind(self):
        if len(self.turns) > 1:
            self.rewinds += 1
            self.abandoned = self.turns[self.chance.randrange(1, len(self.turns)) :]
            del self.turns[-len(self.abandoned) :]
            self.grow()

    def words(self):
        parts = ("text", "thinking", "argument", "image")
        return {t[p] for t in self.turns for p in parts if t.get(p) and t[p][0] != "["}


def as_openclaw(session):
    def line(turn):
        blocks = [{"type": "text", "text": turn["text"]}]
        if "image" in turn:
            blocks.append({"type": "image", "mimeType": "image/png", "data": turn["image"]})
        if turn["role"] == "assistant":
            arguments = {"a": turn["argument"]} if "argument" in turn else {}
            blocks.append({"type": "toolCall", "id": f"c{turn['n']}", "arguments": arguments})
            blocks.append({"type": "thinking", "thinking": turn.get("thinking", "")})
        role = {"tool": "toolResult"}.get(turn["role"], turn["role"])
        link = {"timestamp": TIME + turn["n"]}
        return said(role, blocks, f"e{turn['n']}", link, toolCallId=f"r{turn['n']}")

    lines = [header("s"), *map(line, session.turns)]
    if session.abandoned:
        kept = [turn for turn in session.turns if turn["n"] < session.abandoned[0]["n"]]
        leaf = entry("leaf", "leaf", targetId=f"e{kept[-1]['n']}")
        lines[len(kept) + 1 : len(kept) + 1] = [*map(line, session.abandoned), leaf]
    return file_store("in", {"s.jsonl": lines}, {"k": {"sessionId": "s"}}) / "s.jsonl"


def as_document(session):
    def of(turn):
        image = [f"data:image/png;base64,{turn['image']}"] if "image" in turn else []
        members = {"thinking": turn["thinking"]} if "thinking" in turn else {}
        if "argument" in turn:
            members["toolCalls"] = [{"id": f"c{turn['n']}", "arguments": turn["argument"]}]
        content, time = "\n\n".join([turn["text"], *image]), TIME + turn["n"]
        return message(content, turn["role"], id=f"m{turn['n']}", timestamp=time, **members)

    return save("in/a.curt", curt(*map(of, session.turns), updatedAt=TIME + session.made))


def files(output):
    if not output.endswith(".zip"):
        return contents(output)
    with zipfile.ZipFile(output) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", "4"))))
@pytest.mark.parametrize("source", [as_openclaw, as_document])
@pytest.mark.parametrize("suffix", ["", ".zip"])
@pytest.mark.parametrize("format_", ["curt", "vcon", "markdown"])
def test_the_archive_has_all_that_was_ever_seen(here, format_, suffix, source, seed):
    chance = random.Random(f"{seed}{format_}{suffix}")
    session, seen = Session(chance), set()
    plain, cached = f"plain{suffix}", f"cached{suffix}"
    moves = [session.grow, session.prune, session.trim, *[session.rewind] * (seed % 2), None]
    for night, move in enumerate([session.grow, *chance.choices(moves, k=11)]):
        if move:
            move()
            os.utime(source(session), (night, night))
        seen |= session.words()
        report = curtmap.convert("in", format_, plain)
        curtmap.convert("in", format_, cached, cache=Path("cache"))
        assert not report.failed
        assert not any(notice.is_loss for notice in report.notices)
        assert report.converted == (move in (session.grow, session.rewind)) or not report.converted
        assert files(plain) == files(cached)
        held = [json_of(envelope)["conversation"] for envelope in curtmap.read(plain)]
        assert [word for word in seen if word not in str(held)] == []
        assert len(held) == 1 + session.rewinds
        for conversation in held:
            times = [message["timestamp"] for message in conversation["messages"]]
            assert times == sorted(set(times))
            assert len({message["id"] for message in conversation["messages"]}) == len(times)
