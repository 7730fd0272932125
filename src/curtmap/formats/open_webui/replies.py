"""Split a reply, which holds a whole tool loop, into the pieces that become messages.

`output` wins over `content`, unless the reply was edited or only `content` has text. A `content`
that differs otherwise is kept in `nonTextContent`.
"""

from collections.abc import Iterable, Iterator

from attrs import evolve

from curtmap.context import Context
from curtmap.formats.open_webui.inline_tags import items_in
from curtmap.importing.content import paragraphs
from curtmap.importing.set_aside import count_if_ill_typed
from curtmap.wire.fates import count_left_out
from curtmap.wire.writing import as_text
from curtmap_models.open_webui import (
    CodeRun,
    FunctionCall,
    FunctionOutput,
    Item,
    Part,
    TextItem,
    TextPart,
    Turn,
    Unknown,
)


def split_reply(turn: Turn, turn_id: str, context: Context) -> list[Turn | FunctionOutput]:
    """Cut a reply at each tool result. Each `Turn` returned has its content in `output` alone."""
    items: list[Item] = []
    # The first piece has the usage and the files, since it stays the first as the reply grows.
    current = evolve(turn, content=None, output=items, error=None)
    pieces: list[Turn | FunctionOutput] = [current]
    blank = Turn(role=turn.role, model=turn.model, selected_model_id=turn.selected_model_id)
    for item in _as_calls(_items_of(turn, context), turn_id, context):
        if isinstance(item, FunctionOutput):
            pieces.append(item)
            continue
        if pieces[-1] is not current:
            items = []
            pieces.append(current := evolve(blank, output=items))
        items.append(item)
    if turn.error and pieces[-1] is not current:
        pieces.append(current := blank)
    current.error = turn.error
    return pieces


def reply_text(turn: Turn) -> str:
    return _text_of(_items_of(turn, Context()))


def _items_of(turn: Turn, context: Context) -> list[Item]:
    """Return a reply's `output`, unless its `content` says something else."""
    output = turn.output or []
    if isinstance(turn.content, list):
        inline: list[Item] = [TextItem(type="message", content=turn.content)]
    else:
        inline = list(items_in(turn.content or ""))
    if not (output and inline):
        return output or inline
    said, logged = _squeezed(_text_of(inline)), _squeezed(_text_of(output))
    is_edited = turn.original_content is not None
    if not said or said == logged or (said in logged and not is_edited):
        if not {type(item) for item in inline} <= {type(item) for item in output}:
            context.set_aside("hidden", turn, count=0)
        return output
    if logged and not is_edited:
        # Nothing tells which of the two the user saw, so both are kept.
        return [*output, Unknown(type="content", extras={"text": _text_of(inline)})]
    # An edit or a filter changed `content`, and left `output` as it was.
    context.set_aside("branch", turn, count=bool(logged))
    if any(isinstance(item, FunctionCall | CodeRun) for item in inline):
        return inline
    steps = [item for item in output if not isinstance(item, TextItem)]
    kinds = {type(step) for step in steps}
    return [*steps, *(item for item in inline if type(item) not in kinds)]


def _text_of(items: Iterable[Item]) -> str:
    return paragraphs(_plain(item.content) for item in items if isinstance(item, TextItem))


def _plain(content: str | list[Part] | None) -> str | None:
    if isinstance(content, list):
        return paragraphs(part.text for part in content if isinstance(part, TextPart))
    return content


def _squeezed(text: str) -> str:
    """Remove white space and backticks, which Open WebUI changes as it joins the texts."""
    return "".join(text.replace("`", "").split())


def _as_calls(items: list[Item], turn_id: str, context: Context) -> Iterator[Item]:
    """Turn each code run into a call and its result, and fill in missing call ids."""
    call_id = None
    for number, item in enumerate(items, 1):
        derived_id = f"{turn_id}-call-{number}"
        if isinstance(item, CodeRun):
            count_if_ill_typed(item, "code", context)
            count_left_out(item, context)
            arguments = {"language": item.lang or "python", "code": item.code or ""}
            yield FunctionCall(
                type="function_call",
                call_id=derived_id,
                name="code_interpreter",
                arguments=arguments,
            )
            if item.output is not None:
                output = as_text(item.output)
                yield FunctionOutput(type="function_call_output", call_id=derived_id, output=output)
        elif isinstance(item, FunctionCall):
            call_id = item.call_id or derived_id
            yield evolve(item, call_id=call_id)
        elif isinstance(item, FunctionOutput):
            yield evolve(item, call_id=item.call_id or call_id)
        else:
            yield item
