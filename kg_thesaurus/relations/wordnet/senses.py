"""Which of WordNet's senses a corpus gives each word, and what follows for pairs of words.

A sense fits if the corpus has the words of its gloss, its synonyms and its hypernyms, and uses them
as it uses this word. This is Lesk's method, with the corpus's own vectors in place of overlap.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.measures.rows import dots
from kg_thesaurus.relations.wordnet.index import LETTERS, WordNet, spelling
from kg_thesaurus.text.parts_of_speech import PartOfSpeech

LANGUAGE = "en"
TEMPERATURE = 0.02  # so much more fit makes a sense e times as likely
OTHER_POS = 0.1  # the odds on a sense in a part of speech that the word seldom has here
LEAST_SHARE = 0.002
STEPS = 4  # up the hypernyms
_LETTER = {PartOfSpeech.VERB: "v", PartOfSpeech.ADJECTIVE: "a", PartOfSpeech.ADVERB: "r"}


@dataclass(frozen=True)
class WordSenses:
    """Each link is a matrix of words by words, weighted by how likely both senses are."""

    wordnet: WordNet
    shares: sparse.csr_array  # words by synsets: the square root of the chance of that sense
    fit: np.ndarray  # by word: how well its senses fit the corpus; 0 if WordNet lacks it
    served: np.ndarray  # a mask of the English words

    @cached_property
    def known(self) -> np.ndarray:
        """A mask of the words that WordNet has."""
        return np.diff(self.shares.indptr) > 0

    @cached_property
    def same(self) -> sparse.csr_array:
        """The synonyms."""
        return self._words(self.shares)

    @cached_property
    def parents(self) -> sparse.csr_array:
        """Words by the synsets just above theirs. Sisters share a column."""
        return sparse.csr_array(self.shares @ self.wordnet.above)

    @cached_property
    def above(self) -> list[sparse.csr_array]:
        """The hypernyms, for each number of steps."""
        levels = [self.parents]
        while len(levels) < STEPS:
            levels.append(levels[-1] @ self.wordnet.above)
        return list(map(self._words, levels))

    @cached_property
    def opposite(self) -> sparse.csr_array:
        """The antonyms."""
        return self._linked(self.wordnet.opposite)

    @cached_property
    def akin(self) -> sparse.csr_array:
        """The words for one thing in different parts of speech, and adjectives of like meaning."""
        return self._linked(self.wordnet.akin + self.wordnet.similar)

    def _linked(self, links: sparse.csr_array) -> sparse.csr_array:
        one_way = self._words(self.shares @ links)
        return sparse.csr_array(one_way.maximum(one_way.T))

    def _words(self, by_synset: sparse.csr_array) -> sparse.csr_array:
        found = sparse.csr_array(by_synset @ self.shares.T)
        found.sort_indices()
        return found


def word_senses(wordnet: WordNet, corpus: Corpus, topics: np.ndarray) -> WordSenses:
    """`topics` has a unit vector for each word, from its contexts."""
    served = np.array([tag.startswith(LANGUAGE) for tag in corpus.vocabulary.languages])
    lemmas = _lemmas(wordnet, corpus, np.flatnonzero(served).tolist())
    senses = (lemmas @ wordnet.senses).tocoo()
    word_of = np.full(lemmas.shape[1], -1)
    words, own = lemmas.nonzero()
    word_of[own[::-1]] = words[::-1]  # the most frequent

    clues = wordnet.signatures[senses.col].tocoo()
    word, clue = senses.row[clues.row], word_of[clues.col]
    weights, present = clues.data * (clue != word), clue >= 0
    near = np.zeros(len(clue))
    near[present] = np.maximum(dots(topics, word[present], clue[present]), 0)
    total = np.bincount(clues.row, weights, senses.nnz)
    fit = np.bincount(clues.row, weights * near, senses.nnz) / (total + 1)

    letters = np.array([LETTERS.index(_LETTER.get(pos, "n")) for pos in PartOfSpeech])
    agrees = letters[corpus.pos[senses.row]] == wordnet.pos[senses.col]
    odds = senses.data * np.exp(fit / TEMPERATURE) * np.where(agrees, 1, OTHER_POS)
    share = odds / np.bincount(senses.row, odds)[senses.row]
    kept = share >= LEAST_SHARE
    places = senses.row[kept], senses.col[kept]
    shares = sparse.csr_array((np.sqrt(share[kept], dtype=np.float32), places), senses.shape)
    return WordSenses(wordnet, shares, np.bincount(senses.row, share * fit, corpus.size), served)


def _lemmas(wordnet: WordNet, corpus: Corpus, words: list[int]) -> sparse.csr_array:
    """Words by WordNet's lemmas. An acronym is not taken for the word that it spells."""
    vocabulary, known, found = corpus.vocabulary, wordnet.lemmas, []
    for word in words:
        ways = [plain := spelling(vocabulary.texts[word])]
        ways += [] if plain.isupper() else [plain.lower(), vocabulary.keys[word]]
        found += [(word, known[way]) for way in dict.fromkeys(ways) if way in known]
    places = tuple(np.array(found, np.int32).reshape(-1, 2).T)
    return sparse.csr_array((np.ones(len(found), np.float32), places), (corpus.size, len(known)))
