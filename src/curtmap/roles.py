"""Who speaks in a message."""

from typing import Literal, get_args

Role = Literal["user", "assistant", "system", "tool"]
ROLES: dict[str | None, Role] = {role: role for role in get_args(Role)}
