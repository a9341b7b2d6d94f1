"""A taxonomy beside a thesaurus: (:Word)-[:MEANS]->(:Concept)-[:BROADER]->(:Concept)."""

from collections.abc import Mapping

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.graph import owned
from kg_thesaurus.graph.connection import Database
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
                "label": (labels or [key])[0],
                "labels": labels,
            }
            for key, (labels, _) in concepts.items()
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
    """Link each word to the concepts that have it as a label. Returns how many words have one."""
    with progress.stage("Linking words to concepts"):
        nodes = nodes or Nodes(writer.database, header.name, owned.CONCEPT)
        labels = {key: concept["labels"] for key, concept in nodes.live().items()}
        texts = resolve(writer.database, header, set().union(*labels.values()))
        ids = {word["text"]: words.ids[key] for key, word in words.live().items()}
        pairs = {
            (ids[texts[w]], nodes.ids[key]) for key in labels for w in labels[key] if w in texts
        }
        means = Links(writer.database, "MEANS", ids.values())
        means.put(writer, sorted(pairs))
        means.sweep(writer)
    return len({word for word, _ in pairs})


def read_concepts(database: Database, name: str) -> dict[str, Concept]:
    """The stored taxonomy, by key."""
    nodes = Nodes(database, name, owned.CONCEPT)
    concepts = {key: Concept(node["labels"], []) for key, node in nodes.live().items()}
    keys = {nodes.ids[key]: key for key in concepts}
    for (child, parent), (_, live) in Links(database, "BROADER", keys).stored.items():
        if live:
            concepts[keys[child]].parents.append(keys[parent])
    return {key: Concept(labels, sorted(parents)) for key, (labels, parents) in concepts.items()}


def read_ancestry(
    database: Database, name: str, words: list[str]
) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """Each word's concepts, and the parents of those and of all the concepts above them."""
    senses: dict[str, list[str]] = {}
    for page in owned.batches(words):
        senses.update(database.read("internal/meanings", thesaurus=name, words=page)[0]["rows"])
    parents: dict[str, list[str]] = {}
    frontier = set().union(*senses.values())
    while frontier:
        parents.update({concept: [] for concept in frontier})
        links = Links(database, "BROADER", frontier).stored
        for (child, parent), (_, live) in links.items():
            parents[child] += [parent] * bool(live)
        frontier = set().union(*map(parents.__getitem__, frontier)) - parents.keys()
    return senses, parents
