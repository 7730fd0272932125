"""Made-up lines of Codex's rollout files."""

from tests.support import DATE, save_lines

A, B, C = "0000-aaaa", "0000-bbbb", "0000-cccc"
DAY = "home/sessions/2026/01/01"


def line(type_, payload, **members):
    return {"timestamp": DATE, "type": type_, "payload": payload} | members


def header(id_=A, **members):
    return line("session_meta", {"id": id_, "timestamp": DATE} | members)


def item(type_, **members):
    return line("response_item", {"type": type_} | members)


def event(type_, **members):
    return line("event_msg", {"type": type_} | members)


def parts(*texts, type_="input_text"):
    return [{"type": type_, "text": t} if isinstance(t, str) else t for t in texts]


def user(*texts, labels=None):
    members = {"internal_chat_message_metadata_passthrough": {"content_item_kinds": labels}}
    return item("message", role="user", content=parts(*texts), **(members if labels else {}))


def typed(text):
    return [user(text), event("user_message", message=text)]


def reply(text, **members):
    return item("message", role="assistant", content=parts(text, type_="output_text"), **members)


def call(id_="c1", arguments='{"cmd": "ls"}', **members):
    return item("function_call", call_id=id_, name="shell", arguments=arguments, **members)


def result(output="done", id_="c1"):
    return item("function_call_output", call_id=id_, output=output)


def settings(model="gpt-x"):
    return line("turn_context", {"model": model})


def usage(input_, cached=0):
    return {"input_tokens": input_, "cached_input_tokens": cached, "output_tokens": min(input_, 1)}


def count(last, total):
    info = {"last_token_usage": usage(last), "total_token_usage": usage(total)}
    return event("token_count", info=info)


def record(input_, cached=0):
    return line("token_usage_record", {"usage": usage(input_, cached)})


def numbered(lines, start=0):
    return [each | {"ordinal": ordinal} for ordinal, each in enumerate(lines, start)]


def continuing(file_id, end, lines, id_=A, **members):
    """The lines of a paginated file that goes on from another."""
    base = {"thread_id": file_id, "end_ordinal_exclusive": end}
    return numbered([header(id_, history_base=base, **members), *lines], end)


def at(second, lines):
    return [each | {"timestamp": f"2026-01-01T00:00:{second:02}Z"} for each in lines]


def name(ids=A):
    return f"rollout-2026-01-01T00-00-00-{ids}.jsonl"


def rollout(lines, ids=A, folder=DAY):
    return save_lines(f"{folder}/{name(ids)}", lines)
