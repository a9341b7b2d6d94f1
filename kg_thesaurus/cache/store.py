"""The one owner of a thesaurus's cache folder, which has a folder for each stage's saved result.

A result is filled in a scratch folder and then renamed, so it is whole or absent. A build names
the results that one state of the graph was made from. The previous build goes on answering lookups
until the graph's header names the new one.
"""

import hashlib
import json
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from kg_thesaurus._runtime import folders
from kg_thesaurus.cache.stage_keys import LISTS, RELATIONS, TERMS, TOKENS, Stage
from kg_thesaurus.errors import Hint, KgtError

# Lookups read a build that any release made, so this name must change when the layout of the
# files that they read does.
_MANIFEST = "stages-1.json"
_SAVED = (TERMS, LISTS, RELATIONS)


class Cache:
    """The cache of one thesaurus on one server. A sync can rebuild all of it from the sources."""

    def __init__(self, server: str, name: str) -> None:
        key = hashlib.sha1(f"{server}\n{name}".encode()).hexdigest()[:16]
        self.folder = folders.home() / "cache" / key
        self.vectors = self.folder / "vectors.sqlite"
        self.passages = self.folder / "passages.sqlite"
        self.dependencies = self.folder / "dependencies.json"

    def shards(self, segmentation: str) -> Path:
        """The folder of analysed documents, which are saved one by one."""
        return folders.private(self.folder) / f"shards-{segmentation}-{TOKENS.key()}"

    def result(self, stage: Stage, key: str) -> Path:
        """The folder of a stage's result. It exists only if that is saved."""
        return self.folder / f"{stage.name}-{key}"

    @contextmanager
    def filling(self, result: Path) -> Iterator[Path]:
        """Yield an empty folder, which becomes `result` if the block finishes."""
        scratch, old = (result.with_name(f"{result.name}-{end}") for end in ("new", "old"))
        for folder in (scratch, old):
            shutil.rmtree(folder, ignore_errors=True)
        folders.private(self.folder)
        yield folders.private(scratch)
        if result.exists():
            result.rename(old)
        scratch.rename(result)

    def save_build(self, build: str, results: Mapping[Stage, Path]) -> None:
        """Record which results a build is made of."""
        names = {stage.name: folder.name for stage, folder in results.items()}
        with self.filling(self._build(build)) as folder:
            (folder / _MANIFEST).write_text(json.dumps(names))

    def has(self, build: str) -> bool:
        """Whether this build is here, in a form that this version can read."""
        results = self._results(build)
        return bool(results) and all(folder.exists() for folder in results.values())

    def open(self, build: str) -> dict[Stage, Path]:
        """The folders of a build, which must be here. One made from counts has only LISTS."""
        if not self.has(build):
            raise KgtError(
                "This needs the text or counts behind the thesaurus, and this machine has no "
                "copy of those of its last sync.",
                Hint.SYNC_HERE,
            )
        return self._results(build)

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """Yield an empty, private folder for files that a sync needs only while it runs."""
        shutil.rmtree(folder := folders.private(self.folder) / "scratch", ignore_errors=True)
        try:
            yield folders.private(folder)
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def keep_build(self, build: str) -> None:
        """Delete every other build, and every result that is not this one's."""
        for kind in ("build", *(stage.name for stage in _SAVED)):
            self._delete(f"{kind}-*", [self._build(build), *self._results(build).values()])

    def keep_shards(self, folder: Path | None, digests: Iterable[str] = ()) -> None:
        """Delete every shard but those last chosen in `folder`, and forget every other file."""
        from kg_thesaurus.corpus import listings

        self._delete("shards-*", [folder])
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

    def _results(self, build: str) -> dict[Stage, Path]:
        folder = self._build(build)
        if not (folder / _MANIFEST).exists():  # format 2 had all the results in that one folder
            return dict.fromkeys(_SAVED, folder) if any(folder.glob("version-*")) else {}
        names = json.loads((folder / _MANIFEST).read_text())
        return {stage: self.folder / names[stage.name] for stage in _SAVED if stage.name in names}

    def _delete(self, pattern: str, kept: Iterable[Path | None]) -> None:
        for folder in set(self.folder.glob(pattern)).difference(kept):
            shutil.rmtree(folder, ignore_errors=True)

    def _build(self, build: str) -> Path:
        return self.folder / f"build-{build}"
