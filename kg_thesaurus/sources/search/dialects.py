"""Engines that answer one query with one count. A `Dialect` holds what differs among them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any
from urllib.parse import quote, urlsplit

import numpy as np

from kg_thesaurus.errors import EngineError, UsageError
from kg_thesaurus.sources.search.client import Client, TransientError
from kg_thesaurus.sources.search.engine import Found, Plan, at, exact
from kg_thesaurus.sources.search.settings import Search

_WIKIMEDIA = re.compile(
    r"(^|\.)(wiki(pedia|media|data|books|news|quote|source|versity|voyage)|wiktionary|mediawiki)\.org$"
)


@dataclass(frozen=True)
class Dialect:
    """How to write a query for one engine, and how to read its reply."""

    count: str  # the path of the count in a reply
    parameters: Mapping[str, str] = field(default_factory=dict)  # with {query}, {key} or {contact}
    endpoint: str = ""  # added to an address that does not end in it
    phrase: str = '"{word}"'
    in_field: str = "{phrase}"
    usual_field: str | None = None
    joiner: str = " "
    escaped: str = ""  # these characters get a backslash
    blanked: str = '"'  # these cannot stand in a phrase; engines do not index them
    longest: int = 10_000  # characters in a query
    rate: float | None = 1
    rate_with_key: float | None = 1
    transient: Sequence[str] = ()  # paths that show a fault worth another try
    inexact: Sequence[str] = ()  # paths that show a count which another try will not mend
    rewritten: Sequence[str] = ()  # paths that show a changed query: then only 0 is trusted
    required: Mapping[str, object] = field(default_factory=dict)  # what these paths must hold


_MEDIAWIKI = Dialect(
    count="query.searchinfo.totalhits",
    parameters={
        "action": "query",
        "list": "search",
        "srsearch": "{query}",
        "srwhat": "text",
        "srinfo": "totalhits",
        "srlimit": "1",
        "srprop": "",
        "maxlag": "5",
        "format": "json",
        "formatversion": "2",
    },
    endpoint="/api.php",
    escaped="*?",
    blanked='"\\',
    longest=300,
    rate=3,  # Wikimedia allows 200 a minute to a client that names its operator
    rate_with_key=3,
    transient=("error", "warnings.search"),
    inexact=("query.searchinfo.approximate_totalhits", "query.searchinfo.rewrittenquery"),
)
DIALECTS = {
    "mediawiki": _MEDIAWIKI,
    "wikipedia": _MEDIAWIKI,
    "solr": Dialect(
        count="response.numFound",
        parameters={"q": "{query}", "rows": "0", "wt": "json", "defType": "lucene"},
        endpoint="/select",
        in_field="{field}:{phrase}",
        joiner=" AND ",
        escaped='"\\$',  # Solr expands ${...} in any parameter
        blanked="",
        rate=None,
        rate_with_key=None,
        transient=("error", "responseHeader.partialResults"),
        inexact=("responseHeader.segmentTerminatedEarly",),
        required={"response.numFoundExact": True},
    ),
    "pubmed": Dialect(
        count="esearchresult.count",
        parameters={
            "db": "pubmed",
            "term": "{query}",
            "retmode": "json",
            "retmax": "0",
            "tool": "kg_thesaurus",
            "email": "{contact}",
            "api_key": "{key}",
        },
        in_field="{phrase}[{field}]",
        usual_field="tiab",
        joiner=" AND ",
        blanked='"*[]',
        rate=3,
        rate_with_key=10,
        transient=("error", "esearchresult.ERROR"),
        inexact=("esearchresult.errorlist.fieldsnotfound",),
        rewritten=(
            "esearchresult.warninglist.quotedphrasesnotfound",
            "esearchresult.warninglist.phrasesignored",
            "esearchresult.errorlist.phrasesnotfound",
        ),
    ),
    "json": Dialect(
        count="",
        transient=("error", "timed_out", "partial", "incomplete_results", "_shards.failed"),
        inexact=("approx", "approximate"),
    ),
}


class QueryEngine:
    """An `Engine` that sends one request for each word or pair."""

    def __init__(self, search: Search, client: Client) -> None:
        self.search, self.client, self.dialect = search, client, DIALECTS[search.engine]
        if search.count_path:  # some engines say beside a total whether it is only a bound
            relation = f"{search.count_path.rpartition('.')[0]}.relation"
            self.dialect = replace(self.dialect, count=search.count_path, required={relation: "eq"})
        client.rate = search.rate or (
            self.dialect.rate_with_key if client.key else self.dialect.rate
        )
        if _WIKIMEDIA.search(urlsplit(search.address).hostname or "") and not search.contact:
            raise UsageError("Wikimedia asks who runs a client. Give your e-mail with --contact.")
        if "{key}" in search.address and not client.key:
            raise UsageError("The URL has {key}, but KGT_SEARCH_KEY is not set.")

    def singles(self, words: Sequence[str]) -> Plan:
        """Plan a request for each word."""
        return Plan(len(words), (self._ask(word, word) for word in words))

    def pairs(self, words: Sequence[str], missing: np.ndarray) -> Plan:
        """Plan a request for each pair that `missing` marks."""

        def answers() -> Iterator[Found]:
            for i, word in enumerate(words):
                others = compress(words[:i], missing[i])
                yield from (self._ask(word, other) for other in others)

        return Plan(int(missing.sum()) // 2, answers())

    def query(self, *words: str) -> str:
        """The query for documents that hold all these words, and the search's `spice`."""
        dialect = self.dialect
        table = {ord(c): " " for c in dialect.blanked} | {ord(c): f"\\{c}" for c in dialect.escaped}
        name = self.search.field or dialect.usual_field
        terms = dict.fromkeys([*words, *self.search.spice])
        phrases = [dialect.phrase.format(word=term.translate(table).strip()) for term in terms]
        if name:
            phrases = [dialect.in_field.format(field=name, phrase=phrase) for phrase in phrases]
        if len(query := dialect.joiner.join(phrases)) > dialect.longest or '""' in phrases:
            raise EngineError(f"The engine cannot take {query[:80]}: it is too long, or empty.")
        return query

    def _ask(self, word: str, other: str) -> Found:
        dialect, query = self.dialect, self.query(word, other)
        values = {"query": query, "key": self.client.key, "contact": self.search.contact or ""}
        url = self.search.address.removesuffix(dialect.endpoint) + dialect.endpoint
        url = re.sub(r"\{(query|key)\}", lambda match: quote(values[match[1]], safe=""), url)
        parameters = {
            name: filled
            for name, value in dialect.parameters.items()
            if (filled := value.format(**values)) or not value
        }

        def read(reply: Any) -> int:
            for path in (*dialect.transient, *dialect.inexact):
                if shown := at(reply, path):
                    error = TransientError if path in dialect.transient else EngineError
                    raise error(f"For {query}, the engine reports {path}: {shown}.")
            count = exact(at(reply, dialect.count), query)
            for path, value in dialect.required.items():
                if at(reply, path) not in (None, value):
                    raise EngineError(f"For {query}, the engine gave only a bound, {count:,}.")
            if count and any(at(reply, path) for path in dialect.rewritten):
                raise EngineError(f"The engine does not know a phrase in {query}. Take it out.")
            return count

        return {(word, other): self.client.ask(read, "GET", url, params=parameters)}
