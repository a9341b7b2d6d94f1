import itertools

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from kg_thesaurus import KgtError, newman
from kg_thesaurus.clustering import baselines, greedy, tree
from kg_thesaurus.clustering.refinement import refined_newman


def matrix_of(edges, size):
    matrix = np.zeros((size, size))
    for a, b, weight in edges:
        matrix[a, b] = matrix[b, a] = weight
    return matrix


def random_graph(seed, size, share, weighted=True):
    random = np.random.default_rng(seed)
    upper = np.triu(random.random((size, size)) < share, 1)
    upper = upper * (random.random((size, size)) + 0.01 if weighted else 1.0)
    return upper + upper.T


def partition(labels):
    return {frozenset(group.tolist()) for group in tree.groups(np.asarray(labels))}


def slow_merges(matrix):
    """The method as the paper words it, in whole numbers, with the lowest pair first."""
    clusters, total, merges = {i: [i] for i in range(len(matrix))}, matrix.sum(), []

    def gain(pair):
        a, b = map(clusters.get, pair)
        return matrix[np.ix_(a, b)].sum() * total - matrix[a].sum() * matrix[b].sum()

    while (
        len(clusters) > 1 and gain(best := max(itertools.combinations(clusters, 2), key=gain)) > 0
    ):
        clusters[best[0]] += clusters.pop(best[1])
        merges.append(list(best))
    return merges


@given(st.integers(0, 10**6), st.integers(2, 120), st.sampled_from([0.03, 0.1, 0.5, 1.0]))
def test_equals_networkx_on_tie_free_graphs(seed, size, share):
    matrix = random_graph(seed, size, share)
    matrix[0, 1] = matrix[1, 0] = 0.5
    graph = nx.from_numpy_array(matrix)
    expected = nx.community.greedy_modularity_communities(graph, weight="weight")
    result = newman(sparse.csr_array(matrix))
    assert partition(result.labels) == set(expected)
    assert result.modularity == pytest.approx(nx.community.modularity(graph, expected))


@given(st.integers(0, 10**6), st.integers(1, 20), st.sampled_from([0.1, 0.18, 0.6]))
def test_ties_go_to_the_lowest_pair(seed, size, share):
    matrix = random_graph(seed, size, share, weighted=False)
    assert newman(matrix).merges.tolist() == slow_merges(matrix)


def test_dense_and_sparse_rows_agree(monkeypatch):
    matrix = random_graph(1, 400, 0.1, weighted=False)
    merges = []
    for share in (0, 1):
        monkeypatch.setattr(greedy, "DENSE_SHARE", share)
        merges.append(newman(matrix, 1).merges.tolist())
    assert merges[0] == merges[1] and len(merges[0]) == 399


def test_two_pairs_and_a_lone_word():
    result = newman(matrix_of([(0, 1, 1), (2, 3, 1)], 5))
    assert (result.labels.tolist(), result.modularity) == ([0, 0, 1, 1, 2], 0.5)


@pytest.mark.parametrize("size", [0, 1, 3])
def test_no_edges(size):
    result = newman(np.zeros((size, size)))
    assert (result.labels.tolist(), result.modularity) == (list(range(size)), 0)


def test_a_stored_zero_is_no_edge():
    matrix = sparse.csr_array(([0.0, 0.0], ([0, 1], [1, 0])), (9, 9))
    assert len(newman(matrix, 1).merges) == 0


def test_weights_decide_a_ring():
    result = newman(matrix_of([(0, 1, 1), (1, 2, 9), (2, 3, 1), (3, 0, 9)], 4))
    assert (result.labels.tolist(), result.modularity) == ([0, 1, 1, 0], pytest.approx(0.4))


@pytest.mark.parametrize("clusters", [1, 2, 7, 30])
def test_a_given_number_of_clusters(clusters):
    matrix = sparse.csr_array(random_graph(2, 40, 0.3))
    assert newman(matrix, clusters).labels.max() + 1 == clusters
    assert refined_newman(matrix, clusters, thorough=True).max() + 1 == clusters
    for method in ("average", "single", "complete"):
        assert baselines.linkage(matrix.sign(), method, clusters).max() + 1 == clusters


@pytest.mark.parametrize(
    ("matrix", "cause"),
    [
        ([[0, 1, 0], [1, 0, 0]], "square"),
        ([[0, 1], [2, 0]], "symmetric"),
        ([[0, -1], [-1, 0]], "negative"),
        ([[0, np.nan], [np.nan, 0]], "finite"),
    ],
)
def test_bad_matrices(matrix, cause):
    with pytest.raises(KgtError, match=cause):
        newman(matrix)


def test_the_input_is_left_alone():
    matrix = random_graph(3, 30, 0.8)
    before = matrix.copy()
    newman(matrix)
    assert (matrix == before).all()


@given(st.integers(0, 10**6), st.integers(2, 80))
def test_refinement_never_loses(seed, size):
    matrix = sparse.csr_array(random_graph(seed, size, 0.15))
    refined = greedy.modularity(matrix, refined_newman(matrix, thorough=True))
    assert refined >= newman(matrix).modularity - 1e-12


@pytest.mark.parametrize(
    ("graph", "best"),
    [("karate", 0.4198), ("dolphins", 0.5285), ("football", 0.6046), ("jazz", 0.4451)],
)
def test_refinement_nears_the_best_known(shared, graph, best):
    lines = (shared / "graphs" / f"{graph}.tsv").read_text().splitlines()
    edges = [line.split("\t")[:2] for line in lines if line[0].isdigit()]
    matrix = sparse.csr_array(nx.to_scipy_sparse_array(nx.Graph(edges), dtype=float))
    assert greedy.modularity(matrix, refined_newman(matrix, thorough=True)) > 0.98 * best


def test_the_tree_finds_groups_within_groups():
    words = np.arange(600)
    shares = np.select([words[:, None] // n == words // n for n in (20, 200)], [0.5, 0.12], 0.001)
    upper = np.triu(np.random.default_rng(0).random((600, 600)) < shares, 1) * 1.0
    upper[words[:, None] // 20 == words // 20] *= 2
    matrix = sparse.csr_array(upper + upper.T)
    paths = tree.grow(matrix, None)
    assert partition([path[0] for path in paths]) == partition(words // 200)
    leaves = np.unique([str(path) for path in paths], return_inverse=True)[1]
    assert all(len(set(leaves[group])) == 1 for group in words.reshape(-1, 20))
    assert np.bincount(leaves).max() <= tree.LARGEST


@given(st.integers(0, 10**6), st.integers(41, 400), st.sampled_from([0.01, 0.05, 0.5]))
def test_a_tree_has_no_scraps_and_no_label_twice(seed, size, share):
    matrix = sparse.csr_array(random_graph(seed, size, share))
    branches = tree.branches(tree.grow(matrix, None), matrix, np.ones(size))
    inner = [branch for branch in branches if branch.parent >= 0]
    assert all(len(branch.members) >= tree.SMALLEST for branch in inner)
    larger = [branch for branch in inner if len(branch.members) > tree.LABEL_WORDS]
    assert all(set(branch.names) != set(branches[branch.parent].names) for branch in larger)


def test_a_dense_graph_keeps_its_small_topics_apart():
    words = np.arange(160)
    weights = np.select([words[:, None] // n == words // n for n in (10, 20)], [1, 0.2], 0.001)
    matrix = sparse.csr_array(weights - np.eye(160))
    assert partition(newman(matrix).labels) == partition(words // 20)
    paths = tree.grow(matrix, None)
    assert partition([path[0] for path in paths]) == partition(words // 10)


def test_cut_to_density_keeps_the_strongest():
    matrix = random_graph(4, 21, 1)
    cut = baselines.cut_to_density(sparse.csr_array(matrix), 0.3).toarray()
    assert np.count_nonzero(cut) == 2 * 63
    assert cut[cut > 0].min() > matrix[cut == 0].max()
