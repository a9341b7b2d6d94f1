"""A word, or any phrase, in its contexts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.corpus.shard_files import sentences_in
from kg_thesaurus.errors import UnknownWordError
from kg_thesaurus.graph import words as stored_words
from kg_thesaurus.lookups.corpus_view import CorpusView
from kg_thesaurus.lookups.subsets import Where, chosen_documents
from kg_thesaurus.text import languages
from kg_thesaurus.text.normalise import fold, tidy
from kg_thesaurus.text.phrase_search import comparable, find_phrase
from kg_thesaurus.text.term_spotter import Spotter
from kg_thesaurus.text.typography import standard


@dataclass(frozen=True)
class Line:
    """A sentence, cut in three around a form of the word."""

    left: str
    word: str
    right: str
    file: str
    document: str  # its id or line, in a file of many


def concordance(view: CorpusView, given: str, n: int, where: Where | None) -> list[Line]:
    """Up to `n` sentences, from as many documents as there are.

    A word of the thesaurus is found in all its forms. Anything else is found as it is written.
    Documents that wait for a sync come first, but not with `where`.
    """
    recent = [] if where else list(islice(_recent(view, given), n))
    try:
        return recent + (_synced(view, given, n - len(recent), where) if len(recent) < n else [])
    except UnknownWordError:
        if not recent:
            raise
        return recent


def _recent(view: CorpusView, given: str) -> Iterator[Line]:
    if not view.changes.added:
        return
    word = stored_words.resolve(view.database, view.header, [given], endings=False).get(given)
    row = view.corpus_row(word) if word else -1
    forms = [given, *(view.corpus().vocabulary.forms[row] if row >= 0 else ())]
    phrases = list(dict.fromkeys(comparable(standard(tidy(form))) for form in forms))
    for file, document in view.changes.added:
        for text in sentences_in(document.blocks or document.text, by_line=False).shown:
            plain = comparable(text)
            if span := min((s for own in phrases for s in find_phrase(own, plain)), default=None):
                start, end = span
                yield Line(text[:start], text[start:end], text[end:], file, document.id)


def _synced(view: CorpusView, given: str, n: int, where: Where | None) -> list[Line]:
    database, header, corpus = view.database, view.header, view.corpus()
    documents = chosen_documents(view, where)
    word = stored_words.resolve(database, header, [given], endings=False).get(given)
    row = view.corpus_row(word) if word else -1
    forms = corpus.vocabulary.forms[row] if row >= 0 else []
    phrase = comparable(standard(tidy(given)))
    if not _is_form(given, forms, header.lemma_language):
        sentences = _sentences_matching(corpus, phrase, documents, n)
        if len(sentences):
            return _lines(
                corpus, sentences, n, lambda text: next(find_phrase(phrase, comparable(text)))
            )
    if word is None:
        if where and len(_sentences_matching(corpus, phrase, ~documents, 1)):
            return []
        near = stored_words.resolve(database, header, [given]).values()
        similar = stored_words.unknown(database, header, given).suggestions
        raise UnknownWordError(given, list(dict.fromkeys([*near, *similar])))
    if row < 0:
        return []
    sentences, spotter = corpus.sentences_with(row), Spotter([forms], header.lemma_language)
    sentences = sentences[documents[_documents_of(corpus, sentences)]]
    return _lines(corpus, sentences, n, lambda text: next(iter(spotter.find(text)), (0, 0))[:2])


def _is_form(given: str, forms: list[str], language: str) -> bool:
    """Case does not matter, except that `will` is no form of Will, nor `us` of US."""
    if languages.get(language).is_function_word(fold(given)):
        return tidy(given) in forms
    return fold(given) in map(fold, forms)


def _sentences_matching(
    corpus: Corpus, phrase: str, documents: np.ndarray, enough: int
) -> np.ndarray:
    """The sentences with a match, in the masked documents, until `enough` of those have one."""
    numbers = np.flatnonzero(documents)
    found: list[int] = []
    for number, document in zip(numbers, corpus.read(numbers), strict=True):
        if any(find_phrase(phrase, text := comparable(document.text))):
            lines = enumerate(text.split("\n"), corpus.first_sentences[number])
            found += [sentence for sentence, line in lines if any(find_phrase(phrase, line))]
            if not (enough := enough - 1):
                break
    return np.array(found, np.int64)


def _documents_of(corpus: Corpus, sentences: np.ndarray) -> np.ndarray:
    return np.searchsorted(corpus.first_sentences, sentences, "right") - 1


def _lines(
    corpus: Corpus, sentences: np.ndarray, n: int, span: Callable[[str], tuple[int, int]]
) -> list[Line]:
    """The documents take turns, and sentences that are mere copies of others come last."""
    documents = _documents_of(corpus, sentences)
    turn = np.arange(len(documents)) - np.searchsorted(documents, documents)
    copied = corpus.sentences[sentences + 1] == corpus.sentences[sentences]
    lines = []
    for text, file, document in corpus.quote(np.sort(sentences[np.lexsort((turn, copied))[:n]])):
        start, end = span(text)
        lines.append(Line(text[:start], text[start:end], text[end:], file, document.id))
    return sorted(lines, key=lambda line: (line.file, len(line.document), line.document))
