"""Bring a folder's index up to date."""

import json
from collections.abc import Iterable
from contextlib import closing, suppress
from functools import cache, partial
from importlib.util import find_spec
from itertools import chain

from curtmap import pipeline, selection
from curtmap.archive import index
from curtmap.batch.recall import key_of
from curtmap.batch.report import Observer
from curtmap.batch.run import results_of
from curtmap.conversation.text_search import texts_of
from curtmap.errors import OutputError
from curtmap.inputs.files import Stamp
from curtmap.inputs.sources import CacheGroupMarker, Job
from curtmap.inputs.stamps import wait_until_settled
from curtmap.inputs.walk import Walk
from curtmap.options import Options, StrPath
from curtmap.outcomes import Examined, Failure, Loaded


def update_index(folder: StrPath, observer: Observer, jobs: int | None = None) -> None:
    """Index the sources that are new or changed, and tell the observer of those that fail.

    Reading with no options opens no encrypted file. A source is left out, and so is read on every
    use, unless it gives nothing but conversations and takes no file from a shared folder.
    """
    options = Options()
    with index.updating(folder, _sharing) as update:
        met: set[str] = set()

        def skip(label: str, stamp: Stamp, contents: Iterable[Job]) -> Iterable[Job]:
            if update.keep(key := key_of(stamp)) or key in met:
                return ()
            met.add(key)
            wait_until_settled(stamp)
            return chain([CacheGroupMarker(key, (), label)], contents, [CacheGroupMarker()])

        work = partial(pipeline.examine, look=_entry, options=options)
        sources = Walk(options, None, skip).sources([folder], may_be_empty=True)
        group = CacheGroupMarker()
        with closing(results_of(sources, work, options, observer, jobs, None)) as results:
            for result in results:
                if isinstance(result, CacheGroupMarker):
                    group = result
                elif (
                    group.key
                    and isinstance(result, Examined)
                    and result.source.startswith(group.label)
                ):
                    notices = [(n.code, n.count, n.names) for n in result.notices]
                    head = result.source.removeprefix(group.label), result.aliases, notices
                    update.add(group.key, head, *result.value)
                elif group.key:
                    update.drop(group.key)
                if isinstance(result, Failure):
                    observer.note(result)


def keep_index(archive: StrPath, jobs: int | None = None) -> None:
    """Update an archive's index, if that can be done. Nothing depends on it."""
    with suppress(OutputError):
        if not index.is_newer_than_files(archive):
            update_index(archive, Observer(), jobs)


def _entry(loaded: Loaded) -> tuple[dict[str, bytes], str]:
    """Return a conversation's parts, which `recall` reads, and its words."""
    from curtmap.analysis.search import said_in
    from curtmap.analysis.summary import summarise
    from curtmap.analysis.usage import usage_of

    conversation = loaded.curt.conversation
    parts = {
        "facts": json.dumps(selection.facts_of(conversation, loaded.cwd), default=list).encode(),
        "summary": json.dumps(summarise(loaded)._replace(source="")).encode(),
        "said": b"%r\n%b" % (conversation.updated_at, said_in(conversation)),
        "usage": usage_of(loaded, estimate=_has_prices()).to_bytes(),
    }
    texts = chain([conversation.title], *map(texts_of, conversation.messages))
    return parts, index.words_of(texts)


def _sharing(parts: Iterable[bytes]) -> set[int]:
    from curtmap.analysis.usage import ConversationUsage, sharing

    return sharing([ConversationUsage.from_bytes(part).keys for part in parts])


@cache
def _has_prices() -> bool:
    return bool(find_spec("genai_prices"))
