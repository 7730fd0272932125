"""Which conversations the options select."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from curtmap.conversation import fields
from curtmap.conversation.files import UNKNOWN, is_absolute, normal_path, project_of, written_files
from curtmap.conversation.naming import SHARED_SUFFIX, UUID, name_suffix
from curtmap.errors import UsageError
from curtmap.inputs.sources import Source
from curtmap.options import Options, makes_shared_copies, period_of, redacts
from curtmap.wire.times import from_datetime
from curtmap_models.curt import Conversation

# What follows a file's last space, without a version's number and the extension.
_END_OF_NAME = re.compile(r"(?:.* )?(.*?)(?:-\d{1,3})?(?:\.(?:curt|vcon|md|html))?", re.DOTALL)
_SHORT_ID = 8
_MOST_IDS_LISTED = 20

# The names by which `--session` finds one conversation. The first is its id.
Aliases = tuple[str, ...]


class Facts(NamedTuple):
    """All that selecting needs to know of one conversation, apart from its text."""

    id: str
    agent: str | None
    cwd: str | None
    leader: str | None
    updated_at: float
    message_times: Collection[float]
    """One for each message."""
    models: Collection[str]
    written_files: Collection[str]


def facts_of(conversation: Conversation, cwd: str | None, *, with_files: bool = True) -> Facts:
    """Gather a conversation's facts. Finding its files takes most of the time."""
    messages = conversation.messages
    models = {m.model or conversation.model for m in messages if m.role == "assistant"}
    return Facts(
        conversation.id,
        fields.source_format(conversation),
        cwd,
        fields.leader_id(conversation),
        conversation.updated_at,
        [message.timestamp for message in messages],
        set(filter(None, models)),
        written_files(conversation, cwd) if with_files else (),
    )


def passes(facts: Facts, options: Options) -> bool:
    """Test the facts against all selecting options but `sessions` and `match`."""
    o = options
    return (
        (not o.since or facts.updated_at >= from_datetime(o.since))
        and (not o.until or facts.updated_at <= from_datetime(o.until))
        and (not o.during or _has_time_in(o.during, facts.message_times))
        and (not o.agent or facts.agent == o.agent)
        and (not o.model or any(o.model.casefold() in name.casefold() for name in facts.models))
        and (not o.project or _is_in_project(facts.cwd, o.project))
        and (not o.file or any(_has_parts(path, o.file, last=True) for path in facts.written_files))
        and len(facts.message_times) >= (o.min_messages or 0)
        and not (o.no_subagents and facts.leader)
    )


def _has_time_in(period: str, times: Iterable[float]) -> bool:
    start, end = map(from_datetime, period_of(period))
    return any(start <= time <= end for time in times)


def _is_in_project(cwd: str | None, wanted: str) -> bool:
    if re.search(r"[/\\]", wanted):
        return bool(cwd and _has_parts(normal_path(cwd), wanted, last=False))
    return (project_of(cwd) or UNKNOWN).casefold() == wanted.casefold()


def _has_parts(path: str, wanted: str, *, last: bool) -> bool:
    """Whether a path has these whole parts: first if they are absolute, and last if asked."""
    wanted = normal_path(wanted)
    start, end = "^" if is_absolute(wanted) else "(^|/)", "$" if last else "(/|$)"
    flags = re.IGNORECASE if path[1:2] == ":" or path.startswith("//") else 0  # Windows
    return bool(re.search(start + re.escape(wanted.rstrip("/")) + end, path, flags))


def is_selected(
    conversation: Conversation, cwd: str | None, aliases: Aliases, options: Options
) -> bool:
    """Test a conversation. That a part of an id fits no other is for `resolve_id` to tell."""
    if options.sessions and not any(_may_name(wanted, aliases) for wanted in options.sessions):
        return False
    if not passes(facts_of(conversation, cwd, with_files=bool(options.file)), options):
        return False
    if options.match is None:
        return True
    from curtmap.conversation.text_search import finder_for

    return finder_for(options.match).is_in(conversation)


def is_ruled_out(source: Source, options: Options) -> bool:
    """Whether `--session` can tell, before the source is loaded, that it is not wanted."""
    if not options.sessions or source.id is None:
        return False
    for wanted in options.sessions:
        end = _end_of_name(wanted)
        may_be_end = _SHORT_ID in (len(end), len(wanted)) or f"_{end}" in source.id or " " in wanted
        may_begin = any(name.startswith(wanted) for name in (source.id, *source.aliases))
        if may_be_end or may_begin or wanted.startswith(source.id):
            return False
    return True


def may_be_wanted(aliases: Aliases, options: Options) -> bool:
    """Whether `--session` may name a conversation, or its shared copy."""
    return any(_may_name(w, aliases) or w == aliases[0] + SHARED_SUFFIX for w in options.sessions)


def shared_ids(conversation: Conversation, options: Options) -> Aliases:
    """Return the id of the conversation's shared copy, if one is made and wanted."""
    shared = conversation.id + SHARED_SUFFIX
    return (shared,) if shared in options.sessions and makes_shared_copies(options) else ()


def _may_name(wanted: str, aliases: Aliases) -> bool:
    return any(alias.startswith(wanted) for alias in aliases) or fits_id(wanted, aliases[0])


def fits_id(wanted: str, id_: str) -> bool:
    """Whether the text is the beginning of the id, or the end of its file's name."""
    if wanted and id_.startswith(wanted):
        return True
    suffix, is_name = name_suffix(id_), " " in wanted or "." in wanted
    return wanted == suffix or (is_name and _end_of_name(wanted) == suffix)


def _end_of_name(name: str) -> str:
    found = _END_OF_NAME.fullmatch(name)
    return found[1] if found else name


def short_ids(ids: set[str]) -> dict[str, str]:
    """Map each id to eight characters of it that `resolve_id` takes for it, or else to itself."""
    ends = {id_: name_suffix(id_) for id_ in ids}
    own = {id_ for id_ in ids if not (id_[36:] and UUID.match(id_) and id_[:36] in ids)}
    uses = Counter([*(id_[:_SHORT_ID] for id_ in own), *ends.values()])

    def short(id_: str) -> str:
        parts = (id_[:_SHORT_ID] * (id_ in own), ends[id_])
        return next((p for p in parts if len(p) == _SHORT_ID and p.isalnum() and uses[p] == 1), id_)

    return {id_: short(id_) for id_ in ids}


def resolve_id(wanted: str, known: Collection[Aliases], options: Options) -> str | None:
    """Return the whole id that `wanted` stands for among the known conversations, or None.

    Raises UsageError, with their ids, if it fits several that are not of one session.
    """
    if any(wanted in aliases for aliases in known):
        return wanted
    fitting = {aliases[0]: aliases for aliases in known if fits_id(wanted, aliases[0])}
    first = min(fitting, key=len, default=None)
    # The id of a subagent or a branch can be that of its session, with more added.
    if first is None or all(
        first in aliases or (id_.startswith(first) and UUID.fullmatch(first))
        for id_, aliases in fitting.items()
    ):
        return first
    listed = ", ".join(sorted(fitting)[:_MOST_IDS_LISTED]) + ", …" * (
        len(fitting) > _MOST_IDS_LISTED
    )
    if redacts(options):
        from curtmap.sharing.redact.strings import redact_label

        listed = redact_label(listed, options)
    raise UsageError(f"the id {wanted!r} fits {len(fitting)} conversations: {listed}")
