"""How large an input may be, and the errors for one that is larger."""

from curtmap.errors import LimitError

MIB = 1 << 20
DEFAULT_MAX_SIZE = 512 * MIB


def too_large(limit: int) -> LimitError:
    size = f"{limit // MIB} MiB" if limit % MIB == 0 else f"{limit} bytes"
    return LimitError(f"larger than the size limit of {size}; --max-size raises it")


def out_of_memory() -> LimitError:
    return LimitError("too large for the memory that is available")
