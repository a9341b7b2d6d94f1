"""What the finders of relations read."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.measures.occurrences import Text, Uses
from kg_thesaurus.measures.space import Space
from kg_thesaurus.relations.best_definitions import best_definitions
from kg_thesaurus.relations.encoded import Encoded
from kg_thesaurus.relations.wordnet.index import WordNet
from kg_thesaurus.relations.wordnet.senses import WordSenses, word_senses

PASSAGE = 40  # sentences. A longer document is several passages, so one big file will do
CHUNK_TOKENS = 2_000_000
Result = TypeVar("Result")
Streams = Callable[[], tuple[Text, Uses]]


class Chunk(NamedTuple):
    """The part of a corpus that one task reads. The streams are whole."""

    text: Text
    uses: Uses
    passages: np.ndarray  # the first sentence of each, and the end

    @property
    def sentences(self) -> np.ndarray:
        """Where its sentences start in `text`, and the end."""
        return self.text.sentences[self.passages[0] : self.passages[-1] + 1]


@dataclass(frozen=True)
class RelationInputs:
    """A whole corpus, once its lists are ranked."""

    corpus: Corpus
    space: Space  # the text's own, without an encoder's vectors
    # Each word's list, best first, as columns of pairs: word a lists word b.
    a: np.ndarray
    b: np.ndarray
    similarity: np.ndarray  # in the text
    encoder: Encoded | None = None
    wordnet: WordNet | None = None
    workers: Workers = field(default_factory=Workers)
    streams: Streams | None = None  # how a worker in another process gets the corpus's tokens

    @cached_property
    def senses(self) -> WordSenses | None:
        """WordNet's senses of the words, if it is used."""
        return self.wordnet and word_senses(self.wordnet, self.corpus, self.space.topics)

    @cached_property
    def definitions(self) -> np.ndarray:
        """The best row of DEFINING for each word that has one."""
        return best_definitions(self.corpus)

    @cached_property
    def passages(self) -> np.ndarray:
        """The first sentence of each document, or part of a long one, and the end."""
        firsts = self.corpus.first_sentences
        within = np.arange(firsts[-1]) - np.repeat(firsts[:-1], np.diff(firsts))
        return np.append(np.flatnonzero(within % PASSAGE == 0), firsts[-1])

    def scan(self, work: Callable[[Chunk], Result]) -> Iterator[Result]:
        """Have the workers read the corpus. The results come in the order of the text."""
        corpus, passages = self.corpus, self.passages
        text = Text(corpus.tokens, corpus.sentences, corpus.counts, corpus.size)
        goals = np.arange(CHUNK_TOKENS, len(corpus.tokens), CHUNK_TOKENS)
        cuts = np.searchsorted(corpus.sentences[passages], goals).tolist()
        tasks = [passages[low : high + 1] for low, high in pairwise([0, *cuts, len(passages) - 1])]
        streams = self.streams or (lambda: (text, corpus.uses))
        return self.workers.tally(partial(_chunk_task, work, streams), tasks)


def _chunk_task(work: Callable[[Chunk], Result], streams: Streams, passages: np.ndarray) -> Result:
    return work(Chunk(*streams(), passages))
