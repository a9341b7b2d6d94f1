"""What a user can choose about the words of a corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from kg_thesaurus.text.tokens import Cutting


@dataclass(frozen=True)
class WordSettings:
    min_count: int | None = None  # by default it grows with the corpus
    terms: Sequence[str] = ()  # the word group, if it is not the whole vocabulary
    stop_words: Sequence[str] = ()
    protected: Sequence[str] = ()
    variants: Mapping[str, str] = field(default_factory=dict)  # variant -> preferred spelling
    language: str | None = None  # of the text that is not Japanese
    tokenised: bool = False
    phrases: bool = True

    @property
    def cutting(self) -> Cutting:
        return "spaces" if self.tokenised else "short" if self.terms else "words"
