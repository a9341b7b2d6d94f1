"""Hearst's patterns, such as "fruits such as apples and pears", found in a corpus's tokens."""

from enum import IntEnum
from functools import partial
from typing import NamedTuple

import numpy as np

from kg_thesaurus._runtime.compiled import formula, kernel
from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.relations.inputs import Chunk, RelationInputs
from kg_thesaurus.relations.token_patterns import TokenPatterns
from kg_thesaurus.text.parts_of_speech import PartOfSpeech

LONGEST_LIST = 12
LONGEST_DEFINITION = 40  # tokens


class Shape(IntEnum):
    """Where the two sides of a pattern stand."""

    LIST_AFTER = 0  # B such as A, A and A
    LIST_BEFORE = 1  # A, A and other B
    STATEMENT = 2  # A is a B
    DEFINITION = 3  # A とは … B
    TOPIC = 4  # A は … B の一種


class Role(IntEnum):
    """What a token does in a noun phrase or a list."""

    OTHER = 0
    NOUN = 1
    MODIFIER = 2
    OPENER = 3  # an article or a quotation mark
    COMMA = 4
    CONJUNCTION = 5
    LINK = 6  # a preposition, which may tie the phrase to another
    TOPIC = 7


class Pattern(NamedTuple):
    """A cue between a narrower and a broader term."""

    shown: str
    cue: str  # the keys of its tokens, with | between alternatives
    shape: Shape
    family: str

    def quote(self, narrower: str, broader: str) -> str:
        """The pattern with these two terms in it."""
        if self.shape == Shape.TOPIC:
            return f"{narrower} は … {broader} {self.shown}"
        if self.shape == Shape.LIST_AFTER:
            return f"{broader} {self.shown} … {narrower}"
        return f"{narrower} … {self.shown} {broader}"


PATTERNS = (
    Pattern("such as", "such as", Shape.LIST_AFTER, "examples"),
    Pattern("including", "include|including", Shape.LIST_AFTER, "members"),
    Pattern("especially", ", especially|particularly|notably|namely", Shape.LIST_AFTER, "members"),
    Pattern("for example", ",|( for example|instance", Shape.LIST_AFTER, "members"),
    Pattern("e.g.", "e.g.|e.g|eg", Shape.LIST_AFTER, "members"),
    Pattern("like", "like", Shape.LIST_AFTER, "likeness"),
    Pattern("other than", "other than", Shape.LIST_AFTER, "likeness"),
    Pattern("and other", "and|or other", Shape.LIST_BEFORE, "others"),
    Pattern("and other", "and|or|than|like any|many|some|all other", Shape.LIST_BEFORE, "others"),
    Pattern("is a", "is|was a|an", Shape.STATEMENT, "is_a"),
    Pattern("is the most", "is|are|was the most", Shape.STATEMENT, "is_a"),
    Pattern("is one of", "is|was one of the most", Shape.STATEMENT, "is_a"),
    Pattern("is one of", "is|was one of", Shape.STATEMENT, "is_a"),
    Pattern("is a kind of", "is|are a kind|type|form|sort|species of", Shape.STATEMENT, "examples"),
    Pattern("are", "are", Shape.STATEMENT, "likeness"),
    Pattern(", a", ",|( a|an", Shape.STATEMENT, "apposition"),
    Pattern("などの", "など|等 の", Shape.LIST_BEFORE, "examples"),
    Pattern("といった", "と 言う た", Shape.LIST_BEFORE, "examples"),
    Pattern("をはじめとする", "を はじめ|始め と 為る", Shape.LIST_BEFORE, "examples"),
    Pattern("など", "など", Shape.LIST_BEFORE, "members"),
    Pattern("を含む", "を 含む", Shape.LIST_BEFORE, "members"),
    Pattern("のような", "の よう だ", Shape.LIST_BEFORE, "likeness"),
    Pattern("以外の", "以外 の", Shape.LIST_BEFORE, "others"),
    Pattern("という", "と 言う", Shape.STATEMENT, "apposition"),
    Pattern("と呼ばれる", "と 呼ぶ れる", Shape.STATEMENT, "is_a"),
    Pattern("とは", "と は", Shape.DEFINITION, "is_a"),
    Pattern("の一種", "の 一種", Shape.TOPIC, "examples"),
)
FAMILIES = tuple(dict.fromkeys(pattern.family for pattern in PATTERNS))
_ROLES = {
    Role.OPENER: "the a an some many several various certain its their \" ' “ ” 「 」 『 』",
    Role.COMMA: ", ( 、",
    Role.CONJUNCTION: "and or や と 及び ・",
    Role.LINK: "of in for with on to from by at between の",
    Role.TOPIC: "は",
}


class Matches(NamedTuple):
    """Each time that a pattern puts word a under word b."""

    a: np.ndarray
    b: np.ndarray
    pattern: np.ndarray  # its place in PATTERNS
    tied: np.ndarray  # a preposition ties one side to another noun, which may be the one meant
    sentence: np.ndarray


def matches(material: RelationInputs) -> Matches:
    """Every match between two different words, pattern by pattern in the order of the text."""
    corpus = material.corpus
    numbers = corpus.numbers | {key: corpus.size + i for i, key in enumerate(corpus.others)}
    cues = [
        [[numbers[key] for key in slot.split("|") if key in numbers] for slot in each.cue.split()]
        for each in PATTERNS
    ]
    work = partial(_in_stretch, TokenPatterns.of(cues, len(corpus.pos)), _roles(corpus, numbers))
    rows = np.concatenate(list(material.scan(work)))
    rows = rows[np.argsort(rows[:, 2], kind="stable")]
    a, b = rows[:, 0], rows[:, 1]
    return Matches(*rows[(a != b) & (np.maximum(a, b) < corpus.size)].T)


def _in_stretch(cues: TokenPatterns, roles: np.ndarray, stretch: Chunk) -> np.ndarray:
    """A row for each match, with the fields of `Matches`."""
    (numbers, places), text, found = cues.find(stretch), stretch.text, []
    for number, pattern in enumerate(PATTERNS):
        starts, width = places[numbers == number, 0], len(pattern.cue.split())
        rows = _read(text.tokens, text.sentences, roles, starts, width, int(pattern.shape))
        found.append(np.insert(rows, 2, number, axis=1))
    return np.concatenate(found)


def _roles(corpus: Corpus, numbers: dict[str, int]) -> np.ndarray:
    roles = np.zeros(len(corpus.pos), np.int8)
    roles[np.isin(corpus.pos, [PartOfSpeech.NOUN, PartOfSpeech.NAME, PartOfSpeech.SUFFIX])] = (
        Role.NOUN
    )
    roles[np.isin(corpus.pos, [PartOfSpeech.ADJECTIVE, PartOfSpeech.PREFIX])] = Role.MODIFIER
    for role, keys in _ROLES.items():
        roles[[numbers[key] for key in keys.split() if key in numbers]] = role
    return roles


@formula
def _after(line: np.ndarray, i: int) -> tuple[int, int]:
    """The place of the head of the noun phrase that starts at i, or -1, and the next place."""
    head = -1
    while i < len(line) and line[i] == Role.OPENER:
        i += 1
    while i < len(line) and (line[i] == Role.NOUN or line[i] == Role.MODIFIER):
        head, i = (i if line[i] == Role.NOUN else -1), i + 1
    while i < len(line) and line[i] == Role.OPENER:
        i += 1
    return head, i


@formula
def _before(line: np.ndarray, i: int) -> tuple[int, int]:
    """The place of the head of the noun phrase that ends at i, or -1, and the place before it."""
    while i >= 0 and (line[i] == Role.OPENER or line[i] == Role.COMMA):
        i -= 1
    head = i if i >= 0 and line[i] == Role.NOUN else -1
    while i >= 0 and Role.NOUN <= line[i] <= Role.OPENER:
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
        right, after = _after(line, cue + width + _has(line, cue + width, Role.COMMA))
        narrower, broader, place = left, right, before
        if shape == Shape.LIST_AFTER:
            narrower, broader, place = right, left, after
        elif shape == Shape.DEFINITION:
            nouns = np.flatnonzero(line[cue + width :] == Role.NOUN.value)
            ends = len(nouns) > 0 and cue + width + nouns[-1] >= len(line) - 4
            broader = cue + width + nouns[-1] if ends and before < 0 else -1
        elif shape == Shape.TOPIC:
            topics = np.flatnonzero(line[:cue] == Role.TOPIC.value)
            narrower, broader = _before(line, topics[-1] - 1)[0] if len(topics) else -1, left
        last = False
        for _ in range(LONGEST_LIST):
            if narrower < 0 or broader < 0:
                break
            tied = _has(line, place, Role.LINK)
            tied |= shape == Shape.LIST_AFTER and _has(line, before, Role.LINK)
            rows[n, 0], rows[n, 1], rows[n, 2], rows[n, 3] = (
                words[narrower],
                words[broader],
                tied,
                s,
            )
            n += 1
            comma = _has(line, place, Role.COMMA)
            if shape == Shape.LIST_AFTER and not last:
                last = _has(line, place + comma, Role.CONJUNCTION)
                narrower, place = _after(line, place + comma + last) if comma or last else (-1, 0)
            elif shape == Shape.LIST_BEFORE and (comma or _has(line, place, Role.CONJUNCTION)):
                narrower, place = _before(line, place - 1)
            else:
                break
    return rows[:n]
