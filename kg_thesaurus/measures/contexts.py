"""Each word's profile: the contexts in which it is found more often than chance (PPMI)."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from kg_thesaurus._runtime.compiled import kernel
from kg_thesaurus.measures.occurrences import Text, Uses, occurrences

# A context is a token in a slot: column = slot * tokens + token.
SLOTS = (
    *("just before", "just after", "two before", "two after"),  # of any token
    *("before", "after"),  # the two nearest words on each side
    "near",  # the five nearest
    "coordination",  # in "A and B", "A, B" or "AやB"
    "topic",  # `near` again, of frequent words only. Dense vectors are made from this alone
)
BEFORE, NEAR, COORDINATION, TOPIC = map(SLOTS.index, ("before", "near", "coordination", "topic"))
TOPIC_WORDS = 10_000
# Slots are normalised in views, each cut to its best contexts and given a share of the profile.
VIEW_STARTS = np.array([0, BEFORE, NEAR, COORDINATION, TOPIC, len(SLOTS)])
COORDINATION_VIEW = VIEW_STARTS.tolist().index(COORDINATION)
VIEW_KEPT = np.array([200, 200, 150, 50, 600])
VIEW_SHARES = np.array([0.23, 0.33, 0.1, 0.34, 1.0])
WINDOW = np.array([1.0, 1.0, 1.0, 0.6, 0.6])  # the weights of the nearest words, by distance
SECOND_WORD_LOSS = 0.5  # in `before` and `after`, the second word counts this much less
COORDINATION_GAP = 4  # two coordinated words have fewer tokens than this between them
MOST_OCCURRENCES = 20_000  # of one word; more change its profile very little
SMOOTHING = 0.75  # keeps rare contexts from having the highest PMI (Levy, Goldberg and Dagan 2015)
FRAMES = 48  # the classes of adjacent token that make a word's grammatical frame

COORDINATOR, BREAK = 1, 2  # flags: a token such as "and", and one that ends a coordination


class Cues(NamedTuple):
    """The grammatical role of each token of the vocabulary."""

    flags: np.ndarray  # COORDINATOR and BREAK
    frames: np.ndarray  # below FRAMES: a frequent function word, or else its part of speech


def profile_block(uses: Uses, text: Text, cues: Cues, low: int, high: int) -> tuple[Any, ...]:
    """Count and weigh the contexts of the words from `low` up to `high`.

    Contexts are the single tokens around each use, except that whole terms are coordinated.

    Gives three arrays with a row for each word: its profile (sparse, by context), its topic row
    (sparse, by frequent word), and the counts of its frames (2 sides by FRAMES + 1).
    """
    smoothed = np.maximum(uses.counts, 1) ** SMOOTHING
    surprise = np.log([smoothed.sum() / smoothed, smoothed[: text.size].sum() / smoothed])
    starts, columns, values, frames = _profiles(
        uses, text, cues, low, high, surprise.astype(np.float32)
    )
    width = len(text.counts)
    both = sparse.csr_array((values, columns, starts), (high - low, len(SLOTS) * width))
    topics = slice(TOPIC * width, TOPIC * width + min(text.size, TOPIC_WORDS))
    return both[:, : topics.start], both[:, topics], frames


@kernel
def _profiles(
    uses: Uses, text: Text, cues: Cues, low: int, high: int, surprise: np.ndarray
) -> tuple[np.ndarray, ...]:
    """The words' weighted contexts as CSR (indptr, indices, data), and their frame counts.

    `surprise` is −log p(context), with shape (2, tokens): among all tokens, and among words.
    """
    starts, positions, within = occurrences(uses, low, high, uses.widths)
    firsts, places, sentences = occurrences(text, low, high)
    width = len(text.counts)
    # The counts of one word's contexts, the tokens met in each slot, and how many those are.
    counts = np.zeros((len(SLOTS), width), np.float32)
    seen = (counts, np.empty((len(SLOTS), width + 1), np.int32), np.zeros(len(SLOTS), np.int64))
    room = min((high - low) * VIEW_KEPT.sum(), 30 * len(positions))
    columns, values = np.empty(room, np.int32), np.empty(room, np.float32)
    ends = np.zeros(high - low + 1, np.int32)
    frames = np.zeros((high - low, 2, FRAMES + 1), np.float32)
    filled = 0
    for row in range(high - low):
        span = slice(starts[row], min(starts[row + 1], starts[row] + MOST_OCCURRENCES))
        _count(uses, cues, positions[span], within[span], seen, frames[row])
        span = slice(firsts[row], min(firsts[row + 1], firsts[row] + MOST_OCCURRENCES))
        _count_coordinated(text, cues.flags, places[span], sentences[span], seen)
        for view in range(len(VIEW_KEPT)):
            filled += _weigh(seen, view, surprise, columns[filled:], values[filled:])
        ends[row + 1] = filled
    return ends, columns[:filled], values[:filled], frames


@kernel
def _count(
    uses: Uses,
    cues: Cues,
    positions: np.ndarray,
    within: np.ndarray,
    seen: tuple[np.ndarray, ...],
    frames: np.ndarray,
) -> None:
    """Add the contexts around one word's `positions` to `seen`, and its frames to `frames`."""
    tokens, widths, sentences, size = uses.tokens, uses.widths, uses.sentences, uses.size
    counts, touched, sizes = seen
    frame_of = cues.frames

    def see(slot: int, token: int, weight: float) -> None:
        touched[slot, sizes[slot]] = token
        sizes[slot] += counts[slot, token] == 0
        counts[slot, token] += weight

    for k in range(len(positions)):
        at = positions[k]
        for side in range(2):
            step, stop = 2 * side - 1, sentences[within[k] + side] - (1 - side)
            # To the right, a term's own tokens come first.
            i, distance, words = at + step, -widths[at] if side and widths[at] > 1 else 0, 0
            while i != stop and words < len(WINDOW):
                token, single = tokens[i], widths[i] == 1
                i += step
                if not single:
                    continue
                if distance == 0:
                    frames[side, frame_of[token]] += 1
                if 0 <= distance < 2:
                    see(2 * distance + side, token, 1.0)
                if distance >= 0 and token < size:
                    if token != tokens[at]:
                        see(NEAR, token, WINDOW[words])
                        if token < TOPIC_WORDS:
                            see(TOPIC, token, WINDOW[words])
                        if words < 2:
                            see(BEFORE + side, token, 1.0 - SECOND_WORD_LOSS * words)
                    words += 1
                distance += 1
            frames[side, FRAMES] += distance <= 0


@kernel
def _count_coordinated(
    text: Text,
    flags: np.ndarray,
    positions: np.ndarray,
    within: np.ndarray,
    seen: tuple[np.ndarray, ...],
) -> None:
    """Add to `seen` the terms that one word is listed with, as in "A and B"."""
    tokens, sentences = text.tokens, text.sentences
    counts, touched, sizes = seen
    for k in range(len(positions)):
        for side in range(2):
            step, stop = 2 * side - 1, sentences[within[k] + side] - (1 - side)
            i, cue = positions[k] + step, 0
            while i != stop and tokens[i] >= text.size and abs(i - positions[k]) < COORDINATION_GAP:
                cue |= flags[tokens[i]]
                i += step
            if i != stop and cue == COORDINATOR and text.size > tokens[i] != tokens[positions[k]]:
                touched[COORDINATION, sizes[COORDINATION]] = tokens[i]
                sizes[COORDINATION] += counts[COORDINATION, tokens[i]] == 0
                counts[COORDINATION, tokens[i]] += 1


@kernel
def _weigh(
    seen: tuple[np.ndarray, ...],
    view: int,
    surprise: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
) -> int:
    """Write a view's best contexts and their scaled PMI, clear its counts, and say how many."""
    counts, touched, sizes = seen
    first, last = VIEW_STARTS[view], VIEW_STARTS[view + 1]
    found = np.empty(sizes[first:last].sum(), np.int32)
    pmis, merits = np.empty(len(found), np.float32), np.empty(len(found), np.float32)
    n = 0
    for slot in range(first, last):
        total = np.float32(0)
        for k in range(sizes[slot]):
            total += counts[slot, touched[slot, k]]
        for k in range(sizes[slot]):
            token = touched[slot, k]
            count, counts[slot, token] = counts[slot, token], 0
            pmis[n] = np.log(count / total) + surprise[min(view, 1), token]
            found[n], merits[n] = slot * counts.shape[1] + token, pmis[n] * np.sqrt(count)
            n += pmis[n] > 0
        sizes[slot] = 0
    least = _largest(merits[:n].copy(), VIEW_KEPT[view]) if n > VIEW_KEPT[view] else 0
    kept, norm = 0, 0.0
    for k in range(n):
        if merits[k] >= least and kept < VIEW_KEPT[view]:
            columns[kept], values[kept] = found[k], pmis[k]
            norm += pmis[k] ** 2
            kept += 1
    for k in range(kept):
        values[k] *= np.sqrt(VIEW_SHARES[view] / norm)
    return kept


@kernel
def _largest(values: np.ndarray, rank: int) -> float:
    """The value that would be at `rank`, counted from 1, in falling order. Reorders `values`."""
    low, high = 0, len(values) - 1
    while low < high:
        pivot, i, j = values[(low + high) // 2], low, high
        while i <= j:
            while values[i] > pivot:
                i += 1
            while values[j] < pivot:
                j -= 1
            if i <= j:
                values[i], values[j] = values[j], values[i]
                i, j = i + 1, j - 1
        low, high = (i if j < rank - 1 else low), (j if rank - 1 < i else high)
    return values[rank - 1]
