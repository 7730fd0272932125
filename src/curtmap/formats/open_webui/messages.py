"""The hook that maps a prompt, a piece of a reply or a tool's result to a .curt message."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from curtmap.conversation.fields import amount, first_number
from curtmap.conversation.tokens import Tokens, count_of
from curtmap.importing.content import Content
from curtmap.importing.hooks import Imported
from curtmap.importing.set_aside import count_if_ill_typed, count_unmapped
from curtmap.inputs.json_reader import string_at
from curtmap.options import Role
from curtmap.wire.hooks import unstructure
from curtmap.wire.values import Json
from curtmap.wire.writing import as_text
from curtmap_models import open_webui as models
from curtmap_models.curt import Message, OtherUsage

# The server can save a reply before the browser has saved its role.
_ROLES: dict[str | None, Role] = {
    "user": "user",
    "assistant": "assistant",
    "tool": "tool",
    None: "assistant",
}
_CONTENT_MEMBERS = ("content", "output", "files", "embeds", "sources", "citations", "merged")
_WEB = ("http://", "https://")
# The first name sums a tool loop. OpenAI's, Ollama's and llama.cpp's cover only its last call.
_INPUT = ("input_tokens", "prompt_tokens", "prompt_eval_count", "prompt_n")
_OUTPUT = ("output_tokens", "completion_tokens", "eval_count", "predicted_n")
_COST = ("cost", "total_cost")
_DETAILS = ("prompt_tokens_details", "input_tokens_details")
_CACHE_READ = ("cached_tokens", "cache_read_input_tokens", "prompt_cache_hit_tokens", "cache_n")
_CACHE_WRITE = ("cache_write_tokens", "cache_creation_input_tokens")


def role_of(turn: models.Turn) -> Role:
    role = _ROLES.get(turn.role, "system")
    # A timer or a subagent reports with a user's message, which the user did not write.
    return "system" if role == "user" and turn.meta and turn.meta.internal else role


def message_for(
    imported: Imported[models.Turn | models.FunctionOutput], _: type[Message]
) -> Message:
    source, content = imported.source, _ContentWithFiles(imported)
    for wire in _CONTENT_MEMBERS:
        count_if_ill_typed(source, wire, imported.context)
    count_unmapped(source, imported)
    if isinstance(source, models.FunctionOutput):
        content.texts += content.read(source.output)
    else:
        content.add_turn(source)
    for file in source.files or ():
        content.add_file(file)
    for embed in source.embeds or ():
        content.add_unknown("embeds", embed)
    # A tool's image can be in both its output and its files.
    content.images = list(dict.fromkeys(content.images))
    fields = models.MessageFields(attachments=content.uploads, citations=content.citations)
    if isinstance(source, models.FunctionOutput):
        message = content.to_message("tool", fields)
        message.tool_call_id, message.is_error = source.call_id, source.status == "failed" or None
        return message
    fields.feedback = source.annotation
    message = content.to_message(role_of(source), fields)
    if message.role == "assistant":
        message.model = source.selected_model_id or source.model
    if usage := source.usage or source.info:
        message.usage, message.tokens = usage, _tokens(usage).to_json()
        message.cost = amount(first_number(usage, _COST))
    if error := source.error:
        reason = error.get("content") if isinstance(error, dict) else None
        message.is_error = True
        message.error_message = None if error is True else as_text(reason or error)
    return message


def usage_off_branch(turn: models.Turn, time: float) -> OtherUsage:
    """Return what a reply used that was regenerated, left behind or shown beside another."""
    usage = turn.usage or turn.info or {}
    return OtherUsage(
        id=turn.id,
        timestamp=time,
        model=turn.selected_model_id or turn.model,
        tokens=_tokens(usage).to_json(),
        cost=amount(first_number(usage, _COST)),
        reason="branch",
    )


class _ContentWithFiles(Content):
    """A message's content, with its uploads and citations."""

    def __init__(self, imported: Imported[models.Turn | models.FunctionOutput]) -> None:
        super().__init__(imported)
        self.uploads: list[models.Upload] = []
        self.citations: list[Json] = []

    def add_turn(self, turn: models.Turn) -> None:
        self.texts += self.read(turn.content)
        for item in turn.output or ():
            self._add_item(item)
        for retrieval in (*(turn.sources or ()), *(turn.citations or ())):
            self.citations += map(unstructure, _citations(retrieval, self.imported))
        for execution in turn.code_executions or ():
            self.add_unknown("code_executions", execution)
        for model in filter(None, (turn.meta, turn.merged)):
            count_unmapped(model, self.imported)

    def add_file(self, file: models.Attachment) -> None:
        """Add an inline image, or else what the export says about the file."""
        stored = file.file or models.StoredFile()
        extracted = stored.data or models.Extracted()
        for model in (file, stored, extracted):
            count_unmapped(model, self.imported)
        url = file.url or ""
        if url.startswith("data:image/"):
            self.images.append(url)
            return
        upload = models.Upload(
            name=file.name or stored.filename,
            mime=file.content_type,
            bytes=file.size,
            url=url if url.startswith((*_WEB, "data:")) else None,
            text=file.content or extracted.content or None,
        )
        self.context.note("mediaMissing", not (upload.text or url.startswith("data:")))
        self.uploads.append(upload)

    def read(self, parts: str | list[models.Part] | None) -> list[str]:
        """Return the texts among the parts, and add the other parts."""
        texts = [parts] if isinstance(parts, str) else []
        for part in parts if isinstance(parts, list) else ():
            if isinstance(part, models.TextPart):
                texts.append(part.text)
                self.citations += part.annotations or ()
            elif isinstance(part, models.ImagePart):
                url = part.image_url
                url_text = url if isinstance(url, str) else string_at(url, "url")
                self.add_file(models.Attachment(url=url_text))
            else:
                self.add_unknown(part.type, unstructure(part))
                continue
            count_unmapped(part, self.imported)
        return texts

    def _add_item(self, item: models.Item) -> None:
        if isinstance(item, models.TextItem):
            self.texts += self.read(item.content)
        elif isinstance(item, models.Reasoning):
            self.thoughts += dict.fromkeys([*self.read(item.summary), *self.read(item.content)])
        elif isinstance(item, models.FunctionCall):
            self.add_call(item.call_id, item.name, item.arguments)
        else:
            self.add_unknown(item.type, unstructure(item))
            return
        for wire in ("content", "summary"):
            count_if_ill_typed(item, wire, self.context)
        count_unmapped(item, self.imported)


def _citations(retrieval: models.Retrieval, imported: Imported[Any]) -> Iterator[models.Citation]:
    """Yield a citation for each passage. Its source's objects are not kept: they name a user."""
    origin = retrieval.source or models.Origin()
    count_if_ill_typed(retrieval, "document", imported.context)
    for model in (retrieval, origin, *(retrieval.metadata or ())):
        count_unmapped(model, imported)
    for text, listed in zip_longest(retrieval.document or [None], retrieval.metadata or ()):
        passage = listed or models.PassageOrigin()
        addresses = (url for url in (passage.source, origin.url) if url and url.startswith(_WEB))
        title = passage.title or passage.name or origin.name
        yield models.Citation(title=title, url=next(addresses, None), text=text)


def _tokens(usage: dict[str, Json]) -> Tokens:
    """Read the counts in a reply's usage, which is mostly the provider's own object."""
    places = [*(usage[name] for name in _DETAILS if isinstance(usage.get(name), dict)), usage]
    prompt, output = (amount(first_number(usage, names)) for names in (_INPUT, _OUTPUT))
    read, written = (
        next(filter(None, (amount(first_number(place, names)) for place in places)), None)
        for names in (_CACHE_READ, _CACHE_WRITE)
    )
    # An input that is smaller than the cached tokens cannot include them.
    includes_cache = (prompt or 0) >= (read or 0) + (written or 0) and _input_includes_cache(usage)
    return Tokens.from_counts(prompt, output, read, written, input_includes_cache=includes_cache)


def _input_includes_cache(usage: dict[str, Json]) -> bool:
    """Whether the input counts cached tokens too. Anthropic and llama.cpp list those apart."""
    if any(isinstance(d, dict) and d.get("cached_tokens") for d in map(usage.get, _DETAILS)):
        return True  # OpenAI's way, which proxies follow even if they add Anthropic's names.
    summed, last = count_of(usage.get("input_tokens")), count_of(usage.get("prompt_tokens"))
    if "cache_read_input_tokens" in usage or "cache_creation_input_tokens" in usage:
        # When it sums calls, Open WebUI itself adds `prompt_tokens`, for the last one.
        return last is not None and summed in (None, last)
    return last is not None or summed not in (None, count_of(usage.get("prompt_n")))
