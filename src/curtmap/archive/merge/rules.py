"""What merging is told about a source, and the only three things that it may discard."""

import re
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from curtmap.conversation.fields import IMAGE_URI
from curtmap.wire.values import Json

# The members of a message that grow while a reply is being written.
GROWING_TEXTS = ("content", "thinking")
ARGUMENTS = "toolCalls.arguments"
# A call that has no id gets that of its message, then this, then its number.
MADE_UP_CALL = "-call-"
# The members of an envelope or conversation that have rules of their own.
_NOT_DETAILS = ("generator", "conversation", "id", "title", "createdAt", "updatedAt", "messages")
# The placeholders that any program may write. `Format.placeholders` adds those of one program.
_PLACEHOLDERS = (
    r"\A[\[(](?i:(?:output )?(?:cleared|omitted|pruned|redacted|removed|truncated))[\])]\Z",
    r"\A\[Old tool result content cleared\]\Z",
    r"\AREDACTED\Z",
    r"(?:…|\.\.\.)?\[\d{1,12} (?:chars|characters|bytes|lines|tokens) truncated\]",
)
_PLACEHOLDER_ARGUMENTS = {"_pruned": True}
# A number within a member of such a name is a count or a cost.
_COUNT = re.compile(r"(?:(?i:tokens?|usage|costs?|cost_?usd)|[a-z]Count)(?:\.|\Z)")


class Facts(NamedTuple):
    """What is known of the fresh conversation's source. `Format` explains the first five."""

    is_history: bool
    ids_last: bool = True
    reply_ids_change: bool = False
    placeholders: tuple[str, ...] = ()
    file_stubs: tuple[str, ...] = ()
    has_abandoned_branches: bool = False
    shares_the_file: bool = False
    """Whether another input of this run is in the archived file already."""
    is_text_only: bool = False
    """Whether the archived file has no place for a second text of a message."""


class Age(Enum):
    """How one side of a merge compares with the other."""

    OLDER = auto()
    SAME = auto()
    NEWER = auto()

    @property
    def of_archived(self) -> "Age":
        """The age of the archived side, if this is the fresh one's. It was read earlier."""
        return Age.NEWER if self is Age.OLDER else Age.OLDER


def may_discard(name: str, value: Json, kept: Json, age: Age, facts: Facts) -> bool:
    """Whether `kept` says all that `value` does. `age` is that of the side that `value` is from."""
    if is_empty(value) or is_same(value, kept):
        return True
    if name == ARGUMENTS and is_same(value, _PLACEHOLDER_ARGUMENTS):
        return True
    if isinstance(value, dict) and isinstance(kept, dict):
        return value.keys() == kept.keys() and all(
            may_discard("", value[key], kept[key], age, facts) for key in value
        )
    if not isinstance(value, str):
        return False
    (text, images), (kept_text, kept_images) = split_images(value), split_images(kept)
    if not set(images) <= set(kept_images):
        return False
    if text in ("", kept_text) or _is_placeholder_for(text, kept_text, facts):
        return True
    if name not in GROWING_TEXTS or age is Age.NEWER:
        return False
    # If neither side is newer, "10" may be an edit of "100". So it must end where a line does.
    return kept_text.startswith(text if age is Age.OLDER else text + "\n")


def details(part: Json) -> Json:
    """Return the members of an envelope or conversation that are combined like a message's."""
    return {name: value for name, value in part.items() if name not in _NOT_DETAILS}


def is_count(path: str, value: Json) -> bool:
    """Whether a value is a count or a cost, which a newer one replaces."""
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return is_number and bool(_COUNT.search(path))


def is_empty(value: Json) -> bool:
    return value is None or (not value and isinstance(value, str | list | dict))


def is_same(one: Json, other: Json) -> bool:
    """Compare as JSON does. To Python, `0` equals `false`."""
    if one != other:
        return False
    pairs = [(one, other)]
    for left, right in pairs:
        if isinstance(left, dict):
            pairs += [(value, right[key]) for key, value in left.items()]
        elif isinstance(left, list):
            pairs += zip(left, right, strict=True)
        elif isinstance(left, bool) != isinstance(right, bool):
            return False
    return True


@cache
def placeholder_pattern(facts: Facts) -> re.Pattern[str]:
    return re.compile("|".join((*facts.file_stubs, *facts.placeholders, *_PLACEHOLDERS)))


def _is_placeholder_for(text: str, original: str, facts: Facts) -> bool:
    """Whether a text is placeholders, and between them only pieces of the original."""
    marked, count = placeholder_pattern(facts).subn("\0", text)
    position = 0
    for piece in map(str.strip, marked.split("\0") if count else ()):
        if (position := original.find(piece, position)) < 0:
            return False
        position += len(piece)
    return bool(count)


def split_images(content: Json) -> tuple[str, list[str]]:
    """Return a text without the images that are paragraphs of it, and those images."""
    if not isinstance(content, str):
        return "", []
    if "data:image/" not in content:
        return content, []
    words: list[str] = []
    images: list[str] = []
    for paragraph in content.split("\n\n"):
        (images if IMAGE_URI.fullmatch(paragraph) else words).append(paragraph)
    return "\n\n".join(words), images
