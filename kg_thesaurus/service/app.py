"""Put the routes, the page's files and the guard together."""

from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp

from kg_thesaurus import __version__
from kg_thesaurus.graph.connection import Database
from kg_thesaurus.service import curation, documents, downloads, failures, lookups
from kg_thesaurus.service.access import Access
from kg_thesaurus.service.catalogue import Catalogue, catalogue
from kg_thesaurus.service.guard import Guard
from kg_thesaurus.service.models import Service, ThesaurusInfo

_PAGE = Path(__file__).parent / "static"
_VIEW = Path(__file__).parents[1] / "views" / "static"


def create(database: Database, access: Access, author: str | None = None) -> ASGIApp:
    """The service for all thesauri of a database."""
    return Guard(routes(database, access, author), access)


def routes(database: Database, access: Access, author: str | None) -> FastAPI:
    """The same without its guard, for calls that come from inside this process."""
    app = FastAPI(
        title="kg_thesaurus",
        summary="Look up and curate related terms.",
        version=__version__,
        docs_url=None,  # these two pages load their scripts from other sites
        redoc_url=None,
        redirect_slashes=False,
        responses=failures.DESCRIBED,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.catalogue, app.state.access = Catalogue(database, author), access
    failures.install(app)
    for module in (lookups, curation, documents, downloads):
        app.include_router(module.router)
    app.get("/api", tags=["lookups"])(thesauri)
    app.get("/", include_in_schema=False)(_page)
    app.mount("/static", StaticFiles(directory=_PAGE, check_dir=False))
    app.mount("/view", StaticFiles(directory=_VIEW, check_dir=False))
    described = app.openapi()
    described["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    described["security"] = [{"token": []}] if access.token else []
    return app


async def thesauri(request: Request) -> Service:
    """The thesauri, and what this service allows."""
    headers = await catalogue(request).headers()
    listed = [ThesaurusInfo(h.name, h.language, h.words, h.status, h.kind) for h in headers]
    return Service(listed, request.app.state.access.writable, catalogue(request).author)


async def _page() -> FileResponse:
    return FileResponse(_PAGE / "index.html")
