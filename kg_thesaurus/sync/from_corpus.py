"""The pipeline from documents to a clustered thesaurus."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus._runtime.workers import Workers, open_workers
from kg_thesaurus.cache.stage_keys import LISTS, RELATIONS, TERMS, digest
from kg_thesaurus.corpus.settings import WordSettings
from kg_thesaurus.errors import UsageError
from kg_thesaurus.graph.header import Header
from kg_thesaurus.graph.stored import Curation, StoredGraph
from kg_thesaurus.options import DEFAULT_ENCODER, Target
from kg_thesaurus.sources import in_memory, inputs
from kg_thesaurus.sources.formats import Reading
from kg_thesaurus.sync import document_links, graph_update, guards, lexicons, stages, term_vectors
from kg_thesaurus.sync.corpus_sources import Gathered, Request, Sources
from kg_thesaurus.sync.saved_settings import declared
from kg_thesaurus.sync.session import Session, begin
from kg_thesaurus.sync.summary import Summary


@dataclass(frozen=True)
class CorpusOptions:
    """How documents are read, what counts as a word, and where the work runs."""

    words: WordSettings = field(default_factory=WordSettings)
    reading: Reading = field(default_factory=Reading)
    skip_unreadable: bool = False
    workers: int | None = None  # by default, one for each core
    scheduler: str | None = None  # a Dask scheduler's address
    # Files for `terms`, `stop_words`, `protected` and `variants`. Later syncs read them again.
    lists: Mapping[str, Path] = field(default_factory=dict)
    encoder: str | None = None  # a model on the hub, a folder, or "none"
    wordnet: bool | None = None  # for English relations. By default yes, unless the encoder is none


def corpus(
    paths: in_memory.Given = (),
    options: CorpusOptions | None = None,
    target: Target | None = None,
    progress: Progress | None = None,
    *,
    add: bool = False,
    cypher: str | None = None,
    link_documents: bool | None = None,
    drop: inputs.Paths = (),
) -> Summary:
    """Build a thesaurus from files, folders or `-`, or from texts, records or a data frame.

    `cypher` is a query for documents that are in the graph, and `link_documents` keeps MENTIONS
    from their nodes to the words. With `add`, or with nothing to read, it has the last sync's
    sources too, but for those in `drop`. A setting that is not given is also as it last was.
    """
    options, progress = options or CorpusOptions(), progress or Progress()
    if cypher is not None and not cypher.strip():
        raise UsageError("The query is empty. Try: MATCH (d:Article) RETURN d")
    dropped = [drop] if isinstance(drop, str | Path) else list(drop)
    given = in_memory.paths_or_documents(paths)
    request = Request(*given, cypher, add, link_documents, dropped)
    existing = bool(dropped) or not request.names_sources
    with begin(target or Target(), progress, existing=existing) as session:
        sources = Sources(session, request, options.reading)
        settings = sources.settings
        words = settings.words(options.words, options.lists, progress)
        guards.check_group(len(words.terms or ()))
        settings.value("skip_unreadable", options.skip_unreadable, False)  # for `kgt sync` alone
        encoder = term_vectors.chosen_encoder(session, settings, options.encoder)
        wordnet = settings.value("wordnet", options.wordnet)
        wordnet = encoder != term_vectors.NONE if wordnet is None else wordnet
        shown = words.summary() | {name: v for name, v in vars(sources.reading).items() if v}
        shown |= {"encoder": encoder} if encoder != DEFAULT_ENCODER else {}
        with (
            sources.opened(skip_unreadable=options.skip_unreadable) as documents,
            open_workers(options.workers, options.scheduler) as workers,
        ):
            header = declared(
                session, settings, "corpus", documents.sources, shown, documents.covered
            )
            summary = _pipeline(
                session, header, documents, words, encoder, workers, wordnet=wordnet
            )
        session.kept.sweep(session.writer)
        return summary


def _pipeline(
    session: Session,
    header: Header,
    documents: Gathered,
    words: WordSettings,
    encoder: str,
    workers: Workers,
    *,
    wordnet: bool,
) -> Summary:
    """documents → tokens → terms → lists → relations, communities → graph."""
    curation = session.curation()
    choices = _word_choices(session, words, curation)
    if not (terms := stages.saved_terms(session, documents.files, choices)):
        tokens = stages.tokens(session, documents, choices, workers)
        terms = stages.terms(session, documents, tokens, choices, workers)
    lists = stages.lists(session, header, terms, encoder, workers)
    lexicon = lexicons.WORDNET if wordnet and terms.is_english else ""
    if lexicon and not stages.relations_folder(session, lists, lexicon).exists():
        lexicon = lexicon if lexicons.load(session) else ""
    header = replace(header, encoder=lists.encoder, lexicon=lexicon)
    results = {
        TERMS: terms.folder,
        LISTS: lists.folder,
        RELATIONS: stages.relations_folder(session, lists, lexicon),
    }
    build = digest(
        results[RELATIONS].name, header.sources, sorted(header.settings.items()), curation.edits
    )
    if session.is_current(build):
        if documents.nodes:  # their text is the same, but they may be other nodes
            document_links.check_budgets(
                session, header, documents.nodes, terms.folder, header.edges
            )
            graph = StoredGraph(session.database, session.name)
            header = document_links.update(session, header, graph, documents.nodes, terms.folder)
        session.kept.ledger.settle()
        return graph_update.refresh(session, header)

    draft = lists.draft()
    document_links.check_budgets(
        session, header, documents.nodes, terms.folder, len(draft.lists.targets)
    )
    adopted = graph_update.adopt(session, header, draft, may_shrink=documents.drops_sources)
    with stages.relations(session, terms, lists, lexicon, draft, workers) as relations:
        tree = graph_update.cluster(session, adopted)
        header, changes = graph_update.write(session, adopted, build, tree, relations)
    header = document_links.update(session, header, adopted.graph, documents.nodes, terms.folder)

    session.cache.save_build(build, results)
    session.kept.ledger.settle()
    summary = session.finish(header, changes)
    if terms.tokens:
        summary.files_analysed = terms.tokens.analysed
        session.cache.keep_shards(terms.tokens.folder, (f.digest for f in terms.tokens.files))
        if session.kept.ledger.removed:
            from kg_thesaurus.corpus.model import Corpus
            from kg_thesaurus.sync import erasure

            erasure.erase_unused(Corpus.load(terms.folder))
    return summary


def _word_choices(session: Session, words: WordSettings, curation: Curation) -> stages.WordChoices:
    """The user's settings, with the editors' decisions that change a text's words."""
    renamed = curation.edits.respellings
    added = [text for text in curation.edits.texts("added") if text not in renamed]
    variants = {old: renamed.get(new, new) for old, new in (words.variants or {}).items()}
    settings = replace(
        words,
        protected=[*(words.protected or ()), *added],
        terms=words.terms and [*words.terms, *added],
        variants=variants | renamed,
    )
    pinned = curation.texts(session.database, session.name) if curation.words else []
    return stages.WordChoices(settings, pinned)
