"""The exact greedy merge against igraph's community_fastgreedy, on planted communities."""

import sys

import igraph
import numpy as np
from common import report, timed
from scipy import sparse

from kg_thesaurus import newman

ROUNDS = {"vocabulary": 7, "papers_size": 1}  # each side's median is reported


def papers_size() -> sparse.csr_array:
    """4,029 words and about 7.1 million edges, unweighted."""
    random, n = np.random.default_rng(0), 4029
    groups = random.integers(20, size=n)
    joined = np.triu(random.random((n, n)) < np.where(groups[:, None] == groups, 0.99, 0.874), 1)
    return sparse.csr_array(joined | joined.T, dtype=np.float64)


def vocabulary() -> sparse.csr_array:
    """30,000 words that each list 15: mostly their own group, and some frequent words."""
    random, n = np.random.default_rng(0), 30_000
    sources = np.repeat(np.arange(n), 15)
    inside = sources % 300 + 300 * random.integers(n // 300, size=len(sources))
    outside = (n * random.random(len(sources)) ** 2).astype(int)
    targets = np.where(random.random(len(sources)) < 0.8, inside, outside)
    weights = random.random(len(sources)) * (sources != targets)
    matrix = sparse.csr_array((weights, (sources, targets)), (n, n))
    return matrix.maximum(matrix.T)


def main() -> None:
    newman(np.ones((3, 3)))  # compiled and loaded
    newman(sparse.csr_array((30, 30)))
    rows = []
    for name in sys.argv[1:] or ROUNDS:
        matrix = globals()[name]()
        edges = sparse.triu(matrix).tocoo()
        graph = igraph.Graph(matrix.shape[0], np.column_stack([edges.row, edges.col]))
        weights = edges.data.tolist() if name == "vocabulary" else None
        times = []
        for _ in range(ROUNDS[name]):
            ours, our_seconds = timed(lambda m=matrix: newman(m))
            theirs, seconds = timed(lambda g=graph, w=weights: g.community_fastgreedy(w))
            times.append((our_seconds, seconds))
        our_seconds, seconds = np.median(times, axis=0).tolist()
        rows.append(
            {
                "words": matrix.shape[0],
                "edges": edges.nnz,
                "kgt s": our_seconds,
                "igraph s": seconds,
                "times": seconds / our_seconds,
                "kgt Q": ours.modularity,
                "igraph Q": graph.modularity(theirs.as_clustering(), weights),
            }
        )
    report("Newman's method", rows)


if __name__ == "__main__":
    main()
