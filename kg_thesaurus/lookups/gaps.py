"""The words that users type and the text lacks, and the terms that they probably mean."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kg_thesaurus.graph import words as stored_words
from kg_thesaurus.graph.gaps import Guess
from kg_thesaurus.lookups.search.engine import CorpusSearch
from kg_thesaurus.lookups.search.index import best_of
from kg_thesaurus.lookups.search.typos import WORD
from kg_thesaurus.relations.quotations import without_secrets
from kg_thesaurus.relations.wordnet import index as wordnet
from kg_thesaurus.text import lookup
from kg_thesaurus.text.normalise import CJK, fold

TERMS = 3  # for each word
# A word that the text only lets slip is as good as missing: it is in so small a share of the
# documents, and has few uses or is no term of the field.
STRAY_SHARE, STRAY_USES, STRAY_TERMHOOD = 0.005, 5, 0.5
# In deviations of closeness to the word, what else speaks for a term: being its synonym or its
# broader term in WordNet, being spelt almost alike, being in its closest documents, and termhood.
SYNONYM, BROADER, SPELT_ALIKE, IN_DOCUMENTS, TERMHOOD = 2.5, 1.0, 1.0, 1.5, 1.0
CANDIDATES, DOCUMENTS = 200, 3


@dataclass(frozen=True)
class Gap:
    """A word, the number of queries that had it, and the terms that it probably means."""

    word: str
    queries: int
    terms: list[str]


def missing_words(engine: CorpusSearch, queries: Mapping[str, int]) -> list[tuple[str, int]]:
    """With their numbers of queries, the most asked first. Numbers, addresses and keys are none."""
    view, counts = engine.view, Counter[str]()
    for query, count in queries.items():
        counts.update(dict.fromkeys(_words_in(without_secrets(query)), count))
    index, words = engine.index, sorted(counts)
    rare = {
        word: holding
        for word, stems in zip(words, index.stems_in(words), strict=True)
        if stems and (holding := min(map(engine.speller.uses, stems))) <= STRAY_SHARE * index.size
    }
    known = stored_words.resolve(view.database, view.header, rare)
    own, decided = engine.corpus.vocabulary, set(view.edits.texts("added"))

    def is_missing(word: str) -> bool:
        if (text := known.get(word)) is None:
            return rare[word] < STRAY_USES
        if text in decided or word in view.edits.respellings or (row := view.corpus_row(text)) < 0:
            return False
        if word not in map(fold, own.forms[row]):  # catalogue, where the text has only catalog
            return not rare[word]
        return rare[word] > 0 and (
            own.counts[row] <= STRAY_USES or own.termhood[row] < STRAY_TERMHOOD
        )

    return sorted(((w, counts[w]) for w in rare if is_missing(w)), key=lambda own: -own[1])


def _words_in(query: str) -> Iterator[str]:
    if not CJK.search(query):
        yield from map(fold, WORD.findall(query))
        return
    text, spans = lookup.spans(query)
    words = (text[span.start : span.end] for span in spans if span.content)
    yield from (fold(w) for w in words if w.isalpha() and len(w) >= (2 if CJK.search(w) else 4))


class Guesser:
    """Goes by spelling and, where the thesaurus was made with them, by the encoder and WordNet."""

    def __init__(self, engine: CorpusSearch) -> None:
        self.engine, self.view, self.words = engine, engine.view, engine.corpus.vocabulary
        self.meanings = engine.meanings()
        self._rows = {text: row for row, text in enumerate(self.words.texts)}
        self._by_form = {
            fold(form): text
            for text, forms in zip(self.words.texts[::-1], self.words.forms[::-1], strict=True)
            for form in forms
        }

    def guesses(self, word: str) -> list[Guess]:
        """The likeliest first. Their chances are estimates."""
        speller = self.engine.speller
        close = speller.alike(word, long=6) if len(word) > 2 else []
        alike = [
            self._by_form[other] for other, errors in close if errors and other in self._by_form
        ]
        scores = self._in_wordnet(word)
        if self.meanings:
            scores = self._by_meaning(word, scores, alike)
        ranked = sorted(scores, key=lambda term: (-scores[term], self._rows[term]))
        found = [
            Guess(term, "variant" if term in alike else "synonym", round(chance, 2))
            for term in ranked
            for chance in [float(np.interp(scores[term], (2, 10), (0.1, 0.55)))]
        ]
        if not speller.is_real(word):
            found[:0] = [
                Guess(term, "variant", 0.8 / place) for place, term in enumerate(alike[:2], 1)
            ]
        elif not self.meanings:
            found += [Guess(term, "variant", 0.2) for term in alike]
        view = self.view
        same = stored_words.resolve(view.database, view.header, [word]).values()
        found[:0] = [Guess(term, "variant", 0.95) for term in same]
        unwanted = self.view.hidden | {self._by_form.get(word)}
        shown: dict[str, Guess] = {}
        for guess in (own for own in found if own.term not in unwanted):
            term = self.view.edits.respellings.get(guess.term, guess.term)
            shown.setdefault(term, guess._replace(term=term))
        return [*shown.values()][:TERMS]

    def _by_meaning(
        self, word: str, listed: dict[str, float], alike: list[str]
    ) -> dict[str, float]:
        assert self.meanings is not None
        close, texts = (
            self.meanings.closeness(self.engine.vectors_of([word])[0]),
            self.meanings.texts,
        )
        places = {*best_of(close.terms, CANDIDATES).tolist()}
        places |= {self.meanings.rows.get(term.lower(), 0) for term in (*listed, *alike)}
        # A phrase that has the word itself is no other name for it.
        terms = {texts[place]: close.terms[place] for place in places if word not in texts[place]}
        rows = [self._rows[term] for term in terms]
        documents = best_of(np.nan_to_num(close.documents[: self.engine.first_added]), DOCUMENTS)
        uses = self.engine.corpus.in_documents[rows][:, documents].toarray()
        presence = (uses / (uses + 2)).sum(axis=1) / DOCUMENTS
        return {
            term: float(closeness)
            + listed.get(term, 0)
            + SPELT_ALIKE * (term in alike)
            + IN_DOCUMENTS * share
            + TERMHOOD * self.words.termhood[row]
            for (term, closeness), row, share in zip(terms.items(), rows, presence, strict=True)
        }

    @cached_property
    def _wordnet(self) -> tuple[wordnet.WordNet, dict[int, str]] | None:
        """WordNet, and the corpus's terms by their lemmas there."""
        if not self.view.header.lexicon:
            return None
        found = wordnet.load(self.view.progress)
        lemmas = (
            (found.lemmas.get(wordnet.spelling(text)), text) for text in self.words.texts[::-1]
        )
        return found, {lemma: text for lemma, text in lemmas if lemma is not None}

    def _in_wordnet(self, word: str) -> dict[str, float]:
        if not self._wordnet:
            return {}
        net, terms = self._wordnet
        if (lemma := net.lemmas.get(word, net.lemmas.get(word.removesuffix("s")))) is None:
            return {}
        senses, found = net.senses[[lemma]], dict[str, float]()
        for weight, synsets in ((BROADER, senses @ net.above), (SYNONYM, senses)):
            lemmas = np.flatnonzero(net.senses @ synsets.toarray()[0]).tolist()
            found.update((terms[own], weight) for own in lemmas if own in terms)
        return found
