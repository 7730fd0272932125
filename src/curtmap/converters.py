"""The cattrs converter of each mapping: our default one, or the caller's."""

from functools import cache

from cattrs import BaseConverter

from curtmap import formats
from curtmap.options import Options

# Making a converter takes longer than converting a short conversation.
_default_converter = cache(formats.get_converter)


def converter_for(mapping: str, options: Options) -> BaseConverter:
    return (options.converters or _default_converter)(mapping)
