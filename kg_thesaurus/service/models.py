"""The parameters and bodies that the API takes, and the answers that only it gives."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any, Literal

from fastapi import Path, Query
from pydantic import BaseModel, ConfigDict, Field

from kg_thesaurus._runtime.limits import NOTE_CHARACTERS, WORD_CHARACTERS
from kg_thesaurus.exports.formats import FORMATS
from kg_thesaurus.graph.relations import TYPES
from kg_thesaurus.sources.reviews import DECISIONS

QUERY_CHARACTERS = 1_000
TEXT_CHARACTERS = 200_000
MOST_DECISIONS = 1_000
MOST_ROWS = 10_000

Name = Annotated[str, Path(description="The name of a thesaurus.")]
_WORD = Query(min_length=1, max_length=WORD_CHARACTERS, description="In any of its forms.")
Word = Annotated[str, _WORD]
OptionalWord = Annotated[str | None, _WORD]
Rows = Annotated[int, Query(ge=1, le=MOST_ROWS, description="At most so many.")]
OptionalRows = Annotated[int | None, Query(ge=1, le=MOST_ROWS, description="At most so many.")]
Pos = Annotated[
    str | None,
    Query(max_length=100, description="noun, name, verb, adjective or adverb, with commas."),
]
if TYPE_CHECKING:
    ExportFormat = str
    RelationType = str
else:
    ExportFormat, RelationType = Literal[*FORMATS], Literal[*TYPES]


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class AnnotationRequest(_Body):
    """A text to mark the terms in. With `nested`, also those inside longer terms."""

    text: str = Field(max_length=TEXT_CHARACTERS)
    nested: bool = False


class NewDocuments(_Body):
    """Texts, or records with a `text`, and perhaps an `id`, a `title` and other fields."""

    documents: list[str | dict[str, Any]] = Field(min_length=1)


class QueryLog(_Body):
    """Users' queries, or the number of times that each was typed; and how many words to give."""

    queries: list[str] | dict[str, Annotated[int, Field(ge=0, le=10**12)]]
    n: int = Field(200, ge=1, le=1000)


class DecisionRow(_Body):
    """A row of a review sheet. For `name`, word1 is a community's id and word2 its new name."""

    word1: str = Field(min_length=1, max_length=WORD_CHARACTERS)
    word2: str | None = Field(None, max_length=NOTE_CHARACTERS)
    decision: str = Field(max_length=50, json_schema_extra={"enum": [*DECISIONS]})


class Signed(_Body):
    """Whose step it is. By default, the service's own author's."""

    author: str | None = Field(None, max_length=100)


class Stepped(Signed):
    """A step's id, which its author chooses. To undo without one is to undo her last."""

    step: str | None = Field(None, pattern=r"^[0-9A-Za-z-]{1,64}$")


class Seen(BaseModel):
    """Another editor's decision, as `GET decisions` or a conflict gives it."""

    by: str | None
    at: str | None


class Decisions(Stepped):
    """One step of curation, which is stored whole or not at all, and only once under one id.

    With `seen`, it overrules no decision of another editor but those.
    """

    decisions: list[DecisionRow] = Field(min_length=1, max_length=MOST_DECISIONS)
    seen: list[Seen] | None = None


@dataclass(frozen=True)
class Changed:
    """How many things a step changed, and which words it took for others."""

    changed: int
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class ThesaurusInfo:
    """A thesaurus. Its status is ready, syncing or interrupted."""

    name: str
    language: str
    words: int
    status: str
    kind: str


@dataclass(frozen=True)
class Service:
    """What the service holds, whether it takes decisions, and in whose name by default."""

    thesauri: list[ThesaurusInfo]
    writable: bool
    author: str
