"""Ordinary ways to spell a credential, as tools print them.

In spellings.txt, `¤` stands for a password, `§` for a key and `⏎` for a line end.
"""

import json
import random
import string
from pathlib import Path

import pytest

from curtmap.options import Options
from curtmap.sharing.redact.strings import Collector

LINES = Path(__file__).with_name("spellings.txt").read_text("utf-8").splitlines()
KEY = "".join(random.Random(1).choices(string.ascii_letters + string.digits, k=24))
PASSWORDS = [f"Otter{4711}x", f"walrus{47}", f"Tq7!vR#{KEY[:4]}%z", f"Maple.Harbor{47}!"]
SURROUNDINGS = [
    lambda text: text,
    lambda text: "\n".join(f"    12\t{line}" for line in text.split("\n")),
    lambda text: f"a\n{text}\nb".replace("\n", "\r\n"),
    lambda text: f"\x1b[32m{text}\x1b[0m".replace("assword", "ass\x1b[m\x1b[Kword"),
    lambda text: json.dumps({"output": f"a\n{text}\nb"}),
    lambda text: "got " + json.dumps({"output": f"a\n{text}\nb"})[:-2],
]


def redacted(text):
    collector = Collector()
    collector.visit(text)
    return collector.find_secrets(set(), Options()).replaced(text, collector.spans.get(text, []))


@pytest.mark.parametrize("line", LINES)
def test_a_credential_goes_in_any_surroundings(line):
    for value in [KEY] if "§" in line else PASSWORDS:
        text = line.replace("⏎", "\n").replace("¤", value).replace("§", value)
        for surround in SURROUNDINGS:
            result = redacted(surround(text))
            assert value[:5] not in result
            assert value[-5:] not in result
