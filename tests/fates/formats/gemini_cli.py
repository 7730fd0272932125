"""Gemini CLI's specimens."""

import json

from tests.fates.converting import from_document, whole

IMAGE = {"inlineData": {"mimeType": "image/png", "data": "AAAA"}}
HEADER = {
    "sessionId": "s1",
    "projectHash": "beef",
    "startTime": "2026-03-01T09:00:00.000Z",
    "lastUpdated": "2026-03-01T11:00:00.000Z",
    "kind": "subagent",
}
CALLS = [
    {
        "id": "c1",
        "name": "weigh",
        "args": {"what": "flour"},
        "status": "error",
        "timestamp": "2026-03-01T10:00:02.000Z",
        "result": [{"functionResponse": {"id": "c1", "response": {"output": "Too light"}}}],
    },
    {"id": "c2", "name": "sift", "status": "cancelled", "resultDisplay": "Stopped"},
]
MESSAGES = [
    {
        "id": "m1",
        "timestamp": "2026-03-01T10:00:00.000Z",
        "type": "user",
        "content": [{"text": "Bake this."}, IMAGE],
    },
    {
        "id": "m2",
        "timestamp": "2026-03-01T10:00:01.000Z",
        "type": "gemini",
        "model": "gemini-test",
        "content": [{"text": "Starting."}, {"functionCall": {"id": "c3", "name": "stir"}}],
        "thoughts": [{"subject": "Plan", "description": "Weigh first."}],
        "tokens": {"input": 9, "output": 4, "cached": 2, "thoughts": 1, "tool": 1, "total": 15},
        "toolCalls": CALLS,
    },
    {
        "id": "m3",
        "type": "user",
        "content": [{"functionResponse": {"name": "stir", "response": {}, "parts": [IMAGE]}}],
    },
]
SESSION = HEADER | {"messages": MESSAGES}
LINES = [
    HEADER,
    {"$set": {"messages": MESSAGES[:1]}},
    *MESSAGES,
    {"id": "m4", "type": "user", "content": "<state_snapshot>Baked.</state_snapshot>"},
    {"id": "m5", "type": "gemini", "content": "Thanks."},
    MESSAGES[0] | {"id": "m6"},
    {"$patch": {"removeIds": ["m1"]}},
    {"$rewindTo": "m5"},
]

CASE = ([SESSION], from_document("gemini-cli"), whole("Session"))
SEEDS = [
    json.dumps(SESSION, indent=2).encode(),
    "".join(json.dumps(line) + "\n" for line in LINES).encode(),
]
