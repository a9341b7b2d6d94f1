"""Read the database files of Princeton's WordNet."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

HYPERNYMS = ("@", "@i")
_MARKER = re.compile(r"\(\w+\)$")  # where an adjective may stand


class Synset(NamedTuple):
    """One meaning, with the words that have it."""

    key: str  # such as 02084071-n
    words: list[str]
    pointers: list[tuple[str, str]]  # each a symbol, and the key of the synset that it leads to
    gloss: str  # without its examples


def read_synsets(lines_of: Callable[[str], Iterable[str]]) -> Iterator[Synset]:
    """`lines_of` reads a file such as data.noun."""
    for name, letter in (("noun", "n"), ("verb", "v"), ("adj", "a"), ("adv", "r")):
        for line in lines_of(f"data.{name}"):
            if not line.startswith(" "):  # the licence does
                head, _, gloss = line.partition(" | ")
                fields = head.split()
                end = 4 + 2 * int(fields[3], 16)
                words = [_MARKER.sub("", word).replace("_", " ") for word in fields[4:end:2]]
                starts = range(end + 1, end + 1 + 4 * int(fields[end]), 4)
                pointers = [(fields[i], f"{fields[i + 1]}-{fields[i + 2]}") for i in starts]
                yield Synset(f"{fields[0]}-{letter}", words, pointers, gloss.partition('"')[0])
