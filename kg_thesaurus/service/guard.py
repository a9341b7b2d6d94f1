"""The checks that every request passes first, and the headers that every response gets."""

import re

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kg_thesaurus.service.access import Access, is_loopback
from kg_thesaurus.service.failures import failure

BODY_BYTES = 1_000_000
ADDRESS_BYTES = 16_000
_POLICY = (
    b"default-src 'self'; img-src 'self' blob: data:; style-src 'self' 'unsafe-inline'; "
    b"object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
_HEADERS = (
    (b"content-security-policy", _POLICY),
    (b"x-content-type-options", b"nosniff"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"private, no-cache"),
)
_READING = ("GET", "HEAD")
_TOO_LARGE = f"A request's body may have up to {BODY_BYTES:,} bytes."


class Guard:
    """Wraps an ASGI application."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app, self.access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Refuse a request, or pass it on."""

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
            await send(message)

        headers = Headers(scope=scope)
        refusal = self._refusal(scope, headers)
        if refusal is None and scope["method"] not in _READING:
            if (body := await _body(receive)) is None:
                return
            refusal, receive = _body_refusal(body, headers), _replaying(body, receive)
        await (refusal or self.app)(scope, receive, with_headers)

    def _refusal(self, scope: Scope, headers: Headers) -> Response | None:
        if not self.access.answers_to(headers.get("host", "")):
            return failure(421, "The service does not answer to this Host. See --allow-host.")
        if len(scope["raw_path"]) + len(scope["query_string"]) > ADDRESS_BYTES:
            return failure(414, f"A request's address may have up to {ADDRESS_BYTES:,} bytes.")
        if scope["method"] not in _READING and _is_from_another_site(headers):
            return failure(403, "Another site's page may not send this request.")
        if not (_is_public(scope["path"]) or self.access.admits(headers.get("authorization", ""))):
            message = "Give the service's token, as `Authorization: Bearer TOKEN`."
            return failure(401, message, {"WWW-Authenticate": "Bearer"})
        if int(headers.get("content-length", 0)) > BODY_BYTES:
            return failure(413, _TOO_LARGE)
        return None


def _is_public(path: str) -> bool:
    """The page's own files and the API's description hold nothing of any thesaurus."""
    return path in ("/", "/openapi.json", "/favicon.ico") or path.startswith(("/static/", "/view/"))


def _is_from_another_site(headers: Headers) -> bool:
    """Browsers say where a request comes from, and other programs say nothing."""
    if (site := headers.get("sec-fetch-site", "none")) != "none":
        return site != "same-origin"  # which holds even where a proxy has changed the Host
    host, origin = headers["host"].lower(), headers.get("origin", "").lower()
    if ":" not in host.rpartition("]")[2] and not is_loopback(host.strip("[]")):
        origin = re.sub(r":\d+$", "", origin)  # a proxy may drop the port
    return "origin" in headers and origin not in (f"http://{host}", f"https://{host}")


async def _body(receive: Receive) -> bytes | None:
    """The body, up to a little past the limit; or None if the client has gone."""
    body = bytearray()
    while (message := await receive())["type"] == "http.request":
        body += message.get("body", b"")
        if len(body) > BODY_BYTES or not message.get("more_body"):
            return bytes(body)
    return None


def _body_refusal(body: bytes, headers: Headers) -> Response | None:
    if len(body) > BODY_BYTES:
        return failure(413, _TOO_LARGE)
    kind = headers.get("content-type", "").partition(";")[0].strip().lower()
    if (body or kind) and kind != "application/json":
        return failure(415, "Send JSON, with `Content-Type: application/json`.")
    return None


def _replaying(body: bytes, receive: Receive) -> Receive:
    waiting: list[Message] = [{"type": "http.request", "body": body}]

    async def again() -> Message:
        return waiting.pop() if waiting else await receive()

    return again
