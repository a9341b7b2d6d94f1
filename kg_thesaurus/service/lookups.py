"""The routes that read a thesaurus. Each is one call of `Thesaurus`."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query

from kg_thesaurus._runtime.limits import WORD_CHARACTERS
from kg_thesaurus.graph import fields
from kg_thesaurus.graph.fields import Related
from kg_thesaurus.lookups.completions import Completion
from kg_thesaurus.lookups.concepts import ConceptRecord
from kg_thesaurus.lookups.concordance import Line
from kg_thesaurus.lookups.explanations import Explanation
from kg_thesaurus.lookups.hierarchy import Branch
from kg_thesaurus.lookups.pair_scores import Similarity
from kg_thesaurus.lookups.pictures.model import Picture
from kg_thesaurus.lookups.search.engine_queries import Expansion
from kg_thesaurus.lookups.search.retrieval import FoundDocument
from kg_thesaurus.lookups.terms import Annotation, Term
from kg_thesaurus.relations.definition import Definition
from kg_thesaurus.relations.relation import Relation
from kg_thesaurus.service import models
from kg_thesaurus.service.catalogue import Served, catalogue
from kg_thesaurus.service.models import OptionalWord, Pos, Rows, Word
from kg_thesaurus.thesaurus import MOST_DRAWN, STORED_MEASURES, Community, Sense, Step, Thesaurus

router = APIRouter(prefix="/api/{thesaurus}", tags=["lookups"])
Level = Annotated[int | None, Query(ge=1, le=1000)]


@router.get("/related")
async def related(
    served: Served,
    word: Word,
    n: Rows = 10,
    by: Annotated[str, Query(max_length=50, description="Any measure.")] = "score",
    sense: Level = None,
) -> list[Related]:
    """A word's related words, the best first, in all senses or in one."""
    return await served.read(
        lambda t: t.related(word, n, by, sense), None if by in STORED_MEASURES else "text"
    )


@router.get("/complete")
async def complete(
    served: Served, prefix: Annotated[str, Query(max_length=WORD_CHARACTERS)], n: Rows = 10
) -> list[Completion]:
    """The words that have a form, or a later part, that begins so."""
    return await served.read(lambda t: t.complete(prefix, n))


@router.get("/word")
async def word(served: Served, word: Word) -> fields.Word:
    """A word as the thesaurus writes it, with its forms and counts."""
    return await served.read(lambda t: t.word(word))


@router.get("/senses")
async def senses(served: Served, word: Word) -> list[Sense]:
    """A word's related words, divided by meaning."""
    return await served.read(lambda t: t.senses(word))


@router.get("/terms")
async def terms(served: Served, n: Rows = 50, pos: Pos = None) -> list[Term]:
    """The field's terms, the best first."""
    return await served.read(lambda t: t.terms(n, pos or None))


@router.get("/relations")
async def relations(
    served: Served,
    word: OptionalWord = None,
    relation: models.RelationType | None = None,
    sure: bool = False,
    undecided: bool = False,
    n: Rows = models.MOST_ROWS,
    offset: Annotated[int, Query(ge=0)] = 0,
) -> list[Relation]:
    """A word's typed relations, or every word's: the decided first, and then the surest."""
    found = await served.read(lambda t: t.relations(word, relation=relation, sure=sure))
    return [r for r in found if not (undecided and r.decided)][offset : offset + n]


@router.get("/suggestions")
async def suggestions(
    served: Served,
    relation: models.RelationType | None = None,
    sure: Annotated[bool, Query(description="Also the sure ones, which come last.")] = True,
    n: Rows = 50,
    offset: Annotated[int, Query(ge=0)] = 0,
    reviewer: Annotated[
        str, Query(max_length=100, description="Any name. Rows given to it are kept from others.")
    ] = "",
) -> list[Relation]:
    """The review queue: the undecided relations, in the order that is worth an editor's time."""
    queue = await served.read(lambda t: t.suggestions(relation, sure=sure))
    if reviewer:
        reviewers = catalogue(served.request).reviewers[served.thesaurus]
        queue = reviewers.share(queue, reviewer, offset + n)
    return queue[offset : offset + n]


@router.get("/hierarchy")
async def hierarchy(
    served: Served,
    word: OptionalWord = None,
    top: Annotated[int | None, Query(ge=1, le=2**31, description="Only the best concepts.")] = None,
    sure: bool = False,
) -> list[Branch]:
    """The tree of concepts, depth first: whole, or above and below a word."""
    return await served.read(lambda t: t.hierarchy(word, top=top, sure=sure))


@router.get("/definitions")
async def definitions(
    served: Served,
    word: OptionalWord = None,
    sure: bool = False,
    n: Rows = models.MOST_ROWS,
    offset: Annotated[int, Query(ge=0)] = 0,
) -> list[Definition]:
    """What a word means, or what every defined word does: the decided first."""
    return (await served.read(lambda t: t.definitions(word, sure=sure)))[offset : offset + n]


@router.get("/concept")
async def concept(served: Served, word: Word) -> list[ConceptRecord]:
    """The whole record of each concept that a word is a label of."""
    return await served.read(lambda t: t.concept(word))


@router.get("/concordance")
async def concordance(
    served: Served, word: Word, n: Annotated[int, Query(ge=1, le=1000)] = 20
) -> list[Line]:
    """Sentences that use a word."""
    return await served.read(lambda t: t.concordance(word, n), "text")


@router.get("/explain")
async def explain(
    served: Served, word: Word, other: Word, examples: Annotated[int, Query(ge=0, le=100)] = 3
) -> list[Explanation]:
    """Why two words are related, as an array of one object."""
    return await served.read(lambda t: [t.explain(word, other, examples)], "text")


@router.get("/similarity")
async def similarity(
    served: Served,
    word: Word,
    other: Word,
    measure: Annotated[str | None, Query(max_length=50, description="One, or `all`.")] = None,
) -> list[Similarity]:
    """Any pair's values; by default, its score, similarity and chi2."""
    return await served.read(lambda t: t.similarity(word, other, measure or None), "text")


@router.get("/path")
async def path(served: Served, word: Word, other: Word) -> list[Step]:
    """The strongest chain of up to 12 steps. It is empty if there is none."""
    return await served.read(lambda t: t.path(word, other))


@router.get("/expand")
async def expand(
    served: Served,
    query: Annotated[str, Query(max_length=models.QUERY_CHARACTERS)],
    n: Annotated[int | None, Query(ge=0, le=1000, description="Terms for each word.")] = None,
    format_: Annotated[Literal["json", "lucene", "opensearch"], Query(alias="format")] = "json",
    field: Annotated[str, Query(max_length=200, description="For opensearch.")] = "text",
) -> list[Expansion] | str | dict[str, Any]:
    """A query with weighted terms added: as rows, a Lucene string, or an OpenSearch body."""

    def work(source: Thesaurus) -> list[Expansion] | str | dict[str, Any]:
        if format_ == "opensearch":
            return source.opensearch_query(query, field, n)
        return source.lucene_query(query, n) if format_ == "lucene" else source.expand(query, n)

    return await served.read(work, "text")


@router.get("/retrieve")
async def retrieve(
    served: Served,
    query: Annotated[str, Query(min_length=1, max_length=models.QUERY_CHARACTERS)],
    n: Annotated[int, Query(ge=1, le=1000)] = 10,
) -> list[FoundDocument]:
    """The documents that answer a question in any words, each with its best passage."""
    return await served.read(lambda t: t.retrieve(query, n=n), "text")


@router.get("/communities")
async def communities(served: Served, depth: Level = None) -> list[Community]:
    """The tree of communities, depth first."""
    return await served.read(lambda t: t.communities(depth))


@router.get("/community")
async def community(served: Served, word: Word) -> list[Community]:
    """A word's smallest community, or the one with this id, as an array of one object."""
    return await served.read(lambda t: [t.community(word)])


@router.get("/graph")
async def graph(
    served: Served, word: OptionalWord = None, n: Annotated[int, Query(ge=2, le=MOST_DRAWN)] = 40
) -> Picture:
    """The words around one, or an overview, ready to be drawn."""
    return await served.read(lambda t: t.graph(word, n))


@router.get("/network")
async def network(
    served: Served,
    n: Annotated[int, Query(ge=2, le=MOST_DRAWN)] = 60,
    by: Literal["termhood", "count"] = "termhood",
    pos: Pos = None,
    field: Annotated[str, Query(max_length=200, description="Only where it has `value`.")] = "",
    value: Annotated[str, Query(max_length=200)] = "",
) -> Picture:
    """The χ² network of the best or the most frequent terms, ready to be drawn."""
    where = {field: value} if field else None
    return await served.read(lambda t: t.network(n, by, pos or None, where=where), "text")


@router.post("/annotate")
async def annotate(served: Served, body: models.AnnotationRequest) -> list[Annotation]:
    """The terms in a text, with their offsets in code points."""
    return await served.read(lambda t: t.annotate(body.text, nested=body.nested), "text")
