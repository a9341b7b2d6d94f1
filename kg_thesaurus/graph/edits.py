"""An editor's decisions on terms and on the names of communities, as they are stored.

A word's `kgt_edit` property is a JSON object. Its keys are `added`, `renamed`, `removed`,
`merged` and, on the word that remains of a merger, `absorbed`, and each value has `by` and `at`. A
renaming also has `from`, the earlier texts. A removed or merged word is retired, and a merged one
has the other word's key in `kgt_into`. A word that one-way rules lead from has `mapped`, whose `to`
has the key of each word that they lead to, with its weight or null. One of those that has no other
decision has `target`, which keeps it.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from kg_thesaurus.graph.connection import Database, Row


def edit_of(node: Mapping[str, Any]) -> dict[str, Any]:
    """The decisions on one word, by kind."""
    return json.loads(node.get("kgt_edit") or "{}")


def stored_edit(edit: Mapping[str, Any]) -> str | None:
    """The value of `kgt_edit` for these decisions."""
    return json.dumps(edit, ensure_ascii=False, sort_keys=True) if edit else None


def is_hidden(node: Mapping[str, Any]) -> bool:
    """Whether an editor has removed this word, or merged it into another."""
    return not {"removed", "merged"}.isdisjoint(edit_of(node))


@dataclass(frozen=True)
class TermEdits:
    """The words of a thesaurus that have been added, renamed, removed or merged."""

    nodes: dict[str, Row]  # by key: `text` and `kgt_edit`, and `into`, the text of a merger's word

    @classmethod
    def read(cls, database: Database, name: str) -> Self:
        """Those that are stored now."""
        rows = database.read("internal/edits", thesaurus=name)
        prefix = f"{name}/word/"
        return cls({row.pop("kgt").removeprefix(prefix): row for row in rows})

    def texts(self, kind: str) -> list[str]:
        """The words that have a decision of this kind."""
        return sorted(node["text"] for node in self.nodes.values() if kind in edit_of(node))

    @cached_property
    def respellings(self) -> dict[str, str]:
        """From each text that was renamed or merged away to the word that now has its uses."""
        found: dict[str, str] = {}
        for node in self.nodes.values():
            olds = [node["text"], *edit_of(node).get("renamed", {}).get("from", ())]
            found.update(dict.fromkeys(olds, node["into"] or node["text"]))
        return {old: new for old, new in sorted(found.items()) if old != new}

    @cached_property
    def mappings(self) -> dict[str, dict[str, float | None]]:
        """From each live word that one-way rules start at, to their live targets and weights."""

        def text_of(node: Row) -> str | None:
            return None if "removed" in edit_of(node) else node["into"] or node["text"]

        found: dict[str, dict[str, float | None]] = {}
        for node in self.nodes.values():
            if '"mapped": {' in node["kgt_edit"] and (source := text_of(node)):
                for key, weight in edit_of(node)["mapped"]["to"].items():
                    if key in self.nodes and (to := text_of(self.nodes[key])) not in (None, source):
                        found.setdefault(source, {})[str(to)] = weight
        return found
