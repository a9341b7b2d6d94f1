"""The routes for an editor's decisions."""

from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Query, Request

from kg_thesaurus.curation.editor import Taken
from kg_thesaurus.graph.decisions import Decided
from kg_thesaurus.lookups.gaps import Gap
from kg_thesaurus.service.catalogue import catalogue
from kg_thesaurus.service.models import (
    Changed,
    Decisions,
    Name,
    OptionalWord,
    QueryLog,
    Rows,
    Stepped,
)
from kg_thesaurus.text.normalise import tidy

router = APIRouter(prefix="/api/{thesaurus}", tags=["curation"])


async def writable(request: Request) -> None:
    """Refuse a change if the service is read-only."""
    if not request.app.state.access.writable:
        raise HTTPException(403, "The service is read-only. Start it with --write to allow this.")


@router.get("/decisions")
async def decisions(
    request: Request, thesaurus: Name, word: OptionalWord = None, models: bool = False
) -> list[Decided]:
    """Decisions with author and time: all, those on a word, or those of language models."""
    found = await catalogue(request).read(thesaurus, lambda t: t.decisions(models=models))
    return [one for one in found if word is None or word in (one.word1, one.word2)]


@router.post("/decisions", dependencies=[Depends(writable)], response_model_exclude_defaults=True)
async def decide(request: Request, thesaurus: Name, body: Decisions) -> Changed:
    """Store decisions on pairs, terms and communities, as one step.

    To accept a suggestion, give its `relation` as the decision; to refuse it, put `not ` before.
    """
    rows = [(row.word1, row.word2 or "", row.decision) for row in body.decisions]
    author = tidy(body.author or "")
    seen = (
        None if body.seen is None else [Decided("", None, "", one.by, one.at) for one in body.seen]
    )
    return await catalogue(request).edit(
        thesaurus,
        author,
        lambda t: Changed(t.decide(rows, seen=seen, step=body.step), t.progress.notes),
    )


@router.post("/gaps")
async def gaps(request: Request, thesaurus: Name, body: QueryLog) -> list[Gap]:
    """The words that users type and the text lacks, with the terms that they probably mean.

    They join the review queue, unless the service is read-only. The queries are not stored.
    """
    store = request.app.state.access.writable
    return await catalogue(request).read(
        thesaurus, lambda t: t.gaps(body.queries, body.n, store=store), "editing"
    )


@router.post("/undo", dependencies=[Depends(writable)], response_model_exclude_defaults=True)
async def undo(request: Request, thesaurus: Name, body: Stepped | None = None) -> Changed:
    """Take back one of an author's steps, by default the last."""
    body = body or Stepped.model_validate({})
    author, step = tidy(body.author or ""), body.step
    return Changed(await catalogue(request).edit(thesaurus, author, lambda t: t.undo(step)))


@router.get("/steps")
async def steps(
    request: Request,
    thesaurus: Name,
    author: Annotated[str, Query(max_length=100)] = "",
    n: Rows = 20,
) -> list[Taken]:
    """An author's last steps, the latest first."""
    return await catalogue(request).edit(thesaurus, tidy(author), lambda t: t.steps(n))
