"""Why two words are related: their counts, the contexts they share, and sentences."""

from dataclasses import dataclass

import numpy as np

from kg_thesaurus.lookups.corpus_view import CorpusView
from kg_thesaurus.lookups.pair_scores import or_none, similarity
from kg_thesaurus.measures import contexts

SHARED_CONTEXTS = 3  # of each view
# How each of contexts.SLOTS is shown.
_PATTERNS = ("{} _", "_ {}", "{} * _", "_ * {}", "{} … _", "_ … {}", "near {}", "listed with {}")
EXAMPLE_TOKENS = 18  # sentences of about this length make the best examples


@dataclass(frozen=True)
class Example:
    """A sentence of the corpus, and where it is."""

    sentence: str
    file: str
    document: str  # its id or line, in a file of many
    together: bool  # whether it counts for the pair; if not, it shows the use of one word


@dataclass(frozen=True)
class Explanation:
    """The evidence on a pair. `count` is n(a, b), and `expected` what chance would give."""

    word1: str
    word2: str
    unit: str  # what the counts count: sentences or documents
    count1: int | None
    count2: int | None
    count: int
    expected: float | None
    chi2: float | None
    similarity: float | None
    score: float | None
    decision: str | None
    contexts: list[str]  # with _ for either word
    examples: list[Example]


def explain(view: CorpusView, word: str, other: str, examples: int) -> Explanation:
    """The evidence on two words, given by their texts, with up to `examples` sentences."""
    evidence = view.evidence
    values = {item.measure: item.value for item in similarity(view, word, other, None)}
    a, b = (view.rows([text]) for text in (word, other))
    counts = [or_none(evidence.singles[i][0]) for i in (a, b)]
    by_document = evidence.group and view.header.settings.get("context") != "sentence"
    return Explanation(
        word,
        other,
        "documents" if by_document else "sentences",
        None if counts[0] is None else int(counts[0]),
        None if counts[1] is None else int(counts[1]),
        int(evidence.both(a, b)[0]),
        or_none(evidence.expectation(a, b)[0]),
        values["chi2"],
        values["similarity"],
        values["score"],
        view.decisions_on(word).get(other),
        _contexts(view, a[0], b[0]) if values["similarity"] is not None else [],
        _examples(view, a[0], b[0], examples),
    )


def _contexts(view: CorpusView, a: int, b: int) -> list[str]:
    """The contexts that are most telling of both words."""
    corpus, evidence = view.build.corpus, view.evidence
    assert corpus is not None
    rows = [a, b] if evidence.rows is None else evidence.rows[[a, b]]
    first, second = (evidence.space.profiles[[row]] for row in rows)
    products = (first * second).tocoo()
    slots, tokens = np.divmod(products.col, len(corpus.pos))
    # A rare context that both happen to have is weak evidence.
    order = np.argsort(-products.data * np.log1p(corpus.evidence[tokens]) ** 2, kind="stable")
    found: dict[int, str] = {}
    room = [SHARED_CONTEXTS] * len(contexts.VIEW_STARTS)
    for slot, token in zip(slots[order], tokens[order], strict=True):
        view = np.searchsorted(contexts.VIEW_STARTS, slot, "right")
        if token < corpus.size and token not in found and room[view]:
            found[token] = _PATTERNS[slot].format(corpus.vocabulary.texts[token])
            room[view] -= 1
    return list(found.values())


def _examples(view: CorpusView, a: int, b: int, most: int) -> list[Example]:
    """Sentences that count for the pair or, failing those, one for each word.

    In a whole corpus, a word inside a longer term or in repeated text does not count.
    """
    if not (corpus := view.build.corpus):
        return []
    evidence = view.evidence
    rows = [a, b] if evidence.rows is None else evidence.rows[[a, b]]
    counted = corpus.sentences_with if evidence.group else evidence.sentences_with
    stays = np.repeat(~view.changes.gone, corpus.documents["sentences"])
    holding = [own[stays[own]] for own in map(counted, rows)]

    def best(sentences: np.ndarray, n: int) -> np.ndarray:
        lengths = corpus.sentences[sentences + 1] - corpus.sentences[sentences]
        return sentences[np.argsort(abs(lengths - EXAMPLE_TOKENS), kind="stable")[:n]]

    chosen = best(np.intersect1d(holding[0], holding[1]), most if a != b else 0)
    if not (together := bool(len(chosen))):
        chosen = np.concatenate([best(sentences, min(most, 1)) for sentences in holding])
    quoted = corpus.quote(np.unique(chosen))
    return [Example(sentence, file, document.id, together) for sentence, file, document in quoted]
