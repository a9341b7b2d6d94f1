"""The word classes and the ways of segmentation text that the pipeline tells apart."""

from enum import IntEnum
from typing import Literal

# `short` takes Sudachi's shortest units, so that a listed term is found inside a compound.
# `spaces` is for text that is tokenised already.
Segmentation = Literal["words", "short", "spaces"]


class PartOfSpeech(IntEnum):
    NOUN = 0  # in English, any content word that is not one of the next few
    NAME = 1
    VERB = 2
    ADJECTIVE = 3
    ADVERB = 4
    PREFIX = 5  # this and the later ones are never words of a thesaurus by themselves
    SUFFIX = 6
    FUNCTION = 7
    NUMBER = 8


LAST_CONTENT = PartOfSpeech.ADVERB
