"""Code blocks and diffs as safe HTML."""

import re
from difflib import SequenceMatcher
from functools import lru_cache
from html import escape
from itertools import groupby
from typing import Any

from markupsafe import Markup

# Past these, highlighting and comparing are too slow to be worth it.
_LONGEST_HIGHLIGHTED = 20_000
_MOST_LINES_COMPARED = 500
_TERMINAL_CODE = re.compile(
    r"\x1b(?:\[[0-?]{0,40}[ -/]?[@-~]|\][^\x07\x1b]{0,2000}(?:\x07|\x1b\\)|\(B)"
)
_CLASSES = {
    "Token.Comment": "comment",
    "Token.Keyword": "keyword",
    "Token.Literal.String": "string",
    "Token.Literal.Number": "number",
    "Token.Name.Function": "name",
    "Token.Name.Class": "name",
    "Token.Name.Tag": "name",
    "Token.Name.Builtin": "number",
    "Token.Generic.Inserted": "added",
    "Token.Generic.Deleted": "removed",
}


def without_terminal_codes(text: str) -> str:
    return _TERMINAL_CODE.sub("", text) if "\x1b" in text else text


def block(code: str, info: str = "") -> Markup:
    """Render a code block. `info` follows the fence: the language, and perhaps a file name."""
    language = "".join(info.split()[:1]).lower()
    label, text = escape(" ".join(info.split())), _highlighted(code, language)
    return Markup(
        f'<div class="code"><p class="label">{label}</p><pre><code>{text}</code></pre></div>'
    )


def _highlighted(code: str, language: str) -> str:
    # A lexer would split a marker, and the page's script would miss it.
    is_wanted = language and len(code) <= _LONGEST_HIGHLIGHTED and "[REDACTED:" not in code
    if not (lexer := is_wanted and _lexer(language)):
        return escape(code)
    tokens = list(lexer.get_tokens(code))
    if "".join(text for _, text in tokens) != code:
        return escape(code)
    runs = groupby(tokens, lambda token: _class_of(token[0]))
    texts = ((name, escape("".join(text for _, text in run))) for name, run in runs)
    return "".join(f'<span class="{n}">{text}</span>' if n else text for n, text in texts)


@lru_cache(maxsize=256)
def _lexer(language: str) -> Any:
    from pygments.lexers import get_lexer_by_name

    if language not in _languages():
        return None
    return get_lexer_by_name(language, stripnl=False, ensurenl=False)


@lru_cache(maxsize=1)
def _languages() -> set[str]:
    from pygments.lexers import get_all_lexers

    return {alias for _, aliases, _, _ in get_all_lexers(plugins=False) for alias in aliases}


@lru_cache(maxsize=256)
def _class_of(kind: object) -> str:
    return next((name for prefix, name in _CLASSES.items() if str(kind).startswith(prefix)), "")


def diff(old: str, new: str) -> Markup:
    """Render every line of both texts, and mark the removed and the added ones."""
    before, after = (escape(text).split("\n") if text else [] for text in (old, new))
    changes: list[Any] = [("replace", 0, len(before), 0, len(after))]
    if max(len(before), len(after)) <= _MOST_LINES_COMPARED and not set(before).isdisjoint(after):
        changes = SequenceMatcher(None, before, after).get_opcodes()
    lines = []
    for change, old_start, old_end, new_start, new_end in changes:
        if change == "equal":
            lines += [f"  {line}\n" for line in before[old_start:old_end]]
        else:
            lines += [f"<del>- {line}\n</del>" for line in before[old_start:old_end]]
            lines += [f"<ins>+ {line}\n</ins>" for line in after[new_start:new_end]]
    return Markup(f'<pre class="diff">{"".join(lines)}</pre>')
