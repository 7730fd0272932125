"""Build the lines of a Claude Code transcript."""

from tests.support import DATE, read, save_lines

SESSION = "0a1b2c3d-0000-4000-8000-000000000001"
PROJECT = "home/.claude/projects/-home-sam"


def line(type_, uuid, parent=None, second=0, **members):
    time = DATE.replace("00Z", f"{second:02}Z")
    return {"type": type_, "uuid": uuid, "parentUuid": parent, "timestamp": time} | members


def user(content, parent=None, second=0, uuid=None, **members):
    return line(
        "user", uuid or str(content), parent, second, message={"content": content}, **members
    )


def reply(text, parent=None, **members):
    return line("assistant", text, parent, message={"content": text} | members)


def result(id_, content="done", **members):
    return {"type": "tool_result", "tool_use_id": id_, "content": content} | members


def convert(*lines, **options):
    found, counts = read(save_lines("s.jsonl", lines), **options)
    return found[0], counts


def queue(operation, content=None):
    return {"type": "queue-operation", "operation": operation, "content": content}
