"""A caller's cattrs hooks, in every mapping."""

import pytest

import curtmap
from curtmap_models.curt import Message
from tests.fates import specimens
from tests.support import curt, read, save, save_lines, texts, vcon_of

INPUTS = {
    "vcon": lambda: save("in", vcon_of(curt("a"), text_only=True)),
    "openclaw": lambda: save_lines("in", specimens.OPENCLAW[0]["lines"]),
    "claude-code": lambda: save_lines("in", specimens.CLAUDE_CODE[0]["lines"]),
    "chatgpt": lambda: save("in", specimens.CHATGPT[0]),
    "claude-ai": lambda: save("in", specimens.CLAUDE_AI[0]),
    "wildchat": lambda: save("in", specimens.WILDCHAT[0]),
}


def changing(mapping, target, change):
    """Converters whose hook for the target calls `change(result, given)` after the default."""

    def converters(name):
        converter = curtmap.get_converter(name)
        if name == mapping:
            default = converter.get_structure_hook(target)

            def hook(given, _):
                result = default(given, target)
                change(result, given)
                return result

            converter.register_structure_hook(target, hook)
        return converter

    return converters


@pytest.mark.parametrize("format_", INPUTS)
def test_a_reader_uses_the_callers_message_hook(here, format_):
    converters = changing(f"{format_}-to-curt", Message, lambda m, _: setattr(m, "content", "mine"))
    found, _ = read(INPUTS[format_](), converters=converters)
    assert texts(found[0])
    assert all(text.startswith("mine") for text in texts(found[0]))


def test_a_curt_is_parsed_again_before_it_is_saved(here):
    converters = changing("vcon-to-curt", Message, lambda m, _: setattr(m, "role", "boss"))
    options = curtmap.Options(converters=converters)
    (item,) = curtmap.convert(INPUTS["vcon"](), "curt", "out", options=options).items
    assert "would not be valid .curt" in item.error
    assert not (here / "out").exists()
