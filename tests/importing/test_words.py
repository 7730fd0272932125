"""The quick test for new words, which looks at many lines at once."""

from hypothesis import given
from hypothesis import strategies as st

from curtmap.importing.words import unmatched_words, words_in
from curtmap.wire.hooks import structure
from curtmap_models.claude_code import Line
from curtmap_models.curt import Message, ToolCall
from tests import strategies

TEXTS = st.sampled_from(["shown", "Yes", "a1", "v2 is out", "a1://b", '{"say": "Hi"}', "", " "])
VALUES = TEXTS | strategies.values
BLOCKS = st.fixed_dictionaries(
    {"type": st.sampled_from(["text", "tool_use", "tool_result", "new"])},
    optional={"text": VALUES, "id": TEXTS, "input": VALUES, "content": VALUES},
)
LINES = st.fixed_dictionaries(
    {"type": st.sampled_from(["user", "assistant", "system", "new"])},
    optional={
        "uuid": TEXTS,
        "cwd": TEXTS,
        "novel": VALUES,
        "message": st.fixed_dictionaries({"content": TEXTS | st.lists(BLOCKS, max_size=3)}),
    },
)


def message(**members):
    return Message(id="m", role="user", content="shown", timestamp=0, **members)


@given(st.lists(st.tuples(LINES, st.booleans()), max_size=5))
def test_it_finds_what_looking_at_each_line_alone_would(values):
    lines = [structure(value, Line) if as_model else value for value, as_model in values]
    found = unmatched_words(lines, [message()])
    for position, line in enumerate(lines):
        expected = set(words_in(line, with_flags=True)) - {"shown", "m"}
        assert set(found.get(position, ())) == expected


def test_only_the_very_arguments_of_a_call_are_taken_for_shown():
    arguments, other = {"text": "eggs"}, {"text": "milk"}
    shown = message(tool_calls=[ToolCall(id="c", name="Write", arguments=arguments)])
    assert unmatched_words([arguments, other], [shown]) == {1: ["milk"]}
