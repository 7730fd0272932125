"""Map between a vCon's parties and the senders and roles of messages."""

import re
from collections import Counter
from collections.abc import Mapping, Set
from typing import NamedTuple

from attrs import define, field

from curtmap.context import Context
from curtmap.conversation.additions import additions_of
from curtmap.options import ROLES, Role
from curtmap.wire.fates import is_ill_typed
from curtmap.wire.hooks import unstructure
from curtmap.wire.values import Json
from curtmap_models.curt import Conversation, Message
from curtmap_models.vcon import Dialog, Party

_MACHINE_ROLES = frozenset(
    {"assistant", "bot", "chatbot", "ai", "ai agent", "ai assistant", "virtual agent"}
)
# What --keep-private keeps. Unknown members stay out, as they may be credentials or routing.
_IDENTITY = frozenset(
    {"name", "type", "role", "uuid", "org", "dept", "validation"}
    | {"tel", "sip", "mailto", "did", "gmlpos", "civicaddress"}
)
_ROLE_NAME = re.compile(r"system|tool|(user|assistant)( [0-9]+)?")
_SIP_PASSWORD = re.compile(r"(sips?:[^:@]*):[^:@]*@")


@define
class Sender:
    """The argument of the `Role` hook in `vcon-to-curt`."""

    party: Party
    """Empty if the sender is unknown."""
    roles: Mapping[str, Role]
    """The caller's choices, by name or role."""
    context: Context = field(factory=Context, eq=False, repr=False)


def role_for(sender: Sender, _: object) -> Role:
    party = sender.party
    chosen = chosen_role(party, sender.roles) or ROLES.get(party.name)
    return chosen or ("assistant" if is_machine(party) else "user")


def chosen_role(party: Party, roles: Mapping[str, Role]) -> Role | None:
    by_label = {label.casefold(): role for label, role in roles.items()}
    return next((by_label[label] for label in labels(party) if label in by_label), None)


def labels(party: Party) -> list[str]:
    """The words by which a party can be referred to."""
    return [label.casefold() for label in (party.name, *_roles(party)) if label]


def _roles(party: Party) -> list[str]:
    return [role for role in (party.role, party.meta and party.meta.role) if role]


def is_machine(party: Party) -> bool:
    """Whether a party is a program. The role `agent` alone nearly always means an employee."""
    roles = {role.casefold().replace("-", " ").replace("_", " ") for role in _roles(party)}
    return (
        (party.type or "").lower() == "bot"
        or party.agent_meta is not None
        or bool(party.meta and party.meta.agent_session)
        or not roles.isdisjoint(_MACHINE_ROLES)
    )


def sender_index(dialog: Dialog) -> int | None:
    """Return the originator, or else the first party. Before 0.5.0 the others are receivers."""
    if dialog.extras and is_ill_typed(dialog, "originator"):
        return None
    sender: object = dialog.parties if dialog.originator is None else dialog.originator
    while isinstance(sender, list):
        sender = sender[0] if sender else None
    return sender if isinstance(sender, int) and sender >= 0 else None


def model_and_provider(party: Party) -> tuple[str | None, str | None]:
    """Read the model and provider from either of the two AI-agent extensions."""
    if party.agent_meta:
        return party.agent_meta.model_id, party.agent_meta.model_provider
    if party.meta and party.meta.agent_session:
        return party.meta.agent_session.model_id, party.meta.agent_session.provider
    return None, None


def identity(party: Party) -> dict[str, Json]:
    members = unstructure(party) if party.key_order or not party.extras else {}
    found = {name: value for name, value in members.items() if name in _IDENTITY}
    if party.sip:
        found["sip"] = _SIP_PASSWORD.sub(r"\1@", party.sip)
    return found | ({"role": roles[0]} if (roles := _roles(party)) else {})


def is_anonymous(party: Party, known_names: Set[str] = frozenset()) -> bool:
    """Whether the party has no identifying details, apart from a role or known name as its name."""
    stated = identity(party).keys() - {"type", "validation"}
    name = party.name or ""
    return not stated or (
        stated == {"name"} and bool(name in known_names or _ROLE_NAME.fullmatch(name))
    )


class PartyAssignment(NamedTuple):
    speakers: list[tuple[Role, str | None]]
    """For each party, its role, and its name if that is not the role."""
    senders: list[int]
    """For each message, the index of its party."""


def assign_parties(
    messages: list[Message], conversation: Conversation, *, one_party_per_role: bool = False
) -> PartyAssignment:
    """Give each speaker a party. They get names only if some role has several speakers."""
    roles = {role: index for index, role in enumerate(dict.fromkeys(m.role for m in messages))}
    if not one_party_per_role and any(
        m.party is not None or (m.extras and additions_of(m).sender_name) for m in messages
    ):
        keys = [(m.role, m.party, _speaker_name(m, conversation.extras)) for m in messages]
        speakers = {key: index for index, key in enumerate(dict.fromkeys(keys))}
        if len(speakers) > len(roles):
            named = _with_party_names([(role, name) for role, _, name in speakers])
            return PartyAssignment(named, [speakers[key] for key in keys])
    return PartyAssignment([(role, None) for role in roles], [roles[m.role] for m in messages])


def speaker_names(messages: list[Message], of_conversation: Mapping[str, Json]) -> set[str]:
    """The speakers' names, given the conversation's optional members."""
    return {name for message in messages if (name := _speaker_name(message, of_conversation))}


def _speaker_name(message: Message, of_conversation: Mapping[str, Json]) -> str | None:
    names = [additions_of(message).sender_name]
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
