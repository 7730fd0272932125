"""Make a shared copy of a conversation, and keep its secrets out of what a run reports."""

import re
from typing import Any

from attrs import evolve

from curtmap.context import Context
from curtmap.conversation.naming import SHARED_SUFFIX
from curtmap.notices import Notice
from curtmap.options import Options
from curtmap.outcomes import Boundary, Failure, Skipped
from curtmap.steps.omit import omit
from curtmap.steps.redact import redact, redact_label
from curtmap_models.curt import Envelope

# An archive's file is named after the title, in a spelling that no rule would recognise.
_TITLE_IN_NAME = re.compile(r"(?<=\d{4}-\d\d-\d\d )[^\s/\\]+(?= [^/\\]+\.\w+)")
_OWN_NAMES = ("omitted", "earlierLosses")


def shared_copy(curt: Envelope, context: Context, vcon_uuid: str | None) -> Envelope:
    """Redacting comes first, since a tool's output can show what is a secret in a reply."""
    options = context.options
    curt = redact(curt, context) if options._redacts else curt
    curt = omit(curt, context) if options.omit else curt
    conversation = curt.conversation
    if vcon_uuid == conversation.id:  # The original is another program's vCon.
        conversation.extras["redactedFrom"] = vcon_uuid
    conversation.id = conversation.id.removesuffix(SHARED_SUFFIX) + SHARED_SUFFIX
    if conversation.leader_id:
        conversation.leader_id = conversation.leader_id.removesuffix(SHARED_SUFFIX) + SHARED_SUFFIX
    return curt


def without_secrets(outcome: Any, options: Options) -> Any:
    """The outcome, with nothing from the input in its label, its error or its notices."""
    if isinstance(outcome, Boundary):
        return outcome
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
    """The name of an unknown field can be anything."""
    return tuple(n if n.code in _OWN_NAMES else evolve(n, names=()) for n in notices)
