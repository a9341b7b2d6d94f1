"""The pairs that might be synonyms or opposites, and their named features."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from kg_thesaurus.measures.occurrences import incidence
from kg_thesaurus.measures.rows import Combine, dots, shared
from kg_thesaurus.measures.weights import Features, shipped_weights
from kg_thesaurus.relations.inputs import Chunk, RelationInputs
from kg_thesaurus.relations.synonyms.pairs import Parts, affixed, among, decode, distinct, encode
from kg_thesaurus.relations.synonyms.patterns import Sightings, sightings
from kg_thesaurus.text.parts_of_speech import PartOfSpeech

# A listed pair is judged if it comes this near to the best of either word, by either measure.
SIMILARITY_SHARE, ENCODER_GAP = 0.55, 0.15
CROWD = 5  # a word whose fifth nearest is still near is one of a series, as the months are
LEAST_SCATTER = 1 / 3  # documents for each use
# These weigh differently for unspaced words, which have a second weight for each.
BY_SCRIPT = ("spelling", "profile", "topic", "together", "same_start", "same_end", "contained")
LEAST_SWAP_TOPIC = 0.2  # terms that differ in one word need this cosine of topics to be judged


@dataclass(frozen=True)
class SynonymCandidates:
    """Sorted pairs of terms. Where two differ in one word, most features are of those words."""

    pairs: np.ndarray
    cores: np.ndarray  # as in `Difference`
    encoded: np.ndarray  # whether the encoder knows both terms
    features: Features
    seen: dict[str, Sightings]


def candidates(inputs: RelationInputs, parts: Parts, extra: np.ndarray) -> SynonymCandidates:
    """The pairs worth judging, including the `extra` ones unless one only adds to the other."""
    space, seen = inputs.evidence.space, sightings(inputs)
    negated, opposed = affixed(inputs.corpus)
    listed, swaps = encode(inputs.a, inputs.b), parts.swaps()
    cosine = _cosine(inputs, listed)
    close = inputs.similarity >= SIMILARITY_SHARE * _best(parts, listed, inputs.similarity)[0]
    close |= (cosine > 0) & (cosine >= _best(parts, listed, cosine)[0] - ENCODER_GAP)
    swaps = swaps[dots(space.topics, *decode(swaps)) >= LEAST_SWAP_TOPIC]
    pairs = distinct(listed[close], swaps, negated, opposed, seen["renamed"].pairs, extra)
    pairs = pairs[~parts.compare(pairs).nested | among(negated, pairs)]
    pairs = pairs[~among(_abbreviated(inputs, seen["bracketed"].pairs), pairs)]
    cores, swapped, _, overlapping = parts.compare(pairs)

    judged = distinct(pairs, cores)
    own = _of_pairs(inputs, parts, judged, seen)
    own |= {"negated": among(negated, judged), "opposed": among(opposed, judged)}
    at_core, at_whole = np.searchsorted(judged, cores), np.searchsorted(judged, pairs)
    features = {name: values[at_core].astype(np.float32) for name, values in own.items()}
    for name in ("similarity", "encoder", "similarity_lag", "encoder_lag", "together", "listed"):
        features[f"whole_{name}"] = own[name][at_whole] * swapped
    for name in ("encoder", "same_start", "pos_mismatch", "derived", "frame_distance"):
        features[f"swapped_{name}"] = features[name] * swapped
    features |= {
        "constant": np.ones(len(pairs)),
        "swapped": swapped,
        "overlapping": overlapping,
        "swaps": np.log1p(np.bincount(at_core[swapped], minlength=len(judged)))[at_core],
    }
    return SynonymCandidates(pairs, cores, own["encoder"][at_whole] != 0, features, seen)


def _abbreviated(inputs: RelationInputs, bracketed: np.ndarray) -> np.ndarray:
    """The bracketed pairs that look like abbreviations, which have a finder of their own."""
    texts = inputs.corpus.vocabulary.texts
    capitals = np.array([text[1:] != text[1:].lower() and " " not in text for text in texts])
    a, b = decode(bracketed)
    return bracketed[capitals[a] | capitals[b]]


def _crowding(parts: Parts, pairs: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each pair, the mean of its two words' CROWD-th best values."""
    a, b = decode(pairs)
    words, levels = np.concatenate([a, b]), np.tile(np.clip(values, 0, 0.999), 2)
    ordered = np.sort(words + levels.astype(float))
    counts = np.bincount(words, minlength=parts.size)
    crowd, crowded = np.zeros(parts.size), counts > 0
    crowd[crowded] = ordered[(np.cumsum(counts) - np.minimum(counts, CROWD))[crowded]] % 1
    return (crowd[a] + crowd[b]) / 2


def _cosine(inputs: RelationInputs, pairs: np.ndarray) -> np.ndarray:
    if not inputs.vectors.shape[1]:
        return np.zeros(len(pairs))
    return dots(inputs.vectors, *decode(pairs))


def _best(parts: Parts, pairs: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each pair, the lower and the higher of its two words' best values."""
    best, (a, b) = np.zeros(parts.size, values.dtype), decode(pairs)
    np.maximum.at(best, a, values)
    np.maximum.at(best, b, values)
    return np.minimum(best[a], best[b]), np.maximum(best[a], best[b])


def _of_pairs(
    inputs: RelationInputs, parts: Parts, pairs: np.ndarray, seen: dict[str, Sightings]
) -> dict[str, np.ndarray]:
    """The features that do not depend on the longer terms in which a pair was found."""
    # The text's similarity is kept apart from the encoder's, which has weights of its own.
    space, (a, b) = replace(inputs.evidence.space, embeddings=None), decode(pairs)
    features = dict(space.similarity_features(a, b))
    similarity, cosine = shipped_weights().similarity(features), _cosine(inputs, pairs)
    for name, values in (("similarity", similarity), ("encoder", cosine)):
        lower, higher = _best(parts, pairs, values)
        features |= {name: values, f"{name}_lag": lower - values, f"{name}_far": higher - values}
        features[f"{name}_crowd"] = _crowding(parts, pairs, values)
    features["encoder_high"] = np.maximum(cosine - 0.7, 0)
    features |= {kind: np.log1p(each.times(pairs)) for kind, each in seen.items()}
    features["ever_listed"] = features["listed"] + features["contrasted"] > 0
    features |= _company(inputs, a, b, seen) | _shapes(inputs, a, b)
    features["phrases"] = (parts.lengths[a] > 1) | (parts.lengths[b] > 1)
    features["encoder_same_start"] = cosine * features["same_start"]
    features["encoder_same_end"] = cosine * features["same_end"]
    features["derived"] = features["same_start"] & features["pos_mismatch"]
    features["bracketed"] = (features["bracketed"] > 0) & ~features["short"]
    return features | {
        f"unspaced_{name}": features["unspaced"] * features[name] for name in BY_SCRIPT
    }


def _company(
    inputs: RelationInputs, a: np.ndarray, b: np.ndarray, seen: dict[str, Sightings]
) -> dict[str, np.ndarray]:
    """Features of how a pair occurs together. Opposites share sentences; synonyms seldom do."""
    corpus = inputs.corpus
    uses = np.maximum(corpus.counts[: corpus.size], 1).astype(float)
    of_pairs, of_words = np.zeros((2, len(a))), np.zeros((2, corpus.size))
    for pairs, words in inputs.scan(partial(_met, a.astype(np.int32), b.astype(np.int32))):
        of_pairs += pairs
        of_words += words
    (both, in_documents), (spread, counts) = of_pairs, np.maximum(of_words, 1)
    listed = seen["listed"]
    in_lists = sum(np.bincount(side, listed.counts, corpus.size) for side in decode(listed.pairs))
    listing = np.sqrt(in_lists / (uses + 5))
    scatter = np.log(np.maximum(spread / counts, LEAST_SCATTER))
    return {
        "together": np.sqrt(both / (np.minimum(uses[a], uses[b]) + 5)),
        "shared_documents": np.sqrt(in_documents / (np.minimum(spread[a], spread[b]) + 2)),
        "sentences_per_document": both / (both + in_documents + 2),
        "listing": np.minimum(listing[a], listing[b]),
        "scatter": scatter[a] + scatter[b],
        "frequency_gap": np.abs(np.log(spread[a] / spread[b])),
    }


def _met(a: np.ndarray, b: np.ndarray, chunk: Chunk) -> tuple[np.ndarray, np.ndarray]:
    """The sentences and the passages that each pair shares; and each word's passages and uses."""
    text, uses, passages = chunk
    in_sentences = incidence(text.tokens, text.size, chunk.sentences)
    in_passages = incidence(uses.tokens, uses.size, uses.sentences[passages])
    both = [shared(own.sign(), a, b, Combine.PRODUCT) for own in (in_sentences, in_passages)]
    return np.array(both, np.int32), np.array(
        [np.diff(in_passages.indptr), in_passages.sum(axis=1)]
    )


def _shapes(inputs: RelationInputs, a: np.ndarray, b: np.ndarray) -> dict[str, np.ndarray]:
    """What the words' spelling and parts of speech say."""
    keys, pos = inputs.corpus.vocabulary.keys, inputs.corpus.pos
    start = np.array([key[:4] if key.isascii() else key[0] for key in keys])
    end = np.array([key[-4:] if key.isascii() else key[-1] for key in keys])
    unspaced = np.array([grammar.unspaced for grammar in inputs.corpus.word_grammars])
    katakana = np.array(["ァ" <= key[0] <= "ヶ" for key in keys])
    short = np.array([len(key) < (4 if key.isascii() else 2) for key in keys])
    digits = np.array([not key.isalpha() for key in keys])
    same_start, same_end = start[a] == start[b], end[a] == end[b]
    contained, rows = np.zeros(len(a), bool), np.flatnonzero(same_start | same_end)
    akin = zip(a[rows].tolist(), b[rows].tolist(), strict=True)
    contained[rows] = [keys[x] in keys[y] or keys[y] in keys[x] for x, y in akin]
    return {
        "same_start": same_start,
        "same_end": same_end,
        "contained": contained,
        "ends_with": contained & same_end,
        "short": short[a] | short[b],
        "signs": digits[a] | digits[b],
        "unspaced": unspaced[a] | unspaced[b],
        "loan_word": katakana[a] != katakana[b],
        "loan_words": katakana[a] & katakana[b],
        "names": (pos[a] == PartOfSpeech.NAME) | (pos[b] == PartOfSpeech.NAME),
        "verbs": (pos[a] == PartOfSpeech.VERB) & (pos[b] == PartOfSpeech.VERB),
        "adjectives": (pos[a] == PartOfSpeech.ADJECTIVE) & (pos[b] == PartOfSpeech.ADJECTIVE),
        "adverbs": (pos[a] == PartOfSpeech.ADVERB) & (pos[b] == PartOfSpeech.ADVERB),
    }
