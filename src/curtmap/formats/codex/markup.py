"""Turn the markup that Codex's apps render into the words that they show."""

import re

_ELEMENT = re.compile(r"<(\w+)>((?:(?!<\1>).)*?)</\1>", re.DOTALL)
_ATTRIBUTE = re.compile(r"""([\w-]++)=(?:"((?:\\.|[^"\\\n])*+)"|'([^'\n]*+)'|([^\s"'{}]++))""")
_MARKUP = re.compile(
    # Code comes first, since markup in it is only quoted.
    r"(?P<code>^[ \t]*+(?P<fence>`{3,}+(?![^\n]*`)|~{3,}+).*?(?:^[ \t]*+(?P=fence)|\Z)"
    r"|(?P<ticks>`++)[^\n]{1,2000}?(?P=ticks))"
    r"|(?P<plan>^<proposed_plan>\s*+|\n?</proposed_plan>(?=[ \t\r]*+$))"
    r"|\n{0,2}<oai-mem-citation>\s*+<(?:citation_entries|rollout_ids)>"
    r"(?:(?!<oai-mem-citation>).)*?</oai-mem-citation>"
    r"| ?\ue200(?:file)?cite\ue202[^\ue200\ue201]*+\ue201"
    r"|【F:(?P<file>[^【】†\n]++)†(?P<lines>[^【】\n]*+)】"
    r"|(?P<colons>(?<![\w:]):{1,3}(?=codex-)|(?<![^\s}])::(?=[a-z]++-)|^:{2,3})"
    r"(?P<name>[a-z][a-z-]*+)(?=[\[{])(?:\[(?P<label>(?:\\.|[^\]\\\n]){0,2000}+)\])?+"
    rf"(?:\{{(?P<attributes>(?:[\s,]*+{_ATTRIBUTE.pattern})*+)\s*+\}}|(?!\{{)(?<=\]))"
    r"|(?P<end>\n:::(?=[ \t\r]*+$))",
    re.DOTALL | re.MULTILINE,
)
_SIGN_OF_MARKUP = re.compile(r"::[a-z]|:codex-|<proposed_plan>|<oai-mem|\ue200|【F:")
# The members that read well without their names, and those that no app shows.
_WORDS = re.compile(r"title|body|summary|path|file|url|prompt|instructions|input|message|text")
_NOT_SHOWN = ("cwd", "purpose", "variant", "id")


def without_tags(text: str) -> str:
    """Give each element in the text as its content, after its name unless that says nothing."""

    def plain(element: re.Match[str]) -> str:
        name, content = element[1], element[2].strip()
        return content if _WORDS.fullmatch(name) else f"{name}: {content}"

    return _ELEMENT.sub(plain, re.sub(r"(?m)^[ \t]++(?=<\w+>)", "", text)).strip()


def plain_reply(text: str) -> str:
    """Return a reply without its directives, citations and wrapping tags."""
    before, opening, rest = text.rpartition("<heartbeat>")
    inner, closing, after = rest.partition("</heartbeat>")
    if opening and closing and not after.strip() and "<decision>" in inner:
        text = before + without_tags(inner)
    if not _SIGN_OF_MARKUP.search(text):
        return text
    is_open = {"plan": False, "end": False}

    def replace(mark: re.Match[str]) -> str:
        if mark["name"]:
            is_open["end"] |= mark["colons"] == ":::"
            return _directive(mark)
        if mark["plan"] and "</" not in mark[0]:
            is_open["plan"] = "</proposed_plan>" in text[mark.end() :]
            return "" if is_open["plan"] else mark[0]
        if kind := next((kind for kind in is_open if mark[kind]), None):
            was_open, is_open[kind] = is_open[kind], False
            return "" if was_open else mark[0]
        return f" ({mark['file']}, {mark['lines']})" if mark["file"] else mark["code"] or ""

    return _MARKUP.sub(replace, text)


def _directive(mark: re.Match[str]) -> str:
    """Return the words of a directive, such as `::code-comment{title="Typo" start=3}`."""
    words, details = [mark["label"]], []
    for name, *forms in _ATTRIBUTE.findall(mark["attributes"] or ""):
        value = "".join(forms).replace('\\"', '"')
        if _WORDS.fullmatch(name):
            words.append(value)
        elif name not in _NOT_SHOWN:
            details.append(f"{name}: {value}")
    shown = " - ".join(dict.fromkeys(filter(None, words))) or mark["name"].replace("-", " ")
    return f"{shown} ({', '.join(details)})" if details else shown
