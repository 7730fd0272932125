"""The gateway mirrors what it delivers. A mirror stays only if it is the one record of that."""

import re
from bisect import bisect

from curtmap.context import Context
from curtmap.formats.openclaw.messages import Shown, text_of
from curtmap_models.openclaw import AssistantMessage, ImageBlock, Link, UserMessage

_NOT_DELIVERED = re.compile(r"\[\[[^\[\]\n]*\]\]|</?final>")
# A long reply is delivered in pieces. Anything shorter could be within it by chance.
_SHORTEST_PIECE = 20
_REPLIES_EACH_SIDE = 8


def without_mirrored_replies(
    shown: list[tuple[Link, Shown]], context: Context
) -> list[tuple[Link, Shown]]:
    if not any(_is_mirror(source) for _, source in shown):
        return shown
    unechoed: dict[int, str] = {}  # By position, what of each reply no mirror has repeated yet.
    turn_of, turn = [], 0
    for position, (_, source) in enumerate(shown):
        turn += isinstance(source, UserMessage)
        turn_of.append(turn)
        if isinstance(source, AssistantMessage) and not _is_mirror(source) and text_of(source):
            unechoed[position] = _delivered(source)
    replies, kept = list(unechoed), []
    for position, (entry, source) in enumerate(shown):
        if isinstance(source, AssistantMessage) and _is_mirror(source) and not _has_image(source):
            at = bisect(replies, position)
            near = replies[max(at - _REPLIES_EACH_SIDE, 0) : at + _REPLIES_EACH_SIDE]
            text = _delivered(source)
            # A delivery can be recorded after the user has written again.
            lags = (0, 1) if len(text) >= _SHORTEST_PIECE else (0,)
            near = [r for lag in lags for r in near if turn_of[r] + lag == turn_of[position]]
            if _take_echo(text, near, unechoed):
                context.note("echoesDropped")
                continue
        kept.append((entry, source))
    return kept


def _take_echo(text: str, replies: list[int], unechoed: dict[int, str]) -> bool:
    """A reply accounts for one delivery. The same words sent again, as reminders are, stay."""
    for reply in replies if text else ():
        if text == unechoed[reply] or (len(text) >= _SHORTEST_PIECE and text in unechoed[reply]):
            unechoed[reply] = unechoed[reply].replace(text, "", 1).strip()
            return True
    return False


def _delivered(message: AssistantMessage) -> str:
    return " ".join(_NOT_DELIVERED.sub("", text_of(message)).split())


def _is_mirror(source: Shown) -> bool:
    return isinstance(source, AssistantMessage) and source.model == "delivery-mirror"


def _has_image(message: AssistantMessage) -> bool:
    return isinstance(message.content, list) and ImageBlock in map(type, message.content)
