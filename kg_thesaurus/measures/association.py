"""Association between two words, from counts (Sakaki, Matsuo and Ishizuka).

Each function takes arrays with one item for each pair, and gives NaN where it cannot score.
"""

import numpy as np

from kg_thesaurus._runtime.compiled import formula

Array = np.ndarray
DISCOUNT_COUNT, DISCOUNT_POWER = 2, 4


def ratio(top: Array, bottom: Array) -> Array:
    """top / bottom, and NaN where bottom is not above 0."""
    top, bottom = np.broadcast_arrays(top, bottom)
    return np.divide(top, bottom, out=np.full(top.shape, np.nan), where=bottom > 0)


def expected(sum_a: Array, sum_b: Array, total: float) -> Array:
    """E = S(a)·S(b) / S, where S(a) adds up n(a, b) over the word group, and S adds up S(a)."""
    return ratio(sum_a * sum_b, np.asarray(total))


@formula
def unchecked_chi2(both: Array, expectation: Array) -> Array:
    """(n − E)² / E where n > E, else 0. E must not be 0. Kernels call this on single numbers."""
    return np.maximum(both - expectation, 0) ** 2 / expectation


@formula
def discount(both: Array) -> Array:
    """(n / (n + 2))⁴, the share of √χ² that a pair seen n times keeps: 1% at 1, 85% at 50."""
    return (both / (both + DISCOUNT_COUNT)) ** DISCOUNT_POWER


def chi2(both: Array, expectation: Array) -> Array:
    """The paper's χ² of counts n against expected counts E. This is not the 2×2 test."""
    return unchecked_chi2(both, np.where(expectation > 0, expectation, np.nan))


def strength(both: Array, chi_squared: Array, total: float) -> Array:
    """χ² on a scale from 0 to 1, discounted where the pair was seldom seen.

    √(χ²/S) is (n − E) / √(S(a)·S(b)). Without the discount it would be highest for two words that
    were seen once, together.
    """
    return np.sqrt(ratio(chi_squared, np.asarray(total))) * discount(both)


def pmi(both: Array, a: Array, b: Array, documents: float) -> Array:
    """ln(N·n(a,b) / (n(a)·n(b))). A pair never seen has no PMI; the paper prints it as 0."""
    odds = ratio(documents * both, a * b)
    return np.log(odds, out=np.full(odds.shape, np.nan), where=odds > 0)


def t_test(both: Array, a: Array, b: Array, documents: float) -> Array:
    """(p(a,b) − p(a)p(b)) / √(p(a)p(b)), as Table 1 prints it."""
    return ratio(both - ratio(a * b, np.asarray(documents)), np.sqrt(a * b))


def dice(both: Array, a: Array, b: Array, documents: float) -> Array:
    """2·n(a,b) / (n(a) + n(b))."""
    return ratio(2 * both, a + b)


def jaccard(both: Array, a: Array, b: Array, documents: float) -> Array:
    """n(a,b) / (n(a) + n(b) − n(a,b))."""
    return ratio(both, a + b - both)
