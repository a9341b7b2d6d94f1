"""Store a review sheet, without reversing what was decided after it was exported."""

import hashlib
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.cache.stage_keys import digest
from kg_thesaurus.curation.resolved_rows import ResolvedRow, resolve
from kg_thesaurus.graph.connection import Database
from kg_thesaurus.graph.decisions import Decision, prevailing, read_decisions
from kg_thesaurus.graph.header import Header
from kg_thesaurus.sources import reviews


class Sheet:
    """The rows of a sheet, set against the decisions that are stored.

    `rows` would change something. `stale` describes the rows that the editor left as they were
    exported, on pairs that were decided otherwise since; they are not stored. `reversals` describes
    those of `rows` that overrule a decision that the sheet's editor cannot have seen.
    """

    def __init__(
        self,
        database: Database,
        header: Header,
        path: Path,
        entries: Sequence[reviews.SheetRow],
        progress: Progress | None = None,
    ) -> None:
        self.id = digest(str(path.resolve()))
        self.rows: list[ResolvedRow] = []
        self.stale: list[str] = []
        self.reversals: list[str] = []
        prefix = f"{header.name}/word/"
        self.stored = read_decisions(database, header.name)
        stored = [d._replace(a=prefix + d.a, b=prefix + d.b) for d in self.stored]
        in_force = prevailing(stored)
        held = {(word, d.pair, d.label(word)) for d in stored for word in d.pair}
        saved = datetime.fromtimestamp(path.stat().st_mtime, UTC).isoformat(timespec="seconds")
        for row in resolve(database, header, entries, progress):
            entry, pair = row.entry, (min(row.a, row.b or ""), max(row.a, row.b or ""))
            current = in_force.get(pair) if entry.decision not in reviews.ON_CONCEPTS else None
            label = current.label(row.a) if current else ""
            is_accepted = entry.decision == "accept" and current and current.accepted
            idle = (entry.decision, label) in (("clear", ""), ("related", "accept"))
            if is_accepted or idle or (row.a, pair, entry.decision) in held:
                continue
            own = current is not None and current.sheet == self.id
            if entry.origin and entry.origin.decision == entry.decision and not own:
                self.stale.append(_described(entry, current, label))
                continue
            self.rows.append(row)
            if current and not own and entry.decision in reviews.ON_PAIRS:
                seen = entry.origin.decision == label if entry.origin else not entry.exported
                if not seen or (not entry.origin and (current.at or "") > saved):
                    self.reversals.append(_described(entry, current, label))


def content_digest(path: Path) -> str:
    """What the journal keeps of a sheet that has been stored."""
    return hashlib.sha1(path.read_bytes()).hexdigest()


def count_unstored(database: Database, header: Header, path: Path) -> int:
    """How many of the editor's entries in a sheet are not stored."""
    entries = [
        entry
        for entry in reviews.read_decisions(path, None)
        if not entry.origin or entry.origin.decision != entry.decision
    ]
    journal = database.read("internal/journal", prefix=f"{header.name}/undo/")
    if content_digest(path) in {step["file"] for step in journal}:
        return 0
    return len(Sheet(database, header, path, entries).rows) if entries else 0


def _described(entry: reviews.SheetRow, current: Decision | None, label: str) -> str:
    by = f" by {current.by} at {current.at}" if current and current.by else ""
    pair = f"line {entry.line}: {entry.word1} / {entry.word2}"
    return f"{pair} is '{entry.decision}' here, but now {label or 'undecided'}{by}"
