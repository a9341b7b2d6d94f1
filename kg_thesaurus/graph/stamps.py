"""The stamp on every edge of a list. Writers skip a list by it; readers check a list by it."""

from hashlib import blake2b

MISSING = -2.0  # stands for null among the numbers
_NUMBER_BITS = 40


def stamp(numbers: bytes, targets: str) -> int:
    """A digest of a list, from its values as little-endian doubles and its words. It is above 0."""
    names = int.from_bytes(blake2b(targets.encode(), digest_size=3).digest()) >> 2
    return 1 << 62 | names << _NUMBER_BITS | _digest(numbers)


def matches(stamped: int, numbers: bytes) -> bool:
    """Whether a stamp was made from these numbers."""
    return stamped % (1 << _NUMBER_BITS) == _digest(numbers)


def _digest(numbers: bytes) -> int:
    return int.from_bytes(blake2b(numbers, digest_size=_NUMBER_BITS // 8).digest())
