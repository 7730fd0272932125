"""Folders and zips as places that hold named files."""

import os
from pathlib import Path

import pytest

from curtmap.outputs.storage import folder_storage, zip_storage


def opened(place):
    opener = zip_storage if place.endswith(".zip") else folder_storage
    return opener(Path(place), lambda _: None)


@pytest.mark.parametrize("place", ["out", "out.zip"])
def test_a_stamp_lasts_until_the_file_changes(here, place):
    with opened(place) as storage:
        assert storage.stamp("a") is None
        storage.write("a", b"one")
        first = storage.stamp("a")
        assert storage.path_of("a") == Path(place, "a")
    with opened(place) as storage:
        storage.write("b", b"")
    with opened(place) as storage:
        assert storage.stamp("a") == first
        storage.write("a", b"two")
        assert storage.stamp("a") not in (first, None)


def test_a_link_or_a_folder_has_no_stamp(here):
    with opened("out") as storage:
        storage.write("a", b"one")
        os.symlink("a", "out/link")
        os.mkdir("out/folder")
        assert (storage.stamp("link"), storage.stamp("folder")) == (None, None)
