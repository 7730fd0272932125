"""Copy the values of a vCon with markers, through bodies, mails, JSON texts and base64."""

import email
import re
from collections import defaultdict
from contextlib import suppress
from email.errors import MessageError
from email.header import decode_header, make_header
from email.message import Message
from email.utils import getaddresses
from functools import cache

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.vcon.redaction.markers import KEY_PRESSES, MARKER, Markers, Place
from curtmap.formats.vcon.security.jose import decode_base64url, encode_base64url
from curtmap.formats.vcon.versions.members import is_date, vcon_schema
from curtmap.sharing.redact import filter
from curtmap.sharing.redact.rules import CARD_CODE
from curtmap.wire.reading import loads
from curtmap.wire.values import Json
from curtmap.wire.writing import dumps

_WORD_KEYS = ("word", "punctuated_word", "text", "content", "value", "token", "w")
_SPEAKER_KEYS = ("speaker", "speaker_name", "speakerName", "customer_name", "agent_name")
_ADDRESS_HEADERS = ("from", "to", "cc", "bcc", "reply-to", "sender")
_TEXTUAL = re.compile(r"text/(?!rtf)|.*(?:json|xml|yaml|jsonl|sdp|subrip|urlencoded)$|message/")
_CONTROL = re.compile(r"[\0-\x08\x0e-\x1a\x1c-\x1f]")
_BASE64 = re.compile(r"[\w+/-]{8,}(?:\r?\n[\w+/-]+)*={0,2}\s*", re.ASCII)
_URL = re.compile(r"(?:https?|s3|gs|s?ftp|file)://\S+", re.IGNORECASE)
_POSTCODE = re.compile("zip|post", re.IGNORECASE)
_CARD_CODE_KEY = re.compile(f"(?:{CARD_CODE}|csc)$", re.IGNORECASE)
_CARD_LENGTH = 19
_LONGEST_ID = 200
_ROLE = re.compile(
    r"(?:(?:user|assistant|system|tool|agent|customer|caller|callee|bot|ai|ivr|human|client|support"
    r"|speaker|spk|party|participant|channel|unknown|anonymous|[a-z])(?![a-z])|[\W\d_])*",
    re.IGNORECASE,
)


def is_only_a_role(name: str) -> bool:
    """Whether a name, such as `Agent 2`, identifies nobody."""
    return bool(_ROLE.fullmatch(name)) and sum(map(str.isdigit, name)) < 4


def _schema_properties() -> list[tuple[str, Json]]:
    schema = vcon_schema()
    owners = (schema, *schema["$defs"].values())
    return [item for owner in owners for item in owner.get("properties", {}).items()]


@cache
def _vocabulary() -> frozenset[str]:
    """Return the draft's names and tokens, which must stay even if a party is called so."""
    rules = _schema_properties()
    return frozenset(word for name, rule in rules for word in (name, *rule.get("examples", ())))


@cache
def _index_keys() -> frozenset[str]:
    return frozenset(name for name, rule in _schema_properties() if "x-indexes" in rule)


class Copier:
    def __init__(self, markers: Markers, context: Context) -> None:
        self._markers, self._context = markers, context
        self._spread: dict[tuple[int, str | int], list[Place]] = defaultdict(list)

    def value(self, value: Json, key: str = "", spread: list[Place] | None = None) -> Json:
        if isinstance(value, dict):
            is_content = "body" in value and ("encoding" in value or "mediatype" in value)
            return self.content(value) if is_content else self._members(value)
        if isinstance(value, list):
            digits = "" if key in _index_keys() else _split_number(value)
            if digits and (masked := self._number(digits, key)) != digits:
                return [masked] * len(value)
            self._read_as_one_text(value)
            return [self._member(value, index, key) for index in range(len(value))]
        if isinstance(value, str):
            return self._string(value, key, spread or [])
        is_whole = type(value) is int or (type(value) is float and value < 1e19 and value % 1 == 0)
        if is_whole and _may_be_sensitive(value, key):
            digits = str(int(value))
            masked = self._number(digits, key)
            return value if masked == digits else masked
        return value

    def _number(self, digits: str, key: str) -> str:
        return self._string(digits, key if _names_a_code(key) else "", [])

    def content(self, holder: Json) -> Json:
        """Copy a dialog, an analysis or an attachment, without content that is not inline text."""
        held = {n: v for n, v in holder.items() if n not in ("body", "url", "content_hash")}
        header = Message()
        header["Content-Type"] = " ".join(str(holder.get("mediatype") or "text/plain").split())
        is_media = holder.get("type") == "recording" and not holder.get("mediatype")
        body = None if is_media else self._body(holder, header)
        if body is None and (holder.get("body") is not None or holder.get("url")):
            self._context.note("contentRedacted")
            held = {n: v for n, v in held.items() if n not in ("encoding", "filename")}
        copy = self._members(held)
        if "/" in str(holder.get("mediatype")):
            copy["mediatype"] = _plain_type(header, is_utf8=bool(header.get_content_charset()))
        return copy if body is None else copy | {"body": body}

    def _members(self, members: Json) -> Json:
        names = filter.named_by_siblings(members)
        copy = {}
        for key in members:
            shown = key if key in _vocabulary() else self._markers.masked(key)
            copy[shown] = self._member(members, key, names.get(key, key))
        return copy

    def _member(self, owner: Json, at: str | int, key: str) -> Json:
        return self.value(owner[at], key, self._spread.pop((id(owner), at), None))

    def _read_as_one_text(self, items: list[Json]) -> None:
        """Find what is spread over the items of an array, as over a transcript's words."""
        columns: dict[str, list[tuple[Json, str | int]]] = defaultdict(list)
        for index, item in enumerate(items):
            if isinstance(item, dict) and isinstance(item.get("alternatives"), list):
                item = next(iter(item["alternatives"]), None)
            if isinstance(item, str):
                columns[""].append((items, index))
            elif isinstance(item, list) and item and isinstance(item[0], str):
                columns["0"].append((item, 0))
            elif isinstance(item, dict):
                for key in _WORD_KEYS:
                    if isinstance(item.get(key), str):
                        columns[key].append((item, key))
        for cells in columns.values():
            for index, place in self._markers.across([owner[at] for owner, at in cells]):
                owner, at = cells[index]
                self._spread[id(owner), at].append(place)

    def _string(self, text: str, key: str, spread: list[Place]) -> str:
        markers = self._markers
        is_token = key in ("type", "encoding", "disposition") and text in _vocabulary()
        if is_token or is_date(text) or MARKER.fullmatch(text):
            return text
        if key == "button":  # Key presses spell PINs, which no rule could tell.
            return markers.marker(KEY_PRESSES, "secret")
        if _CARD_CODE_KEY.search(key) and text.strip().isdigit():
            return markers.marker(text, "card")
        if key in _SPEAKER_KEYS and not is_only_a_role(text):
            markers.known.setdefault(text, "name")
        is_named = filter.is_secret_name(key) and filter.is_credential(text)
        if is_named and not filter.is_label(text, key):
            markers.known.setdefault(text, "secret")
            return markers.marker(text, "secret")
        if _URL.fullmatch(text) and "schema" not in key:
            return markers.marker(text, "media")
        return self._text(text, spread)

    def _text(self, text: str, spread: list[Place]) -> str:
        if text.lstrip()[:1] in ("{", "[", '"'):
            with suppress(InputError):
                value = loads(text, max_depth=100)
                masked, compact = dumps(self.value(value)), dumps(value)
                # A repeated key hides a value from the parser, but not from a reader.
                is_same = masked == compact and text.count(":") == compact.count(":")
                return text if is_same else masked
        if _BASE64.fullmatch(text) and (data := decode_base64url(text.strip())):
            inner = _as_text(data, "utf-8")
            is_binary = inner is None and len(text) > _LONGEST_ID
            if is_binary or (inner and self._text(inner, []) != inner):
                return self._markers.marker(text, "media" if is_binary else "secret")
        return self._markers.masked(text, spread)

    def _body(self, holder: Json, header: Message) -> Json:
        """Return the masked body, or None if it cannot be read as text."""
        body, encoding = holder.get("body"), holder.get("encoding") or "none"
        kind = header.get_content_type()
        is_mail = kind.startswith("multipart/") or kind == "message/rfc822"
        if not isinstance(body, str):
            return None if kind.startswith(("audio", "video", "image")) else self.value(body)
        if encoding not in ("none", "json", "base64url") or not (is_mail or _TEXTUAL.match(kind)):
            return None
        is_encoded = encoding == "base64url"
        data = decode_base64url(body) if is_encoded else body.encode(errors="replace")
        if data is None:
            return None
        if is_mail:
            text = self._mail(data, header)
        else:
            text = _as_text(data, header.get_content_charset("utf-8")) if is_encoded else body
            text = text and self._text(text, [])
        return encode_base64url(text.encode(errors="replace")) if text and is_encoded else text

    def _mail(self, data: bytes, header: Message) -> str | None:
        with suppress(ValueError, LookupError, MessageError, RecursionError):
            if header.get_content_maintype() == "message":
                return self._entity(email.message_from_bytes(data))
            opening = f"Content-Type: {header['Content-Type']}\r\n\r\n"
            mail = email.message_from_bytes(opening.encode() + data)
            return self._payload(mail) if mail.is_multipart() else None
        return None

    def _entity(self, part: Message) -> str:
        """Write a mail or a part of one, with decoded headers and in UTF-8."""
        lines = []
        for name, raw in part.raw_items():
            if name.lower() not in ("content-type", "content-transfer-encoding"):
                text = raw.encode(errors="surrogateescape").decode(errors="replace")
                value = " ".join(text.split())
                with suppress(ValueError, LookupError, MessageError):
                    value = " ".join(str(make_header(decode_header(value))).split())
                for person, _ in getaddresses([value]) if name.lower() in _ADDRESS_HEADERS else ():
                    if not is_only_a_role(person):
                        self._markers.known.setdefault(person, "name")
                lines.append(self._markers.masked(f"{name}: {value}"))
        lines += [f"Content-Type: {_plain_type(part, is_utf8=True)}"]
        return "\r\n".join([*lines, "Content-Transfer-Encoding: 8bit", "", self._payload(part)])

    def _payload(self, part: Message) -> str:
        payload: Json = part.get_payload() if part.is_multipart() else part.get_payload(decode=True)
        if part.is_multipart():
            entities = [self._entity(inner) for inner in payload]
            if part.get_content_maintype() == "message":
                return "\r\n".join(entities)
            boundary = f"--{part.get_boundary()}"
            return "".join(f"{boundary}\r\n{e}\r\n" for e in entities) + f"{boundary}--\r\n"
        text = _as_text(payload or b"", part.get_content_charset("utf-8"))
        if text is None or not _TEXTUAL.match(part.get_content_type()):
            self._context.note("contentRedacted")
            return ""
        return self._text(text, [])


def _names_a_code(key: str) -> bool:
    return bool(filter.NAME_OF_A_PASSWORD.search(key) or _CARD_CODE_KEY.search(key))


def _split_number(items: list[Json]) -> str:
    """Join an array of single digits, or of groups of four. Return "" for any other array."""
    if len(items) > _CARD_LENGTH or not all(type(item) in (int, str) for item in items):
        return ""
    groups = list(map(str, items))
    is_grouped = set(map(len, groups)) in ({1}, {4}) and all(map(str.isdigit, groups))
    return "".join(groups) if is_grouped else ""


def _may_be_sensitive(number: float, key: str) -> bool:
    """Whether a number is more than a count, an index or a time."""
    if number <= 999_999:
        return _names_a_code(key) or bool(_POSTCODE.search(key))
    is_measure = key in _vocabulary() - {"tel", "body", "party", "parties"}
    return not (is_measure or key.endswith(("stamp", "At", "_at", "okens")))


def _plain_type(header: Message, *, is_utf8: bool) -> str:
    """Return a media type without parameters such as a file's name."""
    kind, boundary = header.get_content_type(), header.get_boundary()
    if boundary:
        return f'{kind}; boundary="{boundary}"'
    return f"{kind}; charset=utf-8" if is_utf8 and _TEXTUAL.match(kind) else kind


def _as_text(data: bytes, charset: str) -> str | None:
    with suppress(ValueError, LookupError):
        text = data.decode(charset).removeprefix("\ufeff")
        return None if _CONTROL.search(text) else text
    return None
