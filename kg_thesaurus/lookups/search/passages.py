"""Cut a document into passages of about a hundred words, which follow its sections."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.text.marks import HEADINGS, kinds_of
from kg_thesaurus.text.normalise import CJK
from kg_thesaurus.text.structure import BlockKind

# In bytes of UTF-8, which go with an encoder's tokens about alike in English and Japanese.
USUAL, SHORTEST, LONGEST_TITLE = 700, 300, 120


class Passage(NamedTuple):
    """Some sentences in a row, and what they stand under."""

    context: str  # the document's title and the section's heading, unless the text has them
    text: str

    @property
    def whole(self) -> str:
        """What an encoder reads."""
        return f"{self.context}: {self.text}" if self.context else self.text


def passages_of(sentences: Sequence[str], layout: np.ndarray) -> Iterator[Passage]:
    """A heading starts a new passage, unless that would leave a scrap before it."""
    kinds = kinds_of(layout).tolist() or [BlockKind.PARAGRAPH] * len(sentences)
    sizes = [len(sentence.encode()) + 1 for sentence in sentences]
    title = sentences[0] if sentences and sizes[0] <= LONGEST_TITLE else ""
    headings = [kind in HEADINGS for kind in kinds]
    left = [0] * (len(sizes) + 1)  # from each sentence to the next heading
    for place in reversed(range(len(sizes))):
        left[place] = 0 if headings[place] else sizes[place] + left[place + 1]
    start, size, heading, context = 0, 0, "", ""
    for place, (sentence, is_heading) in enumerate(zip(sentences, headings, strict=True)):
        enough = SHORTEST if is_heading and start else USUAL
        if size >= enough and (is_heading or left[place] >= SHORTEST):
            yield Passage(context, _joined(sentences[start:place]))
            start, size = place, 0
            context = title if is_heading or heading in ("", title) else f"{title}, {heading}"
        heading = sentence[:LONGEST_TITLE] if is_heading else heading
        size += sizes[place]
    if size:
        yield Passage(context, _joined(sentences[start:]))


def passages_in(corpus: Corpus, numbers: np.ndarray) -> Iterator[Iterator[Passage]]:
    """The passages of each of these documents."""
    for number, document in zip(numbers.tolist(), corpus.read(numbers), strict=True):
        low, high = corpus.first_sentences[number : number + 2]
        yield passages_of(document.text.split("\n")[: high - low], corpus.layout[low:high])


def _joined(sentences: Sequence[str]) -> str:
    """A line that has no stop of its own, such as a heading, stays a line."""
    ends = (
        "" if CJK.match(own[-2:]) and own[-1:] == "。" else " " if own[-1:] in ".!?:;" else "\n"
        for own in sentences
    )
    return "".join(map(str.__add__, sentences, ends)).strip()
