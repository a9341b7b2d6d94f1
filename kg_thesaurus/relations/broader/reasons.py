"""Say why a broader term is proposed."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.relations.broader import hearst
from kg_thesaurus.relations.broader.features import CLOSED, OPEN, PATTERN, BroaderCandidates


def reasons(corpus: Corpus, found: BroaderCandidates, rows: np.ndarray) -> Iterator[str]:
    """The reason for each of these candidates."""
    texts, cues = corpus.vocabulary.texts, hearst.patterns(corpus)
    above, head = _lists(found.direct.indptr, found.direct.indices), found.head.tolist()
    words = np.repeat(np.arange(len(texts)), np.diff(found.like.indptr))
    like = _lists(found.like.indptr, found.like.indices[np.lexsort((-found.like.data, words))])

    def inference(a: int, b: int, kind: int, swapped: float, like_head: float) -> str:
        if kind == PATTERN:
            for word in above[a]:
                if word != b and b in (head[word], head[head[word]]):
                    return f"the text puts “{texts[a]}” under “{texts[word]}”"
        if head[a] != a and b in above[head[a]]:
            return f"its head, “{texts[head[a]]}”, seems a kind of “{texts[b]}”"
        if peers := [f"“{texts[peer]}”" for peer in like[a] if b in above[peer]][:2]:
            return f"it is used like {' and '.join(peers)}, under “{texts[b]}” by head or pattern"
        if swapped:
            return f"they differ in their heads, and “{texts[head[b]]}” seems the more general"
        if like_head:
            return f"its head is used like “{texts[b]}”"
        return f"“{texts[b]}” is close to it in meaning, and seems more general"

    patterns = np.append(found.matches.pattern, -1)[found.match]
    features = (found.features[name] for name in ("gapped", "swapped_head", "like_head"))
    columns = (own[rows].tolist() for own in (found.a, found.b, found.kind, patterns, *features))
    for a, b, kind, pattern, gapped, swapped, like_head in zip(*columns, strict=True):
        said = []
        if kind in (OPEN, CLOSED):
            form = "adds a word to" if gapped else "ends in" if kind == CLOSED else "has the head"
            said.append(f"“{texts[a]}” {form} “{texts[b]}”")
        if pattern >= 0:
            said.append(f"the text has “{cues[pattern].quote(texts[a], texts[b])}”")
        yield ", and ".join(said) or inference(a, b, kind, swapped, like_head)


def _lists(starts: np.ndarray, columns: np.ndarray) -> list[list[int]]:
    flat = columns.tolist()
    return [flat[low:high] for low, high in pairwise(starts.tolist())]
