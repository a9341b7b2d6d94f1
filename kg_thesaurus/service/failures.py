"""Turn every error into JSON with a fitting status."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from kg_thesaurus import errors
from kg_thesaurus.graph.decisions import Decided
from kg_thesaurus.text.normalise import visible


@dataclass(frozen=True)
class Failure:
    """What went wrong. For an unknown word, `suggestions` has near spellings.

    `hint` names what would get past it, so that a client can say that in its own words. `cause` is
    then `error` without the service's words for the hint.
    """

    error: str
    hint: errors.Hint | None = None
    cause: str | None = None
    suggestions: list[str] = field(default_factory=list)
    conflicts: list[Decided] = field(default_factory=list)  # other editors' decisions in the way


DESCRIBED: dict[int | str, dict[str, Any]] = {
    status: {"model": Failure, "description": meaning}
    for status, meaning in {
        400: "The body cannot be read.",
        401: "The token is missing or wrong.",
        403: "The service is read-only, or another site sent the request.",
        404: "There is no such thesaurus or word.",
        409: "The thesaurus, as it is now, does not allow this.",
        413: "The body is too large.",
        414: "The address is too long.",
        415: "The body is not declared as JSON.",
        421: "The service does not answer to this Host.",
        422: "A parameter cannot be used.",
        503: "Neo4j does not answer.",
    }.items()
}
HINTS = {
    errors.Hint.SYNC_HERE: "Its operator must sync it on the machine that serves it.",
    errors.Hint.AWAIT_SYNC: "Try again when GET /api says that it is ready.",
    errors.Hint.RESTORE_TERM: "The decision `add` brings it back.",
    errors.Hint.DECIDE_AGAIN: "Post a new decision instead; `split` takes back a merge.",
}
_STATUSES = (
    (errors.UsageError, 422),
    (errors.InputError, 422),
    (errors.ServerError, 503),
    (errors.KgtError, 409),
)


def failure(
    status: int, message: str, headers: Mapping[str, str] | None = None, **details: Any
) -> JSONResponse:
    """The response for an error. `details` are the other fields of a Failure."""
    return JSONResponse({"error": visible(message), **details}, status, headers)


def install(app: FastAPI) -> None:
    """Make an application answer all of its errors so."""
    for kind in (errors.KgtError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, _answer)


async def _answer(_: Request, error: Exception) -> JSONResponse:
    if isinstance(error, errors.UnknownWordError):
        return failure(404, str(error), suggestions=error.suggestions)
    if isinstance(error, errors.ConflictError):
        return failure(409, error.message, conflicts=list(map(vars, error.conflicts)))
    if isinstance(error, HTTPException):
        return failure(error.status_code, error.detail, error.headers)
    if isinstance(error, RequestValidationError):
        return failure(422, " ".join(map(_fault, error.errors()[:5])))
    if isinstance(error, errors.KgtError):
        status = next(status for kind, status in _STATUSES if isinstance(error, kind))
        hint = {"hint": error.hint, "cause": visible(error.message)} if error.hint else {}
        return failure(status, error.worded(HINTS), None, **hint)
    return failure(500, "The service failed. Its standard error has the cause.")


def _fault(fault: Mapping[str, Any]) -> str:
    place = "" if fault["type"] == "json_invalid" else ".".join(map(str, fault["loc"][1:]))
    return f"{place or 'body'}: {fault['msg']}."
