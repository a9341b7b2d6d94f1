"""The χ² network of Sakaki, Matsuo and Ishizuka, over some terms in some documents."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import minimum_spanning_tree

from kg_thesaurus.clustering import tree
from kg_thesaurus.clustering.greedy import newman
from kg_thesaurus.graph.decisions import RELATED
from kg_thesaurus.lookups.corpus_view import CorpusView
from kg_thesaurus.lookups.pictures.atlas import drawn
from kg_thesaurus.lookups.pictures.model import Group, Link, Picture
from kg_thesaurus.lookups.subsets import Where, chosen_documents
from kg_thesaurus.lookups.terms import Term
from kg_thesaurus.measures import association
from kg_thesaurus.measures.occurrences import incidence

LINKS_EACH = 2  # a word's strongest, beside those that hold the network together


def network(view: CorpusView, terms: Sequence[Term], where: Where | None) -> Picture:
    """The terms are the word group, and n(a, b) is the number of sentences that have both.

    It shows the strongest links that connect the words, and each word's best. Newman's method
    divides that network, without weights, as in the paper.
    """
    terms = [term for term in terms if view.corpus_row(term.word) >= 0]
    words = [term.word for term in terms]
    both = _together(view, words, where)
    sums = both.sum(axis=1)
    expected = association.expected(sums[:, None], sums[None, :], sums.sum())
    chi2 = np.nan_to_num(association.chi2(both, expected))
    # Where no pair is above chance, any pair that occurs at all still holds the network together.
    strength = chi2 + 1e-9 * both
    shown = minimum_spanning_tree(sparse.csr_array(-strength)).toarray() < 0
    best = np.argsort(-chi2, axis=1, kind="stable")[:, :LINKS_EACH]
    rows = np.arange(len(words))[:, None]
    shown[rows, best] |= chi2[rows, best] > 0
    shown |= shown.T
    scores = np.log1p(chi2) / max(np.log1p(chi2.max(initial=0)), 1e-9)
    links = [
        Link(words[a], words[b], round(scores[a, b].item(), 3), RELATED, why)
        for a, b in zip(*np.nonzero(np.triu(shown)), strict=True)
        for why in [f"co-occurrences {both[a, b]:,.0f}, χ² {chi2[a, b]:,.1f}"]
    ]
    clusters = tree.groups(newman(sparse.csr_array(shown * 1.0)).labels) if links else []
    members = sorted(([words[i] for i in sorted(own)] for own in clusters), key=len, reverse=True)
    groups = [Group(", ".join(own[: tree.LABEL_WORDS]), own) for own in members if len(own) > 1]
    counts = {term.word: term.count for term in terms}
    return drawn(view.header, counts, sorted(links, key=lambda link: link.score), groups)


def _together(view: CorpusView, words: Sequence[str], where: Where | None) -> np.ndarray:
    """n(a, b). It is 0 for a term and a part of it, and for a pair that an editor has rejected."""
    corpus, rows = view.corpus(), [view.corpus_row(word) for word in words]
    chosen = np.repeat(chosen_documents(view, where), corpus.documents["sentences"])
    uses = incidence(corpus.use_tokens, corpus.size, corpus.use_sentences)[rows].sign()
    both = ((uses * chosen) @ uses.T).toarray().astype(float)
    keys = [corpus.vocabulary.keys[row] for row in rows]
    for place, (word, row) in enumerate(zip(words, rows, strict=True)):
        decisions, parts = view.decisions_on(word), corpus.vocabulary.parts[row]
        apart = [
            other in (row, *parts)
            or decisions.get(text) == "reject"
            or bool(parts and key in keys[place])
            for other, text, key in zip(rows, words, keys, strict=True)
        ]
        both[place, np.array(apart, bool)] = both[np.array(apart, bool), place] = 0
    return np.asarray(both)
