"""Save one list of turns as each program that curtmap reads a history of would."""

import json
from datetime import UTC, datetime
from pathlib import Path

from tests.formats.codex import lines as codex
from tests.formats.copilot_cli import lines as copilot
from tests.formats.hermes import stores as hermes
from tests.formats.openclaw import lines as openclaw
from tests.support import TIME, save, save_lines

SESSION = "0a1b2c3d-0000-4000-8000-000000000001"


def id_of(turn):
    return f"00000000-0000-4000-8000-{turn['n']:012}"


def call_of(turn):
    """The id of the call that a reply makes, or that the result after it answers."""
    return f"call_{turn['n'] - (turn['role'] == 'tool')}"


def seconds(turn):
    return TIME // 1000 + turn["second"]


def date(turn):
    return datetime.fromtimestamp(seconds(turn), UTC).isoformat().replace("+00:00", "Z")


def with_parents(turns):
    return zip(turns, [None, *map(id_of, turns)], strict=False)


def anthropic_blocks(turn):
    if turn["role"] == "tool":
        return [{"type": "tool_result", "tool_use_id": call_of(turn), "content": turn["text"]}]
    blocks = [{"type": "text", "text": turn["text"]}]
    if "arguments" in turn:
        call = {"type": "tool_use", "id": call_of(turn), "name": "f", "input": turn["arguments"]}
        blocks.append(call)
    return blocks


def openai_members(turn):
    if turn["role"] == "tool":
        return {"tool_call_id": call_of(turn)}
    if "arguments" not in turn:
        return {}
    function = {"name": "f", "arguments": json.dumps(turn["arguments"])}
    return {"tool_calls": [{"id": call_of(turn), "type": "function", "function": function}]}


def as_openclaw(turns):
    def line(turn):
        blocks = [{"type": "text", "text": turn["text"]}]
        if "arguments" in turn:
            blocks.append({"type": "toolCall", "id": call_of(turn), "arguments": turn["arguments"]})
        role, link = turn["role"], {"timestamp": seconds(turn) * 1000}
        if role == "tool":
            return openclaw.said("toolResult", blocks, id_of(turn), link, toolCallId=call_of(turn))
        return openclaw.said(role, blocks, id_of(turn), link)

    return save_lines("in/s.jsonl", [openclaw.header(SESSION), *map(line, turns)])


def as_pi(turns):
    path = Path("in/--project--/s.jsonl")
    path.parent.mkdir(parents=True, exist_ok=True)
    return Path(as_openclaw(turns)).replace(path)


def as_claude_code(turns):
    def line(turn, parent):
        role = turn["role"].replace("tool", "user")
        links = {"uuid": id_of(turn), "parentUuid": parent, "sessionId": SESSION}
        message = {"role": role, "content": anthropic_blocks(turn)}
        return {"type": role, "timestamp": date(turn), "message": message} | links

    return save_lines(f"in/{SESSION}.jsonl", [line(*each) for each in with_parents(turns)])


def as_codex(turns):
    def lines(turn):
        if turn["role"] == "user":
            return codex.typed(turn["text"])
        if turn["role"] == "tool":
            return [codex.result(turn["text"], call_of(turn))]
        calls = [turn["arguments"]] if "arguments" in turn else []
        return [
            codex.reply(turn["text"]),
            *(codex.call(call_of(turn), json.dumps(a)) for a in calls),
        ]

    timed = [line | {"timestamp": date(turn)} for turn in turns for line in lines(turn)]
    return codex.rollout([codex.header(SESSION), *timed], SESSION, "in")


def as_gemini_cli(turns):
    records = []
    for turn in turns:
        record = {"id": id_of(turn), "timestamp": date(turn), "content": turn["text"]}
        if turn["role"] == "tool":
            response = {"id": call_of(turn), "name": "f", "response": {"output": turn["text"]}}
            records[-1]["toolCalls"][0]["result"] = [{"functionResponse": response}]
        elif "arguments" in turn:
            call = {"id": call_of(turn), "name": "f", "args": turn["arguments"]}
            records.append(record | {"type": "gemini", "toolCalls": [call]})
        else:
            records.append(record | {"type": turn["role"].replace("assistant", "gemini")})
    head = {"sessionId": SESSION, "projectHash": "p", "startTime": date({"second": 0})}
    return save("in/session-2026-01-01T00-00-0a1b2c3d.json", head | {"messages": records})


def as_copilot_cli(turns):
    def line(turn):
        if turn["role"] == "user":
            return copilot.prompt(turn["text"])
        if turn["role"] == "tool":
            return copilot.result(call_of(turn), turn["text"])
        calls = [copilot.call(call_of(turn), "f", turn["arguments"])] if "arguments" in turn else []
        return copilot.reply(turn["text"], toolRequests=calls)

    lines = [line(turn) | {"id": id_of(turn), "timestamp": date(turn)} for turn in turns]
    return copilot.log([copilot.start(SESSION), *lines], "in")


def as_hermes(turns):
    rows = [hermes.row(t["role"], t["text"], t["second"], **openai_members(t)) for t in turns]
    return hermes.save_export("in/sessions.jsonl", hermes.session(rows, SESSION))


def as_opencode(turns):
    records = []
    for turn in turns:
        record = {
            "id": id_of(turn),
            "type": turn["role"],
            "time": {"created": seconds(turn) * 1000},
        }
        content = [{"type": "text", "text": turn["text"]}]
        if turn["role"] == "tool":
            call = records[-1]["content"][-1]
            call["state"] |= {"status": "completed", "content": content}
            call["time"] = {"completed": seconds(turn) * 1000}
            continue
        if "arguments" in turn:
            state = {"status": "running", "input": turn["arguments"]}
            content.append({"type": "tool", "id": call_of(turn), "name": "f", "state": state})
        records.append(record | {"content": content})
    return save("in/export.json", {"info": {"id": f"ses_{SESSION}"}, "messages": records})


def as_chatgpt(turns):
    def node(turn, parent):
        content = {"content_type": "text", "parts": [turn["text"]]}
        message = {"id": id_of(turn), "author": {"role": turn["role"]}, "content": content}
        return {
            "id": id_of(turn),
            "parent": parent,
            "message": message | {"create_time": seconds(turn)},
        }

    mapping = {id_of(turn): node(turn, parent) for turn, parent in with_parents(turns)}
    chat = {"id": SESSION, "title": "T", "mapping": mapping, "current_node": id_of(turns[-1])}
    return save("in/conversations.json", [chat])


def as_claude_ai(turns):
    def message(turn, parent):
        links = {"uuid": id_of(turn), "parent_message_uuid": parent, "created_at": date(turn)}
        sender = "human" if turn["role"] == "user" else "assistant"
        return links | {"sender": sender, "content": anthropic_blocks(turn)}

    messages = [message(*each) for each in with_parents(turns)]
    return save(
        "in/conversations.json", [{"uuid": SESSION, "name": "T", "chat_messages": messages}]
    )


def as_open_webui(turns):
    messages = {
        id_of(turn): {"id": id_of(turn), "parentId": parent, "role": turn["role"]}
        | {"content": turn["text"], "timestamp": seconds(turn)}
        for turn, parent in with_parents(turns)
    }
    history = {"messages": messages, "currentId": id_of(turns[-1])}
    return save("in/chats.json", [{"id": SESSION, "title": "T", "chat": {"history": history}}])


def as_wildchat(turns):
    messages = [{"role": t["role"], "content": t["text"], "timestamp": date(t)} for t in turns]
    row = {"conversation_hash": "h", "timestamp": date({"second": 0}), "conversation": messages}
    return save_lines("in/rows.jsonl", [row])


def as_messages(turns):
    messages = [{"role": t["role"], "content": t["text"]} | openai_members(t) for t in turns]
    return save("in/chat.json", {"id": SESSION, "messages": messages})


# By format: how to save it, and whether it has tool calls.
HISTORIES = {
    "openclaw": (as_openclaw, True),
    "pi": (as_pi, True),
    "claude-code": (as_claude_code, True),
    "codex": (as_codex, True),
    "gemini-cli": (as_gemini_cli, True),
    "copilot-cli": (as_copilot_cli, True),
    "hermes": (as_hermes, True),
    "opencode": (as_opencode, True),
    "chatgpt": (as_chatgpt, False),
    "claude-ai": (as_claude_ai, True),
    "open-webui": (as_open_webui, False),
    "wildchat": (as_wildchat, False),
    "messages": (as_messages, True),
}
