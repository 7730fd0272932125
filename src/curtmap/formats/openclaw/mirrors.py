"""Drop the copies of replies that OpenClaw logs as `delivery-mirror` messages.

A copy is kept if its original is missing.
"""

from bisect import bisect

from curtmap.context import Context
from curtmap.formats.openclaw.blocks import (
    blocks_of,
    delivered,
    displayed_text,
    files_sent_without_a_block,
    text_of,
)
from curtmap.formats.openclaw.messages import Shown
from curtmap.wire.fates import is_ill_typed
from curtmap_models.openclaw import AssistantMessage, Link, TextBlock, UserMessage

# A long reply is delivered in pieces. Anything shorter could be within it by chance.
_SHORTEST_PIECE = 20
_REPLIES_EACH_SIDE = 8


def without_mirrored_replies(
    shown: list[tuple[Link, Shown]], context: Context
) -> list[tuple[Link, Shown]]:
    if not any(_is_mirror(source) for _, source in shown):
        return shown
    unmatched: dict[int, str] = {}  # Each reply's text that no copy has matched, by position.
    turn_of, turn = [], 0
    for position, (_, source) in enumerate(shown):
        turn += isinstance(source, UserMessage)
        turn_of.append(turn)
        if isinstance(source, AssistantMessage) and _may_be_mirrored(source):
            unmatched[position] = _delivered(source)
    replies, kept = list(unmatched), []
    for position, (entry, source) in enumerate(shown):
        if isinstance(source, AssistantMessage) and _is_mirror(source) and _is_only_text(source):
            at = bisect(replies, position)
            near = replies[max(at - _REPLIES_EACH_SIDE, 0) : at + _REPLIES_EACH_SIDE]
            text = _delivered(source)
            # A delivery can be recorded after the user has written again.
            lags = (0, 1) if len(text) >= _SHORTEST_PIECE else (0,)
            near = [r for lag in lags for r in near if turn_of[r] + lag == turn_of[position]]
            if _match_reply(text, near, unmatched):
                context.set_aside("hidden", entry, code="echoesDropped")
                continue
        kept.append((entry, source))
    return kept


def _match_reply(text: str, replies: list[int], unmatched: dict[int, str]) -> bool:
    """Find a copy's text in a reply and remove it there, so that a second delivery is kept."""
    for reply in replies if text else ():
        if text == unmatched[reply] or (len(text) >= _SHORTEST_PIECE and text in unmatched[reply]):
            unmatched[reply] = unmatched[reply].replace(text, "", 1).strip()
            return True
    return False


def _delivered(message: AssistantMessage) -> str:
    return delivered(text_of(message))


def _may_be_mirrored(reply: AssistantMessage) -> bool:
    """Whether a copy of this reply may be dropped. That of a hidden reply is what the user saw."""
    return bool(text_of(reply)) and not _is_mirror(reply) and reply.display is not False


def _is_mirror(source: Shown) -> bool:
    return isinstance(source, AssistantMessage) and source.model == "delivery-mirror"


def _is_only_text(reply: AssistantMessage) -> bool:
    """Whether its text is all that it has, so that nothing goes with it."""
    if is_ill_typed(reply, "openclawDisplayContent"):
        return False
    has_more = displayed_text(reply) or files_sent_without_a_block(reply)
    return not has_more and all(isinstance(block, TextBlock) for block in blocks_of(reply))
