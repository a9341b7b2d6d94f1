"""English phrases, compounds, affixes and patterns."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from importlib import resources
from typing import TYPE_CHECKING, Any

from kg_thesaurus.errors import KgtError, import_extra
from kg_thesaurus.text.english import abbreviations, definitions, other_names
from kg_thesaurus.text.grammar import (
    SHORTEST_HEAD,
    UNKNOWN_PART,
    Grammar,
    HeadForm,
    HeadSplit,
    HearstPattern,
    Shape,
    WordClass,
)
from kg_thesaurus.text.parts_of_speech import PartOfSpeech, Tag

if TYPE_CHECKING:
    import numpy as np

    from kg_thesaurus._runtime.workers import Workers

PARSER_MODEL = "en_core_web_sm"
_SHORTEST_MODIFIER = 2  # letters, in a closed compound
_SHORTEST_STEM = 4  # after a negating prefix; one less after opposed ones
_NEGATING = ("un", "non", "anti", "dis", "in", "im", "il", "ir", "ab", "de", "mis", "a")
_OPPOSED = """
hyper/hypo pre/post ante/post over/under in/out intra/extra inter/intra micro/macro endo/exo up/down
max/min in/ex im/ex in/de en/de en/dis homo/hetero sub/super sub/supra infra/supra uni/bi uni/multi
mono/poly pro/anti as/de con/di ante/retro tachy/brady fore/back high/low ipsi/contra
"""
_OPPOSED_PAIRS = [pair.split("/") for pair in _OPPOSED.split()]
OPPOSED_PREFIXES = tuple(first for first, _ in _OPPOSED_PAIRS)
_CLASSES = {
    WordClass.ALSO_NOUN: "back can might mine well will",
    WordClass.TITLE: "mr mrs ms dr prof professor sir lord",
    WordClass.GIVEN_NAME: (resources.files(__package__) / "given_names.txt").read_text("utf-8"),
    WordClass.VAGUE: """
new old last next previous first second third multiple additional various different following given
current entire whole certain particular possible available corresponding further existing specified
respective recent similar appropriate main above final initial original actual desired resulting""",
    WordClass.EMPTY_NOUN: """
type kind sort form variety number amount lot couple pair piece bit part portion rest half majority
series range set list thing stuff one way example instance case use lack end side top bottom front
back middle beginning start million billion thousand hundred dozen percent total other matter
presence absence etc percentage proportion extent degree fact today
""",
    WordClass.TIME: """
monday tuesday wednesday thursday friday saturday sunday january february march april may june july
august september october november december day week weekend month year night morning afternoon
""",
    WordClass.DENYING: """
non no not anti pseudo quasi semi fake false former ex mock so-called last next previous following
first second third same other certain various different several whole entire particular given
specified existing single individual corresponding actual
""",
    WordClass.AFTER_HEAD: "of in for on to with by at from",
    WordClass.BETWEEN_HEADS: "and or v v. vs vs. versus",
    WordClass.GENITIVE: "of ofthe ofa",
    WordClass.ARTICLE: "the a an",
    WordClass.COPULA: "is are was were",
    WordClass.POINTER: "this these",
    WordClass.OPENER: "the a an some many several various certain its their \" ' “ ”",
    WordClass.COMMA: ", (",
    WordClass.CONJUNCTION: "and or",
    WordClass.LINK: "of in for with on to from by at between",
    WordClass.SKIPPED: "the a an \" ' “ ”",
    WordClass.AND: "and &",
    WordClass.OR: "or /",
    WordClass.SEPARATOR: ",",
    WordClass.LIST_END: "and or",
}
_HEARST = (
    ("such as", "such as", Shape.LIST_AFTER, "examples"),
    ("including", "include|including", Shape.LIST_AFTER, "members"),
    ("especially", ", especially|particularly|notably|namely", Shape.LIST_AFTER, "members"),
    ("for example", ",|( for example|instance", Shape.LIST_AFTER, "members"),
    ("e.g.", "e.g.|e.g|eg", Shape.LIST_AFTER, "members"),
    ("like", "like", Shape.LIST_AFTER, "likeness"),
    ("other than", "other than", Shape.LIST_AFTER, "likeness"),
    ("called", "call|name", Shape.LIST_AFTER, "apposition"),
    ("and other", "and|or other", Shape.LIST_BEFORE, "others"),
    ("and other", "and|or|than|like any|many|some|all other", Shape.LIST_BEFORE, "others"),
    ("is a", "is|was a|an", Shape.STATEMENT, "is_a"),
    ("is the most", "is|are|was the most", Shape.STATEMENT, "is_a"),
    ("is one of", "is|was one of the most", Shape.STATEMENT, "is_a"),
    ("is one of", "is|was one of", Shape.STATEMENT, "is_a"),
    ("is a kind of", "is|are a kind|type|form|sort|species of", Shape.STATEMENT, "examples"),
    ("are", "are", Shape.STATEMENT, "likeness"),
    (", a", ",|( a|an", Shape.STATEMENT, "apposition"),
)
_PAIRS = {
    "contrasted": (
        "either|whether X or Y",
        "neither X nor Y",
        "both|between X and Y",
        "from X to Y",
        "X rather than Y",
        "X instead of Y",
        "X but not Y",
        "X versus|vs Y",
        "X vs . Y",
    ),
    "listed": ("X , and|or Y",),
}
_SPELLINGS = (
    (r"[ao]e(?=[a-z]{3}|a$)", "e"),
    (r"our(?<=[a-z]{6})", "or"),
    (r"our(?<=odour|umour)", "or"),
    (r"is(?<=[a-z]{5})(?=e|ing|ation|abl)", "iz"),
    (r"yse", "yze"),
    (r"re(?<=[a-z]{2}[tb]re)$", "er"),
    (r"ll(?<=[a-z]{4}ll)(?=ed|ing|er|or|ment|ful|$)", "l"),
    (r"ence(?<=[a-z]{7})$", "ense"),
    (r"logue$", "log"),
    (r"sulph", "sulf"),
    (r"gramme$", "gram"),
    (r"dgement", "dgment"),
    (r"ical(?<=ological|raphical|scopical|metrical|atomical)$", "ic"),
)


class EnglishGrammar(Grammar):
    """The rules of English, which a language without a grammar of its own borrows."""

    word_classes, pair_patterns, spelling_rules = _CLASSES, _PAIRS, _SPELLINGS
    hearst_patterns = tuple(map(HearstPattern._make, _HEARST))
    abbreviations, definitions, other_names = abbreviations, definitions, other_names

    def tag(
        self,
        written: Sequence[str],
        tokens: np.ndarray,
        sentences: np.ndarray,
        wanted: np.ndarray,
        workers: Workers,
    ) -> np.ndarray:
        """The perceptron's tags, corrected where a function word is a noun."""
        from kg_thesaurus.text.english import homographs, tagger

        tags = tagger.tag(written, tokens, sentences, wanted, workers)
        tags[homographs.nouns(written, tokens, sentences, tags)] = Tag.NOUN
        return tags

    def load_parser(self) -> Any:
        """spaCy's small English model."""
        try:
            return import_extra("spacy", "spacy").load(PARSER_MODEL, exclude=["ner"])
        except OSError as error:
            message = f"spaCy has no English model. Run: python -m spacy download {PARSER_MODEL}"
            raise KgtError(message) from error

    def heads(self, key: str, parts: list[str], known: Container[str]) -> Iterator[HeadSplit]:
        """The last word may itself be a compound, as adenocarcinoma is."""
        yield from super().heads(key, parts, known)
        last = parts[-1] if parts and parts[-1] != UNKNOWN_PART else key
        if last.islower():
            for i in range(_SHORTEST_MODIFIER, len(last) - SHORTEST_HEAD + 1):
                yield last[i:], HeadForm.CLOSED, last[:i]

    def doubts_head(self, text: str, parts: list[int | None], *, head_has_sign: bool) -> bool:
        """True for "building indexes" and "DROP TABLE"."""
        first, last = text.split()[0], text.split()[-1]
        verb = parts[:1] == [PartOfSpeech.VERB] and not first.endswith("ed")
        return head_has_sign or not last.islower() or first.endswith("ing") or verb

    def opposites(self, key: str) -> tuple[list[str], list[str]]:
        """By prefixes such as un- and hyper-/hypo-, and by -ful/-less."""
        negated, opposed = [], []
        if key.startswith(_NEGATING):
            stems = (key[len(prefix) :] for prefix in _NEGATING if key.startswith(prefix))
            negated = [stem for stem in stems if len(stem) >= _SHORTEST_STEM]
        if key.startswith(OPPOSED_PREFIXES):
            opposed = [
                second + key[len(first) :]
                for first, second in _OPPOSED_PAIRS
                if key.startswith(first) and len(key) - len(first) >= _SHORTEST_STEM - 1
            ]
        if key.endswith("ful"):
            opposed.append(key.removesuffix("ful") + "less")
        return negated, opposed

    def rephrases(self, long: str, short: str) -> bool:
        """Whether one is "X of Y" and the other "Y X". "Number of rows" is not "row number"."""
        head, link, modifier = long.partition(" of ")
        turned = f"{modifier.removeprefix('the ')} {head}"
        return bool(link) and short.removesuffix("s") == turned.removesuffix("s")


GRAMMAR = EnglishGrammar()
