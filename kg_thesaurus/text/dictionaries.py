"""simplemma's lemmas of common words, from a copy that loads several times as fast."""

from contextlib import suppress
from functools import cache

import msgpack

from kg_thesaurus._runtime import folders


@cache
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
