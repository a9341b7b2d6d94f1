"""The pairs in which b may be broader than a, and the named features of each."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from kg_thesaurus._runtime.compiled import kernel
from kg_thesaurus._runtime.loops import offer
from kg_thesaurus.measures.pairs import unordered
from kg_thesaurus.measures.rows import Combine, cells, dots, shared
from kg_thesaurus.relations.broader import heads as broader_heads
from kg_thesaurus.relations.broader import hearst
from kg_thesaurus.relations.broader.heads import Heads
from kg_thesaurus.relations.inputs import RelationInputs
from kg_thesaurus.terms.termhood import FEATURES
from kg_thesaurus.text.grammar import FAMILIES, HeadForm
from kg_thesaurus.text.parts_of_speech import PartOfSpeech

# Each kind of pair has its own weights.
KINDS = ("open", "closed", "pattern", "inferred")
OPEN, CLOSED, PATTERN, INFERRED = range(len(KINDS))
LIKE_WORDS = 12  # of each list, that lend their broader terms
CLASSES = 1200  # the likeliest broader terms, which every noun is compared with
EACH_WAY = 3  # the candidates that a word gets from each way of inferring them
SWAPS = 8  # like words that are tried in the place of a head
ROWS = 256
_TRAITS = ("specificity", "nominal", "whole", "free", "is_name", "is_acronym", "is_phrase")
_OWN_TRAITS = ("cohesion", "has_adjective", "has_name", "has_sign", "productivity")


class BroaderCandidates(NamedTuple):
    """Pairs in rising order, and the evidence for them."""

    a: np.ndarray
    b: np.ndarray
    kind: np.ndarray
    features: dict[str, np.ndarray]
    match: np.ndarray  # the best one's place in `matches`, or -1
    matches: hearst.HearstMatches
    like: sparse.csr_array  # words by their like words
    direct: sparse.csr_array  # words by what heads and patterns put them under
    head: np.ndarray  # by word: its longest head, or itself


def candidates(inputs: RelationInputs) -> BroaderCandidates:
    """Gather the pairs from heads, patterns and like words, and describe them."""
    corpus, size, space = inputs.corpus, inputs.corpus.size, inputs.evidence.space
    narrow, broad = broader_heads.classes(corpus)
    heads, found = broader_heads.heads(corpus), hearst.matches(inputs)
    found = hearst.HearstMatches(*np.array(found)[:, narrow[found.a] & broad[found.b]])
    encoded = inputs.vectors.any(axis=1)

    def matrix(a: np.ndarray, b: np.ndarray, values: np.ndarray | float = 1) -> sparse.csr_array:
        data = np.broadcast_to(values, len(a)).astype(np.float32)
        return sparse.csr_array((data, (a, b)), (size, size))

    is_open = heads.form != HeadForm.CLOSED
    head = np.arange(size)
    longest = np.isin(heads.form, [HeadForm.OPEN, HeadForm.LINKED]) & (heads.rank == 0)
    head[heads.a[longest]] = heads.b[longest]
    by_head = matrix(heads.a[is_open], heads.b[is_open])
    family = np.array([FAMILIES.index(p.family) for p in hearst.patterns(corpus)])[found.pattern]
    vague = np.isin(family, [FAMILIES.index(name) for name in ("likeness", "apposition")])
    trust = np.where(vague, 0.3, 1) * np.where(found.tied, 0.4, 1)
    stated = matrix(found.a, found.b, trust)
    lifted = sparse.csr_array((stated + stated @ by_head).log1p())  # also under b's heads
    direct = sparse.csr_array(by_head + lifted)

    nouns = narrow[inputs.a] & narrow[inputs.b]
    like = _best(matrix(inputs.a[nouns], inputs.b[nouns], inputs.similarity[nouns]), LIKE_WORDS)
    like = sparse.csr_array(like / np.maximum(like.sum(axis=1), 1e-6)[:, None])
    lent_heads, lent_patterns = like @ by_head, like @ lifted
    inherited = by_head @ lifted
    like_head = by_head @ _best(like, EACH_WAY)
    as_class = np.bincount(lifted.indices, lifted.data, size)
    as_head = np.bincount(by_head.indices, minlength=size)
    counts = np.log1p(corpus.vocabulary.counts)
    generality = np.log1p(as_class) + np.log1p(as_head) + counts / 2
    vectors = inputs.vectors if encoded.any() else space.topics

    swapped = _swapped(inputs, head, _best(like, SWAPS) + _best(lifted, EACH_WAY))
    lent = lent_heads + lent_patterns
    ways = [swapped, lent, inherited, like_head, like]
    proposed = matrix(heads.a, heads.b) + lifted + _nearest(vectors, narrow, broad * generality)
    proposed = sum((_best(way, EACH_WAY) for way in ways), proposed)
    proposed.sum_duplicates()
    a, b = (side.astype(np.int64) for side in proposed.nonzero())
    own, inverse = _place(heads.a, heads.b, a, b, size), _place(heads.a, heads.b, b, a, size)
    order = np.argsort(-trust, kind="stable")
    match = np.append(order, -1)[_place(found.a[order], found.b[order], a, b, size)]
    attested = (own >= 0) | (cells(lifted, a, b) > 0)
    keep = (a != b) & broad[b] & (inverse < 0) & (attested | (generality[b] > generality[a] - 1))
    a, b, own, match, attested = a[keep], b[keep], own[keep], match[keep], attested[keep]
    form = np.append(heads.form, -1)[own]
    kind = np.select(
        [form == HeadForm.CLOSED, own >= 0, attested], [CLOSED, OPEN, PATTERN], INFERRED
    )

    topic = dots(space.topics, a, b)
    mass = np.maximum(space.profiles.sum(axis=1), 1e-6)
    frequent, rare, places = unordered(a, b, size)
    common = shared(space.profiles, frequent, rare, Combine.MINIMUM)[places]
    said, swaps = cells(lifted, a, b), cells(swapped, a, b)
    features = {
        "bias": np.ones(len(a)),
        **_form_features(inputs, heads, own),
        **{
            name: np.log1p(cells(matrix(found.a, found.b, (family == i) * trust), a, b))
            for i, name in enumerate(FAMILIES)
        },
        "stated": said,
        "stated_share": said / (lifted.sum(axis=1)[a] + 1),
        "stated_backwards": cells(lifted, b, a),
        "like_words_head": np.sqrt(cells(lent_heads, a, b)),
        "like_words_stated": np.sqrt(cells(lent_patterns, a, b)),
        "like_words_backwards": np.sqrt(cells(lent, b, a)),
        "head_stated": np.sqrt(cells(inherited, a, b)),
        "like_head": np.sqrt(cells(like_head, a, b)),
        "swapped_head": np.sqrt(swaps),
        "swapped_generality": (swaps > 0) * (generality[head[b]] - generality[head[a]]),
        "listed": np.sqrt(cells(like, a, b)),
        "same_head": (head[a] == head[b]) & (own < 0),
        "topic": topic,
        "topic_behind": _behind(a, topic, size),
        "contexts_included": np.sqrt(common / mass[a]),
        "contexts_covered": np.sqrt(common / mass[b]),
        "frame": dots(space.frames, a, b),
        "coordination": cells(space.coordination, a, b),
        "spelling": shared(space.spelling, a, b, Combine.PRODUCT),
    }
    traits = {
        "frequency": counts - np.median(counts),
        "as_class": np.log((as_class + 0.5) / (np.mean(as_class[narrow | ~narrow.any()]) + 0.5)),
        "class_share": np.log((as_class + 1) / (lifted.sum(axis=1) + 1)),
        "as_head": np.log1p(as_head),
        "hubness": space.hubness,
        "termhood": np.array(corpus.vocabulary.termhood),
        **{name: corpus.term_features[:, FEATURES.index(name)] for name in _TRAITS},
    }
    for name, values in traits.items():
        features[f"narrower_{name}"], features[f"broader_{name}"] = values[a], values[b]
    for name in _OWN_TRAITS:
        features[f"narrower_{name}"] = corpus.term_features[a, FEATURES.index(name)]
    if encoded.any():
        features |= _encoder_features(vectors, a, b, np.append(heads.modifier, -1)[own], direct)
    return BroaderCandidates(a, b, kind, features, match, found, like, direct, head)


def _swapped(inputs: RelationInputs, head: np.ndarray, near: sparse.csr_array) -> sparse.csr_array:
    """A matrix that links terms with one modifier and like heads: lung carcinoma, lung tumour."""
    keys, numbers = inputs.corpus.vocabulary.keys, inputs.corpus.numbers
    compounds = np.flatnonzero(head != np.arange(len(head)))
    swaps = near[head[compounds]].tocoo()
    stems = [keys[word].removesuffix(keys[head[word]]) for word in compounds.tolist()]
    pairs = zip(swaps.row.tolist(), swaps.col.tolist(), strict=True)
    b = np.array([numbers.get(stems[row] + keys[other], -1) for row, other in pairs], np.int64)
    places = compounds[swaps.row[b >= 0]], b[b >= 0]
    return sparse.csr_array((swaps.data[b >= 0], places), near.shape)


def _form_features(inputs: RelationInputs, heads: Heads, own: np.ndarray) -> dict[str, np.ndarray]:
    """Features of how a holds b. They are 0 where it does not."""
    corpus, topics = inputs.corpus, inputs.evidence.space.topics
    lengths = np.array([len(key) for key in corpus.vocabulary.keys])
    known, pairs = heads.modifier >= 0, zip(heads.a.tolist(), heads.b.tolist(), strict=True)
    columns = {
        "linked": heads.form == HeadForm.LINKED,
        "gapped": heads.form == HeadForm.GAPPED,
        "shorter_head": heads.rank > 0,
        "denied": np.array([broader_heads.denied(corpus, a, b) for a, b in pairs], bool),
        "head_length": np.log(lengths[heads.b]),
        "modifier_length": np.log(np.maximum(lengths[heads.a] - lengths[heads.b], 1)),
        "modifier_is_word": known,
        "modifier_is_adjective": known & (corpus.pos[heads.modifier] == PartOfSpeech.ADJECTIVE),
        "modifier_is_name": known & (corpus.pos[heads.modifier] == PartOfSpeech.NAME),
        "one_character": lengths[heads.b] == 1,
        "modifier_topic": known * dots(topics, heads.a, np.maximum(heads.modifier, 0)),
    }
    return {name: np.append(values, 0)[own] for name, values in columns.items()}


def _encoder_features(
    vectors: np.ndarray,
    a: np.ndarray,
    b: np.ndarray,
    modifier: np.ndarray,
    direct: sparse.csr_array,
) -> dict[str, np.ndarray]:
    cosine, members = dots(vectors, a, b), direct.T @ vectors
    members /= np.maximum(np.linalg.norm(members, axis=1, keepdims=True), 1e-6)
    words, known = np.arange(len(vectors)), modifier >= 0
    to_modifier = np.zeros(len(a))
    to_modifier[known] = dots(vectors, a[known], modifier[known])
    typical = np.einsum("ij,ij->i", vectors, members)
    return {
        "cosine": cosine,
        "cosine_high": np.maximum(cosine - 0.65, 0),
        "cosine_behind": _behind(a, cosine, len(words)),
        "modifier_cosine": to_modifier,
        "broader_like_its_members": typical[b],
        "narrower_like_its_members": typical[a],
    }


def _behind(a: np.ndarray, values: np.ndarray, size: int) -> np.ndarray:
    """How far each value is below the best one of the same word."""
    best = np.zeros(size)
    np.maximum.at(best, a, values)
    return best[a] - values


def _place(
    rows: np.ndarray, columns: np.ndarray, a: np.ndarray, b: np.ndarray, size: int
) -> np.ndarray:
    """The first place of each pair (a, b) among the pairs (rows, columns), or -1."""
    codes, firsts = np.unique(rows * size + columns, return_index=True)
    places = np.searchsorted(codes, wanted := a * size + b)
    return np.where(np.append(codes, -1)[places] == wanted, np.append(firsts, -1)[places], -1)


def _best(matrix: sparse.csr_array, most: int) -> sparse.csr_array:
    """The matrix with only the greatest values of each row."""
    places = _greatest(matrix.indptr.astype(np.int64), matrix.data.astype(float), most)
    kept, starts = places[places >= 0], np.append(0, np.cumsum((places >= 0).sum(axis=1)))
    best = sparse.csr_array((matrix.data[kept], matrix.indices[kept], starts), matrix.shape)
    best.sort_indices()
    return best


@kernel
def _greatest(starts: np.ndarray, values: np.ndarray, most: int) -> np.ndarray:
    places, best = np.full((len(starts) - 1, most), -1), np.empty(most)
    for row, own in enumerate(places):
        best[:] = -np.inf
        for k in range(starts[row], starts[row + 1]):
            if values[k] > best[-1]:
                offer(best, own, values[k], k)
    return places


def _nearest(vectors: np.ndarray, narrow: np.ndarray, generality: np.ndarray) -> sparse.csr_array:
    """Words by words: 1 for the general words that are nearest to each noun."""
    general = np.argsort(-generality, kind="stable")[:CLASSES]
    columns, nouns = vectors[general].T.copy(), np.flatnonzero(narrow)
    nearest = np.zeros((len(nouns), EACH_WAY + 1), np.int64)
    for low in range(0, len(nouns), ROWS):
        cosines = vectors[nouns[low : low + ROWS]] @ columns
        for place in range(nearest.shape[1]):
            best = cosines.argmax(axis=1)
            nearest[low : low + ROWS, place] = general[best]
            cosines[np.arange(len(best)), best] = -2
    pairs = np.repeat(nouns, nearest.shape[1]), nearest.ravel()
    return sparse.csr_array((np.ones(nearest.size, np.float32), pairs), (len(narrow),) * 2)
