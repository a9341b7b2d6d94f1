"""Cluster a graph by the method that the options choose."""

from scipy import sparse

from kg_thesaurus._runtime import limits
from kg_thesaurus.clustering import baselines, tree
from kg_thesaurus.clustering.greedy import newman
from kg_thesaurus.clustering.history import History
from kg_thesaurus.errors import RefusedError
from kg_thesaurus.options import ClusterOptions


def prepare(matrix: sparse.csr_array, options: ClusterOptions) -> sparse.csr_array:
    """The graph that is clustered. The cut to a density goes by weight, even if none is used."""
    if options.density:
        matrix = baselines.cut_to_density(matrix, options.density)
    return matrix.sign() if options.edge_weight == "none" else matrix


def cluster(
    matrix: sparse.csr_array, options: ClusterOptions, last: History | None = None
) -> list[tree.Path]:
    """Cluster a symmetric matrix of weights. Gives each node's community at every level."""
    if options.linkage and options.clusters:
        if (size := matrix.shape[0]) > limits.DENSE_WORDS:
            raise RefusedError(f"Linkage takes up to {limits.DENSE_WORDS:,} words, not {size:,}.")
        labels = baselines.linkage(matrix, options.linkage, options.clusters)
    elif options.plain:
        labels = newman(matrix, options.clusters).labels
    else:
        return tree.grow(matrix, options.clusters, last)
    return [(label,) for label in labels.tolist()]
