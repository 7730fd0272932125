"""Curtis markdown as an input. The text wins over hidden data, since people edit these files."""

import re
import zlib
from contextlib import suppress
from functools import partial
from itertools import zip_longest
from typing import Any

from curtmap.context import Context
from curtmap.conversation import document
from curtmap.errors import InputError
from curtmap.formats.markdown.text import HEADINGS, MARKER_START, SPACE, exact_content, shown_title
from curtmap.inputs.files import File, Folder
from curtmap.inputs.probe import Probe
from curtmap.inputs.sources import Found, ReadConversation, Reader, Source, cached
from curtmap.wire.fates import count_left_out
from curtmap.wire.hooks import structure, unstructure
from curtmap.wire.reading import decode_text, loads
from curtmap.wire.times import parse_date
from curtmap.wire.values import MAX_DEPTH, Json, too_deep
from curtmap.wire.writing import dumps
from curtmap_models.curt import Conversation, Envelope, Message
from curtmap_models.markdown import FileExtras, FrontMatter, Marker, MessageExtras

VERSIONS = (1, 2)
FRONT_MATTER_NAMES = ("provider", "model", "role", "leaderId", "agentId", "skillIds")
# Each optional key of a marker, and the member of a message that it is.
MARKER_NAMES = {
    **{name: name for name in ("provider", "model", "agentId", "cost", "tokens", "images")},
    **{name: name for name in ("attachedNotes", "tool_calls", "tool_call_id", "tool_error")},
    "mem": "memoriesUsedIds",
}
# A key of the app, and the member that has the same value under another name.
RENAMED = {"tool_calls": "toolCalls", "tool_call_id": "toolCallId", "tool_error": "isError"}

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^---[^\n]*\n?", re.DOTALL | re.MULTILINE)
_SIGN = re.compile(r"""[\r\n]["']?curtis["']?:\s*["']?conversation\b""")
_MARKER_START = re.compile(MARKER_START)
_TITLE = re.compile(r"^# (.*)$", re.MULTILINE)


class MarkdownReader(Reader):
    def find(self, entry: Probe | Folder, context: Context) -> Found | None:
        if isinstance(entry, Folder) or not (entry.is_forced or _SIGN.search(entry.text)):
            return None
        file = entry.file
        source = Source(file.label, partial(_load, file), file.size, file.portable, file=file)
        return [cached(source, lambda: file.stamp)]


def _load(file: File, context: Context) -> list[ReadConversation]:
    text = decode_text(file.read(context.options.max_size))
    return [ReadConversation(markdown_to_curt(text, context))]


def markdown_to_curt(text: str, context: Context) -> Envelope:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    found = _FRONT_MATTER.match(text)
    front = structure(_yaml_members(found[1]) if found else {}, FrontMatter)
    if not found or front.curtis != "conversation" or front.id is None:
        raise InputError(
            "not Curtis markdown: its front matter needs `curtis: conversation` and an id"
        )
    count_left_out(front, context)
    extras = _file_extras(front, context)
    preamble, blocks = _split(text[found.end() :], context)
    updated = front.created or 0 if front.updated is None else front.updated
    conversation = Conversation(
        id=front.id,
        title=_title(preamble, extras, context),
        created_at=updated if front.created is None else front.created,
        updated_at=updated,
        messages=[
            _message(marker, shown, f"{front.id}-{n}", updated, context)
            for n, (marker, shown) in enumerate(blocks, 1)
        ],
    )
    members = unstructure(front)
    theirs = {name: members[name] for name in FRONT_MATTER_NAMES if name in members}
    if not extras:
        return document.with_outer_members(conversation, {"generator": document.GENERATOR}, theirs)
    ours = extras.conversation or {}
    return document.with_outer_members(conversation, extras.envelope or {}, ours | theirs)


def _yaml_members(source: str) -> dict[str, Json]:
    """Parse YAML and leave each scalar as written, so that an id such as 007 stays a string."""
    import yaml

    def plain(node: Any, *, within_list: bool = False) -> Json:
        if isinstance(node, yaml.SequenceNode) and not within_list:
            return [plain(item, within_list=True) for item in node.value]
        return node.value if isinstance(node, yaml.ScalarNode) else True

    try:
        root = yaml.compose(source, yaml.SafeLoader)
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f" (line {mark.line + 2})" if mark else ""
        raise InputError(f"the front matter is not YAML{place}") from None
    except RecursionError:
        raise too_deep() from None
    pairs = root.value if isinstance(root, yaml.MappingNode) else []
    members = {str(plain(k)): plain(v) for k, v in pairs if not v.tag.endswith(":null")}
    return members | {key: _time(members[key]) for key in ("created", "updated") if key in members}


def _time(written: Json) -> Json:
    """Parse epoch milliseconds, or the date that an editor made of them."""
    if not isinstance(written, str):
        return written
    try:
        return loads(written)
    except InputError:
        return parse_date(written) or written


def _file_extras(front: FrontMatter, context: Context) -> FileExtras | None:
    if front.curtmap is None:
        return None
    with suppress(InputError):
        extras = structure(loads(front.curtmap, max_depth=MAX_DEPTH + 1), FileExtras)
        if extras.v in VERSIONS:
            return extras
    context.note("extrasDiscarded")
    return None


def _split(body: str, context: Context) -> tuple[str, list[tuple[Marker, str]]]:
    """Return what comes before the first marker, and each marker with its text."""
    starts = list(_MARKER_START.finditer(body))
    markers, pieces, copied = [], [], 0
    for start, following in zip_longest(starts, starts[1:]):
        end = body.find("-->", start.end(), following.start() if following else None)
        try:
            keys = loads(body[start.end() : max(end, 0)], max_depth=MAX_DEPTH - 1)
            markers.append(structure(keys, Marker))
        except InputError:
            context.note("damagedMarkers")
            continue
        pieces.append(_without_heading(body[copied : start.start()]))
        copied = end + len("-->")
    preamble, *texts = [*pieces, body[copied:]]
    texts = [re.sub(r"\A(?:[ \t]*\n)+", "", text).rstrip(SPACE) for text in texts]
    return preamble, list(zip(markers, texts, strict=True))


def _without_heading(text: str) -> str:
    above, _, last_line = text.rstrip(SPACE).rpartition("\n")
    return above if last_line in HEADINGS.values() else text


def _title(preamble: str, extras: FileExtras | None, context: Context) -> str:
    heading = _TITLE.search(preamble)
    rest = _TITLE.sub("", preamble, count=1).strip(SPACE)
    context.note("unknownContent", bool(rest), "preamble")
    shown = (heading[1].strip(SPACE) if heading else "") or "Untitled"
    exact = extras.title if extras else None
    return exact if exact is not None and shown_title(exact) == shown else shown


def _message(
    marker: Marker, text: str, fallback_id: str, fallback_time: float, context: Context
) -> Message:
    extras = marker.curtmap or MessageExtras()
    message = Message(
        id=fallback_id if marker.id is None else marker.id,
        role=marker.role,
        content=exact_content(text, extras),
        timestamp=fallback_time if marker.ts is None else marker.ts,
    )
    keys, copies = unstructure(marker), extras.copies or {}
    names = MARKER_NAMES | {key: RENAMED[key] for key in extras.renamed or () if key in RENAMED}
    theirs = {
        name: keys[key]
        for key, name in names.items()
        if key in keys and not (key in copies and copies[key] == checksum(keys[key]))
    }
    for key in marker.extras:
        if key not in MARKER_NAMES:
            context.note("extrasDiscarded" if key == "curtmap" else "unknownFields", name=key)
    context.note("extrasDiscarded", len(extras.extras))
    return document.with_members(message, (extras.fields or {}) | theirs, document.MESSAGE_CORE)


def checksum(value: Json) -> int:
    return zlib.crc32(dumps(value, sort_keys=True).encode("utf-8", "surrogatepass"))


READER = MarkdownReader()
