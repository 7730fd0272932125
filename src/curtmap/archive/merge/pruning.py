"""Tell whether one text is what pruning left of another."""

import re

from curtmap.conversation.spellings import IMAGE_URI

_REMOVED = "removed|cleared|pruned|truncated|trimmed|omitted|elided|compacted|redacted|unavailable"
_SAYS_REMOVED = re.compile(_REMOVED, re.IGNORECASE)
_IN_BRACKETS = r'[^\[\]()<>"\n]{0,120}'  # With quotes it would be data, such as a JSON list.
# What programs put in the place of text that they remove.
_NOTE = re.compile(
    rf"[\[(<]{_IN_BRACKETS}(?:{_REMOVED}){_IN_BRACKETS}[\])>]"
    rf"|\A\s*(?-i:{_REMOVED.upper()})\s*\Z"  # In lower case, it may be a person's answer.
    r"|\A\s*\[[^\W\d][^\[\]\n]{0,200}\]\s*\Z"  # A label alone, such as [thinking].
    r"|\A<persisted-output>.*",
    re.IGNORECASE | re.DOTALL,
)
_GAP = re.compile(r"\.{3,}|…|\n\n")


def says_removed(text: str) -> bool:
    return bool(_SAYS_REMOVED.search(text))


def has_pruning_note(text: str) -> bool:
    return bool(_NOTE.search(text))


def is_stub(text: str) -> bool:
    """Whether the text is empty, or says only that something was removed."""
    return not _NOTE.sub("", text).strip()


def covers(full: str, part: str) -> bool:
    """Whether all that `part` says, apart from notes of pruning, is in `full`, in order."""
    position = 0
    for piece in map(str.strip, _GAP.split(_NOTE.sub("\n\n", part))):
        if (position := full.find(piece, position)) < 0:
            return False
        position += len(piece)
    return True


def covers_whole_lines(full: str, part: str) -> bool:
    """Like `covers`, but unless `part` has a note, each of its lines must be a line of `full`."""
    if has_pruning_note(part):
        return covers(full, part)
    lines = map(str.strip, full.splitlines())
    return all(line.strip() in lines for line in part.splitlines() if line.strip())


def fuller(archived: str, fresh: str) -> str | None:
    """The text that has all of the other, or None if each has something that the other lacks."""
    if not archived:
        return archived if is_stub(fresh) and says_removed(fresh) else fresh
    # If nothing is missing, then words like "(I removed it)" are new text, and no note.
    if fresh.startswith(archived) or archived in _NOTE.sub("", fresh):
        return fresh
    if covers(archived, fresh):
        return archived
    return fresh if covers(fresh, archived) else None


def has_all_words(full: str, part: str) -> bool:
    """Whether `full` has the words and signs of `part`, in the same order."""
    words = iter(full.split())
    return all(word in words for word in part.split())


def has_vocabulary(full: str, part: str) -> bool:
    """Whether `full` has every word of `part`, in any order and however it is punctuated."""
    return set(re.findall(r"\w+", part)) <= set(re.findall(r"\w+", full))


def split_images(content: str) -> tuple[str, list[str]]:
    """A message's text, and the images that are paragraphs of it."""
    if "data:image/" not in content:
        return content, []
    words: list[str] = []
    images: list[str] = []
    for paragraph in content.split("\n\n"):
        (images if IMAGE_URI.fullmatch(paragraph) else words).append(paragraph)
    return "\n\n".join(words), images
