"""A thesaurus's rebuildable files. Those of a build are kept under its id, so none is stale."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.metadata import version
from pathlib import Path

from kg_thesaurus._runtime import folders
from kg_thesaurus.errors import KgtError


@cache
def recipe() -> str:
    """A digest of the code and dictionaries that turn input into a thesaurus."""
    package = Path(__file__).parents[1]
    parts = ("sources", "text", "corpus", "measures", "clustering")
    code = [
        *(package / name for name in ("sync/ranking.py", "cache/build.py")),
        *(p for part in parts for p in (package / part).glob("*.py")),
    ]
    digest = hashlib.sha1(b"".join(path.read_bytes() for path in sorted(code)))
    digest.update(f"{version('sudachidict-core')} {version('simplemma')}".encode())
    return digest.hexdigest()[:12]


def build_id(*inputs: object) -> str:
    return hashlib.sha1(repr((recipe(), inputs)).encode()).hexdigest()[:16]


class Cache:
    def __init__(self, server: str, name: str) -> None:
        digest = hashlib.sha1(f"{server}\n{name}".encode()).hexdigest()[:16]
        self.folder = folders.home() / "cache" / digest
        self.dependencies = self.folder / "dependencies.json"

    def shards(self, segmentation: str) -> Path:
        return folders.private(self.folder) / f"shards-{segmentation}-{recipe()}"

    def has(self, build: str) -> bool:
        return (self._build(build) / f"complete-{recipe()}").exists()

    def open(self, build: str) -> Path:
        if not self.has(build):
            raise KgtError(
                "This needs the counts behind the thesaurus, and this machine has none for its "
                "current build and this version of kgt. Run its sync again here."
            )
        return self._build(build)

    @contextmanager
    def filling(self, build: str) -> Iterator[Path]:
        folder = self._build(build)
        shutil.rmtree(folder, ignore_errors=True)
        folders.private(self.folder)
        yield folders.private(folder)
        (folder / f"complete-{recipe()}").touch()

    def keep_only(self, build: str, shards: Path | None) -> None:
        for folder in self.folder.glob("*-*"):
            if folder not in (self._build(build), shards):
                shutil.rmtree(folder, ignore_errors=True)

    def clear(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def _build(self, build: str) -> Path:
        return self.folder / f"build-{build}"
