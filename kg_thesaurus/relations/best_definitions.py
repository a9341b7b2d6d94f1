"""Choose each word's definition among the sentences that may give one, and quote it."""

from collections.abc import Iterator

import numpy as np

from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.relations.definition import Definition
from kg_thesaurus.relations.quotations import without_secrets
from kg_thesaurus.terms.termhood import FEATURES

LEAST, SURE = 0.4, 0.9
# Changes to the log odds. An everyday word is more often the subject of a remark than of a
# definition: for each log by which the corpus uses it more than the language does, beyond USUAL.
SPECIFIC, USUAL, MOST = 0.35, 2.0, 2.0
FREQUENT, FEW = 0.15, 10  # and a much used word has more such remarks: for each log of its uses
SHORTEST = 12  # bytes, once any secret is left out
STRUCTURAL = 0.95  # from this chance, the authors have said that it is a definition


def best_definitions(corpus: Corpus) -> np.ndarray:
    """The likeliest row of DEFINING for each word that has one. Of equals, the earlier wins."""
    found = np.concatenate([corpus.defining, *_of_other_forms(corpus)])
    features = corpus.term_features[found["word"]]
    specificity = (
        features[:, FEATURES.index("specificity")] + features[:, FEATURES.index("is_phrase")]
    )
    uses = np.array(corpus.vocabulary.counts)[found["word"]]
    change = SPECIFIC * np.clip(specificity - USUAL, -MOST, MOST / 2)
    change -= (
        FREQUENT * np.log(np.maximum(uses / FEW, 1)) + 2 * features[:, FEATURES.index("is_vague")]
    )
    odds = found["chance"] / (1 - found["chance"]) * np.exp(change * (found["chance"] < STRUCTURAL))
    chances = (odds / (1 + odds)).round(3)
    order = np.lexsort((_depths(corpus, found["sentence"]), -chances, found["word"]))
    best = order[np.unique(found["word"][order], return_index=True)[1]]
    found["chance"] = chances
    return found[best[chances[best] >= LEAST]]


def find_definitions(corpus: Corpus) -> list[Definition]:
    """The same, quoted."""
    found = best_definitions(corpus)
    spans = [range(start, start + length) for _, start, length, _ in found.tolist()]
    wanted = sorted({sentence for span in spans for sentence in span})
    quotes = dict(zip(wanted, corpus.quote(np.array(wanted, np.int64)), strict=True))
    definitions = []
    for word, span, chance in zip(found["word"], spans, found["chance"].tolist(), strict=True):
        joint = "" if corpus.word_grammars[word].unspaced else " "
        text, (_, file, document) = joint.join(quotes[n][0] for n in span), quotes[span[0]]
        quoted = without_secrets(text), chance, chance >= SURE, file, document.id
        definitions.append(Definition(corpus.vocabulary.texts[word], *quoted))
    return [one for one in definitions if len(one.definition.encode()) >= SHORTEST]


def _of_other_forms(corpus: Corpus) -> Iterator[np.ndarray]:
    """What may define an abbreviation, given to its only full form; and the other way round."""
    short, long = corpus.form_pairs["short"], corpus.form_pairs["long"]
    is_only = np.bincount(short)[short] == 1
    for source, target in ((short, long), (long, short)):
        other = np.full(corpus.size, -1)
        other[source[is_only]] = target[is_only]
        found = np.array(corpus.defining)
        found["word"] = other[found["word"]]
        found["chance"] *= 0.99  # its own definition comes first
        yield found[found["word"] >= 0]


def _depths(corpus: Corpus, sentences: np.ndarray) -> np.ndarray:
    """How far down its document each sentence is."""
    firsts = corpus.first_sentences
    return np.asarray(sentences - firsts[np.searchsorted(firsts, sentences, "right") - 1])
