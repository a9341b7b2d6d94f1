"""Tables as people save them: CSV with any usual separator, TSV, and workbooks."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from kg_thesaurus._runtime import limits
from kg_thesaurus.errors import InputError
from kg_thesaurus.sources import files
from kg_thesaurus.text.normalise import fold

OTHER = "column "  # with a heading, the role of a column that was not asked for
HEAD = 50  # the rows in which a header is looked for
_SEPARATORS = "\t;,|"
_NOT_DATA = re.compile(r"```\w*|sep=")

# Each column's role, with the headings that mean it, the surest first.
Columns = Mapping[str, Sequence[str]]


class Row(NamedTuple):
    """A row's cells, with its line number in the file."""

    line: int
    cells: list[str]  # stripped, without empty cells at the end

    def cell(self, index: int) -> str:
        """The cell at `index`, or an empty string past the row's end."""
        return self.cells[index] if index < len(self.cells) else ""


class Record(NamedTuple):
    """A row below the header, with its cells named by their columns' roles."""

    line: int
    values: dict[str, str]  # by role; empty where the table has no such column


def heading(cell: str) -> str:
    """A header cell as it is compared: folded, without spaces, hyphens or underscores."""
    return re.sub(r"[\s_-]", "", fold(cell))


def sheets(path: Path, encoding: str | None, columns: Columns) -> Iterator[Iterator[Row]]:
    """The rows that are not empty, for each sheet. `columns` helps to tell the separator."""
    workbook = files.extension(path) in files.WORKBOOKS
    files.check_size(path, whole=workbook)
    for numbered in _workbook(path) if workbook else [_delimited(path, encoding, columns)]:
        yield _filled(numbered)


def records(
    path: Path,
    columns: Columns,
    required: Sequence[str],
    encoding: str | None = None,
    *,
    others: bool = False,
) -> Iterator[Record]:
    """The rows below the header, by role, from every sheet that has the required columns.

    With `others`, each column but the first required one also has a role made of its heading.
    """
    seen: list[Row] = []
    found = False
    for rows in sheets(path, encoding, columns):
        head = list(islice(rows, HEAD))
        if header := find_header(head, columns, required):
            found = True
            row, places = header
            if others:
                named = (
                    (i, cell)
                    for i, cell in enumerate(row.cells)
                    if cell and i != places[required[0]]
                )
                places |= {OTHER + cell: i for i, cell in named}
            yield from below(
                path, row, places, chain(head, rows), dict.fromkeys(places, ()) | dict(columns)
            )
        seen += head
    if seen and not found:
        raise MissingColumnsError(path, seen, columns, required)


class MissingColumnsError(InputError):
    """No row of a table names the columns that are required."""

    def __init__(
        self, path: Path, head: list[Row], columns: Columns, required: Sequence[str]
    ) -> None:
        widest = max(head, key=lambda row: len(row.cells))
        choices = ", ".join(repr(cell[:30]) for cell in widest.cells[:30])
        wanted = " and ".join(repr(columns[role][0]) for role in required)
        super().__init__(f"{path}: no header names {wanted}. Line {widest.line} has {choices}.")


def find_header(
    head: list[Row], columns: Columns, required: Sequence[str]
) -> tuple[Row, dict[str, int]] | None:
    """The header row and each role's column, or None if no row names the `required` roles.

    Of several such rows, it is the first that names the most roles.
    """
    best: tuple[Row, dict[str, int]] | None = None
    widths = Counter(len(row.cells) for row in head)
    for row in head:
        if len(row.cells) < min(2, widths.most_common(1)[0][0]):  # a title
            continue
        names = [heading(cell[:100]) for cell in row.cells]
        places: dict[str, int] = {}
        for role, aliases in columns.items():
            taken = places.values()
            free = (i for a in aliases for i, n in enumerate(names) if n == a and i not in taken)
            if (place := next(free, None)) is not None:
                places[role] = place
        if places.keys() >= set(required) and (best is None or len(places) > len(best[1])):
            best = row, places
    return best


def below(
    path: Path, header: Row, places: Mapping[str, int], rows: Iterable[Row], columns: Columns
) -> Iterator[Record]:
    """The rows after `header` as records. `places` has each role's column."""
    width = len(header.cells)
    above: list[Row] = []
    for row in rows:
        if row.line < header.line:
            above.append(row)
        elif row.line == header.line:
            _check_header(path, header, above, sum(not r.startswith(OTHER) for r in places))
        if row.line <= header.line or (row.cells == header.cells and width > 1):
            continue
        if len(row.cells) > width == 1:
            row = Row(row.line, [", ".join(row.cells)])
        elif len(row.cells) > width:
            raise InputError(
                f"{path}, line {row.line}: it has {len(row.cells)} cells, but the header on line "
                f"{header.line} has {width}. Put a value that holds a separator in quotes."
            )
        yield Record(row.line, {r: row.cell(places[r]) if r in places else "" for r in columns})


def _check_header(path: Path, header: Row, above: list[Row], known: int) -> None:
    """Refuse a header that may be a row of data, since the rows `above` it would be lost.

    It is in doubt if the rows of its shape above it are as many as its `known` headings, and no
    empty row sets it apart. With one known heading, two such rows are enough wherever they are.
    """
    shape = list(map(bool, header.cells))
    alike = [row.line for row in above if list(map(bool, row.cells)) == shape]
    if len(alike) >= known and (alike[-1] == header.line - 1 or len(alike) > known == 1):
        raise InputError(
            f"{path}, line {header.line}: {', '.join(header.cells)[:60]!r} may be the header, or "
            f"data like line {alike[0]}. Put a header on the first line."
        )


def _filled(numbered: Iterable[tuple[int, Iterable[str]]]) -> Iterator[Row]:
    for line, raw in numbered:
        cells = [cell.strip() for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells and not (len(cells) == 1 and _NOT_DATA.fullmatch(cells[0])):
            yield Row(line, cells)


def _workbook(path: Path) -> Iterator[Iterator[tuple[int, list[str]]]]:
    import python_calamine

    with files.open_bytes(path) as stream:
        try:
            book = python_calamine.CalamineWorkbook.from_filelike(stream)
            hidden = python_calamine.SheetVisibleEnum.VeryHidden  # which only a macro can show
            for name in (own.name for own in book.sheets_metadata if own.visible != hidden):
                sheet = book.get_sheet_by_name(name, load_merged_cells=False)
                rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                yield enumerate((list(map(_cell_text, row)) for row in rows), 1)
        except python_calamine.CalamineError as error:
            raise InputError(f"{path}: it is not a workbook ({error}).") from error


def _cell_text(cell: object) -> str:
    import python_calamine

    if isinstance(cell, python_calamine.CellError):
        return cell.value
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _delimited(
    path: Path, encoding: str | None, columns: Columns
) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(limits.DOCUMENT_CHARACTERS)
    with files.open_text(path, encoding) as text:
        lines = files.lines(text, path)
        head = list(islice(lines, 4 * HEAD))
        separator = _separator(head, columns)
        lines = chain(head, lines)
        if separator == "\t" and not _quotes_balance(path, text.encoding):
            # Programs write TSV without quoting, so there a quote is an ordinary character.
            yield from enumerate((line.split("\t") for line in lines), 1)
            return
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        line = 1
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            raise InputError(
                f"{path}, line {line}: a quote that opens here does not close at the end of a "
                f'cell ({error}). Inside a quoted cell, write a quote as "".'
            ) from error


def _quotes_balance(path: Path, encoding: str) -> bool:
    with files.open_text(path, encoding) as text:
        try:
            reader = csv.reader(files.lines(text, path), delimiter="\t", strict=True)
            # A cell that holds both a line end and a tab has swallowed its neighbours.
            return not any("\n" in cell and "\t" in cell for row in reader for cell in row)
        except csv.Error:
            return False


def _separator(head: list[str], columns: Columns) -> str:
    """The one that shows most known headings, and then gives most rows one same width."""
    known = {alias for aliases in columns.values() for alias in aliases}
    alone = next(iter(columns.values()))  # the headings of a table with just one column

    def fit(separator: str) -> tuple[int, int, bool]:
        rows = [row for row in csv.reader(head, delimiter=separator, skipinitialspace=True) if row]
        named = max((sum(heading(c[:100]) in known for c in row) for row in rows[:HEAD]), default=0)
        width, agreeing = max(
            Counter(map(len, rows)).items(), key=lambda item: item[::-1], default=(0, 0)
        )
        single = bool(rows) and len(rows[0]) == 1 and heading(rows[0][0][:100]) in alone
        agreeing = agreeing if width > 1 and not single else 0
        return named, agreeing, not agreeing and separator == ","

    return max(_SEPARATORS, key=fit)
