"""Say why a broader term is proposed."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.relations.broader import hearst
from kg_thesaurus.relations.broader.features import CLOSED, OPEN, STATED, BroaderCandidates
from kg_thesaurus.relations.broader.structure import SOURCES

_CLASSED = {
    "defined": "its definition names that class",
    "pointed": "the text about it starts with “This {broader}”",
    "opened": "the text about it starts with that class",
    "labelled": "the text labels it with “{broader}”",
    "headed": "its heading is under that one",
    "listed_under": "it is listed under that heading",
}


def reasons(
    corpus: Corpus, found: BroaderCandidates, rows: np.ndarray
) -> Iterator[tuple[str, int]]:
    """For each of these candidates: the reason, and a sentence that shows it or -1."""
    texts, cues = corpus.vocabulary.texts, hearst.patterns(corpus)
    above, head = _lists(found.direct.indptr, found.direct.indices), found.head.tolist()
    words = np.repeat(np.arange(len(texts)), np.diff(found.like.indptr))
    like = _lists(found.like.indptr, found.like.indices[np.lexsort((-found.like.data, words))])

    def inference(a: int, b: int, kind: int, swapped: float, like_head: float) -> str:
        if kind == STATED:
            for word in above[a]:
                if word != b and b in (head[word], head[head[word]]):
                    return f"the text puts “{texts[a]}” under “{texts[word]}”"
        if head[a] != a and b in above[head[a]]:
            return f"its head, “{texts[head[a]]}”, seems a kind of “{texts[b]}”"
        if peers := [f"“{texts[peer]}”" for peer in like[a] if b in above[peer]][:2]:
            return f"it is used like {' and '.join(peers)}, under “{texts[b]}”"
        if swapped:
            return f"they differ in their heads, and “{texts[head[b]]}” seems the more general"
        if like_head:
            return f"its head is used like “{texts[b]}”"
        return f"“{texts[b]}” is close to it in meaning, and seems more general"

    match, classed = found.match[rows], found.classed[rows]
    patterns = np.append(found.matches.pattern, -1)[match]
    sources = np.append(found.classes.source, -1)[classed]
    sentences = np.append(found.matches.sentence, -1)[match]
    sentences = np.where(match >= 0, sentences, np.append(found.classes.sentence, -1)[classed])
    nothing = np.zeros(len(found.a))
    names = ("gapped", "wordnet_above", "swapped_head", "like_head")
    own = (found.a, found.b, found.kind, *(found.features.get(name, nothing) for name in names))
    columns = [
        c.tolist() for c in (patterns, sources, sentences, *(column[rows] for column in own))
    ]
    for pattern, source, sentence, a, b, kind, gapped, known, *hints in zip(*columns, strict=True):
        said = []
        if kind in (OPEN, CLOSED):
            form = "adds a word to" if gapped else "ends in" if kind == CLOSED else "has the head"
            said.append(f"“{texts[a]}” {form} “{texts[b]}”")
        if known:
            said.append("WordNet has it as a kind of that")
        if source >= 0:
            said.append(_CLASSED[SOURCES[source]].format(narrower=texts[a], broader=texts[b]))
        if pattern >= 0:
            said.append(f"the text has “{cues[pattern].quote(texts[a], texts[b])}”")
        yield "; ".join(said) or inference(a, b, kind, *hints), sentence


def _lists(starts: np.ndarray, columns: np.ndarray) -> list[list[int]]:
    flat = columns.tolist()
    return [flat[low:high] for low, high in pairwise(starts.tolist())]
