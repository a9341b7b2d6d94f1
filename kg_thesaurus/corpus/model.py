"""The corpus as the measures see it, and its cached form."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Self

import numpy as np
from scipy import sparse

from kg_thesaurus.corpus import defined_pairs, listings, shard_files
from kg_thesaurus.measures.occurrences import Uses, incidence
from kg_thesaurus.sources.documents import Document
from kg_thesaurus.text import languages
from kg_thesaurus.text.grammar import Grammar, WordClass, words_of

ARRAYS = (
    *("tokens", "sentences", "use_tokens", "use_widths", "use_sentences"),
    *("documents", "pos", "counts", "evidence", "term_features", "form_pairs", "labels"),
    *("layout", "defining", "aliases"),
)
PAGE_DOCUMENTS = 1000
# Sentences that may define a word, as text/defining.py finds them.
DEFINING = np.dtype([("word", "i4"), ("sentence", "i8"), ("length", "i4"), ("chance", "f8")])
# And those that give word a the other name b.
ALIAS = np.dtype([("a", "i4"), ("b", "i4"), ("sentence", "i8"), ("chance", "f8")])


@dataclass
class Vocabulary:
    """The words, the most frequent first."""

    keys: list[str]
    texts: list[str]
    forms: list[list[str]]  # the spellings seen, the most frequent first
    counts: list[int]  # occurrences, also inside longer terms and in repeated text
    languages: list[str]
    language: str  # the main tag of the words in spaced scripts
    min_count: int
    terms: dict[str, str]  # the user's terms' texts by key
    termhood: list[float] = field(default_factory=list)
    parts: list[list[int]] = field(default_factory=list)  # of a multi-word term; -1 for no word


@dataclass
class Corpus:
    """A text as two streams of word numbers.

    In `tokens`, repeated text is dropped and each longest term is one token. `uses` keeps every use
    of every word, also in repeated text and inside longer terms.

    A token below `size` is a word. The others are function words and classes of rare words, which
    serve as contexts only.
    """

    vocabulary: Vocabulary
    tokens: np.ndarray
    sentences: np.ndarray  # where each starts in `tokens`, and the end
    use_tokens: np.ndarray
    use_widths: np.ndarray
    use_sentences: np.ndarray
    documents: np.ndarray  # of stream.DOCUMENT
    pos: np.ndarray  # by token
    counts: np.ndarray  # by token, in `tokens`
    evidence: np.ndarray  # by token, in `uses` without the repeated text
    term_features: np.ndarray  # words by termhood.FEATURES
    others: list[str]  # the keys of the tokens that are not words
    files: list[str]
    shards: list[str]  # paths
    form_pairs: np.ndarray = field(default_factory=lambda: np.empty(0, defined_pairs.PAIR))
    labels: np.ndarray = field(default_factory=lambda: np.empty(0, np.uint8))  # as in a Stream
    layout: np.ndarray = field(default_factory=lambda: np.empty(0, np.int16))  # likewise
    defining: np.ndarray = field(default_factory=lambda: np.empty(0, DEFINING))
    aliases: np.ndarray = field(default_factory=lambda: np.empty(0, ALIAS))

    @property
    def size(self) -> int:
        """The number of words."""
        return len(self.vocabulary.keys)

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each word's number, by its key."""
        return {key: number for number, key in enumerate(self.vocabulary.keys)}

    @cached_property
    def grammars(self) -> tuple[Grammar, ...]:
        """The grammars whose patterns and word classes apply to this text."""
        return languages.grammars(self.vocabulary.languages)

    @cached_property
    def word_grammars(self) -> list[Grammar]:
        """The grammar of each word's language."""
        by_tag = {tag: languages.get(tag).grammar for tag in set(self.vocabulary.languages)}
        return [by_tag[tag] for tag in self.vocabulary.languages]

    @cached_property
    def first_sentences(self) -> np.ndarray:
        """Each document's first sentence, and the end."""
        return np.concatenate([[0], np.cumsum(self.documents["sentences"], dtype=np.int64)])

    @cached_property
    def uses(self) -> Uses:
        """Every use of every word."""
        return Uses(self.use_tokens, self.use_widths, self.use_sentences, self.evidence, self.size)

    @cached_property
    def in_documents(self) -> sparse.csr_array:
        """Words by documents: uses, also inside longer terms and in repeated text."""
        return incidence(self.use_tokens, self.size, self.use_sentences[self.first_sentences])

    def tokens_of(self, kind: WordClass) -> list[int]:
        """The tokens of a class of words, whether they are content words or not."""
        keys = words_of(self.grammars, kind)
        others = (self.size + i for i, key in enumerate(self.others) if key in keys)
        return [*(self.numbers[key] for key in sorted(keys) if key in self.numbers), *others]

    def sentences_with(self, word: int) -> np.ndarray:
        """The numbers of the sentences that use a word, in order."""
        places = np.flatnonzero(self.use_tokens == word)
        return np.unique(np.searchsorted(self.use_sentences, places, "right") - 1)

    def term_counts(self, context: str = "document") -> sparse.csr_array:
        """A matrix of counts: documents (or sentences) by the user's terms."""
        by_word = self.in_documents
        if context == "sentence":
            by_word = incidence(self.use_tokens, self.size, self.use_sentences)
        rows = np.array([self.numbers.get(key, -1) for key in self.vocabulary.terms])
        return sparse.csr_array((by_word[rows] * (rows >= 0)[:, None]).T)

    def read(self, numbers: Sequence[int] | np.ndarray) -> Iterator[Document]:
        """These documents, each with one sentence a line. Only a page of them is held at once."""
        for start in range(0, len(numbers), PAGE_DOCUMENTS):
            rows = self.documents[numbers[start : start + PAGE_DOCUMENTS]]
            texts: dict[int, str] = {}
            for shard in np.unique(rows["shard"]):
                places = np.flatnonzero(rows["shard"] == shard)
                offsets = rows["offset"][places].tolist()
                own = shard_files.load_texts(Path(self.shards[shard]), offsets)
                texts.update(zip(places.tolist(), own, strict=True))
            for place, (low, high) in enumerate(rows["label"].tolist()):
                yield listings.labelled(texts[place], self.labels[low:high].tobytes())

    def places(self) -> Iterator[tuple[str, Document]]:
        """Each document's file, and the document without its text."""
        labels = self.labels.tobytes()
        columns = (self.documents[name].tolist() for name in ("file", "label"))
        for file, (low, high) in zip(*columns, strict=True):
            yield self.files[file], listings.labelled("", labels[low:high])

    def file_order(self) -> np.ndarray:
        """The documents' numbers, in the order in which their files have them."""
        return np.lexsort((self.documents["number"], self.documents["file"]))

    def quote(self, sentences: np.ndarray) -> Iterator[tuple[str, str, Document]]:
        """For sentences in rising order: the text of each, its file and its document."""
        numbers = np.searchsorted(self.first_sentences, sentences, side="right") - 1
        places = iter((sentences - self.first_sentences[numbers]).tolist())
        numbers, counts = np.unique(numbers, return_counts=True)
        for number, count, document in zip(numbers, counts, self.read(numbers), strict=True):
            lines, file = document.text.split("\n"), self.files[self.documents["file"][number]]
            yield from ((lines[place], file, document) for place in islice(places, count))

    def save(self, folder: Path) -> None:
        """Write the corpus into a folder that exists."""
        for name in ARRAYS:
            np.save(folder / name, getattr(self, name))
        names = [vars(self.vocabulary), self.others, self.files, self.shards]
        (folder / "names.json").write_text(json.dumps(names))

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Read what `save` wrote. The arrays are memory-mapped. Format 2 lacked some."""
        vocabulary, others, files, stems = json.loads((folder / "names.json").read_text())
        arrays = {
            name: mapped(folder, name) for name in ARRAYS if (folder / f"{name}.npy").exists()
        }
        return cls(Vocabulary(**vocabulary), others=others, files=files, shards=stems, **arrays)


def mapped(folder: Path, name: str) -> np.ndarray:
    """Memory-map the array `name`.npy in a folder."""
    # Copy-on-write gives kernels one array type to compile for, whether mapped or not.
    return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="c"))
