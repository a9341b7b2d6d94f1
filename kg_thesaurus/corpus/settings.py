"""What a user can choose about the words of a corpus."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

from kg_thesaurus.errors import UsageError
from kg_thesaurus.options import usually
from kg_thesaurus.text.parts_of_speech import Segmentation


@dataclass(frozen=True)
class WordSettings:
    """How text becomes words: the least count, the user's word lists and the language."""

    min_count: int | None = None  # by default it grows with the corpus
    terms: Sequence[str] | None = usually(())  # if any, the thesaurus has these words only
    stop_words: Sequence[str] | None = usually(())
    protected: Sequence[str] | None = usually(())
    variants: Mapping[str, str] | None = usually({})  # variant -> preferred spelling
    language: str | None = None  # of all text in spaced scripts; by default, each document's
    tokenised: bool | None = usually(False)
    phrases: bool | None = usually(True)
    context: str | None = usually("document")  # or sentence: where two of the `terms` co-occur

    def __post_init__(self) -> None:
        if self.min_count is not None and self.min_count < 1:
            raise UsageError(f"The least count must be 1 or more, not {self.min_count}.")
        if self.context not in (None, "document", "sentence"):
            raise UsageError(f"The context may be document or sentence, not '{self.context}'.")
        if self.language and not re.fullmatch(r"[a-z]{2,3}(-[A-Za-z0-9]{2,8})*", self.language):
            raise UsageError(f"'{self.language}' is not a language tag, such as en or de.")

    def summary(self) -> dict[str, Any]:
        """The choices that are not defaults, with each list as its length and a digest."""

        def brief(value: Any) -> Any:
            if isinstance(value, int | str):
                return value
            items = sorted(value.items() if isinstance(value, Mapping) else value)
            return f"{len(items)} ({hashlib.sha1(repr(items).encode()).hexdigest()[:12]})"

        return {
            field.name: brief(value)
            for field in fields(self)
            if (value := getattr(self, field.name)) not in (None, [], field.metadata.get("usual"))
        }

    @property
    def segmentation(self) -> Segmentation:
        """How text must be cut into tokens for these settings."""
        return "spaces" if self.tokenised else "short" if self.terms else "words"
