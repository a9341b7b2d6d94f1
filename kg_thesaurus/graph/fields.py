"""The fields of a word and of an edge. Writer, reader, backup, exports and API all follow these."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self, get_args, get_type_hints

from kg_thesaurus.text.languages import DEFAULT


@dataclass(slots=True)
class Word:
    """A word or term of a thesaurus. Each field is a property of its node; `word` is `text`."""

    word: str  # as it is usually written
    language: str = DEFAULT
    count: int | None = None  # of its uses
    community: str | None = None  # the id of its smallest; an added term has none until a sync
    pos: str | None = None
    termhood: float | None = None  # 0 to 1
    documents: int | None = None  # that use it
    forms: list[str] = field(default_factory=list)  # the ways in which it is written

    @classmethod
    def of_node(cls, properties: Mapping[str, Any], format_: int = 2) -> Self:
        """From a node's properties. In format 1, those named as CORPUS_FIELDS are the user's."""
        own = (name for name in WORD_PROPERTIES if format_ > 1 or name not in CORPUS_FIELDS)
        return cls(
            **{WORD_PROPERTIES[name]: properties[name] for name in own if name in properties}
        )

    def properties(self) -> dict[str, Any]:
        """The properties of its node. None stands for one that it lacks."""
        return {name: getattr(self, own) for name, own in WORD_PROPERTIES.items()}


# From the name of each property to that of its field.
WORD_PROPERTIES = {"text" if name == "word" else name: name for name in Word.__dataclass_fields__}
CORPUS_FIELDS = ("pos", "termhood", "documents")  # a thesaurus made from counts lacks these


@dataclass(slots=True)
class Related:
    """One entry of a word's list. Every field but `word` and `decision` is stored on the edge."""

    word: str
    score: float  # 0 to 1; 1 for an accepted pair
    chi2: float | None = None
    count: int | None = None  # n(a, b)
    similarity: float | None = None
    sense: int | None = None  # of the list's own word, from 1
    decision: str | None = None  # the editor's, if any


def field_types(record: type, *left_out: str) -> dict[str, type]:
    """The type that each field of a record has when it is not None."""
    hints = get_type_hints(record).items()
    return {name: (get_args(hint) or [hint])[0] for name, hint in hints if name not in left_out}


EDGE_FIELDS = field_types(Related, "word", "decision")

# An export reads millions of entries, so it has each as a plain list of Related's fields.
EdgeRow = list[Any]
WORD, SCORE, COUNT, DECISION = 0, 1, 1 + list(EDGE_FIELDS).index("count"), -1
