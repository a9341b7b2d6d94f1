"""Put each sentence of a document on a line of its own."""

import re
from collections.abc import Iterator

from kg_thesaurus.text import languages
from kg_thesaurus.text.line_breaks import unwrapped
from kg_thesaurus.text.normalise import visible
from kg_thesaurus.text.typography import standard

# A longer sentence is cut: counting its pairs is quadratic, and the segmenter takes 49,149 bytes.
LONGEST = 1000

_ABBREVIATED = ["[A-Za-z]", *sorted(languages.default.ABBREVIATIONS)]
_NOT_ABBREVIATED = "".join(rf"(?<!\b{word}\.)" for word in _ABBREVIATED)
_SPACED_END = re.compile(rf"[.!?।؟](?=[\"')\]”’]* ){_NOT_ABBREVIATED}[\"')\]”’]* ")
# Text that was taken out of a page may lack the space between its paragraphs.
_GLUED_END = re.compile(rf"\.(?<=[a-z]{{3}}\.)(?=(?:{languages.default.SENTENCE_OPENERS}) [a-z])")
_CJK_END = re.compile(r"[。.!?](?:(?<=。)|(?<=[ぁ-ゖ].))[。.!?]*+(?![」』)])")
_CUT = re.compile(r".*(?:[\s、,;]|[ぁ-ゖ](?=[^ぁ-ゖ]))", re.DOTALL)


def split_sentences(text: str, *, by_line: bool = False) -> list[str]:
    """The sentences, in NFKC. With `by_line`, the text has one sentence a line already."""
    text = standard(visible(text))
    if not by_line:
        text = _SPACED_END.sub(_break, _GLUED_END.sub(_break, unwrapped(text)))
        if not text.isascii():
            text = _CJK_END.sub(_break, text)
    lines = _lines(text)
    if max(map(len, lines), default=0) <= LONGEST:
        return lines
    return [piece for line in lines for piece in _pieces(line)]


def _break(end: re.Match[str]) -> str:
    return end[0] + "\n"


def _lines(text: str) -> list[str]:
    return list(filter(None, map(str.strip, text.splitlines())))


def _pieces(line: str) -> Iterator[str]:
    start = 0
    while len(line) - start > LONGEST:
        cut = _CUT.match(line, start, start + LONGEST)
        end = cut.end() if cut else start + LONGEST
        yield line[start:end]
        start = end
    yield line[start:]
