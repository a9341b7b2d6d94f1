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

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus._runtime.workers import fewer_collections
from kg_thesaurus.cache.store import Cache, build_id
from kg_thesaurus.graph import lease, owned
from kg_thesaurus.graph.connection import Database, Row
from kg_thesaurus.graph.header import READY, SYNCING, Header, choose_header, find_header
from kg_thesaurus.options import Scope, Summary, Target
from kg_thesaurus.sync import guards

if TYPE_CHECKING:
    from kg_thesaurus.graph.communities import Community
    from kg_thesaurus.graph.draft import Draft

    Tree = tuple[list[Community], float]  # with its modularity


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

    def store(
        self, build: str, draft: "Draft", shards: Path | None = None, tree: "Tree | None" = None
    ) -> Summary:
        """Cluster a draft, and write it all. A caller that brings the `tree` settles the rest."""
        from kg_thesaurus.graph import communities, store, taxonomy
        from kg_thesaurus.sync import communities as labelling

        writer, words, progress = self.writer, self.words, self.progress
        if not self.target.replace:
            guards.check_words(self.name, words.live(), draft.keys)
        guards.check_edges(len(draft.lists.targets), progress)
        options, decisions = self.target.clustering, self._decisions()
        restoring = tree is not None
        tree = tree or labelling.of_draft(draft, options).cluster(decisions, options, progress)

        sizes = {"words": len(draft.keys), "edges": len(draft.lists.targets)}
        self.update(status=SYNCING, build="", clustering="", communities=0, **sizes)
        order = communities.in_tree_order(tree[0])
        self.summary.lists_written = store.write_draft(writer, words, draft, order, progress)
        self._write_tree(tree, build_id(options, decisions))
        self.summary.kept = store.sweep_words(writer, words, progress)
        if self.header.taxonomy:
            taxonomy.link_words(writer, self.header, words, progress)
        self.cache.keep_only(build, shards)
        self.header = replace(self.header, build=build)
        self.summary.example = draft.example
        return self.report() if restoring else self.settle()

    def recluster(self, scope: Scope | None = None) -> Summary:
        """Export and cluster. Without a scope, only if the options or the curation have changed."""
        options, decisions = self.target.clustering, self._decisions()
        clustering = build_id(options, decisions)
        if scope is None and clustering == self.header.clustering:
            return self.report()
        from kg_thesaurus.sync import communities as labelling

        whole = scope in (None, Scope())
        if not whole and not self.header.communities:  # a part needs a whole tree around it
            self.recluster(Scope())
        with self.progress.stage("Exporting the graph"):
            graph = labelling.exported(
                self.database, self.header, self.words, scope or Scope(), options
            )
        tree = graph.cluster(decisions, options, self.progress)
        self.update(status=SYNCING, clustering="", communities=0)
        self._write_tree(tree, clustering if whole else "")
        return replace(self.settle(), modularity=tree[1])

    def _decisions(self) -> list[Row]:
        rows = self.database.read("internal/curation", prefix=f"{self.name}/{owned.WORD.name}/")
        return [{name: row[name] for name in ("a", "b", "type")} for row in rows]

    def _write_tree(self, tree: "Tree", clustering: str) -> None:
        """`clustering` is empty if only a part was clustered."""
        from kg_thesaurus.graph import communities

        with self.progress.stage("Writing communities"):
            communities.write_tree(self.writer, self.words, tree[0], relabel=bool(clustering))
        self.header = replace(self.header, communities=len(tree[0]), clustering=clustering)
        if clustering:
            self.header = replace(self.header, modularity=tree[1])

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
    with Database.connect(progress) as database, fewer_collections():
        name = target.name or "default"
        if existing:
            name = choose_header(database, target.name).name
        else:
            find_header(database, name)  # refuses a bad name or a newer format before any write
        progress.note(f"Writing '{name}' in {database.place}.")
        with lease.writing(database, name) as writer:
            yield Session(writer, target, progress)
