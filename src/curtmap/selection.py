"""Which conversations the options select."""

import re

from curtmap.conversation.naming import SHARED_SUFFIX, name_parts
from curtmap.inputs.sources import Source
from curtmap.options import Options, makes_shared_copies
from curtmap.wire.times import from_datetime
from curtmap_models.curt import Conversation

# What follows a file's last space, without a version's number and the extension.
_END_OF_NAME = re.compile(r"(?:.* )?(.*?)(?:-\d{1,3})?(?:\.(?:curt|vcon|md|html))?", re.DOTALL)
_SHORT_ID = 8


def is_ruled_out(source: Source, options: Options) -> bool:
    """Whether `--session` can tell, before the source is loaded, that it is not wanted."""
    if not options.sessions or source.id is None:
        return False
    for wanted in options.sessions:
        end = _end_of_name(wanted)
        may_be_end = _SHORT_ID in (len(end), len(wanted)) or f"_{end}" in source.id or " " in wanted
        if may_be_end or wanted.startswith(source.id) or wanted in source.aliases:
            return False
    return True


def names_by_file(conversation: Conversation, options: Options) -> tuple[str, ...]:
    """Return the wanted ids that name the conversation by its file, or as a shared copy."""
    if not options.sessions:
        return ()
    suffix = name_parts(conversation)[2]
    shared = conversation.id + SHARED_SUFFIX if makes_shared_copies(options) else None
    return tuple(
        wanted
        for wanted in options.sessions
        if wanted in (suffix, shared)
        or (_end_of_name(wanted) == suffix and re.search("[ .]", wanted))
    )


def _end_of_name(name: str) -> str:
    found = _END_OF_NAME.fullmatch(name)
    return found[1] if found else name


def is_selected(conversation: Conversation, aliases: tuple[str, ...], options: Options) -> bool:
    if options.sessions and not any(alias in options.sessions for alias in aliases):
        return False
    if options.since and conversation.updated_at < from_datetime(options.since):
        return False
    if options.until and conversation.updated_at > from_datetime(options.until):
        return False
    if options.match is None:
        return True
    from curtmap.conversation.text_search import finder_for

    return finder_for(options.match).is_in(conversation)
