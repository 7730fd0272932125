"""Small inputs, and plain views of results."""

import base64
import json
import subprocess
import sys
import zipfile
from collections import Counter
from pathlib import Path

import curtmap

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "docs" / "examples"
COMMAND = [sys.executable, "-m", "curtmap"]
TIME = 1767225600000
DATE = "2026-01-01T00:00:00Z"
PNG = b"\x89PNG\r\n\x1a\nmade up"
PNG_BASE64 = base64.b64encode(PNG).decode()
PNG_URI = f"data:image/png;base64,{PNG_BASE64}"


def message(content="Hi", role="user", **members):
    return {"id": "m", "role": role, "content": content, "timestamp": TIME} | members


def curt(*messages, **members):
    """A .curt value. A string stands for a user's message."""
    listed = [message(m, id=f"m{i}") if isinstance(m, str) else m for i, m in enumerate(messages)]
    conversation = {"id": "conv_1", "title": "Eggs", "createdAt": TIME, "updatedAt": TIME}
    conversation |= {"messages": listed} | members
    return {"curt": "curtis-conversation", "version": 1, "conversation": conversation}


def save(path, content):
    """Write bytes, text or a JSON value."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(as_bytes(content))
    return path


def save_lines(path, lines):
    return save(path, b"".join(as_bytes(line) + b"\n" for line in lines))


def save_zip(path, entries):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, as_bytes(content))
    return Path(path)


def as_bytes(content):
    if isinstance(content, bytes):
        return content
    return (content if isinstance(content, str) else json.dumps(content)).encode()


def parsed(value):
    return curtmap.parse_curt(json.dumps(value))


def json_of(envelope):
    return json.loads(curtmap.serialize_curt(envelope))


def vcon_of(value, **options):
    return json.loads(curtmap.serialize_vcon(curtmap.curt_to_vcon(parsed(value), **options)))


def from_vcon(value, **options):
    """The .curt value of a vCon value, and the count of each notice."""
    notices = []
    vcon = curtmap.parse_vcon(as_bytes(value), on_notice=notices.append)
    envelope = curtmap.vcon_to_curt(vcon, on_notice=notices.append, **options)
    return json_of(envelope), counts(notices)


def read(path, **options):
    """The conversations of an input as JSON, and the count of each notice."""
    notices = []
    found = curtmap.read(path, options=curtmap.Options(**options), on_notice=notices.append)
    return [json_of(envelope)["conversation"] for envelope in found], counts(notices)


def counts(notices):
    return dict(sum((Counter({notice.code: notice.count}) for notice in notices), Counter()))


def texts(conversation):
    return [message["content"] for message in conversation["messages"]]


def turns(conversation):
    return [(message["role"], message["content"]) for message in conversation["messages"]]


def contents(folder):
    return {path.name: path.read_bytes() for path in sorted(Path(folder).iterdir())}


def run_process(*arguments, **keywords):
    keywords = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | keywords
    keywords.setdefault("encoding", "utf-8" if keywords["text"] else None)
    return subprocess.run([*COMMAND, *map(str, arguments)], check=False, timeout=120, **keywords)


def changing(mapping, target, change):
    """Converters whose hook for the target calls `change(result, given)` after the default."""

    def converters(name):
        converter = curtmap.get_converter(name)
        if name == mapping:
            default = converter.get_structure_hook(target)

            def hook(given, _):
                result = default(given, target)
                change(result, given)
                return result

            if target == curtmap.Role:  # cattrs takes a Literal only through a predicate.
                converter.register_structure_hook_func(lambda asked: asked == curtmap.Role, hook)
            else:
                converter.register_structure_hook(target, hook)
        return converter

    return converters
