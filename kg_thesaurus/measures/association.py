"""Association between two words, from counts (Sakaki, Matsuo and Ishizuka).

Each function takes arrays with one item for each pair, and gives NaN where it cannot score.
"""

import numpy as np

Array = np.ndarray


def ratio(top: Array, bottom: Array) -> Array:
    """top / bottom, and NaN where bottom is not above 0."""
    top, bottom = np.broadcast_arrays(top, bottom)
    return np.divide(top, bottom, out=np.full(top.shape, np.nan), where=bottom > 0)


def expected(sum_a: Array, sum_b: Array, total: float) -> Array:
    """E = S(a)·S(b) / S, where S(a) adds up n(a, b) over the word group, and S adds up S(a)."""
    return ratio(sum_a * sum_b, np.asarray(total))


def chi2(both: Array, expectation: Array) -> Array:
    """(n − E)² / E where n > E, else 0. This is not the 2×2 test."""
    return ratio(np.maximum(both - expectation, 0) ** 2, expectation)


def strength(both: Array, chi_squared: Array, total: float) -> Array:
    """χ² on a scale from 0 to 1, discounted where the pair was seldom seen.

    √(χ²/S) is (n − E) / √(S(a)·S(b)). By itself it is highest for two words that were seen
    once, together; the discount leaves such a pair 1% of it, and a pair seen 50 times 85%.
    """
    return np.sqrt(ratio(chi_squared, np.asarray(total))) * (both / (both + 2)) ** 4


def pmi(both: Array, a: Array, b: Array, documents: float) -> Array:
    """ln(N·n(a,b) / (n(a)·n(b))). A pair never seen has no PMI; the paper prints it as 0."""
    odds = ratio(documents * both, a * b)
    return np.log(odds, out=np.full(odds.shape, np.nan), where=odds > 0)


def t_test(both: Array, a: Array, b: Array, documents: float) -> Array:
    """(p(a,b) − p(a)p(b)) / √(p(a)p(b)), as Table 1 prints it."""
    return ratio(both - ratio(a * b, np.asarray(documents)), np.sqrt(a * b))


def dice(both: Array, a: Array, b: Array, documents: float) -> Array:
    return ratio(2 * both, a + b)


def jaccard(both: Array, a: Array, b: Array, documents: float) -> Array:
    return ratio(both, a + b - both)
