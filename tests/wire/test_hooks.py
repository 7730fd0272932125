from datetime import datetime
from typing import Any, Literal

import pytest
from attrs import Factory, define, field, validators

from curtmap.context import Context, tally_of
from curtmap.errors import InputError
from curtmap.wire.compiled import changed
from curtmap.wire.fates import count_left_out, count_unknown
from curtmap.wire.hooks import WireConverter, structure, structurer, unstructure
from curtmap_models import openclaw
from curtmap_models.curt import Conversation, Message, ToolCall
from curtmap_models.vcon import Dialog, Party, Vcon

MESSAGE = {"id": "m", "role": "user", "content": "hi", "timestamp": 1, "toolCalls": [{"id": "c"}]}
CHAT = {"id": "c", "title": "", "createdAt": 1, "updatedAt": 1, "messages": [MESSAGE]}
LABEL = {"type": "label", "id": "a"}


@pytest.mark.parametrize(
    ("value", "outer", "inner"),
    [
        (CHAT, Conversation, Message),
        (CHAT, Conversation, ToolCall),
        ({"dialog": [{"type": "text"}]}, Vcon, Dialog),
        ([LABEL], list[openclaw.Line], openclaw.Label),
    ],
)
@pytest.mark.parametrize("make", [WireConverter, lambda: WireConverter().copy()])
def test_hooks_for_a_nested_model_are_called_and_can_wrap_the_default(value, outer, inner, make):
    converter, seen = make(), []
    unstructure(structure(value, outer, converter), converter)  # Hooks may come after first use.
    read, write = converter.get_structure_hook(inner), converter.get_unstructure_hook(inner)
    converter.register_structure_hook(inner, lambda raw, to: seen.append(to) or read(raw, to))
    converter.register_unstructure_hook(inner, lambda model: seen.append("out") or write(model))
    assert unstructure(structure(value, outer, converter), converter) == value
    assert unstructure(structure(value, outer)) == value
    assert seen == [inner, "out"]


def test_a_union_takes_hooks_for_itself_and_does_not_hide_the_error_of_a_members_hook():
    converter = WireConverter()
    converter.register_structure_hook(openclaw.Label, lambda raw, _: raw["absent"])
    with pytest.raises(KeyError):
        structurer(openclaw.Line, converter)(LABEL)
    converter.register_structure_hook(openclaw.Line, lambda raw, _: raw["id"])
    assert structure([LABEL], list[openclaw.Line], converter) == ["a"]


@define
class Text:
    type: Literal["text"]
    text: str


@define
class Image:
    type: Literal["image"]
    width: int = field(default=1, validator=validators.gt(0))


@define
class Post:
    author: str | None
    parts: list[Text | Image] = Factory(list)
    votes: dict[str, int] = Factory(dict)


@define
class Thread:
    title: str
    stars: int = 3
    replies: "list[Thread]" = Factory(list)
    extras: dict[str, Any] = Factory(dict)


def test_a_plain_class_is_read_and_written_by_attribute_name():
    raw = {"author": None, "parts": [{"type": "image", "width": 2}], "votes": {"a": 1}}
    assert structure(raw, Post) == Post(None, [Image("image", 2)], {"a": 1})
    assert unstructure(structure(raw, Post)) == raw


@pytest.mark.parametrize(
    ("members", "error"),
    [
        ({"author": 1}, "$.author: expected a string, got 1"),
        ({"parts": [{"type": "text"}]}, "$.parts[0].text: missing; expected a string"),
        ({"parts": [{"type": "image", "width": 0}]}, "$.parts[0]: not a valid Image"),
        ({"votes": {"a": True}}, "$.votes.*: expected an integer, got true"),
        ({"mood": "ok"}, '$: expected only known members, got "mood"'),
    ],
)
def test_a_plain_class_without_extras_refuses_what_it_cannot_hold(members, error):
    with pytest.raises(InputError) as caught:
        structure({"author": "a"} | members, Post)
    assert str(caught.value) == error


def test_a_type_that_json_lacks_needs_a_hook():
    with pytest.raises(TypeError, match="no structure hook"):
        structure(["2026-01-01"], list[datetime])
    converter = WireConverter()
    converter.register_structure_hook(datetime, lambda text, _: datetime.fromisoformat(text))
    assert structure(["2026-01-01"], list[datetime], converter)[0].year == 2026


def noted(count, model):
    context = Context()
    count(model, context)
    return [
        (notice.code, notice.count, notice.names) for notice in tally_of(context).counter.notices()
    ]


def test_the_extras_of_plain_classes_are_kept_and_counted_at_any_depth():
    thread = structure({"title": "", "stars": "5", "replies": [{"title": "", "x": 0}]}, Thread)
    assert (thread.stars, unstructure(thread)["stars"]) == (3, "5")
    assert noted(count_unknown, thread) == [("unknownFields", 2, ("stars", "x"))]


def test_a_left_out_member_is_counted_however_it_was_set():
    parsed = structure({"tel": "1"}, Party)
    expected = noted(count_left_out, parsed)
    assert [names for _, _, names in expected] == [("tel",)]
    changed = structure({"type": None}, Party)
    changed.tel = "1"
    assert noted(count_left_out, Party(tel="1")) == noted(count_left_out, changed) == expected


def test_a_plain_class_can_rename_a_key_as_the_generated_models_do():
    @define
    class Chat:
        title: str
        model_id: str | None = field(default=None, metadata={"wire": "modelID"})
        extras: dict = field(factory=dict)

    value = {"title": "t", "modelID": "m", "model_id": "other"}
    assert structure(value, Chat) == Chat("t", "m", {"model_id": "other"})
    assert unstructure(structure(value, Chat)) == value


def test_a_changed_copy_has_all_else_of_its_model_and_leaves_that_alone():
    value = {"novel": 1, **MESSAGE}
    model = structure(value, Message)
    assert list(unstructure(changed(model, content="ho")).items()) == [
        *(value | {"content": "ho"}).items()
    ]
    assert unstructure(model) == value
