"""The commonest words of each language, from the start of wordfreq's lists.

The lists are read directly: wordfreq itself loads a list whole, which for forty languages takes
seconds.
"""

import gzip
from functools import cache
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

from kg_thesaurus._runtime.imports import deferred

with deferred():
    import msgpack

LEAST_ZIPF = 5  # once in 10,000 words
_LIST_NAMES = {"tl": "fil", "hr": "sh", "sr": "sh", "bs": "sh", "no": "nb", "nn": "nb"}


@cache
def _folder() -> Path:
    spec = find_spec("wordfreq")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("No module named 'wordfreq'", name="wordfreq")
    return Path(spec.origin).parent / "data"


def tags() -> list[str]:
    """The languages that have a list."""
    names = (path.name.partition(".")[0][6:] for path in _folder().glob("small_*.msgpack.gz"))
    return sorted({"fil": "tl", "sh": "hr"}.get(name, name) for name in names)


@cache
def zipf(tag: str) -> dict[str, float]:
    """By common folded word: the logarithm of its uses in a billion words. Empty without a list."""
    path = _folder() / f"small_{_LIST_NAMES.get(tag, tag)}.msgpack.gz"
    if not path.exists():
        return {}
    with gzip.open(path) as stream:  # a header, then a list of words for each hundredth of a step
        reader = msgpack.Unpacker(stream, read_size=16384)
        reader.read_array_header()
        bands = islice(reader, 1, 2 + 100 * (9 - LEAST_ZIPF))
        return {word: 9 - step / 100 for step, words in enumerate(bands) for word in words}
