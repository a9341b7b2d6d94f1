"""Find the stored words that an editor's rows mean."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.errors import Hint, InputError, UsageError
from kg_thesaurus.graph import gaps, owned, words
from kg_thesaurus.graph.concepts import identity_of, keys_of_uri
from kg_thesaurus.graph.connection import Database
from kg_thesaurus.graph.edits import TermEdits, edit_of
from kg_thesaurus.graph.header import Header
from kg_thesaurus.sources.inputs import enumeration
from kg_thesaurus.sources.lists import checked_word
from kg_thesaurus.sources.reviews import (
    DECISIONS,
    NEW_TEXT,
    ON_CONCEPTS,
    ON_ONE_TERM,
    ON_PAIRS,
    SheetRow,
    without_tag,
)
from kg_thesaurus.terms.identity import free_key
from kg_thesaurus.text import lookup
from kg_thesaurus.text.normalise import fold, tidy

# What a spreadsheet makes of a word that it takes for a number, a date, a truth value or a formula.
_CONVERTED = re.compile(
    r"[-+\d\s.,:/%E]+|\d+-[A-Za-z]{3}|[A-Za-z]{3}-\d+|\d+月\d+日|TRUE|FALSE|#.*"
)
NO_GAP = "not meant"  # stands for the refusal of a term for a word that is only in a query log


class ResolvedRow(NamedTuple):
    """An entry with the identities of its words. For a community, `a` is its id."""

    entry: SheetRow
    a: str
    b: str | None


def resolve(
    database: Database,
    header: Header,
    entries: Sequence[SheetRow],
    progress: Progress | None = None,
) -> list[ResolvedRow]:
    """All of the entries, or an error that names every one that cannot be resolved.

    `progress` is told of each word that was given by another of its forms.
    """
    for entry in entries:
        if entry.decision not in DECISIONS:
            raise UsageError(
                f"A decision is one of {', '.join(DECISIONS)}; not '{entry.decision}'."
            )
    entries = [own for entry in entries for own in _as_words(entry, header.language)]
    entries, resolved, fresh = _with_gaps(database, header, entries)
    finder, faults = _Finder(database, header, entries, fresh), []
    for entry in entries:
        try:
            resolved.append(finder.resolve(entry))
        except InputError as error:
            if len(entries) == 1 and not entry.line:
                raise error.__cause__ or error from None
            faults.append(f"line {entry.line}: {error.message}" if entry.line else error.message)
    if faults:
        raise InputError(
            "\n".join([f"Nothing was stored. Rows to mend: {len(faults):,}.", *faults])
        )
    if progress and (taken := [f"'{a}' as '{b}'" for a, b in finder.by_other_forms.items()]):
        progress.note(f"Taken as the terms that they are forms of: {enumeration(taken)}")
    return resolved


def _as_words(entry: SheetRow, language: str) -> list[SheetRow]:
    """A label in the thesaurus's own language is a word, and a synonym."""
    text, tag = without_tag(entry.word2)
    if entry.decision not in ("label", "not label") or tag not in ("", language) or not text:
        return [entry]
    pair = entry._replace(word1=text, word2=entry.word1, origin=None, exported=False)
    if entry.decision == "not label":
        return [pair._replace(decision="not synonym")]
    return [pair._replace(word2="", decision="add"), pair._replace(decision="synonym")]


def _with_gaps(
    database: Database, header: Header, entries: Sequence[SheetRow]
) -> tuple[list[SheetRow], list[ResolvedRow], set[str]]:
    """A word from a query log becomes a term if a pair with it is accepted, and only then.

    Gives the entries that remain, the refusals of such pairs, and the words that are no terms yet.
    """
    asked = {
        gaps.identity_of(header.name, fold(e.word1)) for e in entries if e.decision in ON_PAIRS
    }
    rows = database.read("internal/edit_nodes", identities=[*asked]) if asked else []
    stored = {row["properties"]["word"]: row["identity"] for row in rows}
    given = {e.word1 for e in entries if fold(e.word1) in stored}
    fresh = given.difference(words.identities(database, header.name, given) if given else ())
    remaining, refusals = [], []
    for entry in entries:
        if not (gap := stored.get(fold(entry.word1))) or entry.decision not in ON_PAIRS:
            remaining.append(entry)
        elif not entry.decision.startswith(("not ", "reject", "clear")):
            own = entry._replace(origin=None, exported=False)
            texts = words.resolve(database, header, [entry.word1, entry.word2])
            if entry.word1 in fresh and entry.word1 in texts:  # colour, where the text has color
                if texts[entry.word1] == texts.get(entry.word2):
                    own = own._replace(decision="merge")
                else:
                    fresh.remove(entry.word1)
            remaining += [own._replace(word2="", decision="add"), own]
        elif entry.word1 not in fresh:
            remaining.append(entry)
        else:
            refusals.append(ResolvedRow(entry._replace(decision=NO_GAP), gap, None))
    return remaining, refusals, fresh


class _Finder:
    def __init__(
        self, database: Database, header: Header, entries: Sequence[SheetRow], fresh: set[str]
    ) -> None:
        self.database, self.header, self.alone = database, header, len(entries) == 1
        self.prefix = f"{header.name}/{owned.WORD.name}/"
        stated = set(ON_CONCEPTS) - {"deprecate"}
        given = {e.word1 for e in entries} | {e.word2 for e in entries if e.decision not in stated}
        given.discard("")
        self.texts = words.resolve(database, header, given - fresh)
        self.identities = words.identities(database, header.name, self.texts.values())
        self.by_other_forms: dict[str, str] = {}  # the texts of words that were given otherwise
        self.edits = TermEdits.read(database, header.name)
        self.removed = {  # keys, by the texts that no live word has: NULL, beside null
            node["text"]: key
            for key, node in self.edits.nodes.items()
            if "removed" in edit_of(node) and self.texts.get(node["text"]) != node["text"]
        }
        self.restored: set[str] = set()  # those of them that earlier rows add again
        self.new: dict[str, str] = {}  # identities by the folded texts that earlier rows give
        self.stored: dict[str, dict] = {}
        self.earlier: defaultdict[str, set[str]] = defaultdict(set)  # keys, by a former text
        self.numerals: defaultdict[float, set[str]] = defaultdict(set)  # texts, by their value
        self.retired: dict[str, str] = {}  # keys, by folded text
        if any(entry.line or entry.decision == "add" for entry in entries):
            self.stored = owned.Nodes(database, header.name, owned.WORD).stored
        added = [
            tidy(e.word1) for e in entries if e.decision == "add" and e.word1 not in self.texts
        ]
        keys = lookup.keys_of(added, header.lemma_language) if added and header.has_text else added
        self.keys = dict(zip(added, keys, strict=True)) if header.has_text else {}  # of new terms
        for key, node in self.stored.items():
            for text in [*node.get("kgt_was", ()), *([node["text"]] if "kgt_into" in node else [])]:
                self.earlier[text].add(key)
            if "retired" in node and "kgt_into" not in node:
                self.retired[fold(node["text"])] = key
            if (value := _value(node["text"])) is not None and "retired" not in node:
                self.numerals[value].add(node["text"])

    def resolve(self, entry: SheetRow) -> ResolvedRow:
        origin, decision = entry.origin, entry.decision
        if decision == "add":
            return ResolvedRow(entry, self._added(checked_word(entry.word1, "The term")), None)
        if decision == "split":
            if not entry.word2 and (merged := self._merged(tidy(entry.word1))):
                return ResolvedRow(entry, merged, None)
        elif decision in ON_CONCEPTS:
            heir = (
                self._concept(entry, entry.word2)
                if decision == "deprecate" and entry.word2
                else None
            )
            return ResolvedRow(entry, self._concept(entry, entry.word1), heir)
        if decision == "name":
            return ResolvedRow(entry, self._community(entry), None)
        a = self._word(entry, entry.word1, origin[:2] if origin else None)
        if decision in ON_ONE_TERM and not (decision == "split" and entry.word2):
            return ResolvedRow(entry, a, None)
        if decision in NEW_TEXT:
            if not (text := checked_word(entry.word2, "The new name")):
                raise InputError("The new name is empty.")
            if self._known(entry.word2) not in (None, a):
                other = self.texts.get(entry.word2, text)
                raise InputError(f"'{text}' is the word '{other}' already. Merge the two instead.")
            self.new[fold(text)] = a
            return ResolvedRow(entry, a, None)
        b = self._word(entry, entry.word2, origin[2:4] if origin else None)
        if a == b:
            raise InputError(f"'{entry.word1}' and '{entry.word2}' are the same word.")
        return ResolvedRow(entry, a, b)

    def _known(self, word: str) -> str | None:
        return self.new.get(fold(word)) or self.identities.get(self.texts.get(word, ""))

    def _found(self, word: str, *, on_pair: bool = False) -> str | None:
        """A word's identity. If it was given by another form, note that for the user."""
        text = self.texts.get(word)
        is_other = text not in (None, tidy(word)) and fold(word) not in self.new
        if is_other and (not on_pair or tidy(word) in self.edits.respellings):
            self.by_other_forms[word] = str(text)
        return self._known(word)

    def _merged(self, text: str) -> str | None:
        merged = {key: node for key, node in self.edits.nodes.items() if node["into"]}
        for same in (str, fold):
            if keys := [key for key, node in merged.items() if same(node["text"]) == same(text)]:
                return self.prefix + keys[0]
        return None

    def _concept(self, entry: SheetRow, cell: str) -> str:
        """The identity of a word or, for a concept's URI, of its description."""
        if ":" in cell and cell not in self.texts:
            named = [identity_of(self.header.name, key) for key in keys_of_uri(cell.strip())]
            if rows := self.database.read("internal/edit_nodes", identities=named):
                return str(rows[0]["identity"])
        origin = entry.origin[:2] if entry.origin and cell == entry.word1 else None
        return self._word(entry, cell, origin)

    def _word(self, entry: SheetRow, cell: str, origin: Sequence[str] | None) -> str:
        if origin and (cell == origin[1] or _CONVERTED.fullmatch(cell)):
            key, cell = origin
            node = self.stored.get(key, {})
            if cell in (node.get("text"), *node.get("kgt_was", ())):
                return self._live(key, cell)
        elif entry.line and re.fullmatch(r"0|[1-9][0-9]*", cell):
            alike = self.numerals.get(float(cell), set()) - {cell}
            if alike:
                raise InputError(
                    f"a spreadsheet may have made '{cell}' from '{min(alike)}'. "
                    "Decide on this pair outside the sheet."
                )
        edited = origin is not None and cell != origin[1]
        if entry.exported and not edited and self.texts.get(cell) != tidy(cell):
            # The word that had this text has changed or left. A form of another word is not it.
            if len(keys := self.earlier.get(cell, ())) == 1:
                return self._live(min(keys), cell)
            if fold(self.texts.get(cell, "")) != fold(cell) and fold(cell) not in self.new:
                raise InputError(f"'{cell}' is no longer a word of the thesaurus.")
        if removed := self.removed.get(tidy(cell)):
            if removed not in self.restored and entry.decision != "clear":
                raise InputError(f"'{cell}' has been removed.", Hint.RESTORE_TERM)
            return self.prefix + removed
        if identity := self._found(cell, on_pair=entry.decision in ON_PAIRS):
            return identity
        unknown = words.unknown(self.database, self.header, cell) if self.alone else None
        raise InputError(str(unknown or f"'{cell}' is not in the thesaurus.")) from unknown

    def _live(self, key: str, text: str) -> str:
        key = self.stored[key].get("kgt_into", key)
        if self.stored[key].get("retired"):
            raise InputError(f"'{text}' is no longer a word of the thesaurus.")
        return self.prefix + key

    def _added(self, text: str) -> str:
        if not text:
            raise InputError("The term is empty.")
        if key := self.removed.get(text):
            self.restored.add(key)
            if text not in self.texts:
                self.new.setdefault(fold(text), self.prefix + key)
            return self.prefix + key
        if identity := self._found(text):
            return identity
        if (key := self.retired.get(fold(text))) is None:
            key = free_key(self.keys.get(text) or fold(text), self.stored.__contains__)
            self.stored[key] = {"text": text}
        return self.new.setdefault(fold(text), self.prefix + key)

    def _community(self, entry: SheetRow) -> str:
        name = self.header.name
        rows = self.database.read("community_words", thesaurus=name, id=tidy(entry.word1))
        if not rows and (text := self.texts.get(entry.word1)):
            rows = self.database.read("community", thesaurus=name, word=text)
        if not rows:
            raise InputError(f"'{entry.word1}' is neither a community nor a word in one.")
        return rows[0]["id"]


def _value(text: str) -> float | None:
    """The number that a spreadsheet would take a word for."""
    return float(text) if re.fullmatch(r"[0-9]+(\.[0-9]*)?([eE][0-9]{1,2})?", text) else None
