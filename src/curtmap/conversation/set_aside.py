"""Keep or count what a reader left out, once its conversation is built."""

from curtmap.context import Context, take_left_out
from curtmap.conversation.additions import SET_ASIDE
from curtmap.wire.hooks import unstructure
from curtmap.wire.writing import digest
from curtmap_models.curt import Conversation


def keep_or_count(conversation: Conversation, context: Context) -> None:
    """With `keep_all`, put what was set aside in the conversation. Otherwise count it."""
    entries = {}
    for item in take_left_out(context):
        if context.options.keep_all:
            entry = {"reason": item.reason, "value": unstructure(item.value)}
            entries[digest(entry)] = entry
        else:
            context.note(item.code, item.count, item.name, about=item.value)
    if entries:
        conversation.extras[SET_ASIDE] = list(entries.values())
        context.note("setAside", len(entries))
