"""A synced corpus as a small search engine, with the encoder's help where there is one."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from kg_thesaurus.encoders import models
from kg_thesaurus.encoders.vectors import cached_vectors
from kg_thesaurus.errors import EncoderError
from kg_thesaurus.lookups.corpus_view import CorpusView
from kg_thesaurus.lookups.search.feedback import Settings, feedback
from kg_thesaurus.lookups.search.index import Index

OPENING = 800  # the characters of a document that the encoder reads


class CorpusSearch:
    """A document is encoded when a query first finds it, and its vector is kept."""

    def __init__(self, view: CorpusView) -> None:
        self.view, self.corpus = view, view.corpus()
        self.settings = Settings()
        self._vectors: dict[int, np.ndarray] = {}

    @cached_property
    def index(self) -> Index:
        """The corpus's index."""
        return Index.of_corpus(self.corpus, self.view.build.folder)

    @cached_property
    def encoder(self) -> models.Encoder | None:
        """The one that the thesaurus was made with, if it can be had."""
        try:
            name = self.view.header.encoder
            return models.load(name, self.view.progress) if name else None
        except EncoderError as error:
            self.view.progress.note(f"{error} Queries are expanded without it.")
            return None

    def feedback(self, text: str, stems: Mapping[int, float]) -> dict[int, float]:
        """The weights to add for a query, given as its text and its stems."""
        encoder = self.encoder

        def cosines(documents: np.ndarray) -> np.ndarray:
            assert encoder is not None
            if new := [number for number in documents.tolist() if number not in self._vectors]:
                texts = [document.text[:OPENING] for document in self.corpus.read(new)]
                self._vectors.update(
                    zip(new, cached_vectors(encoder, texts, self.view.cache.vectors), strict=True)
                )
            return (
                np.array([self._vectors[n] for n in documents.tolist()]) @ encoder.encode([text])[0]
            )

        return feedback(self.index, stems, cosines if encoder else None, self.settings)
