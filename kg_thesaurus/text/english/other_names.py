"""The wordings by which English gives a term another name: "also known as", "or", "see"."""

import re
from collections.abc import Iterator

from kg_thesaurus.text.english.term_edges import NAMING, following, preceding
from kg_thesaurus.text.grammar import Cue

_ALSO = (
    "(?:also|sometimes|often|commonly|frequently|usually|popularly|colloquially|informally|formerly"
    "|formally|previously|originally|otherwise|alternatively|better|more|simply|now|once) "
)
_IS = "(?:(?:which |that |it )?(?:is|are|was|were|be|been) )?"
_SYNONYM = (
    "(?:an? |an [a-z]+ |another |an? [a-z]+ )?(?:synonym (?:for|of|to)|alias (?:for|of))"
    "|(?:another|an? (?:alternat\\w+|older|other|informal)) (?:name|term|word) for|synonymous with"
)
# Each kind of wording, with the chance that the terms on its two sides mean the same.
_KINDS = {
    "also": (0.9, f"{_IS}(?:{_ALSO})+(?:just |simply )?(?:{NAMING}|named)|a\\.?k\\.?a\\.?"),
    "synonym": (0.9, f"(?:is|are) (?:just |simply )?(?:{_SYNONYM})"),
    "simply": (0.8, "or (?:just|simply)|(?:later |since )?renamed(?: to)?"),
    "called": (0.4, f"(?<!is )(?<!are )(?<!was )(?<!be )(?<!so ){NAMING}"),
}
_HINT = re.compile(
    "called|known|term|referred|name|ynonym|alias|a\\.?k\\.?a|word for|or (?:just|simp)"
)
_CUE = re.compile(
    f",? \\(?(?:{'|'.join(f'(?P<{kind}>{text})' for kind, (_, text) in _KINDS.items())})[,:]? "
)
_PHRASE = r"(?:an? |the )?[\"“]?([\w'’-]+(?: [\w'’-]+){0,3}?)[\"”]?"
# "Or" gives another name after a name that is being introduced, and between a subject and its verb.
_SHORT = r"(?: \(\w+\))?"  # an abbreviation in brackets
_NO_LIST = "(?!or |and )"
_SUBJECT = rf"^(?:An? |The )?{_PHRASE}"
_OR = (
    (0.7, re.compile(rf"{NAMING} {_PHRASE}{_SHORT}(?:,| \()? ?\bor {_PHRASE}(?= ?[,.;)]|$)")),
    (0.75, re.compile(rf"{_SUBJECT}(?:, | \()or {_PHRASE}{_SHORT}[,)] {_NO_LIST}")),
)
_OR_ASIDE, _OR_ASIDE_CHANCE = re.compile(rf"(?:, | \()or {_PHRASE}(?:\)|, {_NO_LIST})"), 0.4
_INTERCHANGED = re.compile(
    rf"(?:erms |ords |^){_PHRASE} and {_PHRASE} (?:are|can be|will be) (?:\w+ )?"
    r"(?:synonym|used interchangeably|interchangeable)"
)
# The whole first sentence under a glossary's term.
_ENTRY = re.compile(
    rf"(?:[^,]{{0,30}}, )?(?:mostly )?"
    rf"(?:{_SYNONYM}|see(?! also)|same as|obsolete for|short for):? ",
    re.IGNORECASE,
)
_ENTRY_CHANCE = 0.9


def cues(sentence: str) -> Iterator[Cue]:
    """The other names that the sentence may give."""
    for cue in _CUE.finditer(sentence) if _HINT.search(sentence) else ():
        left, right = sentence[: cue.start()], sentence[cue.end() :]
        before = preceding(left, is_subject=True)[0] or preceding(left, is_subject=False)[0]
        if before and (after := following(right)):
            is_whole = not right.partition(after[0])[2].startswith(" ")  # a mark ends it
            yield Cue(
                before, _KINDS[cue.lastgroup or ""][0], others=after[: 1 if is_whole else None]
            )
    if "or " in sentence:
        for chance, pattern in _OR:
            if found := pattern.search(sentence):
                yield Cue([found[1]], chance, others=[found[2]])
        for aside in _OR_ASIDE.finditer(sentence):
            text = sentence[: aside.start()]
            if "," not in text[-30:] and (before := preceding(text, is_subject=False)[0]):
                yield Cue(before, _OR_ASIDE_CHANCE, others=[aside[1]])
    if ("synonym" in sentence or "interchange" in sentence) and (
        found := _INTERCHANGED.search(sentence)
    ):
        yield Cue([found[1]], _KINDS["synonym"][0], others=[found[2]])


def under(term: str, sentence: str) -> Iterator[Cue]:
    """The other name, if any, in the sentence that follows a term of a list or a definition."""
    if found := _ENTRY.match(sentence):
        rest = sentence[found.end() :].partition(" (")[0]
        if (after := following(rest)) and len(rest) < len(after[0]) + len("the “”."):
            yield Cue([term], _ENTRY_CHANCE, others=after[:1])
