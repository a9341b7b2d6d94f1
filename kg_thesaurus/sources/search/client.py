"""HTTP for search engines: a rate limit, a budget, retries, and no secret in any message."""

import json
import logging
import time
from collections.abc import Callable
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar
from urllib.parse import quote, quote_plus

import requests
import urllib3

from kg_thesaurus import __version__
from kg_thesaurus.errors import EngineError
from kg_thesaurus.sources.search.credentials import credentials_for
from kg_thesaurus.sources.search.settings import TIMEOUT, Search

ATTEMPTS = 6
FIRST_PAUSE, LONGEST_PAUSE = 0.25, 300  # seconds
SLOW_REPLY, REST = 1, 5  # seconds: Wikimedia asks for a rest after a slow reply
LARGEST_REPLY = 50_000_000
Result = TypeVar("Result")


class TransientError(EngineError):
    """A fault that may be gone at the next try."""


class Client:
    """An HTTP session for one search. Use it in a `with` block, which keeps secrets out of logs."""

    def __init__(self, search: Search) -> None:
        self.search, self.rate = search, search.rate
        self.key, self.user, self.password, self.withheld = credentials_for(search.address)
        self.session = requests.Session()
        contact = f" ({quote(search.contact, safe='@:/ ;+?=&#%')})" if search.contact else ""
        self.session.headers["User-Agent"] = f"kg_thesaurus/{__version__}{contact}"
        if self.user:
            self.session.auth = (self.user, self.password)
        elif self.key and search.is_cluster:
            self.session.headers["Authorization"] = f"ApiKey {self.key}"
        self.sent = 0
        self._next = self._asked_pause = 0.0

    def __enter__(self) -> "Client":
        for name in ("urllib3.connectionpool", "urllib3.connection"):  # they log whole URLs
            logging.getLogger(name).addFilter(self._has_no_secret)
        return self

    def __exit__(self, *_: object) -> None:
        for name in ("urllib3.connectionpool", "urllib3.connection"):
            logging.getLogger(name).removeFilter(self._has_no_secret)
        self.session.close()

    def ask(self, read: Callable[[Any], Result], method: str, url: str, **options: Any) -> Result:
        """Send a request and return `read` of the reply's JSON. A TransientError is retried."""
        for attempt in range(ATTEMPTS):
            try:
                return read(self._send(method, url, options))
            except TransientError as error:
                cause = self._scrub(str(error))
            except EngineError as error:
                raise type(error)(self._scrub(str(error))) from None
            if self._asked_pause > LONGEST_PAUSE:
                raise EngineError(
                    f"The engine asks for a pause of {self._asked_pause:.0f} seconds."
                )
            pause = max(self._asked_pause, FIRST_PAUSE * 2**attempt)
            self._next = max(self._next, time.monotonic() + pause)
        raise EngineError(f"{cause} It was tried {ATTEMPTS} times.")

    def _send(self, method: str, url: str, options: dict[str, Any]) -> Any:
        if self.search.budget is not None and self.sent >= self.search.budget:
            raise EngineError(f"The budget of {self.search.budget:,} requests is spent.")
        time.sleep(max(0, self._next - time.monotonic()))
        self._next = time.monotonic() + (1 / self.rate if self.rate else 0)
        self._asked_pause = 0
        self.sent += 1
        timeout, body = self.search.timeout or TIMEOUT, bytearray()
        start, follow = time.monotonic(), not (self.key or self.user)
        try:
            with self.session.request(
                method, url, timeout=timeout, stream=True, allow_redirects=follow, **options
            ) as reply:
                while chunk := reply.raw.read1(1 << 16, decode_content=True):
                    body += chunk
                    if time.monotonic() > start + timeout or len(body) > LARGEST_REPLY:
                        raise TransientError("The engine's reply did not end.")
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            raise TransientError(f"The engine did not answer ({type(error).__name__}).") from None
        finally:
            if self.search.is_wikimedia and time.monotonic() > start + SLOW_REPLY:
                self._next = max(self._next, time.monotonic() + REST)
        if reply.is_redirect:
            place = reply.headers["Location"].partition("?")[0]
            raise EngineError(f"The engine redirects to {place}, and credentials do not follow.")
        self._asked_pause = _seconds(reply.headers.get("Retry-After", "0"))
        if not reply.ok:
            transient = reply.status_code in (408, 429) or reply.status_code >= 500
            detail = " ".join(self._scrub(body.decode(errors="replace")).split())[:400]
            message = f"The engine answered HTTP {reply.status_code}: {detail}"
            if self.withheld and reply.status_code in (401, 403):
                message += f"\n{self.withheld}"
            raise TransientError(message) if transient else EngineError(message)
        try:
            return json.loads(body)
        except ValueError:
            raise TransientError("The engine's reply is not whole JSON. Check --url.") from None

    def _scrub(self, message: str) -> str:
        for secret in filter(None, (self.key, self.password)):
            for spelling in (secret, quote(secret, safe=""), quote_plus(secret)):
                message = message.replace(spelling, "***")
        return message

    def _has_no_secret(self, record: logging.LogRecord) -> bool:
        return self._scrub(message := record.getMessage()) == message


def _seconds(retry_after: str) -> float:
    """Retry-After is a number of seconds or a date."""
    try:
        if retry_after.replace(".", "", 1).isdecimal():
            return float(retry_after)
        return (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds()
    except (TypeError, ValueError):
        return 0
