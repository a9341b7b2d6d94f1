"""Engines that answer one query with one count. A `Dialect` holds what differs among them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Any
from urllib.parse import quote

import numpy as np

from kg_thesaurus.errors import EngineError, UsageError
from kg_thesaurus.sources.search import solr_terms
from kg_thesaurus.sources.search.client import Client, TransientError
from kg_thesaurus.sources.search.engine import Found, Plan, at, exact
from kg_thesaurus.sources.search.settings import Search

_CONTACT = re.compile(r"[^\s@]+@[^\s@]+\.\w|https?://[^\s/]+\.\w")
_SEVERAL_WORDS = re.compile(r"\w\W+\w")
_NEAR_FIELDS = ("tiab", "ti", "ad", "title/abstract", "title", "affiliation")  # in PubMed


@dataclass(frozen=True)
class Dialect:
    """How to write a query for one engine, and how to read its reply."""

    count: str  # the path of the count in a reply
    parameters: Mapping[str, str] = field(default_factory=dict)  # with {query}, {key} or {contact}
    endpoint: str = ""  # added to an address that does not end in it
    in_field: str = "{phrase}"
    usual_field: str = ""
    joiner: str = " "
    escaped: str = ""  # these characters get a backslash
    blanked: str = '"'  # these cannot stand in a phrase; engines do not index them
    longest: int = 10_000  # characters in a query
    rate: float | None = 1
    rate_with_key: float | None = 1
    transient: Sequence[str] = ()  # paths that show a fault worth another try
    inexact: Sequence[str] = ()  # paths that show a count which another try will not mend
    unknown: Sequence[str] = ()  # paths that list the terms which the engine did not find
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
        inexact=(
            "esearchresult.errorlist.fieldsnotfound",
            "esearchresult.warninglist.phrasesignored",
        ),
        unknown=(
            "esearchresult.warninglist.quotedphrasesnotfound",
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
        if search.is_wikimedia and not _CONTACT.search(search.contact or ""):
            raise UsageError(
                "Wikimedia asks who runs a client. Give your e-mail address or the URL of your "
                "page with --contact."
            )
        if "{key}" in search.address and not client.key:
            raise UsageError(client.withheld or "The URL has {key}, but KGT_SEARCH_KEY is not set.")
        self.base = search.address.removesuffix(self.dialect.endpoint)
        self._clauses: dict[str, str] = {}

    def preparations(self, words: int) -> int:
        """Solr is asked for its default field, and how it analyses each term."""
        asked = words + len(self.search.required) + (not self.search.field)
        return asked if self.search.engine == "solr" else 0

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
        terms = dict.fromkeys([*words, *self.search.required])
        self._clauses |= {term: self._clause(term) for term in terms if term not in self._clauses}
        query = self.dialect.joiner.join(self._clauses[term] for term in terms)
        if len(query) > self.dialect.longest:
            raise EngineError(f"The engine cannot take {query[:80]}: it is too long.")
        return query

    @cached_property
    def _field(self) -> str:
        if self.search.engine == "solr" and not self.search.field:
            return solr_terms.default_field(self.client, self.base)
        return self.search.field or self.dialect.usual_field

    def _clause(self, term: str) -> str:
        dialect, name, engine = self.dialect, self._field, self.search.engine
        table = {ord(c): " " for c in dialect.blanked} | {ord(c): f"\\{c}" for c in dialect.escaped}
        if not (text := term.translate(table).strip()):
            raise EngineError(f"The engine cannot take {term}: it would be empty.")
        if engine == "solr" and (
            own := solr_terms.literal_clause(self.client, self.base, name, term)
        ):
            return own
        if engine == "pubmed" and name.lower() in _NEAR_FIELDS and _SEVERAL_WORDS.search(text):
            name += ":~0"  # searches the text, and not the index of phrases, which lacks many
        return dialect.in_field.format(field=name, phrase=f'"{text}"') if name else f'"{text}"'

    def _ask(self, word: str, other: str) -> Found:
        dialect, query = self.dialect, self.query(word, other)
        values = {"query": query, "key": self.client.key, "contact": self.search.contact or ""}
        url = self.base + dialect.endpoint
        url = re.sub(r"\{(query|key)\}", lambda match: quote(values[match[1]], safe=""), url)
        parameters = {
            name: filled
            for name, value in dialect.parameters.items()
            if (filled := value.format(**values)) or not value
        }

        def read(reply: Any) -> int:
            succeeded = at(reply, "search_metadata.status") == "Success"
            if succeeded and "returned any results" in str(at(reply, "error")):
                return 0  # as SerpApi says it
            for path in (*dialect.transient, *dialect.inexact):
                if shown := at(reply, path):
                    error = TransientError if path in dialect.transient else EngineError
                    raise error(f"For {query}, the engine reports {path}: {shown}.")
            count = exact(at(reply, dialect.count), query)
            for path, value in dialect.required.items():
                if at(reply, path) not in (None, value):
                    raise EngineError(f"For {query}, the engine gave only a bound, {count:,}.")
            # A word that is not found has no hits. A phrase may only be missing from an index.
            phrases = re.findall(r'"([^"]*)"\[[^]:]*]', query)
            doubtful = count or any(map(_SEVERAL_WORDS.search, phrases))
            if doubtful and any(at(reply, path) for path in dialect.unknown):
                raise EngineError(f"The engine does not know a phrase in {query}. Take it out.")
            return count

        return {(word, other): self.client.ask(read, "GET", url, params=parameters)}
