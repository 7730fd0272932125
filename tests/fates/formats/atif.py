"""Specimens of ATIF trajectories, with an object of every kind."""

import json

from tests.fates.converting import from_document, whole
from tests.support import PNG, save

AGENT = {"name": "a", "version": "1"}
PARTS = [
    {"type": "text", "text": "Look"},
    {"type": "image", "source": {"media_type": "image/gif", "path": "a.png"}},
    {"type": "audio", "source": {"media_type": "audio/wav", "path": "a.wav", "duration_sec": 1}},
]
STEPS = [
    {"step_id": 1, "source": "user", "message": PARTS, "timestamp": "2026-01-01T00:00:00Z"},
    {
        "step_id": 2,
        "timestamp": "2026-01-01T00:00:05Z",
        "source": "agent",
        "message": "",
        "tool_calls": [{"tool_call_id": "c", "function_name": "f", "arguments": {}}],
        "observation": {"results": [{"source_call_id": "c", "content": "Done"}]},
        "metrics": {"prompt_tokens": 9, "completion_tokens": 2},
    },
]
PLAIN = {"schema_version": "ATIF-v1.8", "session_id": "s", "agent": AGENT, "steps": STEPS}
RECORDS = [PLAIN | {"subagent_trajectories": [PLAIN], "continued_trajectory_ref": "next.json"}]


def convert(value, keep_private):
    save("a.png", PNG)
    save("next.json", PLAIN)
    return from_document("atif")(value, keep_private)


CASE = (RECORDS, convert, whole("Trajectory"))
SEEDS = [json.dumps(RECORDS[0]).encode()]
