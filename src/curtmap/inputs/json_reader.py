"""Readers of formats whose conversation is one JSON value: alone, in an array or on a line."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, TypeVar

from curtmap import registry
from curtmap.context import Context
from curtmap.conversation.document import envelope_of
from curtmap.converters import wire_converter
from curtmap.errors import InputError
from curtmap.inputs.files import File, Folder, Stamp
from curtmap.inputs.probe import Probe
from curtmap.inputs.sources import CachedGroup, Found, ReadConversation, Reader, Source
from curtmap.notices import NoticeCounter
from curtmap.outcomes import BatchNotices, Failure
from curtmap.registry import Format
from curtmap.wire import streams
from curtmap.wire.fates import count_unknown
from curtmap.wire.hooks import structure
from curtmap.wire.reading import loads
from curtmap.wire.values import Json
from curtmap_models.curt import Conversation, Envelope

Model = TypeVar("Model")
# Each item's place in its file, its value or why it has none, and its size.
Items = Iterable[tuple[str, Json | InputError, int]]


class UnreadMember(InputError):
    """The item for a member beside `conversations` that holds no conversation."""

    def __init__(self, name: str) -> None:
        super().__init__("a member that is not read")
        self.name = name


class ValueReader(Reader):
    """Finds and loads the values. A subclass gives `matches` and `read`."""

    comes_in_bulk = True
    """Whether a file may hold many conversations, as an array or as JSON Lines."""

    def matches(self, value: Json) -> bool:
        raise NotImplementedError

    def read(self, value: Json, context: Context) -> Envelope:
        """Map a value to .curt."""
        raise NotImplementedError

    def id_of(self, value: Json) -> str | None:
        """The id that the conversation will have, if the value shows it."""
        return None

    def is_read_with_another(self, file: File) -> bool:
        """Whether a document is read as part of another one, so that a walk must skip it."""
        return False

    def find(self, entry: Probe | Folder, context: Context) -> Found | None:
        """Find the sources of a file of many values. A single document is left to a worker."""
        if not (isinstance(entry, Probe) and self.comes_in_bulk and entry.first_values):
            return None
        if not (entry.is_forced or any(map(self.matches, entry.first_values))):
            return None
        return [self.group(self.items(entry, context.options.max_size), entry.file)]

    def items(self, probe: Probe, limit: int) -> Items:
        """Make one pass over the values of an array or of JSON Lines."""
        return (array_items if probe.items else line_items)(probe.file, limit)

    def stamp(self, file: File) -> Stamp | None:
        """The stamp of a file of many values. A reader that opens other files too must add them."""
        return file.stamp

    def group(self, items: Items, file: File) -> CachedGroup:
        """Make one group of a file's sources. `items` must read nothing until it is iterated."""
        return CachedGroup(file.label, partial(self.stamp, file), self.sources(items, file))

    def sources(self, items: Items, file: File) -> Iterator[Source | Failure | BatchNotices]:
        source_of = self.source_maker(file)
        for place, item, size in items:
            if isinstance(item, UnreadMember):
                counter = NoticeCounter()
                counter.add("unknownFields", name=item.name)
                yield BatchNotices(file.label, counter.notices())
            elif isinstance(item, InputError):
                yield Failure(file.label + place, item)
            else:
                yield source_of(file.label + place, item)._replace(size=size, holds_data=True)

    def source_maker(self, file: File) -> Callable[[str, Json], Source]:
        """Return the function that makes a source of a label and one of this file's values."""
        return lambda label, value: value_source(label, value, self.read, self.id_of(value))


def value_source(
    label: str, value: Json, read: Callable[[Json, Context], Envelope], id_: str | None
) -> Source:
    return Source(label, partial(_load, [value], read), id=id_)


def _load(
    held: list[Json], read: Callable[[Json, Context], Envelope], context: Context
) -> list[ReadConversation]:
    """Take the value out of `held`, or it would stay in memory while the output is written."""
    return [ReadConversation(read(held.pop(), context))]


def model_of(value: Json, model: type[Model], context: Context) -> Model:
    """Build a model with the caller's wire hooks."""
    return structure(value, model, wire_converter(context.options))


def string_at(value: Json, *keys: str) -> str | None:
    """The first of these members that is a string with something in it."""
    members = (value.get(key) for key in keys) if isinstance(value, dict) else ()
    return next((member for member in members if member and isinstance(member, str)), None)


class JsonReader(ValueReader):
    """A whole reader of a JSON format, be its conversations alone, in an array or on lines.

    `model` is an attrs class, which is filled strictly. Members that land in its `extras`, or in
    those of a class within it, are counted as `unknownFields`. `matches` says whether a JSON
    object is a conversation in the format, and `convert` maps a model to .curt. Worker processes
    must be able to import `convert`. The reader's methods are for curtmap alone.
    """

    def __init__(
        self,
        model: type[Model],
        *,
        matches: Callable[[dict[str, Any]], bool],
        convert: Callable[[Model, Context], Envelope | Conversation],
    ) -> None:
        self._matches, self._read = matches, partial(_convert_value, model, convert)

    def matches(self, value: Json) -> bool:
        return isinstance(value, dict) and self._matches(value)

    def source_maker(self, file: File) -> Callable[[str, Json], Source]:
        # `matches` is often a lambda, so the reader itself would not pickle.
        return lambda label, value: value_source(label, value, self._read, None)


def _convert_value(
    model: type[Model],
    convert: Callable[[Model, Context], Envelope | Conversation],
    value: Json,
    context: Context,
) -> Envelope:
    built = model_of(value, model, context)
    count_unknown(built, context)
    return envelope_of(convert(built, context))


def format_of(value: Json, only: str | None) -> str | None:
    """Return the name of the first format whose reader recognises the value."""
    for format_ in registry.readable(only):
        reader = value_reader(format_.name) if shows_keys_of(value, format_) else None
        if reader and reader.matches(value):
            return format_.name
    return None


def value_reader(name: str) -> ValueReader | None:
    reader = registry.reader(name)
    return reader if isinstance(reader, ValueReader) else None


def shows_keys_of(value: Json, format_: Format) -> bool:
    """Whether a value has one of a format's keys. Any value fits a format that states no sign."""
    if not (format_.keys or format_.magic or format_.names):
        return True
    if isinstance(value, dict):
        return any(key in value for key in format_.keys)
    return isinstance(value, str) and b'"' in format_.magic


def array_items(file: File, limit: int) -> Items:
    with file.open() as stream:
        array = streams.ArrayItems(stream, limit)
        for index, (item, size) in enumerate(array):
            yield f"[{index}]", item, size
        yield from member_items(array.rest())


def member_items(members: Iterable[tuple[str, Json | InputError]]) -> Items:
    """The items for the members beside `conversations`. A conversation in one is a failure."""
    for name, value in members:
        if isinstance(value, InputError):
            yield "", value, 0
        elif _holds_conversation(value):
            reason = "conversations outside the array `conversations` are not read; move them there"
            yield "", InputError(reason, found=name), 0
        elif value not in (None, "", [], {}):
            yield "", UnreadMember(name), 0


def _holds_conversation(value: Json) -> bool:
    values = [value]
    for each in values:
        if isinstance(each, dict | list):
            if format_of(each if isinstance(each, dict) else {"messages": each}, None):
                return True
            values += each.values() if isinstance(each, dict) else each
    return False


def line_items(file: File, limit: int) -> Items:
    with file.open() as stream:
        for number, line in streams.lines(stream, limit):
            try:
                item = loads(line)
            except InputError as error:
                item = error
            yield f":{number}", item, len(line)
