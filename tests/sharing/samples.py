"""Fake secrets, and a way to share a conversation."""

from tests.support import read, save

KEY = "ghp" + "_" + "a1B2c3" * 6
WORD = "Otter" + "4711x"
CALL = {"id": "call_1", "name": "sh", "arguments": {"a": 1}}


def shared(value, **options):
    return read(save("in.curt", value), **{"redact": True} | options)[0][0]
