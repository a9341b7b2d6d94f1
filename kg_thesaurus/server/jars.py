"""The pinned jars of each Neo4j release that kgt can start."""

from pathlib import Path

from kg_thesaurus._runtime import maven
from kg_thesaurus._runtime.maven import Jar
from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.errors import DownloadError, ServerError

RELEASES = Path(__file__).with_name("releases")


def pinned(version: str) -> list[Jar]:
    """The jars of a Neo4j version that kgt can start."""
    listing = RELEASES / f"{version}.tsv"
    if not listing.exists():
        known = ", ".join(sorted(path.stem for path in RELEASES.glob("*.tsv")))
        raise ServerError(f"kgt cannot start Neo4j {version}. KGT_NEO4J_VERSION may be: {known}.")
    rows = (line.split("\t") for line in listing.read_text().splitlines())
    return [Jar(sha256, int(size), path) for sha256, size, path in rows]


def fetch(jars: list[Jar], progress: Progress) -> list[Path]:
    """The jars' files, after downloading any that is absent or damaged."""
    try:
        return maven.fetch("Neo4j", jars, progress)
    except DownloadError as error:
        advice = (
            "Run the command again, or set KGT_MAVEN_URL to a mirror, or NEO4J_URI to a server."
        )
        raise ServerError(f"{error} {advice}") from error
