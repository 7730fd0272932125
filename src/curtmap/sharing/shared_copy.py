"""Make a shared copy of a conversation, and keep its secrets out of what a run reports."""

import re
from typing import Any

from attrs import evolve

from curtmap.context import Context, tally_of
from curtmap.conversation.additions import OTHER_TEXTS, OTHER_VALUES, SET_ASIDE
from curtmap.conversation.naming import SHARED_SUFFIX
from curtmap.notices import Notice
from curtmap.options import Options, redacts
from curtmap.outcomes import Failure, Skipped
from curtmap.removed import Removed
from curtmap.sharing.omit import omit
from curtmap.sharing.redact.replace import MARKER
from curtmap.sharing.redact.strings import redact, redact_label
from curtmap.wire.hooks import structure, unstructure
from curtmap.wire.values import Json
from curtmap_models.curt import Envelope

# An archive's file is named after the title, in a spelling that no rule would recognise.
_TITLE_IN_NAME = re.compile(r"(?<=\d{4}-\d\d-\d\d )[^\s/\\]+(?= [^/\\]+\.\w+)")
_OWN_NAMES = ("omitted", "earlierLosses")
NEVER_SHARED = (SET_ASIDE, OTHER_TEXTS, OTHER_VALUES)
WORKING_FOLDER = ("cwd", "directories")


def shared_copy(
    curt: Envelope, context: Context, vcon_uuid: str | None, cwd: str | None
) -> Envelope:
    """Redact and then omit: a tool's output can show what is a secret in a reply."""
    value = unstructure(curt)
    withheld = _take_private_members(value, context)
    if redacts(context.options):
        value = redact(value, context, [*withheld, cwd])
    if context.options.omit:
        value = omit(value, context)
    if removed := tally_of(context).removed:
        _locate_markers(value, removed)
    curt = structure(value, Envelope)
    conversation = curt.conversation
    if vcon_uuid == conversation.id:  # The original is another program's vCon.
        conversation.extras["redactedFrom"] = vcon_uuid
    conversation.id = conversation.id.removesuffix(SHARED_SUFFIX) + SHARED_SUFFIX
    if conversation.leader_id:
        conversation.leader_id = conversation.leader_id.removesuffix(SHARED_SUFFIX) + SHARED_SUFFIX
    return curt


def _take_private_members(value: Json, context: Context) -> list[Json]:
    """Remove the members that no reader of the copy would see, and return their values."""
    conversation, withheld = value["conversation"], []
    folders = () if context.options.keep_private else WORKING_FOLDER
    for part in (value, conversation, *conversation["messages"]):
        for name in NEVER_SHARED + (folders if part is conversation else ()):
            if name in part:
                withheld.append(part.pop(name))
                context.note("redactedFields", name=name)
    return withheld


def _locate_markers(value: Json, removed: Removed) -> None:
    members = dict(value["conversation"])
    places = [(f"message {n}", m) for n, m in enumerate(members.pop("messages"), 1)]
    places += [(name, {name: member}) for name, member in members.items()]
    places.append(("the envelope", value | {"conversation": None}))
    for place, part in places:
        for marker in MARKER.finditer(str(part)):
            removed.locate(marker[0], place)


def without_secrets(outcome: Any, options: Options) -> Any:
    """The outcome, with nothing from the input in its label, its error or its notices."""
    label = redact_label(_TITLE_IN_NAME.sub("[REDACTED:title]", outcome.source), options)
    if isinstance(outcome, Failure):
        error = outcome.error
        error.reason, error.path = (redact_label(t, options) for t in (error.reason, error.path))
        error.found = ""
        return Failure(label, error)
    if isinstance(outcome, Skipped) and outcome.aliases:  # The first is shown as its id.
        shown = redact_label(outcome.aliases[0], options)
        outcome = outcome._replace(aliases=(shown, *outcome.aliases))
    return outcome._replace(source=label, notices=without_names(outcome.notices))


def without_names(notices: tuple[Notice, ...]) -> tuple[Notice, ...]:
    """Remove the names from notices, since that of an unknown field can be a secret."""
    ours = NEVER_SHARED + WORKING_FOLDER
    return tuple(
        n if n.code in _OWN_NAMES else evolve(n, names=tuple(filter(ours.__contains__, n.names)))
        for n in notices
    )
