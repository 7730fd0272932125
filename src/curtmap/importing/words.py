"""Tell the words in a source's lines from its ids and labels, and find those that are new."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain, compress, filterfalse, repeat
from operator import attrgetter
from typing import Any, TypeVar

import attrs

from curtmap.wire.hooks import unstructure
from curtmap.wire.reading import decoded
from curtmap.wire.values import Json
from curtmap_models.curt import Message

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
# The usual shape of ids and times. Testing for it first spares them the full rule.
_USUAL_ID = re.compile(r"[A-Za-z_]{0,20}+\d[\w.:-]{0,100}+", re.ASCII)

Label = TypeVar("Label")
# Values that have the same name or type, and the position of each one's line.
_Column = tuple[Label, Sequence[Any], Sequence[int]]


def has_words(value: object) -> bool:
    """Whether a JSON value or a model has a string that is more than an id, a label or a flag."""
    strings = _strings_in(unstructure(value), decode=False)
    return any(_is_words(_kind_of(key), text, with_flags=False) for key, text in strings)


def words_in(value: Json, key: str = "", *, with_flags: bool) -> list[str]:
    """Return the strings that are words, except those of a line's envelope, such as `cwd`."""
    return [
        text
        for name, text in _strings_in(value, key)
        if (kind := _kind_of(name)) != "envelope" and _is_words(kind, text, with_flags=with_flags)
    ]


def lines_in(value: Json) -> set[str]:
    """Collect the lines of all strings. Comparing whole lines finds no "Yes" in "Yesterday"."""
    return {line for _, text in _strings_in(value) for line in _lines_of(text)}


def has_new_line(texts: Iterable[str], known: Container[str]) -> bool:
    return any(line not in known for text in texts for line in _lines_of(text))


def unmatched_words(lines: Sequence[object], messages: Sequence[Message]) -> dict[int, list[str]]:
    """Return, by the position of their line, the words that no message has just as they are.

    This quick test clears most lines. A line is a JSON value or a model.
    """
    calls = [call for message in messages for call in message.tool_calls or ()]
    shown = {
        *chain.from_iterable(map(attrgetter("id", "content", "thinking"), messages)),
        *chain.from_iterable(map(attrgetter("id", "name"), calls)),
    }
    # A call's arguments are usually the very object that its line has, and so need no look.
    arguments = {id(call.arguments) for call in calls}
    found: dict[int, list[str]] = {}
    for key, values, positions in _columns(lines):
        if type(values[0]) is str:
            words = _words_by_position(key, values, positions, shown)
        else:
            words = [
                (position, words_in(value, key, with_flags=True))
                for position, value in zip(positions, values, strict=True)
                if id(value) not in arguments
            ]
        for position, texts in words:
            if new := [text for text in texts if text not in shown]:
                found.setdefault(position, []).extend(new)
    return found


def _words_by_position(
    key: str, texts: Sequence[str], positions: Sequence[int], shown: set[object]
) -> list[tuple[int, list[str]]]:
    """Return the words in a column of strings. Each different string is judged once."""
    unshown = set(texts).difference(shown)
    in_doubt = unshown if _kind_of(key) == "text" else filterfalse(_USUAL_ID.fullmatch, unshown)
    words = {text: found for text in in_doubt if (found := words_in(text, key, with_flags=True))}
    if not words:
        return []
    return [(at, words[text]) for at, text in zip(positions, texts, strict=True) if text in words]


def _columns(lines: Sequence[object]) -> Iterator[_Column[str]]:
    """Yield the strings, or the free-form objects, that one attribute has in many models.

    Taking a column at a time leaves the loops to C, which halves the time.
    """
    waiting: list[_Column[str]] = [("", lines, range(len(lines)))]
    for key, mixed, all_positions in waiting:
        for kind, values, positions in _by_type(mixed, all_positions):
            if issubclass(kind, str | dict):
                yield key, values, positions
            elif issubclass(kind, list):
                repeated = chain.from_iterable(map(repeat, positions, map(len, values)))
                waiting.append((key, list(chain.from_iterable(values)), list(repeated)))
            for name in _mapped_attributes(kind):
                if any(inner := list(map(attrgetter(name), values))):
                    waiting.append((name, [*filter(None, inner)], [*compress(positions, inner)]))


def _by_type(values: Sequence[Any], positions: Sequence[int]) -> Iterator[_Column[type]]:
    kinds = set(map(type, values))
    if len(kinds) == 1:
        yield type(values[0]), values, positions
        return
    for kind in kinds:
        fits = [type(value) is kind for value in values]
        yield kind, list(compress(values, fits)), list(compress(positions, fits))


@cache
def _mapped_attributes(model: Any) -> list[str]:
    """Return the attributes that hold what a model's mapping reads. Other types have none."""
    fields = attrs.fields(model) if attrs.has(model) else ()
    return [f.name for f in fields if f.name != "key_order" and "left_out" not in f.metadata]


def _lines_of(text: str) -> Iterator[str]:
    """Yield the lines of a text, without the marks that readers add to headings and images."""
    for line in filter(None, map(str.strip, text.splitlines())):
        is_image = line.startswith("data:image/")
        yield (line.partition(",")[2] if is_image else line.strip("*")) or line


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


def _strings_in(value: object, key: str = "", *, decode: bool = True) -> list[tuple[str, str]]:
    """Return each string in a JSON value or a model with its key. `decode` enters JSON text too."""
    waiting: list[tuple[str, Json]] = [(key, value)]
    found = []
    for member in waiting:
        key, value = member
        if isinstance(value, str):
            if decode and value and value[0] in "{[" and (inner := _objects_in(value)):
                waiting.append((key, inner))
            else:
                found.append(member)
        elif isinstance(value, dict):
            waiting += value.items()
            # A question can be the name of its answer.
            found += [("", name) for name in value if name and _is_sentence(name)]
        elif isinstance(value, list):
            waiting += [(key, item) for item in value]
        elif names := _mapped_attributes(value.__class__):
            waiting += [(name, getattr(value, name)) for name in names]
    return found


def _objects_in(text: str) -> Json:
    """Decode the JSON text of an object, or of an array that has one. Other text gives None."""
    value = decoded(text)
    return value if dict in map(type, value if type(value) is list else [value]) else None


@lru_cache(maxsize=1024)
def _is_sentence(key: str) -> bool:
    return not _TOKEN.fullmatch(key)
