"""Fill in what the draft requires and the rest of a vCon implies. Valid values stay as they are.

`encoding` and `mediatype` follow from the body, dialog type or file name, and `created_at` is the
earliest time. An attachment defaults to its dialog's start, else `created_at`, and to every
session.
"""

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from mimetypes import MimeTypes

from curtmap.context import Context
from curtmap.formats.vcon.mapping.extras import uuid_for
from curtmap.formats.vcon.security.jose import decode_base64url, encode_base64url
from curtmap.formats.vcon.versions import members, steps
from curtmap.formats.vcon.versions.members import WITH_CONTENT, earliest, numbered, objects
from curtmap.wire.times import date_milliseconds, format_date, parse_date
from curtmap.wire.values import Json
from curtmap.wire.writing import digest

_BINARY_TYPES = ("audio/", "video/", "image/", "application/pdf", "application/octet-stream")
_OTHER_HASH = re.compile(r"(sha)-?(\d{3})[-:](.+)", re.IGNORECASE | re.ASCII)


def bring_to_latest(document: Json, context: Context) -> None:
    """Upgrade and mend a vCon's JSON in place, all but its list of extensions."""
    stated = document.get("vcon")
    steps.upgrade(document)
    if document.get("uuid") in (None, ""):
        document["uuid"] = uuid_for(digest(document))  # The id that reading it gives.
        context.note("parametersFilled", name="uuid")
    _mend_values(document, context)
    # Every step applies, as real files misstate their version.
    for step in steps.STEPS:
        if step.restructure:
            is_older = stated is None or steps.is_before(stated, step.version)
            step.restructure(document, is_older, context)
    _fill_required(document, context)
    document["vcon"] = steps.latest()


def _mend_values(document: Json, context: Context) -> None:
    """Respell, in place, the values that can be read but are not in the draft's form."""
    for member in members.walk(document):
        if not member.is_core or member.name in ("body", "contributors"):
            continue
        value = member.value
        if value is None or (member.name in ("redacted_from", "amended_from") and not value):
            del member.owner[member.name]
        elif isinstance(value, str) and (mended := _mended(member)) != value:
            member.owner[member.name] = mended
        else:
            continue
        context.note("parametersUpgraded", name=member.label)
    for place in WITH_CONTENT:
        for item in objects(document, place):
            _mend_content(item, place, context)
    for dialog in objects(document, "dialog"):
        kind = dialog.get("type")
        if kind in ("audio", "video") and str(dialog.get("mediatype")).startswith(kind):
            dialog["type"] = "recording"
            context.note("parametersUpgraded", name="dialog.type")


def _mended(member: members.Member) -> Json:
    text = member.value
    if member.rule.get("format") == "date-time" and not members.is_date(text):
        return _mended_date(text)
    if member.name == "content_hash" and not members.is_hash(text):
        return _mended_hash(text)
    if member.name == "encoding" and text.lower() in member.rule["examples"]:
        return text.lower()
    return text


def _mended_date(text: str) -> str:
    """The same time in RFC 3339, with its offset and fraction. With no zone it is UTC."""
    time = parse_date(text)
    if time is None:
        return text
    if members.is_date(zoned := text.upper().replace(" ", "T") + "Z"):
        return zoned
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        try:
            moment = parse(text.upper())
        except (ValueError, OverflowError):
            continue
        date = moment.replace(tzinfo=moment.tzinfo or UTC).isoformat().replace("+00:00", "Z")
        if members.is_date(date):
            return date
    return text if date_milliseconds(time) is None else format_date(time)


def _mended_hash(text: str) -> str:
    """The same SHA-2 digest, if it is only padded, in hexadecimal or labelled otherwise."""
    match = _OTHER_HASH.fullmatch(text)
    if not match:
        return text
    bits, written = int(match[2]), match[3]
    is_hex = len(written) == bits // 4 and re.fullmatch(r"[0-9a-fA-F]+", written)
    data = bytes.fromhex(written) if is_hex else decode_base64url(written)
    return f"sha{bits}-{encode_base64url(data)}" if data and len(data) == bits // 8 else text


def _mend_content(item: Json, place: str, context: Context) -> None:
    if item.get("body", "") is None and item.get("encoding") != "json":
        del item["body"]
        context.note("parametersUpgraded", name=f"{place}.body")
    if item.get("body", "") == "":
        return
    body, stated = item["body"], item.get("encoding")
    encoding = _encoding(item, place)
    if encoding != stated:
        item["encoding"] = encoding
        code = "parametersFilled" if stated is None else "parametersUpgraded"
        context.note(code, name=f"{place}.encoding")
    needs_respelling = encoding == "base64url" and not members.is_base64url(str(body))
    if needs_respelling and (data := decode_base64url(body)):
        item["body"] = encode_base64url(data)
        context.note("parametersUpgraded", name=f"{place}.body")
    if place != "analysis":
        _fill(item, f"{place}.mediatype", _mediatype(item, place), context)


def _encoding(item: Json, place: str) -> Json:
    """The encoding that the body is in, or the stated one if that cannot be told."""
    body, stated = item["body"], item.get("encoding")
    if not isinstance(body, str):
        return "json" if stated in (None, "none") else stated
    is_binary = str(item.get("mediatype")).startswith(_BINARY_TYPES) or (
        place == "dialog" and item.get("type") == "recording"
    )
    if stated == "base64" or (stated is None and is_binary):
        return "base64url" if decode_base64url(body) else stated
    return "none" if stated is None else stated


def _mediatype(item: Json, place: str) -> str | None:
    if item.get("encoding") == "json":
        return "application/json"
    if place == "dialog" and item.get("type") == "text":
        return "text/plain"
    if isinstance(filename := item.get("filename"), str):
        # A table of its own gives the same answer on every machine.
        by_name, compression = MimeTypes().guess_type(f"./{filename}")
        if by_name and not compression:
            return by_name
    return "text/plain" if item.get("encoding") == "none" else None


def _fill(item: Json, label: str, value: Json, context: Context) -> None:
    name = label.rpartition(".")[2]
    if name not in item and value is not None:
        item[name] = value
        context.note("parametersFilled", name=label)


def _fill_required(document: Json, context: Context) -> None:
    """Add, in place, the required parameters that follow from others."""
    times = [item.get("start") for item in objects(document, "dialog", "sessions", "attachments")]
    times += [event.get("time") for event in objects(document, "events")]
    created = earliest(times) or earliest([document.get("updated_at")])
    _fill(document, "created_at", created, context)
    if isinstance(document.get("redacted_from"), dict):
        _fill(document["redacted_from"], "redacted_from.type", "UNSPECIFIED", context)
    dialogs = dict(numbered(document, "dialog"))
    sessions = [number for number, _ in numbered(document, "sessions")]
    for attachment in objects(document, "attachments"):
        index = attachment.get("dialog")
        of_dialog = dialogs.get(index, {}).get("start") if type(index) is int else None
        start = earliest([of_dialog]) or earliest([document.get("created_at")])
        _fill(attachment, "attachments.start", start, context)
        if len(objects(document, "parties")) == 1:
            _fill(attachment, "attachments.party", 0, context)
        if "dialog" not in attachment and sessions:
            every = sessions[0] if len(sessions) == 1 else list(sessions)
            _fill(attachment, "attachments.session", every, context)


def declare_extensions(document: Json, context: Context) -> None:
    """List, in place, the critical extensions and those that the vCon's parameters belong to."""
    declared, critical = document.get("extensions", []), document.get("critical", [])
    if not isinstance(declared, list) or not isinstance(critical, list):
        return
    needed = [name for name in critical if isinstance(name, str)]
    if not declared:
        needed += [_extension(member) for member in members.walk(document) if not member.is_core]
    if added := [name for name in dict.fromkeys(needed) if name not in declared]:
        document["extensions"] = declared + added
        context.note("parametersFilled", name="extensions")


def _extension(member: members.Member) -> str:
    # Many programs have a `meta` of their own, which has nothing to do with agents.
    is_of_agent = isinstance(member.value, dict) and "agent_session" in member.value
    if member.name == "meta" and not is_of_agent:
        return members.LEGACY_EXTENSION
    return str(member.rule.get("x-extension", members.LEGACY_EXTENSION))
