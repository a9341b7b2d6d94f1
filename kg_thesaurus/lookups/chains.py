"""The strongest chain between two words: the one with the highest product of scores."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

LONGEST = 12  # steps
Neighbours = Callable[[list[str]], Mapping[str, Sequence[tuple[str, float]]]]


class Chain(NamedTuple):
    """Words in order, the score of each step, and the product of those."""

    words: tuple[str, ...]
    scores: tuple[float, ...] = ()
    strength: float = 1.0


def strongest(neighbours: Neighbours, word: str, other: str) -> Chain | None:
    """The best chain of up to LONGEST steps, searched from both ends at once.

    No score is above 1. So a better chain than the best so far has a step with, on each side of
    it, a part stronger than the square root of that best. Only such parts are followed.
    """
    edges: dict[str, Sequence[tuple[str, float]]] = {}
    # From each end, the chains to each word. A longer one is kept only if it is stronger.
    reached = [{end: [Chain((end,))]} for end in (word, other)]
    fronts = [[Chain((end,))] for end in (word, other)]
    best = Chain((), (), 0.0)
    for side in (0, 1) * LONGEST:
        front = [chain for chain in fronts[side] if chain.strength**2 >= best.strength]
        if not front and not best.words:
            break
        if missing := sorted({chain.words[-1] for chain in front} - edges.keys()):
            edges.update(neighbours(missing))
        longer: dict[str, Chain] = {}
        for chain in front:
            for end, score in edges.get(chain.words[-1], ()):
                rival = longer.get(end) or reached[side].get(end, [None])[-1]
                if (strength := chain.strength * score) > (rival.strength if rival else 0):
                    longer[end] = Chain((*chain.words, end), (*chain.scores, score), strength)
        for end, chain in sorted(longer.items()):
            reached[side].setdefault(end, []).append(chain)
            for rest in reached[1 - side].get(end, ()):
                joined = _joined(*((rest, chain) if side else (chain, rest)))
                if len(joined.scores) <= LONGEST and joined.strength > best.strength * (1 + 1e-12):
                    best = joined
        fronts[side] = [longer[end] for end in sorted(longer)]
    return best if best.words else None


def _joined(a: Chain, b: Chain) -> Chain:
    return Chain(a.words + b.words[-2::-1], a.scores + b.scores[::-1], a.strength * b.strength)
