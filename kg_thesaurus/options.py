"""The choices that all syncs share.

A setting that a sync remembers is None when it is not given, and then stays as it last was.
"""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from kg_thesaurus.errors import UsageError

if TYPE_CHECKING:
    import neo4j

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2@751bff37182d3f1213fa05d7196b954e230abad9"
DEFAULT_ENCODER_LANGUAGE = "en"
WEIGHTS = ("score", "chi2", "none")
LINKAGES = ("average", "single", "complete")
PARTS_OF_SPEECH = ("noun", "name", "verb", "adjective", "adverb")


def usually(value: Any) -> Any:
    """A field that is None unless given, and has this value if nothing is remembered for it."""
    return field(default=None, metadata={"usual": value})


def parts_of_speech(choice: str | None) -> list[str] | None:
    """The parts of speech in a choice such as `noun,name`. Each may be cut short, as in `adj`."""
    if choice is None:
        return None
    chosen = []
    for part in choice.lower().replace("propn", "name").split(","):
        if len(fits := [pos for pos in PARTS_OF_SPEECH if pos.startswith(part.strip())]) != 1:
            raise UsageError(f"A part of speech is {', '.join(PARTS_OF_SPEECH)}; not '{part}'.")
        chosen += fits
    return chosen


@dataclass(frozen=True)
class ClusterOptions:
    """How communities are found."""

    weight: str | None = None  # score, or none with `plain`
    clusters: int | None = None  # by default, merging stops by itself
    plain: bool | None = usually(False)  # the paper's method: no refinement, one level
    linkage: str | None = None  # one of the paper's baselines instead of Newman's method
    density: float | None = None  # weak edges are cut first, down to this share of all pairs

    def __post_init__(self) -> None:
        if self.weight not in (None, *WEIGHTS):
            raise UsageError(f"The weight may be {', '.join(WEIGHTS)}, not '{self.weight}'.")
        if self.clusters is not None and self.clusters < 1:
            raise UsageError(f"The number of clusters must be 1 or more, not {self.clusters}.")
        if self.linkage and not (self.linkage in LINKAGES and self.clusters):
            raise UsageError(f"Linkage may be {', '.join(LINKAGES)}, with a number of clusters.")
        if self.density is not None and not 0 < self.density <= 1:
            raise UsageError(f"A density is above 0 and at most 1, not {self.density}.")

    @property
    def column(self) -> str:
        """The edge property that is read. Without weights it still orders the cut to a density."""
        return "chi2" if self.weight == "chi2" else "score"

    @property
    def edge_weight(self) -> str:
        """The weight that is used: score, chi2 or none."""
        return self.weight or ("none" if self.plain else "score")


@dataclass(frozen=True)
class Scope:
    """Which words to cluster. With no field set, all."""

    community: str | None = None  # its id
    around: str | None = None  # a word, with its list
    words: tuple[str, ...] = ()


@dataclass(frozen=True)
class Connection:
    """Which Neo4j to use: a `uri` with its credentials, or your own `driver`, which stays open.

    With neither, it is the server in NEO4J_URI or else the local one. The environment's
    credentials and database are used only then, so they never reach another server.
    """

    uri: str | None = None
    user: str | None = None  # neo4j
    password: str | None = field(default=None, repr=False)
    database: str | None = None  # the user's home database
    driver: Any = None  # a neo4j.Driver

    def __post_init__(self) -> None:
        if self.driver is not None and (self.uri or self.user or self.password):
            raise UsageError("A driver has its own address and credentials. Add only a database.")
        if not all(isinstance(v, str | None) for v in (self.uri, self.user, self.password)):
            raise UsageError("A URI, a user and a password are strings. A driver goes in driver=.")
        if "@" in (self.uri or ""):
            raise UsageError("Give the user and password by themselves, and not in the URI.")
        if self.uri == "" or ((self.user or self.password) and not self.uri):
            raise UsageError("The connection needs a URI, such as bolt://127.0.0.1:7687.")


@dataclass(frozen=True)
class Target:
    """Which thesaurus a sync writes, and how its lists are ranked and clustered."""

    name: str | None = None  # `default`; a sync that adds to a thesaurus takes the only one
    replace: bool = False  # allow other sources, and the loss of most words
    clustering: ClusterOptions = field(default_factory=ClusterOptions)
    measure: str | None = None  # what ranks the lists; usually score
    clear: tuple[str, ...] = ()  # remembered settings to forget, such as stop_words, or all
    connection: "Connection | neo4j.Driver | None" = None  # by default, as the environment says
