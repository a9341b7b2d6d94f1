"""One sync's hold on one thesaurus: its lease, its header and the steps that change it.

The header says `syncing` from the first write to the last, so a crash is visible. Every step
writes differences from what it finds, so running the sync again finishes the job.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import Any

from kg_thesaurus._runtime.imports import deferred
from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus._runtime.workers import fewer_collections
from kg_thesaurus.cache.store import Cache, digest, stage_version
from kg_thesaurus.errors import StoreError
from kg_thesaurus.graph import lease, migrations, owned
from kg_thesaurus.graph.connection import Database
from kg_thesaurus.graph.decisions import read_decisions
from kg_thesaurus.graph.header import READY, SYNCING, Header, choose_header, find_header
from kg_thesaurus.options import Scope, Summary, Target
from kg_thesaurus.sync import guards

with deferred():
    from kg_thesaurus.graph import communities as stored_tree
    from kg_thesaurus.graph import draft as drafts
    from kg_thesaurus.graph import store, taxonomy
    from kg_thesaurus.server import local
    from kg_thesaurus.sync import communities


class Run:
    """One run of a sync. It holds the lease, and knows the header as stored and as it will be."""

    def __init__(self, writer: lease.Writer, target: Target, progress: Progress) -> None:
        self.writer, self.target, self.progress = writer, target, progress
        self.database, self.name = writer.database, writer.name
        self.stored = find_header(self.database, self.name)
        if self.stored:
            self.stored = migrations.migrate(writer, self.stored)
        self.header = self.stored or Header(self.name)
        self.cache = Cache(self.database.identity, self.name)
        self.summary = Summary(self.name, self.database.place, seconds=progress.seconds)

    @cached_property
    def words(self) -> owned.Nodes:
        """The stored words, read once and kept current as they are written."""
        return owned.Nodes(self.database, self.name, owned.WORD)

    def declare(self, kind: str, sources: Sequence[str], settings: dict[str, Any]) -> None:
        """Say what the thesaurus is to be made from. Nothing is written yet."""
        if not self.target.replace:
            guards.check_sources(self.stored, kind, sources)
        if self.target.measure != "score":
            settings = {**settings, "measure": self.target.measure}
        guards.note_settings(self.stored, settings, self.progress)
        self.header = replace(self.header, kind=kind, sources=sorted(sources), settings=settings)

    def build_id(self, *inputs: object) -> str:
        """A name for the result of these inputs under the declared sources and settings."""
        settings = sorted(self.header.settings.items())
        return digest(stage_version("build"), self.header.sources, settings, *inputs)

    def is_current(self, build: str) -> bool:
        """Whether this build is stored whole, and cached.

        With --replace it never is, so that lists edited by hand can be put right.
        """
        same = self.header.build == build and self.cache.has(build)
        return same and self.header.status == READY and not self.target.replace

    def update(self, **changes: Any) -> None:
        """Change fields of the header, and store it."""
        self.header = replace(self.header, **changes)
        owned.save_header(self.writer, self.header)

    def start_writing(self, **changes: Any) -> None:
        """Mark the thesaurus as being changed, until `finish`."""
        self.update(status=SYNCING, **changes)

    def check(self, draft: drafts.Draft) -> None:
        """Refuse a draft that would remove most words by accident, and ask about a huge one."""
        if not self.target.replace:
            guards.check_words(self.name, self.words.live(), draft.keys)
        guards.check_edges(len(draft.lists.targets), self.progress)

    def store(self, build: str, draft: drafts.Draft, tree: stored_tree.Tree) -> None:
        """Write words, lists and communities. Lookups use the earlier build until `finish`."""
        writer, words, progress = self.writer, self.words, self.progress
        sizes = {"words": len(draft.keys), "edges": len(draft.lists.targets)}
        self.start_writing(pending=build, clustering="", communities=0, **sizes)
        order = stored_tree.in_tree_order(tree.communities)
        self.summary.lists_written = store.write_draft(writer, words, draft, order, progress)
        self._write_tree(tree)
        self.summary.kept = store.sweep_words(writer, words, progress)
        self.header = replace(self.header, build=build, pending="", language=draft.language)
        if self.header.taxonomy:
            taxonomy.link_words(writer, self.header, words, progress)
        self.summary.example = draft.example

    def recluster(self, scope: Scope | None = None) -> Summary:
        """Export and cluster. Without a scope, only if the options or the decisions changed."""
        options = self.target.clustering
        if (
            scope is None
            and guards.clustering_id(options, self.decisions) == self.header.clustering
        ):
            return self.report()
        if scope not in (None, Scope()) and not self.header.communities:
            self.recluster(Scope())  # a part needs a whole tree around it
        with self.progress.stage("Exporting the graph"):
            subgraph = communities.exported(
                self.database, self.header, self.words, scope or Scope(), options
            )
        tree = subgraph.cluster(self.decisions, self.progress)
        self.start_writing(clustering="", communities=0)
        self._write_tree(tree)
        return replace(self.finish(), modularity=tree.modularity)

    @cached_property
    def decisions(self) -> dict[tuple[str, str], str]:
        """The editor's decisions on pairs, which clustering respects."""
        return read_decisions(self.database, self.name)

    def _write_tree(self, tree: stored_tree.Tree) -> None:
        found, modularity, clustering = tree
        with self.progress.stage("Writing communities"):
            stored_tree.write_tree(self.writer, self.words, found, relabel=bool(clustering))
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
        names = ("words", "edges", "communities", "modularity")
        return replace(self.summary, **{name: getattr(self.header, name) for name in names})


@contextmanager
def begin(target: Target, progress: Progress, *, existing: bool = False) -> Iterator[Run]:
    """Connect, take the lease and migrate the thesaurus if its format is old.

    With `existing`, the thesaurus must be there, and a target without a name means the only one.
    """
    with Database.connect(progress) as database, fewer_collections():
        name = target.name or "default"
        if existing:
            name = choose_header(database, target.name).name
        else:
            find_header(database, name)  # refuses a bad name or a newer format before any write
        progress.note(f"Writing '{name}' in {database.place}.")
        with lease.writing(database, name) as writer:
            try:
                yield Run(writer, target, progress)
            except StoreError:
                if database.local:  # it takes no more work, and the next command starts it anew
                    local.stop(force=True)
                raise
