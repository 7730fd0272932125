"""Build the lines of a Gemini CLI session."""

from tests.support import read, save_lines

ID, CHILD = "11111111-2222-4333-8444-555555555555", "99999999-2222-4333-8444-555555555555"
CHATS = ".gemini/tmp/bakery/chats"
LOG = f"{CHATS}/session-2026-03-01T10-00-11111111.jsonl"
HEADER = {"sessionId": ID, "projectHash": "beef", "startTime": "2026-03-01T10:00:00.000Z"}
TOKENS = {"input": 100, "output": 10, "cached": 40, "thoughts": 5, "tool": 2, "total": 117}
MARKER = "\n--- Content from referenced files ---"


def record(id_, kind, content, minute=1, **members):
    time = f"2026-03-01T10:{minute:02}:00.000Z"
    return {"id": id_, "timestamp": time, "type": kind, "content": content} | members


def user(id_, *parts, **members):
    return record(id_, "user", [{"text": p} if isinstance(p, str) else p for p in parts], **members)


def reply(id_, text, **members):
    return record(id_, "gemini", text, model="gemini-test", tokens=TOKENS, **members)


def response(id_, **body):
    return {"functionResponse": {"id": id_, "name": "weigh", "response": body}}


def call(id_, *result, status="success"):
    return {"id": id_, "name": "weigh", "args": {}, "status": status, "result": list(result)}


def converted(*lines, **options):
    (conversation,), notices = read(save_lines(LOG, [HEADER, *lines]), **options)
    return conversation, notices


TALK = [user("u1", "Rye?"), reply("g1", "Yes.")]
