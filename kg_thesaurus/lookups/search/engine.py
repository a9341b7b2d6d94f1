"""A synced corpus as a small search engine, with the encoder's help where there is one."""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, wait
from functools import cached_property

import numpy as np

from kg_thesaurus.corpus.shard_files import sentences_in
from kg_thesaurus.encoders import models
from kg_thesaurus.encoders.vectors import cached_vectors
from kg_thesaurus.errors import EncoderError
from kg_thesaurus.lookups.corpus_view import CorpusView
from kg_thesaurus.lookups.documents import Changes, Placed
from kg_thesaurus.lookups.search import passage_vectors
from kg_thesaurus.lookups.search.index import Index
from kg_thesaurus.lookups.search.meaning import Meanings
from kg_thesaurus.lookups.search.passage_vectors import BUDGET, PassageVectors, within_budget
from kg_thesaurus.lookups.search.passages import Passage, passages_in, passages_of
from kg_thesaurus.lookups.search.ranking import Settings
from kg_thesaurus.lookups.search.typos import Speller
from kg_thesaurus.options import DEFAULT_ENCODER, DEFAULT_ENCODER_LANGUAGE

MOST_TERMS = 30_000  # the most frequent, which a query's vector is compared with
WAITING_BUDGET = 150_000  # bytes of the documents that wait for a sync, which are encoded anew
BRIEF_WAIT = 2.0  # seconds, for one who will not wait for passages to be encoded


class CorpusSearch:
    """Its documents are numbered as in the corpus, and then come those added since the sync.

    With `others`, it searches only those. Unless it is `patient`, it goes by words alone while
    passages are being encoded.
    """

    def __init__(
        self, view: CorpusView, others: Sequence[Placed] = (), *, patient: bool = True
    ) -> None:
        self.view, self.corpus, self.patient = view, view.corpus(), patient
        self.first_added, self.settings = len(self.corpus.documents), Settings()
        self.changes = (
            Changes([*others], np.ones(self.first_added, bool)) if others else view.changes
        )
        self._budget = BUDGET if others else WAITING_BUDGET
        self._meanings: Future[Meanings | None] | None = None
        self._starting = threading.Lock()

    @cached_property
    def index(self) -> Index:
        """The index of the documents that are there now."""
        index, (added, gone) = Index.of_corpus(self.corpus, self.view.build.folder), self.changes
        return index.changed([d.text for _, d in added], gone) if added or gone.any() else index

    @cached_property
    def speller(self) -> Speller:
        """What mends typing errors."""
        return Speller(self.index, self.corpus.vocabulary.forms)

    @cached_property
    def encoder(self) -> models.Encoder | None:
        """The one that the thesaurus was made with, if it can be had."""
        try:
            name = self.view.header.encoder
            return models.load(name, self.view.progress) if name else None
        except EncoderError as error:
            self.view.progress.note(f"{error} Searches go by words alone.")
            return None

    def meanings(self) -> Meanings | None:
        """The vectors, unless there is no encoder, or they are not ready for the impatient."""
        if not self.encoder:
            return None
        with self._starting:
            future, is_first = self._meanings, False
            if future is None or (future.done() and future.exception()):  # a failure is retried
                future = self._meanings = Future()
                is_first = True
        if is_first and self.patient:
            self._make(future)
        elif is_first:
            threading.Thread(target=self._make, args=(future,), daemon=True).start()
            wait([future], BRIEF_WAIT)
        return future.result() if self.patient or future.done() else None

    def vectors_of(self, queries: Sequence[str]) -> np.ndarray:
        """A row for each query. There must be an encoder."""
        assert self.encoder is not None
        return self.encoder.encode([self.encoder.query_prompt + query for query in queries])

    def place(self, number: int) -> Placed:
        """A document and its file."""
        if number >= self.first_added:
            return self.changes.added[number - self.first_added]
        [document] = self.corpus.read([number])
        return self.corpus.files[self.corpus.documents["file"][number]], document

    def passages(self, number: int) -> Iterator[Passage]:
        """Those of a document."""
        if number < self.first_added:
            return next(passages_in(self.corpus, np.array([number])))
        document = self.place(number)[1]
        found = sentences_in(document.blocks or document.text, by_line=False)
        return passages_of(found.shown, np.array(found.layout, int))

    def _make(self, future: Future[Meanings | None]) -> None:
        try:
            assert self.encoder is not None
            passages = self._passage_vectors(self.encoder)
            size = self.first_added + len(self.changes.added)
            future.set_result(passages and Meanings(passages, size, *self._terms(self.encoder)))
        except BaseException as error:  # whoever asks for the result gets it
            future.set_exception(error)

    def _passage_vectors(self, encoder: models.Encoder) -> PassageVectors | None:
        view, first, (added, gone) = self.view, self.first_added, self.changes
        found = None
        if not gone.all():
            found = passage_vectors.of_corpus(
                self.corpus, encoder, view.build.folder, view.cache, view.progress
            )
            if gone.any():
                found = PassageVectors(*(own[~gone[found.documents]] for own in found))
        texts: list[str] = []
        if (sizes := np.array([len(document.text) for _, document in added])).any():
            texts, documents = within_budget(
                sizes, lambda own: map(self.passages, first + own), self._budget / encoder.cost
            )
        if not texts:
            return found if found and len(found.documents) else None
        with view.progress.stage("Encoding passages", len(texts)) as advance:
            vectors = encoder.encode([encoder.passage_prompt + t for t in texts], None, advance)
        found = found or PassageVectors(vectors[:0], documents[:0])
        return found.followed_by(PassageVectors(vectors, documents), first)

    def _terms(self, encoder: models.Encoder) -> tuple[list[list[str]], np.ndarray]:
        """The sync has encoded them."""
        words, hidden = self.corpus.vocabulary, self.view.hidden
        language = DEFAULT_ENCODER_LANGUAGE if encoder.name == DEFAULT_ENCODER else ""
        forms = [
            [text, *own]
            for text, own, tag in zip(words.texts, words.forms, words.languages, strict=True)
            if tag.startswith(language) and text not in hidden
        ][:MOST_TERMS]
        texts = [encoder.query_prompt + own[0] for own in forms]
        return forms, cached_vectors(encoder, texts, self.view.cache.vectors)
