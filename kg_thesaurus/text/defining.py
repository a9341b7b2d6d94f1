"""Find the passages of a document that may define a term, by its structure and by its wording.

Each has the chance that it does. `relations/best_definitions.py` chooses one for each word.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kg_thesaurus.text import languages
from kg_thesaurus.text.grammar import Cue, Grammar
from kg_thesaurus.text.marks import HEADINGS, Sentences, glossary_entries, phrase_of
from kg_thesaurus.text.normalise import CJK
from kg_thesaurus.text.structure import Block, BlockKind, SpanKind

IN_GLOSSARY = 0.97
# The opening of the text under each kind of label: if it names the label, and if it does not.
UNDER = {BlockKind.TITLE: (0.8, 0.6), BlockKind.HEADING: (0.65, 0.45), BlockKind.TERM: (0.7, 0.65)}
# The odds on a cue rise if its term heads the section, is emphasised, or opens the document.
HEADED, EMPHASISED, OPENING = 4, 3, 2
LEAST, OUTRIGHT = 0.3, 0.85
OPENING_BLOCKS = 6  # after a heading, captions and pictures may come before its first sentence
SHORT, LONGEST_ENTRY = 60, 350  # characters. A short opening takes the next sentence with it
_IS_SENTENCE = re.compile(r".{12,}[.。!:)]$")
_LEAD = re.compile(r"(.{2,40}?)(?::| [-–—]) (?=.{15})")  # git-rebase - Reapply commits


class Defining(NamedTuple):
    """Sentences that may define a term, or give it another name."""

    sentence: int  # the first, counted in its document or in the corpus
    length: int
    chance: float
    phrases: list[str]  # as in a Cue
    is_worded: bool  # it was found by its wording, and not by the document's structure
    is_title: bool = False  # this and the next are as in a Cue
    others: Sequence[str] = ()


def find_defining(blocks: Sequence[Block], prose: Sentences, tag: str | None) -> list[Defining]:
    """`prose` has the sentences of the `blocks`, or of a plain text that has none."""
    spaced = languages.get(tag or languages.DEFAULT).grammar
    unspaced = languages.get(languages.SEGMENTED).grammar
    blocks = [block for block in blocks if block.kind != BlockKind.CODE]
    found, odds = [], list(_odds_by_sentence(blocks, prose))
    defined = ""  # by the sentence before

    def grammar_of(sentence: str) -> Grammar:
        return unspaced if not sentence.isascii() and CJK.search(sentence) else spaced

    def naming(number: int, cue: Cue) -> Defining:
        return Defining(number, 1, cue.chance, cue.phrases, True, others=cue.others)

    for number, sentence in enumerate(prose.shown):
        grammar = grammar_of(sentence)
        found += [naming(number, cue) for cue in grammar.other_names.cues(sentence)]
        if defined:
            found += [naming(number, cue) for cue in grammar.other_names.under(defined, sentence)]
        defined = ""
        for cue in grammar.definitions.cues(sentence):
            factor = odds[number].get(cue.phrases[0].lower(), 1) if blocks else 1
            chance = raised(cue.chance, factor * (OPENING if number < 2 else 1))
            defined = cue.phrases[0] if chance >= OUTRIGHT and grammar.unspaced else defined
            if chance >= LEAST:
                found.append(Defining(number, 1, chance, cue.phrases, True, cue.is_title))
    for number, length, cue in _by_structure(blocks, prose, (spaced, unspaced)):
        if length:
            found.append(Defining(number, length, cue.chance, cue.phrases, False))
            names = grammar_of(sentence := prose.shown[number]).other_names
            found += [naming(number, own) for own in names.under(cue.phrases[0], sentence)]
    return found


def raised(chance: float, odds: float) -> float:
    """A chance, with its odds multiplied."""
    return round(chance * odds / (chance * odds + 1 - chance), 3)


def _odds_by_sentence(blocks: Sequence[Block], prose: Sentences) -> Iterator[dict[str, int]]:
    """For each sentence, the factor for each phrase that stands apart there, in small letters."""
    heading = ""
    for number, block in enumerate(blocks):
        heading = phrase_of(block.text).lower() if block.kind in UNDER else heading
        odds = {text.lower(): EMPHASISED for kind, text in block.spans if kind <= SpanKind.DEFINED}
        own = odds | dict.fromkeys((heading, heading.removesuffix("s")), HEADED)
        yield from [own] * (prose.starts[number + 1] - prose.starts[number])


def _by_structure(
    blocks: Sequence[Block], prose: Sentences, grammars: Sequence[Grammar]
) -> Iterator[tuple[int, int, Cue]]:
    entries = glossary_entries(blocks)
    for number, block in enumerate(blocks):
        start = prose.starts[number]
        if (entry := entries.get(number)) is not None:
            if (body := number if entry != block.text else _body(blocks, number)) is not None:
                yield *_opening(prose, body, LONGEST_ENTRY), Cue([phrase_of(entry)], IN_GLOSSARY)
        elif block.kind in UNDER:
            label = phrase_of(block.text)
            if (body := _body(blocks, number, whole=block.kind in HEADINGS)) is not None:
                text = blocks[body].text
                named, unnamed = UNDER[BlockKind(block.kind)]
                points = any(grammar.definitions.POINTS_BACK.match(text) for grammar in grammars)
                is_named = label.lower().removesuffix("s") in text[:SHORT].lower()
                chance = named if is_named else unnamed * (1 if points else 0.8)
                yield *_opening(prose, body, SHORT), Cue([label], chance)
        elif (lead := _LEAD.match(block.text)) and start < prose.starts[number + 1]:
            is_bold = any(text.rstrip(":") == lead[1] for _, text in block.spans)
            if is_bold or (start < 4 and " - " in lead[0]):
                yield start, 1, Cue([lead[1]], 0.6 if is_bold else 0.9)


def _body(blocks: Sequence[Block], label: int, *, whole: bool = False) -> int | None:
    """The first block of the text under a label. With `whole`, it must hold a sentence."""
    kind, depth = blocks[label][:2]
    for number in range(label + 1, min(len(blocks), label + OPENING_BLOCKS)):
        block = blocks[number]
        if kind == BlockKind.CELL:
            return number if block[:2] == (kind, 2) else None
        if block.kind in HEADINGS and (kind not in HEADINGS or block.depth <= depth):
            return None
        is_caption = (SpanKind.BOLD, block.text) in block.spans
        if block.kind == BlockKind.TERM and kind != BlockKind.TERM:
            return None
        is_text = block.kind in (BlockKind.PARAGRAPH, BlockKind.DESCRIPTION) and not is_caption
        if is_text and (not whole or _IS_SENTENCE.match(block.text)):
            return number
    return None


def _opening(prose: Sentences, block: int, enough: int) -> tuple[int, int]:
    """A block's first sentence, and how many to take: a second if the first is under `enough`."""
    start, end = prose.starts[block : block + 2]
    both = prose.shown[start : min(end, start + 2)]
    fits = len(both) == 2 and len(both[0]) < enough and sum(map(len, both)) < LONGEST_ENTRY
    return start, 2 if fits else len(both[:1])
