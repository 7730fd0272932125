"""Curtis markdown as an output. What its own keys cannot hold goes under the key `curtmap`.

Its version `v` is 2 only where needed: for tool calls or tokens respelled for the app, or a message
with over 1,000 unwritable characters.
"""

import re
from typing import TypeVar

from curtmap.context import Context, take_notices
from curtmap.conversation import document, fields
from curtmap.conversation.document import as_archived
from curtmap.formats.markdown.reader import (
    FRONT_MATTER_NAMES,
    MARKER_NAMES,
    RENAMED,
    VERSIONS,
    checksum,
    markdown_to_curt,
)
from curtmap.formats.markdown.text import HEADINGS, shown_text, shown_title
from curtmap.wire.hooks import structure, unstructure
from curtmap.wire.reading import decode_text
from curtmap.wire.values import Json
from curtmap.wire.writing import dumps, escaped
from curtmap.writing import Archived, ArchiveWriter
from curtmap_models.curt import Envelope, Message
from curtmap_models.markdown import FileExtras, FrontMatter, Marker, MessageExtras

Keys = TypeVar("Keys", FrontMatter, Marker)

_CURTIS_TOKENS = ("promptTokens", "completionTokens", "totalTokens")
# A string that no version of YAML takes for anything else.
_PLAIN = re.compile(r"(?!(?:true|false|null|yes|no|on|off|y|n)$)[a-z][\w./-]*", re.A | re.I)
_OUR_KEY = re.compile(r"^curtmap: '.*'\r?$", re.MULTILINE)


class MarkdownWriter(ArchiveWriter):
    name = "markdown"
    extensions = (".md", ".markdown")

    def write(self, curt: Envelope, context: Context) -> bytes:
        conversation = curt.conversation
        blocks, version = [], 1
        for message in conversation.messages:
            block, extras = _block(message, context)
            blocks.append(block)
            if extras.runs or extras.renamed or extras.copies:
                version = 2
        blocks[:0] = [_front_matter(curt, version), f"# {shown_title(conversation.title)}"]
        return ("\n\n".join(blocks) + "\n").encode()

    def read_back(self, data: bytes) -> Archived:
        context = Context()
        curt = markdown_to_curt(decode_text(data), context)
        # An editor may respell the front matter, but a word that we would not write is a person's.
        ours = "\n".join(_front_matter(curt, version) for version in VERSIONS)
        theirs = decode_text(data).lstrip().partition("\n---")[0]
        is_whole = not take_notices(context) and _words(_OUR_KEY.sub("", theirs)) <= _words(ours)
        return as_archived(curt, data)._replace(is_whole=is_whole)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def _front_matter(curt: Envelope, version: int) -> str:
    conversation = curt.conversation
    of_envelope, members = document.outer_members(curt)
    theirs = {name: members[name] for name in FRONT_MATTER_NAMES if name in members}
    if theirs.get("role") not in ("leader", "follower"):
        theirs.pop("role", None)
    front = _fitting(theirs, FrontMatter)
    taken = unstructure(front)
    extras = FileExtras(
        v=version,
        title=None if shown_title(conversation.title) == conversation.title else conversation.title,
        envelope=of_envelope or None,
        conversation={name: value for name, value in members.items() if name not in taken} or None,
    )
    front.curtis, front.id = "conversation", conversation.id
    front.created, front.updated = conversation.created_at, conversation.updated_at
    lines = [f"{key}: {_yaml(value)}" for key, value in unstructure(front).items()]
    ours = _inert_json(unstructure(extras)).replace("'", "''")
    return "\n".join(["---", *lines, f"curtmap: '{ours}'", "---"])


def _fitting(members: dict[str, Json], model: type[Keys]) -> Keys:
    """Keep the members whose types the Curtis app reads, and put them in its order."""
    keys = structure(members, model)
    keys.extras, keys.key_order = {}, ()
    return keys


def _yaml(value: Json) -> str:
    """Write a YAML value. A YAML 1.1 library leaves `1e3` unquoted, which 1.2 reads as a number."""
    if isinstance(value, list):
        return f"[{', '.join(map(_yaml, value))}]"
    if not isinstance(value, str):
        return dumps(value)
    if _PLAIN.fullmatch(value):
        return value
    characters = (c if c.isprintable() and c not in '"\\<' else _yaml_escape(c) for c in value)
    return f'"{"".join(characters)}"'


def _yaml_escape(character: str) -> str:
    code = ord(character)
    return f"\\u{code:04X}" if code <= 0xFFFF else f"\\U{code:08X}"


def _inert_json(value: Json) -> str:
    """Write JSON on one line that can neither open nor close a comment."""
    text = escaped(dumps(value), str.isprintable).replace("<!--", "\\u003C!--")
    return text.replace("-->", "--\\u003E").replace("--!>", "--!\\u003E")


def _block(message: Message, context: Context) -> tuple[str, MessageExtras]:
    members = document.optional_members(message, document.MESSAGE_CORE)
    context.note("hiddenInComments", fields.has_more_content(members))
    theirs = {key: members[name] for key, name in MARKER_NAMES.items() if members.get(name)}
    if not all(isinstance((message.tokens or {}).get(n), int | float) for n in _CURTIS_TOKENS):
        theirs.pop("tokens", None)
    marker = _fitting(theirs | {"role": message.role}, Marker)
    keys = unstructure(marker)
    taken = {MARKER_NAMES.get(key) for key in keys}
    text, extras = shown_text(message.content)
    if added := {k: v for k, v in _app_keys(message).items() if k not in keys}:
        marker = _fitting(keys | added, Marker)
        renamed = [k for k, v in added.items() if k in RENAMED and members.get(RENAMED[k]) == v]
        taken |= {RENAMED[key] for key in renamed}
        extras.renamed = renamed or None
        extras.copies = {k: checksum(v) for k, v in added.items() if k not in renamed} or None
    extras.fields = {name: value for name, value in members.items() if name not in taken} or None
    marker.id, marker.ts, marker.key_order = message.id, message.timestamp, ("id", "ts", "role")
    marker.curtmap = extras if unstructure(extras) else None
    head = f"{HEADINGS[message.role]}\n<!-- curtis:msg {_inert_json(unstructure(marker))} -->"
    return f"{head}\n\n{text}" if text else head, extras


def _app_keys(message: Message) -> dict[str, Json]:
    """Return a message's tool calls, result details and tokens under the Curtis app's keys."""
    calls = fields.tool_calls(message)
    keys = {
        "tokens": _tokens(message.tokens) or _tokens(message.usage),
        "tool_calls": [{k: v for k, v in c._asdict().items() if v is not None} for c in calls],
        "tool_call_id": fields.answered_call(message),
        "tool_error": fields.is_error(message),
    }
    return {key: value for key, value in keys.items() if value}


def _tokens(counts: Json) -> dict[str, Json] | None:
    """Return the app's three counts, or None if one is unknown. Its prompt includes the cache."""
    if not isinstance(counts, dict):
        return None
    fresh, output, cached, stored = (
        fields.total([fields.first_number(counts, names)]) for names in fields.TOKEN_PARTS
    )
    total = fields.token_total(counts)
    if fresh is None or output is None or total is None:
        return None
    prompt = fields.total([fresh, cached, stored])
    tokens = {"promptTokens": prompt, "completionTokens": output, "totalTokens": total}
    return tokens | ({"cachedTokens": cached} if cached else {})


WRITER = MarkdownWriter()
