"""Tell whether one text is what pruning left of another."""

import re

from curtmap.conversation.spellings import IMAGE_URI

# What programs put in the place of text that they remove.
_NOTE = re.compile(
    r"[\[(<][^\[\]()<>\n]{0,120}"
    r"(?:removed|cleared|pruned|truncated|trimmed|omitted|elided|compacted|redacted|unavailable)"
    r"[^\[\]()<>\n]{0,120}[\])>]|\A\s*\[[^\[\]\n]{0,200}\]\s*\Z|\A<persisted-output>.*",
    re.IGNORECASE | re.DOTALL,
)
_GAP = re.compile(r"\.{3,}|…|\n\n")
_WORD = re.compile(r"\w+")


def has_pruning_note(text: str) -> bool:
    return bool(_NOTE.search(text))


def is_stub(text: str) -> bool:
    """Whether the text says only that something was removed."""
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
    """A stricter `covers`, for when nothing else shows that two messages are one."""
    if has_pruning_note(part):
        return covers(full, part)
    lines = map(str.strip, full.splitlines())
    return all(line.strip() in lines for line in part.splitlines() if line.strip())


def fuller(archived: str, fresh: str) -> str | None:
    """The text that has all of the other, or None if each has something that the other lacks."""
    if archived in fresh and not has_pruning_note(fresh.replace(archived, "", 1)):
        return fresh
    if covers(archived, fresh):
        return archived
    return fresh if covers(fresh, archived) else None


def has_all_words(full: str, part: str) -> bool:
    return set(_WORD.findall(part)) <= set(_WORD.findall(full))


def split_images(content: str) -> tuple[str, list[str]]:
    """A message's text, and the images that are paragraphs of it."""
    if "data:image/" not in content:
        return content, []
    words: list[str] = []
    images: list[str] = []
    for paragraph in content.split("\n\n"):
        (images if IMAGE_URI.fullmatch(paragraph) else words).append(paragraph)
    return "\n\n".join(words), images
