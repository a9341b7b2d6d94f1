"""Two forms of one term, and how a sentence ties them together."""

from enum import IntEnum
from typing import NamedTuple


class Kind(IntEnum):
    """How the two forms were matched. Those from SPELLING on are variants."""

    STATED = 0  # the text says that it is short for the other, and the letters agree
    INITIALS = 1  # World Health Organization (WHO)
    LETTERS = 2  # every word gives its initial, and some give more: lipopolysaccharide (LPS)
    SKIPPING = 3  # a word gives nothing
    LOOSE = 4  # several words give nothing, or the letters are in another order
    ONE_LETTER = 5
    CONTRACTION = 6  # 国際連合(国連)
    TRANSLATED = 7  # 世界保健機関(WHO)
    LABEL = 8  # the text says that it is short for the other, but no letters show it
    SPELLING = 9  # "also spelled"
    TRANSCRIPTION = 10  # Android(アンドロイド)
    READING = 11  # 紫陽花(あじさい)


class FormPair(NamedTuple):
    """Two forms of one term, as a sentence writes them."""

    short: str  # or the variant
    long: str
    kind: Kind
