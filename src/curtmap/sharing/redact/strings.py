"""The step that removes secrets and personal values from every string of a conversation.

All values are collected first, since a model repeats a password without its name.
"""

import re
from base64 import b64decode
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from hashlib import sha256
from itertools import filterfalse, islice

from curtmap.context import Context, tally_of
from curtmap.conversation.fields import IMAGE_URI
from curtmap.conversation.naming import SHARED_SUFFIX, UUID
from curtmap.errors import InputError
from curtmap.options import Options
from curtmap.sharing.redact import filter
from curtmap.sharing.redact.numbers import find_numbers
from curtmap.sharing.redact.people import find_personal, stated_in
from curtmap.sharing.redact.replace import Replacer, Rewriter, Span, without_cut_secret
from curtmap.sharing.redact.rules import FORMAT_KEYS, Kind
from curtmap.sharing.redact.scan import SEPARATOR, Finding, scan
from curtmap.sharing.redact.views import COLOUR_CODE, LOOSE_ESCAPE, Decoded, Joined
from curtmap.wire.reading import loads
from curtmap.wire.values import Json

NOTICE_CODES: dict[Kind, str] = {
    "api-key": "keysRedacted",
    "password": "passwordsRedacted",
    "private-key": "privateKeysRedacted",
    "secret": "secretsRedacted",
    "email": "emailsRedacted",
    "user": "userNamesRedacted",
    "text": "ownTextRedacted",
    "card": "accountNumbersRedacted",
    "iban": "accountNumbersRedacted",
    "ssn": "accountNumbersRedacted",
    "phone": "personalValuesRedacted",
    "ip": "personalValuesRedacted",
    "name": "personalValuesRedacted",
    "address": "personalValuesRedacted",
}
_ID_KEYS = ("id", "toolCallId", "tool_call_id", "leaderId", "agentId", "leaderToolCallId")

_MOST_DECODINGS = 5
_SMALLEST_ACCOUNT = 10**8
# No rule can match such a string, and a conversation has hundreds.
_PLAIN_ID = re.compile(rf"{UUID.pattern}(?:-\d{{1,6}})?")
_LINE_OF_A_KEY = re.compile(r"[A-Za-z0-9+/]{40,}")
_GLUED_TEXT = re.compile(r"(?:(?<==)|(?=[_.-]))[^\s\0\"')]{6,400}")
_LONGEST_GLUED_PREFIX = 12
# An attached file: a string that is nothing but base64, or the data of a URI that is no image.
_WHOLE_BASE64 = re.compile(r"([A-Za-z0-9+/]{16,}+=*)")
_FILE_URI = re.compile(r"data:(?!image/)[^,\s]{0,200};base64,([A-Za-z0-9+/]++=*)")


def find_spans(
    texts: Sequence[str],
    options: Options,
    known: Mapping[str, str] = {},
    own_found: set[str] | None = None,
) -> list[list[Finding]]:
    """Find what is sensitive in each text, in order and without overlaps.

    `known` gives the kinds of stated values. A `name` is also found by each of its words, and a
    `phone` by its digits. The texts of `--redact-text` that occur are added to `own_found`.
    """
    collector = Collector()
    for text in texts:
        collector.visit(text)
    replacer = collector.find_secrets(set(), options, known)
    if own_found is not None:
        own_found |= collector.own_found
    found = (replacer.spans_in(text, collector.spans.get(text, ())) for text in texts)
    return [[Finding(a, b, replacer.kinds[value]) for a, b, value in spans] for spans in found]


def redact(value: Json, context: Context, withheld: Json) -> Json:
    """Return a redacted copy of an envelope. What is `withheld` can show what is a secret in it."""
    original = value["conversation"]
    collector = Collector()
    collector.visit(value)
    collector.visit(withheld)
    ids = {original["id"], *_link_ids(original["messages"])}
    parties = {"parties": tally_of(context).parties}
    known = stated_in([value, parties, withheld]) if context.options.redact_personal else {}
    replacer = collector.find_secrets(ids, context.options, known)
    removed = tally_of(context).removed
    removed.own_texts |= collector.own_found
    if not (collector.spans or collector.named):
        return value
    rewriter = Rewriter(replacer, collector.spans, collector.named, collector.json_texts)
    value = rewriter.envelope(value)
    conversation = value["conversation"]
    conversation["title"] = without_cut_secret(conversation["title"], replacer)
    for key in ("id", "leaderId"):
        if conversation.get(key) != original.get(key):
            conversation[key] = _substitute_id(original[key])
    for secret, marker in replacer.markers.items():
        removed.add(marker, replacer.kinds[secret], secret)
    for kind, count in replacer.counts.items():
        context.note(NOTICE_CODES[kind], count)
    return value


def redact_label(text: str, options: Options) -> str:
    """Redact a path or an error, which is shown beside the conversations."""
    replacer, spans = Replacer(options.redact_text, options.allow_text, text), []
    secrets = (finding[:3] for finding in scan(text, guesses=False))
    for start, end, kind in (*secrets, *find_personal(text, {}, options.redact_personal)):
        if replacer.add(text[start:end], kind):
            spans.append((start, end, text[start:end]))
    return replacer.replaced(text, spans)


def _link_ids(messages: list[Json]) -> list[str]:
    calls = (m.get(key) for m in messages for key in ("toolCalls", "tool_calls"))
    parts = [*messages, *(c for listed in calls if isinstance(listed, list) for c in listed)]
    ids = (part.get(key) for part in parts if isinstance(part, dict) for key in _ID_KEYS)
    return [id_ for id_ in ids if isinstance(id_, str)]


def _substitute_id(id_: str) -> str:
    """Make an id for one with a secret. With markers, two conversations' ids could be equal."""
    original = id_.removesuffix(SHARED_SUFFIX).encode(errors="surrogatepass")
    return f"conv_{sha256(original).hexdigest()[:12]}"


class Collector:
    """Gathers the strings of a JSON value with `visit`, for `find_secrets` to search."""

    def __init__(self) -> None:
        self.json_texts: set[str] = set()
        """The strings that are themselves JSON."""
        self.named: dict[tuple[str, str], Kind] = {}
        """The values that their keys give away, by key and value."""
        self.spans: dict[str, list[Span]] = {}
        """The strings that may have to change, each with the secrets that were found in it."""
        self.own_found: set[str] = set()
        """The texts of `--redact-text` that occur."""
        self._texts: dict[str, None] = {}
        self._long_numbers: dict[tuple[str, str], None] = {}
        self._coloured: set[str] = set()
        self._encoded: list[tuple[re.Match[str], str]] = []
        self._views: dict[str, list[Decoded | Joined]] = defaultdict(list)

    def visit(self, value: Json, depth: int = 0) -> None:
        """Gather a value's strings. `depth` counts how often a string was decoded to reach it."""
        if isinstance(value, str):
            self._visit_string(value, depth)
        elif isinstance(value, dict):
            self._visit_object(value, depth)
        elif isinstance(value, list):
            if len(value) > 1 and all(isinstance(item, str) for item in value):
                command = " ".join(value)  # It may be the words of one.
                self._views[command].append(Joined(value, " "))
                self._visit_string(command, depth)
            for item in value:
                self.visit(item, depth)

    def find_secrets(
        self, ids: set[str], options: Options, known: Mapping[str, str] = {}
    ) -> Replacer:
        """Fill `spans`, and return a replacer that knows the secrets. `ids` may look random."""
        # Scanning all strings at once is much faster than one by one.
        texts = list(self._texts)
        everything, joined = SEPARATOR.join(map(self._scannable, texts)), Joined(texts, SEPARATOR)
        replacer = Replacer(options.redact_text, options.allow_text, everything)
        self.own_found = replacer.own_texts_in(everything)
        self._mark_secrets(list(filterfalse(_PLAIN_ID.fullmatch, texts)), ids, replacer)
        for start, end, kind in find_personal(everything, known, options.redact_personal):
            for text, first, last in joined.sources(start, end):
                # These are found at each place. Spreading would hit 10.0.0.12 for 10.0.0.1.
                if replacer.add(text[first:last], kind, spread=kind in ("card", "iban", "ssn")):
                    self._mark(text, (first, last, text[first:last]))
        for key, digits in self._long_numbers:
            for _, _, kind in find_numbers(f"{key}: {digits}", options.redact_personal):
                self.named[key, digits] = kind
        for value, kind in _secrets_glued_to_images(texts):
            replacer.add(value, kind)
        self.named = {
            (key, value): kind
            for (key, value), kind in self.named.items()
            if replacer.add(value, kind)
        }
        for file, text in self._encoded:  # One secret takes the whole file with it.
            for _, _, value in islice(replacer.spans_in(text, self.spans.get(text, ())), 1):
                self._mark(file.string, (*file.span(1), value))
        if replacer.kinds:
            for text in texts:
                if text in self.json_texts or replacer.may_occur_in(text):
                    self.spans.setdefault(text, [])
        return replacer

    def _mark_secrets(self, texts: list[str], ids: set[str], replacer: Replacer) -> None:
        joined = Joined(texts, SEPARATOR)
        for start, end, kind, is_guess in scan(SEPARATOR.join(map(self._scannable, texts))):
            for text, first, last in joined.sources(start, end):
                value = text[first:last]
                if not (is_guess and value in ids) and replacer.add(value, kind):
                    self._mark(text, (first, last, value))
                    for line in _LINE_OF_A_KEY.findall(value) if kind == "private-key" else ():
                        replacer.add(line, kind)

    def _mark(self, text: str, span: Span) -> None:
        """Record a secret in a text, and in the texts of which that is a view."""
        self.spans.setdefault(text, []).append(span)
        start, end, value = span
        for view in self._views.get(text, ()):
            for source, first, last in view.sources(start, end):
                self._mark(source, (first, last, value))

    def _visit_object(self, members: dict[str, Json], depth: int) -> None:
        for key, name in filter.named_by_siblings(members).items():
            self._add_named(key, name, members[key])
        for key, member in members.items():
            self._texts[key] = None
            if filter.is_secret_name(key):
                self._add_named(key, key, member)
            if type(member) is not int:
                self.visit(member, depth)
            elif member >= _SMALLEST_ACCOUNT and key not in FORMAT_KEYS:
                self._long_numbers[key, str(member)] = None

    def _visit_string(self, text: str, depth: int) -> None:
        if text in self._texts:
            return
        self._texts[text] = None
        if depth == _MOST_DECODINGS:
            return
        if text.lstrip()[:1] in ("{", "[") and '"' in text:
            with suppress(InputError):
                self.visit(loads(text, max_depth=100), depth + 1)
                self.json_texts.add(text)
                return
        self._visit_files(text, depth)
        if "\x1b" in text and COLOUR_CODE.search(text):
            self._coloured.add(text)
            self._visit_view(text, COLOUR_CODE, depth)
        elif "\\" in text and ("\\n" in text or '\\"' in text or "\\u001b" in text):
            self._visit_view(text, LOOSE_ESCAPE, depth)

    def _visit_files(self, text: str, depth: int) -> None:
        files = _FILE_URI.finditer(text) if ";base64," in text else [_WHOLE_BASE64.fullmatch(text)]
        for file in (file for file in files if file):
            with suppress(ValueError):  # It is not base64, or not text.
                self._encoded.append((file, content := b64decode(file[1]).decode()))
                self._visit_string(content, depth + 1)

    def _visit_view(self, text: str, codes: re.Pattern[str], depth: int) -> None:
        view = Decoded(text, codes)
        if view.text != text:
            self._views[view.text].append(view)
            self._visit_string(view.text, depth + 1)

    def _add_named(self, key: str, name: str, member: Json) -> None:
        """Take the member under `key` for a secret, since `name` is that of a credential."""
        if isinstance(member, dict):  # As in Terraform's {"db_password": {"value": ...}}
            key, member = "value", member.get("value")
        if member is None:
            return
        is_password = bool(filter.NAME_OF_A_PASSWORD.search(name))
        for item in member if isinstance(member, list) else [member]:
            if isinstance(item, str) and name.lower().endswith(("authorization", "cookie")):
                header = f"{name}: {item}"  # Only a part is secret, which the rules can tell.
                self._texts[header] = None
            elif isinstance(item, str) or (type(item) is int and is_password):
                text = str(item)
                if filter.is_credential(text) and not filter.is_label(text, name):
                    self.named[key, text] = "password" if is_password else "secret"

    def _scannable(self, text: str) -> str:
        """The text at the same length, without images and the separator's character."""
        if text in self._coloured:
            return "\0" * len(text)  # Its view without colour codes is scanned instead.
        text = text.replace("\0", "\n")
        if "data:image/" in text:
            return IMAGE_URI.sub(lambda image: "\n" + "\0" * (len(image[0]) - 2) + "\n", text)
        return text


def _secrets_glued_to_images(texts: list[str]) -> Iterator[tuple[str, Kind]]:
    """Find secrets right after an image, where they pass for its data, by trying each ending."""
    endings = SEPARATOR.join(
        text[image.end() - length : glued.end()]
        for text in texts
        if "data:image/" in text
        for image in IMAGE_URI.finditer(text)
        if (glued := _GLUED_TEXT.match(text, image.end()))
        for length in range(1, _LONGEST_GLUED_PREFIX + 1)
    )
    for start, end, kind, _ in scan(endings, guesses=False) if endings else ():
        yield endings[start:end], kind
