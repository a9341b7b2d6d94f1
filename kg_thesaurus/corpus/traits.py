"""What the measures need to know about a corpus's tokens, as arrays."""

import numpy as np

from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.measures.contexts import BREAK, COORDINATOR, FRAMES, Cues
from kg_thesaurus.measures.space import Lexical
from kg_thesaurus.measures.spelling import spelling_vectors
from kg_thesaurus.measures.topics import fingerprints
from kg_thesaurus.text import languages
from kg_thesaurus.text.normalise import CJK
from kg_thesaurus.text.parts_of_speech import PartOfSpeech


def cues_of(corpus: Corpus) -> Cues:
    """By token: its role in a coordinated list, and its class as a context of other words."""
    flag_of: dict[str, int] = {}
    for language in map(languages.get, (corpus.vocabulary.language, languages.SEGMENTED)):
        flag_of |= dict.fromkeys(language.cues.coordinators, COORDINATOR)
        flag_of |= dict.fromkeys(language.cues.inside_lists, 0)
    flags = np.zeros(len(corpus.pos), np.int8)
    flags[corpus.size :] = [flag_of.get(key, BREAK) for key in corpus.others]
    frames = (FRAMES - len(PartOfSpeech) + corpus.pos).astype(np.int8)
    own = min(FRAMES, len(corpus.others)) - len(PartOfSpeech)
    frames[corpus.size : corpus.size + own] = np.arange(own)
    return Cues(flags, frames)


def lexical_of(corpus: Corpus) -> Lexical:
    """By word: its spelling, fingerprint and count, and whether it is a name or a compound."""
    texts = corpus.vocabulary.texts
    compound = [
        bool(parts) or (len(text) > 3 and bool(CJK.search(text)))
        for text, parts in zip(texts, corpus.vocabulary.parts, strict=True)
    ]
    names = corpus.pos[: corpus.size] == PartOfSpeech.NAME
    bits, counts = fingerprints(corpus.vocabulary.keys), corpus.evidence[: corpus.size]
    return Lexical(
        spelling_vectors(texts),
        bits,
        counts,
        names,
        np.array(compound),
        np.where(names, PartOfSpeech.NOUN, corpus.pos[: corpus.size]),
    )
