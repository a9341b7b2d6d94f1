"""A link that opens Neo4j Browser on the right server, with a query ready."""

import json
from typing import NamedTuple
from urllib.parse import quote, urlencode, urlsplit

from kg_thesaurus.graph import queries
from kg_thesaurus.server import browser, local
from kg_thesaurus.thesaurus import Thesaurus


class Invitation(NamedTuple):
    """A link to Browser, the query in it, how to sign in, and the path of the style file.

    `config` is a command to run in Browser first. It is None for the local server, which runs
    that command and loads the style itself.
    """

    url: str
    query: str
    sign_in: str
    style: str
    config: str | None


def invite(source: Thesaurus, word: str | None) -> Invitation:
    """A link for a word, or for the largest communities. It holds no password."""
    named = queries.library()["neighbourhood" if word else "overview"]
    values = {**named.defaults, "thesaurus": source.name, "word": word and source.resolve(word)[0]}
    lines = queries.text(named.name).splitlines()
    query = "\n".join(line for line in lines if not line.startswith("//"))
    for name, value in values.items():
        query = query.replace(f"${name}", _literal(value))

    database, server = source.database, local.running()
    if database.local and server:
        page, config = server.browser, None
        sign_in = f"Sign in as {local.USER}, with the password in {local.password_file()}"
    else:
        host = urlsplit(database.uri).hostname or ""
        secure = "+s" in database.uri.partition(":")[0]
        page = f"https://{host}:7473/browser/" if secure else f"http://{host}:7474/browser/"
        if host.endswith(".neo4j.io"):  # Aura
            page = "https://browser.neo4j.io/"
        sign_in = "Sign in with NEO4J_USERNAME and NEO4J_PASSWORD."
        config = f":{browser.CONFIG}"
    link = {"dbms": database.uri, **({"db": database.name} if database.name else {})}
    url = f"{page}?{urlencode({**link, 'cmd': 'edit', 'arg': query}, quote_via=quote)}"
    return Invitation(url, query, sign_in, str(browser.STYLE), config)


def _literal(value: object) -> str:
    """Browser decodes a link before it cuts it up, so its separators are escaped in Cypher too."""
    escapes = {ord(character): f"\\u{ord(character):04x}" for character in "&#%+$?="}
    return json.dumps(value, ensure_ascii=False).translate(escapes)
