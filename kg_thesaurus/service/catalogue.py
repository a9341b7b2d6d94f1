"""The open thesauri, and the threads on which they are used.

Slow jobs run in lanes, each of which takes only so many at once. A job waits for its lane without
a thread, so a flood of slow ones never holds up the quick lookups.
"""

import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Annotated, Literal, TypeVar, get_args

from anyio import CapacityLimiter, to_thread
from fastapi import Depends
from starlette.exceptions import HTTPException
from starlette.requests import Request

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus._runtime.workers import cores
from kg_thesaurus.errors import KgtError, UsageError
from kg_thesaurus.graph.connection import Database
from kg_thesaurus.graph.header import Header, all_headers, check_name, find_header
from kg_thesaurus.service.models import Name
from kg_thesaurus.service.reviewers import Reviewers
from kg_thesaurus.thesaurus import Thesaurus

Result = TypeVar("Result")
Lane = Literal["text", "exporting", "editing"]
HEADER_SECONDS = 1.0  # a header is believed so long; words, lists and counts are never stale


@dataclass
class _Open:
    source: Thesaurus
    checked: float = 0.0
    lanes: dict[Lane, CapacityLimiter] = field(
        default_factory=lambda: {
            lane: CapacityLimiter(cores() if lane == "text" else 1) for lane in get_args(Lane)
        }
    )


class Catalogue:
    """Every thesaurus of one database, also those that are made later."""

    def __init__(self, database: Database, author: str | None = None) -> None:
        self.database = database
        self.author = Thesaurus(database, Header(""), Progress(), author).author
        self._open: dict[str, _Open] = {}
        self.reviewers: defaultdict[str, Reviewers] = defaultdict(Reviewers)

    async def headers(self) -> list[Header]:
        """The thesauri that are stored now."""
        headers = await to_thread.run_sync(all_headers, self.database)
        for name in self._open.keys() - {header.name for header in headers}:
            del self._open[name]
        return headers

    async def read(
        self, name: str, work: Callable[[Thesaurus], Result], lane: Lane | None = None
    ) -> Result:
        """Run a lookup on a thread."""
        opened = await self._opened(name, HEADER_SECONDS)

        def attempt() -> Result:
            try:
                return work(opened.source)
            except (FileNotFoundError, KgtError) as error:
                if lane != "text" or type(error) not in (FileNotFoundError, KgtError):
                    raise
            return work(opened.source)  # a sync that has just ended deletes the old counts

        return await to_thread.run_sync(attempt, limiter=opened.lanes[lane] if lane else None)

    async def edit(
        self, name: str, author: str | None, work: Callable[[Thesaurus], Result]
    ) -> Result:
        """Run one step of curation in an author's name."""
        opened = await self._opened(name, 0)
        editor = Thesaurus(self.database, opened.source.header, Progress(), author or self.author)
        return await to_thread.run_sync(work, editor, limiter=opened.lanes["editing"])

    async def _opened(self, name: str, seconds: float) -> _Open:
        opened = self._open.get(name)
        if opened and time.monotonic() - opened.checked < seconds:
            return opened
        header = None
        with suppress(UsageError):
            header = await to_thread.run_sync(find_header, self.database, check_name(name))
        if header is None:
            self._open.pop(name, None)
            raise HTTPException(404, f"There is no thesaurus '{name}'. GET /api lists them.")
        if name not in self._open:
            self._open[name] = _Open(Thesaurus(self.database, header, Progress()))
            self._open[name].source.patient = False
        opened = self._open[name]
        opened.source.header, opened.checked = header, time.monotonic()
        return opened


def catalogue(request: Request) -> Catalogue:
    """The catalogue of the service that got a request."""
    return request.app.state.catalogue


@dataclass
class Named:
    """The thesaurus that a request's path names. A route takes it as the dependency `Served`."""

    request: Request
    thesaurus: Name

    async def read(self, work: Callable[[Thesaurus], Result], lane: Lane | None = None) -> Result:
        """Run a lookup on a thread."""
        return await catalogue(self.request).read(self.thesaurus, work, lane)


async def _named(request: Request, thesaurus: Name) -> Named:  # FastAPI gives a class a thread
    return Named(request, thesaurus)


Served = Annotated[Named, Depends(_named)]
