"""The pairs in which b may be broader than a, and the named features of each."""

import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kg_thesaurus._runtime.compiled import kernel
from kg_thesaurus._runtime.loops import offer
from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.measures.pairs import unordered
from kg_thesaurus.measures.rows import Combine, cells, dots, shared
from kg_thesaurus.relations.broader import heads as broader_heads
from kg_thesaurus.relations.broader import hearst
from kg_thesaurus.relations.broader.heads import Heads
from kg_thesaurus.relations.broader.structure import SOURCES, Classes, stated_classes
from kg_thesaurus.relations.encoded import Encoded
from kg_thesaurus.relations.inputs import RelationInputs
from kg_thesaurus.relations.wordnet.senses import WordSenses
from kg_thesaurus.terms.termhood import FEATURES
from kg_thesaurus.text.grammar import FAMILIES, HeadForm
from kg_thesaurus.text.parts_of_speech import PartOfSpeech

KINDS = ("open", "closed", "stated", "inferred")  # by what chiefly speaks for a pair
OPEN, CLOSED, STATED, INFERRED = range(len(KINDS))
LEAST_SENSES = 0.05  # the weight that a link in WordNet needs
LIKE_WORDS = 12  # of each list, that lend their broader terms
CLASSES = 1200  # the likeliest broader terms, which every noun is compared with
EACH_WAY = 3  # the candidates that a word gets from each way of inferring them
SWAPS = 8  # like words that are tried in the place of a head
LEAST_FAMILY, SPECIFIC = 4, 5.0  # words; and the specificity of the name that they start with
_FAMILY = re.compile(r"([A-Za-z]{2,})([ _.-])")
ROWS = 256
_TRAITS = (
    *("specificity", "nominal", "whole", "free", "is_name", "is_acronym", "is_phrase"),
    *("general_frequency", "code_share", "labels"),
)
_FIRST_TRAITS = ("nominal", "specificity", "productivity")  # of a compound's first word
_OWN_TRAITS = ("as_title", "cohesion", "has_adjective", "has_name", "has_sign", "productivity")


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
    classes: Classes
    classed: np.ndarray  # the weightiest row of `classes` for the pair, or -1


def candidates(inputs: RelationInputs) -> BroaderCandidates:
    """Gather the pairs from heads, patterns and like words, and describe them."""
    corpus, size, space = inputs.corpus, inputs.corpus.size, inputs.space
    narrow, broad = broader_heads.classes(corpus)
    heads, found = broader_heads.heads(corpus), hearst.matches(inputs)
    found = hearst.HearstMatches(*np.array(found)[:, narrow[found.a] & broad[found.b]])
    classes = stated_classes(inputs)
    classes = Classes(*(column[narrow[classes.a] & broad[classes.b]] for column in classes))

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
    classed = {}
    for number, name in enumerate(SOURCES):
        own = matrix(classes.a, classes.b, classes.weight * (classes.source == number))
        classed[name] = sparse.csr_array((own + own @ by_head).log1p())
    defined = classed["defined"] + classed["pointed"] + classed["opened"]
    direct = sparse.csr_array(by_head + lifted + defined)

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
    vectors = inputs.encoder.vectors if inputs.encoder else space.topics
    known = _from_wordnet(inputs.senses, head) if inputs.senses else {}

    heads_above = [_best(known["wordnet_above"], EACH_WAY)] if known else []
    swapped = _swapped(inputs, head, sum(heads_above, _best(like, SWAPS) + _best(lifted, EACH_WAY)))
    lent, lent_classes = lent_heads + lent_patterns, like @ (defined + classed["labelled"].sign())
    families = _families(corpus)
    by_family = families.T @ (sum(classed.values(), lifted).sign())
    by_family = sparse.csr_array(by_family / np.sqrt(families.sum(axis=0) + 1)[:, None])
    of_family = sparse.csr_array(families @ _best(by_family, SWAPS))
    ways = [of_family, swapped, lent, lent_classes, inherited, like_head, like, *classed.values()]
    proposed = matrix(heads.a, heads.b) + lifted + _nearest(vectors, narrow, broad * generality)
    proposed = sum((_best(way, EACH_WAY) for way in ways), proposed)
    proposed += known["wordnet_above"] > LEAST_SENSES if known else 0
    proposed.sum_duplicates()
    a, b = (side.astype(np.int64) for side in proposed.nonzero())
    own, inverse = _place(heads.a, heads.b, a, b, size), _place(heads.a, heads.b, b, a, size)
    order = np.argsort(-trust, kind="stable")
    match = np.append(order, -1)[_place(found.a[order], found.b[order], a, b, size)]
    attested = (own >= 0) | (cells(sum(classed.values(), lifted), a, b) > 0)
    likely = attested | (generality[b] > generality[a] - 1)
    likely |= cells(known["wordnet_above"], a, b) > 0 if known else False
    keep = (a != b) & narrow[a] & broad[b] & (inverse < 0) & likely
    a, b, own, match, attested = a[keep], b[keep], own[keep], match[keep], attested[keep]
    form = np.append(heads.form, -1)[own]
    kind = np.select(
        [form == HeadForm.CLOSED, own >= 0, attested], [CLOSED, OPEN, STATED], INFERRED
    )

    topic = dots(space.topics, a, b)
    mass = np.maximum(space.profiles.sum(axis=1), 1e-6)
    frequent, rare, places = unordered(a, b, size)
    common = shared(space.profiles, frequent, rare, Combine.MINIMUM)[places]
    said, swaps = cells(lifted, a, b), cells(swapped, a, b)
    features = {
        **{f"is_{name}": kind == number for number, name in enumerate(KINDS)},
        **{name: cells(own, a, b) for name, own in classed.items()},
        "labelled_share": np.expm1(cells(classed["labelled"], a, b)) / (np.exp(counts[a]) + 2),
        "class_size": np.log1p(np.bincount(defined.indices, minlength=size))[b],
        "family_classed": np.log1p(cells(of_family, a, b)),
        "family_size": np.log1p(families @ families.sum(axis=0))[a],
        "like_words_classed": np.sqrt(cells(lent_classes, a, b)),
        **{name: np.sqrt(cells(own, a, b)) for name, own in known.items()},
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
    if inputs.encoder:
        modifier = np.append(heads.modifier, -1)[own]
        features |= _encoder_features(inputs.encoder, a, b, modifier, direct)
    if senses := inputs.senses:
        features["wordnet_knows"] = senses.known[a] & senses.known[b]
        features["wordnet_narrower_fit"], features["wordnet_broader_fit"] = (
            senses.fit[a],
            senses.fit[b],
        )
        features["wordnet_sisters"] = np.sqrt(shared(senses.parents, a, b, Combine.PRODUCT))
        features["wordnet_backwards"] = np.sqrt(cells(known["wordnet_above"], b, a))
        features["wordnet_swapped"] = (swaps > 0) * np.sqrt(
            cells(known["wordnet_above"], head[a], head[b])
        )
    order = np.argsort(-classes.weight, kind="stable")
    first = np.append(order, -1)[_place(classes.a[order], classes.b[order], a, b, size)]
    return BroaderCandidates(a, b, kind, features, match, found, like, direct, head, classes, first)


def _from_wordnet(senses: WordSenses, head: np.ndarray) -> dict[str, sparse.csr_array]:
    """Matrices of words by words."""
    above = sum(senses.above[1:], senses.above[0])
    has_head = sparse.diags_array((head != np.arange(len(head))).astype(np.float32))
    return {
        "wordnet_above": above,
        "wordnet_parent": senses.above[0],
        "wordnet_same": senses.same,
        "wordnet_above_head": sparse.csr_array(has_head @ above[head]),
    }


def _families(corpus: Corpus) -> sparse.csr_array:
    """Words by the name that they start with: git-log and git rebase; pg_dump and pg_ctl."""
    groups, specificity = defaultdict(list), corpus.term_features[:, FEATURES.index("specificity")]
    for word, text in enumerate(corpus.vocabulary.texts):
        if start := _FAMILY.match(text):
            name, is_code = start[1], start[2] in "_."
            first = corpus.numbers.get(name, -1)
            is_program = first >= 0 and specificity[first] >= SPECIFIC
            if is_code or name.isupper() or is_program:
                groups[name, is_code].append(word)
    large = [own for own in groups.values() if len(own) >= LEAST_FAMILY]
    places = np.array([(word, n) for n, own in enumerate(large) for word in own], int).reshape(
        -1, 2
    )
    return sparse.csr_array((np.ones(len(places)), tuple(places.T)), (corpus.size, len(large) + 1))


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
    corpus, topics = inputs.corpus, inputs.space.topics
    lengths = np.array([len(key) for key in corpus.vocabulary.keys])
    known, pairs = heads.modifier >= 0, list(zip(heads.a.tolist(), heads.b.tolist(), strict=True))
    firsts = np.array([parts[0] if parts else -1 for parts in corpus.vocabulary.parts])[heads.a]
    traits = {name: corpus.term_features[:, FEATURES.index(name)] for name in _FIRST_TRAITS}
    columns = {
        "linked": heads.form == HeadForm.LINKED,
        "gapped": heads.form == HeadForm.GAPPED,
        "shorter_head": heads.rank > 0,
        "denied": np.array([broader_heads.denied(corpus, a, b) for a, b in pairs], bool),
        "doubtful": np.array([broader_heads.doubtful(corpus, a, b) for a, b in pairs], bool),
        "first_is_verb": (firsts >= 0) & (corpus.pos[firsts] == PartOfSpeech.VERB),
        **{f"first_{name}": (firsts >= 0) * values[firsts] for name, values in traits.items()},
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
    encoder: Encoded,
    a: np.ndarray,
    b: np.ndarray,
    modifier: np.ndarray,
    direct: sparse.csr_array,
) -> dict[str, np.ndarray]:
    vectors = encoder.vectors
    cosine, members = encoder.closeness(a, b), direct.T @ vectors
    members /= np.maximum(np.linalg.norm(members, axis=1, keepdims=True), 1e-6)
    words, known = np.arange(len(vectors)), modifier >= 0
    to_modifier = np.zeros(len(a))
    to_modifier[known] = encoder.closeness(a[known], modifier[known])
    typical = np.einsum("ij,ij->i", vectors, members)
    return {
        "encoder": cosine,
        "encoder_behind": _behind(a, cosine, len(words)),
        "encoder_modifier": to_modifier,
        "encoder_broader_typical": typical[b],
        "encoder_narrower_typical": typical[a],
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
