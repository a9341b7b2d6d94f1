"""Fit the models of broader terms, and write kg_thesaurus/relations/broader/weights.json.

    python scripts/fit_broader.py

A pair counts if one taxonomy has both its terms, and is right if any has b above a. Every pair of
EVALution, HPO and the NASA thesaurus is left out, as `benchmarks/broader.py` scores on those.

Taxonomies hold only the compounds that have become words, and these are often idioms. So the level
for open compounds is set by `broader_labels.json`, a random sample of them that is model-labelled.
"""

import csv
import gzip
import json
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
from finder_inputs import relation_inputs
from sklearn.linear_model import LogisticRegression
from term_lists import DATA, ROOT

from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.relations.broader.features import CLOSED, KINDS, OPEN, candidates
from kg_thesaurus.relations.broader.finder import Weights
from kg_thesaurus.sources.taxonomies import Concept, read_taxonomy
from kg_thesaurus.text.lookup import spaced
from kg_thesaurus.text.normalise import fold

ENGLISH = ("corpora/en_20newsgroups", "corpora/en_bbc", "retrieval/en_scifact/docs")
JAPANESE = ("corpora/ja_wikinews",)
SCORED = {
    "HPO": "domain/en_hpo.tsv.gz",
    "NASA": "domain/en_nasa_thesaurus.tsv.gz",
    "EVALution": "relations/en_evalution.tsv",
}
FOLDER = ROOT / "kg_thesaurus" / "relations" / "broader"
LABELS = json.loads((ROOT / "scripts" / "broader_labels.json").read_text(encoding="utf-8"))
LABEL_WEIGHT = 2
SAME = {"synonym", "lay_synonym", "uk_spelling", "abbreviation"}  # HPO's names of one concept

Concepts = dict[str, Concept]
# Features, kinds, truth, and whether each is from the labelled sample.
Examples = tuple[dict[str, np.ndarray], np.ndarray, np.ndarray, np.ndarray]


@cache
def plain(term: str) -> str:
    return spaced(fold(term))


def rows_of(name: str) -> list[tuple[str, str, str]]:
    path = DATA / name
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [(plain(row["word1"]), plain(row["word2"]), row["relation"]) for row in rows]


def table(name: str) -> Concepts:
    """The hierarchy in a file of pairs."""
    concepts: Concepts = {}
    rows = rows_of(name)
    for a, b, relation in rows:
        if relation == "hypernym":
            concepts.setdefault(b, Concept([b], []))
            concepts.setdefault(a, Concept([a], [])).parents.append(b)
    for a, b, relation in rows if name == SCORED["HPO"] else ():
        if relation in SAME and b in concepts:
            concepts[b].labels.append(a)
    return concepts


def numbers_of(corpus: Corpus) -> dict[str, int]:
    """Each word's number, by its spellings."""
    vocabulary = corpus.vocabulary
    words = range(corpus.size - 1, -1, -1)
    forms = {plain(form): word for word in words for form in vocabulary.forms[word]}
    return forms | {plain(vocabulary.texts[word]): word for word in words}


class Gold:
    """A taxonomy, seen from the words of a corpus."""

    def __init__(self, concepts: Concepts, numbers: dict[str, int]) -> None:
        self.concepts = concepts
        self.senses: dict[int, set[str]] = defaultdict(set)
        for key, concept in concepts.items():
            for label in concept.labels:
                if (word := numbers.get(plain(label))) is not None:
                    self.senses[word].add(key)
        self._above: dict[int, set[str]] = {}

    def has(self, a: int, b: int) -> bool:
        return a in self.senses and b in self.senses

    def holds(self, a: int, b: int) -> bool:
        """Whether b is an ancestor of a."""
        if a not in self._above:
            above, level = set(), self.senses[a]
            while level := {up for key in level for up in self.concepts[key].parents} - above:
                above |= level
            self._above[a] = above
        return not self._above[a].isdisjoint(self.senses[b])


def examples(
    name: str, taxonomies: list[Concepts], left_out: Iterable[tuple[str, ...]]
) -> Examples:
    inputs = relation_inputs(DATA / f"{name}.jsonl.gz", encoder=name in ENGLISH)
    found, numbers = candidates(inputs), numbers_of(inputs.corpus)
    golds = [Gold(concepts, numbers) for concepts in taxonomies]
    barred = {(numbers.get(a), numbers.get(b)) for a, b, _ in left_out}
    labels = {(numbers.get(plain(a)), numbers.get(plain(b))): right for a, b, right in LABELS[name]}
    rows = []
    for row, (a, b) in enumerate(zip(found.a.tolist(), found.b.tolist(), strict=True)):
        knowing = [gold for gold in golds if gold.has(a, b)]
        if (a, b) in barred or (b, a) in barred:
            continue
        if (a, b) in labels:
            rows.append((row, labels[a, b], True))
        elif knowing:
            rows.append((row, any(gold.holds(a, b) for gold in knowing), False))
    chosen, truth, labelled = map(np.array, zip(*rows, strict=True))
    features = {feature: values[chosen] for feature, values in found.features.items()}
    return features, found.kind[chosen], truth, labelled


def fit(sets: list[Examples], names: list[str]) -> Weights:
    """Weights that all kinds of pair share, plus a smaller departure for each kind."""
    x = np.concatenate([np.column_stack([each[0][name] for name in names]) for each in sets])
    kinds, truth, labelled = (np.concatenate([each[i] for each in sets]) for i in (1, 2, 3))
    scale = np.where(x.std(axis=0) > 0, np.maximum(x.std(axis=0), 0.1), 0.1)
    mean = np.where(np.array(names) == "bias", 0, x.mean(axis=0))
    x = ((x - mean) / scale).astype(np.float32)
    crossed = np.hstack([x, *(0.5 * x * (kinds == kind)[:, None] for kind in range(len(KINDS)))])
    model = LogisticRegression(C=0.05, solver="newton-cholesky", fit_intercept=False)
    listed = 3 * ((kinds == OPEN) & ~labelled)  # takes up the taxonomies' bias, and is dropped

    def solve(rows: np.ndarray) -> np.ndarray:
        importance = np.where(labelled, LABEL_WEIGHT, 1)[rows]
        model.fit(np.column_stack([crossed[rows], listed[rows]]), truth[rows], importance)
        common, *own = model.coef_[0, :-1].reshape(-1, len(names)).astype(float)
        return (common + 0.5 * np.array(own)) / scale

    weights = solve(kinds != OPEN)  # what suits open compounds misleads about the others
    weights[OPEN] = solve(kinds <= CLOSED)[OPEN]
    weights[:, names.index("bias")] -= weights @ mean
    for kind, name in enumerate(KINDS):
        print(f"{name}: {truth[kinds == kind].sum()} right of {(kinds == kind).sum()}")
    return dict(zip(names, weights.T.round(3).tolist(), strict=True))


def main(target: Path) -> None:
    nouns = {key: each for key, each in read_taxonomy("wordnet")[1].items() if key.endswith("n")}
    others = ("en_bless", "en_texeval2", "en_semeval2018_2A_medical")
    taxonomies = [nouns, *(table(f"relations/{name}.tsv") for name in others)]
    scored = [row for name in SCORED.values() for row in rows_of(name)]
    english = [examples(name, taxonomies, scored) for name in ENGLISH]
    silver = [table("relations/ja_wiktionary_wordnet_hypernyms.tsv")]
    japanese = [examples(name, silver, []) for name in JAPANESE]
    models = {
        "encoder": fit(english, list(english[0][0])),
        "text": fit(english, list(japanese[0][0])),
        "unspaced": fit(japanese, list(japanese[0][0])),
    }
    target.write_text(json.dumps(models).replace("], ", "],\n  ").replace("}, ", "},\n ") + "\n")


if __name__ == "__main__":
    main(FOLDER / "weights.json")
