"""How much each document node has to do with each word: the values of MENTIONS."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse

from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.graph import mentions
from kg_thesaurus.graph.documents import DocumentNode, Nodes
from kg_thesaurus.measures import bm25

STEPS_PER_DOUBLING = 2


def weighed(counts: sparse.csr_array, lengths: np.ndarray) -> np.ndarray:
    """An array of MENTION from words by documents, with BM25's weights.

    A word's rarity and the mean length go in steps. Otherwise each new document would change every
    weight a little, and all of them would have to be written again.
    """
    counts.sort_indices()
    frequencies = np.diff(counts.indptr)
    table = np.empty(counts.nnz, mentions.MENTION)
    table["word"] = np.repeat(np.arange(len(frequencies)), frequencies)
    table["document"], table["count"] = counts.indices, counts.data
    if len(table):
        rarity = np.log1p(_stepped(len(lengths) / np.maximum(frequencies, 1)))
        relative = (lengths / _stepped(lengths.mean()))[table["document"]]
        saturated = (bm25.K1 + 1) * bm25.saturation(table["count"], relative)
        table["weight"] = np.maximum(np.round(rarity[table["word"]] * saturated, 3), 0.001)
    return table


def of_new_documents(
    corpus: Corpus, texts: Sequence[str], respellings: Mapping[str, str], uses: sparse.csr_array
) -> np.ndarray:
    """The same for documents that the corpus lacks. `uses` has them by the corpus's words."""
    both = sparse.hstack([corpus.in_documents, uses.T], format="csr")
    lengths = corpus.documents["tokens"]
    own = uses.sum(axis=1) * lengths.sum() / corpus.in_documents.sum()
    table = weighed(stored_words(corpus, texts, respellings) @ both, np.append(lengths, own))
    table["document"] -= len(lengths)
    return table[table["document"] >= 0]


def _stepped(values: np.ndarray) -> np.ndarray:
    return np.exp2(np.rint(np.log2(values) * STEPS_PER_DOUBLING) / STEPS_PER_DOUBLING)


def membership(corpus: Corpus, nodes: Nodes) -> tuple[list[DocumentNode], sparse.csr_array]:
    """The nodes, and a matrix of the corpus's documents by them. A node may have several."""
    numbers: dict[str, int] = {}
    found: list[DocumentNode] = []
    rows, columns = [], []
    by_file = [nodes.get(file) for file in corpus.files]
    places = zip(*(corpus.documents[name].tolist() for name in ("file", "number")), strict=True)
    for row, (file, place) in enumerate(places):
        if (own := by_file[file]) and (node := own[place]):
            if node.element not in numbers:
                numbers[node.element] = len(found)
                found.append(node)
            rows.append(row)
            columns.append(numbers[node.element])
    return found, _ones(rows, columns, (len(corpus.documents), len(found)))


def stored_words(
    corpus: Corpus, texts: Sequence[str], respellings: Mapping[str, str]
) -> sparse.csr_array:
    """A matrix of the stored words by the corpus's. A merged word counts for the one it joined."""
    numbers = {text: number for number, text in enumerate(texts)}
    vocabulary = corpus.vocabulary
    own = vocabulary.terms or dict(zip(vocabulary.keys, vocabulary.texts, strict=True))
    rows, columns = [], []
    for key, text in own.items():
        if key in corpus.numbers and (row := numbers.get(respellings.get(text, text))) is not None:
            rows.append(row)
            columns.append(corpus.numbers[key])
    return _ones(rows, columns, (len(texts), corpus.size))


def _ones(rows: list[int], columns: list[int], shape: tuple[int, int]) -> sparse.csr_array:
    places = np.array(rows, np.int32), np.array(columns, np.int32)
    return sparse.csr_array((np.ones(len(rows), np.float32), places), shape)
