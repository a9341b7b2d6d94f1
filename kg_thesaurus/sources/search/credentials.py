"""A search engine's credentials, which go only to the server that they belong to."""

import os
from typing import NamedTuple
from urllib.parse import urlsplit


class Credentials(NamedTuple):
    """What may be sent to one server."""

    key: str = ""
    user: str = ""
    password: str = ""
    withheld: str = ""  # why the environment's are not sent, if it has any


def credentials_for(address: str) -> Credentials:
    """Those in the environment, if KGT_SEARCH_SERVER has this address's scheme, host and port."""
    key, user, password, owner = (
        os.environ.get(f"KGT_SEARCH_{name}", "") for name in ("KEY", "USER", "PASSWORD", "SERVER")
    )
    if _server(owner.strip()) == _server(address) or not (key or user):
        return Credentials(key.strip(), user, password)
    return Credentials(
        withheld="KGT_SEARCH_KEY and KGT_SEARCH_USER are not sent to this server. If they "
        f"belong to it, set KGT_SEARCH_SERVER={_server(address)}"
    )


def _server(url: str) -> str:
    parts = urlsplit(url.lower())
    usual_port = ":443" if parts.scheme == "https" else ":80"
    return f"{parts.scheme}://{parts.netloc.removesuffix(usual_port)}"
