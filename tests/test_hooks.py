"""A caller's cattrs hooks, in every mapping."""

import attrs
import cattrs
import pytest
from cattrs.preconf.json import JsonConverter

import curtmap
from curtmap.options import Role
from curtmap_models.curt import Conversation, Message
from curtmap_models.vcon import Dialog, Party, Vcon
from tests.fates import specimens
from tests.support import changing, curt, read, save, save_lines, texts, vcon_of

LOSS = "recordingsDropped"  # No input here has this loss of its own.
INPUTS = {
    "vcon": lambda: save("in", vcon_of(curt("a"), text_only=True)),
    "openclaw": lambda: save_lines("in", specimens.OPENCLAW[0]["lines"]),
    "claude-code": lambda: save_lines("in", specimens.CLAUDE_CODE[0]["lines"]),
    "chatgpt": lambda: save("in", specimens.CHATGPT[0]),
    "claude-ai": lambda: save("in", specimens.CLAUDE_AI[0]),
    "wildchat": lambda: save("in", specimens.WILDCHAT[0]),
}


@pytest.mark.parametrize("format_", INPUTS)
def test_a_reader_uses_the_callers_message_hook(here, format_):
    converters = changing(f"{format_}-to-curt", Message, lambda m, _: setattr(m, "content", "mine"))
    found, _ = read(INPUTS[format_](), converters=converters)
    assert texts(found[0])
    assert all(text.startswith("mine") for text in texts(found[0]))


@pytest.mark.parametrize("format_", [*INPUTS, "vcon-with-extras"])
def test_a_conversation_hook_gets_the_source_and_can_replace_the_result(here, format_):
    def hook(mapped, _):
        assert mapped.source
        assert not isinstance(mapped.source, Conversation)
        return attrs.evolve(mapped.result, title="mine")

    def converters(name):
        converter = curtmap.get_converter(name)
        converter.register_structure_hook(Conversation, hook)
        return converter

    path = INPUTS.get(format_, lambda: save("in", vcon_of(curt("a"))))()
    usual, notices = read(path)
    assert usual
    assert read(path, converters=converters) == ([c | {"title": "mine"} for c in usual], notices)


def test_a_vcon_hook_gets_the_envelope_and_can_replace_the_result():
    converter = curtmap.get_converter("curt-to-vcon")
    converter.register_structure_hook(
        Vcon, lambda mapped, _: attrs.evolve(mapped.result, subject=mapped.source.conversation.id)
    )
    value = curt("a")
    expected = vcon_of(value) | {"subject": value["conversation"]["id"]}
    assert vcon_of(value, converter=converter) == expected


@pytest.mark.parametrize(
    ("mapping", "target"),
    [
        *((f"{format_}-to-curt", model) for format_ in INPUTS for model in (Message, Conversation)),
        *(("curt-to-vcon", model) for model in (Party, Dialog, Vcon)),
        ("vcon-to-curt", Role),
    ],
)
def test_a_note_made_by_a_hook_reaches_the_report(here, mapping, target):
    converters = changing(mapping, target, lambda _, given: given.context.note(LOSS, name="x"))
    source, to = mapping.split("-to-")
    path = save("in", curt("a")) if source == "curt" else INPUTS[source]()
    report = curtmap.convert(path, to, "out/", options=curtmap.Options(converters=converters))
    notices = [n for item in report.items for n in item.notices if n.code == LOSS]
    assert {(notice.names, notice.is_loss) for notice in notices} == {(("x",), True)}


def bare(kind, mapping, targets):
    """A plain cattrs converter with our hooks for only these targets."""
    converter, ours = kind(), curtmap.get_converter(mapping)
    for target in targets:
        converter.register_structure_hook_func(
            lambda asked, target=target: asked == target, ours.get_structure_hook(target)
        )
    return converter


@pytest.mark.parametrize("kind", [cattrs.BaseConverter, cattrs.Converter, JsonConverter])
@pytest.mark.parametrize("format_", INPUTS)
def test_a_converter_needs_no_conversation_hook(here, format_, kind):
    path = INPUTS[format_]()
    assert read(path, converters=lambda name: bare(kind, name, [Message, Role])) == read(path)


@pytest.mark.parametrize("kind", [cattrs.BaseConverter, cattrs.Converter, JsonConverter])
def test_a_converter_needs_no_vcon_hook(kind):
    converter = bare(kind, "curt-to-vcon", [Party, Dialog])
    assert vcon_of(curt("a"), converter=converter) == vcon_of(curt("a"))


def test_a_curt_is_checked_before_it_is_saved(here):
    converters = changing("vcon-to-curt", Message, lambda m, _: setattr(m, "role", "boss"))
    options = curtmap.Options(converters=converters)
    (item,) = curtmap.convert(INPUTS["vcon"](), "curt", "out", options=options).items
    assert "would not be valid .curt" in item.error
    assert not (here / "out").exists()
