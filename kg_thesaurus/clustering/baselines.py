"""The first paper's baselines: agglomerative linkage, and the cut to a given density."""

import numpy as np
from scipy import sparse

from kg_thesaurus.clustering.refinement import renumbered


def cut_to_density(matrix: sparse.csr_array, density: float) -> sparse.csr_array:
    """Keep the strongest edges, up to that share of all pairs. Of equal ones, the lowest pair."""
    n, edges = matrix.shape[0], sparse.triu(matrix, 1, format="csr").tocoo()
    kept = np.argsort(-edges.data, kind="stable")[: int(density * n * (n - 1) / 2 + 1e-9)]
    half = sparse.csr_array((edges.data[kept], (edges.row[kept], edges.col[kept])), matrix.shape)
    return half + half.T


def linkage(matrix: sparse.csr_array, method: str, clusters: int) -> np.ndarray:
    """Labels by average, single or complete linkage. A missing edge is a weight of 0."""
    from scipy.cluster import hierarchy
    from scipy.spatial import distance

    n = matrix.shape[0]
    if clusters >= n:
        return np.arange(n, dtype=np.int32)
    weights = distance.squareform(matrix.toarray(), checks=False)
    tree = hierarchy.linkage(weights.max() - weights, method)
    tree[:, 2] = np.arange(n - 1)  # so that tied merges cannot leave too few clusters
    return renumbered(hierarchy.fcluster(tree, clusters, "maxclust"))
