"""Fit the models of synonyms and opposites, and write relations/synonyms/weights.json.

    python scripts/fit_synonyms.py

The examples are the product's own candidates whose words the gold has, so the chances are
calibrated on real pairs. English labels come from WordNet and the sets of Nguyen et al. and of
Lenci and Benotto, and Japanese ones from NINJAL's Word List by Semantic Principles.
`benchmarks/synonyms.py` scores on other text and other gold.
"""

import csv
import gzip
import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from finder_inputs import relation_inputs
from sklearn.linear_model import LogisticRegression
from term_lists import DATA, ROOT

from kg_thesaurus.relations.inputs import RelationInputs
from kg_thesaurus.relations.synonyms.features import candidates
from kg_thesaurus.relations.synonyms.model import WEIGHTS_FILE
from kg_thesaurus.relations.synonyms.pairs import Parts, decode

WORDNET = Path(os.environ.get("WNSEARCHDIR", "/usr/share/wordnet"))
ENGLISH = ("corpora/en_20newsgroups", "corpora/en_bbc", "retrieval/en_scifact/docs")
NEAREST = 5
LARGEST_PARAGRAPH = 10  # a longer paragraph of the Word List holds sisters too
UNKNOWN, NEITHER, SYNONYM, OPPOSITE = -1, 0, 1, 2

Pairs = set[frozenset[str]]


class Gold(NamedTuple):
    words: set[str]
    synonyms: Pairs
    opposites: Pairs
    unclear: Pairs
    pertaining: Pairs  # as renal and kidney: the same within a longer term


def table(name: str) -> list[dict[str, str]]:
    opener = gzip.open if name.endswith(".gz") else open
    with opener(DATA / name, "rt", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def plain(text: str) -> str:
    return re.sub(r"[ _-]|\(\w+\)$", "", text.lower())


def labelled(name: str, *relations: str) -> Pairs:
    rows = (row for row in table(name) if row["relation"] in relations)
    return {frozenset((plain(row["word1"]), plain(row["word2"]))) for row in rows}


def groups_of(name: str) -> list[set[str]]:
    groups = defaultdict(set)
    for row in table(name):
        groups[row["group"]].add(plain(row["word"]))
    return list(groups.values())


def within(groups: Iterable[Iterable[str]]) -> Pairs:
    return {frozenset(pair) for group in groups for pair in combinations(group, 2)}


def english_gold() -> Gold:
    synsets, pointers = {}, []
    for name, letter in (("noun", "n"), ("verb", "v"), ("adj", "a"), ("adv", "r")):
        for line in (WORDNET / f"data.{name}").read_text().splitlines():
            if not line.startswith(" "):
                fields = line.partition(" | ")[0].split()
                key, end = fields[0] + letter, 4 + 2 * int(fields[3], 16)
                synsets[key] = [plain(word) for word in fields[4:end:2]]
                for at in range(end + 1, end + 1 + 4 * int(fields[end]), 4):
                    pointers.append((fields[at], key, fields[at + 1] + fields[at + 2]))

    def linked(wanted: str) -> Pairs:
        ends = ((x, y) for symbol, x, y in pointers if symbol == wanted and y in synsets)
        return {frozenset(pair) for x, y in ends for pair in product(synsets[x], synsets[y])}

    sets = ("relations/en_nguyen_antsyn.tsv", "relations/en_lenci_benotto.tsv")
    return Gold(
        {word for words in synsets.values() for word in words},
        within(synsets.values()).union(*(labelled(name, "synonym") for name in sets)),
        linked("!").union(*(labelled(name, "antonym") for name in sets)),
        linked("&"),  # adjectives that are "similar to" each other
        linked("\\"),
    )


def japanese_gold() -> Gold:
    groups, name = groups_of("gold/ja_wlsp_paragraphs.tsv"), "relations/ja_wlsp_antonyms.tsv"
    synonyms = within(group for group in groups if len(group) <= LARGEST_PARAGRAPH)
    synonyms -= labelled(name, "disputed")
    unclear = within(groups) - synonyms
    return Gold(set().union(*groups), synonyms, labelled(name, "antonym"), unclear, set())


def with_nearest(inputs: RelationInputs) -> RelationInputs:
    """The inputs with the encoder's nearest words in each list."""
    vectors, nearest = inputs.vectors, []
    if not vectors.shape[1]:
        return inputs
    for low in range(0, len(vectors), 1000):
        cosines = vectors[low : low + 1000] @ vectors.T
        rows = np.arange(len(cosines))
        cosines[rows, low + rows] = -1
        best = np.empty((len(rows), NEAREST), np.int64)
        for rank in range(NEAREST):
            best[:, rank] = cosines.argmax(axis=1)
            cosines[rows, best[:, rank]] = -1
        nearest.append(best.ravel())
    a, b = np.repeat(np.arange(len(vectors)), NEAREST), np.concatenate(nearest)
    return replace(
        inputs,
        a=np.concatenate([inputs.a, a]),
        b=np.concatenate([inputs.b, b]),
        similarity=np.concatenate([inputs.similarity, inputs.evidence.space.similarity(a, b)]),
    )


def examples(inputs: RelationInputs, gold: Gold) -> dict[str, np.ndarray]:
    """The features of the candidates that the gold can label, and their `label`."""
    vocabulary = inputs.corpus.vocabulary
    found = candidates(inputs, Parts(vocabulary), np.zeros(0, np.int64))
    keys = [plain(key) for key in vocabulary.keys]

    def label(a: int, b: int, x: int, y: int) -> int:
        whole, core = frozenset((keys[a], keys[b])), frozenset((keys[x], keys[y]))
        if whole in gold.opposites or core in gold.opposites:
            return OPPOSITE
        if whole in gold.synonyms or core in gold.synonyms:
            return SYNONYM
        if whole != core and core in gold.pertaining:
            return SYNONYM
        return NEITHER if core <= gold.words and core not in gold.unclear else UNKNOWN

    columns = (side.tolist() for side in (*decode(found.pairs), *decode(found.cores)))
    labels = np.array(list(map(label, *columns)))
    everything = {**found.features, "label": labels}
    return {name: values[labels != UNKNOWN] for name, values in everything.items()}


def fit(sets: list[dict[str, np.ndarray]]) -> dict[str, list[float]]:
    columns = {name: np.concatenate([each[name] for each in sets]) for name in sets[0]}
    labels = columns.pop("label")
    names = [name for name, values in columns.items() if values.any()]
    features = np.array([columns[name] for name in names], float).T
    model = LogisticRegression(C=1, solver="newton-cholesky", fit_intercept=False)
    weights = model.fit(features, labels).coef_
    print("examples of neither, synonyms and opposites:", np.bincount(labels))
    return dict(zip(names, (weights[1:] - weights[0]).T.round(3).tolist(), strict=True))


def main() -> None:
    gold, encoded, text = english_gold(), [], []
    for name in ENGLISH:
        inputs = relation_inputs(DATA / f"{name}.jsonl.gz")
        encoded.append(examples(with_nearest(inputs), gold))
        text.append(examples(replace(inputs, vectors=inputs.vectors[:, :0]), gold))
    news = relation_inputs(DATA / "corpora" / "ja_wikinews.jsonl.gz", encoder=False)
    text.append(examples(news, japanese_gold()))
    models = json.dumps({"encoder": fit(encoded), "text": fit(text)})
    file = ROOT / "kg_thesaurus" / "relations" / "synonyms" / WEIGHTS_FILE
    file.write_text(models.replace("], ", "],\n ").replace("}, ", "},\n ") + "\n")


if __name__ == "__main__":
    main()
