"""Find which sources a change to the input would have a run read again."""

from pathlib import Path

import curtmap
from curtmap.inputs.walk import Walk


def stamps(path, **options):
    """The exact stamp of each group by its label, from a walk that skips them all."""
    found = {}

    def skip(label, stamp, _):
        found[label] = stamp.make_exact() if stamp.make_exact else stamp
        return iter(())

    list(Walk(curtmap.Options(**options), None, skip).sources([path]))
    return found


def changed_by(change, path, **options):
    """The last part of the label of each group whose state changes. Keys must not change."""
    before = stamps(path, **options)
    assert before
    assert stamps(path, **options) == before
    change()
    after = stamps(path, **options)
    assert all(after[label].key == stamp.key for label, stamp in before.items())
    changed = (label for label in before if after[label].state != before[label].state)
    return {Path(label).name.rpartition("#")[2] for label in changed}


def append(path, data=b"\n"):
    with open(path, "ab") as stream:
        stream.write(data)
