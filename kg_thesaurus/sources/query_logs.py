"""A search engine's log of queries: one a line, or a table that may have their counts."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from kg_thesaurus.errors import InputError
from kg_thesaurus.sources import files, numbers, tables
from kg_thesaurus.text.normalise import tidy

_COLUMNS = {
    "query": (
        *("query", "queries", "searchquery", "searchterm", "searchterms", "topqueries", "search"),
        *(
            "q",
            "keyword",
            "keywords",
            "term",
            "text",
            "クエリ",
            "検索語",
            "検索キーワード",
            "キーワード",
        ),
    ),
    "count": (
        *("count", "searches", "totaluniquesearches", "eventcount", "frequency", "freq", "n"),
        *("volume", "total", "impressions", "hits", "回数", "件数", "検索数", "検索回数"),
    ),
}


def read_query_log(path: Path, encoding: str | None = None) -> Counter[str]:
    """How often each query was typed. Messages give a line's number, and never its query."""
    counts: Counter[str] = Counter()
    for line, query, count in _rows(path, encoding):
        try:
            times = numbers.count(count or "1")
        except ValueError:
            raise InputError(
                f"{path}, line {line}: the count is not a whole number, written without points."
            ) from None
        if query := tidy(query):
            counts[query] += times
    for total in ("Total", "Totals", "Grand Total", "合計"):  # a spreadsheet's last row
        if len(counts) > 2 and 2 * counts[total] == counts.total():
            del counts[total]
    if not counts:
        raise InputError(f"{path}: it has no queries.")
    return counts


def _rows(path: Path, encoding: str | None) -> Iterator[tuple[int, str, str]]:
    if files.extension(path) not in files.TABLES:
        with files.open_text(path, encoding) as text:
            lines = enumerate(files.lines(text, path), 1)
            head = list(islice(lines, tables.HEAD))
            if not any("\t" in line.strip() for _, line in head):
                yield from ((number, line, "") for number, line in chain(head, lines))
                return
    for rows in tables.sheets(path, encoding, _COLUMNS):
        first = list(islice(rows, tables.HEAD))
        if header := tables.find_header(first, _COLUMNS, ["query"]):
            records = tables.below(path, *header, chain(first, rows), _COLUMNS)
            yield from ((line, row["query"], row["count"]) for line, row in records)
        elif all(len(row.cells) == 1 for row in first):
            yield from ((row.line, ", ".join(row.cells), "") for row in chain(first, rows))
        elif all(len(row.cells) == 2 and numbers.is_number(row.cells[1]) for row in first):
            yield from ((row.line, row.cell(0), row.cell(1)) for row in chain(first, rows))
        else:
            raise InputError(f"{path}: no header names the column 'query'.")
