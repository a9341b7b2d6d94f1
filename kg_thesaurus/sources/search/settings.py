"""What a user chooses about a search engine."""

import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from kg_thesaurus.errors import UsageError
from kg_thesaurus.options import usually

TIMEOUT = 60
ENGINES = ("opensearch", "elasticsearch", "solr", "mediawiki", "wikipedia", "pubmed", "json")
_PUBMED = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils/esearch.fcgi"
_WIKIMEDIA = re.compile(
    r"(^|\.)(wiki(pedia|media|data|books|news|quote|source|versity|voyage)|wiktionary|mediawiki)\.org$"
)
_SECRET_NAME = re.compile(r"(^|[_-]|api|access|auth)(key|token)$|secret|passw", re.IGNORECASE)


@dataclass(frozen=True)
class Search:
    """Which engine to ask for hit counts, and how. Secrets come from the environment."""

    engine: str
    url: str | None = None
    field: str | None = None
    language: str = "en"  # of Wikipedia
    count_path: str | None = None  # for json, such as search_information.total_results
    spice: tuple[str, ...] | None = usually(())  # added to every query
    contact: str | None = None
    rate: float | None = None  # requests a second
    budget: int | None = None  # requests in this run
    timeout: float | None = usually(TIMEOUT)  # seconds to wait for one reply
    max_age: float | None = None  # in days; 0 renews every count
    documents: float | None = None  # N, where the engine does not tell

    def __post_init__(self) -> None:
        if self.engine not in ENGINES:
            raise UsageError(f"The engine may be {', '.join(ENGINES)}, not '{self.engine}'.")
        if not re.fullmatch(r"[a-z-]{2,20}", self.language):
            raise UsageError(f"'{self.language}' is not the language code of a Wikipedia.")
        if any(value is not None and value <= 0 for value in (self.rate, self.timeout)):
            raise UsageError("The rate and the timeout must be above 0.")
        parts = urlsplit(self.address)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise UsageError(f"The engine {self.engine} needs a --url that starts with http.")
        written = (name for name, value in parse_qsl(parts.query) if value != "{key}")
        if "@" in parts.netloc or any(map(_SECRET_NAME.search, written)):
            raise UsageError(
                "The URL is stored, so it must hold no secret. Set KGT_SEARCH_KEY and write {key} "
                "in its place, or set KGT_SEARCH_USER and KGT_SEARCH_PASSWORD."
            )
        if self.engine == "json" and not (self.count_path and "{query}" in self.address):
            raise UsageError("The engine json needs {query} in its --url, and --count-path.")

    @property
    def address(self) -> str:
        """The URL to ask: the user's, or the engine's usual one."""
        usual = {"wikipedia": f"https://{self.language}.wikipedia.org/w/api.php", "pubmed": _PUBMED}
        return (self.url or usual.get(self.engine, "")).rstrip("/")

    @property
    def required(self) -> tuple[str, ...]:
        """The words that every query holds besides its own."""
        return tuple(self.spice or ())

    @property
    def is_cluster(self) -> bool:
        """Whether the engine is OpenSearch or Elasticsearch."""
        return self.engine in ("opensearch", "elasticsearch")

    @property
    def is_wikimedia(self) -> bool:
        """Whether Wikimedia's rules for clients apply."""
        host = urlsplit(self.address).hostname or ""
        return self.engine == "wikipedia" or bool(_WIKIMEDIA.search(host))

    @property
    def source(self) -> str:
        """The engine and its address, as a thesaurus records them."""
        return f"{self.engine} {self.address}"

    @property
    def question(self) -> dict[str, Any]:
        """The settings, besides the source, that change a count."""
        given = {"field": self.field, "count_path": self.count_path, "spice": sorted(self.required)}
        return {name: value for name, value in given.items() if value}
