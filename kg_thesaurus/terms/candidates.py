"""Find multi-word terms: noun phrases, names and unspaced compounds, also inside longer ones.

Each token has a role, from its part of speech there. A candidate is a run of modifiers and nouns
that ends in a noun. It is a term if it is frequent, and if it ends and begins a phrase often enough
not to be a fragment of one.
"""

from enum import IntEnum
from functools import partial
from typing import NamedTuple

import numpy as np

from kg_thesaurus._runtime.compiled import kernel
from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.text.tallies import grouped, tally

LONGEST = 6  # tokens
SAMPLE = 30_000_000  # tokens. Documents are in the order of their hashes, so this is a fair sample
LEAST_ENDING = 0.1  # the share of its uses in which a term is the end of its noun phrase
LEAST_WHOLE = 0.25  # for a compound or a name: the share in which it is the whole phrase
OFTEN = 10  # with so many uses, a term that opens with an adjective may always follow another
_PRIME = np.uint64(0x9E3779B97F4A7C15)


class Role(IntEnum):
    """What a token can be in a term."""

    NOUN = 0
    NAME = 1
    SUFFIX = 2  # ends a term, but does not begin one
    MODIFIER = 3  # begins a term, but does not end one: an adjective or a prefix
    LINK = 4  # "of" or ・, once between two nouns
    NUMERAL = 5  # in no term; but an unspaced noun after it is its counter, as in 3月
    NONE = 6


class Phrases(NamedTuple):
    """Runs of entries, with a column of counts for each way in which they are used."""

    patterns: list[tuple[int, ...]]
    tagged: np.ndarray  # as a noun phrase or part of one
    opening: np.ndarray  # at its start
    ending: np.ndarray  # at its end
    whole: np.ndarray  # both
    named: np.ndarray  # with every part a name
    linked: np.ndarray  # with a link inside


def find_candidates(
    entries: np.ndarray,
    roles: np.ndarray,
    sentences: np.ndarray,
    compounding: np.ndarray,
    least: int,
    workers: Workers,
) -> Phrases:
    """The runs that are seen `least` times and are no fragments.

    `entries` and `roles` are by token. `compounding` marks the entries of a language that writes a
    compound as one run of nouns, where a part of that run is seldom a term.
    """
    sentences = sentences[: np.searchsorted(sentences, SAMPLE) + 1]
    frequent = tally(entries[: sentences[-1]], len(compounding)) >= least
    patterns: list[tuple[int, ...]] = []
    columns = [np.empty((0, 6), np.int64)]
    runs = workers.spans(lambda span: _runs(entries, roles, span, frequent, compounding), sentences)
    lengths = range(2, LONGEST + 1)
    for length, starts, counts in workers.threads(partial(_counted, runs, least), lengths):
        parts = entries[starts[:, None] + np.arange(length)]
        tagged, opening, ending, whole, named, _ = counts.T
        strict = compounding[parts].any(axis=1) | (2 * named > tagged)
        good = np.where(strict, whole >= LEAST_WHOLE * tagged, ending >= LEAST_ENDING * tagged)
        adjectival = (roles[starts] == Role.MODIFIER) & (tagged >= OFTEN)  # biliary cirrhosis
        good &= ((opening > 0) | adjectival) & (parts[:, :-1] != parts[:, 1:]).all(axis=1)
        patterns += map(tuple, parts[good].tolist())
        columns.append(counts[good])
    return Phrases(patterns, *np.concatenate(columns).T)


def _counted(
    runs: list[tuple[np.ndarray, ...]], least: int, length: int
) -> tuple[int, np.ndarray, np.ndarray]:
    """The length, where the first use of each frequent run of it starts, and the run's counts."""
    own = [np.flatnonzero(part[1] == length) for part in runs]
    starts, codes, flags = (
        np.concatenate([part[column][rows] for part, rows in zip(runs, own, strict=True)])
        for column in (0, 2, 3)
    )
    first, groups = grouped(codes)
    kept = tally(groups, len(first)) >= least
    uses = kept[groups]
    groups, flags = (np.cumsum(kept) - 1)[groups[uses]], flags[uses]
    ways = [np.bincount(groups, flags >> bit & 1) for bit in range(5)]
    return length, starts[first[kept]], np.column_stack([np.bincount(groups), *ways]).astype(int)


@kernel
def _runs(
    entries: np.ndarray,
    roles: np.ndarray,
    sentences: np.ndarray,
    frequent: np.ndarray,
    compounding: np.ndarray,
) -> tuple[np.ndarray, ...]:
    """Every run that could be a term: its start, its length, a hash, and a bit for each way."""
    room = 0
    starts, lengths = np.empty(room, np.int64), np.empty(room, np.int8)
    codes, flags = np.empty(room, np.uint64), np.empty(room, np.int8)
    for _ in range(2):  # the first pass only counts
        starts, lengths = np.empty(room, np.int64), np.empty(room, np.int8)
        codes, flags = np.empty(room, np.uint64), np.empty(room, np.int8)
        room = 0
        for s in range(len(sentences) - 1):
            first, end = sentences[s], sentences[s + 1]
            for i in range(first, end):
                if roles[i] > Role.MODIFIER or roles[i] == Role.SUFFIX or not frequent[entries[i]]:
                    continue
                before = roles[i - 1] if i > first else np.int8(Role.NONE)
                counter = before == Role.NUMERAL and compounding[entries[i]]
                code, named, links = np.uint64(entries[i] + 1), roles[i] == Role.NAME, 0
                for j in range(i + 1, min(end, i + LONGEST)):
                    role = roles[j]
                    links += role == Role.LINK
                    misplaced = links > 1 or (role == Role.LINK and roles[j - 1] > Role.SUFFIX)
                    if role > Role.LINK or misplaced or not frequent[entries[j]]:
                        break
                    code = (code ^ code >> np.uint64(29)) * _PRIME + np.uint64(entries[j] + 1)
                    named &= role == Role.NAME or role == Role.LINK
                    if role > Role.SUFFIX:
                        continue
                    if len(starts):
                        after = roles[j + 1] if j + 1 < end else np.int8(Role.NONE)
                        if named and not compounding[entries[i]]:  # a name ends where names do
                            opening, ending = before != Role.NAME, after != Role.NAME
                        else:
                            opening = before > Role.MODIFIER and not counter
                            ending = after > Role.SUFFIX
                        starts[room], lengths[room], codes[room] = i, j + 1 - i, code
                        flags[room] = (
                            opening + 2 * ending + 4 * (opening and ending) + 8 * named + 16 * links
                        )
                    room += 1
    return starts, lengths, codes, flags
