"""The one owner of a thesaurus's cache folder: its shards, its builds and its dependencies.

A build is filled in a scratch folder and then renamed, so it is whole or absent. The previous build
and its shards go on answering lookups until the graph names the new one.
"""

import hashlib
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.metadata import version
from pathlib import Path

from kg_thesaurus._runtime import folders
from kg_thesaurus.errors import KgtError

# For each stage: a number to raise whenever its results or its files change, and the libraries
# whose releases can change them. A stage is stale if it, or a stage before it, differs.
STAGES = {
    "shards": (
        5,
        ("sudachipy", "sudachidict-core", "selectolax", "wordfreq", "markdown-it-py", "chardet"),
    ),
    "build": (5, ("simplemma",)),
}


@cache
def stage_version(stage: str) -> str:
    """A digest of the versions of this stage and of those before it."""
    stages = list(STAGES.values())[: list(STAGES).index(stage) + 1]
    return digest([(number, list(map(version, libraries))) for number, libraries in stages])


def digest(*values: object) -> str:
    """A short name for values that have a stable repr."""
    return hashlib.sha1(repr(values).encode(errors="replace")).hexdigest()[:16]


class Cache:
    """The cache of one thesaurus on one server. A sync can rebuild all of it from the sources."""

    def __init__(self, server: str, name: str) -> None:
        key = hashlib.sha1(f"{server}\n{name}".encode()).hexdigest()[:16]
        self.folder = folders.home() / "cache" / key
        self.vectors = self.folder / "vectors.sqlite"
        self.dependencies = self.folder / "dependencies.json"

    def shards(self, segmentation: str) -> Path:
        """The folder for analysed files."""
        return folders.private(self.folder) / f"shards-{segmentation}-{stage_version('shards')}"

    def has(self, build: str) -> bool:
        """Whether this build is here, in a form that this version can read."""
        return (self._build(build) / f"version-{stage_version('build')}").exists()

    def open(self, build: str) -> Path:
        """The folder of a build, which must be here."""
        if not self.has(build):
            raise KgtError(
                "This needs the counts behind the thesaurus, and this machine has none for its "
                "current build and this version of kgt. Run its sync again here."
            )
        return self._build(build)

    @contextmanager
    def filling(self, build: str) -> Iterator[Path]:
        """Yield an empty folder, which becomes the build if the block finishes."""
        scratch, old = folders.private(self.folder) / "build-new", self.folder / "build-old"
        for folder in (scratch, old):
            shutil.rmtree(folder, ignore_errors=True)
        yield folders.private(scratch)
        (scratch / f"version-{stage_version('build')}").touch()
        if self._build(build).exists():
            self._build(build).rename(old)
        scratch.rename(self._build(build))

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """Yield an empty, private folder for files that a sync needs only while it runs."""
        shutil.rmtree(folder := folders.private(self.folder) / "scratch", ignore_errors=True)
        try:
            yield folders.private(folder)
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def keep_builds(self, build: str) -> None:
        """Delete every other build."""
        self._delete("build-*", self._build(build))

    def keep_shards(self, folder: Path | None, digests: Iterable[str] = ()) -> None:
        """Delete every shard but those last chosen in `folder`, and forget every other file."""
        from kg_thesaurus.corpus import listings

        self._delete("shards-*", folder)
        if folder is None:
            return
        index = listings.ShardIndex.load(folder)
        index.listings = {file: index.listings[file] for file in digests}
        index.save(folder)
        stems = {Path(listings.INDEX).stem, *index.stems}
        for path in folder.iterdir():
            if path.stem not in stems:
                path.unlink()

    def clear(self) -> None:
        """Delete everything."""
        shutil.rmtree(self.folder, ignore_errors=True)

    def _delete(self, pattern: str, kept: Path | None) -> None:
        for folder in set(self.folder.glob(pattern)) - {kept}:
            shutil.rmtree(folder, ignore_errors=True)

    def _build(self, build: str) -> Path:
        return self.folder / f"build-{build}"
