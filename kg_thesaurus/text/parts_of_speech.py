"""The parts of speech and the ways of segmenting text that the pipeline tells apart."""

from enum import IntEnum
from typing import Literal

# `short` cuts unspaced text into its shortest units, to find a user's term inside a compound.
# `spaces` is for text that is tokenised already.
Segmentation = Literal["words", "short", "spaces"]


class PartOfSpeech(IntEnum):
    """A coarse part of speech. Those up to LAST_CONTENT are content words."""

    NOUN = 0  # also any content word whose part of speech is not known
    NAME = 1
    VERB = 2
    ADJECTIVE = 3
    ADVERB = 4
    PREFIX = 5  # this and the later ones are never words of a thesaurus by themselves
    SUFFIX = 6
    FUNCTION = 7
    NUMBER = 8


LAST_CONTENT = PartOfSpeech.ADVERB


class Tag(IntEnum):
    """A token's part of speech in context. A participle before its noun is an adjective."""

    NOUN = 0
    NAME = 1
    VERB = 2
    ADJECTIVE = 3
    ADVERB = 4
    OTHER = 5
