"""Load dictionaries once, and keep a copy of simplemma's that loads several times as fast."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from typing import Any

import msgpack

from kg_thesaurus._runtime import folders


def loaded_once(load: Callable[..., Any]) -> Callable[..., Any]:
    """Like `functools.cache`, but threads that ask at the same time wait for a single load."""
    lock, cached = threading.Lock(), cache(load)

    def locked(*arguments: str) -> Any:
        with lock:
            return cached(*arguments)

    return wraps(load)(cache(locked))


@loaded_once
def common_lemmas(tag: str) -> dict[str, str]:
    """By word, its lemma, unless that is a name. The copy is made where it can be written."""
    from importlib import metadata

    from simplemma import strategies

    path = folders.downloads() / f"lemmas-{tag}-simplemma-{metadata.version('simplemma')}.msgpack"
    with suppress(OSError, ValueError):
        return dict(zip(*msgpack.unpackb(path.read_bytes()), strict=True))
    entries = strategies.DEFAULT_DICTIONARY_FACTORY.get_dictionary(tag).items()
    lemmas = {word: lemma for word, lemma in entries if lemma.islower()}
    with suppress(OSError), folders.replacing(folders.private(path.parent) / path.name) as scratch:
        scratch.write_bytes(msgpack.packb([list(lemmas), list(lemmas.values())]))
    return lemmas
