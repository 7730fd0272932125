"""How a specimen is saved and read."""

import json

import curtmap
from tests.support import PNG, json_of, save


def read(path, keep_private, **options):
    options = curtmap.Options(keep_private=keep_private, transcripts=True, **options)
    return [json_of(curt)["conversation"] for curt in curtmap.read(path, options=options)]


def from_document(format_):
    def convert(value, keep_private):
        save("file-a.png", PNG)
        return read(save("t.json", json.dumps(value, indent=1)), keep_private, from_format=format_)

    return convert


def whole(root):
    return lambda value: [(value, root)]
