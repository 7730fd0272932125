"""Bring a folder's index up to date."""

from collections.abc import Iterable
from contextlib import closing, suppress
from functools import partial
from itertools import chain

from curtmap import pipeline
from curtmap.archive import index
from curtmap.batch.recall import key_of
from curtmap.batch.report import Observer
from curtmap.batch.run import results_of
from curtmap.errors import OutputError
from curtmap.inputs.files import Stamp
from curtmap.inputs.sources import CacheGroupMarker, Job
from curtmap.inputs.stamps import wait_until_settled
from curtmap.inputs.walk import Walk
from curtmap.options import Options, StrPath
from curtmap.outcomes import Examined, Failure


def update_index(folder: StrPath, observer: Observer, jobs: int | None = None) -> None:
    """Index the sources that are new or changed, and tell the observer of those that fail.

    Reading with no options opens no encrypted file. A source is left out, and so is read on every
    use, unless it gives nothing but conversations and takes no file from a shared folder.
    """
    from curtmap.batch import index_parts

    options = Options()
    with index.updating(folder, index_parts.sharing_rows) as update:
        met: set[str] = set()

        def skip(label: str, stamp: Stamp, contents: Iterable[Job]) -> Iterable[Job]:
            if update.keep(key := key_of(stamp)) or key in met:
                return ()
            met.add(key)
            wait_until_settled(stamp)
            return chain([CacheGroupMarker(key, (), label)], contents, [CacheGroupMarker()])

        work = partial(pipeline.examine, look=index_parts.entry_of, options=options)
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
