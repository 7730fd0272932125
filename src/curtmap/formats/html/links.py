"""Links between the pages of a folder.

A page is written before the names of the others are known, so it has empty slots. They are filled
when the index is written. A conversation's own text cannot make one, as its `<` is escaped.
"""

import hashlib
import re
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import quote

from markupsafe import Markup, escape

from curtmap.conversation import fields
from curtmap.conversation.additions import additions_of
from curtmap.conversation.naming import SHARED_SUFFIX, title_from
from curtmap.wire.values import Json
from curtmap_models.curt import Conversation

_SLOT = re.compile(rb"<!--link ([\w ]+)-->.*?<!--/link-->", re.DOTALL)
# On a page without subagents, the many empty slots of calls can be passed over.
_OTHER_SLOT = re.compile(
    rb"<!--link (?!call[\w ]*+--><!--/link-->)([\w ]+)-->.*?<!--/link-->", re.DOTALL
)
_TASK_NAMES = ("prompt", "task", "message")


class Family(NamedTuple):
    """What links a subagent's page to its leader's."""

    leader: str
    keys: list[str]
    """Digests that find the call that started it: of that call's id, or else of the task."""


def family_of(conversation: Conversation) -> Family:
    if (leader := fields.leader_id(conversation)) is None:
        return Family("", [])
    if conversation.id.endswith(SHARED_SUFFIX):
        leader = leader.removesuffix(SHARED_SUFFIX) + SHARED_SUFFIX
    task = next((m.content for m in conversation.messages if m.role == "user"), "")
    call_id = additions_of(conversation).leader_tool_call_id
    return Family(leader, _keys([call_id] if call_id else [*_forms(task), conversation.title]))


def slot(name: str) -> Markup:
    """Return an empty slot. Its name is our own words and digests, which need no escaping."""
    return Markup(f"<!--link {name}--><!--/link-->")


def slot_for_call(call_id: str | None, arguments: Json) -> Markup:
    # OpenClaw can call a tool by way of `tool_call`, which puts its arguments one level down.
    places = [arguments, *arguments.values()] if isinstance(arguments, dict) else []
    tasks = [place.get(name) for place in places if isinstance(place, dict) for name in _TASK_NAMES]
    keys = _keys([call_id, *(f for task in tasks if isinstance(task, str) for f in _forms(task))])
    return slot(" ".join(["call", *keys]))


def _forms(task: str) -> list[str]:
    """Return a task whole, and its beginning, since an agent may add to what it passes on."""
    return [task.strip(), title_from(task)]


def _keys(texts: list[object]) -> list[str]:
    return [
        hashlib.blake2b(ascii(text).encode(), digest_size=6).hexdigest() for text in texts if text
    ]


def filled(page: bytes, contents: Mapping[str, str], subagents: Mapping[str, list[str]]) -> bytes:
    """Fill a page's slots: a call's from the `subagents` that have each key, the others by name."""

    def fill(found: re.Match[bytes]) -> bytes:
        name, *keys = found[1].decode().split()
        inner = _links_of_call(keys, subagents) if name == "call" else contents.get(name, "")
        return b"<!--link %s-->%s<!--/link-->" % (found[1], inner.encode(errors="replace"))

    return (_SLOT if subagents else _OTHER_SLOT).sub(fill, page)


def _links_of_call(keys: list[str], subagents: Mapping[str, list[str]]) -> str:
    for key in filter(subagents.__contains__, keys):
        # One call can start several subagents, but a task that several have tells none apart.
        if key == keys[0] or len(subagents[key]) == 1:
            return "".join(
                f'<span id="{call_anchor(name)}">{link(name, "Open the subagent")}</span>'
                for name in subagents[key]
            )
    return ""


def address_of(name: str) -> str:
    return "./" + quote(name, safe="", errors="replace")


def link(name: str, text: str, anchor: str = "") -> str:
    address = address_of(name) + (anchor and f"#{anchor}")
    return f'<a href="{escape(address)}">{escape(text)}</a> '


def call_anchor(follower: str) -> str:
    """Return the anchor, on a leader's page, of the call that started the subagent of this page."""
    return f"call-{_keys([follower])[0]}"
