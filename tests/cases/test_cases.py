"""Small inputs, each with its right result. They are model-written and model-labelled.

A case is a folder with an `input` and an expect.json. There, `situation` and `right` explain it,
`flags` go to curtmap, and each other key names a method of `Case`.
"""

import json
import re
import shutil
from pathlib import Path

import pytest

from tests.support import read

FOLDERS = sorted(path.parent for path in Path(__file__).parent.glob("*/expect.json"))


class Case:
    def __init__(self, cli, source, flags):
        (shutil.copytree if source.is_dir() else shutil.copy)(source, source.name)
        self.run = lambda command, *more: cli(command, source.name, *flags, *more)
        self.exit_code = self.run("curt", "-o", "out", "--strict").exit_code
        self.conversations = read("out")[0]
        self.titles = [conversation["title"] for conversation in self.conversations]
        self.messages = [message for each in self.conversations for message in each["messages"]]
        self.whole = json.dumps(self.conversations, ensure_ascii=False)

    def roles_with(self, text):
        return [message["role"] for message in self.messages if text in message["content"]]

    def once(self, pairs):
        for role, text in pairs:
            (found,) = self.roles_with(text)
            assert role in (None, found), text

    def in_order(self, texts):
        rest = "\n".join(message["content"] for message in self.messages)
        for text in texts:
            assert text in rest
            rest = rest.partition(text)[2]

    def not_the_users(self, texts):
        assert [text for text in texts if "user" in self.roles_with(text)] == []

    def no_markup(self, marks):
        assert [mark for mark in marks if self.roles_with(mark) or mark in str(self.titles)] == []

    def titled(self, words):
        assert any(words.lower() in title.lower() for title in self.titles)

    def not_titled(self, words):
        assert not any(words in title for title in self.titles)

    def kept(self, texts):
        assert [text for text in texts if text not in self.whole] == []

    def kept_or_reported(self, text):
        assert text in self.whole or self.exit_code == 1

    def nothing_lost(self, _):
        assert self.exit_code == 0

    def has_id(self, id_):
        assert id_ in [conversation["id"] for conversation in self.conversations]

    def count(self, messages):
        assert len(self.messages) == messages

    def total(self, sums):
        (line,) = re.findall(r"(?m)^total\b.*", self.run("list", "-q").stdout)
        assert set(sums.values()) <= set(map(float, re.findall(r"\d+(?:\.\d+)?", line)))

    def stats(self, sums):
        total = json.loads(self.run("stats", "--estimate", "--json").stdout)["total"]
        assert {name: total[name] for name in sums} == pytest.approx(sums, abs=0.005)


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_case_gives_its_right_result(cli, folder):
    expected = json.loads((folder / "expect.json").read_bytes())
    del expected["situation"], expected["right"]
    (source,) = folder.glob("input*")
    case = Case(cli, source, expected.pop("flags", []))
    assert expected
    for name, wanted in expected.items():
        getattr(case, name)(wanted)
