"""What a document's structure says of its words: which ones stand apart, and which are code."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from kg_thesaurus.text import languages
from kg_thesaurus.text.normalise import visible
from kg_thesaurus.text.sentences import split_sentences
from kg_thesaurus.text.structure import Block, BlockKind, SpanKind
from kg_thesaurus.text.tokens import OTHER
from kg_thesaurus.text.typography import standard

HEADINGS = (BlockKind.TITLE, BlockKind.HEADING)
LONGEST = 60  # characters; a longer heading or span is no term


class Mark(IntEnum):
    """A way in which a whole phrase stands apart."""

    GLOSSARY = 0
    INDEX = 1
    DEFINED = 2
    TITLE = 3
    HEADING = 4
    BOLD = 5
    TERM = 6  # of a list of descriptions that is no glossary, such as a list of options
    EMPHASIS = 7
    LINK = 8
    INTERFACE = 9
    CODE = 10
    LISTING = 11  # a word in a block of code


_OF_SPAN = {kind: Mark.__members__.get(kind.name, Mark.INDEX) for kind in SpanKind}
_OF_BLOCK = {
    BlockKind.TITLE: Mark.TITLE,
    BlockKind.HEADING: Mark.HEADING,
    BlockKind.TERM: Mark.TERM,
    BlockKind.INDEX_ENTRY: Mark.INDEX,
}
_GLOSSARY = re.compile(f"{languages.default.GLOSSARY}|{languages.segmenter.GLOSSARY}", re.I)
_COLUMN = re.compile(
    f"(?:{languages.default.GLOSSARY_COLUMN})s?|{languages.segmenter.GLOSSARY_COLUMN}", re.I
)
_NAME = r"-{0,2}\.?[^\W\d][\w+#.:-]*(?:\(\))?"
_NAMES = re.compile(rf"{_NAME}(?: {_NAME}){{0,2}}")  # git rebase --onto
_LEAD = re.compile(r"(.{2,40}?)(?::| [-–—] |：)")  # the term in "Term: its meaning"
_ASIDE = re.compile(r" ?[(（][^)）]*[)）]$|^[\"“「]|[\"”」:：…]+$|\.\.\.$")
_CODE_WORD = re.compile(r"\b[A-Za-z]{3,10}\b", re.ASCII)
_ARROWS = "→▸‣>"


class Sentences(NamedTuple):
    """A document's prose."""

    shown: list[str]
    analysed: list[str]  # the same, with OTHER for code that is no name, and for paths of menus
    layout: list[int]  # see `layout_code`
    starts: list[int]  # the first sentence of each block that is not code, and the end


def layout_code(kind: int, depth: int, *, first: bool) -> int:
    """A sentence's place as one number: its block's kind and depth, and whether it is first."""
    return kind | first << 4 | depth << 5


def kinds_of(layout: np.ndarray) -> np.ndarray:
    """The BlockKind in each `layout_code`."""
    return layout & 15


def depths_of(layout: np.ndarray) -> np.ndarray:
    """The depth in each `layout_code`."""
    return layout >> 5


def sentences_of(blocks: Sequence[Block]) -> Sentences:
    """The sentences of each block in turn. Code blocks have none."""
    found = Sentences([], [], [], [0])
    for block in (block for block in blocks if block.kind != BlockKind.CODE):
        own = split_sentences(block.text, by_line=block.kind in _OF_BLOCK)
        found.shown.extend(own)
        found.layout.extend(layout_code(*block[:2], first=not i) for i in range(len(own)))
        for text in sorted(_not_prose(block), key=len, reverse=True):
            own = [sentence.replace(text, f" {OTHER} ") for sentence in own]
        found.analysed.extend(own)
        found.starts.append(len(found.shown))
    return found


def _not_prose(block: Block) -> Iterator[str]:
    for kind, text in block.spans:
        if kind == SpanKind.CODE and not _NAMES.fullmatch(text) and re.search(r"\w\w", text):
            yield standard(text)
        elif kind == SpanKind.INTERFACE:
            steps = (step for sign in _ARROWS for step in (f"{sign} {text}", f"{text} {sign}"))
            yield from (standard(step).strip(_ARROWS) for step in steps if step in block.text)
            yield from [standard(text)] if any(f" {sign} " in text for sign in _ARROWS) else []


def marks_of(blocks: Sequence[Block]) -> Counter[tuple[Mark, str]]:
    """How often each phrase has each mark."""
    found: list[tuple[Mark, str]] = []
    entries, listed = glossary_entries(blocks), Counter[str]()
    for number, block in enumerate(blocks):
        if block.kind == BlockKind.CODE:
            listed.update(_CODE_WORD.findall(block.text))
        elif number in entries:
            found.append((Mark.GLOSSARY, entries[number]))
        elif block.kind in _OF_BLOCK:
            found.append((_OF_BLOCK[BlockKind(block.kind)], block.text))
        for kind, text in block.spans:
            parts = text.split() if kind == SpanKind.CODE and " " in text else []
            found += [(_OF_SPAN[SpanKind(kind)], own) for own in (text, *parts)]
    plain = ((mark, phrase_of(text)) for mark, text in found)
    counts = Counter((mark, text) for mark, text in plain if 1 < len(text) <= LONGEST)
    return counts + Counter({(Mark.LISTING, word): n for word, n in listed.items() if n > 1})


def phrase_of(label: str) -> str:
    """A heading or a label as the prose would write it, without quotes or a remark in brackets."""
    return _ASIDE.sub("", standard(visible(label))).strip()


def glossary_entries(blocks: Sequence[Block]) -> dict[int, str]:
    """By a block's number: the glossary's term that it is or starts with. A title's is empty."""
    entries, glossary = {}, None  # the depth of the heading of the glossary that this is in
    for number, block in enumerate(blocks):
        if block.kind in HEADINGS:
            glossary = None if glossary is None or block.depth <= glossary else glossary
            if glossary is None and _GLOSSARY.search(block.text):
                glossary, entries[number] = block.depth, ""
                continue
        if block.kind == BlockKind.TERM and (SpanKind.DEFINED, block.text) in block.spans:
            entries[number] = block.text
        elif glossary is not None and (entry := _glossary_entry(block)):
            entries[number] = entry
    return entries


def _glossary_entry(block: Block) -> str:
    """The term that a block of a glossary defines, however its author laid that out."""
    if block.kind in (BlockKind.TERM, BlockKind.HEADING):
        return block.text
    if block[:2] == (BlockKind.CELL, 1):
        return "" if _COLUMN.fullmatch(block.text) else block.text
    if block.kind not in (BlockKind.PARAGRAPH, BlockKind.ITEM):
        return ""
    for kind, text in block.spans:
        if kind <= SpanKind.DEFINED and block.text.startswith(text):
            return text
    lead = _LEAD.match(block.text) if block.kind == BlockKind.ITEM else None
    return lead[1] if lead else ""
