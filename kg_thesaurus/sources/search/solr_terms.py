"""Solr clauses that find a word as it is indexed, where a synonym rule would rewrite it."""

import re
from itertools import pairwise
from typing import Any

from kg_thesaurus.errors import EngineError
from kg_thesaurus.sources.search.client import Client
from kg_thesaurus.sources.search.engine import INDEXED_SYNONYMS, at


def default_field(client: Client, core: str) -> str:
    """The field that the core searches when a query names none."""
    given = {"q": "*:*", "rows": 0, "echoParams": "all", "omitHeader": "false", "wt": "json"}
    reply = client.ask(lambda reply: reply, "GET", f"{core}/select", params=given)
    if not isinstance(field := at(reply, "responseHeader.params.df"), str):
        raise EngineError("The core has no default field. Give --field.")
    return field


def literal_clause(client: Client, core: str, field: str, word: str) -> str | None:
    """A clause that skips the query analyser, or None if no rule fires on this word."""
    given = {"analysis.fieldname": field, "analysis.fieldvalue": word, "analysis.query": word}
    given |= {"expandMacros": "false", "json.nl": "arrarr", "wt": "json"}
    reply = client.ask(lambda reply: reply, "GET", f"{core}/analysis/field", params=given)
    chains: Any = dict(at(reply, "analysis.field_names") or {}).get(field)
    if not (at(chains, "index") and at(chains, "query")):
        raise EngineError(f"Solr did not say how it analyses {field}. Check --url and --field.")
    if any("Synonym" in stage for stage, _ in chains["index"]):
        raise EngineError(INDEXED_SYNONYMS.format(field))
    if not any(
        "Synonym" in stage and [t["text"] for t in before] != [t["text"] for t in after]
        for (_, before), (stage, after) in pairwise(chains["query"])
    ):
        return None
    return _span(field, chains["index"][-1][1])


def _span(field: str, tokens: list[Any]) -> str:
    """A phrase query for analysed tokens. Only the XML parser leaves them as they are."""
    longest = {t["position"]: t["text"] for t in sorted(tokens, key=lambda t: len(t["text"]))}
    if not (places := sorted(longest)):
        return "(*:* -*:*)"

    def term(place: int) -> str:
        text = re.sub(r"\W", lambda sign: f"&#{ord(sign[0])};", longest[place])
        return f"<SpanTerm fieldName='{field}'>{text}</SpanTerm>"

    span = term(places[0])
    for last, place in pairwise(places):
        span, closer = [
            f"<SpanNear inOrder='true' slop='{place - last - n}'>{span}{term(place)}</SpanNear>"
            for n in (1, 2)
        ]
        if place - last > 1:  # a stop word's place must be filled, as in a phrase query
            span = f"<SpanNot><Include>{span}</Include><Exclude>{closer}</Exclude></SpanNot>"
    return f'_query_:"{{!xmlparser}}{span}"'
