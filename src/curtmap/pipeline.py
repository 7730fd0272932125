"""The one way from a source to the output: each stage, in order.

    find -> skip if unchanged -> load as .curt -> select -> steps -> write -> store

Everything from `load` to `write` may run in a worker process. If the archive turns out to have a
copy of the conversation, storing merges the two and writes the result instead.
"""

import gc
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from attrs import evolve

from curtmap import registry, selection
from curtmap.context import Context, take_notices, tally_of
from curtmap.conversation import fields
from curtmap.conversation.additions import SET_ASIDE, SOURCE_FORMAT, additions_of
from curtmap.conversation.document import checked_copy
from curtmap.conversation.files import project_of
from curtmap.conversation.losses import without_set_aside
from curtmap.conversation.naming import name_parts
from curtmap.errors import InputError, out_of_memory
from curtmap.inputs.detect import open_document
from curtmap.inputs.sources import (
    CacheGroupMarker,
    CacheMarker,
    Job,
    ReadConversation,
    RedundantSourceError,
    SharedFilesMarker,
    Source,
    Work,
)
from curtmap.notices import Notice
from curtmap.options import Options, makes_shared_copies, redacts
from curtmap.outcomes import (
    BatchNotices,
    Examined,
    Failure,
    Loaded,
    NoConversation,
    Serialized,
    Skipped,
    Unchanged,
)
from curtmap.removed import Removed
from curtmap.wire.hooks import unstructure
from curtmap_models.curt import Envelope, Message

T = TypeVar("T")
Result = Serialized | Examined | NoConversation | Unchanged | CacheMarker
# The members that say something in a message without text.
_SAYS = {"attachments", "otherReplies"}


def identify(work: Work, options: Options) -> Iterable[Source | NoConversation]:
    """Return the sources of a piece of work. A document is parsed, and may hold several."""
    if isinstance(work, Source):
        return [work]
    try:
        return open_document(work, options)
    except (InputError, MemoryError) as error:
        return [_failure(work, error)]


def read(job: Job, options: Options) -> Iterator[Loaded | NoConversation]:
    """Load, select and run the steps, for a job of a walk that has no cache."""
    assert isinstance(job, Work | NoConversation)
    outcomes = _read(job, options, set()) if isinstance(job, Work) else [job]
    return (_redact_outcome(outcome, options) for outcome in outcomes)


def _read(
    work: Work, options: Options, shared_files: set[str]
) -> Iterator[Loaded | NoConversation]:
    """Yield the outcomes, and add to `shared_files` those that loading looked for."""
    options = _setting_nothing_aside(options) if makes_shared_copies(options) else options
    for found in identify(work, options):
        if not isinstance(found, Source):
            yield found
        elif selection.is_ruled_out(found, options):
            yield Skipped.because("notSelected", found.label, (found.id or "", *found.aliases))
        else:
            context = Context(options)
            try:
                yield from _conversations(found, context)
            except (InputError, MemoryError) as error:
                yield _failure(found, error)
            shared_files |= tally_of(context).shared_files


def convert(job: Job, target: str, options: Options, may_merge: bool) -> list[Result]:
    """Read and write. This is a worker's task."""
    reading = options if _carries_set_aside(target, options) else _setting_nothing_aside(options)
    return _results(job, reading, lambda loaded: _write(loaded, target, options, may_merge))


def _carries_set_aside(target: str, options: Options) -> bool:
    has_room = target == "markdown" or (target == "vcon" and not options.text_only)
    return target == "curt" or (options.keep_all and has_room)


def _setting_nothing_aside(options: Options) -> Options:
    """Return the options for when `setAside` cannot be written, so that a loss counts as one."""
    return evolve(options, keep_all=False) if options.keep_all else options


def examine(job: Job, look: Callable[[Loaded], object], options: Options) -> list[Result]:
    """Read, and keep only what `look` takes. This is a worker's task too."""

    def examined(loaded: Loaded) -> Examined:
        loaded = _redact_outcome(loaded, options)
        return Examined(loaded.source, look(loaded), loaded.notices, loaded.aliases, loaded.removed)

    return _results(job, options, examined)


def _results(job: Job, options: Options, finish: Callable[[Loaded], Result]) -> list[Result]:
    if not isinstance(job, Work):
        return [job if isinstance(job, CacheGroupMarker) else _redact_outcome(job, options)]
    results: list[Result] = []
    shared_files: set[str] = set()
    try:
        for outcome in _read(job, options, shared_files):
            result = finish(outcome) if isinstance(outcome, Loaded) else outcome
            results.append(_redact_outcome(result, options))
            del outcome
    except Exception as error:  # A fault of ours, or of a hook, also costs only its own input.
        results.append(_redact_outcome(unexpected(job, error), options))
    if shared_files:
        results.append(SharedFilesMarker(tuple(sorted(shared_files))))
    # Templates leave a few cycles that hold whole conversations. The collector counts objects,
    # not bytes, so it would come too late.
    gc.collect(0)
    return results


def _conversations(source: Source, context: Context) -> Iterator[Loaded | NoConversation]:
    try:
        for conversation in source.load(context):
            yield _conversation(source, conversation, context)
            take_notices(context)
            tally_of(context).parties.clear()
    except RedundantSourceError as redundant:
        skipped, notices = redundant.skipped, take_notices(context)
        # A copy's damaged lines are in no other conversation.
        losses = (notice for notice in notices if notice.is_loss and context.options.keep_all)
        yield skipped._replace(notices=(*skipped.notices, *losses))
    if notices := take_notices(context):
        yield BatchNotices(source.label, notices)


def _conversation(source: Source, read: ReadConversation, context: Context) -> Loaded | Skipped:
    options, format_, curt = context.options, registry.named(source.format), read.curt
    if options.trust and read.original is None:
        raise InputError("not a signed vCon, which --trust requires")
    model = curt if read.original is None else read.original
    if format_.is_history:
        curt.conversation.extras.setdefault(SOURCE_FORMAT, format_.name)
    if tally_of(context).left_out or tally_of(context).doubtful:
        from curtmap.importing.set_aside import keep_or_count

        keep_or_count(curt.conversation, context)
    withheld_cwd = tally_of(context).working_folders.pop(curt.conversation.id, None)
    cwd = fields.working_folder(curt.conversation) or withheld_cwd
    aliases = (curt.conversation.id, *source.aliases, *read.aliases)
    aliases += selection.shared_ids(curt.conversation, options)
    is_selected = selection.is_selected(curt.conversation, cwd, aliases, options)
    if format_.is_history and SET_ASIDE not in curt.conversation.extras:
        messages = curt.conversation.messages
        context.note("emptyConversations", is_selected and _came_out_empty(messages, context))
        if not (messages or additions_of(curt.conversation).other_usage):
            return Skipped(source.label, (Notice("noMessages", 1), *take_notices(context)), aliases)
    if not is_selected:
        return Skipped.because("notSelected", source.label, aliases)
    original_uuid = getattr(model, "uuid", None)
    for step in options.steps:
        if (changed := step(curt, context)) is None:
            notices = (Notice("leftOutByStep", 1), *take_notices(context))
            return Skipped(source.label, notices, aliases)
        model, curt = None, checked_copy(changed)
    removed = tally_of(context).removed = Removed()
    if options.keep_structure:
        return _with_structure(source, read, aliases, cwd, context)._replace(removed=removed)
    if makes_shared_copies(options):
        from curtmap.sharing.shared_copy import shared_copy

        model, curt = None, shared_copy(curt, context, original_uuid, cwd)
    notices = take_notices(context)
    original_notices = notices if model is curt else read.original_notices
    cwd = fields.working_folder(curt.conversation) or (None if redacts(options) else cwd)
    origin = fields.source_format(curt.conversation), project_of(cwd), cwd, removed
    return Loaded(
        source.label, format_.name, curt, notices, aliases, model, original_notices, *origin
    )


def _with_structure(
    source: Source,
    read: ReadConversation,
    aliases: tuple[str, ...],
    cwd: str | None,
    context: Context,
) -> Loaded:
    """Redact a vCon in place. Any other input is mapped to one first."""
    from curtmap.formats.vcon.redaction.document import shared_vcon

    if source.format == "vcon":  # What mapping it to .curt lost is not lost.
        take_notices(context)
        tally_of(context).counter.extend(read.original_notices)
    vcon, curt = shared_vcon(read.original, read.curt, context, cwd)
    notices = take_notices(context)
    return Loaded(source.label, source.format, curt, notices, aliases, vcon, notices)


def _came_out_empty(messages: list[Message], context: Context) -> bool:
    """Whether the source had messages and none says anything, as when their shape has changed."""
    if not messages:
        return any(notice.code == "emptyDropped" for notice in tally_of(context).counter.notices())
    spoken = [message for message in messages if message.role != "system"]
    # A system prompt is often plain text where the turns are blocks of an unknown kind.
    if spoken and "nonTextContent" in spoken[0].extras:
        messages = spoken
    return not any(
        m.content.strip()
        or m.thinking
        or m.tool_calls
        or m.error_message
        or _SAYS & m.extras.keys()
        for m in messages
    )


def _write(loaded: Loaded, target: str, options: Options, may_merge: bool) -> Result:
    context, writer = Context(options), registry.writer(target)
    tally_of(context).project = None if makes_shared_copies(options) else loaded.project
    is_rewritten = options.keep_structure or (
        loaded.format == target and loaded.original is not None and writer.rewrites(options)
    )
    tally_of(context).counter.extend(loaded.original_notices if is_rewritten else loaded.notices)
    if loaded.format == target == "vcon" and redacts(options) and not is_rewritten:
        context.note("structureDropped", not options.text_only)
    # Not the writer's task, since a file that an archive merges must keep what it has.
    curt = loaded.curt
    curt = curt if _carries_set_aside(target, options) else without_set_aside(curt, context)
    original = curt if isinstance(loaded.original, Envelope) else loaded.original
    try:
        data = writer.rewrite(original, context) if is_rewritten else writer.write(curt, context)
    except InputError as error:
        return Failure(loaded.source, error)
    conversation = curt.conversation
    notices = take_notices(context)
    if not data:  # A table has no row for it, and a chat line would have no message.
        return Skipped(loaded.source, (Notice("noMessages", 1), *notices), loaded.aliases)
    return Serialized(
        loaded.source,
        conversation.id,
        name_parts(conversation),
        data,
        notices,
        loaded.aliases,
        conversation.updated_at,
        loaded.format,
        unstructure(curt) if may_merge else None,
        is_rewritten and not (isinstance(loaded.original, Envelope) or options.keep_structure),
        fields.leader_id(conversation),
        loaded.removed,
    )


def _redact_outcome(outcome: T, options: Options) -> T:
    if not redacts(options):
        return outcome
    from curtmap.sharing.shared_copy import without_secrets

    shown: T = without_secrets(outcome, options)
    return shown


def _failure(source: Work, error: InputError | MemoryError) -> Failure:
    return Failure(source.label, error if isinstance(error, InputError) else out_of_memory())


def unexpected(source: Work, error: BaseException) -> Failure:
    reason = f"could not be converted: {type(error).__name__}"
    return Failure(source.label, InputError(reason, found=str(error)[:200]))
