"""The hook that maps a prompt, a piece of a reply or a tool's result to a .curt message."""

from curtmap.formats.open_webui.attachments import citations_in, image_or_upload
from curtmap.formats.open_webui.inline_tags import decoded
from curtmap.formats.open_webui.usage import amount, tokens_in
from curtmap.importing.building import (
    Imported,
    count_if_ill_typed,
    count_unmapped,
    keep_unknown,
    paragraphs,
    with_fields,
)
from curtmap.inputs.json_reader import string_at
from curtmap.roles import Role
from curtmap.wire.hooks import unstructure
from curtmap.wire.values import Json
from curtmap.wire.writing import as_text
from curtmap_models.curt import Message, ToolCall
from curtmap_models.open_webui import (
    Attachment,
    FunctionCall,
    FunctionOutput,
    ImagePart,
    Item,
    MessageFields,
    Part,
    Reasoning,
    TextItem,
    TextPart,
    Turn,
    Upload,
)

# The server can save a reply before the browser has saved its role.
_ROLES: dict[str | None, Role] = {
    "user": "user",
    "assistant": "assistant",
    "tool": "tool",
    None: "assistant",
}
_CONTENT_MEMBERS = ("content", "output", "files", "embeds", "sources", "citations", "merged")


def role_of(turn: Turn) -> Role:
    role = _ROLES.get(turn.role, "system")
    # A timer or a subagent reports with a user's message, which the user did not write.
    return "system" if role == "user" and turn.meta and turn.meta.internal else role


def message_for(imported: Imported[Turn | FunctionOutput], _: type[Message]) -> Message:
    source = imported.source
    message = Message(id=imported.id, role="tool", content="", timestamp=imported.timestamp)
    body = _Body(imported)
    for wire in _CONTENT_MEMBERS:
        count_if_ill_typed(source, wire, imported.context)
    count_unmapped(source, imported)
    if isinstance(source, FunctionOutput):
        message.tool_call_id, message.is_error = source.call_id, source.status == "failed" or None
        body.texts += body.read(source.output)
    else:
        _fill_details(message, source)
        body.add_turn(source)
    for file in source.files or ():
        body.add_file(file)
    for embed in source.embeds or ():
        keep_unknown("embeds", embed, body.unknown, imported.context)
    message.content = paragraphs([*body.texts, *body.images])
    message.thinking, message.tool_calls = paragraphs(body.thoughts) or None, body.calls or None
    fields = MessageFields(
        attachments=body.uploads,
        citations=body.citations,
        feedback=source.annotation if isinstance(source, Turn) else None,
        non_text_content=body.unknown,
    )
    with_fields(message, fields)
    return message


def _fill_details(message: Message, turn: Turn) -> None:
    message.role = role_of(turn)
    if message.role == "assistant":
        message.model = turn.selected_model_id or turn.model
    if usage := turn.usage or turn.info:
        message.usage, message.tokens = usage, tokens_in(usage) or None
        message.cost = amount(usage, ("cost", "total_cost"))
    if turn.error:
        reason = turn.error.get("content") if isinstance(turn.error, dict) else None
        message.is_error = True
        message.error_message = None if turn.error is True else as_text(reason or turn.error)


class _Body:
    """Collects the content of one message."""

    def __init__(self, imported: Imported[Turn | FunctionOutput]) -> None:
        self._imported, self._context = imported, imported.context
        self.texts: list[str] = []
        self.thoughts: list[str] = []
        self.images: dict[str, None] = {}  # A tool's image can be in its output and its files.
        self.calls: list[ToolCall] = []
        self.uploads: list[Upload] = []
        self.citations: list[Json] = []
        self.unknown: list[Json] = []

    def add_turn(self, turn: Turn) -> None:
        self.texts += self.read(turn.content)
        for item in turn.output or ():
            self._add_item(item)
        for retrieval in (*(turn.sources or ()), *(turn.citations or ())):
            self.citations += map(unstructure, citations_in(retrieval, self._imported))
        for execution in turn.code_executions or ():
            keep_unknown("code_executions", execution, self.unknown, self._context)
        for model in filter(None, (turn.meta, turn.merged)):
            count_unmapped(model, self._imported)

    def add_file(self, file: Attachment) -> None:
        found = image_or_upload(file, self._imported)
        if isinstance(found, str):
            self.images[found] = None
        else:
            self.uploads.append(found)

    def read(self, content: str | list[Part] | None) -> list[str]:
        """Return the texts of some content, and collect its other pieces."""
        texts = [content] if isinstance(content, str) else []
        for part in content if isinstance(content, list) else ():
            if isinstance(part, TextPart):
                texts.append(part.text)
                self.citations += part.annotations or ()
            elif isinstance(part, ImagePart):
                url = part.image_url
                url_text = url if isinstance(url, str) else string_at(url, "url")
                self.add_file(Attachment(url=url_text))
            else:
                keep_unknown(part.type, unstructure(part), self.unknown, self._context)
                continue
            count_unmapped(part, self._imported)
        return texts

    def _add_item(self, item: Item) -> None:
        if isinstance(item, TextItem):
            self.texts += self.read(item.content)
        elif isinstance(item, Reasoning):
            self.thoughts += dict.fromkeys([*self.read(item.summary), *self.read(item.content)])
        elif isinstance(item, FunctionCall):
            given = item.arguments
            arguments = decoded(given) if isinstance(given, str) else given
            self.calls.append(ToolCall(id=item.call_id, name=item.name, arguments=arguments))
        else:
            keep_unknown(item.type, unstructure(item), self.unknown, self._context)
            return
        for wire in ("content", "summary"):
            count_if_ill_typed(item, wire, self._context)
        count_unmapped(item, self._imported)
