"""Review sheets: rows of one or two words, each with a person's decision."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from kg_thesaurus.errors import InputError
from kg_thesaurus.sources import descriptions as facts
from kg_thesaurus.sources import pairs, tables
from kg_thesaurus.text.normalise import fold

TYPED = ("synonym", "abbreviation", "variant", "broader", "narrower", "opposite")
# `accept` leaves a pair's typed relation as it is, and `related` takes that away.
ON_PAIRS = ("accept", "related", "reject", *TYPED, *(f"not {kind}" for kind in TYPED), "clear")
ON_ONE_TERM = ("add", "remove", "split")
NEW_TEXT = ("rename", "name")  # word2 is not a word of the thesaurus yet
STATEMENTS = ("define", "note", "label", "match", "deprecate")  # word2 is what is stated
ON_CONCEPTS = (*STATEMENTS, *(f"not {kind}" for kind in STATEMENTS))
MAY_LACK_WORD2 = (*ON_ONE_TERM, "deprecate", "not deprecate", "not define")
DECISIONS = (*ON_PAIRS, *ON_ONE_TERM, *NEW_TEXT, "merge", *ON_CONCEPTS)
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
    **dict.fromkeys(("definition", "定義"), "define"),
    "注記": "note",
    "追加": "add",
    "削除": "remove",
}
_COLUMNS = {
    **pairs.WORDS,
    "decision": ("decision", "verdict", "判定"),
    **{name: (name,) for name in ("ref", "score", "relation")},
}
_TAGGED = re.compile(r"(.*)@([a-z]{2,3}(?:-[A-Za-z0-9]{2,8})*)\s*", re.DOTALL)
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


def row_of(statement: facts.Statement, language: str) -> tuple[str | None, str] | None:
    """The word2 and the decision that would make a statement, if any would."""
    predicate, value, tag = *statement[:2], statement.language
    if kind := {uri: kind for kind, uri in facts.MATCHES.items()}.get(predicate):
        return f"{kind} {value}", "match"
    if predicate == facts.DEPRECATED:
        return None, "deprecate"
    kinds = {
        facts.DEFINITION: "define",
        **dict.fromkeys(facts.NOTES, "note"),
        **dict.fromkeys(facts.LABELS, "label"),
    }
    is_plain = tag in ("", language) and not _TAGGED.fullmatch(value)
    return (
        (value if is_plain else f"{value}@{tag}", kinds[predicate]) if predicate in kinds else None
    )


def with_tag(text: str, language: str) -> str:
    """A text in a language, as a sheet writes it."""
    main, dash, rest = language.strip().replace("_", "-").partition("-")
    if not _TAGGED.fullmatch(tagged := f"@{main.lower()}{dash}{rest}"):
        raise InputError(f"A language is a tag such as ja or pt-BR, not '{language}'.")
    return text + tagged


def without_tag(value: str) -> tuple[str, str]:
    """The text and the language of `value@tag`, as a sheet writes a label or a note."""
    tagged = _TAGGED.fullmatch(value)
    return (tagged[1].strip(), tagged[2]) if tagged else (value.strip(), "")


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
        if not (decision and a and (b or decision in MAY_LACK_WORD2)):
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
