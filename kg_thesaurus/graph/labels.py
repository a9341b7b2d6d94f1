"""Keep a community's label and size true between syncs, as editors remove and rename its words."""

from typing import Any

from kg_thesaurus.graph.connection import Row

SEPARATOR = ", "


def as_edited(community: Row) -> list[Any]:
    """From a row of internal/edit_communities.cypher, the community's identity and properties.

    A word that has left the label gives its place to the most frequent other. The sync's own label
    waits in `kgt_label`, so that an undo brings it back.
    """
    original, texts = community["label"], [text for text, _ in community["words"]]
    now = {old: text for text, olds in community["words"] for old in olds}
    now.update(zip(texts, texts, strict=True))
    parts = original.split(SEPARATOR)
    names = dict.fromkeys([*(now[part] for part in parts if part in now), *texts[: len(parts) * 2]])
    label = SEPARATOR.join(list(names)[: len(parts)])
    return [
        community["identity"],
        {
            "label": label,
            "kgt_label": None if label == original else original,
            "size": len(texts),
            "retired": None if texts else True,
        },
    ]
