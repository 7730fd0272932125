"""Folders and zips as places that hold named files."""

import os
import zipfile
from pathlib import Path

import pytest

from curtmap.outputs.storage import folder_storage
from curtmap.outputs.zip_storage import zip_storage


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


def zip_without_the_utf8_flag(name_bytes):
    placeholder = "x" * len(name_bytes)
    entry = zipfile.ZipInfo(placeholder, (2020, 2, 3, 4, 5, 6))
    entry.comment, entry.extra = b"caf\xe9", b"UT\x05\x00\x01abcd"
    entry.create_system, entry.internal_attr = 0, 1
    with zipfile.ZipFile("out.zip", "w") as archive:
        archive.writestr(entry, b"old")
        entry.external_attr = 0
    path = Path("out.zip")
    path.write_bytes(path.read_bytes().replace(placeholder.encode(), name_bytes))


def first_entry():
    facts = "filename flag_bits date_time comment extra create_system internal_attr external_attr"
    with zipfile.ZipFile("out.zip") as archive:
        entry = archive.infolist()[0]
        return archive.read(entry), [getattr(entry, fact) for fact in facts.split()]


@pytest.mark.parametrize(("name", "encoding"), [("卵 é.curt", "utf-8"), ("é.curt", "cp437")])
def test_an_old_entry_has_its_true_name_and_stays_as_it_is(here, name, encoding):
    zip_without_the_utf8_flag(name.encode(encoding))
    before = first_entry()
    with opened("out.zip") as storage:
        assert (storage.names(), storage.read(name)) == ([name], b"old")
        storage.write("new", b"new")
    assert first_entry() == before
    assert Path("out.zip").read_bytes().count(name.encode(encoding)) == 2


def test_an_old_entry_can_be_renamed(here):
    zip_without_the_utf8_flag("卵".encode())
    with opened("out.zip") as storage:
        storage.rename("卵", "鶏")
        storage.write("new", b"new")
    with zipfile.ZipFile("out.zip") as archive:
        assert (archive.namelist(), archive.read("鶏")) == (["鶏", "new"], b"old")
