"""Hermes specimens: an export's lines, with a branch and a subagent."""

from tests.fates.converting import read
from tests.support import as_bytes, save_lines

CALL = {"id": "c", "call_id": "c", "function": {"name": "ls", "arguments": "{}"}}
ROWS = [
    {"id": 1, "role": "user", "content": "Q", "timestamp": 11, "active": 0, "compacted": 1},
    {"id": 2, "role": "user", "content": "Undone", "timestamp": 12, "active": 0},
    {"id": 3, "role": "assistant", "reasoning": "R", "tool_calls": [CALL], "timestamp": 13},
    {"id": 4, "role": "tool", "content": "T", "tool_call_id": "c", "timestamp": 14},
    {"id": 5, "role": "assistant", "tool_calls": [{"name": "ls"}], "timestamp": 15},
    {"id": 6, "role": "assistant", "reasoning_details": [{"text": "D"}], "timestamp": 16},
    {"id": 7, "role": "assistant", "codex_reasoning_items": [{"summary": [{"text": "S"}]}]},
]
PROMPT = {"id": 8, "role": "user", "content": "Q", "timestamp": 30}
PARENT = {
    "id": "p",
    "source": "cli",
    "session_model_usage": [{"model": "m", "task": "vision", "input_tokens": 3}],
    "started_at": 10,
    "ended_at": 30,
    "end_reason": "branched",
}
CHILD = {"source": "cli", "parent_session_id": "p", "started_at": 30, "messages": [PROMPT]}
SESSIONS = [
    CHILD | {"id": "branch"},
    CHILD | {"id": "subagent", "model_config": '{"_delegate_from": "p"}'},
    PARENT | {"input_tokens": 5, "messages": ROWS},
]
FLAT = [PARENT | {"messages": [PROMPT]}]


def convert(sessions, keep_private):
    return read(save_lines("t.jsonl", sessions), keep_private, from_format="hermes")


CASE = ([SESSIONS, FLAT], convert, lambda sessions: [(each, "Session") for each in sessions])
SEEDS = [b"".join(as_bytes(session) + b"\n" for session in SESSIONS)]
