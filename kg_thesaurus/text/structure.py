"""The structure of a document, which every reader gives in the same form: a flat list of blocks.

Sections nest by the depth of their headings, and a description follows its term.
"""

from enum import IntEnum
from typing import NamedTuple


class BlockKind(IntEnum):
    """What a block is. Kept documents store these numbers, so they never change."""

    PARAGRAPH = 0
    TITLE = 1
    HEADING = 2
    ITEM = 3  # of a list
    TERM = 4  # of a list of terms and descriptions
    DESCRIPTION = 5
    CELL = 6  # of a table
    CODE = 7  # which is not prose
    INDEX_ENTRY = 8


class SpanKind(IntEnum):
    """How an author set some words apart. These numbers are stored too."""

    BOLD = 0
    EMPHASIS = 1
    DEFINED = 2  # marked as the term that is being defined, as by <dfn>
    LINK = 3
    CODE = 4
    INTERFACE = 5  # the label of a menu, a button or a field
    INDEXED = 6  # named for the index. It need not be in the block's text


class Block(NamedTuple):
    """A paragraph or the like. Its text is one line, unless it is code."""

    kind: int  # a BlockKind
    depth: int  # from 1: a heading's level, the nesting of a list, or a cell's column
    text: str
    spans: tuple[tuple[int, str], ...] = ()  # each a SpanKind and its words
