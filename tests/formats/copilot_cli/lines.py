"""Builders of Copilot CLI's events."""

from itertools import count

from tests.support import DATE, save_lines

ID, PARENT = (f"0a1b2c3d-0000-4000-8000-00000000000{n}" for n in (1, 2))
FOLDER = f".copilot/session-state/{ID}"
_numbers = count()


def event(type_, agent=None, **data):
    line = {"type": type_, "data": data, "id": f"event-{next(_numbers)}", "parentId": None}
    return line | {"timestamp": DATE} | ({"agentId": agent} if agent else {})


def start(id_=ID, **data):
    return event("session.start", sessionId=id_, **data)


def prompt(text, agent=None, **data):
    return event("user.message", agent, content=text, **data)


def reply(text, agent=None, **data):
    return event("assistant.message", agent, content=text, **data)


def call(id_, name="bash", arguments=None):
    return {"toolCallId": id_, "name": name, "arguments": arguments or {}}


def result(id_, text, agent=None, **data):
    members = {"toolCallId": id_, "success": True, "result": {"content": text}} | data
    return event("tool.execution_complete", agent, **members)


def usage(request, **members):
    counts = {"inputTokens": 10, "outputTokens": 3, "cacheReadTokens": 4, "cacheWriteTokens": 1}
    return event("session.usage_record", usage=counts | {"apiCallId": request} | members)


def log(lines, folder=FOLDER):
    return save_lines(f"{folder}/events.jsonl", lines)
