"""SKOS, in Turtle. A concept's URI comes from its preferred term's key, so it outlives syncs."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import quote

from kg_thesaurus.errors import UsageError
from kg_thesaurus.exports.concepts import broader_of, concepts_of
from kg_thesaurus.exports.options import ExportOptions
from kg_thesaurus.graph.edits import TermEdits
from kg_thesaurus.graph.fields import WORD
from kg_thesaurus.graph.snapshot import Snapshot
from kg_thesaurus.relations.hierarchy import ancestors

RELATED = 10
_PREFIXES = {
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
}
_literal = json.JSONEncoder(ensure_ascii=False).encode  # JSON's escapes are Turtle's too


def turtle(source: Snapshot, options: ExportOptions) -> Iterator[str]:
    """A concept for each set of equivalent terms, and a collection for each community."""
    name = source.header.name
    base = options.base_uri or f"urn:kgt:{quote(name, safe='')}:"
    if not re.fullmatch(r'[a-zA-Z][\w+.-]*:[^\s<>"{}|\\^`]*', base):
        raise UsageError(f"'{base}' is not an absolute URI, such as https://example.org/terms/")
    base += "" if base.endswith(("/", "#", ":")) else "/"
    scheme = f"<{base}scheme>"
    uris = {text: f"<{base}word-{quote(source.keys[text], safe='')}>" for text in source.words}
    concepts = concepts_of(source)
    parents = broader_of(source, concepts)
    children, related = defaultdict(list), _related(source, options, concepts, parents)
    for child, own in parents.items():
        for parent in own:
            children[parent].append(child)
    earlier = TermEdits.read(source.database, name).respellings

    yield from (f"@prefix {prefix}: <{uri}> .\n" for prefix, uri in _PREFIXES.items())
    yield f"\n{scheme} a skos:ConceptScheme ; rdfs:label {_literal(name)} .\n"
    for text in (text for text, terms in concepts.items() if terms[0] == text):
        uri, terms = uris[text], [source.words[term] for term in concepts[text]]
        facts = ["a skos:Concept", f"skos:inScheme {scheme}"]
        labels = {word.word: ("alt" if place else "pref", word) for place, word in enumerate(terms)}
        for word in terms:
            for form in word.forms:
                labels.setdefault(form, ("alt" if form in earlier else "hidden", word))
        facts += [
            f"skos:{kind}Label {_literal(label)}@{word.language}"
            for label, (kind, word) in labels.items()
        ]
        facts += [f"skos:exactMatch {uris[term]}" for term in concepts[text][1:]]
        for link, others in (("broader", parents), ("narrower", children), ("related", related)):
            facts += [f"skos:{link} {uris[other]}" for other in others.get(text, ())]
        if text not in parents:
            facts.append(f"skos:topConceptOf {scheme}")
            yield f"\n{scheme} skos:hasTopConcept {uri} ."
        yield f"\n{uri} " + " ;\n  ".join(facts) + " .\n"

    tree, inside = source.communities(), defaultdict(list)
    for community in tree:
        inside[community["parent"]].append(f"<{base}community-{community['id']}>")
    for community in tree:
        members = dict.fromkeys(uris[concepts[text][0]] for text in community["words"])
        label = _literal(community["name"] or community["label"])
        yield f"\n<{base}community-{community['id']}> a skos:Collection ;\n  rdfs:label {label} ;\n"
        yield f"  skos:member {', '.join([*inside[community['id']], *members])} .\n"


def _related(
    source: Snapshot,
    options: ExportOptions,
    concepts: dict[str, list[str]],
    parents: dict[str, list[str]],
) -> dict[str, dict[str, None]]:
    """Both ways, between concepts of which neither is above the other, as SKOS requires."""
    above = {child: ancestors(parents, child) for child in parents}
    related: defaultdict[str, dict[str, None]] = defaultdict(dict)
    preferred = {text: terms[0] for text, terms in concepts.items()}
    for word, items in source.lists(options.n or RELATED, values=False):
        a = preferred[word.word]
        own, higher = related[a], above.get(a, ())
        for item in options.cut(items, RELATED):
            b = preferred[item[WORD]]
            if a != b and b not in own and b not in higher and a not in above.get(b, ()):
                own[b] = related[b][a] = None
    return related
