"""What `kgt relations` and `kgt hierarchy` print, against gold that nothing was fitted on.

    python benchmarks/relations.py [--samples]

Precision is over the printed pairs whose two terms the gold has. Recall is over the gold's pairs,
or for broader terms its terms with an ancestor, among the thesaurus's words. `--samples` prints
what is to be read and labelled in the manuals.
"""

import random
import re
import sys
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from itertools import combinations

import numpy as np
from common import DATA, Row, corpus, kgt, report, server, table
from fit_termhood import comparable
from sklearn.metrics import average_precision_score
from term_lists import MANUALS

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.encoders import models
from kg_thesaurus.options import DEFAULT_ENCODER

TEXTS = {
    "OHSUMED": [DATA / "domain/en_ohsumed.jsonl.gz"],
    "Cranfield": [DATA / "retrieval/en_cranfield/docs.jsonl.gz"],
    "livedoor": [corpus("ja_livedoor")],
    "Kyoto": [corpus("ja_kyoto_wiki")],
    "Git": [MANUALS / "doc/git-doc", "--exclude", "*.txt"],
    "GIMP": [MANUALS / "gimp/2.0/help/en"],
    "PostgreSQL": [MANUALS / "doc/postgresql-doc-15/html"],
    **{
        book: [DATA / f"definitions/en_deft_{book}/docs.jsonl.gz"]
        for book in ("physics", "psychology", "government")
    },
}
HPO_NAMES = ("synonym", "lay_synonym", "uk_spelling", "plural")
SAME = ("synonym", "variant", "abbreviation")
Pair = tuple[str, str]


@cache
def printed(text: str, *command: object) -> list[Row]:
    if command[0] != "sync":
        printed(text, "sync", "corpus", *TEXTS[text])
    return kgt(*command, "-t", text).rows


class Gold:
    """A thesaurus, seen from the words of a text. `senses` has the concepts of each that it has."""

    def __init__(self, text: str, names: Iterable[Pair], links: Iterable[Pair] = ()) -> None:
        self._above = defaultdict(set)
        for child, parent in links:
            self._above[child].add(parent)
        names = [
            *names,
            *((own, own) for child, ups in self._above.items() for own in (child, *ups)),
        ]
        concepts = defaultdict(set)
        for key, (_, concept) in zip(comparable(name for name, _ in names), names, strict=True):
            concepts[key].add(concept)
        words = [row["word"] for row in printed(text, "terms", "-n", 10**6)]
        keys = zip(words, comparable(words), strict=True)
        self.senses = {word: concepts[key] for word, key in keys if key in concepts}
        self._words = defaultdict(set)
        for word, own in self.senses.items():
            for concept in own:
                self._words[concept].add(word)

    def judged(self, rows: Iterable[Row]) -> list[Row]:
        return [row for row in rows if self.senses.keys() >= {row["word1"], row["word2"]}]

    def synonyms(self) -> set[frozenset[str]]:
        return {frozenset(pair) for own in self._words.values() for pair in combinations(own, 2)}

    def ancestors(self, word: str) -> set[str]:
        above, level = set(), self.senses[word]
        while level := {up for concept in level for up in self._above[concept]} - above:
            above |= level
        return {other for concept in above for other in self._words[concept]} - {word}


def links_of(name: str) -> list[Pair]:
    return [(row["word1"], row["word2"]) for row in table(name) if row["relation"] == "hypernym"]


@cache
def hpo() -> Gold:
    rows = table(name := "domain/en_hpo.tsv.gz")
    names = [(row["word1"], row["word2"]) for row in rows if row["relation"] in HPO_NAMES]
    return Gold("OHSUMED", [*names, *((to, to) for _, to in names)], links_of(name))


def pair_of(row: Row) -> frozenset[str]:
    return frozenset((row["word1"], row["word2"]))


def of_kinds(text: str, kinds: Collection[str]) -> list[Row]:
    return [row for row in printed(text, "relations") if row["relation"] in kinds]


def synonym_row(text: str, name: str, gold: Gold, *, encoder: bool = False) -> Row:
    true, rows = gold.synonyms(), gold.judged(of_kinds(text, SAME))
    right = [pair_of(row) in true for row in rows]
    sure = [is_right for row, is_right in zip(rows, right, strict=True) if row["sure"]]
    score = average_precision_score(right, [row["confidence"] for row in rows])
    row = {
        "text, gold": f"{text}, {name}",
        "right": f"{sum(right)} of {len(right)}",
        "sure, right": f"{sum(sure)} of {len(sure)}",
        "average precision": score * sum(right) / len(true),
    }
    if encoder:
        words = sorted(gold.senses)
        vectors = models.load(DEFAULT_ENCODER, Progress()).encode(words)
        truth = [frozenset(pair) in true for pair in combinations(words, 2)]
        cosines = (vectors @ vectors.T)[np.triu_indices(len(words), 1)]
        row["the encoder's"] = average_precision_score(truth, cosines)
    return row


def shares_a_word(a: str, b: str) -> bool:
    return not set(comparable(re.split("[ -]", a))).isdisjoint(comparable(re.split("[ -]", b)))


def broader_rows(text: str, name: str, gold: Gold) -> Iterator[Row]:
    above = {word: own for word in gold.senses if (own := gold.ancestors(word))}
    spaced = text not in ("livedoor", "Kyoto")
    by_key = dict(zip(comparable(gold.senses), gold.senses, strict=True))
    heads = []
    for word in gold.senses:
        ends = [word[i:] for i in range(1, len(word)) if not spaced or word[i - 1] == " "]
        heads += [(word, by_key[key]) for key in comparable(ends) if key in by_key][:1]
    rows = gold.judged(of_kinds(text, ["broader"]))
    pairs = [(row["word1"], row["word2"]) for row in rows]
    hard = {w for w, own in above.items() if not any(shares_a_word(w, up) for up in own)}
    for method, own, among in (
        ("the head rule", heads, above),
        ("kgt", pairs, above),
        ("kgt, sure", [pair for pair, row in zip(pairs, rows, strict=True) if row["sure"]], above),
        *[("kgt, no shared word", [pair for pair in pairs if pair[0] in hard], hard)] * spaced,
    ):
        right = [(a, b) for a, b in own if b in above.get(a, ())]
        precision, recall = len(right) / max(1, len(own)), len({a for a, _ in right}) / len(among)
        f1 = 2 * precision * recall / (precision + recall or 1)
        scores = {"pairs": len(own), "precision": precision, "recall": recall, "F1": f1}
        yield {"text, gold": f"{text}, {name}", "method": method, **scores}


def alias_row(book: str) -> Row:
    def keys(rows: Iterable[Row]) -> list[frozenset[str]]:
        return [frozenset(comparable(pair_of(row))) for row in rows]

    found, gold = (
        set(keys(of_kinds(book, SAME))),
        keys(table(f"definitions/en_deft_{book}/aliases.tsv")),
    )
    return {"book": book, "found": sum(pair in found for pair in gold), "of": len(gold)}


def manual_row(text: str) -> Row:
    sure = [row for row in of_kinds(text, ["synonym", "variant"]) if row["sure"]]
    tree = printed(text, "hierarchy", "--top", 500)
    best = {row["word"] for row in printed(text, "terms", "-n", 500)}
    top = [row for row in tree if row["word"] in best]
    placed = [row for row in top if row["parent"]]
    if "--samples" in sys.argv:
        sample = random.Random(0).sample
        print(
            text,
            "; ".join(f"{r['word1']} = {r['word2']}" for r in sample(sure, min(100, len(sure)))),
        )
        print(text, "; ".join(f"{r['word']} < {r['parent']}" for r in sample(placed, 100)))
    return {
        "text": text,
        "sure synonyms and variants": len(sure),
        "best, with a parent": len(placed) / len(top),
        "that shares no word": np.mean([not shares_a_word(r["word"], r["parent"]) for r in placed]),
        "topics": len({row["topic"] for row in tree}),
    }


def main() -> None:
    groups = [(row["word"], row["group"]) for row in table("gold/ja_wlsp_paragraphs.tsv")]
    silver = links_of("relations/ja_wiktionary_wordnet_hypernyms.tsv")
    japanese = ("livedoor", "Kyoto")
    synonyms = [synonym_row("OHSUMED", "HPO", hpo(), encoder=True)]
    report("Synonyms", synonyms + [synonym_row(t, "WLSP", Gold(t, groups)) for t in japanese])
    nasa = Gold("Cranfield", [], links_of("domain/en_nasa_thesaurus.tsv.gz"))
    golds = [("OHSUMED", "HPO", hpo()), ("Cranfield", "NASA", nasa)]
    golds += [(text, "Wiktionary", Gold(text, [], silver)) for text in japanese]
    report("Broader terms", [row for own in golds for row in broader_rows(*own)])
    report("Other names in textbooks", list(map(alias_row, list(TEXTS)[-3:])))
    report("Manuals and abstracts", list(map(manual_row, ("Git", "GIMP", "PostgreSQL", "OHSUMED"))))


if __name__ == "__main__":
    with server():
        main()
