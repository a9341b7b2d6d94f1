"""An encoder's vectors for a corpus's passages, as many as a minute's work gives.

Every document's opening comes first, since it tells the most; then each one's second passage, and
so on. The budget is in bytes and not in seconds, so that every machine finds the same.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from filelock import FileLock

from kg_thesaurus._runtime import folders
from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.cache.store import Cache
from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.encoders.models import Encoder
from kg_thesaurus.encoders.vectors import cached_vectors, keys_of
from kg_thesaurus.lookups.search.passages import USUAL, Passage, passages_in

BUDGET = 6_000_000  # bytes, for the default encoder. A larger model reads fewer
SHORTEST_OPENING = 160  # bytes. With more documents than that allows, some get no vector
MOST_PASSAGES = 40  # of one document
Cut = Callable[[np.ndarray], Iterable[Iterator[Passage]]]  # gives some documents' passages


class PassageVectors(NamedTuple):
    """A row for each encoded passage, and its document. They are in the order of the text."""

    vectors: np.ndarray
    documents: np.ndarray

    def followed_by(self, others: Self, first: int) -> "PassageVectors":
        """With the passages of more documents, whose numbers start at `first`."""
        return PassageVectors(
            np.vstack([self.vectors, others.vectors]),
            np.append(self.documents, first + others.documents),
        )


def path_of(folder: Path, encoder: Encoder) -> Path:
    """Where a build's folder has the vectors, once they are made."""
    return folder / f"passages-{encoder.stamp}.npz"


def of_corpus(
    corpus: Corpus, encoder: Encoder, folder: Path, cache: Cache, progress: Progress
) -> PassageVectors:
    """The first call for a build encodes the passages that no earlier build had."""
    path = path_of(folder, encoder)
    with FileLock(cache.passages.with_suffix(".lock")):
        if not path.exists():
            sizes, budget = corpus.documents["sentences"], BUDGET / encoder.cost
            texts, documents = within_budget(sizes, lambda own: passages_in(corpus, own), budget)
            texts = [encoder.passage_prompt + text for text in texts]
            with progress.stage("Encoding passages, once", len(texts)) as advance:
                vectors = cached_vectors(encoder, texts, cache.passages, None, advance, alone=True)
            keys = np.frombuffer(b"".join(keys_of(encoder, texts)), np.uint8).reshape(
                len(texts), -1
            )
            with folders.replacing(path) as scratch:
                np.savez(scratch, vectors=vectors.astype("<f2"), documents=documents, keys=keys)
            return PassageVectors(vectors, documents)
    with np.load(path) as saved:
        return PassageVectors(saved["vectors"].astype(np.float32), saved["documents"])


def within_budget(sizes: np.ndarray, cut: Cut, budget: float) -> tuple[list[str], np.ndarray]:
    """The texts to encode, and the document of each. `sizes` has the documents' lengths."""
    numbers = np.flatnonzero(sizes)
    if len(numbers) > (most := int(budget // SHORTEST_OPENING)):  # the longest are kept
        numbers = np.sort(np.argsort(-sizes, kind="stable")[:most])
    # A multiple of 80, so that a few more documents do not change every opening.
    longest = int(budget // len(numbers) // 80 * 80)
    deepest = MOST_PASSAGES if longest > USUAL else 1
    rows = [
        (number, rank, one.whole.encode()[:longest])
        for number, own in zip(numbers.tolist(), cut(numbers), strict=True)
        for rank, one in enumerate(islice(own, deepest))
    ]
    spent = np.bincount([row[1] for row in rows], [len(row[2]) for row in rows]).cumsum()
    depth = max(1, (spent <= budget).sum())
    rows = [row for row in rows if row[1] < depth]
    return [row[2].decode(errors="ignore") for row in rows], np.array([row[0] for row in rows], int)
