"""Numbers as people type them."""

import math
import re
import unicodedata
from collections.abc import Iterable

_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[, '’]\d{3})+(?:\.0+)?|[1-9]\d{0,2}(?:,\d\d)+,\d{3}")
_POINTED = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+")
_PLAIN = re.compile(r"[-+]?(?:\d+[.,]?\d*|\.\d+)(?:[eE][-+]?\d+)?")
LARGEST_COUNT = 2**53


def is_number(cell: str) -> bool:
    """Whether a cell is a number, with or without separators of thousands."""
    cell = unicodedata.normalize("NFKC", cell)
    return any(pattern.fullmatch(cell) for pattern in (_PLAIN, _GROUPED, _POINTED))


def groups_by_points(cells: Iterable[str]) -> bool:
    """Whether some cell, such as 1.234.567, shows that points separate thousands."""
    return any(cell.count(".") > 1 and _POINTED.fullmatch(cell) for cell in cells)


def size(cell: str) -> int:
    """The count in a cell, or 0 if it has none."""
    try:
        return count(cell, points=True)
    except ValueError:
        return 0


def score(cell: str) -> float:
    """A decimal number, with a point or a comma. ValueError says what is wrong."""
    cell = unicodedata.normalize("NFKC", cell)
    if not _PLAIN.fullmatch(cell) or not math.isfinite(value := float(cell.replace(",", "."))):
        raise ValueError(f"{cell!r} is not a number" if cell else "a number is missing")
    return value


def count(cell: str, *, points: bool = False) -> int:
    """A whole number that is not negative. `points` says that they separate thousands."""
    if not (cell.isascii() and cell.isdigit()):
        cell = unicodedata.normalize("NFKC", cell)
        if _GROUPED.fullmatch(cell):
            cell = re.sub(r"\D", "", cell.partition(".")[0])
        elif _POINTED.fullmatch(cell):
            if not points:
                raise ValueError(
                    f"{cell!r} may be a decimal or thousands; write it without a point"
                )
            cell = cell.replace(".", "")
    value = score(cell)
    if not (0 <= value <= LARGEST_COUNT and value.is_integer()):
        raise ValueError(f"{cell!r} is not a count, which is a whole number from 0 to 2^53")
    return int(value)
