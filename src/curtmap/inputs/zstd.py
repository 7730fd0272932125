"""Read Zstandard, in which some programs store their older transcripts."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader, RawIOBase
from typing import IO, cast

from curtmap.errors import InputError
from curtmap.inputs.files import File
from curtmap.limits import too_large

ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
# Zstandard can expand its input some 30,000 times, and the size is checked between pieces.
_ZSTD_PIECE = 2048


@contextmanager
def open_decompressed(file: File) -> Iterator[IO[bytes]]:
    """For a look at a file's start. It does not notice that the end is missing."""
    import zstandard

    try:
        with file.opener() as stream:
            reader = zstandard.ZstdDecompressor().stream_reader(stream, read_across_frames=True)
            yield BufferedReader(cast("RawIOBase", reader))
    except zstandard.ZstdError as error:
        raise InputError(f"damaged compressed data: {error}") from None


def decompress(data: bytes, limit: int) -> bytes:
    """The library's stream reader would take a frame that is cut short for a whole one."""
    import zstandard

    pieces: list[bytes] = []
    size, frame, rest = 0, None, memoryview(data)
    try:
        while rest:
            frame = frame or zstandard.ZstdDecompressor().decompressobj()
            piece = rest[:_ZSTD_PIECE]
            pieces.append(frame.decompress(piece))
            size += len(pieces[-1])
            if size > limit:
                raise too_large(limit)
            rest = rest[len(piece) - len(frame.unused_data) :]
            frame = None if frame.eof else frame
    except zstandard.ZstdError as error:
        raise InputError(f"damaged compressed data: {error}") from None
    if frame:
        raise InputError("damaged compressed data: it is cut short")
    return b"".join(pieces)
