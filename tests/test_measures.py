"""Each fast measure against a transcription of its formula, and the papers' worked values."""

import math
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from helpers import PAPER
from hypothesis import given, settings
from hypothesis import strategies as st

from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.evaluation.scores import score_clustering, score_list
from kg_thesaurus.evaluation.second_paper import accepted_by_chance
from kg_thesaurus.measures import nearest, registry
from kg_thesaurus.measures.ancestry import ancestry
from kg_thesaurus.measures.counts import Counts
from kg_thesaurus.measures.evidence import Evidence, Triples
from kg_thesaurus.measures.occurrences import Text
from kg_thesaurus.measures.pairs import distinct_pairs
from kg_thesaurus.measures.topics import unit_rows
from kg_thesaurus.sources.counts import read_counts

NAN = float("nan")
# Table 4 of Sakaki, Matsuo and Ishizuka, above the diagonal. None is printed as 0.
TABLE_4_WORDS = [
    "プリンタ",
    "印刷",
    "インターレーザー",
    "インク",
    "液晶",
    "テレビ",
    "Aquos",
    "Sharp",
]
TABLE_4 = [
    *(4.195, 7.504, 5.878, 4.602, 3.635, 4.740, 2.029),
    *(5.302, 4.093, 3.103, 2.622, 2.094, 0.567),
    *(6.542, 5.663, 3.981, None, None),
    *(4.096, 3.501, 4.301, 1.512),
    *(3.518, 4.840, 2.222),
    *(3.746, 0.655),
    4.534,
]


def evidence_of(documents, size, triples=()):
    sentences = [sentence for document in documents for sentence in document]
    tokens = np.array([word for sentence in sentences for word in sentence], np.int32)
    starts = np.cumsum([0, *map(len, sentences)])
    text = Text(tokens, starts, np.bincount(tokens, minlength=size + 1), size)
    table = Triples(*np.array(triples, np.int64).reshape(-1, 4).T)
    return Evidence(None, text, np.cumsum([0, *map(len, documents)]), load_triples=lambda: table)


def value(name, evidence, a, b):
    return registry.measure(name)(evidence, np.array([a]), np.array([b]))[0]


class Direct:
    """The formulas of docs/methods.md, word for word."""

    def __init__(self, documents, size, triples):
        self.documents, self.words = [sum(d, []) for d in documents], range(size)  # noqa: RUF017
        self.sentences = [sentence for document in documents for sentence in document]
        self.f = Counter()
        for head, relation, dependent, count in triples:
            self.f[head, (relation, "down"), dependent] += count
            self.f[dependent, (relation, "up"), head] += count

    def n(self, *words):
        return sum(all(word in sentence for word in words) for sentence in self.sentences)

    def idf(self, word):
        return math.log(len(self.documents) / max(1, sum(word in d for d in self.documents)))

    def vector(self, word):
        weights = {i: d.count(word) * self.idf(word) for i, d in enumerate(self.documents)}
        return {i: weight for i, weight in weights.items() if weight}

    def cooccurring(self, w):
        near = (x for s in self.sentences if w in s for x in s if x != w and x in self.words)
        return Counter(near)

    def lin_weights(self, w):
        def f(word=None, relation=None, other=None):
            wanted = (word, relation, other)
            return sum(
                n
                for key, n in self.f.items()
                if all(x in (None, k) for x, k in zip(wanted, key, strict=True))
            )

        own = [(r, x) for word, r, x in self.f if word == w]
        logs = {
            (r, x): math.log(f(w, r, x) * f(None, r) / (f(None, r, x) * f(w, r))) for r, x in own
        }
        return {key: weight for key, weight in logs.items() if weight > 1e-12}

    def __call__(self, name, a, b):
        if name in registry.ON_COUNTS:
            return self.on_counts(name, a, b)
        if name in ("cooccur1", "cooccur2", "ck"):
            return self.cooccurrence(name, a, b)
        x, y = map(self.lin_weights if name == "lin-triples" else self.vector, (a, b))
        if not x or not y:
            return NAN
        both, total = x.keys() & y.keys(), sum(x.values()) + sum(y.values())
        least = sum(min(x[i], y[i]) for i in both)
        return {
            "cosine": sum(x[i] * y[i] for i in both)
            / math.hypot(*x.values())
            / math.hypot(*y.values()),
            "vector-dice": 2 * least / total,
            "vector-jaccard": least / sum(max(x.get(i, 0), y.get(i, 0)) for i in x | y),
            "overlap": len(both) / min(len(x), len(y)),
        }.get(name, sum(x[i] + y[i] for i in both) / total)

    def on_counts(self, name, a, b):
        n, na, nb, total = self.n(a, b), self.n(a), self.n(b), len(self.sentences)
        if name == "chi2":
            sums = [sum(self.n(w, x) for x in self.words if x != w) for w in self.words]
            if not sums[a] * sums[b]:
                return NAN
            expected = sums[a] * sums[b] / sum(sums)
            return (n - expected) ** 2 / expected if n > expected else 0
        if not na * nb:
            return NAN
        p, pa, pb = n / total, na / total, nb / total
        return {
            "pmi": math.log(p / (pa * pb)) if n else NAN,
            "t-test": (p - pa * pb) / math.sqrt(pa * pb),
            "dice": 2 * n / (na + nb),
            "jaccard": n / (na + nb - n),
        }[name]

    def cooccurrence(self, name, a, b):
        def pr(x, w):
            f, total = self.cooccurring(w)[x], self.cooccurring(w).total()
            depends = name == "ck" and any(key[::2] == (w, x) for key in self.f)
            return 2 * f / (f + total) if depends else f / total

        if not self.cooccurring(a) or not self.cooccurring(b):
            return NAN
        both = self.cooccurring(a).keys() & self.cooccurring(b).keys()
        return sum(
            (pr(x, a) + pr(x, b)) / 2 * (self.idf(x) if name == "cooccur1" else 1) for x in both
        )


SIZE = 6
_word = st.integers(0, SIZE - 1)
_sentence = st.lists(st.integers(0, SIZE), min_size=1, max_size=6)  # SIZE is a function word
_triples = st.dictionaries(
    st.tuples(_word, st.integers(0, 1), _word), st.integers(1, 4), min_size=1
)


@pytest.mark.parametrize(
    "name", sorted(registry.MEASURES.keys() - {"score", "similarity", "depth", "link"})
)
@settings(max_examples=15)
@given(st.lists(st.lists(_sentence, min_size=1, max_size=4), min_size=1, max_size=6), _triples)
def test_against_the_formula(name, documents, counted):
    triples = [(*key, count) for key, count in counted.items()]
    pairs = [*combinations(range(SIZE), 2), (4, 1)]
    fast = registry.measure(name)(evidence_of(documents, SIZE, triples), *np.array(pairs).T)
    direct = Direct(documents, SIZE, triples)
    assert fast.tolist() == pytest.approx([direct(name, *pair) for pair in pairs], 1e-5, 1e-7, True)


def test_table_4():
    table = read_counts(PAPER)
    evidence = Evidence(Counts.from_pairs(table.pairs, table.singles, 2.43e10))
    pairs = np.array(list(combinations(map(table.words.index, TABLE_4_WORDS), 2)))
    expected = [NAN if printed is None else printed for printed in TABLE_4]
    assert registry.measure("pmi")(evidence, *pairs.T) == pytest.approx(
        expected, abs=0.003, nan_ok=True
    )


def test_the_worked_cooccurrence():
    a, b, x, y, z, q = range(6)
    documents = [[[a, x, x, y, z], [b, x, y, y, y, q, q, q, q]]]
    evidence = evidence_of(documents, 6, [(a, 0, x, 1)])
    assert value("cooccur2", evidence, a, b) == pytest.approx(0.625)
    assert value("ck", evidence, a, b) == pytest.approx(0.70833, abs=1e-5)
    evidence.alpha = 1
    assert value("ck", evidence, a, b) == pytest.approx(0.625)


def test_depth_and_link_take_the_best_sense():
    parents = {
        "thing": [],
        "animal": ["thing"],
        "pet": ["thing"],
        "tool": ["thing"],
        "idea": [],
        "cat": ["animal", "pet"],
        "rodent": ["animal"],
        "mouse": ["rodent"],
        "device": ["tool"],
    }
    senses = {0: ["cat"], 1: ["mouse", "device"], 2: ["tool"], 3: ["idea"], 5: ["cat"]}
    evidence = Evidence(load_ancestry=lambda _: ancestry(6, senses, parents))
    a, b = np.array([(0, 1), (1, 2), (0, 2), (0, 5), (0, 3), (0, 4)]).T
    assert registry.measure("link")(evidence, a, b) == pytest.approx(
        [3, 1, 3, 0, NAN, NAN], nan_ok=True
    )
    assert registry.measure("depth")(evidence, a, b) == pytest.approx(
        [2, 2, 1, 3, NAN, NAN], nan_ok=True
    )


def test_the_worked_list_scores():
    assert score_list("abxy", set("abcd")) == (0.5, 0.5, 1.5)
    assert score_list("yxabc", set("abcd")) == pytest.approx((0.6, 0.75, 0.78), abs=0.005)


def test_clustering_scores():
    scores = score_clustering(np.array([0, 0, 0, 1]), np.array([0, 0, 1, 1]))
    assert [scores[f"pair {name}"] for name in ("precision", "recall", "F")] == pytest.approx(
        [1 / 3, 1 / 2, 0.4]
    )
    assert [scores[f"word {name}"] for name in ("precision", "recall")] == pytest.approx(
        [2 / 3, 3 / 4]
    )


def test_a_coverage_curve_ends_where_a_measure_cannot_score():
    curve = accepted_by_chance(np.array([0.9, 0.5, 0.3, NAN]), np.array([0.6, 0.4, 0.1, NAN]))
    assert [curve[percent - 1] for percent in (25, 50, 75, 76)] == [0, 0.25, 0.5, None]


@pytest.mark.parametrize(("exact", "recall"), [(10**9, 1), (0, 0.9)])
def test_nearest_vectors(monkeypatch, exact, recall):
    for name, setting in {"EXACT": exact, "CELL": 16, "PROBES": 8, "ROWS": 256}.items():
        monkeypatch.setattr(nearest, name, setting)
    chance = np.random.default_rng(0)
    vectors = unit_rows(chance.normal(size=(1500, 8)))
    bias, targets = chance.random(1500, np.float32) / 20, np.arange(0, 1500, 2)
    products = vectors @ vectors.T + bias
    np.fill_diagonal(products, -2)
    best = targets[np.argsort(-products[:, targets])[:, :10]]
    found = nearest.nearest(vectors, targets, 10, Workers(1), bias)
    assert (found[:, :, None] == best[:, None]).any(axis=1).mean() >= recall
    assert np.array_equal(found, nearest.nearest(vectors, targets, 10, Workers(3), bias))


def test_each_pair_is_measured_once():
    a, b, places = distinct_pairs(np.array([[2, 1, 2], [0, -1, 2], [-1, -1, 0]]))
    assert (a.tolist(), b.tolist()) == ([0, 0, 1], [2, 1, 2])
    assert places.tolist() == [[0, 1, 0], [1, -1, 2], [-1, -1, 0]]
