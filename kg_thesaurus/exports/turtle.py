"""Write statements in Turtle."""

import json
import re
from collections.abc import Iterable
from functools import cache
from urllib.parse import quote

from kg_thesaurus.sources.descriptions import BOOLEAN, LINK, PREFIXES, TYPE, Statement

HEAD = "".join(f"@prefix {prefix}: <{uri}> .\n" for prefix, uri in PREFIXES.items())
_NOT_IN_URIS = re.compile(r'[\x00-\x20<>"{}|\\^`]')
_literal = json.JSONEncoder(ensure_ascii=False).encode  # JSON's escapes are Turtle's too


def about(subject: str, statements: Iterable[Statement]) -> str:
    """A subject's statements, each once. It and the links are whole URIs, or blank nodes."""
    facts = dict.fromkeys(f"{_term(one.predicate)} {_object(one)}" for one in statements)
    return f"\n{_resource(subject)} " + " ;\n  ".join(facts) + " .\n" if facts else ""


def _object(one: Statement) -> str:
    if one.kind == LINK:
        return _term(one.value) if one.predicate == TYPE else _resource(one.value)
    if one.kind == BOOLEAN and one.value in ("true", "false"):
        return one.value
    suffix = one.kind if one.language or not one.kind else f"^^{_term(one.kind)}"
    return _literal(one.value) + suffix


@cache
def _term(uri: str) -> str:
    """A predicate, a class or a datatype, by its prefix if it has one."""
    if uri == TYPE:
        return "a"
    for prefix, start in PREFIXES.items():
        if uri.startswith(start) and uri[len(start) :].isalnum():
            return f"{prefix}:{uri[len(start) :]}"
    return _resource(uri)


def _resource(uri: str) -> str:
    return uri if uri.startswith("_:") else f"<{_NOT_IN_URIS.sub(lambda c: quote(c[0]), uri)}>"
