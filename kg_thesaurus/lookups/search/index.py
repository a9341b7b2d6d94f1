"""A BM25 index of documents, like a search engine's own (Robertson and Zaragoza 2009)."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Self

import numpy as np
from scipy import sparse

from kg_thesaurus._runtime import folders
from kg_thesaurus.corpus import shard_files
from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.measures import bm25
from kg_thesaurus.text.sentences import split_sentences
from kg_thesaurus.text.stems import stems_of
from kg_thesaurus.text.tokens import Tokeniser, tokenise

Part = tuple[list[str], sparse.csr_array]  # distinct tokens, and some documents' counts of them


class Index:
    """`weights` is documents by stems. `words` has, by stem, a word to search for it by, or ""."""

    def __init__(
        self, stems: list[str], words: list[str], weights: sparse.csr_array, language: str
    ) -> None:
        self.stems, self.words, self.weights, self.language = stems, words, weights, language
        self.numbers = {stem: number for number, stem in enumerate(stems)}

    @classmethod
    def of_corpus(cls, corpus: Corpus, folder: Path) -> Self:
        """The index of every token of a corpus, however rare. It is made once, into `folder`."""
        path, language = folder / "search.npz", corpus.vocabulary.language
        if path.exists():
            with np.load(path) as saved:
                stems, words = json.loads(saved["names"].tobytes())
                shape = (len(corpus.documents), len(stems))
                weights = sparse.csr_array(
                    (saved["data"], saved["indices"], saved["indptr"]), shape
                )
            return cls(stems, words, weights, language)
        stems, words, counts = _counted(_shard_parts(corpus), language)
        lengths, holding = counts.sum(axis=1), np.bincount(counts.indices, minlength=len(stems))
        weights = _weighted(counts, lengths / max(lengths.mean(), 1), holding, len(lengths))
        weights = weights[np.argsort(np.argsort(corpus.documents["shard"], kind="stable"))]
        with folders.replacing(path) as scratch:
            names = np.frombuffer(json.dumps([stems, words]).encode(), np.uint8)
            np.savez(
                scratch,
                names=names,
                data=weights.data,
                indices=weights.indices,
                indptr=weights.indptr,
            )
        return cls(stems, words, weights, language)

    def changed(self, texts: Sequence[str], gone: np.ndarray) -> "Index":
        """With more documents at the end, and with empty rows for those in the mask `gone`."""
        kept = sparse.csr_array(self.weights * ~gone[:, None], dtype=np.float32)
        kept.eliminate_zeros()
        if not texts:
            return Index(self.stems, self.words, kept, self.language)
        tokeniser, sizes = Tokeniser(), []
        for text in texts:
            tokeniser.add(sentences := split_sentences(text))
            sizes.append(len(sentences))
        types, ids, lengths = tokeniser.finish()
        part = types, _counts(ids, lengths, np.array(sizes), len(types))
        stems, words, counts = _counted([part], self.language)
        new = [place for place, stem in enumerate(stems) if stem not in self.numbers]
        numbers = self.numbers | {stems[place]: n for n, place in enumerate(new, len(self.stems))}
        columns = np.array([numbers[stem] for stem in stems], np.int32)[counts.indices]
        counts = sparse.csr_array((counts.data, columns, counts.indptr), (len(texts), len(numbers)))
        kept.resize(len(gone), len(numbers))
        holding = np.bincount(np.append(kept.indices, counts.indices), minlength=len(numbers))
        size = int((~gone).sum()) + len(texts)
        # The saved weights do not tell the documents' lengths, so their distinct stems stand in.
        lengths = np.diff(counts.indptr) / max(1, (kept.nnz + counts.nnz) / size)
        weights = sparse.vstack([kept, _weighted(counts, lengths, holding, size)], format="csr")
        return Index(
            [*numbers], self.words + [words[place] for place in new], weights, self.language
        )

    @property
    def size(self) -> int:
        """The number of documents."""
        return int(self.weights.shape[0])

    @cached_property
    def is_present(self) -> np.ndarray:
        """A mask of the documents that have any stem."""
        return np.diff(self.weights.indptr) > 0

    @cached_property
    def has_word(self) -> np.ndarray:
        """A mask of the stems that can be searched for."""
        return np.fromiter(map(bool, self.words), bool)

    @cached_property
    def postings(self) -> sparse.csr_array:
        """Stems by documents."""
        return sparse.csr_array(self.weights.T)

    @cached_property
    def frequencies(self) -> np.ndarray:
        """By stem, the number of documents that have it."""
        return np.diff(self.postings.indptr)

    def stems_in(self, texts: Sequence[str]) -> list[list[str]]:
        """Each text's stems."""
        lines = [" ".join(split_sentences(text, by_line=True)) for text in texts]
        return [
            [stem for token in tokens for stem, _ in stems_of(token, self.language)]
            for tokens in tokenise(lines)
        ]

    def analyse(self, texts: Sequence[str]) -> list[Counter[int]]:
        """Each text's stems that the index has, with their counts."""
        return [
            Counter(self.numbers[stem] for stem in own if stem in self.numbers)
            for own in self.stems_in(texts)
        ]

    def idf(self, stems: Sequence[int]) -> np.ndarray:
        """The inverse document frequency of each stem."""
        return bm25.idf(self.frequencies[list(stems)], self.size)

    def rarity(self, texts: Sequence[str]) -> list[float]:
        """For each text, the sum of the `idf` of its stems."""
        return [float(self.idf([*stems]).sum()) for stems in self.analyse(texts)]

    def holding(self, stems: Sequence[str]) -> np.ndarray:
        """A mask of the documents that have all of these stems, if there are any."""
        if not stems or not all(stem in self.numbers for stem in stems):
            return np.zeros(self.size, bool)
        return self.postings[[self.numbers[stem] for stem in stems]].toarray().all(axis=0)

    def scores(self, query: Mapping[int, float]) -> np.ndarray:
        """Each document's score for weighted stems."""
        return np.array(list(query.values()), np.float32) @ self.postings[list(query)]

    def weighted(self, terms: Sequence[tuple[str, float]]) -> dict[int, float]:
        """Weighted words and phrases as weighted stems."""
        query: dict[int, float] = {}
        for (_, weight), stems in zip(
            terms, self.analyse([term for term, _ in terms]), strict=True
        ):
            for stem, count in stems.items():
                query[stem] = query.get(stem, 0) + weight * count
        return query

    def search(self, terms: Sequence[tuple[str, float]]) -> np.ndarray:
        """Each document's score for weighted words and phrases."""
        return self.scores(self.weighted(terms))


def best_of(scores: np.ndarray, n: int) -> np.ndarray:
    """The places of up to `n` highest scores above 0, the highest first."""
    some = np.flatnonzero(scores > 0)
    if len(some) > n:
        some = some[scores[some] >= np.partition(scores[some], -n)[-n]]
    return some[np.argsort(-scores[some], kind="stable")[:n]]


def _counts(
    ids: np.ndarray, lengths: np.ndarray, sentences: np.ndarray, types: int
) -> sparse.csr_array:
    """Documents by types, from the tokens, the sentences' lengths and the documents' sentences."""
    starts = np.append(0, np.cumsum(lengths))[np.append(0, np.cumsum(sentences))]
    arrays = (
        np.ones(len(ids), np.float32),
        ids.astype(np.int32, copy=False),
        starts.astype(np.int32),
    )
    return sparse.csr_array(arrays, (len(sentences), types))


def _shard_parts(corpus: Corpus) -> Iterator[Part]:
    for number, stem in enumerate(map(Path, corpus.shards)):
        shard = shard_files.load_shard(stem)
        counts = _counts(
            shard_files.load_tokens(stem),
            shard.lengths,
            shard.documents["sentences"],
            len(shard.types),
        )
        offsets = corpus.documents["offset"][corpus.documents["shard"] == number]
        yield shard.types, counts[np.searchsorted(shard.documents["offset"], offsets)]


def _counted(parts: Iterable[Part], language: str) -> tuple[list[str], list[str], sparse.csr_array]:
    """The stems, a word for each, and documents by stems."""
    numbers: dict[str, int] = {}
    blocks = [
        (np.array([numbers.setdefault(token, len(numbers)) for token in types], np.int32), counts)
        for types, counts in parts
    ]
    uses = np.zeros(len(numbers), np.int64)
    for own, counts in blocks:
        uses[own] += np.bincount(counts.indices, minlength=len(own))
    stems, words, of_tokens = _stemmed(numbers, uses, language)
    return stems, words, sparse.vstack([own @ of_tokens[ids] for ids, own in blocks], format="csr")


def _weighted(
    counts: sparse.csr_array, lengths: np.ndarray, holding: np.ndarray, documents: int
) -> sparse.csr_array:
    """The counts, turned into weights. `lengths` are against the mean."""
    relative = np.repeat(lengths, np.diff(counts.indptr))
    rarity = bm25.idf(holding, documents)[counts.indices]
    counts.data = (rarity * bm25.saturation(counts.data, relative)).astype(np.float32)
    return counts


def _stemmed(
    tokens: Iterable[str], uses: np.ndarray, language: str
) -> tuple[list[str], list[str], sparse.csr_array]:
    """The stems, sorted so that shards decide no tie; the usual word for each; tokens by stems."""
    found = [stems_of(token, language) for token in tokens]
    sizes, pairs = list(map(len, found)), list(chain.from_iterable(found))
    spellings: dict[tuple[str, str], int] = {}
    for pair, count in zip(pairs, np.repeat(uses, sizes).tolist(), strict=True):
        spellings[pair] = spellings.get(pair, 0) + count
    usual: dict[str, tuple[int, str]] = {}
    for (stem, word), count in spellings.items():
        usual[stem] = max(usual.get(stem, (0, "")), (count if word else 0, word))
    stems = sorted(usual)
    places = dict(zip(stems, range(len(stems)), strict=True))
    columns = np.array([places[stem] for stem, _ in pairs], np.int32)
    arrays = (np.ones(len(pairs), np.float32), columns, np.cumsum([0, *sizes], dtype=np.int32))
    return stems, [usual[s][1] for s in stems], sparse.csr_array(arrays, (len(found), len(stems)))
