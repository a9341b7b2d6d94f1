"""Fit the models of synonyms, opposites and broader terms, and write relations/models.npz.

    python scripts/fit_relations.py

The examples are the product's own candidates in the TEXTS, all of which allow commercial use.
`relation_labels.tsv` has a sample of them, which is model-labelled. It was drawn by the features
alone, with more of the likely pairs, so the fitted chances hold for all candidates. The benchmarks
score on other text and on other people's gold. `term_lists.py` says where the manuals come from.
"""

import csv
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from finder_inputs import relation_inputs
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.model_selection import KFold
from sklearn.preprocessing import StandardScaler
from term_lists import DATA, MANUALS, ROOT

from kg_thesaurus.options import DEFAULT_ENCODER
from kg_thesaurus.relations import models
from kg_thesaurus.relations.broader import features as broader
from kg_thesaurus.relations.inputs import RelationInputs
from kg_thesaurus.relations.synonyms import features as synonyms
from kg_thesaurus.relations.synonyms.hints import hints
from kg_thesaurus.relations.synonyms.pairs import Parts, decode

TEXTS = {  # each with what to leave out
    "SciFact": (DATA / "retrieval/en_scifact/docs.jsonl.gz", ()),
    "Python": (MANUALS / "doc/python3.11/html", ("_*", "genindex*", "whatsnew")),
    "LibreOffice": (MANUALS / "libreoffice/help/en-US/text", ()),
    "Octave": (MANUALS / "doc/octave/octave.html", ("XREF*",)),
    "SQLite": (
        MANUALS / "doc/sqlite3",
        ("releaselog", "requirements.html", "*index.html", "doc_*", "changes.html"),
    ),
    "Breezy": (MANUALS / "doc/brz/html/en", ("_*", "release-notes", "whats-new")),
    "Japanese Wikipedia": (DATA / "corpora/ja_wiki_qa.jsonl.gz", ()),
    "LibreOffice, Japanese": (MANUALS / "libreoffice/help/ja/text", ()),
}
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
TREES, BORROWED = 120, 0.3  # the second is the weight of an English example in a Japanese model
PRECISION = 0.93  # of the sure ones, in cross-validation, which leaves a margin for other text

Example = dict[str, float]  # its features and its `truth`


def examples(name: str) -> Iterator[tuple[str, Example]]:
    """By relation, for the labelled pairs that are still candidates."""
    (path, exclude), is_japanese = TEXTS[name], "Japanese" in name
    encoder = MULTILINGUAL if is_japanese else DEFAULT_ENCODER
    inputs = relation_inputs(path, encoder=encoder, wordnet=not is_japanese, exclude=exclude)
    with Path(__file__).with_name("relation_labels.tsv").open(encoding="utf-8") as file:
        rows = csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        labels = {tuple(row[1:4]): row[4] for row in rows if row[0] == name}
    texts = inputs.corpus.vocabulary.texts
    for relation, (a, b, features) in _candidates(inputs).items():
        for row, (x, y) in enumerate(zip(a.tolist(), b.tolist(), strict=True)):
            if label := labels.get((relation, texts[x], texts[y])):
                own = {feature: values[row] for feature, values in features.items()}
                yield relation, own | {"truth": label == "yes", "unspaced": is_japanese}
                if relation == "synonym":
                    yield "opposite", own | {"truth": label == "opposite", "unspaced": is_japanese}


def _candidates(inputs: RelationInputs) -> dict[str, tuple]:
    same = synonyms.candidates(inputs, Parts(inputs.corpus.vocabulary), hints(inputs))
    above = broader.candidates(inputs)
    return {
        "synonym": (*decode(same.pairs), same.features),
        "broader": (above.a, above.b, above.features),
    }


def fit(names: list[str], x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> models.Model:
    """The mean log odds of a logistic model and of boosted trees."""
    scaler = StandardScaler().fit(x)
    linear = LogisticRegression(C=0.2, max_iter=1000).fit(scaler.transform(x), y, weights)
    slopes = linear.coef_[0] / scaler.scale_
    boosted = GradientBoostingClassifier(
        n_estimators=TREES,
        learning_rate=10 / TREES,
        max_depth=models.DEPTH,
        min_samples_leaf=10,
        max_features=0.25,
        init="zero",
        random_state=0,
    ).fit(x, y, weights)
    trees = [_complete(tree.tree_, boosted.learning_rate) for [tree] in boosted.estimators_]
    asked, limits, leaves = map(np.array, zip(*trees, strict=True))
    bias = linear.intercept_[0] - slopes @ scaler.mean_
    numbers = (own.astype(np.float32) for own in (np.append(slopes, bias), limits, leaves))
    return models.Model(np.array(names), asked.astype(np.int32), *numbers, np.float32(1))


def _complete(tree, rate: float) -> tuple[list[int], list[float], list[float]]:
    """A tree in the order of a heap. A leaf that is too high is repeated down to the last level."""
    level, asked, limits = [0], [], []
    for _ in range(models.DEPTH):
        asked += [max(0, tree.feature[node]) for node in level]
        limits += [tree.threshold[node] for node in level]
        pairs = ((node, tree.children_left[node], tree.children_right[node]) for node in level)
        level = [child if child >= 0 else node for node, *children in pairs for child in children]
    return asked, limits, [rate * tree.value[node, 0, 0] for node in level]


def fitted(rows: list[Example], sources: tuple[str, ...]) -> models.Model:
    """The model that reads only these sources, with the confidence from which it is sure."""
    is_unspaced = "unspaced" in sources
    absent = tuple({"encoder", "wordnet"} - {*sources})
    rows = [row for row in rows if is_unspaced or not row["unspaced"]]
    names = [name for name in rows[0] if not name.startswith((*absent, "truth"))]
    x = np.array([[row[name] for name in names] for row in rows], np.float32)
    y, is_own = (np.array([row[name] for row in rows]) for name in ("truth", "unspaced"))
    is_own = is_own == is_unspaced
    weights, held = np.where(is_own, 1, BORROWED), np.zeros(len(y))
    for train, test in KFold(5, shuffle=True, random_state=0).split(x):
        held[test] = fit(names, x[train], y[train], weights[train]).chances(x[test])
    order = np.argsort(-held[is_own])
    precision = np.cumsum(y[is_own][order]) / np.arange(1, len(order) + 1)
    good = np.flatnonzero(precision >= PRECISION)
    sure = max(models.LEAST_SURE, held[is_own][order][good[-1]]) if len(good) else 1
    score = average_precision_score(y[is_own], held[is_own])
    print(f"{sources}: AP {score:.3f}; {(held[is_own] >= sure).sum()} are sure, from {sure:.2f}")
    return fit(names, x, y, weights)._replace(sure=np.float32(sure))


def main() -> None:
    by_relation, arrays = defaultdict(list), {}
    for name in TEXTS:
        for relation, example in examples(name):
            by_relation[relation].append(example)
    for relation, rows in by_relation.items():
        print(relation)
        for sources in models.VARIANTS:
            model = fitted(rows, sources)._asdict()
            arrays |= {models.stored_name(relation, sources, part): model[part] for part in model}
    np.savez_compressed(ROOT / "kg_thesaurus" / "relations" / models.FILE, **arrays)


if __name__ == "__main__":
    main()
