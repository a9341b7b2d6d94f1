"""Link the documents that are nodes of the graph to the words that they use."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from scipy import sparse

from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.graph import mentions
from kg_thesaurus.graph.documents import DocumentNode
from kg_thesaurus.graph.header import READY
from kg_thesaurus.sync import guards
from kg_thesaurus.sync.run import Run

Nodes = Mapping[str, Sequence[DocumentNode | None]]  # by file, for each of its documents
SATURATION, LENGTH_SHARE = 1.2, 0.75  # BM25's k1 and b
STEPS_PER_DOUBLING = 2


def check_budgets(sync: Run, nodes: Nodes, build: Path, edges: int) -> None:
    """Before documents are first linked, ask if that makes too many relationships."""
    if _is_on(sync) and not (sync.stored and sync.stored.remembered.get("link_documents")):
        corpus = Corpus.load(build)
        count = (corpus.in_documents @ _membership(corpus, nodes)[1]).nnz
        guards.check_edges(edges + count, sync.progress)
        before = sync.header.edges + sync.header.words
        guards.check_aura(sync.database.uri, before, edges + corpus.size + count, sync.progress)


def update(sync: Run, nodes: Nodes) -> None:
    """Bring the MENTIONS in line with the header's build, or remove them if they are not wanted.

    If that takes any writes, the thesaurus is marked as being written.
    """
    if not _is_on(sync):
        unlink(sync)
        return
    live = sync.words.live()
    with sync.progress.stage("Comparing mentions"):
        corpus = Corpus.load(sync.cache.open(sync.header.build))
        documents, membership = _membership(corpus, nodes)
        texts = [word["text"] for word in live.values()]
        counts = _stored_words(corpus, texts, sync.curation.edits.respellings) @ corpus.in_documents
        wanted = weighed(counts @ membership, corpus.documents["tokens"] @ membership)
        ids = [sync.words.ids[key] for key in live]
        changes = mentions.Changes(sync.database, ids, documents, wanted)
    if not (size := len(changes)):
        return
    if sync.header.status == READY:
        sync.start_writing()
    with sync.progress.stage("Linking documents", size) as advance:
        left_out = changes.write(sync.writer, advance)
    sync.progress.note(
        f"{len(documents):,} documents have {len(wanted) - left_out:,} MENTIONS; "
        f"{size - left_out:,} were written or removed."
    )
    if left_out:
        sync.progress.note("Some documents changed or left during the sync. The next links them.")


def unlink(sync: Run) -> None:
    """Remove the MENTIONS, if an earlier sync kept them or may have died while removing them."""
    stored = sync.stored
    if stored and (stored.remembered.get("link_documents") or stored.status != READY):
        if sync.header.status == READY:
            sync.start_writing()
        with sync.progress.stage("Removing mentions"):
            mentions.remove(sync.writer, [sync.words.ids[key] for key in sync.words.live()])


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
        damping = 1 - LENGTH_SHARE + LENGTH_SHARE * lengths / _stepped(lengths.mean())
        uses = table["count"]
        saturated = uses * (SATURATION + 1) / (uses + SATURATION * damping[table["document"]])
        table["weight"] = np.maximum(np.round(rarity[table["word"]] * saturated, 3), 0.001)
    return table


def _stepped(values: np.ndarray) -> np.ndarray:
    return np.exp2(np.rint(np.log2(values) * STEPS_PER_DOUBLING) / STEPS_PER_DOUBLING)


def _is_on(sync: Run) -> bool:
    return bool(sync.header.remembered.get("link_documents"))


def _membership(corpus: Corpus, nodes: Nodes) -> tuple[list[DocumentNode], sparse.csr_array]:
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


def _stored_words(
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
