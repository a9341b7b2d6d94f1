"""How frequent words are in each language, from wordfreq's lists.

The lists are read directly: wordfreq itself loads a list whole, which for forty languages takes
seconds.
"""

import gzip
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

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
def zipf(tag: str, least: float = LEAST_ZIPF, *, large: bool = False) -> dict[str, float]:
    """By common folded word: the logarithm of its uses in a billion words. Empty without a list.

    Only the `large` lists, which some languages lack, go below 3.
    """
    bands = islice(_bands(_list_of(tag, large=large)), 1 + round(100 * (9 - least)))
    return {word: 9 - step / 100 for step, words in enumerate(bands) for word in words}


def frequencies(tag: str, words: set[str]) -> dict[str, float]:
    """The share of a language's text that each of these folded words is, if its list has it."""
    return {
        word: 10 ** (-step / 100)
        for step, band in enumerate(_bands(_list_of(tag, large=True)))
        for word in words.intersection(band)
    }


def _list_of(tag: str, *, large: bool) -> str:
    name = _LIST_NAMES.get(tag, tag)
    return f"large_{name}" if large and _path(f"large_{name}").exists() else f"small_{name}"


def _path(name: str) -> Path:
    return _folder() / f"{name}.msgpack.gz"


def _bands(name: str) -> Iterator[list[str]]:
    """A list's words for each hundredth of a power of ten, from the commonest."""
    if _path(name).exists():
        with gzip.open(_path(name)) as stream:
            reader = msgpack.Unpacker(stream, read_size=16384)
            reader.read_array_header()
            yield from islice(reader, 1, None)  # after a header
