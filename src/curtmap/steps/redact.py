"""The step that removes secrets and personal values from every string of a conversation.

All values are collected first, since a model repeats a password without its name.
"""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate

from curtmap.context import Context
from curtmap.conversation.spellings import IMAGE_URI
from curtmap.errors import InputError
from curtmap.options import Options
from curtmap.steps import judging
from curtmap.steps.replacing import Replacer, Span
from curtmap.steps.rules import Kind
from curtmap.steps.scanning import SEPARATOR, scan
from curtmap.wire.hooks import structure, unstructure
from curtmap.wire.reading import loads
from curtmap.wire.values import Json
from curtmap_models.curt import Envelope

_NOTICE_CODES: dict[Kind, str] = {
    "api-key": "keysRedacted",
    "password": "passwordsRedacted",
    "private-key": "privateKeysRedacted",
    "secret": "secretsRedacted",
    "email": "emailsRedacted",
    "user": "userNamesRedacted",
    "text": "ownTextRedacted",
}
_ID_KEYS = ("id", "toolCallId", "tool_call_id", "leaderId", "agentId", "leaderToolCallId")
# The names that give a .curt its shape, which a user's own text must not change.
_FORMAT_KEYS = frozenset(
    [
        "curt",
        "version",
        "conversation",
        "generator",
        "extensions",
        "title",
        "createdAt",
        "updatedAt",
        "messages",
        "role",
        "content",
        "timestamp",
        "model",
        "provider",
        "thinking",
        "toolCalls",
        "name",
        "arguments",
        "usage",
        "tokens",
        "cost",
        "toolName",
        "isError",
        "stopReason",
        "errorMessage",
        "kind",
        "party",
        "swarmRole",
    ]
) | set(_ID_KEYS)
_ESCAPE = re.compile(r"\\+([nrt\"/])")
_DEEPEST_JSON_IN_STRINGS = 4


def redact(curt: Envelope, context: Context) -> Envelope:
    value = unstructure(curt)
    collector = _Collector()
    collector.visit(value)
    conversation = value["conversation"]
    ids = {conversation["id"], *_link_ids(conversation["messages"])}
    replacer, spans = collector.learn(ids, context.options)
    if not (spans or collector.named):
        return curt
    value = _Rewriter(replacer, spans, collector).envelope(value)
    conversation = value["conversation"]
    conversation["title"] = _without_cut_secret(conversation["title"], replacer)
    for kind, count in replacer.counts.items():
        context.note(_NOTICE_CODES[kind], count)
    return structure(value, Envelope)


def redact_label(text: str, options: Options) -> str:
    """For a path or an error, which is shown beside the conversations."""
    replacer, spans = Replacer(options.redact_text, options.allow_text, text), []
    for start, end, kind, _ in scan(text, guesses=False):
        if replacer.add(text[start:end], kind):
            spans.append((start, end, text[start:end]))
    return replacer.replaced(text, spans)


def _link_ids(messages: list[Json]) -> list[str]:
    calls = (m.get(key) for m in messages for key in ("toolCalls", "tool_calls"))
    parts = [*messages, *(c for listed in calls if isinstance(listed, list) for c in listed)]
    ids = (part.get(key) for part in parts if isinstance(part, dict) for key in _ID_KEYS)
    return [id_ for id_ in ids if isinstance(id_, str)]


class _Collector:
    """Gathers the strings of a JSON value, and the values that their keys give away."""

    def __init__(self) -> None:
        self.texts: dict[str, None] = {}
        self.named: dict[tuple[str, str], Kind] = {}
        """By the key and the value."""
        self._is_secret_key: dict[str, bool] = {}

    def visit(self, value: Json, depth: int = 0) -> None:
        if isinstance(value, str):
            self._string(value, depth)
        elif isinstance(value, dict):
            name = value.get("name") or value.get("key") or value.get("Name")
            for key, member in value.items():
                if key not in self._is_secret_key:
                    self.texts[key] = None
                    self._is_secret_key[key] = judging.is_secret_name(key)
                if self._is_secret_key[key]:
                    self._named(key, key, member)
                elif (
                    key in ("value", "Value")
                    and isinstance(name, str)
                    and judging.is_secret_name(name)
                ):
                    self._named(key, name, member)
                if isinstance(member, str | dict | list):
                    self.visit(member, depth=depth)
        elif isinstance(value, list):
            if len(value) > 1 and all(isinstance(item, str) for item in value):
                self._string(" ".join(value), depth)  # It may be the words of a command.
            for item in value:
                self.visit(item, depth=depth)

    def _string(self, text: str, depth: int) -> None:
        if text in self.texts:
            return
        self.texts[text] = None
        if depth < _DEEPEST_JSON_IN_STRINGS and text.lstrip()[:1] in ("{", "[") and '"' in text:
            with suppress(InputError):
                self.visit(loads(text, max_depth=100), depth=depth + 1)
                return
        if "\\n" in text or '\\"' in text:  # JSON that is cut short, or quoted in other text.
            self.texts[
                _ESCAPE.sub(lambda m: {"n": "\n", "r": "", "t": "\t"}.get(m[1], m[1]), text)
            ] = None

    def _named(self, key: str, name: str, member: Json) -> None:
        is_password = bool(re.search("pass|pw|pin", name, re.IGNORECASE))
        for item in member if isinstance(member, list) else [member]:
            if isinstance(item, str) and name.lower().endswith(("authorization", "cookie")):
                self.texts[f"{name}: {item}"] = None
            elif isinstance(item, str) or (type(item) is int and is_password):
                text = str(item)
                if judging.is_credential(text) and not judging.is_label(text, name):
                    self.named[key, text] = "password" if is_password else "secret"

    def learn(self, ids: set[str], options: Options) -> tuple[Replacer, dict[str, list[Span]]]:
        """The secrets, and the strings to change, each with the spans that were found in it."""
        # Scanning all strings at once is much faster than one by one.
        texts = list(self.texts)
        everything = SEPARATOR.join(map(_scannable, texts))
        offsets = [0, *accumulate(len(text) + len(SEPARATOR) for text in texts)]
        replacer = Replacer(options.redact_text, options.allow_text, everything)
        spans: dict[str, list[Span]] = defaultdict(list)
        for start, end, kind, is_guess in scan(everything):
            index = bisect(offsets, start) - 1
            text, offset = texts[index], offsets[index]
            value = text[start - offset : end - offset]
            if not (is_guess and value in ids) and replacer.add(value, kind):
                spans[text].append((start - offset, end - offset, value))
                for line in _LONG_RUN.findall(value) if kind == "private-key" else ():
                    replacer.add(line, kind)
        self.named = {pair: k for pair, k in self.named.items() if replacer.add(pair[1], k)}
        for text in texts if replacer.kinds else ():
            if replacer.may_occur_in(text):
                spans.setdefault(text, [])
        return replacer, spans


_LONG_RUN = re.compile(r"[A-Za-z0-9+/]{40,}")


def _scannable(text: str) -> str:
    """The text at the same length, without images and the separator's character."""
    if "data:image/" in text:
        return IMAGE_URI.sub(
            lambda image: "\n" + "\0" * (len(image[0]) - 2) + "\n", text.replace("\0", " ")
        )
    return text.replace("\0", "\n")


class _Rewriter:
    def __init__(
        self, replacer: Replacer, spans: dict[str, list[Span]], collector: _Collector
    ) -> None:
        self._replacer, self._spans, self._named = replacer, spans, collector.named
        self._done: dict[str, str] = {}

    def envelope(self, value: Json) -> Json:
        conversation = value["conversation"]
        outer = self._members(value, ("curt", "version", "extensions", "conversation"))
        messages = [
            self._members(message, ("role", "kind")) for message in conversation["messages"]
        ]
        inner = self._members(conversation, ("messages",))
        return outer | {"conversation": inner | {"messages": messages}}

    def _members(self, value: Json, fixed: Sequence[str] = ()) -> Json:
        """`fixed` members stay if they have the value that the format gives them."""
        return {
            key if key in _FORMAT_KEYS else self._text(key): (
                member if key in fixed and _is_structural(key, member) else self._value(member, key)
            )
            for key, member in value.items()
        }

    def _value(self, value: Json, key: str) -> Json:
        if isinstance(value, dict):
            return self._members(value)
        if isinstance(value, list):
            return [self._value(item, key) for item in value]
        if self._named and (key, str(value)) in self._named:
            return self._replacer.marker(str(value))
        return self._text(value) if isinstance(value, str) else value

    def _text(self, text: str) -> str:
        if text not in self._spans:
            return text
        if text not in self._done:
            self._done[text] = self._replacer.replaced(text, self._spans[text])
        return self._done[text]


def _is_structural(key: str, member: Json) -> bool:
    if key == "extensions":
        return isinstance(member, list) and all(re.fullmatch(r"[a-z-]+", str(n)) for n in member)
    return key != "kind" or member == "image"


def _without_cut_secret(title: str, replacer: Replacer) -> str:
    """A title that is made of a prompt can end in the first part of a secret."""
    cut = title.removesuffix("…").removesuffix("...")
    for start in range(max(len(cut) - 200, 0), len(cut) - 3 if cut != title else 0):
        if start and cut[start - 1].isalnum():
            continue
        for value in replacer.kinds:
            if value.lower().startswith(cut[start:].lower()):
                return cut[:start] + replacer.marker(value)
    return title
