"""The tree of a chat's messages, and the branch of it that the user saw."""

from collections import defaultdict

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.importing.branches import TreeNode, visible_branch
from curtmap.importing.set_aside import item_of
from curtmap.inputs.json_reader import model_of
from curtmap.wire.fates import count_left_out, is_ill_typed
from curtmap.wire.times import parse_seconds
from curtmap.wire.writing import describe
from curtmap_models.open_webui import Chat, History, Turn

# As seconds this is the year 5138, and as milliseconds 1973.
_LEAST_MILLISECONDS = 10**11
# No message has this id, so `visible_branch` attaches a message with this parent by its time.
_UNKNOWN_PARENT = "\0"


def parse_timestamp(value: float | str | None) -> int | None:
    """Read seconds or milliseconds. Open WebUI writes both, and importers mix them up."""
    if isinstance(value, int | float) and _LEAST_MILLISECONDS <= value < _LEAST_MILLISECONDS**2:
        value /= 1000
    return parse_seconds(value)


class Tree:
    """The messages of a chat's `history`, or of its flat list if there are none."""

    def __init__(self, chat: Chat, context: Context) -> None:
        self._chat, self._context = chat, context
        self._history = chat.history or History()
        _require_type(chat, "history", "an object", "$.chat.history")
        _require_type(self._history, "messages", "an object", "$.chat.history.messages")
        count_left_out(self._history, context)
        self._turns: dict[str, Turn] = {}
        for key, value in (self._history.messages or {}).items():
            if isinstance(value, dict):
                turn = self._turns[key] = model_of(value, Turn, context)
                turn.id = turn.id or key
            else:
                context.set_aside("damaged", value, "message", code="unknownContent")
        self._parents = _parents_of(self._turns)
        self._columns: dict[str | None, dict[float, Turn]] = defaultdict(dict)
        for turn in self._turns.values():
            if turn.model_idx is not None:  # A regeneration replaces the reply in its column.
                self._columns[turn.parent_id][turn.model_idx] = turn

    def branch(self, fallback_leaf: str | None) -> list[Turn]:
        if not self._turns:
            _require_type(self._chat, "messages", "an array", "$.chat.messages")
            listed = self._chat.messages or []
            for item in (item_of(turn) for turn in listed if not turn.key_order):
                self._context.set_aside("damaged", item, "message", code="unknownContent")
            return [turn for turn in listed if turn.key_order]
        for copy in self._chat.messages or ():  # The flat list should only repeat the branch.
            turn = self._turns.get(copy.id or "", Turn())
            if copy.content not in (None, turn.content) or copy.output not in (None, turn.output):
                self._context.set_aside("hidden", copy, count=0)
        nodes = [
            TreeNode(turn, key, self._parents[key], parse_timestamp(turn.timestamp) or 0)
            for key, turn in self._turns.items()
        ]
        leaf = self._history.current_id
        leaf = leaf if leaf in self._turns else fallback_leaf
        turns = list(self._turns.values())
        return [turns[position] for position in visible_branch(nodes, leaf, self._context)]

    def turns_off(self, branch: list[Turn]) -> list[Turn]:
        shown = set(map(id, branch))
        return [turn for turn in self._turns.values() if id(turn) not in shown]

    def replies_beside(self, turn: Turn) -> list[Turn]:
        """Return what the other models replied, if the prompt was sent to several."""
        if turn.model_idx is None or not turn.parent_id:
            return []
        columns = self._columns[turn.parent_id]
        return [reply for column, reply in columns.items() if column != turn.model_idx]

    def inherited(self) -> set[str]:
        """Return the ids of the messages that a clone or a fork took over from its original."""
        found: set[str] = set()
        key = self._chat.branch_point_message_id if self._chat.original_chat_id else None
        while key and key not in found:
            found.add(key)
            key = self._parents.get(key)
        return found


def _parents_of(turns: dict[str, Turn]) -> dict[str, str | None]:
    """Find each message's parent. A reply without links is no root, which would hide the rest."""
    listed_by = {child: key for key, turn in turns.items() for child in turn.children_ids or ()}
    parents = {}
    for key, turn in turns.items():
        is_root = turn.role in ("user", "system") and not is_ill_typed(turn, "parentId")
        parents[key] = (
            turn.parent_id or listed_by.get(key) or (None if is_root else _UNKNOWN_PARENT)
        )
    return parents


def _require_type(model: Chat | History, wire: str, expected: str, path: str) -> None:
    if is_ill_typed(model, wire) and model.extras[wire] not in ([], {}):
        raise InputError(f"expected {expected}", path=path, found=describe(model.extras[wire]))
