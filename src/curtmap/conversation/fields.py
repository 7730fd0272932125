"""Read the optional members that the writers of .curt spell in different ways.

Only this module knows the spellings of the Curtis app and the fields of a single source.
"""

import re
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

from curtmap.conversation.additions import SOURCE_FORMAT, additions_of
from curtmap.wire.hooks import unstructure
from curtmap.wire.values import NUMBER_TYPES, Json
from curtmap_models.curt import Conversation, Message

IMAGE_URI = re.compile(r"data:image/[\w.+-]+;base64,[A-Za-z0-9+/]+=*")

_TOTAL = ("totalTokens", "total_tokens", "total")
# What makes up a total that is not given. The cached and reasoning counts of other writers are
# already within their input and output, so they are not here.
TOKEN_PARTS = (
    ("input", "promptTokens", "inputTokens", "input_tokens", "prompt_tokens"),
    ("output", "completionTokens", "outputTokens", "output_tokens", "completion_tokens"),
    ("cacheRead", "cache_read_input_tokens"),
    ("cacheWrite", "cache_creation_input_tokens"),
)
_OWN_NAMES = frozenset(names[0] for names in TOKEN_PARTS)
_COUNT_AS_TEXT = re.compile(r" *[0-9]{1,15}(\.[0-9]{1,15})? *")
_TRANSCRIPT_TURN = re.compile(r"(dialog-\d+)-turn-\d+")
_FEBRUARY_1970 = 31 * 24 * 60 * 60 * 1000
_LARGEST_AMOUNT = 2**53
_extras_of = attrgetter("extras")
_MORE_CONTENT = frozenset(
    {"thinking", "toolCalls", "tool_calls", "images", "nonTextContent", "files", "attachments"}
)


class Call(NamedTuple):
    id: str | None
    name: str | None
    arguments: Json


class File(NamedTuple):
    name: str
    mime: str
    text: str | None


def has_more_content(members: Iterable[str]) -> bool:
    """Whether any of a message's members holds reasoning, tool arguments or files."""
    return not _MORE_CONTENT.isdisjoint(members)


def tool_calls(message: Message) -> list[Call]:
    typed = message.tool_calls
    if typed and not any(map(_extras_of, typed)):  # Then no member has another spelling.
        return [Call(call.id, call.name, call.arguments) for call in typed]
    calls = unstructure(typed) if typed else message.extras.get("tool_calls")
    found = []
    for call in calls if isinstance(calls, list) else []:
        if isinstance(call, dict):
            inner = call["function"] if isinstance(call.get("function"), dict) else call
            arguments = inner.get("arguments", inner.get("args"))
            found.append(Call(_string(call.get("id")), _string(inner.get("name")), arguments))
    return found


def unread_call_members(message: Message) -> Iterator[str]:
    """Yield the name of each member of a message's calls that `tool_calls` does not return."""
    extras = message.extras
    if extras.get("toolCalls"):  # It is among the extras only if it is ill-typed.
        yield "toolCalls"
    calls = unstructure(message.tool_calls) or extras.get("tool_calls") or []
    if not isinstance(calls, list) or (extras.get("tool_calls") or calls) != calls:
        yield "tool_calls"
    for call in calls if isinstance(calls, list) else ():
        yield from _unread_members(call) if isinstance(call, dict) else ["tool_calls"]


def _unread_members(call: dict[str, Json]) -> Iterator[str]:
    function = call
    if isinstance(call.get("function"), dict):
        function = call["function"]
        yield from (name for name in call if name not in ("id", "type", "function"))
    used = ("id", "type", "name", "arguments" if "arguments" in function else "args")
    yield from (name for name in function if name not in used)


def offered_tools(conversation: Conversation) -> list[Json]:
    """Return the definitions of the tools on offer. A lone one counts as a list."""
    return _as_list(conversation.extras.get("tools"))


def listed_images(message: Message) -> list[Json]:
    """Return the images that the Curtis app lists beside the text: data URIs, or paths."""
    return _as_list(message.extras.get("images"))


def is_inline_image(image: Json) -> bool:
    return isinstance(image, str) and bool(IMAGE_URI.fullmatch(image))


def take_inline_images(members: dict[str, Json]) -> list[str]:
    """Remove the listed images that are data URIs from a message's members, and return them."""
    if not isinstance(images := members.get("images"), list):
        return []
    members["images"] = [image for image in images if not is_inline_image(image)]
    return list(filter(is_inline_image, images))


def files_in(members: dict[str, Json]) -> Iterator[File]:
    """Yield the files that a message's members list."""
    for listed in map(members.get, ("attachments", "files", "images")):
        for file in listed if isinstance(listed, list) else ():
            file = file if isinstance(file, dict) else {"name": file}
            name, mime = (str(file.get(key) or "") for key in ("name", "mime"))
            yield File(name, mime, _string(file.get("text")) or None)


def speaker_name(message: Message, conversation: Conversation) -> str | None:
    """Return the name or address of the message's party in a vCon, or else its sender's name."""
    party, parties = message.party, conversation.extras.get("vconParties")
    if party is not None and isinstance(parties, list) and 0 <= party < len(parties):
        names = (_string_in(parties[party], key) for key in ("name", "mailto", "tel", "sip", "did"))
        if name := next(filter(None, names), None):
            return name.removeprefix("mailto:").removeprefix("tel:")
    return _string(message.extras.get("senderName"))


def own_times(messages: list[Message]) -> list[float | None]:
    """Return each message's time, or None for a transcript's turn that has only the start."""
    times: list[float | None] = [message.timestamp for message in messages]
    transcripts: dict[str, dict[int, float]] = {}
    for index, message in enumerate(messages):
        if turn := _TRANSCRIPT_TURN.fullmatch(message.id):
            transcripts.setdefault(turn[1], {})[index] = message.timestamp
    for turns in transcripts.values():
        start, end = min(turns.values()), max(turns.values())
        # Of a transcript with times, the first turn may well be at the start.
        for index in list(turns)[start < end :]:
            times[index] = None if turns[index] == start else turns[index]
    return times


def start_time(conversation: Conversation) -> float:
    """Return when the conversation began. A vCon can be made years after its mails."""
    spoken = (m.timestamp for m in conversation.messages if m.party is not None)
    # A transcript's mere offsets fall in January 1970.
    return min([conversation.created_at, *(time for time in spoken if time > _FEBRUARY_1970)])


def leader_id(conversation: Conversation) -> str | None:
    """Return the id of the conversation that started this one."""
    subagent = conversation.extras.get("openclawSubagent")
    return conversation.leader_id or _string_in(subagent, "spawnedBy")


def source_format(conversation: Conversation) -> str | None:
    return _string(conversation.extras.get(SOURCE_FORMAT))


def working_folder(conversation: Conversation) -> str | None:
    return _string(conversation.extras.get("cwd"))


def answered_call(message: Message) -> str | None:
    return message.tool_call_id or _string(message.extras.get("tool_call_id"))


def tool_name(message: Message) -> str | None:
    return message.tool_name or _string(message.extras.get("tool_name"))


def is_error(message: Message) -> bool:
    return bool(message.is_error) or message.extras.get("tool_error") is True


def message_tokens(message: Message) -> float | None:
    by_tokens = token_total(message.tokens)
    return token_total(message.usage) if by_tokens is None else by_tokens


def other_requests(conversation: Conversation) -> list[Message]:
    """Return the requests in `otherUsage` as empty replies, except those that are turns too.

    An archive keeps a reply that its source has since abandoned, and then has it in both places.
    """
    if not (listed := additions_of(conversation).other_usage):
        return []
    replies = [message for message in conversation.messages if message.role == "assistant"]
    ids = {reply.id for reply in replies if reply.id}
    alike = {(reply.timestamp, reply.model, message_tokens(reply)) for reply in replies}
    requests = (
        Message(
            id=each.id or "",
            role="assistant",
            content="",
            timestamp=conversation.updated_at if each.timestamp is None else each.timestamp,
            model=each.model,
            tokens=each.tokens,
            cost=each.cost,
        )
        for each in listed
    )
    return [
        request
        for request in requests
        if request.id not in ids
        and (request.timestamp, request.model, message_tokens(request)) not in alike
    ]


def totals_by_model(conversation: Conversation) -> dict[str | None, Json]:
    """Return the conversation's own `tokens`, split by model if Hermes gives shares that add up.

    The conversation's main model is under None.
    """
    if (counts := additions_of(conversation).tokens) is None:
        return {}
    shares = _member(conversation.extras.get("usage"), "models")
    if not isinstance(shares, dict) or total(map(token_total, shares.values())) != token_total(
        counts
    ):
        return {None: counts}
    return {
        None if model == conversation.model else model: share
        for model, share in shares.items()
        if isinstance(share, dict)
    }


def priced_extras(message: Message) -> tuple[float, float]:
    """Return the tokens that a request wrote to the one-hour cache, and its web searches."""
    tokens, usage = message.tokens or {}, message.usage or {}
    hour = _member(usage.get("cache_creation"), "ephemeral_1h_input_tokens")
    hour = tokens.get("cacheWrite1h", usage.get("cacheWrite1h", hour))
    searches = _member(usage.get("server_tool_use"), "web_search_requests")
    searches = tokens.get("webSearches", searches)
    return (hour and amount(count_of(hour))) or 0, (searches and amount(count_of(searches))) or 0


def total_tokens(conversation: Conversation) -> float | None:
    """Sum up the messages, or else take the conversation's own count, and add its other usage."""
    summed = total(message_tokens(m) for m in conversation.messages if m.tokens or m.usage)
    summed = token_total(additions_of(conversation).tokens) if summed is None else summed
    return total([summed, *map(message_tokens, other_requests(conversation))])


def total_cost(conversation: Conversation) -> float | None:
    return total(each.cost for each in (*conversation.messages, *other_requests(conversation)))


def main_model(conversation: Conversation) -> str | None:
    models = (m.model for m in reversed(conversation.messages) if m.provider != "openclaw")
    return conversation.model or next(filter(None, models), None)


def total(values: Iterable[Json]) -> float | None:
    """Return the sum of the values that are amounts, or None if none is."""
    amounts = [v for v in values if type(v) in NUMBER_TYPES and abs(v) <= _LARGEST_AMOUNT]
    return round(sum(amounts), 10) if amounts else None


def amount(value: Json) -> float | None:
    """Return the value, if it is a number that can be summed."""
    if type(value) not in NUMBER_TYPES or not abs(value) <= _LARGEST_AMOUNT:
        return None
    return value if type(value) is int else round(float(value), 10)


def token_total(counts: Json) -> float | None:
    """Return the total that a `tokens` or `usage` object states, or else the sum of its parts."""
    if not isinstance(counts, dict):
        return None
    if are_own_counts(counts):
        return sum(counts.values())
    if (given := first_number(counts, _TOTAL)) is not None:
        return amount(given)
    return total(first_number(counts, names) for names in TOKEN_PARTS)


def are_own_counts(counts: dict[str, Json]) -> bool:
    """Whether the counts are as curtmap writes them, so that no other spelling need be tried."""
    for name, count in counts.items():
        if name not in _OWN_NAMES or type(count) is not int or not 0 <= count <= _LARGEST_AMOUNT:
            return False
    return bool(counts)


def first_number(counts: Json, names: tuple[str, ...]) -> float | None:
    """Return the first of these members that is a count."""
    for name in names:
        if name in counts and (count := count_of(counts[name])) is not None:
            return count
    return None


def count_of(value: Json) -> float | None:
    """Return a token count as a number, also if it is written as `"1137"` or `1137.0`."""
    if type(value) is int:
        return value
    if isinstance(value, str) and _COUNT_AS_TEXT.fullmatch(value):
        value = float(value)
    if type(value) not in NUMBER_TYPES:
        return None
    return int(value) if value.is_integer() else float(value)


def _as_list(value: Json) -> list[Json]:
    return value if isinstance(value, list) else [value] if value else []


def _string_in(owner: Json, key: str) -> str | None:
    return _string(_member(owner, key))


def _member(owner: Json, key: str) -> Json:
    return owner.get(key) if isinstance(owner, dict) else None


def _string(value: Json) -> str | None:
    return value if isinstance(value, str) else None
