"""The one way from a source to the output: each stage, in order.

    find -> skip if unchanged -> load -> map to .curt -> select -> steps -> write -> store

Everything from `load` to `write` may run in a worker process. If the archive turns out to have a
copy of the conversation, storing merges the two and writes the result instead.
"""

import gc
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

from attrs import evolve

from curtmap import registry, selection
from curtmap.context import Context, take_notices
from curtmap.conversation.additions import SET_ASIDE
from curtmap.conversation.document import checked_copy
from curtmap.conversation.losses import without_set_aside
from curtmap.conversation.naming import name_parts
from curtmap.errors import InputError
from curtmap.importing.set_aside import keep_or_count
from curtmap.inputs.walk import Input, Walk
from curtmap.interfaces import Aliased, Source
from curtmap.limits import out_of_memory
from curtmap.notices import Notice
from curtmap.options import Options
from curtmap.outcomes import (
    BatchNotices,
    Examined,
    Failure,
    FromCache,
    Loaded,
    NoConversation,
    Serialized,
    Skipped,
)
from curtmap.wire.hooks import unstructure
from curtmap_models.curt import Envelope

if TYPE_CHECKING:
    from curtmap.archive.cache import Cache
    from curtmap.outputs.sinks import Sink

T = TypeVar("T")
Result = Serialized | Examined | NoConversation | FromCache


def find(
    inputs: Iterable[Input],
    options: Options,
    sink: "Sink | None" = None,
    cache: "Cache | None" = None,
) -> Iterator[Source]:
    """The sources of the inputs, without the run's own output and those that are unchanged."""
    walk = Walk(
        options, sink.is_output if sink else None, cache.skip_if_unchanged if cache else None
    )
    return walk.sources(inputs)


def identify(source: Source, options: Options) -> Iterable[Source | NoConversation]:
    """The source with its format. A JSON document is parsed for that, and may hold several."""
    if source.format:
        return [source]
    try:
        return source.load(Context(options))
    except (InputError, MemoryError) as error:
        return [_failure(source, error)]


def read(source: Source, options: Options) -> Iterator[Loaded | NoConversation]:
    """Load, map, select and run the steps."""
    return (_fit_to_show(outcome, options) for outcome in _read(source, options))


def _read(source: Source, options: Options) -> Iterator[Loaded | NoConversation]:
    options = _setting_nothing_aside(options) if options._shares else options
    for found in identify(source, options):
        if not isinstance(found, Source):
            yield found
        elif selection.is_ruled_out(found, options):
            yield Skipped.because("notSelected", found.label, (found.id or "", *found.aliases))
        else:
            try:
                yield from _conversations(found, Context(options))
            except (InputError, MemoryError) as error:
                yield _failure(found, error)


def convert(sources: list[Source], target: str, options: Options, may_merge: bool) -> list[Result]:
    """Read and write. This is a worker's task."""
    reading = options if _carries_set_aside(target, options) else _setting_nothing_aside(options)
    return _each(sources, reading, lambda loaded: _write(loaded, target, options, may_merge))


def _carries_set_aside(target: str, options: Options) -> bool:
    has_room = target == "markdown" or (target == "vcon" and not options.text_only)
    return target == "curt" or (options.keep_all and has_room)


def _setting_nothing_aside(options: Options) -> Options:
    """The options to read with if `setAside` cannot be written, so that a loss counts as one."""
    return evolve(options, keep_all=False) if options.keep_all else options


def examine(
    sources: list[Source], look: Callable[[Loaded], object], options: Options
) -> list[Result]:
    """Read, and keep only what `look` takes. This is a worker's task too."""

    def examined(loaded: Loaded) -> Examined:
        loaded = _fit_to_show(loaded, options)
        return Examined(loaded.source, look(loaded), loaded.notices, loaded.aliases)

    return _each(sources, options, examined)


def _each(
    sources: list[Source], options: Options, finish: Callable[[Loaded], Result]
) -> list[Result]:
    results: list[Result] = []
    for source in sources:
        try:
            for outcome in _read(source, options):
                result = finish(outcome) if isinstance(outcome, Loaded) else outcome
                results.append(_fit_to_show(result, options))
                del outcome
        except Exception as error:  # A fault of ours, or of a hook, also costs only its own input.
            results.append(_fit_to_show(unexpected(source, error), options))
        # Templates leave a few cycles that hold whole conversations. The collector counts objects,
        # not bytes, so it would come too late.
        if not source.is_settled:
            gc.collect(0)
    return results


def _conversations(source: Source, context: Context) -> Iterator[Loaded | NoConversation]:
    for model in source.load(context):
        if not isinstance(model, Skipped):
            yield _conversation(source, model, context)
        elif context.options.keep_all:  # A copy's damaged lines are in no other conversation.
            losses = (notice for notice in take_notices(context) if notice.is_loss)
            yield model._replace(notices=(*model.notices, *losses))
        else:
            yield model
        take_notices(context)
    if notices := take_notices(context):
        yield BatchNotices(source.label, notices)


def _conversation(source: Source, model: Any, context: Context) -> Loaded | Skipped:
    options, format_ = context.options, registry.named(source.format or "")
    reader: Any = registry.reader(format_.name)
    model, names = model if isinstance(model, Aliased) else (model, ())
    if options.trust and isinstance(model, Envelope):
        raise InputError("not a signed vCon, which --trust requires")
    before_mapping = context._counter.notices()
    curt = model if isinstance(model, Envelope) else reader.to_curt(model, context)
    keep_or_count(curt.conversation, context)
    aliases = (curt.conversation.id, *source.aliases, *names)
    aliases += selection.names_by_file(curt.conversation, options)
    if format_.is_history and not (
        curt.conversation.messages or SET_ASIDE in curt.conversation.extras
    ):
        return Skipped(source.label, (Notice("noMessages", 1), *take_notices(context)), aliases)
    if not selection.is_selected(curt.conversation, aliases, options):
        return Skipped.because("notSelected", source.label, aliases)
    original_uuid = getattr(model, "uuid", None)
    for step in options.steps:
        if (changed := step(curt, context)) is None:
            notices = (Notice("leftOutByStep", 1), *take_notices(context))
            return Skipped(source.label, notices, aliases)
        model, curt = None, checked_copy(changed)
    if options._shares:
        from curtmap.sharing.shared_copy import shared_copy

        model, curt = None, shared_copy(curt, context, original_uuid)
    notices = take_notices(context)
    original_notices = notices if model is curt else before_mapping
    return Loaded(source.label, format_.name, curt, notices, aliases, model, original_notices)


def _write(loaded: Loaded, target: str, options: Options, may_merge: bool) -> Result:
    context, writer = Context(options), registry.writer(target)
    is_rewritten = (
        loaded.format == target and loaded.original is not None and writer.rewrites(options)
    )
    context._counter.extend(loaded.original_notices if is_rewritten else loaded.notices)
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
        is_rewritten and not isinstance(loaded.original, Envelope),
    )


def _fit_to_show(outcome: T, options: Options) -> T:
    if not options._redacts:
        return outcome
    from curtmap.sharing.shared_copy import without_secrets

    shown: T = without_secrets(outcome, options)
    return shown


def _failure(source: Source, error: InputError | MemoryError) -> Failure:
    return Failure(source.label, error if isinstance(error, InputError) else out_of_memory())


def unexpected(source: Source, error: BaseException) -> Failure:
    reason = f"could not be converted: {type(error).__name__}"
    return Failure(source.label, InputError(reason, found=str(error)[:200]))
