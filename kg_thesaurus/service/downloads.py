"""The route that gives an export as a file."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from typing import IO, Annotated
from urllib.parse import quote

from fastapi import APIRouter, Query, Request
from fastapi.responses import StreamingResponse

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.service.catalogue import catalogue
from kg_thesaurus.service.models import ExportFormat, Name, OptionalRows, Pos
from kg_thesaurus.thesaurus import Thesaurus

router = APIRouter(prefix="/api/{thesaurus}", tags=["exports"])
NOTES_CHARACTERS = 400  # even as %XX, they fit the 4 kB of headers that proxies take
FILES = {  # how each format's file name ends, and its media type
    "skos": (".ttl", "text/turtle"),
    "solr": ("-synonyms.txt", "text/plain"),
    "opensearch": ("-opensearch.json", "application/json"),
    "elasticsearch": ("-synonyms-set.json", "application/json"),
    "querqy": ("-rules.txt", "text/plain"),
    "graphml": (".graphml", "application/xml"),
    "csv": (".csv", "text/csv"),
    "review": ("-review.csv", "text/csv"),
    "backup": ("-backup.jsonl", "application/x-ndjson"),
}


@router.get(
    "/export",
    response_class=StreamingResponse,
    response_model=None,
    responses={200: {"content": {kind: {} for _, kind in FILES.values()}}},
)
async def export(
    request: Request,
    thesaurus: Name,
    format_: Annotated[ExportFormat, Query(alias="format")],
    n: OptionalRows = None,
    min_score: Annotated[float | None, Query(ge=0, le=1)] = None,
    top: Annotated[int | None, Query(ge=1, le=2**31, description="Only the best terms.")] = None,
    pos: Pos = None,
    base_uri: Annotated[str | None, Query(max_length=500, description="For skos.")] = None,
    draft: Annotated[bool, Query(description="For skos.")] = False,
) -> StreamingResponse:
    """The thesaurus, with its curation, for another program. During a sync it is refused."""
    options = {"n": n, "min_score": min_score, "top": top, "pos": pos, "base_uri": base_uri}
    with ExitStack() as on_failure:
        # Written whole first, since an export that fails late must not look like a download.
        file = on_failure.enter_context(tempfile.TemporaryFile())

        def write(source: Thesaurus) -> list[str]:
            own = Thesaurus(source.database, source.header, Progress())
            own.export(format_, file, draft=draft, **options)
            return own.progress.notes

        notes = await catalogue(request).read(thesaurus, write, "exporting")
        on_failure.pop_all()
    ending, kind = FILES[format_]
    name = quote(thesaurus + ending)
    headers = {
        "Content-Disposition": f"attachment; filename=\"{name}\"; filename*=UTF-8''{name}",
        "Content-Length": str(file.tell()),
        "Kgt-Notes": quote("\n".join(notes)[:NOTES_CHARACTERS]),  # such as the terms left out
    }
    return StreamingResponse(_pieces(file), media_type=kind, headers=headers)


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while piece := file.read(1 << 20):
            yield piece
