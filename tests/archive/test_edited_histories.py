"""Every program's history is edited in place at random, and is archived every night."""

import json
import os
import random
from collections import Counter
from pathlib import Path

import pytest

import curtmap
from curtmap import registry
from curtmap.archive.merge import combine, conversations, match
from curtmap.conversation.document import GENERATOR
from tests.archive.histories import HISTORIES
from tests.support import contents, read

CLEARED = "[Old tool result content cleared]"
REPEATED = ("ok", "Done.")
SEEDS = range(int(os.environ.get("SEEDS", "4")))


class History:
    """Turns that grow, and are edited, pruned, trimmed and rewound."""

    def __init__(self, chance, has_calls, ties_times):
        self.chance, self.has_calls, self.ties_times = chance, has_calls, ties_times
        self.turns, self.made, self.edits = [], 0, 0

    def add(self, role, **members):
        self.made += 1
        text = self.chance.choice([*REPEATED, *[f"Do not pay {self.made} to Bob, pay 100"] * 4])
        second = 1 + (self.made // 8 if self.ties_times else self.made)
        self.turns.append({"n": self.made, "role": role, "text": text, "second": second} | members)

    def grow(self):
        self.add("user")
        if self.has_calls and self.chance.random() < 0.6:
            self.add("assistant", arguments={"path": f"p{self.made}", "force": True, "n": 1})
            self.add("tool")
        self.add("assistant")

    def edit(self):
        for turn in self.chance.sample(self.turns, 2):
            self.edits += 1
            text, mark = turn["text"], f"{turn['n']} {self.edits}"
            edits = [f"[Approved {mark}]", f"Fine (the one of {mark} was removed)"]
            if text.endswith("100"):
                edits += [text[:-1], text.replace("not ", ""), " ".join(text.split()[::-1])]
            turn["text"] = self.chance.choice(edits)

    def edit_arguments(self):
        for turn in self.turns:
            if "arguments" in turn:
                edits = [{"force": False, "n": 0}, {"force": 1}, {"path": f"q{self.made}"}]
                turn["arguments"] = turn["arguments"] | self.chance.choice(edits)

    def prune(self):
        for turn in self.turns:
            if turn["role"] == "tool":
                turn["text"] = CLEARED
            elif "arguments" in turn:
                turn["arguments"] = {}

    def prompts(self):
        return [at for at, turn in enumerate(self.turns) if turn["role"] == "user"]

    def trim(self):
        del self.turns[: self.chance.choice(self.prompts())]

    def rewind(self):
        del self.turns[self.chance.choice(self.prompts()) :]
        self.grow()

    def values(self):
        values = (turn.get(name) for turn in self.turns for name in ("text", "arguments"))
        return {spelled(value) for value in values if value and value != CLEARED}


def spelled(value):
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))


def values_in(conversations_):
    for message in (m for conversation in conversations_ for m in conversation["messages"]):
        yield message["content"]
        yield from message.get("otherTexts", ())
        yield from (spelled(call["arguments"]) for call in message.get("toolCalls", ()))


def as_if_an_older_release_wrote_it():
    for path in Path("out").iterdir():
        path.write_bytes(path.read_bytes().replace(GENERATOR.encode(), b"curtmap@0.1.0"))


def nights(format_, to, seed):
    """Archive a history for some nights. Yields the report and all values that were ever seen."""
    chance = random.Random(f"{format_}{seed}")
    save_as, has_calls = HISTORIES[format_]
    history, seen = History(chance, has_calls, ties_times=seed % 2), set()
    moves = [history.grow, history.edit, history.edit_arguments, history.prune, history.trim]
    moves += [history.grow, history.edit, history.rewind, as_if_an_older_release_wrote_it]
    for move in [history.grow, history.grow, *chance.choices(moves, k=12)]:
        move()
        seen |= history.values()
        options = curtmap.Options(from_format=format_)
        yield curtmap.convert(save_as(history.turns), to, "out", options=options), seen


def codes(report):
    return {notice.code for notice in report.notices}


def test_every_history_reader_is_tried():
    assert set(HISTORIES) == {format_.name for format_ in registry.BUILT_IN if format_.is_history}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("format_", HISTORIES)
def test_every_value_that_was_ever_seen_is_in_the_archive(here, format_, seed):
    to = ("curt", "curt", "vcon", "markdown")[seed % 4]
    for report, seen in nights(format_, to, seed):
        archived = read("out")[0]
        assert seen - set(values_in(archived)) == set()
        assert (report.failed, "mergeRefused" in codes(report)) == (0, False)
        before = contents("out")
        curtmap.convert("in", to, "out", options=curtmap.Options(from_format=format_))
        assert contents("out") == before
        if not seed % 2 and format_ != "messages":  # Distinct times tell all messages apart.
            for conversation in archived:
                times = Counter((m["role"], m["timestamp"]) for m in conversation["messages"])
                assert max(times.values()) == 1


def pair_nothing(matcher):
    return {}


def pair_by_position(matcher):
    return {n: n for n in range(min(len(matcher._old), len(matcher._new)))}


def pair_backwards(matcher):
    return dict(zip(range(len(matcher._new)), reversed(range(len(matcher._old))), strict=False))


def pair_all_with_the_first(matcher):
    return dict.fromkeys(range(len(matcher._new)), 0)


@pytest.mark.parametrize("format_", ["openclaw", "claude-code"])
@pytest.mark.parametrize(
    ("owner", "name", "broken", "is_refused"),
    [
        (match.Matcher, "pairs", pair_nothing, False),
        (match.Matcher, "pairs", pair_by_position, False),
        (match.Matcher, "pairs", pair_backwards, False),
        (match.Matcher, "pairs", pair_all_with_the_first, True),
        (combine.Combiner, "_is_better", lambda *_: True, False),
        (combine.Combiner, "_is_better", lambda *_: False, False),
        (combine.Combiner, "_keep_both", lambda _, archived, fresh, path: fresh, True),
        (combine.Combiner, "_keep_both", lambda _, archived, fresh, path: archived, True),
        (combine, "may_discard", lambda *_: True, True),
        (conversations, "in_order", lambda archived, added, key: added, True),
    ],
)
def test_a_broken_merge_loses_no_word(here, monkeypatch, format_, owner, name, broken, is_refused):
    """A wrong guess keeps both values. A fault that would lose one is caught by the check."""
    monkeypatch.setattr(owner, name, broken)
    noted = set()
    for report, seen in nights(format_, "curt", seed=0):
        noted |= codes(report)
        archived = "\n".join(values_in(read("out")[0]))
        assert [value for value in seen if value not in archived] == []
    assert ("mergeRefused" in noted) == is_refused
