"""What a release wrote must open whole in every later one. Add samples here; never change one."""

import json
from pathlib import Path

import pytest

import curtmap
from tests.support import json_of

HERE = Path(__file__).parent


@pytest.mark.parametrize("name", ["extras-1.vcon", "keys-1.md"])
def test_a_sample_opens_whole(name):
    notices = []
    (found,) = curtmap.read(HERE / name, on_notice=notices.append)
    assert (json_of(found), notices) == (json.loads((HERE / "source.curt").read_bytes()), [])
