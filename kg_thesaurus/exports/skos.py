"""SKOS, in Turtle. A concept's URI comes from its word's key, so it outlives syncs."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import quote

from kg_thesaurus.errors import UsageError
from kg_thesaurus.exports.options import ExportOptions
from kg_thesaurus.graph.decisions import EQUIVALENCES
from kg_thesaurus.graph.snapshot import Snapshot

RELATED = 10


def turtle(source: Snapshot, options: ExportOptions) -> Iterator[str]:
    """A concept for each word, and a collection for each community."""
    name = source.header.name
    base = options.base_uri or f"urn:kgt:{quote(name, safe='')}:"
    if not re.fullmatch(r'[a-zA-Z][\w+.-]*:[^\s<>"{}|\\^`]*', base):
        raise UsageError(f"'{base}' is not an absolute URI, such as https://example.org/terms/")
    base += "" if base.endswith(("/", "#", ":")) else "/"
    scheme = f"<{base}scheme>"
    uris = {text: f"<{base}word-{quote(word.key, safe='')}>" for text, word in source.words.items()}
    yield "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n"
    yield "@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .\n\n"
    yield f"{scheme} a skos:ConceptScheme ; rdfs:label {_literal(name)} .\n"

    for word, items in source.lists():
        uri, tag = uris[word.text], f"@{word.language}"
        facts = ["a skos:Concept", f"skos:inScheme {scheme}", f"skos:topConceptOf {scheme}"]
        facts.append(f"skos:prefLabel {_literal(word.text)}{tag}")
        facts += [f"skos:altLabel {_literal(f)}{tag}" for f in word.forms if f != word.text]
        kept = options.cut(items, RELATED)
        facts += [f"skos:related {uris[item.word]}" for item in kept]
        facts += [f"skos:closeMatch {uris[i.word]}" for i in kept if i.decision in EQUIVALENCES]
        yield f"\n{uri} " + " ;\n  ".join(facts) + " .\n"
        yield f"{scheme} skos:hasTopConcept {uri} .\n"
        # skos:related is symmetric. A triple that is written twice is still one triple.
        yield "".join(f"{uris[item.word]} skos:related {uri} .\n" for item in kept)

    tree, children = source.communities(), defaultdict(list)
    for community in tree:
        children[community["parent"]].append(f"<{base}community-{community['id']}>")
    for community in tree:
        members = ", ".join(
            [*children[community["id"]], *map(uris.__getitem__, community["words"])]
        )
        yield f"\n<{base}community-{community['id']}> a skos:Collection ;\n"
        label = _literal(community["name"] or community["label"])
        yield f"  rdfs:label {label} ;\n  skos:member {members} .\n"


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)  # JSON's escapes are Turtle's too
