"""A reply as the events of Anthropic's Messages API and of OpenAI's Responses API."""

import json
from collections.abc import Iterator
from typing import Any
from uuid import uuid4

from tools.agents.script import Call, Reply, Tokens

Object = dict[str, Any]


def user_texts(body: Object) -> Iterator[str]:
    """Yield the texts that a request to either API puts to the model, the oldest first."""
    for message in body.get("messages") or body.get("input") or []:
        if message.get("role") == "user" or message.get("type") == "agent_message":
            content = message["content"]
            yield from (
                [content] if isinstance(content, str) else (p.get("text", "") for p in content)
            )


def messages_events(reply: Reply, tokens: Tokens, model: str) -> Iterator[Object]:
    usage = {
        "input_tokens": tokens.input,
        "cache_read_input_tokens": tokens.cache_read,
        "cache_creation_input_tokens": tokens.cache_write,
        "output_tokens": 1,  # As the service does, it gives the real count only at the end.
    }
    message = {"id": _id("msg"), "type": "message", "role": "assistant", "model": model}
    yield {"type": "message_start", "message": {**message, "content": [], "usage": usage}}
    for index, (block, *deltas) in enumerate(_blocks(reply)):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        for delta in deltas:
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    stop = {"stop_reason": "tool_use" if reply.calls else "end_turn", "stop_sequence": None}
    yield {"type": "message_delta", "delta": stop, "usage": {"output_tokens": tokens.output}}
    yield {"type": "message_stop"}


def _blocks(reply: Reply) -> Iterator[list[Object]]:
    """Yield each empty block with the deltas that fill it."""
    if reply.thinking:
        yield [
            {"type": "thinking", "thinking": "", "signature": ""},
            {"type": "thinking_delta", "thinking": reply.thinking},
            {"type": "signature_delta", "signature": "c2ln" * 8},
        ]
    if reply.text:
        yield [{"type": "text", "text": ""}, {"type": "text_delta", "text": reply.text}]
    for call in reply.calls:
        yield [
            {"type": "tool_use", "id": call.id, "name": call.name, "input": {}},
            {"type": "input_json_delta", "partial_json": json.dumps(call.input)},
        ]


def responses_events(reply: Reply, tokens: Tokens, model: str) -> Iterator[Object]:
    response = {"id": _id("resp"), "model": model}
    yield {"type": "response.created", "response": response}
    for index, item in enumerate(_items(reply)):
        yield {"type": "response.output_item.done", "output_index": index, "item": item}
    usage = {
        "input_tokens": tokens.input + tokens.cache_read,
        "input_tokens_details": {"cached_tokens": tokens.cache_read},
        "output_tokens": tokens.output,
        "output_tokens_details": {"reasoning_tokens": 7 if reply.thinking else 0},
        "total_tokens": sum(tokens),
    }
    yield {"type": "response.completed", "response": {**response, "usage": usage}}


def _items(reply: Reply) -> Iterator[Object]:
    if reply.thinking:
        summary = [{"type": "summary_text", "text": reply.thinking}]
        yield {"type": "reasoning", "id": _id("rs"), "summary": summary}
    if reply.text:
        content = [{"type": "output_text", "text": reply.text}]
        yield {"type": "message", "id": _id("msg"), "role": "assistant", "content": content}
    yield from map(_call_item, reply.calls)


def _call_item(call: Call) -> Object:
    item = {"id": _id("fc"), "call_id": call.id, "name": call.name}
    if call.namespace:
        item["namespace"] = call.namespace
    if isinstance(call.input, str):
        return {"type": "custom_tool_call", **item, "input": call.input}
    return {"type": "function_call", **item, "arguments": json.dumps(call.input)}


def _id(prefix: str) -> str:
    return f"{prefix}_{uuid4().hex}"
