"""The step that removes secrets and personal values from every string of a conversation.

All values are collected first, since a model repeats a password without its name.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from hashlib import sha256

from curtmap.context import Context
from curtmap.conversation.naming import SHARED_SUFFIX
from curtmap.options import Options
from curtmap.sharing.redact.collect import Collector
from curtmap.sharing.redact.replace import Replacer, Span
from curtmap.sharing.redact.rules import Kind
from curtmap.sharing.redact.scan import scan
from curtmap.sharing.redact.views import JSON_ESCAPE, Decoded
from curtmap.sharing.redact.words import FORMAT_KEYS
from curtmap.wire.hooks import structure, unstructure
from curtmap.wire.values import Json
from curtmap.wire.writing import dumps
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
_JSON_STRING_OR_NUMBER = re.compile(r'"(?P<string>(?:[^"\\]++|\\.)*+)"|-?\d[\d.eE+-]*')
_COLON = re.compile(r"\s*:")


def redact(curt: Envelope, context: Context) -> Envelope:
    value = unstructure(curt)
    original = value["conversation"]
    collector = Collector()
    collector.visit(value)
    ids = {original["id"], *_link_ids(original["messages"])}
    replacer = collector.find_secrets(ids, context.options)
    if not (collector.spans or collector.named):
        return curt
    value = _Rewriter(replacer, collector).envelope(value)
    conversation = value["conversation"]
    conversation["title"] = _without_cut_secret(conversation["title"], replacer)
    for key in ("id", "leaderId"):
        if conversation.get(key) != original.get(key):
            conversation[key] = _substitute_id(original[key])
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


def _substitute_id(id_: str) -> str:
    """With markers in them, two ids could be equal, and one copy would replace the other."""
    original = id_.removesuffix(SHARED_SUFFIX).encode(errors="surrogatepass")
    return f"conv_{sha256(original).hexdigest()[:12]}"


class _Rewriter:
    """Copies a JSON value, with markers in place of the secrets that were collected."""

    def __init__(self, replacer: Replacer, collector: Collector) -> None:
        self._replacer, self._json_texts = replacer, collector.json_texts
        self._spans, self._named = collector.spans, collector.named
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
        copy = {}
        for key, member in value.items():
            name = key if key in FORMAT_KEYS else self._text(key)
            stays = key in fixed and _is_structural(key, member)
            copy[name] = member if stays else self._value(member, key)
        return copy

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
            self._done[text] = self._replaced(text, self._spans[text])
        return self._done[text]

    def _replaced(self, text: str, spans: list[Span]) -> str:
        if text in self._json_texts:
            return self._json_text(text, spans)
        return self._replacer.replaced(text, spans)

    def _json_text(self, text: str, spans: list[Span]) -> str:
        """Redact each string and number apart, so that the JSON stays valid."""
        tokens = list(_JSON_STRING_OR_NUMBER.finditer(text))
        spans_of = _spans_by_token(tokens, [*spans, *self._replacer.own_spans(text)])
        pieces, copied, key = [], 0, ""
        for index, token in enumerate(tokens):
            content = Decoded(text[slice(*_content_span(token))], JSON_ESCAPE)
            if _COLON.match(text, token.end()):
                key = content.text
            redacted = self._json_token(content, key, spans_of.get(index, []))
            if redacted != content.text:
                pieces += [text[copied : token.start()], dumps(redacted)]
                copied = token.end()
        return "".join([*pieces, text[copied:]])

    def _json_token(self, content: Decoded, key: str, spans: list[Span]) -> str:
        text = content.text
        if (key, text) in self._named:
            return self._replacer.marker(text)
        found = [(content.position_of(a), content.position_of(b), value) for a, b, value in spans]
        return self._replaced(text, [*self._spans.get(text, ()), *found])


def _content_span(token: re.Match[str]) -> tuple[int, int]:
    """Where a number is, or a string without its quotes."""
    return token.span(token.lastgroup or 0)


def _spans_by_token(tokens: list[re.Match[str]], spans: list[Span]) -> dict[int, list[Span]]:
    """For the index of each token, the parts of the spans within it, counted from its start."""
    bounds = list(map(_content_span, tokens))
    starts, ends = [start for start, _ in bounds], [end for _, end in bounds]
    within: dict[int, list[Span]] = defaultdict(list)
    for start, end, value in spans:
        for index in range(bisect_right(ends, start), bisect_left(starts, end)):
            first, last = bounds[index]
            within[index].append((max(start, first) - first, min(end, last) - first, value))
    return within


def _is_structural(key: str, member: Json) -> bool:
    if key == "extensions":
        return isinstance(member, list) and all(re.fullmatch(r"[a-z-]+", str(n)) for n in member)
    return key != "kind" or member == "image"


def _without_cut_secret(title: str, replacer: Replacer) -> str:
    """A title that is made of a prompt can end in the first part of a secret."""
    cut = title.removesuffix("…").removesuffix("...")
    if cut == title:
        return title
    for start in range(max(len(cut) - 200, 0), len(cut) - 3):
        if start and cut[start - 1].isalnum():
            continue
        for value in replacer.kinds:
            if value.lower().startswith(cut[start:].lower()):
                return cut[:start] + replacer.marker(value)
    return title
