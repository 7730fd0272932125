"""The images and reports of an export, which are files whose names begin with an id.

A message names some of them. Only library_files.json ties the others to a conversation.
"""

from bisect import bisect_right
from collections import defaultdict
from contextlib import suppress
from itertools import accumulate
from typing import NamedTuple

from attrs import evolve

from curtmap.context import Context
from curtmap.errors import DEFAULT_MAX_SIZE, InputError
from curtmap.formats.chatgpt.messages import asset_ids, is_hidden, role_of
from curtmap.formats.chatgpt.reports import Reports, is_visible_reply
from curtmap.inputs.exports import ASSET_ID, LIBRARY, asset_files
from curtmap.inputs.files import File, Folder
from curtmap.inputs.json_reader import string_at
from curtmap.wire.hooks import structure
from curtmap.wire.reading import loads
from curtmap.wire.times import parse_date, parse_seconds
from curtmap.wire.values import Json
from curtmap.wire.writing import dumps
from curtmap_models.chatgpt import Attachment, Author, LibraryFile, Metadata, Turn


class ChatAssets(NamedTuple):
    """What an export has for one conversation, outside the conversation itself."""

    files: dict[str, File]
    """By id."""
    library: list[LibraryFile]
    is_library_readable: bool = True


class Assets:
    """An index of the assets in a folder."""

    def __init__(self, folder: Folder | None) -> None:
        self._by_id: dict[str, File] = {}
        self._library: dict[str | None, list[LibraryFile]] = defaultdict(list)
        self._is_library_readable = True
        for id_, file in asset_files(folder) if folder else ():
            if id_ != LIBRARY:
                # Without its folder, so that the index does not keep the folder alive.
                self._by_id[id_] = evolve(file, folder=None)
                continue
            try:
                for item in _library_items(file):
                    chat_id = item.origination_thread_id or item.initiating_conversation_id
                    self._library[chat_id].append(item)
            except InputError:
                self._is_library_readable = False

    def of_chat(self, chat: Json) -> ChatAssets:
        """Return the assets of all a chat's branches, found without structuring it."""
        chat_ids = dict.fromkeys(string_at(chat, key) for key in ("conversation_id", "id"))
        library = [item for id_ in chat_ids if id_ for item in self._library.get(id_, ())]
        ids = [item.file_id or "" for item in library]
        ids += ASSET_ID.findall(dumps(chat)) if self._by_id else []
        files = {id_: self._by_id[id_] for id_ in ids if id_ in self._by_id}
        return ChatAssets(files, library, self._is_library_readable)


def _library_items(file: File) -> list[LibraryFile]:
    items = loads(file.read(DEFAULT_MAX_SIZE))
    if not isinstance(items, list):
        raise InputError("expected an array")
    return [structure(item, LibraryFile) for item in items if isinstance(item, dict)]


def with_library_files(
    branch: list[Turn],
    all_turns: list[Turn],
    assets: ChatAssets,
    reports: Reports,
    context: Context,
) -> list[Turn]:
    """Attach each file to the turn that it came from, or else give it a reply of its own."""
    context.note("libraryUnreadable", not assets.is_library_readable)
    if not assets.library:
        return branch
    positions = {turn.id: position for position, turn in enumerate(branch) if turn.id}
    abandoned = [turn for turn in all_turns if turn.id not in positions]
    abandoned_ids = {turn.id for turn in abandoned}
    abandoned_files = {id_ for turn in abandoned for id_ in asset_ids(turn)}
    placed = {id_ for turn in branch if not is_hidden(turn) for id_ in asset_ids(turn) if id_}
    times = list(accumulate((parse_seconds(turn.create_time) or 0 for turn in branch), max))
    added_after: dict[int, list[Turn]] = defaultdict(list)
    for number, item in enumerate(sorted(assets.library, key=lambda item: _time(item) or 0), 1):
        id_, time = item.file_id or f"library-file-{number}", _time(item)
        origin = positions.get(item.origination_message_id or "")
        is_abandoned = item.origination_message_id in abandoned_ids or id_ in abandoned_files
        if is_abandoned and origin is None and id_ not in placed:
            # Its message is counted with the branch that it is on.
            if context.options.keep_all:
                context.set_aside("branch", _json_in(item, assets, context) or item, count=0)
            continue
        if found := reports.found_in(_json_in(item, assets, context)):
            replies = reports.unseen(found, id_)
        elif id_ in placed:
            continue
        elif origin is not None and _can_show(branch[origin], item):
            replies = []
            _attach(item, branch[origin])
        else:
            seconds = time / 1000 if time else None
            replies = [Turn(id=id_, author=Author(role="assistant"), create_time=seconds)]
            _attach(item, replies[0])
        placed.add(id_)
        if origin is None:
            time = time or (parse_seconds(replies[0].create_time) if replies else None)
            turns_before = bisect_right(times, time) if time else 0
            origin = (turns_before or len(branch)) - 1
        added_after[origin] += replies
    turns = added_after[-1]
    for position, turn in enumerate(branch):
        turns += [turn, *added_after[position]]
    return turns


def _time(item: LibraryFile) -> float | None:
    return parse_date(item.created_at) or parse_seconds(item.created_at)


def _json_in(item: LibraryFile, assets: ChatAssets, context: Context) -> Json:
    """Read the JSON object in a file that may be a report. Return None for any other file."""
    file = assets.files.get(item.file_id or "")
    is_report = "report" in (item.library_artifact_type or "")
    if file and (is_report or item.mime_type == "application/json"):
        with suppress(InputError):
            value = loads(file.read(context.options.max_size))
            return value if isinstance(value, dict) else None
    return None


def _can_show(turn: Turn, item: LibraryFile) -> bool:
    """Whether the file belongs in this turn. A generated image may name the prompt for it."""
    if role_of(turn) == "user":
        return not (is_hidden(turn) or item.image_gen_generation_id)
    return role_of(turn) == "tool" or is_visible_reply(turn)


def _attach(item: LibraryFile, turn: Turn) -> None:
    turn.metadata = turn.metadata or Metadata()
    attachment = Attachment(id=item.file_id, name=item.file_name, mime_type=item.mime_type)
    turn.metadata.attachments = [*(turn.metadata.attachments or ()), attachment]
