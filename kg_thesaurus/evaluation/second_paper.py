"""The experiments of Nagamatsu and Tanaka: coverage curves, category accuracy and retrieval."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

import numpy as np

from kg_thesaurus.errors import InputError
from kg_thesaurus.evaluation.scores import Row
from kg_thesaurus.graph.words import resolve
from kg_thesaurus.lookups.classification import Collection
from kg_thesaurus.lookups.corpus_view import CorpusView
from kg_thesaurus.lookups.search.expansion import Expander
from kg_thesaurus.measures import registry
from kg_thesaurus.sources.gold import Gold

RANDOM_PAIRS = 100_000
MOST_SYNONYMS = 20_000
SHOWN = (80, 90, 95)
PERCENTS = range(1, 101)


def usual_measures(source: CorpusView) -> list[str]:
    """Those of the paper that this thesaurus has the means for."""
    taxonomic = ["depth", "link"] if source.header.concepts else []
    return [*taxonomic, "cooccur1", "cooccur2", *(["ck"] if source.header.dependencies else [])]


def coverage(source: CorpusView, synonyms: Gold, measures: Sequence[str] = ()) -> list[Row]:
    """The share of random pairs that a threshold accepts, against the share of synonyms.

    Both are drawn from the measure's own vocabulary. A pair that it cannot score is not accepted.
    """
    known = resolve(source.database, source.header, synonyms.words)
    groups = [*synonyms.groups.values(), *(row[:2] for row in synonyms.scored)]
    members = (sorted({source.numbers[known[w]] for w in group if w in known}) for group in groups)
    pairs = np.array(sorted({pair for group in members for pair in combinations(group, 2)}))
    if not len(pairs):
        raise InputError("The thesaurus has both words of none of these pairs.")
    random = np.random.default_rng(0)
    pairs = random.permutation(pairs)[:MOST_SYNONYMS]
    everyone, rows = np.arange(len(source.texts)), []
    for name in measures or [*usual_measures(source), "similarity", "score"]:
        measure = registry.measure(name)
        with source.progress.stage(f"Scoring pairs by {name}"):
            own = np.ones(len(everyone), bool)
            if measure.name in registry.OWN_VOCABULARY:
                own = ~np.isnan(measure(source.evidence, everyone, everyone))
            good = pairs[own[pairs].all(axis=1)]
            chance = np.random.default_rng(1).choice(
                everyone[own] if own.any() else everyone, (RANDOM_PAIRS, 2)
            )
            chance = chance[chance[:, 0] != chance[:, 1]]
            values = measure.closeness(source.evidence, *np.concatenate([good, chance]).T)
        curve = accepted_by_chance(values[: len(good)], values[len(good) :])
        rows.append(
            {
                "table": "Random pairs accepted, at a share of the synonyms",
                "measure": measure.name,
                "synonym pairs": len(pairs),
                "scored": int((~np.isnan(values[: len(good)])).sum()),
                **{f"{percent}%": curve[percent - 1] for percent in SHOWN},
                "curve": [
                    [p / 100, y] for p, y in zip(PERCENTS, curve, strict=True) if y is not None
                ],
            }
        )
    return rows


def accepted_by_chance(good: np.ndarray, chance: np.ndarray) -> list[float | None]:
    """At each of PERCENTS of `good`; None where the measure cannot score that many."""
    ranked = -np.sort(-good)  # NaN goes last
    thresholds = (ranked[-(-p * len(good) // 100) - 1] if len(good) else np.nan for p in PERCENTS)
    return [None if np.isnan(least) else float((chance >= least).mean()) for least in thresholds]


def classification(
    source: CorpusView,
    expander: Expander,
    names: Mapping[str, str] | None = None,
    measures: Sequence[str] = (),
) -> list[Row]:
    """On the corpus's own labelled documents. `names` gives words for categories that are codes."""
    collection = Collection(source, expander)
    found = sorted({document.category for document in collection.documents if document.category})
    labels = [label for label in found if names is None or label in names]
    if len(labels) < 2:
        raise InputError("This needs a corpus whose documents have a `category`, of two or more.")
    places = {label: place for place, label in enumerate(labels)}
    truth = np.array([places.get(document.category or "", -1) for document in collection.documents])
    words, judged = [(names or {}).get(label, label) for label in labels], truth >= 0
    rows = []
    for measure in (*(measures or usual_measures(source)), None):
        table = collection.scores(words, measure)[judged]
        right = (table.argmax(axis=1) == truth[judged]) & table.any(axis=1)
        if measure is None:  # a retrieval does not know the other categories
            alone = [collection.scores([word], None) for word in words]
            table = np.hstack(alone)[judged]
        curve = np.mean(list(_precisions(table, truth[judged])), axis=0)
        rows.append(
            {
                "table": f"Classification and retrieval, {len(labels)} categories",
                "measure": measure or "default",
                "documents": int(judged.sum()),
                "accuracy": float(right.mean()),
                "mean precision": float(curve.mean()),
                "curve": [[p / 100, y] for p, y in zip(PERCENTS, curve.tolist(), strict=True)],
            }
        )
    return rows


def _precisions(table: np.ndarray, truth: np.ndarray) -> Iterator[np.ndarray]:
    """For each category, the precision at each of PERCENTS of recall as a threshold falls."""
    for category, scores in enumerate(table.T):
        own, every = np.sort(scores[truth == category]), np.sort(scores)
        thresholds = own[::-1][-(-np.array(PERCENTS) * len(own) // 100) - 1]
        above = [len(ranked) - np.searchsorted(ranked, thresholds) for ranked in (own, every)]
        yield above[0] / above[1]
