"""Errors that name the way out, for files that people take for something that curtmap reads."""

import re

from curtmap.errors import InputError, UnsupportedError
from curtmap.inputs.probe import Probe
from curtmap.wire.values import Json

_UNPACK = "unpack it, and name the folder"
# Where a container's signature is, what it is, and the way out.
_CONTAINERS = [
    (257, b"ustar", "a tar archive", "unpack it with `tar -xf FILE`, and name the folder"),
    (0, b"\xfd7zXZ\0", "an xz file", _UNPACK),
    (0, b"BZh9", "a bzip2 file", _UNPACK),
    (0, b"\x28\xb5\x2f\xfd", "a Zstandard file of an unknown program", "unpack it with `zstd -d`"),
    (0, b"SQLite format 3\0", "a database of an unknown program", "export its conversations"),
    (0, b"7z\xbc\xaf", "a 7z archive", _UNPACK),
    (0, b"Rar!\x1a", "a RAR archive", _UNPACK),
]
_MESSAGE_LIST = r'"(messages|conversations)"\s*:\s*\[\s*\{\s*"(role|from|content)"'


def of_other_container(probe: Probe) -> InputError | None:
    for offset, magic, kind, advice in _CONTAINERS:
        if probe.head.startswith(magic, offset):
            return UnsupportedError(f"{kind}, which curtmap does not open; {advice}")
    return None


def of_several_values(probe: Probe, format_of_a_line: str | None, error: InputError) -> InputError:
    """The error for a file in which more follows the first JSON value."""
    if format_of_a_line:
        return InputError(
            f"JSON Lines of {format_of_a_line} documents; each needs a file of its own"
        )
    if len(probe.lines) > 1:
        return InputError(
            "JSON Lines, but in no format that curtmap knows by its content; "
            "if it is in one, name that with --from"
        )
    if re.search(r"^\}\s*\{\s*$", probe.text, re.MULTILINE) or ".jsonl" in probe.file.name:
        return InputError(
            "several JSON values, but not one on each line, as after pretty-printing JSON Lines; "
            "`jq -c . FILE` restores the lines"
        )
    return error


def of_unknown_json(value: Json, format_of_first_item: str | None) -> InputError:
    if value == []:
        return InputError("an empty array: there is no conversation in it")
    if format_of_first_item:
        return InputError(
            f"an array of {format_of_first_item} documents; each needs a file of its own"
        )
    reason = "JSON, but not a .curt, a vCon or any other format that curtmap reads"
    if isinstance(value, dict) and isinstance(value.get("messages"), list):
        reason += "; if its messages have a role and content, --from messages reads those"
    return InputError(reason)


def is_damaged_message_list(probe: Probe) -> bool:
    """Whether a file that is no valid JSON begins as a message list, so must not be passed over."""
    if probe.lines or not probe.start.startswith((b"{", b"[")):
        return False
    return bool(re.search(_MESSAGE_LIST, probe.text))
