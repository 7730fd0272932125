"""Message lists that between them hold every kind of object."""

import json

from tests.fates.converting import from_document, whole
from tests.support import DATE, PNG_BASE64, PNG_URI


def _without_ids(value, keep_private):
    """The ids are a hash of the whole row, so they change with any marker."""
    found = from_document("messages")(value, keep_private)
    return [json.loads(json.dumps(each).replace(each["id"], "")) for each in found]


_BLOCKS = [
    {"type": "text", "text": "text"},
    {"type": "refusal", "refusal": "no"},
    {"type": "image_url", "image_url": {"url": PNG_URI}},
    {"type": "image", "source": {"data": PNG_BASE64}},
    {"type": "thinking", "thinking": "thought"},
    {"type": "redacted_thinking"},
    {"type": "tool_use", "id": "a", "name": "look"},
    {"type": "new"},
    {"type": "reasoning", "value": "musing"},
]
_CALLS = [{"function": {"name": "add"}}, {"name": "flat"}]
_ROWS = [
    {
        "messages": [
            {"role": "assistant", "content": _BLOCKS, "timestamp": DATE},
            {"role": "user", "content": [{"type": "tool_result", "content": "seen"}]},
            {"role": "assistant", "tool_calls": _CALLS, "loss_weight": 0},
            {"role": "tool", "content": "3"},
        ]
    },
    {"conversations": [{"from": "human", "value": "typed"}]},
    {"messages": [{"role": "assistant", "content": [{"type": "redacted_thinking"}]}]},
]

CASE = (_ROWS, _without_ids, whole("Row"))
SEEDS = [
    json.dumps(_ROWS).encode(),
    json.dumps(_ROWS[0]["messages"]).encode(),
    "\n".join(map(json.dumps, _ROWS[1:] + _ROWS[:1])).encode(),
]
