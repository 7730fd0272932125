"""The one object that readers, hooks, steps and writers are handed."""

from typing import Literal, NamedTuple

from curtmap.notices import Notice, NoticeCounter
from curtmap.options import Options
from curtmap.removed import Removed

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


class Doubtful(NamedTuple):
    """A line that is worth keeping only if it has words that are nowhere else."""

    line: object
    read_as: object


class Tally:
    """What a context has gathered for the conversation at hand. Only curtmap's own code sees it."""

    def __init__(self) -> None:
        self.counter = NoticeCounter()
        self.left_out: list[LeftOut] = []
        self.doubtful: list[Doubtful] = []
        self.place: object = None
        """The message that is being mapped, if one is."""
        self.shared_files: set[str] = set()
        """The files that were looked for in a folder that many sources attach files from."""
        self.working_folders: dict[str, str] = {}
        """By conversation id. Selecting and listing know them even if `cwd` is withheld."""
        self.project: str | None = None
        """That of the conversation being written, for an index page, even if `cwd` is withheld."""
        self.parties: list[object] = []
        """Who took part, as in a vCon. Redacting knows them even if they are withheld."""
        self.removed = Removed()


class Context:
    """What a reader, hook or step may use: the run's options, and a way to count a loss."""

    def __init__(self, options: Options = _DEFAULT_OPTIONS) -> None:
        self.options = options
        """The settings of the run."""
        self._tally = Tally()

    def note(self, code: str, count: int = 1, name: object = None, *, about: object = None) -> None:
        """Count something for the conversation at hand, under a notice code.

        `name` is a field or type concerned, and is shown only if it cannot be taken for content.
        A code that no format declares counts as a loss. `about` is what was lost, as a JSON value
        or a model, and lets an archive tell this loss from an earlier one.
        """
        if count:
            self._tally.counter.add(code, count, name, place=self._tally.place, about=about)

    def set_aside(
        self, reason: Reason, value: object, name: object = None, *, code: str = "", count: int = 1
    ) -> None:
        """Leave a line or block out of the messages. It is counted, and `keep_all` keeps it.

        `value` is the source's own line or block, as a JSON value or a model. It counts as `count`
        under `code`, which by default is the usual one for the reason.
        """
        self._tally.left_out.append(LeftOut(reason, value, name, code or _CODES[reason], count))


def tally_of(context: Context) -> Tally:
    """Return the context's tally. This is no method, so that it stays out of the public API."""
    return context._tally


def note_party(context: Context, party: object) -> None:
    """Tell redacting of someone whose identity the conversation may withhold."""
    if context.options.redact_personal:
        tally_of(context).parties.append(party)


def take_left_out(context: Context) -> list[LeftOut]:
    """Return what has been set aside since the last call."""
    tally = tally_of(context)
    left_out, tally.left_out = tally.left_out, []
    return left_out


def take_notices(context: Context) -> tuple[Notice, ...]:
    """Return what has been noted since the last call."""
    for item in take_left_out(context):  # No conversation took it.
        context.note(item.code, item.count, item.name, about=item.value)
    tally = tally_of(context)
    tally.doubtful.clear()
    notices = tally.counter.notices()
    if notices:
        tally.counter = NoticeCounter()
    return notices
