"""One sync's hold on one thesaurus: its lease, its header and the steps that change it.

The header says `syncing` from the first write to the last, so a crash is visible. Every step
writes differences from what it finds, so running the sync again finishes the job.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kg_thesaurus import guards
from kg_thesaurus.cache import Cache, build_id
from kg_thesaurus.graph import lease, owned
from kg_thesaurus.graph.connection import Database
from kg_thesaurus.graph.header import READY, SYNCING, Header, choose_header, find_header
from kg_thesaurus.options import ClusterOptions, Scope, Summary, Target
from kg_thesaurus.progress import Progress

if TYPE_CHECKING:
    from kg_thesaurus.draft import Draft


class Session:
    def __init__(self, writer: lease.Writer, target: Target, progress: Progress) -> None:
        self.writer, self.target, self.progress = writer, target, progress
        self.database, self.name = writer.database, writer.name
        self.stored = find_header(self.database, self.name)
        self.header = self.stored or Header(self.name)
        self.cache = Cache(self.database.identity, self.name)
        self.summary = Summary(self.name, self.database.place, seconds=progress.seconds)

    @cached_property
    def words(self) -> owned.Nodes:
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
        return build_id(self.header.sources, sorted(self.header.settings.items()), *inputs)

    def is_current(self, build: str) -> bool:
        """With --replace it never is, so that lists edited by hand can be put right."""
        same = self.header.build == build and self.cache.has(build)
        return same and self.header.status == READY and not self.target.replace

    def update(self, **changes: Any) -> None:
        self.header = replace(self.header, **changes)
        owned.save_header(self.writer, self.header)

    def store(self, build: str, draft: "Draft", shards: Path | None = None) -> None:
        """Write the words and their lists. Until `finish`, the thesaurus is not whole."""
        from kg_thesaurus.graph import store

        if not self.target.replace:
            guards.check_words(self.name, self.words.live(), draft.keys)
        guards.check_edges(len(draft.lists.targets), self.progress)
        counts = {"words": len(draft.keys), "edges": len(draft.lists.targets)}
        self.update(status=SYNCING, build="", clustering="", communities=0, **counts)
        self.summary.lists_written = store.write_draft(
            self.writer, self.words, draft, self.progress
        )
        self.summary.kept = store.sweep_words(self.writer, self.words, self.progress)
        if self.header.taxonomy:
            from kg_thesaurus.graph import taxonomy

            taxonomy.link_words(self.writer, self.header, self.words, self.progress)
        self.update(build=build)
        self.cache.keep_only(build, shards)
        self.summary.example = draft.example

    def clustering_id(self, options: ClusterOptions) -> str:
        decisions = self.database.read("decisions", thesaurus=self.name)
        return build_id(options, decisions)

    def finish(self, scope: Scope | None = None) -> Summary:
        """Cluster, unless the stored communities came from the same graph and options."""
        options = self.target.clustering
        clustering = self.clustering_id(options)
        if scope or clustering != self.header.clustering or self.header.status != READY:
            from kg_thesaurus import compiled
            from kg_thesaurus.relabel import Subgraph

            # A part can be clustered only within a whole tree, which a crash may have broken.
            if scope not in (None, Scope()) and not self.header.communities:
                self.finish()
            subgraph = Subgraph(self.writer, self.header, self.words, scope or Scope())
            with compiled.announced(self.progress):
                tree, modularity = subgraph.cluster(options, self.progress)
            self.update(status=SYNCING, clustering="", communities=0)
            subgraph.write(tree, self.progress)
            whole = {"clustering": clustering, "modularity": modularity} if subgraph.whole else {}
            self.header = replace(self.header, communities=len(tree), **whole)
            return replace(self.settle(), modularity=modularity)
        return self.report()

    def settle(self) -> Summary:
        """Mark the thesaurus as whole, unless another kind of sync has left its part undone."""
        if self.header.taxonomy and not self.header.concepts:
            self.progress.note("The last `kgt sync taxonomy` did not end. Run it again.")
        whole = self.header.communities and (self.header.concepts or not self.header.taxonomy)
        self.update(status=READY if whole else SYNCING)
        return self.report()

    def report(self) -> Summary:
        names = ("words", "edges", "communities", "modularity")
        return replace(self.summary, **{name: getattr(self.header, name) for name in names})


@contextmanager
def begin(target: Target, progress: Progress, *, existing: bool = False) -> Iterator[Session]:
    """With `existing`, the thesaurus must be there; a target without a name is the only one."""
    with Database.connect(progress) as database:
        name = target.name or "default"
        if existing:
            name = choose_header(database, target.name).name
        else:
            find_header(database, name)  # refuses a bad name or a newer format before any write
        progress.note(f"Writing '{name}' in {database.place}.")
        with lease.writing(database, name) as writer:
            yield Session(writer, target, progress)
