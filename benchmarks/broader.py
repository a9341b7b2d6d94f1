"""Broader terms against the head rule and raw Hearst patterns.

    python benchmarks/broader.py [CORPUS_FOR_EVALUTION]

Precision is over the proposed pairs whose two terms the gold has, and any ancestor is right. Recall
is over the gold's own links whose two terms are words of the text. No pair of these gold sets was
fitted on, but the text of en_20newsgroups, which EVALution is scored on by default, was.
"""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from common import DATA, Row, corpus, report, timed
from finder_inputs import relation_inputs
from fit_broader import SCORED, Gold, numbers_of, table

from kg_thesaurus.relations.broader import finder as broader
from kg_thesaurus.relations.broader import heads as broader_heads
from kg_thesaurus.relations.broader import hearst
from kg_thesaurus.text.grammar import HeadForm

TARGET = 1.3  # times the better baseline's F1


def scores(pairs: Iterable[tuple[int, int]], gold: Gold) -> Row:
    proposed = set(pairs)
    judged = [(a, b) for a, b in proposed if gold.has(a, b)]
    present = set().union(*gold.senses.values())
    links = {(key, up) for key in present for up in gold.concepts[key].parents if up in present}
    found = {(low, up) for a, b in judged for low in gold.senses[a] for up in gold.senses[b]}
    precision = sum(gold.holds(a, b) for a, b in judged) / max(len(judged), 1)
    recall = len(links & found) / len(links)
    return {
        "pairs": len(proposed),
        "judged": len(judged),
        "precision": precision,
        "recall": recall,
        "F1": 2 * precision * recall / (precision + recall or 1),
    }


def compare(name: str, path: Path) -> Iterator[Row]:
    inputs = relation_inputs(path)
    gold = Gold(table(SCORED[name]), numbers_of(inputs.corpus))
    heads, matches = broader_heads.heads(inputs.corpus), hearst.matches(inputs)
    longest = (heads.rank == 0) & (heads.form <= HeadForm.LINKED)
    rows = {
        "head rule": scores(zip(heads.a[longest], heads.b[longest], strict=True), gold),
        "raw Hearst patterns": scores(zip(matches.a, matches.b, strict=True), gold),
    }
    baseline = max(row["F1"] for row in rows.values())
    alone = replace(inputs, vectors=inputs.vectors[:, :0])
    for method, own in (("kgt, no encoder", alone), ("kgt", inputs)):
        found, seconds = timed(lambda own=own: broader.find(own))
        rows[method] = scores((each.words for each in found), gold) | {"seconds": seconds}
        rows[f"{method}, sure"] = scores((each.words for each in found if each.sure), gold)
    for method, row in rows.items():
        yield {
            "gold": name,
            "method": method,
            "seconds": None,
            **row,
            "ratio": row["F1"] / baseline,
        }


if __name__ == "__main__":
    texts = {
        "HPO": DATA / "domain" / "en_ohsumed.jsonl.gz",
        "NASA": DATA / "retrieval" / "en_cranfield" / "docs.jsonl.gz",
        "EVALution": Path(sys.argv[1]) if sys.argv[1:] else corpus("en_20newsgroups"),
    }
    rows = [row for name, path in texts.items() for row in compare(name, path)]
    report(f"Broader terms. The target is a ratio of {TARGET} to the better baseline's F1.", rows)
