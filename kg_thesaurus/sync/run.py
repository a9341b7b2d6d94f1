"""One sync's hold on one thesaurus: its lease, its header and the steps that change it.

The header says `syncing` from the first write to the last, so a crash is visible. Every step
writes differences from what it finds, so running the sync again finishes the job.
"""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing, contextmanager
from dataclasses import fields, replace
from functools import cached_property
from typing import Any, NamedTuple

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus._runtime.workers import fewer_collections
from kg_thesaurus.cache.store import Cache, digest, stage_version
from kg_thesaurus.errors import InputError, UsageError
from kg_thesaurus.graph import communities as stored_tree
from kg_thesaurus.graph import draft as drafts
from kg_thesaurus.graph import last_tree, lease, migrations, owned, relations, store, taxonomy
from kg_thesaurus.graph.connection import Database
from kg_thesaurus.graph.decisions import Decision, prevailing, read_decisions
from kg_thesaurus.graph.edits import TermEdits
from kg_thesaurus.graph.header import (
    READY,
    SYNCING,
    Header,
    find_header,
    main_language,
)
from kg_thesaurus.graph.kept import KeptDocuments
from kg_thesaurus.options import ClusterOptions, Scope, Target
from kg_thesaurus.relations import conflicts
from kg_thesaurus.relations.relation import Relation
from kg_thesaurus.sources.inputs import enumeration
from kg_thesaurus.sync import guards, reconcile
from kg_thesaurus.sync.lease_holder import Opening, opened
from kg_thesaurus.sync.saved_settings import READING, SavedSettings
from kg_thesaurus.sync.summary import Summary, best_first


class Curation(NamedTuple):
    """All that editors have decided about a thesaurus's words."""

    pairs: list[Decision]
    edits: TermEdits

    @classmethod
    def read(cls, database: Database, name: str) -> Curation:
        """As it is stored now."""
        return cls(read_decisions(database, name), TermEdits.read(database, name))

    @property
    def words(self) -> set[str]:
        """The keys of the words that carry a decision."""
        return {key for decision in self.pairs for key in decision.pair}.union(self.edits.nodes)


class Run:
    """One run of a sync. It holds the lease, and knows the header as stored and as it will be."""

    def __init__(self, opening: Opening, target: Target, progress: Progress) -> None:
        self._opening, self.target, self.progress = opening, target, progress
        self.name = opening.name
        self.measure = "score"  # what ranks the lists, until `recall_target` has chosen
        self.stored: Header | None = None
        if opening.new_server:
            self.curation = Curation([], TermEdits({}))
        elif stored := find_header(self.database, self.name):
            self.stored = migrations.migrate(self.writer, stored)
        self.header = self.stored or Header(self.name)
        self.memory = SavedSettings(self.header.remembered, target.clear)
        self.cache = Cache(opening.identity, self.name)
        self.kept = KeptDocuments(None if opening.new_server else self.database, self.header)
        self.drops_sources = False  # if so, the user expects many words to leave
        self.stored_keys: dict[str, str] = {}  # by the keys of the draft that was adopted
        self.summary = Summary(self.name, "", seconds=progress.seconds)
        self._started = time.perf_counter()
        self._suggested: set[relations.Ends] | None = None  # before this run wrote any

    @cached_property
    def writer(self) -> lease.Writer:
        """The lease. On a new local server, its first use waits until that has started."""
        return self._opening.writer()

    @property
    def database(self) -> Database:
        """The connection."""
        return self.writer.database

    @cached_property
    def words(self) -> owned.Nodes:
        """The stored words, read once and kept current as they are written."""
        return owned.Nodes(self.database, self.name, owned.WORD)

    @cached_property
    def tree(self) -> stored_tree.StoredTree:
        """The stored communities."""
        return stored_tree.StoredTree(self.database, self.name, self.words)

    def earlier_sources(self, kind: str) -> list[str]:
        """What the last sync read, apart from a search engine. It must have been of this kind."""
        if self.header.kind != kind:
            raise UsageError(f"'{self.name}' was not made by `sync {kind}`. Name what to read.")
        engine = f"{self.header.remembered.get('engine')} "
        return [source for source in self.header.sources if not source.startswith(engine)]

    def recall(self, kind: str, sources: Sequence[str]) -> SavedSettings:
        """The remembered settings that still hold for a sync of this kind, from these sources."""
        if self.stored and self.stored.kind != kind:
            self.memory = SavedSettings({}, ())
        elif self.stored and len(guards.lost_sources(self.stored, sources)) == len(
            self.stored.sources
        ):
            self.memory.forget([*READING, "terms", "context", "language", "tokenised", "documents"])
        return self.memory

    def recall_target(self) -> None:
        """Complete the measure and the clustering options with the remembered ones."""
        self.measure = self.memory.value("measure", self.target.measure, "score")
        self.target = replace(self.target, clustering=self.memory.options(self.target.clustering))
        if names := sorted(self.memory.carried):
            self.progress.note(
                f"As in the last sync: {', '.join(names).replace('_', '-')}. --clear NAME "
                f"forgets one."
            )
        old, new = self.header.remembered, self.memory.values
        if any(old.get(option.name) != new.get(option.name) for option in fields(ClusterOptions)):
            self.header = replace(self.header, clustering="")  # the next tree starts afresh
        self.header = replace(self.header, remembered=new)

    def declare(
        self,
        kind: str,
        sources: Sequence[str],
        settings: dict[str, Any],
        covered: Sequence[str] = (),
    ) -> None:
        """Say what the thesaurus is to be made from. Nothing is written yet.

        The earlier sources in `covered` are still read, under other names.
        """
        if not self.target.replace:
            guards.check_sources(self.stored, kind, [*sources, *covered])
        self.recall_target()
        if self.measure != "score":
            settings = {**settings, "measure": self.measure}
        guards.note_settings(self.stored, settings, self.progress)
        self.header = replace(self.header, kind=kind, sources=sorted(sources), settings=settings)

    def build_id(self, *inputs: object) -> str:
        """A name for the result of these inputs under the declared sources and settings."""
        settings = sorted(self.header.settings.items())
        return digest(
            stage_version("build"), self.header.sources, settings, self.curation.edits, *inputs
        )

    def is_current(self, build: str) -> bool:
        """Whether this build is stored whole, and cached.

        With --replace it never is, so that lists edited by hand can be put right.
        """
        same = self.header.build == build and self.cache.has(build)
        return same and self.header.status == READY and not self.target.replace

    def update(self, **changes: Any) -> None:
        """Change fields of the header, and store it, which commits any new documents."""
        if self.kept.ledger.key and not self.kept.is_saved:
            with self.progress.stage("Keeping the documents"):
                self.kept.save(self.writer)
        self.header = replace(self.header, **changes, ledger=self.kept.ledger.key)
        owned.save_header(self.writer, self.header)

    def start_writing(self, **changes: Any) -> bool:
        """Mark the thesaurus as being changed, until `finish`. True if an editor was quicker."""
        seen = self.curation
        self.update(status=SYNCING, **changes)
        self.curation = Curation.read(self.database, self.name)
        self.__dict__.pop("tree", None)  # an editor may have named a community
        if self.curation != seen:
            self.__dict__.pop("words", None)
        return self.curation != seen

    def adopt(
        self, draft: drafts.Draft, stop_words: Sequence[str] = (), *, same_keys: bool = False
    ) -> drafts.Draft:
        """Give a draft's words their stored identities, and apply the editor's decisions.

        Then the guards run. If they pass, the thesaurus is marked as being written, and editors
        wait.
        """

        def fitted() -> drafts.Draft:
            stored, curation = self.words.stored, self.curation
            adopted, self.stored_keys = reconcile.adopt(
                draft, stored, curation.words, curation.edits, stop_words, same_keys=same_keys
            )
            return adopted

        adopted = fitted()
        if not (self.target.replace or self.drops_sources):
            guards.check_words(self.name, self.words.live(), adopted.keys)
        guards.check_edges(edges := len(adopted.lists.targets), self.progress)
        before, after = self.header.edges + self.header.words, edges + len(adopted.keys)
        guards.check_aura(self.database.uri, before, after, self.progress)
        if not adopted.keys:
            raise InputError("Every word of this text has been removed by an editor.")
        return fitted() if self.start_writing() else adopted

    def clustered(self, draft: drafts.Draft) -> stored_tree.Tree:
        """The communities of an adopted draft, starting from the last ones."""
        from kg_thesaurus.sync import communities

        subgraph = communities.of_draft(draft, self.target.clustering)
        return subgraph.cluster(self.decisions, self.progress, self._last_tree())

    def _last_tree(self) -> stored_tree.Paths:
        return {} if self.target.replace else last_tree.read(self.writer, self.header, self.tree)

    def store(
        self,
        build: str,
        draft: drafts.Draft,
        tree: stored_tree.Tree,
        *,
        links: Future[list[Relation]] | None = None,
        weigh: bool = True,
    ) -> None:
        """Write it all. Lookups use the earlier build until `finish`.

        `links` are relations that are still being found, between the keys from before `adopt`.
        Without `weigh`, the relations have had the taxonomy's evidence already.
        """
        writer, words, progress = self.writer, self.words, self.progress
        sizes = {"words": len(draft.keys), "edges": len(draft.lists.targets)}
        before, first = words.live(), not words.stored
        last_tree.keep_copy(writer, tree.last)
        self.update(pending=build, clustering="", communities=0, **sizes)
        order = stored_tree.in_tree_order(tree.communities)
        if first:
            draft = stored_tree.with_communities(draft, tree.communities)
        self.summary.lists_written = store.write_draft(writer, words, draft, order, progress)
        self._write_tree(tree)
        gone, new = before.keys() - set(draft.keys), set(draft.keys) - before.keys()
        self.summary.gone = best_first(before, gone, "count")
        if self.header.build:
            self.summary.new_terms = best_first(words.stored, new, "termhood")
        if decided := best_first(before, gone & self.curation.words, "count"):
            progress.note(
                f"Stop words that left, with their decisions: {enumeration(decided, 100)}"
            )
        if links:
            with progress.stage("Finding relations"):
                draft = reconcile.with_relations(draft, links.result(), self.stored_keys)
        self.write_relations(draft.relations, first=first, weigh=False)
        self.summary.kept = store.sweep_words(writer, words, progress)
        self.header = replace(
            self.header,
            build=build,
            pending="",
            language=main_language(draft.words, draft.language),
            lemma_language=draft.language,
        )
        if self.header.taxonomy:
            taxonomy.link_words(writer, self.header, words, progress)
            self.write_relations(draft.relations, weigh=weigh)
        self.summary.example = draft.example

    def recluster(self, scope: Scope | None = None) -> Summary:
        """Export and cluster. Without a scope, only if the options or the decisions changed.

        With one, its words are clustered afresh.
        """
        from kg_thesaurus.sync import communities

        options = self.target.clustering
        if (
            scope is None
            and guards.clustering_id(options, self.decisions) == self.header.clustering
        ):
            if self.header != self.stored or not self.kept.is_saved:  # which changes no result
                self.update()
            return self.report()
        if scope not in (None, Scope()) and not self.header.communities:
            self.recluster()  # a part needs a whole tree around it
        with self.progress.stage("Exporting the graph"):
            subgraph = communities.exported(
                self.database, self.header, self.tree, scope or Scope(), options
            )
        tree = subgraph.cluster(self.decisions, self.progress, {} if scope else self._last_tree())
        last_tree.keep_copy(self.writer, tree.last)
        earlier = self.header.clustering  # a part leaves it, so that the next sync keeps the part
        self.start_writing(clustering="", communities=0)
        self._write_tree(tree)
        self.header = replace(self.header, clustering=tree.clustering or earlier)
        return replace(self.finish(), modularity=tree.modularity)

    @cached_property
    def curation(self) -> Curation:
        """The editor's decisions."""
        return Curation.read(self.database, self.name)

    @property
    def decisions(self) -> dict[tuple[str, str], bool]:
        """Whether each decided pair is accepted, which clustering respects."""
        return {pair: d.accepted for pair, d in prevailing(self.curation.pairs).items()}

    def write_relations(
        self, links: Sequence[Relation], *, weigh: bool, first: bool = False
    ) -> None:
        """Settle and store the suggested relations. With `weigh`, the taxonomy is evidence."""
        with self.progress.stage("Writing relations"):
            if weigh and links:
                texts = {
                    key: self.words.stored[key]["text"] for link in links for key in link.words
                }
                concepts, parents = taxonomy.read_ancestry(
                    self.database, self.name, [*texts.values()]
                )
                by_key = {key: concepts.get(text, ()) for key, text in texts.items()}
                links = conflicts.weighed(links, by_key, parents)
            links = conflicts.settle(links)
            found = relations.write_relations(self.writer, self.words, links, first=first)
        if self._suggested is None:
            self._suggested = found
        if self.stored and self.stored.build:
            self.summary.new_suggestions = relations.new_suggestions(
                links, self._suggested, self.curation.pairs, self.words
            )

    def _write_tree(self, tree: stored_tree.Tree) -> None:
        found, modularity, clustering, _ = tree
        whole = bool(self.stored and self.stored.communities) and not self.target.replace
        with self.progress.stage("Writing communities"):
            stored_tree.write_tree(
                self.writer, self.tree, found, relabel=bool(clustering), whole=whole
            )
        self.header = replace(self.header, communities=len(found), clustering=clustering)
        if clustering:
            self.header = replace(self.header, modularity=modularity)

    def finish(self) -> Summary:
        """Mark the thesaurus as whole, unless another kind of sync has left its part undone."""
        if self.header.taxonomy and not self.header.concepts:
            self.progress.note("The last `kgt sync taxonomy` did not end. Run it again.")
        whole = self.header.communities and (self.header.concepts or not self.header.taxonomy)
        self.update(status=READY if whole else SYNCING)
        self.cache.keep_builds(self.header.build)
        return self.report()

    def report(self) -> Summary:
        """The summary of this run so far."""
        names = ("words", "edges", "communities", "modularity", "kind")
        self.summary.server = self.database.place
        self.summary.total_seconds = time.perf_counter() - self._started
        return replace(self.summary, **{name: getattr(self.header, name) for name in names})


@contextmanager
def begin(target: Target, progress: Progress, *, existing: bool = False) -> Iterator[Run]:
    """Connect, take the lease and migrate the thesaurus if its format is old.

    With `existing`, the thesaurus must be there, and a target without a name means the only one.
    """
    with fewer_collections(), opened(target, progress, existing=existing) as opening:
        run = Run(opening, target, progress)
        with closing(run.kept):
            yield run
        if run.header.communities or not run.header.build:  # whole, or dropped
            last_tree.keep_copy(run.writer, {})
