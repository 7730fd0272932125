"""A conversation's metadata, copied by allow-list from its index entry, header and branch.

`createdAt` and `updatedAt` span the messages' times and the index's `startedAt` and `endedAt`. The
model is the index's, else the last switch's, and never that of a reply that the gateway wrote.
"""

from collections.abc import Sequence
from typing import NamedTuple

from curtmap.context import Context
from curtmap.conversation.naming import UUID
from curtmap.wire.fates import count_left_out
from curtmap_models import openclaw
from curtmap_models.curt import Message

_WITHHELD = "sessionDetailsWithheld"


class Facts(NamedTuple):
    """What is known about a conversation besides its entries."""

    header: openclaw.Header
    record: openclaw.IndexEntry
    """Empty unless the index describes this conversation."""
    spawners: Sequence[tuple[float, str]] = ()
    """When each conversation of the session that `spawnedBy` names began, and its id."""
    spawning_call: str | None = None
    joined_at: Sequence[float] = ()


def fields_of(
    branch: list[openclaw.Link], facts: Facts, began: float, keep_private: bool
) -> openclaw.ConversationFields:
    """Return OpenClaw's own fields of a conversation."""
    record, origin = facts.record, _origin(facts.record)
    spawner = _spawner(facts, began)
    fields = openclaw.ConversationFields(
        openclaw=openclaw.Surface(
            surface=(origin.surface if origin else None) or None,
            chat_type=record.chat_type or None,
            status=record.status or None,
        ),
        openclaw_tokens=openclaw.RunTokens(
            input_tokens=record.input_tokens,
            output_tokens=record.output_tokens,
            cache_read=record.cache_read,
            cache_write=record.cache_write,
            total_tokens=record.total_tokens,
            total_tokens_fresh=record.total_tokens_fresh,
        ),
        openclaw_cost_usd=record.estimated_cost_usd,
        openclaw_subagent=openclaw.Subagent(
            spawn_depth=record.spawn_depth, spawned_by=spawner, subagent_role=record.subagent_role
        ),
        openclaw_compactions=compactions(branch, record),
        leader_tool_call_id=facts.spawning_call if spawner else None,
        openclaw_joined_at=list(facts.joined_at),
    )
    if keep_private:
        names = [record.label, record.display_name, record.subject]
        names += [entry.name for entry in branch if isinstance(entry, openclaw.SessionInfo)]
        fields.openclaw_names = list(dict.fromkeys(filter(None, names)))
    return fields


def count_withheld(facts: Facts, began: float, context: Context) -> None:
    record, keep_private = facts.record, context.options.keep_private
    context.note(_WITHHELD, bool(record.spawned_by and not _spawner(facts, began)), "spawnedBy")
    for model in filter(None, (facts.header, record, record.delivery, _origin(record))):
        count_left_out(model, context, keep_private=keep_private, private_code=_WITHHELD)


def _origin(record: openclaw.IndexEntry) -> openclaw.Origin | None:
    return record.origin or (record.delivery.origin if record.delivery else None)


def _spawner(facts: Facts, began: float) -> str | None:
    """Find the spawning conversation's id. A session key is reused and can hold a phone number."""
    if UUID.fullmatch(facts.record.spawned_by or ""):
        return facts.record.spawned_by
    return next((id_ for start, id_ in reversed(facts.spawners) if start <= began), None)


def provider_and_model(
    messages: list[Message], branch: list[openclaw.Link], record: openclaw.IndexEntry
) -> tuple[str | None, str | None]:
    """Take both from the index, else from the last model change, else from the last real reply."""
    candidates = [(record.model_provider, record.model)]
    for entry in reversed(branch):
        if isinstance(entry, openclaw.ModelChange):
            candidates.append((entry.provider, entry.model_id))
        elif isinstance(entry, openclaw.CustomEntry) and entry.custom_type == "model-snapshot":
            candidates += [(entry.data.provider, entry.data.model_id)] if entry.data else []
    real = [pair for pair in candidates if _is_a_model(*pair)]
    replies = (m.model for m in reversed(messages) if _is_a_model(m.provider, m.model))
    return (
        next((provider for provider, _ in real if provider), None),
        next((model for _, model in real if model), None) or next(filter(None, replies), None),
    )


def _is_a_model(provider: str | None, model: str | None) -> bool:
    return provider != "openclaw" and model not in ("gateway-injected", "delivery-mirror")


def compactions(
    branch: list[openclaw.Link], record: openclaw.IndexEntry
) -> openclaw.Compactions | None:
    entries = [entry for entry in branch if isinstance(entry, openclaw.Compaction)]
    count = max(len(entries), record.compaction_count or 0)
    sizes = [entry.tokens_before for entry in entries if entry.tokens_before is not None]
    return openclaw.Compactions(count=count, tokens_before=sizes) if count else None
