"""Link the documents that are nodes of the graph to the words that they use."""

from pathlib import Path

from kg_thesaurus.graph import mentions
from kg_thesaurus.graph.documents import Nodes
from kg_thesaurus.graph.header import READY, Header
from kg_thesaurus.graph.stored import StoredGraph
from kg_thesaurus.sync import guards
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


def _is_on(header: Header) -> bool:
    return bool(header.remembered.get("link_documents"))
