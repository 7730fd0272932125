"""Check the lines that `curtmap openai` writes from a corpus with other people's validators."""

import io
import json
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mistral_common.exceptions import MistralCommonException
from mistral_common.protocol.instruct.request import ChatCompletionRequest
from mistral_common.protocol.instruct.validator import MistralRequestValidatorV13, ValidationMode
from openai.types.chat import ChatCompletionMessageParam, ChatCompletionToolParam
from pydantic import TypeAdapter

import curtmap
from curtmap.conversation import fields
from curtmap_models.curt import Message

_SDK_MESSAGES = TypeAdapter(list[ChatCompletionMessageParam])
_SDK_TOOLS = TypeAdapter(list[ChatCompletionToolParam])


def check_training(corpus: Path) -> Iterator[str]:
    line_count = 0
    with tempfile.TemporaryDirectory() as scratch:
        # Even a read-only open leaves files beside a database.
        copy = shutil.copytree(corpus, Path(scratch, "corpus"), copy_function=shutil.copyfile)
        for source, line in _lines(copy):
            line_count += 1
            yield from (f"{source}: {fault}" for fault in line_faults(line))
    if not line_count:
        yield "no line was written"


def _lines(corpus: Path) -> Iterator[tuple[str, bytes]]:
    """Each different line, and its input. An input that cannot be read gives none."""
    seen = set()
    # A store's reader opens only its own files, so every folder and file is also named by itself.
    for path in sorted(corpus.rglob("*")):
        output = io.BytesIO()
        options = curtmap.Options(archived=True, transcripts=True)
        curtmap.convert(path, "openai", output, options=options)
        for number, line in enumerate(output.getvalue().splitlines(), 1):
            if line not in seen:
                seen.add(line)
                yield f"{path.relative_to(corpus)}, line {number}", line


def line_faults(line: bytes) -> Iterator[str]:
    checks = {"mistral-common": _check_mistral, "openai": _check_sdk, "reading": _check_reading}
    for name, check in checks.items():
        try:
            check(line)
        except (MistralCommonException, curtmap.InputError, ValueError) as error:
            yield f"{name}: {' '.join(str(error).split())[:200]}"


def _check_mistral(line: bytes) -> None:
    request: Any = ChatCompletionRequest.from_openai(**json.loads(line))
    MistralRequestValidatorV13(ValidationMode.finetuning).validate_request(request)


def _check_sdk(line: bytes) -> None:
    value = json.loads(line)
    _SDK_TOOLS.validate_python(value.get("tools", []))
    messages: list[Any] = _SDK_MESSAGES.validate_python(value["messages"])
    for message in messages:
        # Nested lists are checked only as they are iterated.
        list(message.get("tool_calls", ()))
        list(message["content"])


def _check_reading(line: bytes) -> None:
    found = curtmap.read(io.BytesIO(line + b"\n"))
    got = [_as_read(message) for curt in found for message in curt.conversation.messages]
    if got != [_as_written(message) for message in json.loads(line)["messages"]]:
        raise ValueError("other messages than were written")


def _as_read(message: Message) -> tuple[object, ...]:
    calls = [tuple(call) for call in fields.tool_calls(message)]
    return message.role, message.content, calls, message.tool_call_id


def _as_written(message: dict[str, Any]) -> tuple[object, ...]:
    content = message["content"]
    if isinstance(content, list):
        content = "\n\n".join(part.get("text") or part["image_url"]["url"] for part in content)
    calls = [
        (call["id"], call["function"]["name"], json.loads(call["function"]["arguments"]))
        for call in message.get("tool_calls", ())
    ]
    return message["role"], content, calls, message.get("tool_call_id")
