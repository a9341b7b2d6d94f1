"""Each word's profile: the contexts in which it is found more often than chance (PPMI)."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from kg_thesaurus._runtime.compiled import kernel
from kg_thesaurus._runtime.loops import AHEAD, LINE, prefetch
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
    profiles, nearby, frames = _profiles(uses, text, cues, low, high, surprise.astype(np.float32))
    return (
        sparse.csr_array(profiles, (high - low, TOPIC * len(text.counts))),
        sparse.csr_array(nearby, (high - low, min(text.size, TOPIC_WORDS))),
        frames,
    )


@kernel
def _profiles(
    uses: Uses, text: Text, cues: Cues, low: int, high: int, surprise: np.ndarray
) -> tuple[Any, ...]:
    """The words' profiles and topic rows as CSR (data, indices, indptr), and their frame counts.

    `surprise` is −log p(context), with shape (2, tokens): among all tokens, and among words.
    """
    starts, positions, within = occurrences(uses, low, high, uses.widths)
    firsts, places, sentences = occurrences(text, low, high)
    width = len(text.counts)
    # The counts of one word's contexts, the tokens met in each slot, and how many those are.
    counts = np.zeros((len(SLOTS), width), np.float32)
    seen = (counts, np.empty((len(SLOTS), width + 1), np.uint32), np.zeros(len(SLOTS), np.uint64))
    profiles = _room(high - low, VIEW_KEPT[:-1].sum(), 20 * len(positions) + 2 * len(places))
    nearby = _room(high - low, VIEW_KEPT[-1], 10 * len(positions))
    frames = np.zeros((high - low, 2, FRAMES + 1), np.float32)
    for row in range(high - low):
        span = slice(starts[row], min(starts[row + 1], starts[row] + MOST_OCCURRENCES))
        _count(uses, cues, positions[span], within[span], seen, frames[row])
        _copy_topics(seen)
        span = slice(firsts[row], min(firsts[row + 1], firsts[row] + MOST_OCCURRENCES))
        _count_coordinated(text, cues.flags, places[span], sentences[span], seen)
        for _, _, ends in (profiles, nearby):
            ends[row + 1] = ends[row]
        for view in range(len(VIEW_KEPT)):
            values, columns, ends = nearby if VIEW_STARTS[view] == TOPIC else profiles
            filled = ends[row + 1]
            ends[row + 1] += _weigh(seen, view, surprise, columns[filled:], values[filled:])
    return profiles, nearby, frames


@kernel
def _room(rows: int, longest: int, most: int) -> tuple[np.ndarray, ...]:
    """An empty CSR matrix for rows of up to `longest` items, and up to `most` in all."""
    items = min(rows * longest, most) + 1
    return np.empty(items, np.float32), np.empty(items, np.int32), np.zeros(rows + 1, np.int32)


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
    adjacent, near = np.empty(3, np.uint32), np.empty(len(WINDOW), np.uint32)

    def see(slot: int, token: int, weight: float) -> None:
        touched[slot, sizes[slot]] = token
        sizes[slot] += np.uint64(counts[slot, token] == 0)
        counts[slot, token] += weight

    for k in range(len(positions)):
        if k + AHEAD < len(positions):
            prefetch(tokens, positions[k + AHEAD] - LINE // 2)
            prefetch(tokens, positions[k + AHEAD] + LINE // 2)
            prefetch(widths, positions[k + AHEAD])
            prefetch(sentences, within[k + AHEAD])
        at = positions[k]
        for side in range(2):
            step, stop = 2 * side - 1, sentences[within[k] + side] - (1 - side)
            # To the right, a term's own tokens come first.
            i, distance, words = at + step, -widths[at] if side and widths[at] > 1 else 0, 0
            # A token that does not count is overwritten by the next, which is quicker than a test.
            while i != stop and words < len(WINDOW):
                token, single = tokens[np.uint64(i)], widths[np.uint64(i)] == 1
                adjacent[min(max(distance, 0), 2)] = near[np.uint64(words)] = token
                words += single & (distance >= 0) & (token < size)
                distance += single
                i += step
            for place in range(min(distance, 2)):
                see(2 * place + side, adjacent[place], 1.0)
            for place in range(words):
                if near[place] != tokens[at]:
                    see(NEAR, near[place], WINDOW[place])
                    if place < 2:
                        see(BEFORE + side, near[place], 1.0 - SECOND_WORD_LOSS * place)
            frames[side, frame_of[adjacent[0]] if distance > 0 else FRAMES] += 1


@kernel
def _copy_topics(seen: tuple[np.ndarray, ...]) -> None:
    """Fill the slot `topic` from `near`."""
    counts, touched, sizes = seen
    topics = np.uint64(0)
    for k in range(sizes[NEAR]):
        touched[TOPIC, topics] = token = touched[NEAR, k]
        counts[TOPIC, token] = counts[NEAR, token]
        topics += np.uint64(token < TOPIC_WORDS)
    sizes[TOPIC] = topics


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
        if k + AHEAD < len(positions):
            prefetch(tokens, positions[k + AHEAD])
            prefetch(sentences, within[k + AHEAD])
        for side in range(2):
            step, stop = 2 * side - 1, sentences[within[k] + side] - (1 - side)
            i, cue = positions[k] + step, 0
            while i != stop and tokens[i] >= text.size and abs(i - positions[k]) < COORDINATION_GAP:
                cue |= flags[tokens[i]]
                i += step
            if i != stop and cue == COORDINATOR and text.size > tokens[i] != tokens[positions[k]]:
                touched[COORDINATION, sizes[COORDINATION]] = tokens[i]
                sizes[COORDINATION] += np.uint64(counts[COORDINATION, tokens[i]] == 0)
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
    n, surprises = np.uint64(0), surprise[min(view, 1)]
    for slot in range(first, last):
        own, tokens = counts[slot], touched[slot, : sizes[slot]]
        total, offset = np.float32(0), slot % TOPIC * len(own)  # topics have their own matrix
        for token in tokens:
            total += own[token]
        for token in tokens:
            count, own[token] = own[token], 0
            pmis[n] = pmi = np.log(count / total) + surprises[token]
            found[n], merits[n] = offset + token, pmi * np.sqrt(count)
            n += np.uint64(pmi > 0)
        sizes[slot] = 0
    most, levels = VIEW_KEPT[view], merits[:n].view(np.int32)  # positive floats sort as their bits
    least = _threshold(levels, most) if n > most else 0
    kept = 0
    for k in range(n):
        columns[kept], values[kept] = found[k], pmis[k]
        kept += levels[k] >= least
        if kept == most:
            break
    norm = 0.0
    for k in range(kept):
        norm += values[k] ** 2
    scale = np.sqrt(VIEW_SHARES[view] / norm) if kept else 0
    for k in range(kept):
        values[k] *= scale
    return kept


@kernel
def _threshold(levels: np.ndarray, most: int) -> int:
    """The lowest of the `most` highest values."""
    level = 0
    for bit in range(30, -1, -1):
        trial, reaching = np.int32(level | 1 << bit), np.int32(0)
        for k in range(len(levels)):
            reaching = np.int32(reaching + (levels[k] >= trial))
        level = int(trial) if reaching >= most else level
        if reaching == most:
            break
    return level
