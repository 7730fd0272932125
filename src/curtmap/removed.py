"""What redacting took from one conversation, for `--explain`. None of it is ever stored."""

_MOST_PLACES = 3


class Removed:
    def __init__(self) -> None:
        self.own_texts: set[str] = set()
        """The texts of `--redact-text` that were found."""
        self._values: dict[str, str] = {}
        self._places: dict[str, dict[str, None]] = {}

    def __bool__(self) -> bool:
        return bool(self._values)

    def add(self, marker: str, kind: str, value: str) -> None:
        """Keep a value's length, and of 8, 12 or 16 characters the first one, two or three."""
        start = value[: min(max(len(value) // 4 - 1, 0), 3)]
        shown = f"{kind}, {start}… ({len(value)} characters)" if value else kind
        self._values.setdefault(marker, shown)

    def locate(self, marker: str, place: str) -> None:
        if marker in self._values:  # Otherwise an earlier run made it.
            self._places.setdefault(marker, {})[place] = None

    def lines(self) -> list[str]:
        """Describe each marker that is in the copy."""
        lines = []
        for marker, places in self._places.items():
            others = len(places) - _MOST_PLACES
            where = ", ".join(list(places)[:_MOST_PLACES]) + f" and {others} more" * (others > 0)
            lines.append(f"{marker} {self._values[marker]}, in {where}")
        return lines
