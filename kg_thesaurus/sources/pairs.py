"""Tables with two words and a number in each row: counts, and gold scores."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from kg_thesaurus.sources import numbers, tables
from kg_thesaurus.sources.tables import Record, Row

_NOUNS = ("word", "term", "w", "keyword", "item", "語", "単語")
WORDS = {
    "word1": (*(noun + end for noun in _NOUNS for end in "1a"), "source", "word", "term"),
    "word2": (*(noun + end for noun in _NOUNS for end in "2b"), "target", "related"),
}


def numbered_pairs(
    path: Path, head: list[Row], rest: Iterator[Row], columns: tables.Columns
) -> Iterator[Record] | None:
    """The records of one sheet, or None if it is not such a table.

    `columns` has the two words, then the number. Without known headings, a table of three
    columns is still clear if just one of them holds numbers.
    """
    header = tables.find_header(head, columns, list(columns))
    if header is None:
        full = [row for row in head if len(row.cells) == 3]
        if not full or any(len(row.cells) > 3 for row in head):
            return None
        numeric = [sum(numbers.is_number(row.cells[i]) for row in full) for i in range(3)]
        place = max((2, 0, 1), key=numeric.__getitem__)
        if 2 * numeric[place] < len(full):
            return None
        first = full[0]
        if numbers.is_number(first.cells[place]):  # there is no header
            above = [row.line for row in head if row.line < first.line and len(row.cells) < 2]
            first = Row(max(above, default=0), ["", "", ""])
        order = [*(i for i in range(3) if i != place), place]
        header = first, dict(zip(columns, order, strict=True))
    return tables.below(path, *header, chain(head, rest), columns)
