"""The corpus as the measures see it, and its cached form."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from kg_thesaurus.corpus import shards
from kg_thesaurus.sources.documents import Document

ARRAYS = ("tokens", "sentences", "documents", "kinds", "counts", "mentions")


@dataclass
class Vocabulary:
    """The words, the most frequent first."""

    keys: list[str]
    texts: list[str]
    forms: list[list[str]]  # the spellings seen, the most frequent first
    counts: list[int]  # occurrences, repeated text included
    language: str  # of the words that are not Japanese
    min_count: int
    terms: list[int]  # the word of each listed term, or -1


@dataclass
class Corpus:
    """Text with its repeats removed and its multi-word terms joined.

    A token below `size` is a word. The others are function words and classes of rare words, which
    serve as contexts only.
    """

    vocabulary: Vocabulary
    tokens: np.ndarray
    sentences: np.ndarray  # where each starts in `tokens`, and the end
    documents: np.ndarray  # of stream.DOCUMENT
    kinds: np.ndarray  # by token
    counts: np.ndarray  # by token
    mentions: np.ndarray  # rows of (sentence, listed term), in the text with its repeats
    others: list[str]  # the keys of the tokens that are not words
    files: list[str]
    shards: list[str]  # paths

    @property
    def size(self) -> int:
        return len(self.vocabulary.keys)

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {key: number for number, key in enumerate(self.vocabulary.keys)}

    @cached_property
    def first_sentences(self) -> np.ndarray:
        """Each document's first sentence, and the end."""
        return np.concatenate([[0], np.cumsum(self.documents["sentences"], dtype=np.int64)])

    def document(self, number: int) -> Document:
        """With one sentence a line."""
        row = self.documents[number]
        return shards.load_document(Path(self.shards[row["shard"]]), row["offset"])

    def save(self, folder: Path) -> None:
        for name in ARRAYS:
            np.save(folder / name, getattr(self, name))
        names = [vars(self.vocabulary), self.others, self.files, self.shards]
        (folder / "names.json").write_text(json.dumps(names))

    @classmethod
    def load(cls, folder: Path) -> Self:
        vocabulary, others, files, stems = json.loads((folder / "names.json").read_text())
        arrays = {name: mapped(folder, name) for name in ARRAYS}
        return cls(Vocabulary(**vocabulary), others=others, files=files, shards=stems, **arrays)


def mapped(folder: Path, name: str) -> np.ndarray:
    # Copy-on-write gives kernels one array type to compile for, whether mapped or not.
    return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="c"))
