"""The routes that add, remove and list documents."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request

from kg_thesaurus import sync
from kg_thesaurus.lookups.documents import ListedDocument
from kg_thesaurus.service.catalogue import Served, catalogue
from kg_thesaurus.service.curation import writable
from kg_thesaurus.service.models import Changed, Name, NewDocuments, Rows
from kg_thesaurus.thesaurus import Thesaurus

router = APIRouter(prefix="/api/{thesaurus}/documents", tags=["documents"])


@router.get("")
async def documents(
    served: Served,
    waiting: Annotated[bool, Query(description="Only those that wait for a sync.")] = False,
    n: Rows = 1000,
    offset: Annotated[int, Query(ge=0, le=2**31)] = 0,
) -> list[ListedDocument]:
    """The documents that lookups find."""
    found = await served.read(lambda t: t.documents(offset + n, waiting=waiting), "text")
    return found[offset:]


@router.post("", dependencies=[Depends(writable)], response_model_exclude_defaults=True)
async def add_documents(request: Request, thesaurus: Name, body: NewDocuments) -> Changed:
    """Add documents, which are found at once. One with a known id replaces the earlier."""
    given = sync.Documents(body.documents)
    return Changed(
        await catalogue(request).edit(
            thesaurus, None, lambda t: sync.add_documents(given, _target(t))
        )
    )


@router.delete("", dependencies=[Depends(writable)], response_model_exclude_defaults=True)
async def remove_documents(
    request: Request,
    thesaurus: Name,
    document: Annotated[
        list[str], Query(min_length=1, description="An id, a file, or FILE#LINE. Repeatable.")
    ],
) -> Changed:
    """Take documents out of the graph, the cache and every quotation."""
    return Changed(
        await catalogue(request).edit(
            thesaurus, None, lambda t: sync.remove_documents(document, _target(t))
        )
    )


def _target(source: Thesaurus) -> sync.Target:
    own = sync.Connection(driver=source.database.driver, database=source.database.name)
    return sync.Target(source.name, connection=own)
