"""A look at the start of a file, shared by the readers that may want to claim it."""

from contextlib import suppress
from functools import cached_property
from itertools import islice

from curtmap.errors import DEFAULT_MAX_SIZE, MIB, InputError, LimitError
from curtmap.inputs.files import File
from curtmap.wire import streams
from curtmap.wire.reading import BOM, loads
from curtmap.wire.values import Json

_HEAD_SIZE = 8192
# The first values can be empty shells or bookkeeping, so look well past them.
_MOST_VALUES = 50
_LONGEST_LINE = 64 * MIB


class Probe:
    """The start of a file: its bytes, its text and its first JSON values, each read once."""

    def __init__(
        self,
        file: File,
        *,
        named: bool = False,
        is_forced: bool = False,
        limit: int = DEFAULT_MAX_SIZE,
    ) -> None:
        self.file = file
        self.named = named
        """Whether the user named the file, as opposed to its being met in a folder."""
        self.is_forced = is_forced
        """Whether the user also named its format, so that the reader must take it."""
        self._limit = limit

    @cached_property
    def head(self) -> bytes:
        return self.file.head(_HEAD_SIZE)

    @cached_property
    def text(self) -> str:
        """The head as text, with invalid bytes replaced."""
        return self.head.decode(errors="replace").removeprefix(BOM)

    @property
    def start(self) -> bytes:
        """The head, from its first byte that is no byte-order mark or white space."""
        return self.head.removeprefix(BOM.encode()).lstrip()

    @property
    def first_values(self) -> list[Json]:
        return self.items or self.lines

    @property
    def is_json(self) -> bool:
        """Whether the file begins as a JSON object, array or string."""
        return self.text.lstrip().startswith(("{", "[", '"'))

    @property
    def is_blank(self) -> bool:
        """Whether the whole head is white space, so that it tells nothing."""
        return self.head.isspace() and len(self.head) == _HEAD_SIZE

    @cached_property
    def items(self) -> list[Json]:
        """The first objects of a JSON array."""
        if not streams.opens_array(self.text):
            return []
        found, total = [], 0
        try:
            with self.file.open() as stream:
                for item, size in islice(streams.ArrayItems(stream, self._limit), _MOST_VALUES):
                    found += [item] if isinstance(item, dict) else []
                    total += size
                    if found and total > MIB:
                        break
        except InputError as error:
            if isinstance(error, LimitError) and not found:
                raise  # Reading it again, as a document, would only end the same way.
        return found

    @cached_property
    def lines(self) -> list[Json]:
        """The first objects of a JSON Lines file. A lone long line is left to be a document."""
        first_line, newline, _ = self.text.lstrip().partition("\n")
        goes_on = newline and first_line.rstrip().endswith(("{", "[", "---"))
        if goes_on or streams.opens_array(self.text) or "\0" in self.text[:64]:
            return []
        candidates, size = [], 0
        longest = min(_LONGEST_LINE, max(self._limit, MIB) + 1)
        with suppress(InputError), self.file.open() as stream:
            for _ in range(_MOST_VALUES):
                candidates.append(stream.readline(longest))
                size += len(candidates[-1])
                if size > MIB and len(candidates) > 1:
                    break
        candidates = [line for line in candidates if line.strip()]
        if 2 * sum(b"{" in line[:4] for line in candidates) < len(candidates):
            return []  # Prose that quotes some JSON.
        if len(candidates) == 1 and size > MIB and ".jsonl" not in self.file.name:
            return []
        return [value for value in map(_object_or_none, candidates) if value is not None]


def _object_or_none(line: bytes) -> Json:
    try:
        value = loads(line) if line.rstrip().endswith(b"}") else None
    except InputError:
        return None
    return value if isinstance(value, dict) else None
