"""Find text inside JSON values, by paths of keys such as `messages.text`."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from kg_thesaurus.sources import tables

TEXT_KEYS = (
    *("text", "body", "content", "contents", "fulltext", "document", "abstract", "review"),
    *("comment", "message", "sentence", "description", "本文", "テキスト", "内容", "文章"),
)
_STEP = re.compile(r"(?:\[\*?\])?\.")


@lru_cache(maxsize=1024)
def find_key(keys: tuple[str, ...], names: tuple[str, ...]) -> str | None:
    """The key that is the first of `names`, compared as headings are."""
    return next((k for n in names for k in keys if tables.heading(k) == tables.heading(n)), None)


def _step(record: dict[str, Any], path: str) -> tuple[str | None, str]:
    """The key that a path starts with, and the rest of it. A key may itself have dots."""
    if key := find_key(tuple(record), (path.removesuffix("[]"),) if path else TEXT_KEYS):
        return key, ""
    first, *rest = _STEP.split(path, maxsplit=1)
    return find_key(tuple(record), (first,)), "".join(rest)


def records(value: Any, paths: Sequence[str]) -> Iterator[tuple[Any, Sequence[str]]]:
    """The records in a value, with the paths within them: each item of a list that all cross."""
    if isinstance(value, dict):
        keys, rests = zip(*(_step(value, path) for path in paths), strict=True)
        items = value.get(keys[0]) if len(set(keys)) == 1 and all(rests) else None
        if isinstance(items, dict) and any(isinstance(v, list) for v in items.values()):
            items = [items]
        if isinstance(items, list):
            outer = {k: v for k, v in value.items() if not isinstance(v, dict | list)}
            shared = {k: v for k, v in outer.items() if not _is_on({k: v}, rests)}
            for item in items:
                if isinstance(item, dict):
                    yield from records(shared | item, rests)
            return
    yield value, paths


def _is_on(record: dict[str, Any], paths: Sequence[str]) -> bool:
    return any(_step(record, path)[0] for path in paths)


def text_at(value: Any, path: str) -> str | None:
    """The text at a path, or None if there is none. The empty path takes a usual key for text."""
    if isinstance(value, dict):
        key, rest = _step(value, path)
        return None if key is None else text_at(value[key], rest)
    if isinstance(value, list):
        pieces = [text for item in value if (text := text_at(item, path)) is not None]
        # Strings mixed with objects are runs of styled text, which bring their own spaces.
        runs = {str, dict} <= set(map(type, value))
        return ("" if runs else " ").join(pieces) if pieces or not value else None
    return None if path else "" if value is None else str(value)


def paths_in(value: Any, path: str = "") -> Iterator[str]:
    """The path of each string in a value."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from paths_in(inner, f"{path}.{key}" if path else key)
    elif isinstance(value, list):
        for item in value[:20]:
            yield from paths_in(item, path)
    elif isinstance(value, str):
        yield path
