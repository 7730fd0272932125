"""What the mock model is to say, and its record of what it was asked."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from uuid import uuid4


@dataclass(frozen=True)
class Call:
    name: str
    input: dict[str, Any] | str
    """The arguments, or the text for one of Codex's free-form tools."""
    namespace: str | None = None
    """The group that Codex lists the tool in."""
    result: str = ""
    """Words that the result is expected to contain."""
    fails: bool = False
    """Whether the result is expected to be an error."""
    id: str = field(default_factory=lambda: f"call_{uuid4().hex[:24]}")


@dataclass(frozen=True)
class Reply:
    text: str = ""
    thinking: str = ""
    calls: Sequence[Call] = ()
    is_turn: bool = True
    """False for a reply that is paid for but is no part of the conversation, such as a summary."""


class Tokens(NamedTuple):
    input: int
    """Without the cached ones."""
    cache_read: int
    cache_write: int
    output: int


@dataclass
class Request:
    """A request as it arrived, and the answer if it was one for the model."""

    method: str
    path: str
    headers: dict[str, str]
    body: Any
    """The JSON value, or else the bytes."""
    prompt: str | None = None
    """The key of the script that gave the reply. None if the script had no reply for it."""
    reply: Reply | None = None
    tokens: Tokens | None = None


Script = Mapping[str, Sequence[Reply | Callable[[Request], Reply]]]
"""The replies, in order, to requests whose latest known prompt contains the key."""
