"""A taxonomy beside a thesaurus: (:Word)-[:MEANS]->(:Concept)-[:BROADER]->(:Concept)."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import product

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.graph import owned
from kg_thesaurus.graph.concepts import identity_of
from kg_thesaurus.graph.connection import Database
from kg_thesaurus.graph.decisions import Decision, pair_of
from kg_thesaurus.graph.header import Header
from kg_thesaurus.graph.lease import Writer
from kg_thesaurus.graph.owned import Links, Nodes
from kg_thesaurus.graph.words import resolve
from kg_thesaurus.sources.taxonomies import Concept


def write_taxonomy(
    writer: Writer,
    header: Header,
    words: Nodes,
    concepts: Mapping[str, Concept],
    progress: Progress,
) -> int:
    """Replace the stored concepts, and return the number of words that are linked to them."""
    with progress.stage("Writing concepts"):
        nodes = Nodes(writer.database, header.name, owned.CONCEPT)
        broader = Links(writer.database, "BROADER", nodes.ids.values())
        wanted = {
            key: {
                "thesaurus": header.name,
                "source": key,
                "label": (concept.labels_in(header.language) or concept.labels or [key])[0],
                "labels": concept.labels,
                "languages": list(concept.languages) if any(concept.languages) else None,
            }
            for key, concept in concepts.items()
        }
        nodes.put(writer, wanted)
        ids = nodes.ids
        broader.put(
            writer, [(ids[key], ids[up]) for key, c in concepts.items() for up in c.parents]
        )
        nodes.retire(writer, nodes.stored.keys() - wanted.keys())
        broader.sweep(writer)
    linked = link_words(writer, header, words, progress, nodes)
    nodes.sweep(writer)
    return linked


def link_words(
    writer: Writer, header: Header, words: Nodes, progress: Progress, nodes: Nodes | None = None
) -> int:
    """Link each word to the concepts with it as a label in its language. Returns how many are."""
    with progress.stage("Linking words to concepts"):
        nodes = nodes or Nodes(writer.database, header.name, owned.CONCEPT)
        concepts = _concepts(nodes)
        labels = {label for concept in concepts.values() for label in concept.labels}
        texts = resolve(writer.database, header, labels)
        live = words.live()
        ids = {word["text"]: words.ids[key] for key, word in live.items()}
        spoken = {
            word["text"]: word.get("language") or header.lemma_language for word in live.values()
        }
        pairs = {
            (ids[texts[label]], nodes.ids[key])
            for key, concept in concepts.items()
            for label in concept.labels
            if label in texts and label in concept.labels_in(spoken[texts[label]])
        }
        means = Links(writer.database, "MEANS", ids.values())
        means.put(writer, sorted(pairs))
        means.sweep(writer)
    return len({word for word, _ in pairs})


def _concepts(nodes: Nodes) -> dict[str, Concept]:
    """The live concepts, without their parents."""
    return {
        key: Concept(node["labels"], [], node.get("languages") or ())
        for key, node in nodes.live().items()
    }


def read_concepts(database: Database, name: str) -> dict[str, Concept]:
    """The stored taxonomy, by key."""
    nodes = Nodes(database, name, owned.CONCEPT)
    concepts = _concepts(nodes)
    keys = {nodes.ids[key]: key for key in concepts}
    for (child, parent), (_, live) in Links(database, "BROADER", keys).stored.items():
        if live:
            concepts[keys[child]].parents.append(keys[parent])
    return {key: c._replace(parents=sorted(c.parents)) for key, c in concepts.items()}


def has_hierarchy(database: Database, header: Header) -> bool:
    """Whether there is a loaded taxonomy, or an imported one to stand in for it."""
    prefix = identity_of(header.name, "")
    return bool(
        header.concepts or database.read("internal/imported_hierarchy", prefix=prefix)[0]["found"]
    )


def read_ancestry(
    database: Database, name: str, words: list[str], *, imported: bool = False
) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """Each word's concepts, and the parents of those and of all the concepts above them.

    They are the loaded taxonomy's or, with `imported`, those of the imported vocabularies.
    """
    senses: dict[str, list[str]] = {}
    for page in owned.batches(words):
        senses.update(
            database.read("internal/meanings", thesaurus=name, words=page, imported=imported)[0][
                "rows"
            ]
        )
    parents: dict[str, list[str]] = {}
    frontier = set().union(*senses.values())
    while frontier:
        parents.update({concept: [] for concept in frontier})
        links = Links(database, "BROADER", frontier).stored
        for (child, parent), (_, live) in links.items():
            parents[child] += [parent] if live else []
        frontier = set().union(*map(parents.__getitem__, frontier)) - parents.keys()
    return senses, parents


def implied_links(
    database: Database, header: Header, words: Iterable[str], decisions: Iterable[Decision]
) -> list[tuple[str, str]]:
    """The (narrower, broader) pairs among these words that the loaded taxonomy implies.

    A word with several concepts there has none, and an editor's denial overrules one.
    """
    if not header.concepts:
        return []
    on_pair = defaultdict(list)
    for decision in decisions:
        on_pair[decision.pair].append(decision)
    return [
        (a, b)
        for a, b in _nearest_above(database, header, list(words))
        if not any(d.denies(a, b, "broader") for d in on_pair[pair_of(a, b)])
    ]


def _nearest_above(
    database: Database, header: Header, among: list[str]
) -> Iterator[tuple[str, str]]:
    meanings, parents = read_ancestry(database, header.name, among)
    words = defaultdict(list)
    for text, own in sorted(meanings.items()):
        if len(own) == 1:
            words[own[0]].append(text)
    for concept, texts in list(words.items()):
        level = set(parents[concept])
        above: set[str] = set()
        while level:
            above.update(min(words[up]) for up in level if up in words)
            level = {higher for up in level if up not in words for higher in parents[up]}
        yield from product(texts, sorted(above))
