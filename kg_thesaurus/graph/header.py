"""The Thesaurus node: what a thesaurus was made from, and whether it is whole."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from kg_thesaurus.errors import Hint, InputError, KgtError, UsageError
from kg_thesaurus.graph import lease
from kg_thesaurus.graph.connection import Database
from kg_thesaurus.graph.fields import Word
from kg_thesaurus.text.languages import DEFAULT, language_of

FORMAT = 3
_SINCE = {  # the format in which a field first appears
    **dict.fromkeys(("language", "pending", "remembered", "encoder"), 2),
    **dict.fromkeys(("lemma_language", "ledger", "lexicon"), 3),
}
_IN_JSON = ("settings", "remembered")
DEFAULT_NAME = "default"
READY, SYNCING, INTERRUPTED = "ready", "syncing", "interrupted"


@dataclass(frozen=True)
class Header:
    """What is stored about a thesaurus as a whole."""

    name: str
    status: str = SYNCING  # stored as ready or syncing; read as interrupted if no sync is alive
    kind: str = ""  # corpus, counts or search
    sources: list[str] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)
    remembered: dict[str, Any] = field(default_factory=dict)  # the choices that carry over
    ledger: str = ""  # the key of the list of batches of documents that the graph keeps, if any
    language: str = DEFAULT  # of most of the text
    lemma_language: str = DEFAULT  # of the words whose script does not tell their language
    encoder: str = ""  # the pretrained one that its lists were ranked with, if any
    lexicon: str = ""  # the one that its relations were found with, if any
    build: str = ""  # the key of the last build that was written whole
    pending: str = ""  # the build that a sync is writing, or was when it died
    clustering: str = ""  # how the communities were found, and with what curation
    taxonomy: str = ""  # the source of its concepts
    dependencies: str = ""  # a digest of those in the cache
    concepts: int = 0  # 0 until they are all written
    words: int = 0
    edges: int = 0
    communities: int = 0
    modularity: float = 0.0
    format: int = FORMAT

    @property
    def has_text(self) -> bool:
        """Whether it was made from documents, and not from counts alone."""
        return self.kind == "corpus"

    @property
    def is_whole_corpus(self) -> bool:
        """Whether its words are a corpus's whole vocabulary, and not a list that the user gave."""
        return self.has_text and "terms" not in self.settings

    @property
    def queries(self) -> dict[str, str]:
        """The Cypher of each query among the sources, by its name there."""
        return self.remembered.get("queries", {})

    @property
    def stop_words(self) -> list[str]:
        """The user's stop words. Format 1 kept only a digest of them, which gives none."""
        words = self.remembered.get("stop_words")
        return words if isinstance(words, list) else []

    @property
    def list_files(self) -> list[str]:
        """The paths of the files that its word lists come from."""
        return [path for name, path in self.remembered.items() if name.endswith("_file")]

    def properties(self) -> dict[str, Any]:
        """The fields as Neo4j can store them."""
        return vars(self) | {
            name: json.dumps(getattr(self, name), sort_keys=True, ensure_ascii=False)
            for name in _IN_JSON
        }


def check_name(name: str) -> str:
    """Return a thesaurus's name if it is a valid one."""
    if not re.fullmatch(r"\w[\w .-]{0,63}", name):
        raise UsageError(
            f"A thesaurus's name has up to 64 letters, digits, . _ or -, not {name!r}."
        )
    return name


def find_header(database: Database, name: str) -> Header | None:
    """The header of this thesaurus, or None if there is no such thesaurus."""
    rows = database.read("internal/header", kgt=f"{check_name(name)}/thesaurus/")
    return checked(parse_header(rows[0])) if rows else None


def all_headers(database: Database) -> list[Header]:
    """The header of every thesaurus in the database, by name."""
    return [parse_header(row) for row in database.read("internal/headers")]


def choose_header(database: Database, name: str | None) -> Header:
    """The named thesaurus; without a name, the default one or the only one."""
    if header := find_header(database, DEFAULT_NAME if name is None else name):
        return header
    headers = all_headers(database)
    if name is None and len(headers) == 1:
        return checked(headers[0])
    if not headers:
        raise InputError(f"There is no thesaurus in {database.place}.", Hint.MAKE_THESAURUS)
    raise InputError(
        f"There is no thesaurus '{name or DEFAULT_NAME}' in {database.place}. "
        f"There are: {', '.join(header.name for header in headers)}.",
        Hint.CHOOSE_THESAURUS,
    )


def fields_of(format_: int) -> list[str]:
    """The fields that a header has in a format. In the others, it has their defaults."""
    return [name for name in Header.__dataclass_fields__ if _SINCE.get(name, 1) <= format_]


def parse_header(row: dict[str, Any]) -> Header:
    """A header from a row of internal/header.cypher."""
    stored = row["thesaurus"]
    if stored["format"] > FORMAT:
        return Header(stored["name"], "newer format", format=stored["format"])
    values = {key: stored[key] for key in fields_of(stored["format"]) if key in stored}
    if values["status"] == SYNCING and not lease.is_held(row["lease"], row["now"]):
        values["status"] = INTERRUPTED
    return header_of({k: json.loads(v) if k in _IN_JSON else v for k, v in values.items()})


def header_of(values: dict[str, Any]) -> Header:
    """A header from the fields that its format has. Before format 3, it had one language."""
    return Header(**{"lemma_language": values.get("language", "en"), **values})


def main_language(words: Iterable[Word], lemma_language: str) -> str:
    """The language in which most of the text is written, from its words' counts.

    A word counts for the segmented language if its script says so, and else for `lemma_language`.
    """
    uses = Counter({lemma_language: 0})
    for word in words:
        uses[language_of(word.word, lemma_language)] += word.count or 1
    return uses.most_common(1)[0][0]


def checked(header: Header) -> Header:
    """Return the header, unless its format is newer than this version can read."""
    if header.format > FORMAT:
        raise KgtError(
            f"The thesaurus '{header.name}' is in format {header.format}, and this kgt reads "
            f"up to format {FORMAT}. Upgrade kg_thesaurus."
        )
    return header
