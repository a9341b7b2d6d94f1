"""Download pinned jars from a Maven repository, checking each against its SHA-256 sum."""

import hashlib
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from kg_thesaurus._runtime import folders
from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.errors import DownloadError


class Jar(NamedTuple):
    """One pinned file."""

    sha256: str
    size: int
    path: str  # below the root of a Maven repository


def fetch(what: str, jars: list[Jar], progress: Progress) -> list[Path]:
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
                progress.stage(f"Downloading {what}, once ({size / 1e6:.0f} MB)", size) as advance,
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

    retry = adapters.Retry(total=3, backoff_factor=0.3, status_forcelist=(429, 500, 502, 503, 504))
    try:
        with requests.Session() as session:
            session.mount(repository, adapters.HTTPAdapter(max_retries=retry))
            reply = session.get(f"{repository}/{jar.path}", timeout=(15, 120))
    except requests.RequestException as error:
        cause = type(error).__name__  # the full text may hold a mirror's password
        raise DownloadError(f"The download of {jar.path} failed ({cause}).") from error
    if not reply.ok:
        raise DownloadError(f"The download of {jar.path} gave HTTP {reply.status_code}.")
    if hashlib.sha256(reply.content).hexdigest() != jar.sha256:
        raise DownloadError(f"The download of {jar.path} has the wrong checksum.")
    with folders.replacing(file) as scratch:
        scratch.write_bytes(reply.content)
    return jar.size
