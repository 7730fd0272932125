"""Hypothesis strategies for JSON and for valid .curt values."""

import json

from hypothesis import strategies as st

_AWKWARD = [
    *("\ud83d", "\udcb2", "\n", "\r\n", "\r", " ", "\t", "\x00", "\x85", "\u2028", "\ufeff"),
    *("\u200b", "<!--", "-->", "curtis:msg", '<!-- curtis:msg {"role":"user"} -->', "\\", "#"),
    *("\n## You\n", "## AI", "# ", "---", "```", "1.0", "1e-07,\n", "é", "🥚", "null", ": "),
]
# Through JSON, so that two halves of a surrogate pair that meet are the one character they mean.
texts = st.lists(st.text(max_size=4) | st.sampled_from(_AWKWARD), max_size=5).map(
    lambda pieces: json.loads(json.dumps("".join(pieces)))
)
numbers = st.integers() | st.floats(allow_nan=False, allow_infinity=False)
times = numbers | st.integers(0, 2 * 10**12) | st.floats(-1e13, 1e13)
values = st.recursive(
    st.none() | st.booleans() | numbers | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=6,
)

# Names that some format gives a meaning to, which therefore invite mistakes.
_NAMES = [
    *("model", "provider", "tokens", "cost", "thinking", "toolCalls", "tool_calls", "party"),
    *("generator", "extensions", "skillIds", "swarmRole", "role", "leaderId", "agentId", "ts"),
    *("mem", "memoriesUsedIds", "images", "tool_error", "curtmap", "curtis", "created", "extras"),
]


def _with_extras(**required):
    extras = st.dictionaries(st.sampled_from(_NAMES) | texts, values, max_size=3)
    return st.builds(dict.__or__, extras, st.fixed_dictionaries(required))


messages = _with_extras(
    id=st.sampled_from(["", "m", "root"]) | texts,
    role=st.sampled_from(["user", "assistant", "system", "tool"]),
    content=texts,
    timestamp=times,
)
conversations = _with_extras(
    id=texts, title=texts, createdAt=times, updatedAt=times, messages=st.lists(messages, max_size=4)
)
curts = _with_extras(
    curt=st.just("curtis-conversation"), version=st.just(1), conversation=conversations
)


@st.composite
def damaged(draw, value):
    """The value with one of its parts, at any depth, replaced by any JSON."""
    if not isinstance(value, dict | list) or not value or draw(st.integers(0, 7)) == 0:
        return draw(values)
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    copy = value.copy()
    copy[key] = draw(damaged(value[key]))
    return copy
