"""Definitions of abbreviations, against the gold of Ab3P (Sohn et al.).

The rules were developed on the documents at even places in the file. The odd ones are held out.
"""

import csv
import gzip
import json
import re
from collections.abc import Iterator

from common import DATA, Row, report

from kg_thesaurus.text.abbreviations.finder import find_form_pairs
from kg_thesaurus.text.abbreviations.model import Kind
from kg_thesaurus.text.normalise import fold
from kg_thesaurus.text.sentences import split_sentences

FOLDER = DATA / "abbreviations" / "en_ab3p"
Pair = tuple[str, str, str]  # a document, a short form and a long form


def documents() -> dict[str, list[str]]:
    with gzip.open(FOLDER / "docs.jsonl.gz", "rt", encoding="utf-8") as lines:
        return {str(row["id"]): split_sentences(row["text"]) for row in map(json.loads, lines)}


def listed(name: str) -> set[Pair]:
    with (FOLDER / name).open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return {(row["doc"], fold(row["short"]), fold(row["long"])) for row in rows}


def ours(texts: dict[str, list[str]]) -> dict[Pair, Kind]:
    return {
        (name, fold(short), fold(long)): kind
        for name, sentences in texts.items()
        for _, (short, long, kind) in find_form_pairs(sentences)
        if kind < Kind.SPELLING
    }


def schwartz_hearst(sentence: str) -> Iterator[tuple[str, str]]:
    for bracket in re.finditer(r" \(([^()]+)\)", sentence):
        short, long = re.split("[,;] ", bracket[1])[0], sentence[: bracket.start()]
        if len(short.split()) > 2:
            short, long = long.rpartition(" ")[2], short
        if not (2 <= len(short) <= 10 and short[0].isalnum() and any(map(str.isalpha, short))):
            continue
        long = " ".join(long.split()[-min(len(short) + 5, 2 * len(short)) :])
        letters = ".*".join(c for c in short if c.isalnum())
        if found := re.match(rf".*\b({letters}.*)", long, re.IGNORECASE):
            long = long[long.rfind(" ", 0, found.start(1)) + 1 :]
            if len(long) > len(short) and short not in long.split():
                yield short, long


def scores(found: set[Pair], gold: set[Pair], names: set[str]) -> Row:
    found, gold = ({pair for pair in pairs if pair[0] in names} for pairs in (found, gold))
    right = 100 * len(found & gold)
    return {
        "precision": round(right / len(found), 1),
        "recall": round(right / len(gold), 1),
        "F": round(2 * right / (len(found) + len(gold)), 1),
    }


def main() -> None:
    texts, gold = documents(), listed("pairs.tsv")
    kinds, names = ours(texts), list(texts)
    systems = {
        "kgt": set(kinds),
        "Ab3P": listed("ab3p_system_output.tsv"),
        "Schwartz-Hearst": {
            (name, fold(short), fold(long))
            for name, sentences in texts.items()
            for sentence in sentences
            for short, long in schwartz_hearst(sentence)
        },
    }
    parts = {"development": set(names[::2]), "held out": set(names[1::2]), "all": set(names)}
    rows = [
        {"documents": part, "system": system, **scores(found, gold, own)}
        for part, own in parts.items()
        for system, found in systems.items()
    ]
    report("Distinct pairs in each document, with both forms exact but for case", rows)
    rows = []
    for part, own in parts.items():
        for kind in Kind:
            if right := [p in gold for p, k in kinds.items() if k == kind and p[0] in own]:
                row = {"documents": part, "kind": kind.name.lower(), "pairs": len(right)}
                rows.append(row | {"precision": round(sum(right) / len(right), 2)})
    report("By kind of match", rows)


if __name__ == "__main__":
    main()
