"""What a picture consists of."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Node:
    """A word, drawn as a dot at (x, y) with its label below."""

    word: str
    count: int | None
    group: int | None  # its place in `groups`; the centre and a word that is alone have none
    x: float
    y: float
    radius: float


@dataclass(frozen=True)
class Link:
    """Two related words. In a typed relation, `word2` is the broader, full or preferred one."""

    word1: str
    word2: str
    score: float
    relation: str  # related, or the name of a typed relation
    reason: str


@dataclass(frozen=True)
class Group:
    """The words that have one colour."""

    label: str
    words: list[str]
    size: int | None = None  # in the overview: how many words the whole community has


@dataclass(frozen=True)
class Picture:
    """Words and their links, laid out and drawn. `svg` has nodes and links in the same order."""

    centre: str | None
    nodes: list[Node]
    links: list[Link]
    groups: list[Group]
    language: str  # of most of the words
    svg: str
