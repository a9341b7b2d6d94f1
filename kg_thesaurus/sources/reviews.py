"""Review sheets: pairs of words, each with a person's decision."""

import re
from pathlib import Path

from kg_thesaurus.errors import InputError
from kg_thesaurus.sources import pairs, tables
from kg_thesaurus.text.normalise import fold

_COLUMNS = {**pairs.WORDS, "decision": ("decision", "verdict", "判定")}
_DECISIONS = {
    **dict.fromkeys(("accept", "accepted", "yes", "y", "ok", "true", "○", "〇", "採用"), "accept"),
    **dict.fromkeys(("reject", "rejected", "no", "n", "ng", "false", "×", "却下"), "reject"),
    **dict.fromkeys(("synonym", "synonyms", "同義", "同義語"), "synonym"),
    "clear": None,
}
_FORMULA = re.compile(r"'*[-=+@＝＋－＠]")


def guarded(word: str) -> str:
    """The word for a CSV cell, after an apostrophe if a spreadsheet would run it as a formula."""
    return f"'{word}" if _FORMULA.match(word) else word


def read_decisions(
    path: Path, default: str | None, encoding: str | None = None
) -> list[tuple[str, str, str | None]]:
    """Read (word1, word2, decision) from a sheet. `clear` gives None; blank rows are skipped.

    A sheet with no column of decisions is a list of pairs, which all get the `default`.
    """
    try:
        rows = list(tables.records(path, _COLUMNS, list(_COLUMNS), encoding))
    except tables.MissingColumnsError:
        if default is None:
            raise
        plain = tables.records(path, pairs.WORDS, list(pairs.WORDS), encoding)
        rows = [tables.Record(line, {**row, "decision": default}) for line, row in plain]
    decided: dict[frozenset[str], tuple[int, tuple[str, str, str | None]]] = {}
    for line, row in rows:
        if not (choice := fold(row["decision"]).rstrip(".。")):
            continue
        if choice not in _DECISIONS or not (row["word1"] and row["word2"]):
            raise InputError(
                f"{path}, line {line}: it needs two words and accept, reject, synonym or clear; "
                f"it has {', '.join(map(repr, row.values()))}."
            )
        a, b = (
            w[1:] if w[0] == "'" and _FORMULA.match(w) else w for w in (row["word1"], row["word2"])
        )
        entry = line, (a, b, _DECISIONS[choice])
        where, earlier = decided.setdefault(frozenset((fold(a), fold(b))), entry)
        if earlier[2] != _DECISIONS[choice]:
            raise InputError(f"{path}, lines {where} and {line}: they disagree on {a!r} and {b!r}.")
    if not decided:
        raise InputError(f"{path}: no row has a decision.")
    return [decision for _, decision in decided.values()]
