"""The text and counts that a stored thesaurus was made from, read from the cache."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain

import numpy as np
from scipy import sparse

from kg_thesaurus._runtime import compiled
from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.cache.build import Build
from kg_thesaurus.cache.store import Cache
from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.errors import Hint, KgtError
from kg_thesaurus.graph import taxonomy
from kg_thesaurus.graph.connection import Database
from kg_thesaurus.graph.decisions import decisions_on
from kg_thesaurus.graph.edits import TermEdits, edit_of
from kg_thesaurus.graph.header import Header
from kg_thesaurus.lookups.documents import Changes, changes_since
from kg_thesaurus.measures import registry
from kg_thesaurus.measures.ancestry import ancestry
from kg_thesaurus.measures.evidence import Ancestry, Evidence
from kg_thesaurus.text.term_spotter import Spotter


class CorpusView:
    """The cached build that a header names. `texts` has its words, by their numbers there.

    They are spelt as the editor renamed them. Those in `hidden` were removed or merged away.
    """

    def __init__(
        self, database: Database, header: Header, edits: TermEdits, alpha: float, progress: Progress
    ) -> None:
        self.database, self.header, self.progress = database, header, progress
        if not header.build:
            raise KgtError(f"This needs the sync of '{header.name}' to end first.", Hint.AWAIT_SYNC)
        self.cache = Cache(database.identity, header.name)
        self.build = Build.of(self.cache, header)
        self.edits, self.alpha = edits, alpha
        self.groups: dict[str, dict[str, list[int]]] = {}  # what `subsets.groups_by` has found
        renamed = {
            old: node["text"]
            for node in edits.nodes.values()
            for old in edit_of(node).get("renamed", {}).get("from", ())
        }
        known = set(self.build.texts)
        self.texts = [
            text if renamed.get(text, text) in known else renamed[text] for text in self.build.texts
        ]
        self.hidden = {*edits.texts("removed"), *edits.texts("merged")} | (
            edits.respellings.keys() & set(self.texts)
        )

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each word's number, by its text."""
        return {text: number for number, text in enumerate(self.texts)}

    @cached_property
    def evidence(self) -> Evidence:
        """What the measures draw on."""
        evidence = self.build.evidence()
        evidence.alpha = self.alpha
        if taxonomy.has_hierarchy(self.database, self.header):
            evidence.load_ancestry = self._ancestry
        return evidence

    def rows(self, texts: Iterable[str]) -> np.ndarray:
        """The numbers of words of the thesaurus, which must be in this build."""
        try:
            return np.array([self.numbers[text] for text in texts], np.int64)
        except KeyError as error:
            raise KgtError(
                f"{error} has no counts until a sync has found it in the text."
            ) from error

    def corpus(self) -> Corpus:
        """The text."""
        if self.build.corpus is None:
            raise KgtError(f"This needs documents, and '{self.header.name}' was made from counts.")
        return self.build.corpus

    @cached_property
    def changes(self) -> Changes:
        """The documents that have come and gone since the sync."""
        return changes_since(self.database, self.header, self.corpus())

    def corpus_row(self, text: str) -> int:
        """A word's number in the corpus, or -1 if the text lacks it."""
        number, rows = self.numbers.get(text, -1), self.evidence.rows
        return number if rows is None or number < 0 else int(rows[number])

    def encode(self, texts: Sequence[str]) -> sparse.csr_array:
        """New texts by the corpus's words: uses, also inside longer terms."""
        found = [[spot.word for spot in self._spotter.find(text, nested=True)] for text in texts]
        starts, words = np.cumsum([0, *map(len, found)]), np.array([*chain(*found)], np.int32)
        shape = (len(texts), self.corpus().size)
        matrix = sparse.csr_array((np.ones(len(words), np.float32), words, starts), shape)
        matrix.sum_duplicates()
        return matrix

    @cached_property
    def _spotter(self) -> Spotter:
        return Spotter(self.corpus().vocabulary.forms, self.header.lemma_language)

    def whole_corpus(self) -> Corpus:
        """The text, for a job that needs its whole vocabulary."""
        if not (self.header.is_whole_corpus and self.build.corpus):
            raise KgtError(
                "This needs a thesaurus of a corpus's whole vocabulary.", Hint.SYNC_WHOLE_CORPUS
            )
        return self.build.corpus

    def values(self, measure: str, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """A measure's values for the pairs of numbers (a[i], b[i]); NaN where it cannot score."""
        with compiled.announced(self.progress):
            return registry.measure(measure)(self.evidence, a, b)

    def decisions_on(self, word: str) -> dict[str, str]:
        """The decision on each word that is paired with this one.

        Hidden words count as rejected.
        """
        return decisions_on(self.database, self.header.name, word) | dict.fromkeys(
            self.hidden, "reject"
        )

    def _ancestry(self, words: np.ndarray) -> Ancestry:
        texts = [self.texts[word] for word in words]
        senses, parents = taxonomy.read_ancestry(
            self.database, self.header.name, texts, imported=not self.header.concepts
        )
        numbered = {self.numbers[text]: concepts for text, concepts in senses.items()}
        return ancestry(len(self.texts), numbered, parents)
