"""Run the finders of relations on a corpus."""

import numpy as np

from kg_thesaurus.relations import abbreviations
from kg_thesaurus.relations.broader import finder as broader
from kg_thesaurus.relations.inputs import RelationInputs
from kg_thesaurus.relations.quotations import with_quotation
from kg_thesaurus.relations.relation import Relation
from kg_thesaurus.relations.synonyms import finder as synonyms


def find_relations(material: RelationInputs) -> list[Relation]:
    """Every suggestion, between the words' texts, with the words that show it in its reason."""
    corpus = material.corpus
    finders = (broader.find, synonyms.find, abbreviations.find)  # the slowest starts first
    found = [
        each
        for own in material.workers.threads(lambda find: find(material), finders)
        for each in own
    ]
    quoted = sorted({each.sentence for each in found if each.sentence >= 0})
    quotes = corpus.quote(np.array(quoted, np.int64))
    sentences = {number: text for number, (text, _, _) in zip(quoted, quotes, strict=True)}
    texts, forms, links = corpus.vocabulary.texts, corpus.vocabulary.forms, []
    for a, b, relation, confidence, sure, reason, sentence in found:
        if sentence >= 0:
            reason = with_quotation(reason, sentences[sentence], forms[a], forms[b])
        links.append(
            Relation(texts[a], texts[b], relation, round(float(confidence), 3), bool(sure), reason)
        )
    return links
