"""A thesaurus's rebuildable files. Those of a build are kept under its id, so none is stale."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kg_thesaurus import folders
from kg_thesaurus.errors import KgtError


class Cache:
    def __init__(self, server: str, name: str) -> None:
        digest = hashlib.sha1(f"{server}\n{name}".encode()).hexdigest()[:16]
        self.folder = folders.home() / "cache" / digest
        self.dependencies = self.folder / "dependencies.json"

    def shards(self, cutting: str) -> Path:
        return folders.private(self.folder) / f"shards-{cutting}"

    def has(self, build: str) -> bool:
        return (self._build(build) / "complete").exists()

    def open(self, build: str) -> Path:
        if not self.has(build):
            raise KgtError(
                "This needs the counts behind the thesaurus, and this machine has none for its "
                "current build. Run its sync again here; `kgt status` shows the sources."
            )
        return self._build(build)

    @contextmanager
    def filling(self, build: str) -> Iterator[Path]:
        folder = self._build(build)
        shutil.rmtree(folder, ignore_errors=True)
        folders.private(self.folder)
        yield folders.private(folder)
        (folder / "complete").touch()

    def keep_only(self, build: str) -> None:
        for folder in self.folder.glob("build-*"):
            if folder != self._build(build):
                shutil.rmtree(folder, ignore_errors=True)

    def clear(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def _build(self, build: str) -> Path:
        return self.folder / f"build-{build}"
