"""The vectors of a thesaurus's terms and passages, each computed once."""

import hashlib
import sqlite3
from collections.abc import Callable, Container, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.encoders.models import Encoder
from kg_thesaurus.errors import KgtError

PAGE = 5000  # texts; a sync that is stopped keeps the pages that it has done


def cached_vectors(
    encoder: Encoder,
    texts: Sequence[str],
    path: Path,
    workers: Workers | None = None,
    advance: Callable[[float], None] = lambda amount: None,
    *,
    alone: bool = False,
) -> np.ndarray:
    """A unit vector for each text, from the cache at `path` where it has one.

    With `alone`, the cache then forgets every other text.
    """
    keys = keys_of(encoder, texts)
    found: dict[bytes, bytes] = {}
    try:
        with closing(sqlite3.connect(path, timeout=60)) as store:
            store.executescript("""
                PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
                PRAGMA mmap_size = 250000000;
                CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB);
            """)
            for low in range(0, len(keys), PAGE):
                page = dict(zip(keys[low : low + PAGE], texts[low : low + PAGE], strict=True))
                marks = ",".join("?" * len(page))
                found.update(
                    store.execute(f"SELECT * FROM vectors WHERE key IN ({marks})", [*page])
                )
                new = [key for key in page if key not in found]
                advance(len(page) - len(new))
                if new:
                    vectors = encoder.encode([page[key] for key in new], workers, advance)
                    rows = list(zip(new, map(bytes, vectors.astype("<f2")), strict=True))
                    with store:
                        store.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
                    found.update(rows)
            if alone:
                _keep_only(store, found)
    except sqlite3.Error as error:
        raise KgtError(f"The cache of vectors, {path}, cannot be used: {error}.") from error
    halves = np.frombuffer(b"".join(map(found.__getitem__, keys)), "<f2")
    return halves.reshape(len(keys), -1).astype(np.float32)


def keys_of(encoder: Encoder, texts: Sequence[str]) -> list[bytes]:
    """The name of each text's vector in a cache."""
    return [hashlib.sha1(f"{encoder.stamp}\n{text}".encode()).digest()[:12] for text in texts]


def forget_others(path: Path, kept: Container[bytes]) -> None:
    """Delete from a cache all vectors but those with these keys."""
    if path.exists():
        with closing(sqlite3.connect(path, timeout=60)) as store:
            _keep_only(store, kept)


def _keep_only(store: sqlite3.Connection, kept: Container[bytes]) -> None:
    others = [row for row in store.execute("SELECT key FROM vectors") if row[0] not in kept]
    store.execute("PRAGMA secure_delete = ON")
    with store:
        store.executemany("DELETE FROM vectors WHERE key = ?", others)
