"""Pi as an input: its own folder, a folder of sessions, or one session."""

import re
from contextlib import suppress
from itertools import islice

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.openclaw.pi.to_curt import session_to_curt
from curtmap.formats.openclaw.sources import session_source
from curtmap.formats.openclaw.stores import recognition
from curtmap.formats.openclaw.stores.session import Index
from curtmap.inputs.files import File, Folder, base_name, below
from curtmap.inputs.probe import Probe
from curtmap.inputs.sources import Found, Reader
from curtmap.inputs.store_layout import ANY_FOLDER, HIDDEN, KEPT_CONVERSATIONS, Row, StoreLayout
from curtmap.wire.values import Json

_PROJECT = re.compile(r"--.*--")
_SESSION_NAME = re.compile(r"\d{4}-\d\d-\d\dT[\d-]+Z_.+\.jsonl")
_IN_PROJECT = re.compile(r"--[/\\][^/\\]+\Z")
_GATEWAY_PATH = re.compile(
    r"[/\\](\.(openclaw|clawdbot|moltbot)|clawd\b|agents[/\\][^/\\]+[/\\]sessions[/\\])"
)
_MOST_FILES_TRIED = 20
# The setting `sessionDir` can name any folder, so all but those of installed code are searched.
_LAYOUT = StoreLayout(
    Row(HIDDEN, "never open"),
    Row(r".*\.jsonl(\.gz)?", "pass on"),
    Row(KEPT_CONVERSATIONS, "pass on"),
    Row("(bin|extensions|git|node_modules|npm|prompts|skills|themes|tools)/", "never open"),
    Row(ANY_FOLDER, "enter"),
)
_MOVED_SESSIONS = StoreLayout(Row(HIDDEN, "never open"), otherwise="pass on")


class PiReader(Reader):
    message_hook = "curtmap.formats.openclaw.pi.to_curt:message_for"

    def find(self, entry: Probe | Folder, context: Context) -> Found | None:
        if isinstance(entry, Folder):
            if _is_own_folder(entry):
                return _LAYOUT.entries(entry, context)
            return _MOVED_SESSIONS.entries(entry, context) if _has_only_ours(entry) else None
        if not (entry.is_forced or _is_session(entry)):
            return None
        name = entry.file.name
        if not entry.named and ".jsonl" in name and recognition.is_left_out(name, context):
            return []
        session = Index(None, context.options.max_size, context).session(entry.file)
        session.is_archived &= not entry.named
        return [session_source(session, context.options, to_curt=session_to_curt)]


def _is_own_folder(folder: Folder) -> bool:
    """Whether a folder is `.pi`, or the `agent` folder within it under any name."""
    if folder.name == ".pi" or (folder.name == "agent" and _name_above(folder, 1) == ".pi"):
        return True
    sessions = below(folder, "sessions")
    has_settings = any(map(folder.file, ("auth.json", "models.json", "settings.json")))
    names = sessions.names_if_readable() if sessions and has_settings else []
    return any(map(_PROJECT.fullmatch, names))


def _has_only_ours(folder: Folder) -> bool:
    """Whether a folder that OpenClaw would take by its name has Pi's sessions instead."""
    if folder.name != "sessions" or _is_gateways(folder):
        return False
    files = filter(None, (folder.file(n) for n in folder.names_if_readable() if ".jsonl" in n))
    transcripts = filter(recognition.is_readable_transcript, islice(files, _MOST_FILES_TRIED))
    verdicts = list(map(_is_readable_session, transcripts))
    return bool(verdicts) and all(verdicts)


def _is_readable_session(file: File) -> bool:
    with suppress(InputError):
        return _is_session(Probe(file))
    return False


def _is_session(probe: Probe) -> bool:
    """Tell a session from OpenClaw's, which has the same lines and names its forks as Pi does."""
    folder = probe.file.folder
    if not recognition.is_transcript(probe) or (folder and _is_gateways(folder)):
        return False
    if folder and (_PROJECT.fullmatch(folder.name) or _is_within_pi(folder)):
        return True
    header: Json = next((line for line in probe.lines if line.get("type") == "session"), {})
    parent = str(header.get("parentSession") or "")
    if _GATEWAY_PATH.search(f"{header.get('cwd')} {parent}") or any(map(_is_marked, probe.lines)):
        return False
    if _IN_PROJECT.search(parent) or any(map(_is_system_prompt, probe.lines)):
        return True
    names = (probe.file.name, base_name(parent or probe.file.name))
    return all(map(_SESSION_NAME.fullmatch, names))


def _is_gateways(folder: Folder) -> bool:
    is_agents = folder.name == "sessions" and _name_above(folder, 2) == "agents"
    return is_agents or bool(folder.file(recognition.INDEX_NAME))


def _is_within_pi(folder: Folder) -> bool:
    return any(_name_above(folder, levels) == ".pi" for levels in range(6))


def _name_above(folder: Folder | None, levels: int) -> str | None:
    for _ in range(levels):
        folder = folder.parent if folder else None
    return folder.name if folder else None


def _message(line: Json) -> Json:
    return line["message"] if isinstance(line.get("message"), dict) else {}


def _is_marked(line: Json) -> bool:
    """Whether a line has something that only OpenClaw writes."""
    message = _message(line)
    names = [*message, message.get("provider"), line.get("customType"), line.get("type")]
    signs = ("openclaw", "__openclaw", "model-snapshot", "idempotencyKey", "leaf", "reset")
    return any(isinstance(name, str) and name.startswith(signs) for name in names)


def _is_system_prompt(line: Json) -> bool:
    message = _message(line)
    return message.get("role") == "system" and bool(message.keys() & {"sections", "toolsAdded"})


READER = PiReader()
