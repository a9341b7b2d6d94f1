"""The saved results of the stages `terms` and `lists`, and the Evidence that they hold."""

import json
from collections.abc import Sequence
from dataclasses import MISSING, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy import sparse

from kg_thesaurus.cache.stage_keys import LISTS, TERMS
from kg_thesaurus.cache.store import Cache
from kg_thesaurus.corpus import dependencies
from kg_thesaurus.corpus.model import Corpus, mapped
from kg_thesaurus.graph.header import Header
from kg_thesaurus.measures.counts import Counts
from kg_thesaurus.measures.embeddings import Embeddings
from kg_thesaurus.measures.evidence import Evidence, Triples, UnavailableError
from kg_thesaurus.measures.occurrences import Text, Uses
from kg_thesaurus.measures.space import Space

_CSR = ("data", "indices", "indptr", "shape")


class Build:
    """A word group's counts, or a corpus with its vectors, or, for listed terms, both.

    `folder` has the corpus, and `lists` the rest, unless that is there too. `parsed` is the file
    of dependencies, which may hold only for certain `sources`.
    """

    def __init__(
        self,
        folder: Path,
        lists: Path | None = None,
        parsed: Path | None = None,
        sources: Sequence[str] = (),
    ) -> None:
        self.folder, self._lists = folder, lists or folder
        self._parsed, self._sources = parsed, list(sources)

    @classmethod
    def of(cls, cache: Cache, header: Header) -> Self:
        """The build that a header names, which must be in the cache."""
        results = cache.open(header.build)
        lists = results[LISTS]
        return cls(results.get(TERMS, lists), lists, cache.dependencies, header.sources)

    @cached_property
    def corpus(self) -> Corpus | None:
        """The text, unless the build came from counts alone."""
        return Corpus.load(self.folder) if (self.folder / "names.json").exists() else None

    @cached_property
    def texts(self) -> list[str]:
        """The words, numbered as the evidence numbers them."""
        if (self._lists / "group.json").exists():
            return json.loads((self._lists / "group.json").read_text())
        return self.corpus.vocabulary.texts if self.corpus else []

    def save_group(self, texts: list[str], counts: Counts) -> None:
        """Keep the words of a word group and their counts."""
        (self._lists / "group.json").write_text(json.dumps(texts))
        self._save("group", counts)

    def save_space(self, space: Space) -> None:
        """Keep what `similarity` needs."""
        self._save("space", space)

    def save_embeddings(self, embeddings: Embeddings) -> None:
        """Keep what an encoder adds to the space."""
        self._save("meanings", embeddings)

    def evidence(self) -> Evidence:
        """What the measures draw on. Each part is read when a measure first needs it."""
        grouped = (self._lists / "group.json").exists()
        group = Counts(*self._load("group", Counts)) if grouped else None
        if not (corpus := self.corpus):
            return Evidence(group)
        terms = corpus.vocabulary.terms
        return Evidence(
            group,
            load_text(self.folder, corpus.size),
            corpus.first_sentences,
            np.array([corpus.numbers.get(key, -1) for key in terms]) if terms else None,
            self._space,
            lambda: self._triples(corpus),
            uses=corpus.uses,
        )

    def _space(self) -> Space:
        encoded = (self._lists / "meanings-vectors.npy").exists()
        embeddings = Embeddings(*self._load("meanings", Embeddings)) if encoded else None
        return replace(Space(*self._load("space", Space)), embeddings=embeddings)

    def _triples(self, corpus: Corpus) -> Triples:
        triples = dependencies.load(self._parsed, self._sources) if self._parsed else None
        if triples is None:
            raise UnavailableError("needs `kgt sync dependencies`")
        return Triples(*dependencies.numbered(triples, corpus.numbers))

    def _save(self, prefix: str, record: Any) -> None:
        for name in _stored_fields(record):
            value = getattr(record, name)
            parts = (
                {f"-{p}": getattr(value, p) for p in _CSR}
                if sparse.issparse(value)
                else {"": value}
            )
            for suffix, part in parts.items():
                np.save(self._lists / f"{prefix}-{name}{suffix}", part)

    def _load(self, prefix: str, kind: Any) -> list[Any]:
        def read(name: str) -> Any:
            if (self._lists / f"{name}.npy").exists():
                return mapped(self._lists, name)[()]
            *parts, shape = (mapped(self._lists, f"{name}-{part}") for part in _CSR)
            return sparse.csr_array(tuple(parts), tuple(shape))

        return [read(f"{prefix}-{name}") for name in _stored_fields(kind)]


def _stored_fields(kind: Any) -> list[str]:
    return [field.name for field in fields(kind) if field.default is MISSING]


def load_text(folder: Path, size: int) -> Text:
    """A build's token stream, mapped from disk. `size` is its number of words."""
    tokens, sentences, counts = (mapped(folder, n) for n in ("tokens", "sentences", "counts"))
    return Text(tokens, sentences, counts, size)


def load_streams(folder: Path, size: int) -> tuple[Text, Uses]:
    """The same, and the stream of every use."""
    names = ("use_tokens", "use_widths", "use_sentences", "evidence")
    tokens, widths, sentences, counts = (mapped(folder, name) for name in names)
    return load_text(folder, size), Uses(tokens, widths, sentences, counts, size)
