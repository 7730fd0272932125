"""Take a drafted mail or post out of the `:::writing` lines that ChatGPT shows as a card."""

import re

_OPENING = re.compile(
    r'\s*:{3,}(?:writing|contextList)(?:\s*\{(?P<attributes>(?:[^"}]|"(?:\\.|[^"\\])*"){0,2000})\}'
    r"[ \t]*(?P<rest>.*)|\s*)"
)
_OTHER_OPENING = re.compile(r"\s*:{3,} ?\w")
_FENCE = re.compile(r"\s*(`{3,}(?!.*`)|~{3,})")
_ATTRIBUTE = re.compile(r"""([\w-]+)=(?:["“'](.*?)(?<!\\)["”'](?=,?\s+[\w-]+=|\s*$),?|(\S*))""")
_NOT_SHOWN = ("variant", "id")


def without_draft_wrappers(text: str) -> str:
    """Code blocks, and `:::` lines that belong to the text itself, stay as they are."""
    if ":::" not in text:
        return text
    kept: list[str] = []
    is_wrapper: list[bool] = []  # For each `:::` block that is open.
    fence = ""
    for line in text.split("\n"):
        lines = [line]
        if fence:
            fence = "" if line.strip().startswith(fence) and not line.strip("`~ \t\r") else fence
        elif opening_fence := _FENCE.match(line):
            fence = opening_fence[1]
        elif opening := _OPENING.fullmatch(line):
            is_wrapper.append(True)
            rest = [opening["rest"]] if (opening["rest"] or "").strip() else []
            lines = _headings(opening["attributes"] or "") + rest
        elif _OTHER_OPENING.match(line):
            is_wrapper.append(False)
        last = lines[-1].rstrip() if lines and not fence else ""
        if is_wrapper and last.endswith(":::") and is_wrapper.pop():
            before = last.removesuffix(":::").rstrip() if last.strip(": \t") else ""
            lines[-1:] = [before] if before else []
        kept += lines
    return "\n".join(kept)


def _headings(attributes: str) -> list[str]:
    """Lines for what the card shows above the draft, such as its subject and recipient."""
    headings = []
    for name, quoted, bare in _ATTRIBUTE.findall(attributes):
        if name not in _NOT_SHOWN and (value := (quoted or bare).replace('\\"', '"')):
            headings += [f"{name.capitalize()}: {value}", ""]
    if unnamed := _ATTRIBUTE.sub("", attributes).strip():
        headings += [unnamed, ""]
    return headings
