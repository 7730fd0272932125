"""OpenCode specimens: an export with the messages of both versions."""

from tests.fates.converting import from_document, whole
from tests.formats.opencode.stores import TOKENS, export, new, text
from tests.support import as_bytes

IMAGE = {"type": "file", "mime": "image/png"}
URI = "data:image/png;base64,AAAA"
FILES = [
    IMAGE | {"data": "AAAA"},
    IMAGE | {"url": URI},
    IMAGE | {"uri": URI},
    {"type": "file", "mime": "text/plain", "filename": "a.txt"},
]
STATE = {"status": "error", "input": {}, "content": [text("T")], "attachments": FILES[1:2]}
EXITED = {"status": "completed", "output": "O", "metadata": {"exit": 1}}
CALLS = [{"type": "tool", "id": "c", "name": "ls", "state": state} for state in (STATE, EXITED)]
MESSAGES = [
    new("user", 1, text="Q", files=FILES),
    new("assistant", 2, content=[text("A"), *CALLS], model={"id": "m"}, tokens=TOKENS),
    {"id": "old", "role": "assistant", "parts": [text("B")]},
    new("shell", 4, command="ls", output={"output": "a"}, exit=1),
    new("user", 5, text="Undone"),
]
SESSION = export(MESSAGES, fork={"sessionID": "ses_b"}, revert={"messageID": "msg_5"})

CASE = ([SESSION], from_document("opencode"), whole("Session"))
SEEDS = [as_bytes(SESSION)]
