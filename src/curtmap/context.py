"""The one object that readers, hooks, steps and writers are handed."""

from curtmap.notices import Notice, NoticeCounter
from curtmap.options import Options

_DEFAULT_OPTIONS = Options()


class Context:
    """What a reader, hook or step may use: the run's options, and a way to count a loss."""

    def __init__(self, options: Options = _DEFAULT_OPTIONS) -> None:
        self.options = options
        """The settings of the run."""
        self._counter = NoticeCounter()

    def note(self, code: str, count: int = 1, name: object = None) -> None:
        """Count something for the conversation at hand, under a notice code.

        `name` is a field or type concerned, and is shown only if it cannot be taken for content.
        A code that no format declares counts as a loss.
        """
        if count:
            self._counter.add(code, count, name)


def take_notices(context: Context) -> tuple[Notice, ...]:
    """What has been noted since the last call."""
    notices = context._counter.notices()
    if notices:
        context._counter = NoticeCounter()
    return notices
