"""The record for a definition, whether the text gives it or an editor does."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Definition:
    """What a word means, in the text's own words or an editor's."""

    word: str
    definition: str
    confidence: float  # the chance that it defines the word; 1 for an editor's
    sure: bool  # right at least nine times in ten
    file: str | None = None  # where the text says so
    document: str | None = None  # the id of the record or page in that file, if it has several
