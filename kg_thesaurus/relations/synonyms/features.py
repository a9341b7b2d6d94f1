"""The named features of the pairs that might be synonyms or opposites."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from kg_thesaurus.measures.occurrences import incidence
from kg_thesaurus.measures.rows import Combine, cells, shared
from kg_thesaurus.measures.weights import Features, shipped_weights
from kg_thesaurus.relations.inputs import Chunk, RelationInputs
from kg_thesaurus.relations.synonyms.candidates import best_values, candidate_pairs
from kg_thesaurus.relations.synonyms.hints import Hints
from kg_thesaurus.relations.synonyms.pairs import Parts, among, decode, distinct
from kg_thesaurus.relations.synonyms.patterns import Sightings
from kg_thesaurus.relations.wordnet.senses import WordSenses
from kg_thesaurus.terms.termhood import FEATURES
from kg_thesaurus.text.parts_of_speech import PartOfSpeech

CROWD = 5  # a word whose fifth nearest is still near is one of a series, as the months are
NEARLY_BEST = 0.03  # a lag in similarity
LEAST_SCATTER = 1 / 3  # documents for each use
# Where two terms differ in one word, these are also taken of the whole terms.
_OF_WHOLE = (
    *("similarity", "similarity_lag", "similarity_rank", "together", "ever_listed", "alias"),
    *("encoder", "encoder_lag", "encoder_rank", "same_short_form", "frequency_gap"),
    *("wordnet_same", "wordnet_above", "wordnet_sisters", "wordnet_knows"),
)


@dataclass(frozen=True)
class SynonymCandidates:
    """Sorted pairs of terms. Where two differ in one word, most features are of those words."""

    pairs: np.ndarray
    cores: np.ndarray  # as in `Difference`
    features: Features


def candidates(inputs: RelationInputs, parts: Parts, hints: Hints) -> SynonymCandidates:
    """The pairs worth judging, described."""
    pairs = candidate_pairs(inputs, parts, hints)
    difference = parts.compare(pairs)
    cores, swapped = difference.cores, difference.swapped
    judged = distinct(pairs, cores)
    own = _of_pairs(inputs, parts, judged, hints)
    at_core, at_whole = np.searchsorted(judged, cores), np.searchsorted(judged, pairs)
    features = {name: values[at_core].astype(np.float32) for name, values in own.items()}
    for name in (name for name in _OF_WHOLE if name in own):
        prefix, _, rest = name.partition("_")
        features[f"{prefix}_whole_{rest}".rstrip("_")] = own[name][at_whole].astype(np.float32)
    added, traits = difference.added, inputs.corpus.term_features
    features |= {
        "swapped": swapped,
        "nested": difference.nested,
        "overlapping": difference.overlapping,
        "swaps": np.log1p(np.bincount(at_core[swapped], minlength=len(judged)))[at_core],
        "added_generality": (added >= 0) * traits[added, FEATURES.index("productivity")],
        "added_noun": (added >= 0) & (inputs.corpus.pos[added] == PartOfSpeech.NOUN),
        "added_share": (added >= 0) * _share(inputs, pairs),
    }
    for name in ("similarity_rank", "swaps", "encoder"):  # few examples show these by themselves
        features |= (
            {f"{name}_clipped": features[name] * features["clipped"]} if name in features else {}
        )
    return SynonymCandidates(pairs, cores, features | _crossed(inputs, difference.crossed))


def _share(inputs: RelationInputs, pairs: np.ndarray) -> np.ndarray:
    """The rarer term's uses over the other's. Most uses of "diabetes" are in diabetes mellitus."""
    counts, (a, b) = np.array(inputs.corpus.vocabulary.counts), decode(pairs)
    return np.minimum(counts[a], counts[b]) / np.maximum(counts[a], counts[b])


def _crossed(inputs: RelationInputs, words: np.ndarray) -> dict[str, np.ndarray]:
    """For "renal insufficiency" and "kidney failure": the worse match of the better alignment."""
    rows, measures = np.flatnonzero(words[:, 0] >= 0), {}
    if inputs.encoder:
        measures["encoder_crossed"] = inputs.encoder.closeness
    if senses := inputs.senses:
        measures["wordnet_crossed"] = partial(cells, (senses.same + senses.akin).sqrt())
    a, b, x, y = words[rows].T
    found = {name: np.zeros(len(words)) for name in measures}
    for name, value in measures.items():
        ways = np.minimum(value(a, x), value(b, y)), np.minimum(value(a, y), value(b, x))
        found[name][rows] = np.maximum(*ways)
    return found


def _standing(size: int, pairs: np.ndarray, values: np.ndarray) -> dict[str, np.ndarray]:
    """How each value compares with those of the two words' other pairs, by a feature's suffix."""
    lower, higher = best_values(size, pairs, values)
    words, levels = np.concatenate(decode(pairs)), np.tile(np.clip(values, 0, 0.999), 2)
    order, counts = np.argsort(words - levels.astype(float)), np.bincount(words, minlength=size)
    starts, ranks = np.cumsum(counts) - counts, np.empty(len(words))
    ranks[order] = np.arange(len(words)) - starts[words[order]]
    crowd = levels[order[(starts + np.minimum(counts, CROWD) - 1)[words]]]
    return {
        "": values,
        "_lag": lower - values,
        "_far": higher - values,
        "_rank": np.log1p(ranks).reshape(2, -1).sum(axis=0),
        "_crowd": crowd.reshape(2, -1).mean(axis=0),
    }


def _of_pairs(
    inputs: RelationInputs, parts: Parts, pairs: np.ndarray, hints: Hints
) -> dict[str, np.ndarray]:
    """The features that do not depend on the longer terms in which a pair was found."""
    a, b = decode(pairs)
    features = dict(inputs.space.similarity_features(a, b))
    measured = {"similarity": shipped_weights().similarity(features)}
    measured |= {"encoder": inputs.encoder.closeness(a, b)} if inputs.encoder else {}
    for name, values in measured.items():
        features |= {name + end: own for end, own in _standing(parts.size, pairs, values).items()}
    features |= {kind: np.log1p(each.times(pairs)) for kind, each in hints.seen.items()}
    features["ever_listed"] = features["listed"] + features["contrasted"] > 0
    features |= _company(inputs, a, b, hints.seen) | _shapes(inputs, a, b)
    features["phrases"] = (parts.lengths[a] > 1) | (parts.lengths[b] > 1)
    features["derived"] = features["same_start"] & features["pos_mismatch"]
    features["bracketed"] = (features["bracketed"] > 0) & ~features["short"]
    features["alias"] = hints.aliases.times(pairs)
    features |= {name: among(getattr(hints, name), pairs) for name in Hints._fields[2:]}
    features["clipped"] = features["clipped"] & _is_made_up(inputs, a, b)
    features["clipped_best"] = features["clipped"] & (features["similarity_lag"] < NEARLY_BEST)
    return features | (_wordnet(inputs.senses, a, b) if inputs.senses else {})


def _is_made_up(inputs: RelationInputs, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Whether the shorter word is the rarer in the language, as repo is and commit is not."""
    lengths = np.array(list(map(len, inputs.corpus.vocabulary.texts)))
    usual = inputs.corpus.term_features[:, FEATURES.index("general_frequency")]
    return (usual[a] - usual[b]) * (lengths[a] - lengths[b]) >= 0


def _wordnet(senses: WordSenses, a: np.ndarray, b: np.ndarray) -> dict[str, np.ndarray]:
    same, above = cells(senses.same, a, b), senses.above[0]
    return {
        "wordnet_knows": senses.known[a] & senses.known[b],
        "wordnet_lists": same > 0,
        "wordnet_same": np.sqrt(same),
        "wordnet_fit": np.minimum(senses.fit[a], senses.fit[b]),
        "wordnet_akin": np.sqrt(cells(senses.akin, a, b)),
        "wordnet_opposite": np.sqrt(cells(senses.opposite, a, b)),
        "wordnet_above": np.sqrt(cells(above, a, b) + cells(above, b, a)),
        "wordnet_sisters": np.sqrt(shared(senses.parents, a, b, Combine.PRODUCT)) * (same == 0),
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
        "loan_word": katakana[a] != katakana[b],
        "loan_words": katakana[a] & katakana[b],
        "names": (pos[a] == PartOfSpeech.NAME) | (pos[b] == PartOfSpeech.NAME),
        "verbs": (pos[a] == PartOfSpeech.VERB) & (pos[b] == PartOfSpeech.VERB),
        "adjectives": (pos[a] == PartOfSpeech.ADJECTIVE) & (pos[b] == PartOfSpeech.ADJECTIVE),
        "adverbs": (pos[a] == PartOfSpeech.ADVERB) & (pos[b] == PartOfSpeech.ADVERB),
    }
