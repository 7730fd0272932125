"""What a JSON value is in Python, and how deeply it may be nested."""

from typing import Any, Self

from curtmap.errors import LimitError

Json = Any

# Well below what the interpreter can recurse through, so that what is read can also be written.
MAX_DEPTH = 300
# For a value that goes into a conversation, which adds some levels around it.
MAX_INNER_DEPTH = MAX_DEPTH - 10


class HugeInteger(float):
    """An integer too long for `int()`. It acts as infinity and is written as it was read."""

    digits: str

    def __new__(cls, digits: str) -> Self:
        self = super().__new__(cls, digits)
        self.digits = digits
        return self


NUMBER_TYPES = frozenset({int, float, HugeInteger})


def too_deep() -> LimitError:
    return LimitError(f"nesting is deeper than the limit of {MAX_DEPTH} levels")
