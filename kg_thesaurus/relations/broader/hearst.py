"""Hearst's patterns, such as "fruits such as apples and pears", found in a corpus's tokens."""

from enum import IntEnum
from functools import partial
from typing import NamedTuple

import numpy as np

from kg_thesaurus._runtime.compiled import formula, kernel
from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.relations.inputs import Chunk, RelationInputs
from kg_thesaurus.relations.token_patterns import TokenPatterns
from kg_thesaurus.text.grammar import HearstPattern, Shape, WordClass
from kg_thesaurus.text.parts_of_speech import PartOfSpeech

LONGEST_LIST = 12
LONGEST_DEFINITION = 40  # tokens


class ListRole(IntEnum):
    """What a token does in a noun phrase or a list."""

    OTHER = 0
    NOUN = 1
    MODIFIER = 2
    OPENER = 3  # from here on, each is the WordClass of the same name
    COMMA = 4
    CONJUNCTION = 5
    LINK = 6
    TOPIC = 7


class HearstMatches(NamedTuple):
    """Each time that a pattern puts word a under word b."""

    a: np.ndarray
    b: np.ndarray
    pattern: np.ndarray  # its place in `patterns`
    tied: np.ndarray  # a preposition ties one side to another noun, which may be the one meant
    sentence: np.ndarray


def patterns(corpus: Corpus) -> list[HearstPattern]:
    """The patterns of the corpus's languages."""
    return [pattern for grammar in corpus.grammars for pattern in grammar.hearst_patterns]


def matches(inputs: RelationInputs) -> HearstMatches:
    """Every match between two different words, pattern by pattern in the order of the text."""
    corpus, own = inputs.corpus, patterns(inputs.corpus)
    numbers = corpus.numbers | {key: corpus.size + i for i, key in enumerate(corpus.others)}
    cues = [
        [[numbers[key] for key in slot.split("|") if key in numbers] for slot in each.cue.split()]
        for each in own
    ]
    work = partial(_in_chunk, own, TokenPatterns.of(cues, len(corpus.pos)), _roles(corpus))
    rows = np.concatenate(list(inputs.scan(work)))
    rows = rows[np.argsort(rows[:, 2], kind="stable")]
    a, b = rows[:, 0], rows[:, 1]
    return HearstMatches(*rows[(a != b) & (np.maximum(a, b) < corpus.size)].T)


def _in_chunk(
    own: list[HearstPattern], cues: TokenPatterns, roles: np.ndarray, chunk: Chunk
) -> np.ndarray:
    """A row for each match, with the fields of `HearstMatches`."""
    (numbers, places), text, found = cues.find(chunk), chunk.text, []
    for number, pattern in enumerate(own):
        starts, width = places[numbers == number, 0], len(pattern.cue.split())
        rows = _read(text.tokens, text.sentences, roles, starts, width, int(pattern.shape))
        found.append(np.insert(rows, 2, number, axis=1))
    return np.concatenate(found)


def _roles(corpus: Corpus) -> np.ndarray:
    roles = np.zeros(len(corpus.pos), np.int8)
    nouns = [PartOfSpeech.NOUN, PartOfSpeech.NAME, PartOfSpeech.SUFFIX]
    roles[np.isin(corpus.pos, nouns)] = ListRole.NOUN
    roles[np.isin(corpus.pos, [PartOfSpeech.ADJECTIVE, PartOfSpeech.PREFIX])] = ListRole.MODIFIER
    for role in list(ListRole)[ListRole.OPENER :]:
        roles[corpus.tokens_of(WordClass[role.name])] = role
    return roles


@formula
def _after(line: np.ndarray, i: int) -> tuple[int, int]:
    """The place of the head of the noun phrase that starts at i, or -1, and the next place."""
    head = -1
    while i < len(line) and line[i] == ListRole.OPENER:
        i += 1
    while i < len(line) and (line[i] == ListRole.NOUN or line[i] == ListRole.MODIFIER):
        head, i = (i if line[i] == ListRole.NOUN else -1), i + 1
    while i < len(line) and line[i] == ListRole.OPENER:
        i += 1
    return head, i


@formula
def _before(line: np.ndarray, i: int) -> tuple[int, int]:
    """The place of the head of the noun phrase that ends at i, or -1, and the place before it."""
    while i >= 0 and (line[i] == ListRole.OPENER or line[i] == ListRole.COMMA):
        i -= 1
    head = i if i >= 0 and line[i] == ListRole.NOUN else -1
    while i >= 0 and ListRole.NOUN <= line[i] <= ListRole.OPENER:
        i -= 1
    return head, i


@formula
def _has(line: np.ndarray, i: int, role: int) -> bool:
    return 0 <= i < len(line) and line[i] == role


@kernel
def _read(
    tokens: np.ndarray,
    sentences: np.ndarray,
    roles: np.ndarray,
    starts: np.ndarray,
    width: int,
    shape: int,
) -> np.ndarray:
    """Rows of (narrower, broader, tied, sentence) around the cues that begin at `starts`."""
    rows, n = np.empty((len(starts) * LONGEST_LIST, 4), np.int64), 0
    for start in starts:
        s = np.searchsorted(sentences, start, "right") - 1
        low = max(sentences[s], start - LONGEST_DEFINITION)
        words = tokens[low : min(sentences[s + 1], start + LONGEST_DEFINITION)]
        line, cue = roles[words], start - low
        left, before = _before(line, cue - 1)
        right, after = _after(line, cue + width + _has(line, cue + width, ListRole.COMMA))
        narrower, broader, place = left, right, before
        if shape == Shape.LIST_AFTER:
            narrower, broader, place = right, left, after
        elif shape == Shape.DEFINITION:
            nouns = np.flatnonzero(line[cue + width :] == ListRole.NOUN.value)
            ends = len(nouns) > 0 and cue + width + nouns[-1] >= len(line) - 4
            broader = cue + width + nouns[-1] if ends and before < 0 else -1
        elif shape == Shape.TOPIC:
            topics = np.flatnonzero(line[:cue] == ListRole.TOPIC.value)
            narrower, broader = _before(line, topics[-1] - 1)[0] if len(topics) else -1, left
        last = False
        for _ in range(LONGEST_LIST):
            if narrower < 0 or broader < 0:
                break
            tied = _has(line, place, ListRole.LINK)
            tied |= shape == Shape.LIST_AFTER and _has(line, before, ListRole.LINK)
            rows[n, 0], rows[n, 1] = words[narrower], words[broader]
            rows[n, 2], rows[n, 3] = tied, s
            n += 1
            comma = _has(line, place, ListRole.COMMA)
            if shape == Shape.LIST_AFTER and not last:
                last = _has(line, place + comma, ListRole.CONJUNCTION)
                narrower, place = _after(line, place + comma + last) if comma or last else (-1, 0)
            elif shape == Shape.LIST_BEFORE and (comma or _has(line, place, ListRole.CONJUNCTION)):
                narrower, place = _before(line, place - 1)
            else:
                break
    return rows[:n]
