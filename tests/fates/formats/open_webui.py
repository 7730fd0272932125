"""Specimens of Open WebUI chats, with an object of every kind."""

import json

from tests.fates.converting import from_document
from tests.support import PNG_URI

FILES = [
    {"name": "a.txt", "file": {"data": {"content": "Words"}}},
    {"url": PNG_URI},
    {"file": {"filename": "b.pdf"}},
]
SOURCES = [
    {"source": {"name": "Web"}, "document": ["P"], "metadata": [{"source": "https://a.example"}]},
    {"source": {"url": "https://b.example"}, "document": ["Q"]},
]
OUTPUT = [
    {"type": "reasoning", "content": [{"type": "output_text", "text": "Hm."}]},
    {"type": "function_call", "call_id": "c", "name": "look", "arguments": "{}"},
    {
        "type": "function_call_output",
        "call_id": "c",
        "status": "failed",
        "output": [{"type": "input_image", "image_url": PNG_URI}],
    },
    {"type": "open_webui:code_interpreter", "code": "1", "output": {"result": "1"}},
    {"type": "novel"},
    {"type": "message", "content": [{"type": "output_text", "text": "Done."}]},
]
DETAILS = (
    '<details type="reasoning" done="true">\n<summary>Thought</summary>\n> Hm.\n</details>\n'
    '<details type="tool_calls" done="true" id="c" name="look" arguments="{}" result="1">\n'
    "<summary>Ran</summary>\n</details>\nDone."
)
TURNS = {
    "q": {"role": "user", "content": "Q", "timestamp": 10, "files": FILES},
    "a": {"parentId": "q", "role": "assistant", "output": OUTPUT, "modelIdx": 0, "content": "New"},
    "b": {"parentId": "q", "role": "assistant", "content": "B", "modelIdx": 1},
    "r": {"parentId": "a", "role": "user", "content": "R", "meta": {"internal": False}},
    "c": {"parentId": "r", "content": DETAILS, "sources": SOURCES, "merged": {"content": "M"}},
    "s": {"role": "user", "content": "An edit", "timestamp": 30},
}
TREE = {
    "id": "chat",
    "title": "Tree",
    "created_at": 5,
    "meta": {"tags": ["one"]},
    "chat": {
        "models": ["m"],
        "params": {"system": "Be brief."},
        "tags": [{"name": "two"}],
        "originalChatId": "first",
        "branchPointMessageId": "a",
        "history": {"currentId": "c", "messages": TURNS},
    },
}
LINKED_BY_CHILDREN = {
    "current_message_id": "r",
    "chat": {
        "history": {
            "messages": {
                "q": {"role": "user", "content": "Q", "childrenIds": ["r", "s"]},
                "r": {"role": "user", "content": "R"},
                "s": {"role": "user", "content": "S"},
            }
        }
    },
}
FLAT = {"chat": {"messages": [{"role": "user", "content": "Q", "timestamp": 10}]}}


def roots(record):
    turns = record["chat"].get("history", {}).get("messages", {}).values()
    return [(record, "Record"), *((turn, "Turn") for turn in turns)]


RECORDS = [TREE, LINKED_BY_CHILDREN, FLAT]
CASE = (RECORDS, from_document("open-webui"), roots)
SEEDS = [json.dumps(RECORDS).encode(), "\n".join(map(json.dumps, RECORDS)).encode()]
