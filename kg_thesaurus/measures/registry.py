"""Every measure, by name. Lookups, syncs and evaluations all take them from here.

A measure maps pairs of words, as two arrays, to an array of values. NaN means that it cannot
score the pair. UnavailableError means that it cannot score any.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kg_thesaurus.errors import UsageError
from kg_thesaurus.measures import association
from kg_thesaurus.measures.association import ratio
from kg_thesaurus.measures.evidence import Evidence, UnavailableError
from kg_thesaurus.measures.rows import Combine, shared
from kg_thesaurus.measures.space import Cooccurrence

Array = np.ndarray
Formula = Callable[[Evidence, Array, Array], Array]


class Measure(NamedTuple):
    """A named formula. Call it with the evidence and two arrays of words, (a[i], b[i])."""

    name: str
    formula: Formula
    is_distance: bool = False

    def __call__(self, evidence: Evidence, a: Array, b: Array) -> Array:
        """The value of each pair (a[i], b[i])."""
        order = np.argsort(a, kind="stable")
        values = np.empty(len(a))
        try:
            values[order] = self.formula(evidence, a[order], b[order])
        except UnavailableError as error:
            raise UnavailableError(f"The measure {self.name} {error}.") from error
        return values

    def closeness(self, evidence: Evidence, a: Array, b: Array) -> Array:
        """The values, turned so that higher is closer, whatever the measure."""
        values = self(evidence, a, b)
        return 1 / (1 + values) if self.is_distance else values


def _on_counts(formula: Callable[[Array, Array, Array, float], Array], *, total: bool) -> Formula:
    def measure(evidence: Evidence, a: Array, b: Array) -> Array:
        if np.isnan(evidence.singles).all():
            raise UnavailableError("needs each word's own count")
        if total and np.isnan(evidence.total):
            raise UnavailableError("needs the number of documents: sync with --documents N")
        singles = np.where(evidence.singles > 0, evidence.singles, np.nan)
        return formula(evidence.both(a, b), singles[a], singles[b], evidence.total)

    return measure


def _on_text(formula: Formula) -> Formula:
    """For a formula over the rows of a corpus, which may lack some words of the group."""

    def measure(evidence: Evidence, a: Array, b: Array) -> Array:
        if evidence.rows is None:
            return formula(evidence, a, b)
        a, b = evidence.rows[a], evidence.rows[b]
        known = (a >= 0) & (b >= 0)
        values = np.full(len(a), np.nan)
        values[known] = formula(evidence, a[known], b[known])
        return values

    return measure


def _chi2(evidence: Evidence, a: Array, b: Array) -> Array:
    return association.chi2(evidence.both(a, b), evidence.expectation(a, b))


@_on_text
def _similarity(evidence: Evidence, a: Array, b: Array) -> Array:
    return evidence.space.similarity(a, b)


def _score(evidence: Evidence, a: Array, b: Array) -> Array:
    both, expectation, total = evidence.both(a, b), evidence.expectation(a, b), evidence.sums.sum()
    if evidence.group:
        return association.strength(both, association.chi2(both, expectation), total)
    return evidence.space.score(
        a, b, _similarity(evidence, a, b), Cooccurrence(both, expectation, total)
    )


def _scaled(
    matrix: sparse.csr_array, rows: Array | None, columns: Array | None
) -> sparse.csr_array:
    values = matrix.data.astype(np.float64)
    if rows is not None:
        values *= np.repeat(rows, np.diff(matrix.indptr))
    if columns is not None:
        values *= columns[matrix.indices]
    return sparse.csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


def _on_vectors(formula: Callable[[sparse.csr_array, Array, Array], Array]) -> Formula:
    """Over tf-idf document vectors, the paper's corpus baseline."""

    def measure(evidence: Evidence, a: Array, b: Array) -> Array:
        vectors = _scaled(evidence.documents_of, evidence.idf, None).copy()
        vectors.eliminate_zeros()
        return _where_filled(vectors, a, b, formula(vectors, a, b))

    return _on_text(measure)


def _where_filled(matrix: sparse.csr_array, a: Array, b: Array, values: Array) -> Array:
    filled = np.diff(matrix.indptr) > 0
    return np.where(filled[a] & filled[b], values, np.nan)


def cosine(vectors: sparse.csr_array, a: Array, b: Array) -> Array:
    """The cosine of the rows a[i] and b[i]."""
    norms = np.sqrt(vectors.power(2).sum(axis=1))
    return ratio(shared(vectors, a, b, Combine.PRODUCT), norms[a] * norms[b])


def vector_dice(vectors: sparse.csr_array, a: Array, b: Array) -> Array:
    """2·Σ min(x, y) / Σ (x + y)."""
    sums = vectors.sum(axis=1)
    return ratio(2 * shared(vectors, a, b, Combine.MINIMUM), sums[a] + sums[b])


def vector_jaccard(vectors: sparse.csr_array, a: Array, b: Array) -> Array:
    """Σ min(x, y) / Σ max(x, y)."""
    dice = vector_dice(vectors, a, b)
    return dice / (2 - dice)


def overlap(vectors: sparse.csr_array, a: Array, b: Array) -> Array:
    """|X ∩ Y| / min(|X|, |Y|), on binary vectors."""
    sizes = np.diff(vectors.indptr)
    return ratio(shared(vectors.sign(), a, b, Combine.PRODUCT), np.minimum(sizes[a], sizes[b]))


def lin(vectors: sparse.csr_array, a: Array, b: Array) -> Array:
    """Σ (x + y) over what both have, over Σ (x + y) (Lin 1998)."""
    sums = vectors.sum(axis=1)
    return ratio(shared(vectors, a, b, Combine.SUM), sums[a] + sums[b])


@_on_text
def _lin_triples(evidence: Evidence, a: Array, b: Array) -> Array:
    """`lin` over the weights log(f(w,r,x)·f(*,r,*) / (f(*,r,x)·f(w,r,*))) that are above 0."""
    size = evidence.corpus.size
    heads, relations, dependents, counts = evidence.triples
    words, others = np.concatenate([heads, dependents]), np.concatenate([dependents, heads])
    relations, counts = np.concatenate([2 * relations, 2 * relations + 1]), np.tile(counts, 2)

    def totals(keys: Array) -> tuple[Array, Array]:
        groups = np.unique(keys, return_inverse=True)[1]
        return groups, np.bincount(groups, counts)[groups]

    features, by_feature = totals(relations * size + others)
    chance = by_feature * totals(relations * size + words)[1] / totals(relations)[1]
    weights = np.log(counts / chance)
    kept = weights > 1e-12
    shape = (size, features.max(initial=0) + 1)
    vectors = sparse.csr_array((weights[kept], (words[kept], features[kept])), shape)
    return _where_filled(vectors, a, b, lin(vectors, a, b))


def _cooccurrence(*, idf: bool = False, dependencies: bool = False) -> Formula:
    """Nagamatsu and Tanaka: Σ (Pr(x|a) + Pr(x|b)) / 2 over the x that co-occur with both."""

    def measure(evidence: Evidence, a: Array, b: Array) -> Array:
        words, places = np.unique(np.concatenate([a, b]), return_inverse=True)
        a, b = places[: len(a)], places[len(a) :]
        counts = evidence.cooccurring(words)
        totals = np.maximum(_scaled(counts, None, None).sum(axis=1), 1)
        shares = _scaled(counts, 1 / totals, evidence.idf if idf else None)
        if dependencies:  # αf / ((α − 1)f + F) is αp / ((α − 1)p + 1), where p = f / F
            heads, _, dependents, seen = evidence.triples
            pairs = sparse.csr_array((seen, (heads, dependents)), (evidence.corpus.size,) * 2)
            raised = shares * (pairs + pairs.T)[words].sign()
            p, alpha = raised.data, evidence.alpha
            raised.data = alpha * p / ((alpha - 1) * p + 1) - p
            shares = shares + raised
        return _where_filled(counts, a, b, shared(shares, a, b, Combine.SUM) / 2)

    return _on_text(measure)


def _link(evidence: Evidence, a: Array, b: Array) -> Array:
    """The fewest links between the words, through a shared ancestor."""
    least = shared(evidence.load_ancestry(np.union1d(a, b)).links, a, b, Combine.LEAST_SUM)
    return np.where(least > 0, least - 2, np.nan)


def _depth(evidence: Evidence, a: Array, b: Array) -> Array:
    """The depth of the deepest shared ancestor."""
    links, depths = evidence.load_ancestry(np.union1d(a, b))
    ceiling = depths.max(initial=0) + 1
    least = shared(_scaled(links.sign(), None, ceiling - depths), a, b, Combine.LEAST_SUM)
    return np.where(least > 0, ceiling - least / 2, np.nan)


MEASURES = {
    measure.name: measure
    for measure in (
        Measure("score", _score),
        Measure("similarity", _similarity),
        Measure("chi2", _chi2),
        Measure("pmi", _on_counts(association.pmi, total=True)),
        Measure("jaccard", _on_counts(association.jaccard, total=False)),
        Measure("dice", _on_counts(association.dice, total=False)),
        Measure("t-test", _on_counts(association.t_test, total=True)),
        Measure("cosine", _on_vectors(cosine)),
        Measure("vector-dice", _on_vectors(vector_dice)),
        Measure("vector-jaccard", _on_vectors(vector_jaccard)),
        Measure("overlap", _on_vectors(overlap)),
        Measure("lin", _on_vectors(lin)),
        Measure("lin-triples", _lin_triples),
        Measure("cooccur1", _cooccurrence(idf=True)),
        Measure("cooccur2", _cooccurrence()),
        Measure("ck", _cooccurrence(dependencies=True)),
        Measure("depth", _depth),
        Measure("link", _link, is_distance=True),
    )
}


ON_DOCUMENTS = ("cosine", "vector-dice", "vector-jaccard", "overlap", "lin")
OWN_VOCABULARY = ("lin-triples", "depth", "link")  # these know only some of a corpus's words
ON_COUNTS = ("score", "chi2", "pmi", "jaccard", "dice", "t-test")  # in a word group


def measure(name: str) -> Measure:
    """The measure with this name. UsageError lists the names if there is none."""
    if found := MEASURES.get(name.lower().replace("_", "-")):
        return found
    raise UsageError(f"There is no measure '{name}'. There are: {', '.join(MEASURES)}.")
