"""Set aside what a reader leaves out, and keep or count it once the conversation is built."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from itertools import chain, compress
from operator import attrgetter
from typing import Any, NamedTuple

import attrs

from curtmap.context import Context, LeftOut, Reason, take_left_out
from curtmap.conversation.additions import SET_ASIDE
from curtmap.importing.hooks import Imported
from curtmap.wire.compiled import NON_OBJECT_ITEM
from curtmap.wire.fates import count_left_out, is_ill_typed
from curtmap.wire.hooks import unstructure
from curtmap.wire.reading import decoded
from curtmap.wire.values import MAX_INNER_DEPTH, Json
from curtmap.wire.writing import digest, dumps
from curtmap_models.curt import Conversation, Message

# Names of members, in snake case, that hold no words, and those that hold nothing else.
_ENVELOPE_KEY = re.compile(r"cwd|(git_?)?branch|model|(.*_)?(signature|encrypted_content)")
_TEXT_KEY = re.compile(
    r"|.*(message|msg|content|text|prompt|body|comment|note|question|answer|reply|response|said"
    r"|word|choice|feedback|title|summary|description|command|query|input|output|result|value)s?"
)
# Under these names, any one token is a label.
_LABEL_KEY = re.compile(
    r"(.*_)?(subtype|type|kind|role|status|mode|level|phase|source|origin|entrypoint|operation"
    r"|effort|tier|version|id)s?"
)
_CAPITAL = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")
_TOKEN = re.compile(r"[!-~]{1,200}")
# What an id, a time, a path or a constant has, and a plain word lacks.
_SIGN_OF_AN_ID = re.compile(r"\d|[a-z][A-Z]|\w[-_./\\:]\w|^/")
_FLAG = re.compile(r"[a-z]+")


class _Doubtful(NamedTuple):
    """A line that is worth keeping only if it has words that are nowhere else."""

    line: object
    read_as: object


def count_unmapped(model: object, imported: Imported[Any]) -> None:
    """Count the private, dropped and unknown members of a source message or of a part of it."""
    count_left_out(model, imported.context, keep_private=imported.keep_private)
    set_aside_if_unread(model, imported.context)


def set_aside_if_unread(model: Any, context: Context) -> None:
    """Set a message or block aside, without counting it, if an unknown member has words."""
    if model.extras and context.options.keep_all and has_words(model.extras):
        context.set_aside("unknown", model, count=0)


def count_if_ill_typed(model: object, wire: str, context: Context) -> None:
    """Set a model aside if a member that should hold content has a value of the wrong type."""
    if is_ill_typed(model, wire):
        set_aside_content(model, wire, context)


def set_aside_content(value: object, name: object, context: Context, count: int = 1) -> None:
    """Set aside content of an unknown kind or shape, which is a loss unless it is kept."""
    context.set_aside("unknown", value, name, code="unknownContent", count=count)


def item_of(model: Any) -> Json:
    """Return the item of a list that a model stands for, even if that is no object."""
    return model.extras[NON_OBJECT_ITEM] if NON_OBJECT_ITEM in model.extras else unstructure(model)


def set_aside_all(
    reason: Reason,
    values: Iterable[object],
    context: Context,
    name: object = None,
    *,
    code: str = "",
    count: int,
) -> None:
    """Set aside several lines that together count as `count`."""
    for value in values:
        context.set_aside(reason, value, name, code=code, count=count)
        count = 0


def keep_if_new(line: object, context: Context, *, read_as: object = None) -> None:
    """With `keep_all`, set a line aside if the conversation turns out to lack some of its words.

    This is for lines that are mapped or taken for repeats, and counts nothing. Members that the
    schema calls private or dropped are ignored. `read_as` is the model of a line given as JSON.
    The line is looked at only once the conversation is built, so it must not be changed.
    """
    if context.options.keep_all:
        context.set_aside("hidden", _Doubtful(line, read_as or line), count=0)


def keep_or_count(conversation: Conversation, context: Context) -> None:
    """With `keep_all`, put what was set aside in the conversation. Otherwise count it."""
    if left_out := take_left_out(context):
        (_keep if context.options.keep_all else _count)(left_out, conversation, context)


def _count(left_out: list[LeftOut], conversation: Conversation, context: Context) -> None:
    known: set[str] | None = None
    for item in left_out:
        code = item.code
        if code == "unknownLines":
            texts = _words_among(_strings_in(unstructure(item.value)), with_flags=False)
            if texts and known is None:
                known = _lines_in(unstructure(conversation))
            code = code if _has_new(texts, known or set()) else "bookkeepingLines"
        context.note(code, item.count, item.name, about=item.value)


def _keep(left_out: list[LeftOut], conversation: Conversation, context: Context) -> None:
    entries: dict[str, Json] = {}

    def add(reason: Reason, value: Json) -> None:
        # A value that is nested too deeply to be read again stays JSON text.
        value = decoded(dumps(value), MAX_INNER_DEPTH)
        entries.setdefault(digest(value), {"reason": reason, "value": value})

    for item in left_out:
        if not isinstance(item.value, _Doubtful):
            add(item.reason, unstructure(item.value))
    doubtful = list(_with_unmatched_words(left_out, conversation))
    known = _lines_in([unstructure(conversation), *entries.values()]) if doubtful else set()
    for line, texts in doubtful:
        if _has_new(texts, known):
            add("hidden", unstructure(line))
            known |= _lines_in(texts)
    if entries:
        earlier = conversation.extras.get(SET_ASIDE)
        both = chain(earlier if isinstance(earlier, list) else (), entries.values())
        conversation.extras[SET_ASIDE] = list({digest(entry): entry for entry in both}.values())
        context.note("setAside", len(entries))


def _with_unmatched_words(
    left_out: list[LeftOut], conversation: Conversation
) -> Iterator[tuple[object, list[str]]]:
    """Yield the doubtful lines with those of their words that no message has just as they are.

    This quick test clears most lines. A member that an earlier line has too is not judged again.
    """
    doubtful = [item.value for item in left_out if isinstance(item.value, _Doubtful)]
    shown = set(chain.from_iterable(map(_texts_of, conversation.messages if doubtful else ())))
    judged: set[tuple[str, str]] = set()
    for line, read_as in doubtful:
        members = [m for m in _strings_in(read_as) if m[1] not in shown and m not in judged]
        judged.update(members)
        if texts := _words_among(members, with_flags=True):
            yield line, texts


def _texts_of(message: Message) -> list[str | None]:
    texts = [message.id, message.content, message.thinking]
    for call in message.tool_calls or ():
        texts += [call.id, call.name, *(text for _, text in _strings_in(call.arguments))]
    return texts


def _has_new(texts: list[str], known: set[str]) -> bool:
    return any(line not in known for text in texts for line in _lines_of(text))


def _lines_in(value: object) -> set[str]:
    """Collect the lines of all strings. Comparing whole lines finds no "Yes" in "Yesterday"."""
    return {line for _, text in _strings_in(value) for line in _lines_of(text)}


def _lines_of(text: str) -> Iterator[str]:
    """Yield the lines of a text, without the marks that readers add to headings and images."""
    for line in filter(None, map(str.strip, text.splitlines())):
        is_image = line.startswith("data:image/")
        yield (line.partition(",")[2] if is_image else line.strip("*")) or line


def has_words(value: object) -> bool:
    """Whether a JSON value or a model has a string that is more than an id, a label or a flag."""
    strings = _strings_in(unstructure(value), decode=False)
    return any(_is_words(_kind_of(key), text, with_flags=False) for key, text in strings)


def _words_among(members: list[tuple[str, str]], *, with_flags: bool) -> list[str]:
    """Return the strings that are words, except those of a line's envelope, such as `cwd`."""
    return [
        text
        for key, text in members
        if (kind := _kind_of(key)) != "envelope" and _is_words(kind, text, with_flags=with_flags)
    ]


def _is_words(kind: str, text: str, *, with_flags: bool) -> bool:
    """Whether a member's string is more than an id, a time or a label.

    A flag is one word in small letters, such as `auto`, under a name that does not suggest text.
    """
    if kind == "text" or not _TOKEN.fullmatch(text) or "://" in text:
        return bool(text) and not text.isspace()
    if kind == "label" or _SIGN_OF_AN_ID.search(text):
        return False
    return with_flags or not _FLAG.fullmatch(text)


@lru_cache(maxsize=1024)
def _kind_of(key: str) -> str:
    """Tell by a member's name what it holds."""
    name = _CAPITAL.sub("_", key).lower()
    kinds = {"envelope": _ENVELOPE_KEY, "text": _TEXT_KEY, "label": _LABEL_KEY}
    return next((kind for kind, names in kinds.items() if names.fullmatch(name)), "other")


def _strings_in(value: object, *, decode: bool = True) -> list[tuple[str, str]]:
    """Return each string in a JSON value or a model with its key. `decode` enters JSON text too."""
    waiting: list[tuple[str, Json]] = [("", value)]
    found = []
    for member in waiting:
        key, value = member
        if isinstance(value, str):
            if decode and value and value[0] in "{[" and (inner := _objects_in(value)):
                waiting.append((key, inner))
            else:
                found.append(member)
        elif read := _reader_of(value.__class__):
            values = read[1](value)
            waiting += compress(zip(read[0], values, strict=False), values)
        elif isinstance(value, dict):
            waiting += value.items()
            # A question can be the name of its answer.
            found += [("", name) for name in value if name and _is_sentence(name)]
        elif isinstance(value, list):
            waiting += [(key, item) for item in value]
    return found


def _objects_in(text: str) -> Json:
    """Decode the JSON text of an object, or of an array that has one. Other text gives None."""
    value = decoded(text)
    return value if dict in map(type, value if type(value) is list else [value]) else None


@lru_cache(maxsize=1024)
def _is_sentence(key: str) -> bool:
    return not _TOKEN.fullmatch(key)


@cache
def _reader_of(model: Any) -> tuple[list[str], Callable[[Any], Any]] | None:
    """Return the attributes that hold what a model's mapping reads, and what gets their values."""
    fields = attrs.fields(model) if attrs.has(model) else ()
    names = [f.name for f in fields if f.name != "key_order" and "left_out" not in f.metadata]
    # The spare name makes the result a tuple even for one attribute.
    return (names, attrgetter(*names, "__class__")) if names else None
