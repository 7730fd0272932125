"""Set aside what a reader leaves out, and keep or count it once the conversation is built."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

from curtmap.context import Context, Doubtful, LeftOut, Reason, take_left_out, tally_of
from curtmap.conversation.additions import SET_ASIDE
from curtmap.importing.hooks import Imported
from curtmap.importing.words import has_new_line, has_words, lines_in, unmatched_words, words_in
from curtmap.wire.compiled import NON_OBJECT_ITEM
from curtmap.wire.fates import count_left_out, is_ill_typed
from curtmap.wire.hooks import unstructure
from curtmap.wire.reading import decoded
from curtmap.wire.values import MAX_INNER_DEPTH, Json
from curtmap.wire.writing import digest, dumps
from curtmap_models.curt import Conversation


def count_unmapped(model: object, imported: Imported[Any]) -> None:
    """Count the private, dropped and unknown members of a source message or of a part of it."""
    count_left_out(model, imported.context, keep_private=imported.keep_private)
    set_aside_if_unread(model, imported.context)


def set_aside_if_unread(model: Any, context: Context) -> None:
    """Set a message or block aside, without counting it, if an unknown member has words."""
    if model.extras and context.options.keep_all and has_words(model.extras):
        context.set_aside("unknown", model, count=0)


def count_if_ill_typed(model: object, wire: str, context: Context) -> None:
    """Set a model aside if a member that should hold content has a value of the wrong type."""
    if is_ill_typed(model, wire):
        set_aside_content(model, wire, context)


def set_aside_content(value: object, name: object, context: Context, count: int = 1) -> None:
    """Set aside content of an unknown kind or shape, which is a loss unless it is kept."""
    context.set_aside("unknown", value, name, code="unknownContent", count=count)


def item_of(model: Any) -> Json:
    """Return the item of a list that a model stands for, even if that is no object."""
    return model.extras[NON_OBJECT_ITEM] if NON_OBJECT_ITEM in model.extras else unstructure(model)


def set_aside_all(
    reason: Reason,
    values: Iterable[object],
    context: Context,
    name: object = None,
    *,
    code: str = "",
    count: int,
) -> None:
    """Set aside several lines that together count as `count`."""
    for value in values:
        context.set_aside(reason, value, name, code=code, count=count)
        count = 0


def keep_if_new(line: object, context: Context, *, read_as: object = None) -> None:
    """With `keep_all`, set a line aside if the conversation turns out to lack some of its words.

    This is for lines that are mapped or taken for repeats, and counts nothing. Members that the
    schema calls private or dropped are ignored. `read_as` is the model of a line given as JSON.
    The line is looked at only once the conversation is built, so it must not be changed.
    """
    if context.options.keep_all:
        tally_of(context).doubtful.append(Doubtful(line, read_as or line))


def keep_or_count(conversation: Conversation, context: Context) -> None:
    """With `keep_all`, put what was set aside in the conversation. Otherwise count it."""
    tally = tally_of(context)
    doubtful, tally.doubtful = tally.doubtful, []
    if context.options.keep_all:
        _keep(take_left_out(context), doubtful, conversation, context)
    else:
        _count(take_left_out(context), conversation, context)


def _count(left_out: list[LeftOut], conversation: Conversation, context: Context) -> None:
    known: set[str] | None = None
    for item in left_out:
        code = item.code
        if code == "unknownLines":
            texts = words_in(unstructure(item.value), with_flags=False)
            if texts and known is None:
                known = lines_in(unstructure(conversation))
            code = code if has_new_line(texts, known or set()) else "bookkeepingLines"
        context.note(code, item.count, item.name, about=item.value)


def _keep(
    left_out: list[LeftOut], doubtful: list[Doubtful], conversation: Conversation, context: Context
) -> None:
    entries: dict[str, Json] = {}

    def add(reason: Reason, value: Json) -> None:
        # A value that is nested too deeply to be read again stays JSON text.
        value = decoded(dumps(value), MAX_INNER_DEPTH)
        entries.setdefault(digest(value), {"reason": reason, "value": value})

    for item in left_out:
        add(item.reason, unstructure(item.value))
    models = [each.read_as for each in doubtful]
    unmatched = unmatched_words(models, conversation.messages) if models else {}
    known = lines_in([unstructure(conversation), *entries.values()]) if unmatched else set()
    for position, texts in sorted(unmatched.items()):
        if has_new_line(texts, known):
            add("hidden", unstructure(doubtful[position].line))
            known |= lines_in(texts)
    if entries:
        earlier = conversation.extras.get(SET_ASIDE)
        both = chain(earlier if isinstance(earlier, list) else (), entries.values())
        conversation.extras[SET_ASIDE] = list({digest(entry): entry for entry in both}.values())
        context.note("setAside", len(entries))
