"""Gemini CLI as an input: its home, any folder of sessions within it, or one session."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.gemini_cli import folders
from curtmap.importing.builder import Importer
from curtmap.importing.building import Imported
from curtmap.inputs.files import File, Folder
from curtmap.inputs.json_reader import ValueReader
from curtmap.inputs.probe import Probe
from curtmap.inputs.stamps import Unit, stamp_of
from curtmap.interfaces import Found, Source
from curtmap.wire.reading import BOM, loads
from curtmap.wire.streams import line_objects
from curtmap.wire.values import Json
from curtmap_models.curt import Envelope, Message


def _message_for(imported: Imported[Json], kind: type[Message]) -> Message:
    # Any folder called `tmp` or `chats` imports this module, so the models are imported late.
    from curtmap.formats.gemini_cli.messages import message_for

    return message_for(imported, kind)


class GeminiCliReader(ValueReader, Importer):
    message_hook = _message_for

    def matches(self, value: Json) -> bool:
        return isinstance(value, dict) and "sessionId" in value and "projectHash" in value

    def find(self, entry: Probe | Folder, context: Context) -> Found | None:
        if isinstance(entry, Folder):
            if (contents := folders.contents(entry, context)) is None:
                return None
            return (_unit(*x) if isinstance(x, folders.SessionFile) else x for x in contents)
        if entry.items and all("messages" in item for item in entry.items):
            return super().find(entry, context)
        is_ours = any(self.matches(line) or _is_reply(line) for line in entry.first_values)
        return [_unit(entry.file)] if is_ours or entry.is_forced else None

    def source_maker(self, file: File) -> Callable[[str, Json], Source]:
        convert = partial(_convert, name=file.name, leader_id=folders.leader_id(file))
        return lambda label, value: Source(label, partial(convert, [value]))


def _is_reply(line: Json) -> bool:
    """Recognises a log whose header is damaged."""
    return line.get("type") == "gemini" and "id" in line and "content" in line


def _unit(file: File, older: File | None = None) -> Unit:
    load = partial(_load, file, older, folders.leader_id(file))
    stamp = partial(stamp_of, file, *filter(None, [older]))
    return Unit(file.label, stamp, Source(file.label, load, file.size, file.portable))


def _load(
    file: File, older: File | None, leader_id: str | None, context: Context
) -> Iterator[Envelope]:
    earlier: list[Json] = []
    if older:  # The log should repeat all of it, but the program may have stopped half-way.
        try:
            earlier = list(_values(older, context))
        except InputError:
            context.note("malformedLines", name="older.json", about=older.name)
    values = chain(earlier, _values(file, context))
    return _convert(values, context, name=file.name, leader_id=leader_id)


def _values(file: File, context: Context) -> Iterable[Json]:
    """The one object of a file in the old shape, or the lines of a log, even in an array."""
    data = file.read(context.options.max_size)
    first_line = data[:4096].removeprefix(BOM.encode()).lstrip().partition(b"\n")[0].rstrip()
    is_one_value = first_line == b"{" or first_line.startswith(b"[") or first_line.endswith(b"[")
    if is_one_value or file.name.endswith(".json"):
        try:
            value = loads(data)
            return value if isinstance(value, list) else [value]
        except InputError:
            if is_one_value:
                raise
    return line_objects(data.split(b"\n"), context)


def _convert(
    values: Iterable[Json], context: Context, *, name: str, leader_id: str | None
) -> Iterator[Envelope]:
    from curtmap.formats.gemini_cli import log, to_curt

    for lines in log.by_session(values):
        session = log.replay(lines, context)
        yield to_curt.session_to_curt(session, name.partition(".")[0], leader_id, context)


READER = GeminiCliReader()
