"""Decide which parties a conversation's vCon has, and who sent each message."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from curtmap.roles import ROLES, Role
from curtmap.wire.values import Json
from curtmap_models.curt import Conversation, Message


class Cast(NamedTuple):
    speakers: list[tuple[Role, str | None]]
    """For each party, its role, and its name if that is not the role."""
    senders: list[int]
    """For each message, the index of its party."""

    def has(self, role: Role) -> bool:
        return any(own == role for own, _ in self.speakers)


def cast_of(
    messages: list[Message], conversation: Conversation, *, one_party_a_role: bool = False
) -> Cast:
    """One party for each speaker. They get names only if some role has several speakers."""
    roles = {role: index for index, role in enumerate(dict.fromkeys(m.role for m in messages))}
    if not one_party_a_role and any(
        m.party is not None or "senderName" in m.extras for m in messages
    ):
        keys = [(m.role, m.party, _name(m, conversation.extras)) for m in messages]
        speakers = {key: index for index, key in enumerate(dict.fromkeys(keys))}
        if len(speakers) > len(roles):
            named = _with_party_names([(role, name) for role, _, name in speakers])
            return Cast(named, [speakers[key] for key in keys])
    return Cast([(role, None) for role in roles], [roles[m.role] for m in messages])


def names_in(messages: list[Message], of_conversation: Mapping[str, Json]) -> set[str]:
    """The speakers' names, given the conversation's optional members."""
    return {name for message in messages if (name := _name(message, of_conversation))}


def _name(message: Message, of_conversation: Mapping[str, Json]) -> str | None:
    names = [message.extras.get("senderName")]
    listed, index = of_conversation.get("vconParties"), message.party
    if index is not None and isinstance(listed, list) and 0 <= index < len(listed):
        names.append(listed[index].get("name") if isinstance(listed[index], dict) else None)
    return next((name for name in names if name and isinstance(name, str)), None)


def _with_party_names(speakers: list[tuple[Role, str | None]]) -> list[tuple[Role, str | None]]:
    """Choose names that still give each party its role when there is no extras entry."""
    unnamed: Counter[Role] = Counter()
    chosen: list[tuple[Role, str | None]] = []
    for role, name in speakers:
        if role in ("system", "tool"):  # Nothing but the name can tell a reader these roles.
            chosen.append((role, None))
        elif name and name not in ROLES:
            chosen.append((role, name))
        else:
            unnamed[role] += 1
            chosen.append((role, f"{role} {unnamed[role]}" if unnamed[role] > 1 else None))
    return chosen
