"""Choose a conversation's title.

The session's own wins, then the first prompt, slash command or scheduled task's name. Housekeeping
such as `/clear` and other agents' messages give none.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from curtmap.conversation.naming import title_from
from curtmap.formats.claude_code import prompts
from curtmap_models.claude_code import Link, Title, UserLine

# Built-in commands that set up or inspect a session, and so say nothing of its task.
_HOUSEKEEPING = frozenset(
    {"add-dir", "advisor", "agents", "branch", "cd", "clear", "color", "compact", "config"}
    | {"context", "continue", "copy", "cost", "doctor", "effort", "exit", "export", "fast"}
    | {"help", "hooks", "ide", "login", "logout", "mcp", "memory", "model", "new", "output-style"}
    | {"permissions", "plugin", "plugins", "quit", "reload-plugins", "remote-control", "rename"}
    | {"reset", "resume", "rewind", "sandbox", "skills", "stats", "status", "statusline"}
    | {"tasks", "terminal-setup", "theme", "usage", "vim"}
)
# These print a line, as housekeeping does, but their arguments are a task.
_TASKS_WITH_OUTPUT = ("plan", "goal")


def given_title(lines: Sequence[Link], from_sidecar: str | None) -> str | None:
    titles = [line for line in reversed(lines) if isinstance(line, Title)]
    ids = {line.uuid for line in lines} - {None}
    candidates = [title.custom_title for title in titles] + [from_sidecar]
    candidates += [title.ai_title for title in titles]
    # A summary can describe another session.
    candidates += [title.summary for title in titles if title.leaf_uuid in ids]
    return next(filter(None, candidates), None)


def title_from_task(turns: Sequence[prompts.Turn]) -> str | None:
    """Make a title from the first task that was stated, or else from a command such as `/init`."""
    bare_command = None
    for (text, line), (following, _) in pairwise(_pieces(turns)):
        shown = prompts.displayed(text, prompts.sender_of(line) if line else None)
        if title := title_from(shown.text if shown.is_typed else shown.task):
            return title
        if not shown.is_slash_command:
            continue
        name, _space, arguments = shown.text.removeprefix("/").partition(" ")
        is_local = following.startswith("<local-command-std") and name not in _TASKS_WITH_OUTPUT
        if name in _HOUSEKEEPING or is_local:
            continue
        title = title_from(shown.text)
        if arguments:  # A long name must not crowd out the task.
            return title_from(arguments) if title.endswith("…") else title
        bare_command = bare_command or title
    return bare_command


def _pieces(turns: Sequence[prompts.Turn]) -> Iterator[tuple[str, UserLine | None]]:
    """Yield each piece of text in the user lines. A reply, and the end, give an empty piece."""
    for turn in turns:
        if isinstance(turn, UserLine) and not prompts.has_results(turn):
            for text in prompts.split_prompt(turn):
                yield text.lstrip(), turn
        else:
            yield "", None
    yield "", None
