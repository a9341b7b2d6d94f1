"""The fields and analysers under which OpenSearch or Elasticsearch counts without synonyms."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

from kg_thesaurus.errors import EngineError
from kg_thesaurus.sources.search.engine import INDEXED_SYNONYMS, NO_INDEX, at

Routes = dict[str, str | None]  # each field's analyser, or None for its own
_SEARCHED = ("text", "match_only_text", "search_as_you_type", "keyword")


def routes(indexes: Any, patterns: list[str]) -> Routes:
    """What to search in place of these fields, from the reply to `GET /index`.

    It is empty if no index has a synonym filter.
    """
    if not isinstance(indexes, dict) or not all(at(i, "settings.index") for i in indexes.values()):
        raise EngineError(NO_INDEX)
    filters = (at(index, "settings.index.analysis.filter") or {} for index in indexes.values())
    if not any("synonym" in f.get("type", "") for named in filters for f in named.values()):
        return {}
    found: Routes = {}
    for index in indexes.values():
        for name, analyser in _routes(index, patterns):
            if found.setdefault(name, analyser) != analyser:
                raise EngineError(f"The indexes differ in the synonyms of {name}. Name one index.")
    if not found:
        raise EngineError("No such field holds text. Check --field.")
    return found


def _routes(index: Any, patterns: list[str]) -> Iterator[tuple[str, str | None]]:
    settings, fields = index["settings"]["index"], dict(_fields(index["mappings"]))
    usual = at(settings, "query.default_field") or "*"
    patterns = patterns or ([usual] if isinstance(usual, str) else usual)

    def has(kind: str, analyser: str) -> bool:
        chain = (at(settings, "analysis.analyzer") or {}).get(analyser, {}).get("filter", [])
        defined = at(settings, "analysis.filter") or {}
        names = [chain] if isinstance(chain, str) else chain
        return any(kind in defined.get(name, {}).get("type", name) for name in names)

    def route(name: str) -> tuple[str, str | None] | None:
        field = fields[name]
        if field["type"] == "keyword":
            return name, None
        indexing = field.get("analyzer", "default")
        searching = field.get(
            "search_quote_analyzer", field.get("search_analyzer", "default_search")
        )
        if not has("synonym", indexing):
            if not has("synonym", searching):
                return name, None
            if has("ngram", indexing) <= has("ngram", searching):  # or a prefix would be a hit
                return name, indexing
        parts = (f"{name}.{k}" for k, v in field.get("fields", {}).items() if v["type"] == "text")
        return next(filter(None, map(route, parts)), None)

    for given, field in fields.items():
        name = field.get("path", given)  # an alias has one
        wanted = any(fnmatchcase(given, pattern.partition("^")[0]) for pattern in patterns)
        if wanted and fields[name].get("type") in _SEARCHED and fields[name].get("index", True):
            if not (chosen := route(name)):
                raise EngineError(INDEXED_SYNONYMS.format(name))
            yield chosen


def _fields(mapping: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, field in (mapping.get("properties") or mapping.get("fields", {})).items():
        yield prefix + name, field
        yield from _fields(field, f"{prefix}{name}.")
