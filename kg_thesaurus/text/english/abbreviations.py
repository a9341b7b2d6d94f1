"""Definitions of abbreviations in English. The rules for brackets suit any spaced language."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from kg_thesaurus.text.abbreviations.model import FormPair, Kind
from kg_thesaurus.text.english.language import FUNCTION_WORDS
from kg_thesaurus.text.english.letters import long_form

QUOTES = "\"'“”‘’ "
CUES = ("for short", "short for", "stands for", "bbreviat", "acronym", " spel", "also written")
LONGEST = 100  # characters of a long form
MOST_WORDS = 10

_INSIDE = r"((?:[^()\[\]]++|\([^()]{1,6}\))++)"
# One form must look like an abbreviation: a capital or a short word inside, or a capital before.
_HOPEFUL = r"(?:(?=[^()\[\]A-Z]*+[A-Z]|[^ ()]{2,7}[)\];,])|(?<=[A-Z\d] .)|(?<=[A-Z]. .))"
# A bracket with no space before it is mostly the call of a function.
_BRACKETS = (
    re.compile(rf"\((?:(?<= .){_HOPEFUL}|(?=[A-Z][A-Z\d]+\)))(?={_INSIDE}\))"),
    re.compile(rf"\[(?<= .){_HOPEFUL}(?={_INSIDE}\])"),
)
_SHORT = re.compile(r"(?=.*[^\W\d_])[^\W_][\w.&/+'()-]*(?: [\w.&/+()-]+)?")
_NOT_SHORT = re.compile(r"[\d.-]+ \w+|[\d.-]+[a-z]{1,3}|\w*[a-z] [\d.]+|I{2,3}|.*_.*")
_CLAUSE = re.compile(r"[;,:] ")
_OPENING = re.compile(
    r"(?:or|i\.e\.,?|(?:also )?(?:called|known as)|here(?:in)?after(?: referred to as)?"
    r"|(?:\w+ )?abbreviated(?: as| to)?|(?:short )?for|formerly) (?:the )?|the "
)
_PHRASE = re.compile(r"[^\W_][\w '’/&,+-]*")
_FORM = r"[\"“']?(\w[\w&/+-]*(?:\.\w+)*)[\"”']?"
_HOW = r"(?:(?:is|are|also|often|usually|commonly|sometimes|or) )*"
_LONG_FIRST = re.compile(
    rf",? \(?(?:(?:or |called |known as )(?:just |simply )?{_FORM},? for short"
    rf"|{_HOW}abbreviated (?:as |to )?{_FORM})"
)
_SHORT_FIRST = re.compile(
    rf"(?<!\w){_FORM},? \(?(?:which )?(?:stands for|(?:is )?short for"
    r"|(?:is )?(?:an|the) (?:abbreviation|acronym) (?:for|of)):? (?:the |an? )?[\"“']?([\w '/&-]+)"
)
_SPELLING = re.compile(
    r",? \(?(?:is |or )?(?:(?:also|sometimes|often) spel(?:led|t)|also written)(?: as)?:? "
    r"[\"“']?([^\W\d_][\w'-]*(?: [\w'-]+){0,3}?)[\"”']?(?=[,.;)]| or | in | is |$)"
)


def is_short(text: str) -> bool:
    """Whether the text has the shape of an abbreviation, and not of a measure or a remark."""
    if len(text) > 14 or not _SHORT.fullmatch(text) or _NOT_SHORT.fullmatch(text):
        return False
    if text.islower():
        return 1 < len(text) < 7 and " " not in text and text not in FUNCTION_WORDS
    return " " not in text or not FUNCTION_WORDS.intersection(text.split())


def in_brackets(sentence: str) -> Iterator[FormPair]:
    """The definitions that have one form in brackets after the other."""
    for pattern in _BRACKETS if "[" in sentence else _BRACKETS[:1]:
        for bracket in pattern.finditer(sentence):
            start = bracket.start()
            before = sentence[max(0, start - 2 * LONGEST) : start]
            found = pair(before, bracket[1])
            if found and (before[-1] == " " or found.kind == Kind.INITIALS):
                yield found


def pair(before: str, inside: str) -> FormPair | None:
    """The definition, if any, that a bracket's contents make with the text before it."""
    if not (before := before.rstrip(QUOTES)) or (inside[0].isdigit() and inside.islower()):
        return None
    first = inside
    if " " in inside:
        opening = _OPENING.match(inside)
        inside = inside[opening.end() :] if opening else inside
        first = _CLAUSE.split(inside, 1)[0]
    first = first.strip(QUOTES)
    if is_short(first) and (found := long_form(first, before)):
        wordlike = first[1:].islower() and len(first) > 3
        if len(found[0]) <= LONGEST and not (wordlike and found[1] > Kind.LETTERS):
            clipped = first.islower() and found[0].startswith(first)  # xml, in xmlagg (xml)
            kind = Kind.LOOSE if clipped or (wordlike and found[1] == Kind.LETTERS) else found[1]
            return FormPair(first, found[0].rstrip(","), kind)
    long, _, short = inside.rpartition(", ")  # (blood-brain barrier, BBB)
    found = long_form(short, long) if long and short.isupper() and is_short(short) else None
    if found and found[1] <= Kind.LETTERS:
        return FormPair(short, *found)
    short = before.rpartition(" ")[2].lstrip(QUOTES)
    if LONGEST >= len(first) > len(short) > 1 and not short[1:].islower() and is_short(short):
        found = long_form(short, first) if _PHRASE.fullmatch(first) else None
        if found and found[0] == first and found[1] < Kind.LOOSE and not first.isupper():
            return FormPair(short, *found)
    return None


def stated(sentence: str) -> Iterator[FormPair]:
    """The definitions that are made in words, such as "stands for" and "also spelled"."""
    for cue in _LONG_FIRST.finditer(sentence):
        short, before = cue[1] or cue[2], sentence[: cue.start()].rstrip(QUOTES)
        if before and is_short(short) and (found := long_form(short, before)):
            yield _as_stated(short, *found)
    for cue in _SHORT_FIRST.finditer(sentence):
        if is_short(cue[1]) and cue[1] not in ("It", "This"):
            yield from _expansion(cue[1], cue[2].split()[:MOST_WORDS])
    for cue in _SPELLING.finditer(sentence):
        words = sentence[: cue.start()].split()
        ends = [" ".join(words[-size:]).strip(QUOTES) for size in range(1, 5)]
        likeness, usual = max((_likeness(end, cue[1]), end) for end in ends)
        if likeness >= 0.6 and usual != cue[1] and _PHRASE.fullmatch(usual):
            yield FormPair(cue[1], usual, Kind.SPELLING)


def _expansion(short: str, words: list[str]) -> Iterator[FormPair]:
    """The best match among the phrases that the words begin with."""
    phrases = [" ".join(words[: size + 1]).strip(QUOTES) for size in range(len(words))]
    matches = ((phrase, long_form(short, phrase)) for phrase in phrases if phrase)
    whole = [found for phrase, found in matches if found and found[0] == phrase]
    if whole:
        yield _as_stated(short, *min(whole, key=lambda found: found[1]))


def _as_stated(short: str, long: str, kind: Kind) -> FormPair:
    return FormPair(short, long, Kind.STATED if kind <= Kind.LETTERS else kind)


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one.lower(), other.lower()).ratio()
