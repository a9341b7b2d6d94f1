"""Run the finders of relations on a corpus."""

import numpy as np

from kg_thesaurus.relations import abbreviations
from kg_thesaurus.relations.broader import finder as broader
from kg_thesaurus.relations.inputs import RelationInputs
from kg_thesaurus.relations.quotations import with_quotation
from kg_thesaurus.relations.relation import Relation
from kg_thesaurus.relations.synonyms import finder as synonyms


def find_relations(inputs: RelationInputs) -> list[Relation]:
    """Every finder's relations, between words' texts. A reason quotes the text that shows it."""
    corpus = inputs.corpus
    finders = (broader.find, synonyms.find, abbreviations.find)  # the slowest starts first
    results = inputs.workers.threads(lambda find: find(inputs), finders)
    found = [item for findings in results for item in findings.items()]
    quoted = sorted({sentence for _, sentence in found if sentence >= 0})
    quotes = corpus.quote(np.array(quoted, np.int64))
    sentences = {number: text for number, (text, _, _) in zip(quoted, quotes, strict=True)}
    texts, forms, links = corpus.vocabulary.texts, corpus.vocabulary.forms, []
    for each, sentence in found:
        (a, b), reason, confidence = each.words, each.reason, round(float(each.confidence), 3)
        if sentence >= 0:
            reason = with_quotation(reason, sentences[sentence], forms[a], forms[b])
        links.append(
            Relation(texts[a], texts[b], each.relation, confidence, bool(each.sure), reason)
        )
    return links
