"""What a conversion cost: typed notices with stable codes."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import chain
from typing import Any

from attrs import asdict, field, frozen, has

from curtmap.notice_codes import CATALOGUE

_IDENTIFIER = re.compile(r"[A-Za-z_][\w./-]{0,39}", re.ASCII)
_WORTH_A_LINE = frozenset(
    {"emptyStore", "newerVersionTaken", "titleChanged", "nameTaken", "keptFromArchive"}
    | {"parametersMissing", "encryptionDropped", "charactersReplaced", "omitted", "toolsMadeUp"}
    | {"plainPagesBeside", "mergeRefused"}
)
_MOST_NAMES = 12
# Further losses of one kind are only counted, so that a file of garbage costs little.
_MOST_DIGESTS = 10_000


@frozen
class Notice:
    """One kind of thing that a conversion left out, changed or wants known."""

    code: str
    """A permanent name for the kind, such as `skippedBranches`."""
    count: int
    """How many there were."""
    names: tuple[str, ...] = ()
    """Some of the field or type names concerned. Never content."""
    _digests: tuple[tuple[str, int], ...] = field(default=(), kw_only=True, eq=False, repr=False)
    """A digest and a count for each loss, by which the cache tells it from an earlier one."""

    @property
    def is_loss(self) -> bool:
        """Whether content was lost, as opposed to being left out on purpose."""
        return _is_loss(self.code)

    @property
    def message(self) -> str:
        """The notice in words."""
        names = f" ({', '.join(self.names)})" if self.names else ""
        what, semicolon, advice = CATALOGUE.get(self.code, (True, self.code))[1].partition(";")
        return f"{what}: {self.count}{names}{semicolon}{advice}"


OnNotice = Callable[[Notice], object]


class NoticeCounter:
    """Counts notices by code while a conversion runs."""

    def __init__(self, notices: Iterable[Notice] = ()) -> None:
        self._counts: dict[str, int] = defaultdict(int)
        self._names: dict[str, set[str]] = defaultdict(set)
        self._digests: dict[str, Counter[str]] = defaultdict(Counter)
        self.extend(notices)

    def add(
        self,
        code: str,
        count: int = 1,
        name: object = None,
        *,
        place: object = None,
        about: object = None,
    ) -> None:
        if not count:
            return
        self._counts[code] += count
        if _is_loss(code) and len(digests := self._digests[code]) < _MOST_DIGESTS:
            digests[_loss_digest(code, name, place, about)] += count
        if isinstance(name, str) and name not in self._names[code]:
            self._add_name(code, name)

    def add_field(self, code: str, name: str) -> None:
        """Count a field of a schema, under a code that is no loss. Most lines have several."""
        self._counts[code] += 1
        if name not in self._names[code]:
            self._add_name(code, name)

    def _add_name(self, code: str, name: str) -> None:
        # A name comes from the input, so it is kept only if it cannot be taken for content.
        if len(names := self._names[code]) < _MOST_NAMES and _IDENTIFIER.fullmatch(name):
            names.add(name)

    def extend(self, notices: Iterable[Notice]) -> None:
        for notice in notices:
            if not notice.count:
                continue
            self._counts[notice.code] += notice.count
            if loss_digests(notice) and len(digests := self._digests[notice.code]) < _MOST_DIGESTS:
                digests.update(dict(loss_digests(notice)))
            names = self._names[notice.code]
            names.update(notice.names[: _MOST_NAMES - len(names)])

    def notices(self) -> tuple[Notice, ...]:
        return tuple(
            Notice(
                code,
                count,
                tuple(sorted(self._names[code])),
                digests=tuple(self._digests[code].items()) if code in self._digests else (),
            )
            for code, count in self._counts.items()
        )

    def send(self, on_notice: OnNotice | None) -> None:
        if on_notice:
            for notice in self.notices():
                on_notice(notice)


def loss_digests(notice: Notice) -> tuple[tuple[str, int], ...]:
    """Return a digest and a count for each loss. This is no property, to keep it from the API."""
    return notice._digests


def _is_loss(code: str) -> bool:
    return CATALOGUE.get(code, (True, ""))[0]


def _loss_digest(code: str, name: object, place: object, about: object) -> str:
    """Return a short hash that is the same for this loss in every run and every process."""
    import json
    from hashlib import blake2b

    try:
        text = json.dumps([code, name, place, about], sort_keys=True, default=_as_json)
    except (RecursionError, TypeError, ValueError):  # Then only the count tells it from others.
        text = code
    return blake2b(text.encode(), digest_size=8).hexdigest()


def _as_json(value: Any) -> object:
    if isinstance(value, bytes | bytearray | memoryview):
        return str(value, "latin-1")
    if has(type(value)):  # Leave out what is absent, so that a new optional field changes nothing.
        return asdict(value, recurse=False, filter=lambda _, member: member is not None)
    return type(value).__name__  # Its repr may hold an address.


def needs_attention(code: str) -> bool:
    """Whether a note names something to do, or answers what the user asked for."""
    text = CATALOGUE.get(code, (True, ""))[1]
    has_advice = "--" in text or "as INPUT" in text
    return has_advice or code in _WORTH_A_LINE or code.startswith("signature") or "Redacted" in code


def combined(*groups: Iterable[Notice]) -> tuple[Notice, ...]:
    """One notice for each code."""
    return NoticeCounter(chain(*groups)).notices()
