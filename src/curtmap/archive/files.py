"""Decide which file of a folder or zip a conversation joins. The archive may be the only copy.

- A conversation is merged with the file that holds an earlier state of it.
- If that adds nothing, the file is left untouched.
- A second version, or one whose file must not be rewritten, gets a numbered name.
- A rendering replaces the file of the same id.
"""

from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import NamedTuple

from curtmap import registry
from curtmap.archive.beside import BesideStorage
from curtmap.archive.merge.conversations import Merged, merge
from curtmap.archive.merge.rules import Facts
from curtmap.archive.repairs import repaired
from curtmap.archive.versions import Versions
from curtmap.archive.wrappers import SealedStorage
from curtmap.context import Context, take_notices
from curtmap.conversation.additions import OTHER_VALUES, SET_ASIDE
from curtmap.conversation.naming import name_parts
from curtmap.errors import InputError
from curtmap.options import Options, makes_shared_copies
from curtmap.outcomes import Change, Serialized, Stored
from curtmap.outputs import names
from curtmap.outputs.storage import Storage
from curtmap.wire.hooks import structure
from curtmap.wire.values import Json
from curtmap.writing import Archived, ArchiveWriter
from curtmap_models.curt import Envelope


class _Candidate(NamedTuple):
    name: str
    archived: Archived
    merged: Merged

    @property
    def rank(self) -> tuple[object, ...]:
        """The best fit shares most messages, differs least, and then is the latest version."""
        merged, updated = self.merged, self.archived.curt["conversation"]["updatedAt"]
        differing = merged.combiner.differing.total()
        return merged.shared, -differing, updated, len(self.name), self.name


class Archive:
    def __init__(
        self,
        storage: Storage,
        writer: ArchiveWriter,
        options: Options,
        is_input: Callable[[str], bool],
    ) -> None:
        if seal := writer.seal(options):
            storage = SealedStorage(storage, seal)
        if writer.beside:
            storage = BesideStorage(storage, writer.beside, writer.extensions[0])
        self.storage, self._writer, self._options = storage, writer, options
        self._is_input, self._extension = is_input, writer.extensions[0]
        listed, index_name = storage.names(), writer.index and writer.index.name
        self.names = [
            n for n in listed if n.endswith(self._extension) and n != index_name and n[0] != "."
        ]
        """The conversations' files, as they were before this run."""
        self.claimed: set[str] = set()
        """The files that hold an input of this run."""
        self._versions = Versions(storage, writer, self.names)
        self._taken = {names.folded(name): name for name in listed}
        self._next_number: dict[str, int] = {}

    def store(self, fresh: Serialized) -> Stored:
        wanted = names.safe_stem(fresh.name_parts) + self._extension
        if (
            self._taken.get(names.folded(wanted)) == wanted
            and self.storage.read(wanted) == fresh.data
        ):
            return self._stored(wanted, None)
        self._versions.read_family(wanted)
        if name := self._versions.with_bytes(fresh.data):
            return self._stored(name, None)
        if isinstance(self.storage, SealedStorage):
            for name in self._versions.unreadable_like(wanted):
                if self.storage.holds(name, fresh.data):
                    return self._stored(name, None)
        identity = self._writer.identity(fresh.id)
        if fresh.is_rewritten and self._versions.versions_of:
            own = self._writer.read_back(fresh.data)
            if own.identity != identity or not self._writer.can_rewrite(own, self._options):
                return self._store_whole(fresh, own)
        if identity not in self._versions.versions_of:
            return self._add(fresh.name_parts, fresh.data, Context())
        if self._writer.is_rendering or makes_shared_copies(self._options):
            return self._replace_rendering(fresh, identity)
        return self._merge(fresh, identity)

    def remove(self, name: str) -> None:
        self.storage.remove(name)
        self._versions.remove(name)
        self._taken.pop(names.folded(name), None)

    def id_in(self, name: str) -> str | None:
        with suppress(InputError):
            return self._writer.read_back(self.storage.read(name) or b"").id
        return None

    def _store_whole(self, fresh: Serialized, own: Archived) -> Stored:
        """Store, unmerged, a file with more than a .curt holds. It replaces one that it covers."""
        files = list(self._versions.files_of(own.identity, own.curt))
        for name, archived in files:
            if self._writer.is_all_in(own, archived):
                return self._stored(name, None)
        for name, archived in files:
            may_replace = not archived.is_signed and not self._is_input(name)
            if may_replace and self._writer.is_all_in(archived, own):
                return self._replace(name, archived, fresh.name_parts, fresh.data, Context())
        return self._add(fresh.name_parts, fresh.data, Context())

    def _replace_rendering(self, fresh: Serialized, identity: str) -> Stored:
        files = list(self._versions.files_of(identity, None))
        claimed = [(name, archived) for name, archived in files if name in self.claimed]
        if claimed and self._writer.is_rendering:
            own = self._writer.read_back(fresh.data)
            for name, archived in claimed:
                if self._writer.is_all_in(own, archived):
                    return self._stored(name, None)
        for name, archived in files:
            if name not in self.claimed and not self._is_input(name):
                return self._replace(name, archived, fresh.name_parts, fresh.data, Context())
        return self._add(fresh.name_parts, fresh.data, Context())

    def _merge(self, fresh: Serialized, identity: str) -> Stored:
        # A worker sends no JSON value if the archive was empty when the run began.
        value = _with(fresh.value or self._writer.read_back(fresh.data).curt, id=fresh.id)
        candidates = self._candidates(fresh, value, identity)
        fitting = [each for each in candidates if not each.merged.is_second_version]
        # A file that shares fewer messages is an abandoned version, and must not take new turns.
        best = [each for each in fitting if each.merged.shared == fitting[0].merged.shared]
        for name, archived, merged in best:
            if self._has_all_of(archived, merged.curt):
                return self._stored(name, None, _notes(archived, merged), merged)
        for name, archived, merged in best:
            if not self._is_input(name) and self._writer.can_rewrite(archived, self._options):
                data = self._write(merged.curt, archived.version)
                parts = name_parts(merged.curt["conversation"])
                return self._replace(name, archived, parts, data, _notes(archived, merged), merged)
        closest = next(iter(best or candidates), None)
        curt = closest.merged.curt if closest else value
        taken = self._versions.versions_of[identity]
        data = self._write(curt, self._writer.new_version(fresh.id, taken))
        parts, merged_ = name_parts(curt["conversation"]), closest and closest.merged
        notes = Context()
        notes.note("mergeRefused", bool(merged_ and merged_.is_refused))
        return self._add(parts, data, notes, merged_, is_version=bool(closest))

    def _candidates(self, fresh: Serialized, value: Json, identity: str) -> list[_Candidate]:
        """The files of the conversation, each merged with it, the best fit first."""
        facts, found = _facts(fresh, value), []
        for name, archived in self._versions.files_of(identity, value):
            if archived.is_text_only != self._writer.is_text_only(self._options):
                continue
            archived = archived._replace(curt=_with(archived.curt, id=fresh.id))
            # If the file is named after the source's title but holds another, a person changed it.
            is_retitled = archived.name_parts[1] != fresh.name_parts[1] and names.has_stem(
                name, names.safe_stem((archived.name_parts[0], *fresh.name_parts[1:]))
            )
            title = archived.curt["conversation"]["title"]
            merged = merge(
                repaired(archived.curt, value, fresh.format, fresh.notices),
                _with(value, title=title) if is_retitled else value,
                facts._replace(
                    shares_the_file=name in self.claimed, is_text_only=archived.is_text_only
                ),
            )
            if not merged.is_second_version and _may_have_own_title(name, archived, fresh):
                _keep_title(title, merged.curt)
            found.append(_Candidate(name, archived, merged))
        return sorted(found, key=lambda candidate: candidate.rank, reverse=True)

    def _has_all_of(self, archived: Archived, curt: Json) -> bool:
        """Whether a file has all of an envelope. A newer generator is no reason to rewrite it."""
        own = {key: value for key, value in archived.curt.items() if key == "generator"}
        curt = {k: v for k, v in (curt | own).items() if k != "generator" or own}
        return self._writer.has_all_of(archived, curt, self._options)

    def _write(self, curt: Json, version: str) -> bytes:
        return self._writer.write_version(
            structure(curt, Envelope), version, Context(self._options)
        )

    def _add(
        self,
        parts: tuple[str, str, str],
        data: bytes,
        notes: Context,
        merged: Merged | None = None,
        *,
        is_version: bool = False,
    ) -> Stored:
        stem = names.safe_stem(parts)
        name = self._free_name(stem)
        notes.note("nameTaken", is_version or name != stem + self._extension)
        self._save(name, data)
        return self._stored(name, "new", notes, merged)

    def _replace(
        self,
        name: str,
        archived: Archived,
        parts: tuple[str, str, str],
        data: bytes,
        notes: Context,
        merged: Merged | None = None,
    ) -> Stored:
        stem = names.safe_stem(parts)
        old_stem = names.safe_stem((*archived.name_parts[:2], parts[2]))
        self._versions.remove(name)
        if names.has_stem(name, old_stem) and not names.has_stem(name, stem):
            # Renaming comes first: a run that is killed here has lost and doubled nothing.
            old_name, name = name, self._free_name(stem)
            self.storage.rename(old_name, name)
            del self._taken[names.folded(old_name)]
            self._next_number.pop(names.folded(old_stem), None)
        self._save(name, data)
        return self._stored(name, "grew", notes, merged)

    def _save(self, name: str, data: bytes) -> None:
        self.storage.write(name, data)
        self._taken[names.folded(name)] = name
        self._versions.add(name)

    def _stored(
        self,
        name: str,
        change: Change | None,
        notes: Context | None = None,
        merged: Merged | None = None,
    ) -> Stored:
        self.claimed.add(name)
        if not change and isinstance(self.storage, SealedStorage) and not self._is_input(name):
            change = "grew" if self.storage.seal_if_needed(name) else None
        return Stored(
            self.storage.path_of(name),
            change,
            take_notices(notes) if notes else (),
            name,
            kept_files=merged.combiner.kept_files if merged else 0,
        )

    def _free_name(self, stem: str) -> str:
        key = names.folded(stem)
        numbered = (
            (n, f"{stem}-{n}" if n > 1 else stem) for n in count(self._next_number.get(key, 1))
        )
        number, free = next(
            (n, s) for n, s in numbered if names.folded(s + self._extension) not in self._taken
        )
        if number > 1:
            self._next_number[key] = number
        return free + self._extension


def _facts(fresh: Serialized, value: Json) -> Facts:
    source = registry.named(fresh.format)
    if not source.is_history:  # A document may have been made from any history.
        placeholders = tuple(p for f in registry.BUILT_IN for p in (*f.file_stubs, *f.placeholders))
        return Facts(is_history=False, placeholders=placeholders)
    reasons = (entry["reason"] for entry in value["conversation"].get(SET_ASIDE, ()))
    has_branches = "branch" in reasons or any(n.code == "skippedBranches" for n in fresh.notices)
    return Facts(
        True,
        source.ids_last,
        source.reply_ids_change,
        source.placeholders,
        source.file_stubs,
        has_branches,
    )


def _may_have_own_title(name: str, archived: Archived, fresh: Serialized) -> bool:
    """Whether a file's name cannot show that a person changed its title."""
    has_our_name = names.has_stem(name, names.safe_stem(archived.name_parts))
    return not has_our_name or archived.name_parts[1] == fresh.name_parts[1]


def _keep_title(title: str, curt: Json) -> None:
    """Put a title that has given way with the conversation's other values."""
    conversation = curt["conversation"]
    others = conversation.get(OTHER_VALUES, {})
    if title != conversation["title"] and isinstance(others, dict):
        titles = [*(each for each in others.get("title", ()) if each != title), title]
        conversation[OTHER_VALUES] = others | {"title": titles}


def _with(curt: Json, **members: Json) -> Json:
    return curt | {"conversation": curt["conversation"] | members}


def _notes(archived: Archived, merged: Merged) -> Context:
    notes = Context()
    notes.note("keptFromArchive", merged.kept_messages, "messages")
    for name, number in merged.combiner.kept.items():
        notes.note("keptFromArchive", number, name)
    for name, number in merged.combiner.differing.items():
        notes.note("fieldsReplaced", number, name)
    old, new = (curt["conversation"]["title"] for curt in (archived.curt, merged.curt))
    notes.note("titleChanged", old != new)
    return notes
