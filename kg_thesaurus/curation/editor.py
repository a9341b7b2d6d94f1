"""One editor's work on one thesaurus. `Thesaurus` has these methods."""

from __future__ import annotations

import getpass
import json
import os
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus._runtime.workers import fewer_collections
from kg_thesaurus.curation import changes, resolved_rows
from kg_thesaurus.curation import review as sheets
from kg_thesaurus.errors import InputError, RefusedError, UsageError
from kg_thesaurus.graph import edit_step, edits, lease, owned
from kg_thesaurus.graph.concepts import read_descriptions
from kg_thesaurus.graph.connection import Database, Reader
from kg_thesaurus.graph.decisions import RELATED, RELATIONS, Decided, is_model, read_decisions
from kg_thesaurus.graph.header import FORMAT, Header, choose_header
from kg_thesaurus.sources import reviews
from kg_thesaurus.sources.inputs import enumeration
from kg_thesaurus.sources.reviews import SheetRow
from kg_thesaurus.text.normalise import fold


@dataclass(frozen=True)
class Taken:
    """A step of curation that can be undone, with the rows that it was given."""

    step: str
    by: str | None
    at: str | None
    decisions: list[list[str]]  # none for a sheet or an import


class Editor:
    """Each call is one step: it is stored whole or not at all, and `undo` takes it back.

    Those that return a number give how many pairs, terms and names changed.
    """

    def __init__(
        self, database: Database, header: Header, progress: Progress, author: str | None = None
    ) -> None:
        self.database, self.header, self.progress = database, header, progress
        self.name, self._author = header.name, author
        self._migrating = threading.Lock()

    @property
    def author(self) -> str:
        """Whose decisions these are: the name that was given, KGT_AUTHOR, or the login name."""
        try:
            return self._author or os.environ.get("KGT_AUTHOR") or getpass.getuser()
        except (KeyError, OSError):  # a container's user may have no name
            return "unknown"

    def accept(self, word: str, other: str, *, relation: str | None = None) -> int:
        """Put two words at the top of each other's lists, as merely related or in a relation.

        For `broader`, `other` is the broader; for `abbreviation`, it is the full form. Without a
        relation, a pair keeps any that it has; `related` takes that away.
        """
        return self.decide([(word, other, label_of(True, relation))])

    def reject(self, word: str, other: str, *, relation: str | None = None) -> int:
        """Take two words out of each other's lists, or deny only one relation between them."""
        return self.decide([(word, other, label_of(False, relation))])

    def add_term(self, *terms: str) -> int:
        """Add terms, even ones that are not in the text. One that is there stays however rare."""
        return self.decide((term, "", "add") for term in terms)

    def remove_term(self, *terms: str) -> int:
        """Take terms out of the thesaurus."""
        return self.decide((term, "", "remove") for term in terms)

    def rename_term(self, term: str, text: str) -> int:
        """Show a term under another text. It keeps its URI, and its old text as a form."""
        return self.decide([(term, text, "rename")])

    def merge_terms(self, term: str, into: str) -> int:
        """Make `term` a form of `into`, which takes over its decisions."""
        return self.decide([(term, into, "merge")])

    def split_term(self, *terms: str) -> int:
        """Make merged terms words of their own again, with the decisions that they had.

        A term that was not merged leaves its concepts. Two such terms only part from each other.
        """
        if len(terms) == 2:
            merged = edits.TermEdits.read(self.database, self.name).texts("merged")
            if set(map(fold, merged)).isdisjoint(map(fold, terms)):
                return self.decide([(terms[0], terms[1], "split")])
        return self.decide((term, "", "split") for term in terms)

    def define_term(
        self, term: str, text: str, *, language: str | None = None, remove: bool = False
    ) -> int:
        """Define a concept, given by a term or its URI. An empty text says that it has none.

        With `remove`, this and the next four methods take the statement back.
        """
        return self._state(term, self._tagged(text, language), "define", remove=remove)

    def note_term(
        self, term: str, text: str, *, language: str | None = None, remove: bool = False
    ) -> int:
        """Add a scope note to a concept."""
        return self._state(term, self._tagged(text, language), "note", remove=remove)

    def label_term(
        self, term: str, text: str, *, language: str | None = None, remove: bool = False
    ) -> int:
        """Add a label. The first in another language is the preferred one there."""
        return self._state(term, self._tagged(text, language), "label", remove=remove)

    def match_term(self, term: str, uri: str, *, kind: str = "exact", remove: bool = False) -> int:
        """Link a concept to another vocabulary's: as exact, close, broad, narrow or related."""
        return self._state(term, f"{kind.lower()} {uri}", "match", remove=remove)

    def deprecate_term(
        self, term: str, replacement: str | None = None, *, remove: bool = False
    ) -> int:
        """Mark a concept as no longer to be used. It keeps its URI."""
        return self._state(term, replacement or "", "deprecate", remove=remove)

    def _state(self, term: str, value: str, kind: str, *, remove: bool) -> int:
        return self.decide([(term, value, f"not {kind}" if remove else kind)])

    def _tagged(self, text: str, language: str | None) -> str:
        return reviews.with_tag(text, language or self.header.language)

    def name_community(self, community: str, name: str) -> int:
        """Name a community, given by its id or by a word in it. An empty name removes the name."""
        return self.decide([(community, name, "name")])

    def decide(
        self,
        decisions: Iterable[tuple[str, str, str | None]],
        *,
        seen: Iterable[Decided] | None = None,
        step: str | None = None,
    ) -> int:
        """Rows of (word, word, decision), spelt as in a review sheet. None is `clear`.

        With `seen`, a ConflictError stops it from overruling any decision of another editor that
        is not among those. `step` is an id of your choosing, under which a retry counts once.
        """
        entries = [SheetRow(a, b or "", decision or "clear") for a, b, decision in decisions]
        if step and (done := self._stored_step(self.database, step)) is not None:
            return done
        rows = self._resolved(entries, self.progress)

        def work(own: edit_step.EditStep) -> int:
            if step and (done := self._stored_step(own, step)) is not None:
                return done
            own.key, own.rows = step or own.key, [[e.word1, e.word2, e.decision] for e in entries]
            own.seen = None if seen is None else signatures
            return changes.apply(own, rows, self.header)

        signatures = {(one.by, one.at) for one in seen or ()}
        return self._edit(work)

    def _stored_step(self, reader: Reader, step: str) -> int | None:
        """How much the step with this id changed, if it is stored."""
        rows = reader.read("internal/edit_nodes", identities=[f"{self.name}/undo/{step}"])
        return rows[0]["properties"].get("changed", 0) if rows else None

    def review(
        self, path: str | Path, *, default: str | None = None, encoding: str | None = None
    ) -> int:
        """Store a sheet's decisions. Without a column of them, each pair gets `default`.

        It asks before it overrules a decision that was made after the sheet was exported.
        """
        if not (entries := reviews.read_decisions(Path(path), default, encoding)):
            raise InputError(f"{path}: no row has a decision.")
        self._migrate()
        sheet = sheets.Sheet(self.database, self.header, Path(path), entries, self.progress)
        if sheet.stale:
            self.progress.note(
                "\n".join(["Passed over, as decided since the export:", *sheet.stale])
            )
        if sheet.reversals:
            overruled = "\n".join(["This sheet overrules newer decisions:", *sheet.reversals, ""])
            self.progress.confirm(overruled)
            self.progress.note(overruled.rstrip())

        def work(step: edit_step.EditStep) -> int:
            if read_decisions(self.database, self.name) != sheet.stored:
                raise RefusedError("Another editor has just decided. Run the command again.")
            step.file = sheets.content_digest(Path(path))
            return changes.apply(step, sheet.rows, self.header, sheet.id)

        return self._edit(work)

    def import_vocabulary(self, path: str | Path, *, encoding: str | None = None) -> int:
        """Store a Solr synonyms file or a SKOS thesaurus whole, adding the terms that it needs.

        What editors have decided already stays as it is.
        """
        from kg_thesaurus.curation.imports import Import
        from kg_thesaurus.sources import vocabularies

        def work(step: edit_step.EditStep) -> tuple[int, set[str]]:
            job = Import(step, self.header, {row.entry.word1: row.a for row in terms})
            return job.store(read), job.overruled

        with fewer_collections():
            read = vocabularies.read_vocabulary(Path(path), self.header.lemma_language, encoding)
            terms = self._resolved([SheetRow(term, "", "add") for term in read.terms])
            changed, overruled = self._edit(work)
        if overruled:
            self.progress.note(f"Your own decisions stay: {enumeration(sorted(overruled), 100)}")
        if read.lost:
            self.progress.note(f"Not kept: {'; '.join(read.lost)}.")
        return changed

    def undo(self, step: str | None = None, *, models: bool = False) -> int:
        """Take back one of this author's `steps`, by default the last.

        With `models`, take back all that language models did instead.
        """
        self._migrate()
        return self._edit(lambda own: own.undo_models() if models else own.undo(step))

    def steps(self, n: int = 20) -> list[Taken]:
        """This author's last steps, the latest first."""
        journal = self.database.read("internal/journal", prefix=f"{self.name}/undo/")
        return [
            Taken(owned.key_of(one["kgt"]), one["by"], one["at"], json.loads(one["rows"] or "[]"))
            for one in [one for one in journal if one["by"] in (None, self.author)][:n]
        ]

    def decisions(self, *, models: bool = False) -> list[Decided]:
        """Every decision with its author and time, or only those of language models."""
        found = [
            Decided(
                row["word1"], row["word2"], row["decision"], row["by"], row["at"] and str(row["at"])
            )
            for row in self.database.read("decisions", thesaurus=self.name)
        ]
        on_terms = edits.TermEdits.read(self.database, self.name)
        for node in on_terms.nodes.values():
            for kind, note in edits.edit_of(node).items():
                words = {
                    "added": (node["text"], None, "add"),
                    "removed": (node["text"], None, "remove"),
                    "merged": (node["text"], node["into"], "merge"),
                    "renamed": (note.get("from", [""])[0], node["text"], "rename"),
                }
                if kind in words:
                    found.append(Decided(*words[kind], note["by"], note["at"]))
                for to in on_terms.mappings.get(node["text"], ()) if kind == "mapped" else ():
                    found.append(Decided(node["text"], to, "map", note["by"], note["at"]))
        for one in read_descriptions(self.database, self.name):
            subject = next(filter(None, one.terms), one.key)
            found += [
                Decided(subject, *row, statement.by, statement.at)
                for statement in one.statements
                if statement.by and (row := reviews.row_of(statement, self.header.language))
            ]
        names = owned.Nodes(self.database, self.name, owned.NAME).live().values()
        tree = self.database.read("communities", thesaurus=self.name, depth=2**31) if names else []
        homes = {community["name"]: community["id"] for community in tree}
        for node in names:
            found.append(
                Decided(homes.get(node["name"], ""), node["name"], "name", node["by"], node["at"])
            )
        return [one for one in found if is_model(one.by) >= models]

    def _resolved(
        self, entries: Sequence[SheetRow], progress: Progress | None = None
    ) -> list[resolved_rows.ResolvedRow]:
        self._migrate()
        return resolved_rows.resolve(self.database, self.header, entries, progress)

    def _edit(self, work: Callable[[edit_step.EditStep], edit_step.Result]) -> edit_step.Result:
        return edit_step.edit(self.database, self.name, self.author, work, self.progress)

    def _migrate(self) -> None:
        from kg_thesaurus.graph import migrations

        with self._migrating:
            if self.header.format < FORMAT:
                self.header = choose_header(self.database, self.name)
            if self.header.format < FORMAT:
                with lease.writing(self.database, self.name) as writer:
                    stored = choose_header(self.database, self.name)
                    self.header = migrations.migrate(writer, stored)


def label_of(accepted: bool, relation: str | None) -> str:
    """How a sheet spells the acceptance or rejection of a relation."""
    if not relation:
        return "accept" if accepted else "reject"
    if (relation := relation.lower()) not in (known := (*RELATIONS, "narrower")):
        raise UsageError(f"A relation is one of {', '.join(known)}; not '{relation}'.")
    if accepted:
        return relation
    return "reject" if relation == RELATED else f"not {relation}"
