"""The paths in a conversation, of any operating system, and the files that its calls wrote."""

import posixpath
import re
from collections.abc import Iterable
from functools import lru_cache

from curtmap.conversation import fields
from curtmap.wire.reading import decoded_object
from curtmap.wire.values import Json
from curtmap_models.curt import Conversation

# What `stats` calls a project or an agent that is not known. `--project` takes it too.
UNKNOWN = "(unknown)"

_ROOT = re.compile(r"[/~]|[A-Za-z]:(/|$)")
_WRITING_TOOL = (
    r"(multi|notebook)?(write|edit|create|insert|replace|(apply)?(patch|diff))"
    r"((string|edit)?(in|into|to)?(notebook)?file)?|strreplace.*|searchreplace|texteditor"
)
_PATH_KEY = re.compile(r"(file|notebook|absolute)?_?path|(target)?_?file(_?name)?", re.IGNORECASE)
_PATCH_TOOL = re.compile("apply_?patch")
_PATCH_START = "*** Begin Patch"
_PATCHED = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): *(.*\S)", re.MULTILINE)
_ESCAPE = re.compile(r"\\([\\n])")


def normal_path(path: str, folder: str | None = None) -> str:
    """Spell a path with slashes and without `.` or `..`. A relative one is put under the folder."""
    path = path.removeprefix("\\\\?\\").replace("\\", "/")
    if folder and not is_absolute(path):
        path = f"{normal_path(folder)}/{path}"
    return posixpath.normpath(path)


def is_absolute(path: str) -> bool:
    return bool(_ROOT.match(path))


def project_of(cwd: str | None) -> str | None:
    """Return the last part of a working folder."""
    name = posixpath.basename(normal_path(cwd or ""))
    return None if name in ("", ".") else name


def written_files(conversation: Conversation, cwd: str | None) -> set[str]:
    """Return the paths that the conversation's calls wrote or edited, as `normal_path` has them."""
    messages, paths = conversation.messages, set[tuple[str, str | None]]()
    failed = {fields.answered_call(m) for m in messages if fields.is_error(m)} - {None}
    for call in (call for message in messages for call in fields.tool_calls(message)):
        members = _strings([("", decoded_object(call.arguments))])
        texts = [text for _, text in members]
        if not _is_writing_tool(call.name or ""):
            # A shell or a script can fail after its patch was applied.
            found = _patched(texts) if _PATCH_TOOL.search(" ".join(texts)) else []
        elif call.id in failed or ("command", "view") in members:
            continue
        else:
            found = [text for key, text in members if _PATH_KEY.fullmatch(key)] or _patched(texts)
        if found:
            named = (normal_path(text, cwd) for key, text in members if key == "workdir")
            folder = next(named, cwd)
            paths.update((path, folder) for path in found if path)
    return {normal_path(path, folder) for path, folder in paths}


@lru_cache
def _is_writing_tool(name: str) -> bool:
    """Compare a tool's name without its namespace, its case and its underscores."""
    return bool(re.fullmatch(_WRITING_TOOL, re.sub(r".*(__|[.:/])|[_-]", "", name).lower()))


def _strings(members: Iterable[tuple[str, Json]]) -> list[tuple[str, str]]:
    """Return each string at any depth, with the name of the member that has it."""
    found = []
    for key, value in members:
        if isinstance(value, str):
            found.append((key, value))
        elif isinstance(value, dict):
            found += _strings(value.items())
        elif isinstance(value, list):
            found += _strings((key, item) for item in value)
    return found


def _patched(texts: list[str]) -> list[str]:
    """Return the files that patches name. In a script, a patch can be a string literal."""
    patches = (patch for text in texts for patch in text.split(_PATCH_START)[1:])
    plain = (
        _ESCAPE.sub(lambda found: found[1].replace("n", "\n"), p) if p.startswith("\\n") else p
        for p in patches
    )
    return [path for patch in plain for path in _PATCHED.findall(patch)]
