"""The routes for an editor's decisions."""

from fastapi import APIRouter, Depends, HTTPException, Request

from kg_thesaurus.curation.editor import Decided
from kg_thesaurus.lookups.gaps import Gap
from kg_thesaurus.service.catalogue import catalogue
from kg_thesaurus.service.models import Changed, Decisions, Name, QueryLog, Signed
from kg_thesaurus.text.normalise import tidy

router = APIRouter(prefix="/api/{thesaurus}", tags=["curation"])


async def writable(request: Request) -> None:
    """Refuse a change if the service is read-only."""
    if not request.app.state.access.writable:
        raise HTTPException(403, "The service is read-only. Start it with --write to allow this.")


@router.get("/decisions")
async def decisions(request: Request, thesaurus: Name, models: bool = False) -> list[Decided]:
    """Every decision with its author and time, or only those of language models."""
    return await catalogue(request).read(thesaurus, lambda t: t.decisions(models=models))


@router.post("/decisions", dependencies=[Depends(writable)], response_model_exclude_defaults=True)
async def decide(request: Request, thesaurus: Name, body: Decisions) -> Changed:
    """Store decisions on pairs, terms and communities, as one step.

    To accept a suggestion, give its `relation` as the decision; to refuse it, put `not ` before.
    """
    rows = [(row.word1, row.word2 or "", row.decision) for row in body.decisions]
    author = tidy(body.author or "")
    return await catalogue(request).edit(
        thesaurus, author, lambda t: Changed(t.decide(rows), t.progress.notes)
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
async def undo(request: Request, thesaurus: Name, body: Signed | None = None) -> Changed:
    """Take back an author's last step."""
    author = tidy(body.author or "") if body else None
    return Changed(await catalogue(request).edit(thesaurus, author, lambda t: t.undo()))
