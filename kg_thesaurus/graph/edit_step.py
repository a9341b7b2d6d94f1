"""One step of curation: a transaction under the thesaurus's lock, which the journal can undo."""

import json
import time
import uuid
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from typing import Any, TypeVar

import neo4j

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.errors import Hint, InputError, RefusedError
from kg_thesaurus.graph import labels, overruling, owned, queries
from kg_thesaurus.graph.concepts import identity_of
from kg_thesaurus.graph.connection import Database, Row, quiet
from kg_thesaurus.graph.decisions import Decided, Decision, is_model
from kg_thesaurus.graph.edits import edit_of, is_hidden, stored_edit
from kg_thesaurus.graph.header import SYNCING, parse_header
from kg_thesaurus.relations.relation import EQUIVALENCES

Result = TypeVar("Result")
Pair = tuple[str, str]
Held = dict[Decision, str | None]  # each with the id of the relationship whose notes it keeps
MOST_ROWS = 1000  # that the journal keeps of a step, to name it and to redo it


class EditStep:
    """Collects changes to nodes and pairs, and writes them at once. Nodes are named by `kgt`."""

    def __init__(self, transaction: neo4j.ManagedTransaction, name: str, author: str) -> None:
        self.transaction, self.name, self.is_models = transaction, name, is_model(author)
        self.signature = {"by": author, "at": datetime.now(UTC).isoformat(timespec="seconds")}
        self.nodes: dict[str, Row] = {}  # as they are now; empty for a node that does not exist
        self.file: str | None = None  # a digest of the sheet that the step stores
        self.key, self.rows = uuid.uuid4().hex, list[list[str]]()  # its id; what it was given
        self.seen: set[overruling.Signature] | None = None  # if so, all that it may overrule
        self.overruled: list[Decided] = []  # other editors' decisions that it has taken away
        self.pairs: dict[Pair, Held] = {}
        self._before: dict[str, Row] = {}  # the earlier values of the properties that changed
        self._stored: dict[Pair, Held] = {}
        self._loaded: set[str] = set()
        self._elements: dict[str, str] = {}  # Neo4j's ids, by identity

    def run(self, query: str, /, **parameters: Any) -> list[Row]:
        """Run a query of cypher/ by its name, inside this step."""
        rows = self.transaction.run(queries.text(query), quiet(parameters))
        return [dict(row.items()) for row in rows]

    read = run  # so that it can serve as a Reader

    def load(self, identities: Iterable[str]) -> None:
        """Read these nodes, and the decisions on them, in two queries."""
        if not (new := list(set(identities) - self._loaded)):
            return
        self._loaded.update(new)
        self.nodes.update({identity: {} for identity in new})
        rows = self.run("internal/edit_nodes", identities=new)
        self.nodes.update((row["identity"], row["properties"]) for row in rows)
        self._elements.update((row["identity"], row["id"]) for row in rows)
        known = set(self._stored)
        for row in self.run("internal/edit_decisions", identities=new, thesaurus=self.name):
            element, decision = row.pop("id"), Decision.stored(*row.values())
            if decision.pair not in known:
                for side in (self._stored, self.pairs):
                    side.setdefault(decision.pair, {})[decision] = element

    def node(self, identity: str) -> Row:
        """A node's properties, with this step's changes."""
        self.load([identity])
        return self.nodes[identity]

    def change(self, identity: str, **properties: Any) -> None:
        """Set properties of a node, which is created if need be. None removes one."""
        node = self.node(identity)
        before = self._before.setdefault(
            identity, {} if node else {"retired": True, "kgt_edit": None}
        )
        for name, value in properties.items():
            if "kgt" in node and node.get(name) != value:
                before.setdefault(name, node.get(name))
            node[name] = value

    def note(self, word: str, kind: str, details: Row | None = None, **properties: Any) -> None:
        """Record a decision on a term, such as `removed`, and set the properties that follow."""
        edit = edit_of(self.node(word)) | {kind: self.signature | (details or {})}
        self.change(word, kgt_edit=stored_edit(edit), **properties)

    def forget(self, word: str, kind: str, **properties: Any) -> None:
        """Take away one kind of decision on a term, and set the properties that follow."""
        edit = {other: note for other, note in edit_of(self.node(word)).items() if other != kind}
        self.change(word, kgt_edit=stored_edit(edit), **properties)

    def save(self) -> int:
        """Write the changes and the journal's entry. Returns how many pairs and nodes changed."""
        pairs = [
            p for p, held in self.pairs.items() if held.keys() != self._stored.get(p, {}).keys()
        ]
        before = {identity: old for identity, old in self._before.items() if old}
        if not (pairs or before):
            return 0
        self._check_others(pairs, before)
        prefix, changed = f"{self.name}/undo/", len(pairs) + _shown(before)
        step = prefix + self.key
        self._write_nodes()
        rows = [[*pair, [_stored(*item) for item in self.pairs[pair].items()]] for pair in pairs]
        self.run("internal/edit_pairs", rows=rows, step=step)
        entry = {"kgt": step, "pairs": json.dumps(pairs), "nodes": json.dumps(before)}
        agreed = [p for p in pairs if _labels(self.pairs[p]) == _labels(self._stored.get(p, {}))]
        entry |= self.signature | {"agreed": json.dumps(agreed)}
        notes = {"file": self.file, "rows": json.dumps(self.rows[:MOST_ROWS]), "changed": changed}
        self.run("internal/journal_push", prefix=prefix, step=entry | notes)
        return changed

    def _check_others(self, pairs: list[Pair], before: dict[str, Row]) -> None:
        def decided(one: Decision) -> Decided:
            texts = (self.node(word)["text"] for word in (one.a, one.b))
            return Decided(next(texts), next(texts), one.label(one.a), one.by, one.at)

        language = self.node(f"{self.name}/thesaurus/").get("language", "")
        lost = [
            one
            for identity, old in before.items()
            for one in overruling.lost_on_node(old, self.nodes[identity], language)
        ]
        stored = [one for pair in pairs for one in self._stored.get(pair, ())]
        if self.is_models:
            overruling.check_model([*lost, *map(decided, stored)])
        lost += [
            decided(one)
            for one in stored
            if one.by != self.signature["by"]
            and one.label(one.a) not in {now.label(one.a) for now in self.pairs[one.pair]}
        ]
        self.overruled = [one for one in lost if one.by not in (None, self.signature["by"])]
        if self.seen is not None:
            overruling.check_seen(self.overruled, self.seen)

    def undo(self, key: str | None = None) -> int:
        """Take back one of the author's steps, or her last, unless a later one has built on it."""
        journal = self.run("internal/journal", prefix=f"{self.name}/undo/")
        names = [self.signature["by"], *([] if self.is_models else [None])]  # format 1 had none
        own = [i for i, entry in enumerate(journal) if entry["by"] in names]
        if key and not (own := [i for i in own if owned.key_of(journal[i]["kgt"]) == key]):
            return 0  # it has been taken back already
        if not own:
            raise InputError(f"{self.signature['by']} has no curation of '{self.name}' to undo.")
        entry = journal[own[0]]
        pairs, nodes = _changes(entry)
        handed = 0
        for later in reversed(journal[: own[0]]):
            their_pairs, their_nodes = _changes(later)
            if agreed := pairs & {(a, b) for a, b in json.loads(later["agreed"] or "[]")}:
                steps = {"step": entry["kgt"], "later": later["kgt"]}
                self.run("internal/journal_hand_over", pairs=sorted(agreed), **steps)
                pairs, handed = pairs - agreed, handed + len(agreed)
            if (
                pairs & their_pairs
                or nodes.keys() & _ends(their_pairs).union(their_nodes)
                or (_ends(pairs) & their_nodes.keys())
            ):
                raise RefusedError(
                    f"{later['by']} changed the same words at {later['at']}, so this step cannot "
                    "be undone.",
                    Hint.DECIDE_AGAIN,
                )
        return handed + self._take_back(entry, pairs, nodes)

    def undo_models(self) -> int:
        """Take back every step of a language model, but for what a person has since built on."""
        changed, their_pairs, their_nodes = 0, set[Pair](), set[str]()
        for entry in self.run("internal/journal", prefix=f"{self.name}/undo/"):
            pairs, nodes = _changes(entry)
            if is_model(entry["by"]):
                free = {node: before for node, before in nodes.items() if node not in their_nodes}
                step = EditStep(self.transaction, self.name, self.signature["by"])
                changed += step._take_back(entry, pairs - their_pairs, free)
            else:
                their_pairs |= pairs
                their_nodes |= _ends(pairs).union(nodes)
        return changed

    def _take_back(self, entry: Row, pairs: set[Pair], nodes: dict[str, Row]) -> int:
        self.run("internal/journal_undo", step=entry["kgt"], pairs=sorted(pairs))
        self.load([*nodes, *_ends(pairs)])
        for identity, before in nodes.items():
            if self.nodes[identity]:  # a sync may have dissolved a community since
                self.change(identity, **before)
        for identity in _ends(pairs & self._stored.keys()):  # a sync may have retired it since
            if self.nodes[identity].get("retired") and not is_hidden(self.nodes[identity]):
                self.change(identity, retired=None, count=0)
        self._write_nodes()
        self.run("internal/names_show", thesaurus=self.name)
        self._delete_retired(nodes)
        return len(pairs) + _shown(nodes)

    def _write_nodes(self) -> None:
        rows, gained = [], 0
        for identity, before in self._before.items():
            node = self.nodes[identity]
            rows.append([identity, {k: node.get(k) for k in (before if "kgt" in node else node)}])
            if "text" in node and "retired" in before:
                gained += bool(before["retired"]) - bool(node.get("retired"))
        if gained:
            header = f"{self.name}/thesaurus/"
            rows.append([header, {"words": self.node(header)["words"] + gained}])
        self.run("internal/edit_set", rows=rows)
        self._link_descriptions()
        shown_otherwise = [
            identity
            for identity, before in self._before.items()
            if self.nodes[identity].get("community") and before.keys() & {"text", "retired"}
        ]
        if shown_otherwise:
            communities = self.run("internal/edit_communities", identities=shown_otherwise)
            self.run("internal/edit_set", rows=list(map(labels.as_edited, communities)))

    def _link_descriptions(self) -> None:
        """Follow the descriptions that have changed, and those whose words were merged or split."""
        prefix = identity_of(self.name, "")
        changed = {i for i, before in self._before.items() if before and i.startswith(prefix)}
        if keys := [owned.key_of(i) for i, before in self._before.items() if "kgt_into" in before]:
            changed.update(
                self.run("internal/descriptions_naming", prefix=prefix, keys=keys)[0]["identities"]
            )
        if changed:
            linked = self.run(
                "internal/descriptions_link", thesaurus=self.name, identities=sorted(changed)
            )
            self.run("internal/definitions_show", prefixes=linked[0]["words"])

    def _delete_retired(self, identities: Iterable[str]) -> None:
        """Delete the nodes that an undone step made, unless anything holds on to them."""
        retired = [identity for identity in identities if self.nodes[identity].get("retired")]
        for kind in (owned.DESCRIPTION, owned.WORD, owned.NAME):
            if ids := [self._elements[i] for i in retired if i.split("/")[1] == kind.name]:
                self.run("internal/nodes_delete", ids=ids, own=f"{self.name}/", **kind.own)


def edit(
    database: Database,
    name: str,
    author: str,
    work: Callable[[EditStep], Result],
    progress: Progress,
) -> Result:
    """Run `work` as one transaction. Editors take turns, and wait while a sync writes."""

    def attempt(transaction: neo4j.ManagedTransaction) -> Sequence[tuple[Result, EditStep]]:
        step = EditStep(transaction, name, author)
        step.run("internal/edit_lock", kgt=f"{name}/thesaurus/")
        if not (rows := step.run("internal/header", kgt=f"{name}/thesaurus/")):
            raise InputError(f"There is no thesaurus '{name}' any more.")
        return [] if parse_header(rows[0]).status == SYNCING else [(work(step), step)]

    if not (done := database.transact(attempt)):
        with progress.stage("Waiting for a sync to finish writing"):
            while not (done := database.transact(attempt)):
                time.sleep(0.25)
    [(result, step)] = done
    if step.overruled and step.seen is None and not step.file:  # a sheet asks for itself
        progress.note(f"This overrules {overruling.described(step.overruled)}.")
    return result


def _stored(decision: Decision, replaced: str | None) -> list[Any]:
    properties = {
        "relation": decision.relation,
        "synonym": (decision.accepted and decision.relation in EQUIVALENCES) or None,
        "by": decision.by,
        "at": decision.at,
        "kgt_sheet": decision.sheet,
    }
    return [decision.a, "ACCEPTED" if decision.accepted else "REJECTED", properties, replaced]


def _labels(held: Held) -> set[tuple[Any, ...]]:
    """What is decided, whoever decided it."""
    return {decision[:4] for decision in held}


def _changes(entry: Row) -> tuple[set[Pair], dict[str, Row]]:
    return {(a, b) for a, b in json.loads(entry["pairs"])}, json.loads(entry["nodes"])


def _ends(pairs: Iterable[Pair]) -> set[str]:
    return {word for pair in pairs for word in pair}


def _shown(identities: Iterable[str]) -> int:
    """The number to report as changed: terms and names, without the named communities' nodes."""
    return sum(identity.split("/")[1] != "community" for identity in identities)
