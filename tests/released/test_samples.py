"""What a release wrote must open whole in every later one. Add samples here; never change one."""

import json
from pathlib import Path

import pytest

import curtmap
from tests.support import json_of

HERE = Path(__file__).parent


@pytest.mark.parametrize("name", ["extras-1.vcon", "extras-2.vcon", "keys-1.md", "atif-1.json"])
def test_a_sample_opens_whole(name):
    notices = []
    (found,) = curtmap.read(HERE / name, on_notice=notices.append)
    assert (json_of(found), notices) == (json.loads((HERE / "source.curt").read_bytes()), [])


def test_the_sample_of_version_2_opens_whole():
    notices = []
    (found,) = curtmap.read(HERE / "keys-2.md", on_notice=notices.append)
    assert (json_of(found), notices) == (json.loads((HERE / "source-2.curt").read_bytes()), [])


@pytest.mark.parametrize(
    ("name", "source"), [("keys-1.md", "source.curt"), ("keys-2.md", "source-2.curt")]
)
def test_archived_markdown_is_left_unchanged(tmp_path, name, source):
    (tmp_path / name).write_bytes(sample := (HERE / name).read_bytes())
    curtmap.convert(HERE / source, "markdown", tmp_path)
    assert [path.read_bytes() for path in tmp_path.glob("*.md")] == [sample]


def test_a_released_marker_still_keeps_its_conversation_out(tmp_path):
    marker = tmp_path / ".forgotten-214d6c05cb183e28721dc2a7-214d6c05cb183e28721dc2a7"
    marker.touch()
    assert curtmap.convert(HERE / "source.curt", "curt", tmp_path).counts["forgotten"] == 1
    assert not list(tmp_path.glob("*.curt"))
