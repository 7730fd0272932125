"""The one object that readers, hooks, steps and writers are handed."""

from typing import Literal, NamedTuple

from curtmap.notices import Notice, NoticeCounter
from curtmap.options import Options

Reason = Literal["branch", "hidden", "unknown", "damaged"]

_DEFAULT_OPTIONS = Options()
_CODES: dict[Reason, str] = {
    "branch": "skippedBranches",
    "hidden": "hiddenEntries",
    "unknown": "unknownLines",
    "damaged": "malformedLines",
}


class LeftOut(NamedTuple):
    """A line or block of a source that its reader set aside."""

    reason: Reason
    value: object
    name: object
    code: str
    count: int  # type: ignore[assignment]


class Context:
    """What a reader, hook or step may use: the run's options, and a way to count a loss."""

    def __init__(self, options: Options = _DEFAULT_OPTIONS) -> None:
        self.options = options
        """The settings of the run."""
        self._counter = NoticeCounter()
        self._left_out: list[LeftOut] = []
        self._place: object = None  # Which message is being mapped, if one is.
        self._shared_files: set[str] = set()  # Those looked for. See `stamps.shared_file`.

    def note(self, code: str, count: int = 1, name: object = None, *, about: object = None) -> None:
        """Count something for the conversation at hand, under a notice code.

        `name` is a field or type concerned, and is shown only if it cannot be taken for content.
        A code that no format declares counts as a loss. `about` is what was lost, as a JSON value
        or a model, and lets an archive tell this loss from an earlier one.
        """
        if count:
            self._counter.add(code, count, name, place=self._place, about=about)

    def set_aside(
        self, reason: Reason, value: object, name: object = None, *, code: str = "", count: int = 1
    ) -> None:
        """Leave a line or block out of the messages. It is counted, and `keep_all` keeps it.

        `value` is the source's own line or block, as a JSON value or a model. It counts as `count`
        under `code`, which by default is the usual one for the reason.
        """
        self._left_out.append(LeftOut(reason, value, name, code or _CODES[reason], count))


def take_left_out(context: Context) -> list[LeftOut]:
    """Return what has been set aside since the last call."""
    left_out, context._left_out = context._left_out, []
    return left_out


def take_notices(context: Context) -> tuple[Notice, ...]:
    """What has been noted since the last call."""
    for item in take_left_out(context):  # No conversation took it.
        context.note(item.code, item.count, item.name, about=item.value)
    notices = context._counter.notices()
    if notices:
        context._counter = NoticeCounter()
    return notices
