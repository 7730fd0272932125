"""The exceptions that curtmap raises, and the limit on an input's size."""

MIB = 1 << 20
DEFAULT_MAX_SIZE = 512 * MIB


class CurtmapError(Exception):
    """The base of every error that curtmap raises."""


class InputError(CurtmapError, ValueError):
    """An input was refused. `str(error)` gives its source, the place in it and the cause."""

    def __init__(self, reason: str, *, path: str = "", found: str = "") -> None:
        super().__init__(reason)
        self.reason = reason
        """The cause and, where there is one, the way out. It never quotes the input's text."""
        self.path = path
        """The JSON path of the fault, such as `$.conversation.id`, or an empty string."""
        self.found = found
        """A short rendering of the offending value, or an empty string."""
        self.source = ""
        """The file that was being read, if there was one."""

    def __str__(self) -> str:
        cause = f"{self.reason}, got {self.found}" if self.found else self.reason
        return ": ".join(filter(None, (self.source, self.path, cause)))


class UnsupportedError(InputError):
    """An input is sound but cannot be read here, such as an encrypted vCon."""


class LimitError(InputError):
    """An input is larger or more deeply nested than the limits allow."""


class OutputError(CurtmapError):
    """The output could not be written."""


class UsageError(CurtmapError, ValueError):
    """The arguments do not fit each other or the input."""


def too_large(limit: int) -> LimitError:
    size = f"{limit // MIB} MiB" if limit % MIB == 0 else f"{limit} bytes"
    return LimitError(f"larger than the size limit of {size}; --max-size raises it")


def out_of_memory() -> LimitError:
    return LimitError("too large for the memory that is available")
