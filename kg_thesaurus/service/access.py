"""Who may read and write through the service."""

import hmac
import ipaddress
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

from kg_thesaurus.errors import UsageError

TOKEN_CHARACTERS = 16  # at least
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d{1,5})?", re.ASCII)


@dataclass(frozen=True)
class Access:
    """The rules of one service. The defaults suit a service on loopback."""

    token: str | None = field(default=None, repr=False)
    writable: bool = True
    hosts: frozenset[str] | None = frozenset()  # besides loopback's names; None allows any

    @classmethod
    def on(
        cls,
        address: str,
        token: str | None = None,
        write: bool | None = None,
        hosts: Iterable[str] = (),
    ) -> Self:
        """The rules for an address. With `hosts`, even loopback is taken to be behind a proxy."""
        names = frozenset(map(_checked_host, hosts))
        private = is_loopback(address) and not names
        if not (private or token):
            raise UsageError(
                "A service that other machines can reach needs a token. Put a secret of "
                f"{TOKEN_CHARACTERS} characters or more in KGT_TOKEN."
            )
        if token and not re.fullmatch(f"[!-~]{{{TOKEN_CHARACTERS},}}", token):
            raise UsageError(
                f"KGT_TOKEN needs {TOKEN_CHARACTERS} ASCII characters or more, and no spaces."
            )
        writable = private if write is None else write
        return cls(token or None, writable, names if names or private else None)

    def answers_to(self, host: str) -> bool:
        """Whether a Host header names this service, and not a site that resolves to it."""
        if not (name := _name_in(host)):
            return False
        return self.hosts is None or name in self.hosts or is_loopback(name)

    def admits(self, authorization: str) -> bool:
        """Whether an Authorization header has the token, if one is needed."""
        if self.token is None:
            return True
        scheme, _, given = authorization.partition(" ")
        same = hmac.compare_digest(given.strip().encode(), self.token.encode())
        return same and scheme.lower() == "bearer"


def is_loopback(name: str) -> bool:
    """Whether a name or an address can only mean this machine. It asks no name server."""
    if name.lower() == "localhost":
        return True
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return False


def _name_in(host: str) -> str | None:
    match = _HOST.fullmatch(host.lower())
    return match[1] or match[2] if match else None


def _checked_host(host: str) -> str:
    if not (name := _name_in(host)):
        raise UsageError(f"--allow-host takes a name such as terms.example.org, not '{host}'.")
    return name
