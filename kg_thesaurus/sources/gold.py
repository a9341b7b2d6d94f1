"""Gold standards: scored pairs, plain pairs, or groups of words."""

from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from kg_thesaurus.errors import InputError
from kg_thesaurus.sources import numbers, pairs, tables
from kg_thesaurus.text.normalise import fold, tidy

_SCORED = {**pairs.WORDS, "score": ("score", "similarity", "rating", "mean", "human", "類似度")}
_GROUPED = {
    "group": ("group", "category", "class", "headword", "cluster", "グループ", "分類"),
    "word": ("word", "term", "member", "語", "単語"),
}
_NAMED = {"category": ("category", "label", "カテゴリ"), "name": ("name", "words", "名前")}


class Gold(NamedTuple):
    """A gold standard: pairs with scores, and groups of words that belong together."""

    scored: list[tuple[str, str, float]]
    groups: dict[str, list[str]]  # a plain pair is a group of two

    @property
    def words(self) -> set[str]:
        """Every word in a pair or a group."""
        return {w for row in self.scored for w in row[:2]}.union(*self.groups.values())


def read_gold(path: Path, encoding: str | None = None) -> Gold:
    """Read a table with the columns word1, word2 and perhaps score, or group and word."""
    gold, seen = Gold([], {}), []
    for rows in tables.sheets(path, encoding, _SCORED | _GROUPED):
        head = list(islice(rows, tables.HEAD))
        seen += head
        if header := tables.find_header(head, _GROUPED, list(_GROUPED)):
            group = ""
            for _, row in tables.below(path, *header, chain(head, rows), _GROUPED):
                # A sheet may name a group on its first row only.
                group = fold(row["group"]) or group
                if word := tidy(row["word"]):
                    gold.groups.setdefault(group, []).append(word)
        elif records := pairs.numbered_pairs(path, head, rows, _SCORED):
            gold.scored.extend(_scored(path, record) for record in records)
        elif header := tables.find_header(head, pairs.WORDS, list(pairs.WORDS)):
            for _, row in tables.below(path, *header, chain(head, rows), pairs.WORDS):
                gold.groups[f"pair {len(gold.groups) + 1}"] = list(map(tidy, row.values()))
    if not gold.words:
        found = f" It starts with {', '.join(map(repr, seen[0].cells[:5]))}." if seen else ""
        raise InputError(
            f"{path}: gold needs rows under word1, word2 and score; word1 and word2; or group and "
            f"word.{found}"
        )
    return gold


def _scored(path: Path, record: tables.Record) -> tuple[str, str, float]:
    word, other, value = record.values.values()
    try:
        if not (word and other):
            raise ValueError("it needs two words")
        return tidy(word), tidy(other), numbers.score(value)
    except ValueError as error:
        raise InputError(f"{path}, line {record.line}: {error}.") from error


def read_category_names(path: Path, encoding: str | None = None) -> dict[str, str]:
    """For a corpus whose categories are codes: the name of each."""
    return {
        r["category"]: r["name"] for _, r in tables.records(path, _NAMED, list(_NAMED), encoding)
    }
