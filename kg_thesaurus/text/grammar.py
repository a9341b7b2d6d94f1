"""What a language says about how words combine: in phrases, compounds, patterns and names."""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping, Sequence
from enum import Enum, IntEnum, auto
from functools import cache
from types import MappingProxyType, ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import numpy as np

    from kg_thesaurus._runtime.workers import Workers

FAMILIES = ("examples", "members", "likeness", "others", "is_a", "apposition")
SHORTEST_HEAD = 3  # characters, in a closed compound
UNKNOWN_PART = "?"  # stands for a part of a term that is not itself a word


class WordClass(Enum):
    """A list of words that shared code looks for. They are keys, unless a comment says written."""

    ALSO_NOUN = auto()  # function words that may be nouns: well
    LIGHT_VERB = auto()  # makes a verb of the noun before it: 為る
    TITLE = auto()  # stands before a person's name: mr
    GIVEN_NAME = auto()  # written: Mary
    VAGUE = auto()  # written. Picks a thing out, and does not name a kind of it: previous
    EMPTY_NOUN = auto()  # a noun of sort, amount, place or time, which names no class: kind
    TIME = auto()  # a day, a month or a span of time: year
    DENYING = auto()  # a modifier after which the head no longer holds, or that only points: fake
    AFTER_HEAD = auto()  # written. Follows the head of a term: the "of" in loss of weight
    BETWEEN_HEADS = auto()  # written. Shows that a term has no single head: versus
    GENITIVE = auto()  # joined keys that a rephrasing drops: the "ofthe" in cancer of the lung
    ARTICLE = auto()
    COPULA = auto()  # is
    POINTER = auto()  # this
    # In the noun phrases and lists around a Hearst pattern:
    OPENER = auto()  # an article or a quotation mark
    COMMA = auto()
    CONJUNCTION = auto()
    LINK = auto()  # a preposition, which may tie the phrase to another
    TOPIC = auto()  # follows the topic of a sentence
    # In pair patterns, where the name of a class stands for its words:
    SKIPPED = auto()  # ignored wherever it stands
    AND = auto()
    OR = auto()
    SEPARATOR = auto()  # between the items of a list
    LIST_END = auto()  # next to the last item


class Shape(IntEnum):
    """Where the two sides of a pattern stand."""

    LIST_AFTER = 0  # B such as A, A and A
    LIST_BEFORE = 1  # A, A and other B
    STATEMENT = 2  # A is a B
    DEFINITION = 3  # A とは … B
    TOPIC = 4  # A は … B の一種


class HearstPattern(NamedTuple):
    """A cue between a narrower and a broader term."""

    shown: str  # in a reason. For Shape.TOPIC, a template with {narrower} and {broader}
    cue: str  # the keys of its tokens, with | between alternatives
    shape: Shape
    family: str  # one of FAMILIES; each has a fitted weight

    def quote(self, narrower: str, broader: str) -> str:
        """The pattern with these two terms in it."""
        if self.shape == Shape.TOPIC:
            return self.shown.format(narrower=narrower, broader=broader)
        if self.shape == Shape.LIST_AFTER:
            return f"{broader} {self.shown} … {narrower}"
        return f"{narrower} … {self.shown} {broader}"


class HeadForm(IntEnum):
    """How a term holds its head."""

    OPEN = 0  # blood pressure
    LINKED = 1  # loss of weight
    GAPPED = 2  # acute renal failure, under acute failure
    CLOSED = 3  # adenocarcinoma


HeadSplit = tuple[str, HeadForm, str]  # a head's key, its form, and its modifier's key


_VAGUE_CLASSES = (WordClass.EMPTY_NOUN, WordClass.TIME, WordClass.VAGUE)


class Traits(NamedTuple):
    """Features of termhood that a word has whatever the corpus."""

    is_vague: bool = False  # it names a time, an amount or a sort: last year, 今まで
    is_loan: bool = False  # its script marks it as borrowed, as many technical words are
    is_light: bool = False  # a noun that mostly serves as a verb or an adjective: 紹介, 便利
    is_colloquial: bool = False  # it is written as everyday words are: おなじみ


class Cue(NamedTuple):
    """The wording by which a sentence seems to define something."""

    phrases: list[str]  # what that may be, the likeliest first. Only a noun phrase will do
    chance: float  # that the sentence does define it
    is_title: bool = False  # its capitals show where the phrase starts and ends
    others: Sequence[str] = ()  # if it gives another name and no definition: what that may be


class Grammar:
    """A language's rules. The defaults know no words, and put the head of a compound last."""

    unspaced = False  # written without spaces. Relations have their own weights for such words
    word_classes: Mapping[WordClass, str] = MappingProxyType({})  # each as words between spaces
    hearst_patterns: Sequence[HearstPattern] = ()
    pair_patterns: Mapping[str, Sequence[str]] = MappingProxyType({})  # see synonyms/patterns.py
    spelling_rules: Sequence[tuple[str, str]] = ()  # `re.sub` pairs: one spelling to the other
    synonym_source = ""  # what `synonym_groups` reads, as a reason names it
    abbreviations: ModuleType  # with CUES, in_brackets(sentence) and stated(sentence)
    definitions: ModuleType  # with cues(sentence), which yields each Cue, and POINTS_BACK
    other_names: ModuleType  # with cues(sentence) and under(term, sentence)

    def tag(
        self,
        written: Sequence[str],
        tokens: np.ndarray,
        sentences: np.ndarray,
        wanted: np.ndarray,
        workers: Workers,
    ) -> np.ndarray:
        """The int8 `Tag` of each token, at least of the `wanted` types. See `has_tagger`."""
        raise NotImplementedError

    def load_parser(self) -> Any:
        """The spaCy pipeline that parses the language."""
        raise NotImplementedError

    def heads(self, key: str, parts: list[str], known: Container[str]) -> Iterator[HeadSplit]:
        """The possible heads of a term, the longest first. `known` has the keys of all words."""
        for i in range(1, len(parts)):
            yield "".join(parts[i:]), HeadForm.OPEN, parts[i - 1]
        for i in range(1, len(parts) - 1):
            yield "".join(parts[:i] + parts[i + 1 :]), HeadForm.GAPPED, parts[i]

    def doubts_head(self, text: str, parts: list[int | None], *, head_has_sign: bool) -> bool:
        """Whether a compound may be a clause, a command or a title, and no kind of its head.

        `parts` has the part of speech of each part, or None for one that is no word. By default a
        term is in doubt if it starts or ends with such a part, as 掲示板上 does.
        """
        return bool(parts) and None in (parts[0], parts[-1])

    def opposites(self, key: str) -> tuple[list[str], list[str]]:
        """The keys that this one negates (stable, for unstable), and those of opposite affix."""
        return [], []

    def rephrases(self, long: str, short: str) -> bool:
        """Whether two terms in lower case are like "cancer of the lung" and "lung cancer"."""
        return False

    def traits(self, text: str) -> Traits:
        """What its spelling and the dictionary say about a word as a term."""
        first, last = (words := text.lower().split())[0], words[-1]
        empty, time, vague = (words_of((self,), own) for own in _VAGUE_CLASSES)
        is_time = last in time and (len(words) == 1 or first in vague)
        return Traits(is_vague=is_time or (len(words) == 1 and last in empty))

    def names_a_person(self, text: str) -> bool:
        """Whether a dictionary takes this name for a person's."""
        return False

    def synonym_groups(self, text: str) -> frozenset[int]:
        """The numbers of the word's groups in a dictionary of synonyms."""
        return frozenset()


@cache
def words_of(grammars: tuple[Grammar, ...], kind: WordClass) -> frozenset[str]:
    """The words of one class in any of these grammars."""
    return frozenset(word for own in grammars for word in own.word_classes.get(kind, "").split())
