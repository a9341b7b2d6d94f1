"""Link the documents that are nodes of the graph to the words that they use."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from kg_thesaurus.graph import mentions, words
from kg_thesaurus.graph.documents import DocumentNode, Nodes, read
from kg_thesaurus.graph.header import READY, Header
from kg_thesaurus.graph.stored import StoredGraph
from kg_thesaurus.sources.documents import Document
from kg_thesaurus.sources.formats import Reading
from kg_thesaurus.sync import guards
from kg_thesaurus.sync.saved_settings import SavedSettings
from kg_thesaurus.sync.session import Session


def check_budgets(session: Session, header: Header, nodes: Nodes, terms: Path, edges: int) -> None:
    """Before documents are first linked, ask if that makes too many relationships."""
    if not _is_on(header) or _is_on(session.header):
        return
    from kg_thesaurus.corpus.model import Corpus
    from kg_thesaurus.sync.mention_weights import membership

    corpus = Corpus.load(terms)
    total = edges + (corpus.in_documents @ membership(corpus, nodes)[1]).nnz
    guards.check_edges(total, session.progress)
    before = header.edges + header.words
    guards.check_aura(session.database.uri, before, total + corpus.size, session.progress)


def update(
    session: Session, header: Header, graph: StoredGraph, nodes: Nodes, terms: Path
) -> Header:
    """Bring the MENTIONS in line with the corpus in `terms`, or remove them if they are not wanted.

    If that takes any writes, the header that it gives is `syncing`.
    """
    if not _is_on(header):
        return unlink(session, header, graph)
    from kg_thesaurus.corpus.model import Corpus
    from kg_thesaurus.sync.mention_weights import membership, stored_words, weighed

    live, progress = graph.words.live(), session.progress
    with progress.stage("Comparing mentions"):
        corpus = Corpus.load(terms)
        documents, homes = membership(corpus, nodes)
        texts = [word["text"] for word in live.values()]
        counts = stored_words(corpus, texts, graph.curation.edits.respellings) @ corpus.in_documents
        wanted = weighed(counts @ homes, corpus.documents["tokens"] @ homes)
        ids = [graph.words.ids[key] for key in live]
        changes = mentions.Changes(graph.database, ids, documents, wanted)
    if not (size := len(changes)):
        return header
    header = session.start_writing(header) if header.status == READY else header
    with progress.stage("Linking documents", size) as advance:
        left_out = changes.write(session.writer, advance)
    progress.note(
        f"{len(documents):,} documents have {len(wanted) - left_out:,} MENTIONS; "
        f"{size - left_out:,} were written or removed."
    )
    if left_out:
        progress.note("Some documents changed or left during the sync. The next links them.")
    return header


def unlink(session: Session, header: Header, graph: StoredGraph) -> Header:
    """Remove kgt's MENTIONS, if the last sync wrote any or did not finish."""
    if session.stored and (_is_on(session.stored) or session.stored.status != READY):
        header = session.start_writing(header) if header.status == READY else header
        with session.progress.stage("Removing mentions"):
            mentions.remove(session.writer, [graph.words.ids[key] for key in graph.words.live()])
    return header


def link_documents(
    session: Session, documents: Sequence[Document], nodes: Sequence[DocumentNode | None]
) -> None:
    """Give new or changed nodes their MENTIONS, weighed by the last sync's counts."""
    if not (_is_on(session.header) and any(nodes)):
        return
    from kg_thesaurus.graph.edits import TermEdits
    from kg_thesaurus.lookups.corpus_view import CorpusView
    from kg_thesaurus.sync.mention_weights import of_new_documents

    database, texts = session.database, defaultdict[DocumentNode, str](str)
    for document, node in zip(documents, nodes, strict=True):
        if node:
            texts[node] += f"{document.text}\n"
    edits = TermEdits.read(database, session.name)
    view = CorpusView(database, session.header, edits, 2.0, session.progress)
    corpus, counts = view.corpus(), view.encode([*texts.values()])
    spelt = (corpus.vocabulary.texts[word] for word in set(counts.indices.tolist()))
    identities = words.identities(
        database, session.name, {edits.respellings.get(t, t) for t in spelt}
    )
    rows = database.read("internal/edit_nodes", identities=[*identities.values()])
    live = [row["properties"]["text"] for row in rows]
    wanted = of_new_documents(corpus, live, edits.respellings, counts)
    mentions.remove_from(session.writer, [node.element for node in texts])
    changes = mentions.Changes(None, [row["id"] for row in rows], [*texts], wanted)
    changes.write(session.writer, lambda _: None)


def unlink_documents(session: Session, gone: Sequence[Document]) -> None:
    """Remove the MENTIONS of the nodes that these documents were read from."""
    if not _is_on(session.header):
        return
    reading = SavedSettings(session.header.remembered, ()).options(Reading())
    wanted, ids = {document.id for document in gone if document.has_id}, list[str]()

    def store(found: Iterator[Document]) -> None:
        ids[:] = [document.id for document in found]

    for query in session.header.queries.values():
        nodes = zip(read(session.database, query, reading, store), ids, strict=True)
        mentions.remove_from(session.writer, [n.element for n, id_ in nodes if n and id_ in wanted])


def _is_on(header: Header) -> bool:
    return bool(header.remembered.get("link_documents"))
