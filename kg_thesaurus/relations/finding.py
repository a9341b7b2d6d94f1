"""Run the finders of relations on a corpus."""

from itertools import islice

import numpy as np

from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.relations import abbreviations
from kg_thesaurus.relations.broader import finder as broader
from kg_thesaurus.relations.material import Material
from kg_thesaurus.relations.settling import Link
from kg_thesaurus.relations.synonyms import finder as synonyms

QUOTE_CHARACTERS = 240


def find_relations(material: Material) -> list[Link]:
    """Every suggestion, between the words' texts, with its sentence in its reason."""
    corpus = material.corpus
    finders = (broader.find, synonyms.find, abbreviations.find)  # the slowest starts first
    found = [
        each
        for own in material.workers.threads(lambda find: find(material), finders)
        for each in own
    ]
    sentences = _sentences(corpus, [each.sentence for each in found if each.sentence >= 0])
    texts, links = corpus.vocabulary.texts, []
    for a, b, relation, confidence, sure, reason, sentence in found:
        if sentence >= 0:
            reason = f"{reason}: “{_around(sentences[sentence], texts[a])}”"
        links.append(
            Link(texts[a], texts[b], relation, round(float(confidence), 3), bool(sure), reason)
        )
    return links


def _sentences(corpus: Corpus, wanted: list[int]) -> dict[int, str]:
    """The texts of these sentences, by number."""
    numbers = np.unique(np.array(wanted, np.int64))
    homes = np.searchsorted(corpus.first_sentences, numbers, side="right") - 1
    documents, counts = np.unique(homes, return_counts=True)
    places, texts = iter((numbers - corpus.first_sentences[homes]).tolist()), []
    for document, count in zip(corpus.read(documents), counts.tolist(), strict=True):
        lines = document.text.split("\n")
        texts += [lines[place] for place in islice(places, count)]
    return dict(zip(numbers.tolist(), texts, strict=True))


def _around(sentence: str, word: str) -> str:
    """The part of a long sentence that has the word."""
    if len(sentence) <= QUOTE_CHARACTERS:
        return sentence
    middle = max(0, sentence.lower().find(word.lower()))
    start = max(0, min(middle - QUOTE_CHARACTERS // 2, len(sentence) - QUOTE_CHARACTERS))
    end = start + QUOTE_CHARACTERS
    return "…" * (start > 0) + sentence[start:end] + "…" * (end < len(sentence))
