"""Find LaTeX in Markdown, and render it as MathML or else leave it as it is."""

import html
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markupsafe import escape

_LONGEST = 4000
_MOST_LINES = 100
_CLOSERS = {"$$": "$$", "\\[": "\\]", "\\(": "\\)"}
# Prices and shell variables also come in pairs, so single dollars must hug a formula.
_IN_DOLLARS = re.compile(
    r"\$((?=[^\s\d$]|\d[^$\n]{0,80}[\\^_=])[^$\n`]{1,300}(?<![\s\\/:-]))\$(?![\w{(])"
)
# Markdown's own `\[1\]` is a pair of brackets.
_LOOKS_LIKE_MATHS = re.compile(r"[\\^_=+<>\n]|\A .* \Z")
# The converter runs the rows of these together, and prints the space that a row's end asks for.
_ALIGNED = re.compile(r"(\\(?:begin|end))\{aligned\}")
_GATHERED = re.compile(r"(\\(?:begin|end))\{gather(?:ed|\*)?\}")
_ROW_SPACING = re.compile(r"(?<=\\\\)\[-?[\d.]+ ?(?:pt|em|ex|mm|cm)\]")
# After a bare %, the converter drops the line. A marker must stay in one piece.
_UNSAFE = re.compile(r"(?<!\\)%|\\(?:href|class|style|newc|def)|\[REDACTED:")
# The converter copies commands such as \href and \text into its result, so only these get through.
_TAGS = """
    math mrow mi mn mo mtext mspace msup msub msubsup mfrac msqrt mroot mover munder munderover
    mtable mtr mtd mstyle mpadded menclose
""".split()  # noqa: SIM905
_ATTRIBUTES = """
    display mathvariant stretchy fence form accent accentunder movablelimits linethickness width
    displaystyle scriptlevel lspace rspace minsize maxsize columnalign largeop separator
    notation
""".split()  # noqa: SIM905


def inline_rule(state: StateInline, silent: bool) -> bool:
    text, start = state.src, state.pos
    opener = text[start : start + 2]
    if opener in _CLOSERS:
        end = text.find(_CLOSERS[opener], start + 2, min(start + _LONGEST, state.posMax)) + 2
        latex = text[start + 2 : end - 2]
        if (
            end < 2
            or not latex.strip()
            or (opener == "\\[" and not _LOOKS_LIKE_MATHS.search(latex))
        ):
            return False
    elif text[start - 1 : start] != "$" and (found := _IN_DOLLARS.match(text, start, state.posMax)):
        end, latex = found.end(), found[1]
    else:
        return False
    if not silent:
        token = state.push("maths", "", 0)
        token.content, token.markup = latex, text[start:end]
        token.info = "block" if opener in ("$$", "\\[") else "inline"
    state.pos = end
    return True


def block_rule(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """Parse a formula of several lines, which could be taken for a list or a heading."""
    begin = state.bMarks[first] + state.tShift[first]
    opener = state.src[begin : begin + 2]
    if opener not in ("$$", "\\[") or state.is_code_block(first):
        return False
    for line in range(first, min(last, first + _MOST_LINES)):
        start = state.bMarks[line] + state.tShift[line] + 2 * (line == first)
        _, closer, rest = state.src[start : state.eMarks[line]].partition(_CLOSERS[opener])
        if closer:
            break
    if not closer or rest.strip() or line == first:
        return False
    if not silent:
        token = state.push("maths", "", 0)
        token.markup = state.getLines(first, line + 1, state.blkIndent, False).strip()
        token.content, token.info, state.line = token.markup[2:-2], "block", line + 1
    return True


def rendered(latex: str, as_written: str, display: str) -> str:
    from latex2mathml.converter import convert_to_element

    try:
        if len(latex) > _LONGEST or _UNSAFE.search(latex):
            raise ValueError("not safe to convert")
        latex = _GATHERED.sub(r"\1{matrix}", _ALIGNED.sub(r"\1{align*}", latex))
        mathml = "".join(_cleaned(convert_to_element(_ROW_SPACING.sub("", latex), display=display)))
        if mathml.count("<mi>&amp;</mi>") > latex.count("\\&"):
            raise ValueError("columns that the converter does not know")
    except Exception:  # The converter has a dozen errors of its own, and raises others too.
        return f'<code class="latex {display}">{escape(as_written)}</code>'
    return f'<span class="maths {display}" title="{escape(as_written)}">{mathml}</span>'


def _cleaned(element: Element) -> Iterator[str]:
    text = html.unescape(element.text or "")
    if element.tag not in _TAGS or re.search(r"\\[A-Za-z]", text):
        raise ValueError("a command that the converter or a browser does not know")
    if "linebreak" in element.attrib:
        raise ValueError("browsers break no line outside a table")
    kept = (f' {k}="{escape(v)}"' for k, v in element.attrib.items() if k in _ATTRIBUTES)
    yield f"<{element.tag}{''.join(kept)}>{escape(text)}"
    for child in element:
        yield from _cleaned(child)
    yield f"</{element.tag}>"
