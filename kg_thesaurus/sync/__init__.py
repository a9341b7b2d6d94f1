"""Build or update a thesaurus. docs/python.md describes these names."""

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.corpus.settings import WordSettings
from kg_thesaurus.options import ClusterOptions, Connection, Scope, Target
from kg_thesaurus.sources.formats import Reading
from kg_thesaurus.sources.in_memory import Documents
from kg_thesaurus.sources.search.settings import Search
from kg_thesaurus.sync.documents import add_documents, remove_documents
from kg_thesaurus.sync.from_backup import restore
from kg_thesaurus.sync.from_corpus import CorpusOptions, corpus
from kg_thesaurus.sync.from_counts import counts, search
from kg_thesaurus.sync.last_sync import again
from kg_thesaurus.sync.maintenance import clusters, dependencies, drop, taxonomy
from kg_thesaurus.sync.summary import Summary

__all__ = [
    "ClusterOptions",
    "Connection",
    "CorpusOptions",
    "Documents",
    "Progress",
    "Reading",
    "Scope",
    "Search",
    "Summary",
    "Target",
    "WordSettings",
    "add_documents",
    "again",
    "clusters",
    "corpus",
    "counts",
    "dependencies",
    "drop",
    "remove_documents",
    "restore",
    "search",
    "taxonomy",
]
