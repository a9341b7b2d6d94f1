"""Give strings numbers, so that the rest of the work is on arrays."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count

import numpy as np


class Numbers(defaultdict[str, int]):
    """Each string's number. One that is asked for the first time gets the next."""

    def __init__(self) -> None:
        super().__init__(count().__next__)

    def of(self, strings: Iterable[str]) -> np.ndarray:
        """The numbers of these strings, as int32."""
        return np.fromiter(map(self.__getitem__, strings), np.int32)


def numbered(strings: Iterable[str]) -> tuple[dict[str, int], np.ndarray]:
    """The distinct strings with their numbers, and the number of each string in turn."""
    numbers = Numbers()
    each = numbers.of(strings)
    numbers.default_factory = None
    return numbers, each


def renumbered(numbers: np.ndarray) -> tuple[list[int], np.ndarray]:
    """The distinct numbers in the order that they come, and the place of each number among them."""
    distinct, first, which = np.unique(numbers, return_index=True, return_inverse=True)
    order = np.argsort(first)
    return distinct[order].tolist(), np.argsort(order)[which]


def in_order(strings: list[str]) -> tuple[list[str], np.ndarray]:
    """The strings sorted, and the place of each among them."""
    order = sorted(range(len(strings)), key=strings.__getitem__)
    places = np.empty(len(strings), np.int32)
    places[order] = np.arange(len(strings))
    return list(map(strings.__getitem__, order)), places
