"""For each input schema, small inputs that between them hold every kind of object."""

from tests.formats.openclaw.lines import entry, header, said
from tests.support import DATE, PNG_BASE64, TIME, curt, message

LATER = "2026-01-01T00:00:09Z"
TEXT = {"type": "text", "text": "text"}
UNKNOWN = {"type": "new"}

CURT = [curt(message(toolCalls=[{}]), consensusReceipt={}, consensusTranscripts=[{}])]

_TRANSCRIBED = {"dialog": 1, "body": "spoken", "mediatype": "text/plain", "encoding": "none"}
_EXTRAS = {"vendor": "curtmap", "schema": "curt-extras/1", "body": '{"id": "conv_abc123"}'}
_VCON = {
    "uuid": "3eb80b34-bd1f-5ce9-810d-8f21499f1087",
    "created_at": DATE,
    "updated_at": LATER,
    "redacted_from": {},
    "amended_from": {},
    "sessions": [{"session_id": {}, "sessions": [{}]}],
    "events": [{}],
    "redacted_strings": [{}],
    "parties": [
        {"name": "tool", "civicaddress": {}},
        {"type": "bot"},
        {"role": "bot"},
        {"meta": {"role": "bot"}},
        {"meta": {"agent_session": {}}},
        {"agent_meta": {}},
    ],
    "dialog": [
        {"type": "text", "body": "a", "start": LATER, "token_usage": {}, "redacted_segments": [{}]},
        {"type": "recording", "start": LATER},
        {"type": "text", "body": "AAAA", "mediatype": "image/png"},
        *({"type": "text", "body": "b", "parties": party} for party in range(6)),
    ],
}
_AT = {"time": DATE, "party": 0}
_AGENT = {
    "uuid": "u",
    "created_at": "2025-01-01T00:00:00Z",
    "parties": [{"type": "bot"}],
    "sessions": [{"dialog": [0]}, {}],
    "dialog": [
        {"type": "text", "body": "a", "start": DATE, "parties": 0},
        {"type": "text", "body": "b", "start": LATER, "entry_id": "b"},
        {"type": "text", "body": "c", "start": LATER, "parent_id": "late"},
    ],
    "events": [
        {"type": "reasoning", "content": "thought"} | _AT,
        {"type": "tool-call", "session": 0} | _AT,
        {"type": "tool-call", "sessions": 1} | _AT,
        {"type": "tool-result", "status": "error", "parent_id": "b"} | _AT,
        {"type": "tool-result", "entry_id": "late"} | _AT | {"time": "2027-01-01T00:00:00Z"},
    ],
}
VCON = [
    _AGENT,
    _VCON | {"analysis": [{"type": "transcript"} | _TRANSCRIBED | {"mediatype": "image/png"}]},
    _VCON | {"analysis": [{"type": "transcript"} | _TRANSCRIBED, _EXTRAS]},
    _VCON
    | {"attachments": [{"purpose": "transcript"} | _TRANSCRIBED | {"mediatype": "image/png"}]},
    _VCON | {"attachments": [{"purpose": "transcript"} | _TRANSCRIBED]},
]

_BLOCKS = [
    TEXT,
    {"type": "thinking", "thinking": "thought"},
    {"type": "toolCall"},
    {"type": "image", "data": PNG_BASE64},
    UNKNOWN,
]
_TIMELESS = {"timestamp": None}
_KINDS = ("thinking_level_change", "compaction", "branch_summary", "label", "session_info", "new")
_OPENCLAW_LINES = [
    header(timestamp=LATER),
    said("user", "typed", provenance={}, link=_TIMELESS, __openclaw={"media": [{"url": "a.png"}]}),
    said("user", "", "2", __openclaw={"media": [{"path": "a.png"}]}),
    said("user", "", "3", MediaPath="a.png"),
    said("user", "", "4", MediaPaths=["a.png"]),
    said("assistant", _BLOCKS, "5", usage={"cost": {}}),
    said("toolResult", "result"),
    said("toolResult", [{"type": "toolResult", "content": "output"}], "codex"),
    said(
        "assistant", [{"type": "toolCall", "input": {}}, {"type": "image", "url": "a.png"}], "url"
    ),
    said("assistant", "", "displayed", openclawDisplayContent=[{"type": "text", "text": "seen"}]),
    said("user", "hidden", display=False),
    said("assistant", "hidden reply", display=False),
    said("toolResult", "hidden result", display=False),
    entry("message", "hidden command", message={"role": "bashExecution", "display": False}),
    said("custom", "custom", display=True),
    said("new", "unknown"),
    entry("message", "6", message={"role": "bashExecution"}),
    entry("custom_message", "7", content="shown", display=True),
    *(entry(kind, kind) for kind in _KINDS),
    entry("model_change", "8"),
    entry("custom", "9", customType="model-snapshot", data={"modelId": "snapshot"}),
    said("user", "rewound"),
    entry("leaf", "10", targetId="9", appendParentId="rewound"),
    said("user", "last", link={"parentId": "rewound"}),
    said("user", "side", link={"appendMode": "side"}),
]
_RUN = {"agent": "a", "usage": {"turns": 1, "cost": 1}, "messages": [{"usage": {"input": 1}}]}
PI = [
    header(timestamp=2, parentSession="/--app--/a.jsonl"),
    said("system", "", "s", sections={}),
    said("toolResult", "done", details={"results": [_RUN]}),
    entry("session_info", "n", name="Named"),
]
OPENCLAW = [
    {"lines": _OPENCLAW_LINES, "index": {"k": {"sessionFile": "t.jsonl"}}},
    {
        "lines": [
            header(),
            entry("model_change", "1", modelId="m"),
            said("user", "a"),
            said("user", "b"),
        ],
        "index": {"k": {"sessionFile": "t.jsonl", "sessionId": "indexed", "origin": {}}},
    },
    {
        "lines": [
            entry("reset", "r"),
            said("user", "a"),
            said("user", "b", link={"parentId": None}),
        ],
        "index": {
            "k": {
                "sessionId": "t",
                "startedAt": TIME - 1,
                "endedAt": TIME + 1,
                "delivery": {"origin": {"surface": "web"}},
                "spawnedBy": "00000000-0000-4000-8000-000000000000",
            }
        },
    },
]


def _line(type_, uuid, parent=None, time=DATE, **members):
    return {"type": type_, "uuid": uuid, "parentUuid": parent, "timestamp": time} | members


def _prompt(text, parent, time=DATE):
    return _line("user", text, parent, time, message={"content": text})


_IMAGE = {"type": "image", "source": {"data": PNG_BASE64}}
_REPLY = [TEXT, {"type": "thinking", "thinking": "t"}, {"type": "tool_use"}, _IMAGE, UNKNOWN]
_QUEUED = {"type": "queued_command", "prompt": "queued"}
_PRICED = {"cache_creation": {}, "server_tool_use": {}}
_CALL = {"type": "model_call", "source": "compact"}
_MODEL_CALLS = [
    _line("attachment", "s", attachment=_CALL | {"sent": {"model": "m"}}),
    _line("attachment", "c", "s", attachment=_CALL | {"came": {"usage": {"input_tokens": 1}}}),
]
_ADVISED = {"iterations": [{"type": "advisor_message", "input_tokens": 0}]}
CLAUDE_CODE = [
    {
        "lines": [
            _prompt("first", None),
            _line(
                "assistant", "a", "first", message={"id": "r", "content": _REPLY, "usage": _PRICED}
            ),
            _line("assistant", "b", "a", message={"id": "r", "content": "more"}),
            _line("user", "c", "b", message={"content": [{"type": "tool_result", "content": "r"}]}),
            _prompt("rewound", "c"),
            _line("system", "d", logicalParentUuid="rewound", subtype="local_command", content="x"),
            _prompt("kept", "c", LATER),
            _line("system", "e", subtype="local_command", content="command"),
            _line("attachment", "f", attachment={"type": "queued_command", "prompt": "queued"}),
            {"type": "queue-operation", "operation": "remove", "content": "removed"},
            {"type": "summary", "summary": "summary", "leafUuid": "a"},
            {"type": "progress"},
        ],
        "sidecar": {},
    },
    {"lines": [_prompt("timed", None) | {"turnOrigin": "scheduled"}], "sidecar": {}},
    {"lines": [_prompt("compacted", None)], "sidecar": {}, "records": _MODEL_CALLS},
    {"lines": [_prompt("task", None) | {"isSidechain": True, "sessionId": "s"}], "sidecar": {}},
    {
        "lines": [
            _prompt("relayed", None) | {"origin": {"kind": "peer"}, "forkedFrom": {}},
            _prompt("automatic", None) | {"promptSource": "system"},
            _line("attachment", "a", attachment=_QUEUED | {"origin": {"kind": "peer"}}),
            _line(
                "attachment", "b", "a", attachment=_QUEUED | {"commandMode": "task-notification"}
            ),
            _line("assistant", "c", message={"content": "advised", "usage": _ADVISED}),
        ],
        "sidecar": {},
    },
]


def _node(parent, role, content, **members):
    return {"parent": parent, "message": {"author": {"role": role}, "content": content} | members}


_MARKS = "【1†a】\ue200a\ue201\ue200b\ue201\ue200c\ue201"
_CITED = {
    "content_references": [
        {"matched_text": "\ue200a\ue201", "url": "https://example.com/a"},
        {"matched_text": "\ue200b\ue201", "items": [{"url": "https://example.com/b"}]},
        {"matched_text": "\ue200c\ue201"},
    ],
    "citations": [{"start_ix": 0, "metadata": {"url": "https://example.com/c"}}],
}
_PARTS = [{"content_type": "image_asset_pointer", "asset_pointer": "x://file-a"}, {"text": "said"}]
_MAPPING = {
    "1": _node(None, "user", {"content_type": "user_editable_context"}, metadata={}),
    "2": _node("1", "user", {"parts": _PARTS}, create_time=5, metadata={}) | {"children": ["3"]},
    "3": _node(None, "user", {"parts": ["a"]}, metadata={"attachments": [{"id": "file-a"}]}),
    "4": _node("3", "assistant", {"parts": [""]}, status="finished", metadata={}),
    "5": _node("4", "assistant", {"thoughts": [{"content": "t"}]}),
    "6": _node("5", "assistant", {"content_type": "code", "text": "code"}),
    "7": _node("6", "tool", {}, metadata={}),
    "8": _node("7", "assistant", {"parts": [_MARKS]}, metadata=_CITED),
    "9": _node("7", "assistant", {"parts": ["regenerated"]}, create_time=9),
}
_WIDGETS = {
    place: {"report_message": {"content": {"parts": [place]}}}
    for place in ("chatgpt_sdk", "venus_widget_state")
}
_RESEARCH = {
    "1": _node(None, "tool", {"parts": ["thought"]}, metadata={"initial_text": "Thinking"}),
    "2": _node("1", "tool", {"parts": ["started"]}, metadata=_WIDGETS),
}
CHATGPT = [
    {"id": "c", "create_time": 1, "update_time": 2, "current_node": "8", "mapping": _MAPPING},
    {"id": "c", "current_node": "2", "mapping": _RESEARCH},
]

_RESULT = {"type": "tool_result", "content": [{"type": "knowledge", "text": "k"}]}
_THOUGHTS = [{"type": "thinking", "thinking": "t"}, {"type": "thinking", "summaries": [{}]}]
_STEPS = [TEXT, *_THOUGHTS, {"type": "tool_use"}, _RESULT, UNKNOWN]
CLAUDE_AI = [
    {
        "uuid": "c",
        "created_at": "2025-01-01T00:00:00Z",
        "updated_at": "2027-01-01T00:00:00Z",
        "current_leaf_message_uuid": "2",
        "chat_messages": [
            {"uuid": "1", "sender": "human", "text": "flat", "attachments": [{}], "files": [{}]},
            {
                "uuid": "2",
                "parent_message_uuid": "1",
                "created_at": DATE,
                "content": [*_STEPS, {"type": "tool_result"}, {"type": "token_budget"}],
            },
            {"uuid": "3", "parent_message_uuid": "1", "created_at": LATER, "text": "retry"},
        ],
    },
    {
        "chat_messages": [
            {"uuid": "1", "text": "a"},
            {"uuid": "2", "parent_message_uuid": "1", "text": "b"},
            {"uuid": "3", "parent_message_uuid": "1", "text": "c"},
        ],
        "uuid": "c",
    },
]

_TURNS = [{"role": "user", "timestamp": DATE}, {"role": "assistant", "turn_identifier": 1}]
WILDCHAT = [
    {"conversation_hash": "h", "timestamp": LATER, "conversation": _TURNS},
    {"conversation_id": "i", "conversation": _TURNS},
]
