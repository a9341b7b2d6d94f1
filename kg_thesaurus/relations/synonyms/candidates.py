"""The pairs of terms that are worth judging as synonyms or opposites."""

import numpy as np

from kg_thesaurus.measures.rows import dots
from kg_thesaurus.relations.inputs import RelationInputs
from kg_thesaurus.relations.synonyms.hints import Hints
from kg_thesaurus.relations.synonyms.pairs import Parts, among, decode, distinct, encode, of_matrix

SIMILARITY_SHARE = 0.75  # a listed pair is judged if it comes this near to the best of either word
NEAREST, ENCODER_GAP, LEAST_CLOSENESS = 8, 0.2, 0.4  # and so are these of the encoder's neighbours
LEAST_TOPIC = 0.2  # the cosine of topics that a hint from spelling alone needs
LEAST_SENSES = 0.03  # the weight that a link in WordNet needs


def candidate_pairs(inputs: RelationInputs, parts: Parts, hints: Hints) -> np.ndarray:
    """From the lists, the encoder, WordNet and the hints, and the longer terms that hold those."""
    size, listed = inputs.corpus.size, encode(inputs.a, inputs.b)
    close = inputs.similarity >= SIMILARITY_SHARE * best_values(size, listed, inputs.similarity)[0]

    def on_topic(pairs: np.ndarray) -> np.ndarray:
        return pairs[dots(inputs.space.topics, *decode(pairs)) >= LEAST_TOPIC]

    hinted = [on_topic(hints.clipped), hints.aliases.pairs, hints.in_group, hints.same_short_form]
    found = [listed[close], on_topic(parts.swaps()), hints.negated, hints.opposed]
    found.append(on_topic(hints.seen["bracketed"].pairs))
    if senses := inputs.senses:
        hinted.append(of_matrix(senses.same, LEAST_SENSES))
        found.append(of_matrix(senses.opposite, LEAST_SENSES))
        found.append(parts.substituted(of_matrix(senses.akin, LEAST_SENSES)))
    if encoder := inputs.encoder:
        near = encoder.neighbours[:, :NEAREST]
        pairs = distinct(encode(np.nonzero(near >= 0)[0], near[near >= 0]))
        closeness = encoder.closeness(*decode(pairs))
        needed = np.maximum(best_values(size, pairs, closeness)[0] - ENCODER_GAP, LEAST_CLOSENESS)
        found.append(pairs[closeness >= needed])
    pairs = distinct(*found, *hinted, parts.substituted(distinct(*hinted)))
    return pairs[~among(_abbreviated(inputs, hints.seen["bracketed"].pairs), pairs)]


def best_values(size: int, pairs: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each pair, the lower and the higher of its two words' best values."""
    best, (a, b) = np.zeros(size, values.dtype), decode(pairs)
    np.maximum.at(best, a, values)
    np.maximum.at(best, b, values)
    return np.minimum(best[a], best[b]), np.maximum(best[a], best[b])


def _abbreviated(inputs: RelationInputs, bracketed: np.ndarray) -> np.ndarray:
    """The bracketed pairs that look like abbreviations, which have a finder of their own."""
    texts = inputs.corpus.vocabulary.texts
    capitals = np.array([text[1:] != text[1:].lower() and " " not in text for text in texts])
    a, b = decode(bracketed)
    return bracketed[capitals[a] | capitals[b]]
