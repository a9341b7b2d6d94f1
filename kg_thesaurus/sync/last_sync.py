"""Run a thesaurus's last sync again."""

import os
from dataclasses import replace

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.errors import UsageError
from kg_thesaurus.options import Target
from kg_thesaurus.sources.inputs import PIPED, Paths
from kg_thesaurus.sources.search.settings import Search
from kg_thesaurus.sync.from_corpus import CorpusOptions, corpus
from kg_thesaurus.sync.from_counts import counts, search
from kg_thesaurus.sync.saved_settings import ENGINE, SavedSettings
from kg_thesaurus.sync.session import begin
from kg_thesaurus.sync.summary import Summary


def again(
    target: Target | None = None, progress: Progress | None = None, *, drop: Paths = ()
) -> Summary:
    """Repeat the last sync, less the settings that `target` clears and the sources in `drop`."""
    target, progress = target or Target(), progress or Progress()
    with begin(target, Progress(), existing=True) as session:
        kind = session.header.kind
        remembered = SavedSettings(session.header.remembered, target.clear).values
        paths, target = session.earlier_sources(kind), replace(target, name=session.name)
    if kind == "corpus":
        options = CorpusOptions(skip_unreadable=remembered.get("skip_unreadable", False))
        return corpus((), options, target, progress, drop=drop)
    if drop:
        raise UsageError(f"'{target.name}' has one source. To remove it all, use `kgt drop`.")
    if any(path.startswith(PIPED) for path in paths):
        raise UsageError(f"'{target.name}' was read from standard input. Pipe it in again.")
    if kind == "counts":
        return counts(paths[0], target, progress)
    engine = {name: remembered[name] for name in ENGINE if name in remembered}
    return search(
        paths[0], Search(**engine, contact=os.environ.get("KGT_CONTACT")), target, progress
    )
