"""A program written against a release keeps working. surface.txt may only grow."""

import inspect
import re
from pathlib import Path

import pytest

import curtmap
from curtmap.notice_codes import CATALOGUE
from tests.released.surface import surface
from tests.support import EXAMPLES, ROOT
from tools.site.notices_page import notices_page

LINES = Path(__file__).with_name("surface.txt").read_text("utf-8").splitlines()
RELEASED = {name: words.split() for name, _, words in (line.partition(":") for line in LINES)}


def test_all_that_was_released_is_still_there():
    current = surface()
    assert RELEASED.keys() <= current.keys()
    assert not [
        (name, word) for name in RELEASED for word in RELEASED[name] if word not in current[name]
    ]


def test_no_name_becomes_public_by_accident():
    assert {f"curtmap.{name}" for name in dir(curtmap)} <= RELEASED.keys()
    assert not hasattr(curtmap, "Tally")


@pytest.mark.parametrize("name", curtmap.__all__)
def test_a_function_states_its_errors(name):
    value = getattr(curtmap, name)
    assert not inspect.isfunction(value) or "raises" in value.__doc__.lower()


def test_the_report_keeps_its_fields(here):
    report = curtmap.convert(EXAMPLES / "eggs.curt", "vcon", "out").to_json()
    assert " ".join(report) == "converted unchanged skipped failed counts items passedOver"
    assert " ".join(report["items"][0]) == "source status id output error counts change"


def test_the_manual_lists_each_notice_code_and_whether_it_is_a_loss():
    page = (ROOT / "docs/notices.md").read_text("utf-8")
    losses = re.findall(r"`(\w+)`", page.partition("## Losses")[2].partition("##")[0])
    assert set(losses) == {code for code, (lost, _) in CATALOGUE.items() if lost}
    rows = re.findall(r"^\| `(\w+)` \| (\w*) \|", notices_page(page), re.M)
    assert {code: bool(lost) for code, lost in rows} == {
        c: lost for c, (lost, _) in CATALOGUE.items()
    }
