"""Review sheets: rows of one or two words, each with a person's decision."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from kg_thesaurus.errors import InputError
from kg_thesaurus.sources import pairs, tables
from kg_thesaurus.text.normalise import fold

TYPED = ("synonym", "abbreviation", "variant", "broader", "narrower", "opposite")
# `accept` leaves a pair's typed relation as it is, and `related` takes that away.
ON_PAIRS = ("accept", "related", "reject", *TYPED, *(f"not {kind}" for kind in TYPED), "clear")
ON_ONE_TERM = ("add", "remove", "split")
NEW_TEXT = ("rename", "name")  # word2 is not a word of the thesaurus yet
DECISIONS = (*ON_PAIRS, *ON_ONE_TERM, *NEW_TEXT, "merge")
_SPELLINGS = {
    **{decision: decision for decision in DECISIONS},
    **dict.fromkeys(("accepted", "yes", "y", "ok", "true", "○", "〇", "採用"), "accept"),
    **dict.fromkeys(("rejected", "no", "n", "ng", "false", "×", "却下"), "reject"),
    **dict.fromkeys(("synonyms", "同義", "同義語"), "synonym"),
    "antonym": "opposite",
    "略語": "abbreviation",
    "対義語": "opposite",
    "上位語": "broader",
    "下位語": "narrower",
    "追加": "add",
    "削除": "remove",
}
_COLUMNS = {
    **pairs.WORDS,
    "decision": ("decision", "verdict", "判定"),
    **{name: (name,) for name in ("ref", "score", "relation")},
}
_FORMULA = re.compile(r"'*[-=+@＝＋－＠]")


class Origin(NamedTuple):
    """A row as it was exported. The column `ref` holds it where no spreadsheet will change it."""

    key1: str
    word1: str
    key2: str
    word2: str
    decision: str

    def cell(self) -> str:
        """The text for the column."""
        return json.dumps(self, ensure_ascii=False, separators=(",", ":"))


class SheetRow(NamedTuple):
    """One decision that is yet to be stored."""

    word1: str
    word2: str
    decision: str  # one of DECISIONS
    line: int = 0  # in a sheet
    origin: Origin | None = None
    exported: bool = False  # kgt wrote the words, so they were once texts of the thesaurus


def guarded(word: str) -> str:
    """For CSV: an apostrophe keeps a spreadsheet from taking the word for a formula."""
    return f"'{word}" if _FORMULA.match(word) else word


def read_decisions(path: Path, default: str | None, encoding: str | None = None) -> list[SheetRow]:
    """The rows that have a decision. Every row that cannot be read is named.

    A sheet with no column of decisions is a list of pairs, which all get the `default`. Where a row
    has a `relation`, accept and reject are of that relation.
    """
    try:
        rows = list(tables.records(path, _COLUMNS, ["word1", "word2", "decision"], encoding))
    except tables.MissingColumnsError:
        if default is None:
            raise
        plain = tables.records(path, _COLUMNS, list(pairs.WORDS), encoding)
        rows = [tables.Record(line, {**row, "decision": default}) for line, row in plain]
    entries, faults = [], []
    for line, row in rows:
        if not (choice := fold(row["decision"]).rstrip(".。")):
            continue
        a, b = (_unguarded(row[column]) for column in pairs.WORDS)
        decision, relation = _SPELLINGS.get(choice), fold(row["relation"])
        if not (decision and a and (b or decision in ON_ONE_TERM)):
            faults.append(f"line {line} has {a!r}, {b!r}, {row['decision']!r}")
            continue
        origin = _origin(row["ref"])
        if relation and decision in ("accept", "reject"):
            if (relation := _SPELLINGS.get(relation, "")) in TYPED:
                decision = relation if decision == "accept" else f"not {relation}"
            elif relation != "related":
                known = ", ".join(("related", *TYPED))
                faults.append(f"line {line} has the relation {row['relation']!r}, none of: {known}")
        elif decision == "accept" and origin and origin.decision in TYPED:
            decision = "related"  # the editor wrote it over the relation
        entries.append(SheetRow(a, b, decision, line, origin, bool(origin or row["score"])))
    if faults:
        raise InputError(
            f"{path}: a row needs its words and one of: {', '.join(DECISIONS)}.\n"
            + "\n".join(faults)
        )
    return entries


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _origin(cell: str) -> Origin | None:
    try:
        return Origin(*map(str, json.loads(cell)))
    except (ValueError, TypeError):
        return None
