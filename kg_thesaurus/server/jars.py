"""Download the pinned jars of a Neo4j release, checking each against its SHA-256 sum."""

import hashlib
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from kg_thesaurus._runtime import folders
from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.errors import ServerError

RELEASES = Path(__file__).with_name("releases")


class Jar(NamedTuple):
    """One file of a Neo4j release."""

    sha256: str
    size: int
    path: str  # below the root of a Maven repository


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
    folder = folders.downloads() / "jars"
    folder.mkdir(parents=True, exist_ok=True)
    files = {jar: folder / f"{jar.sha256[:8]}-{jar.path.rpartition('/')[2]}" for jar in jars}
    with FileLock(folder / "lock"):
        wanted = [jar for jar, file in files.items() if not _intact(jar, file)]
        if wanted:
            repository = _repository()
            size = sum(jar.size for jar in wanted)
            with (
                progress.stage(f"Downloading Neo4j, once ({size / 1e6:.0f} MB)", size) as advance,
                ThreadPoolExecutor(8) as pool,
            ):
                for done in pool.map(lambda jar: _download(repository, jar, files[jar]), wanted):
                    advance(done)
    return list(files.values())


def _repository() -> str:
    from jgo import constants

    if mirror := os.environ.get("KGT_MAVEN_URL"):
        return mirror.rstrip("/")
    return constants.MAVEN_CENTRAL_URL


def _intact(jar: Jar, file: Path) -> bool:
    return file.exists() and hashlib.sha256(file.read_bytes()).hexdigest() == jar.sha256


def _download(repository: str, jar: Jar, file: Path) -> int:
    import requests
    from requests import adapters

    advice = "Run the command again, or set KGT_MAVEN_URL to a mirror, or NEO4J_URI to a server."
    retry = adapters.Retry(total=3, backoff_factor=0.3, status_forcelist=(429, 500, 502, 503, 504))
    try:
        with requests.Session() as session:
            session.mount(repository, adapters.HTTPAdapter(max_retries=retry))
            reply = session.get(f"{repository}/{jar.path}", timeout=(15, 120))
    except requests.RequestException as error:
        cause = type(error).__name__  # the full text may hold a mirror's password
        raise ServerError(f"The download of {jar.path} failed ({cause}). {advice}") from error
    if not reply.ok:
        raise ServerError(f"The download of {jar.path} gave HTTP {reply.status_code}. {advice}")
    if hashlib.sha256(reply.content).hexdigest() != jar.sha256:
        raise ServerError(f"The download of {jar.path} has the wrong checksum. {advice}")
    with folders.replacing(file) as scratch:
        scratch.write_bytes(reply.content)
    return jar.size
