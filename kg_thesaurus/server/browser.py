"""The server's settings for Neo4j Browser: what it may fetch, and how it draws."""

import json
import re

from kg_thesaurus._runtime import folders
from kg_thesaurus.server.state import HOST

STYLE = folders.CYPHER / "style.grass"
# autoComplete is "Connect result nodes", which draws every stored edge, even a rejected pair's.
CONFIG = "config maxNeighbours: 20, autoComplete: false"
# Community has no switch for Browser's outgoing calls, so the web browser must hold them back.
POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; font-src 'self' data:; "
    "style-src 'self' 'unsafe-inline'; base-uri 'none'; object-src 'none'; "
    f"frame-ancestors 'none'; connect-src 'self' http://{HOST}:* ws://{HOST}:* ws://localhost:*"
)


def settings() -> dict[str, str]:
    """Entries for neo4j.conf."""
    return {
        "browser.post_connect_cmd": f"style {_style()}; {CONFIG}",
        "dbms.security.http_static_content_security_policy_header": POLICY,
    }


def _style() -> str:
    """The style as JSON, because Browser cuts its opening commands at each semicolon."""
    rules = re.findall(r"^(\S+) \{(.*)\}$", STYLE.read_text("utf-8"), re.MULTILINE)
    return json.dumps(
        {name: dict(re.findall(r'([\w-]+): "?([^";]+)"?;', body)) for name, body in rules}
    )
