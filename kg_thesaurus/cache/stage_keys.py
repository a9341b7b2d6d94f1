"""The stages whose results are saved, and the key that says whether a saved result still holds.

A key is a digest of a stage's inputs, of the files that hold its code and weights, and of the
releases of the libraries that it relies on. So a refit or a change needs no number to be raised.
"""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

PACKAGE = Path(__file__).parents[1]


class Stage(NamedTuple):
    """A step of a sync. `files` are patterns inside the package."""

    name: str
    files: tuple[str, ...]
    libraries: tuple[str, ...] = ()

    def key(self, *inputs: object) -> str:
        """The name of its result for these inputs, among which is the key of the stage before."""
        return digest(_fingerprint(self), *inputs)


TOKENS = Stage(
    "shards",
    (
        "sources/*.py",
        "sources/readers/*.py",
        "text/**/*.py",
        "corpus/shard*.py",
        "corpus/listings.py",
    ),
    (
        "sudachipy",
        "sudachidict-core",
        "selectolax",
        "wordfreq",
        "markdown-it-py",
        "chardet",
        "docutils",
    ),
)
TERMS = Stage("terms", ("corpus/*", "terms/*", "text/**/*"), ("simplemma",))
LISTS = Stage(
    "lists", ("measures/*", "encoders/*", "clustering/*", "graph/fields.py", "sync/ranked_lists.py")
)
RELATIONS = Stage("relations", ("relations/**/*", "sync/relation_inputs.py"))


def digest(*values: object) -> str:
    """A short name for values that have a stable repr."""
    return hashlib.sha1(repr(values).encode(errors="replace")).hexdigest()[:16]


@cache
def _fingerprint(stage: Stage) -> str:
    paths = sorted({path for pattern in stage.files for path in PACKAGE.glob(pattern)})
    own = (path for path in paths if path.is_file() and path.parent.name != "__pycache__")
    contents = [hashlib.sha1(path.read_bytes()).digest() for path in own]
    return digest(contents, list(map(version, stage.libraries)))
