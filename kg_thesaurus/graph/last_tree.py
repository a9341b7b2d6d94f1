"""The last whole tree of communities, from which the next one starts.

That is the stored tree, except while a sync rewrites it. For that time a copy is kept in one node,
so that a sync that is killed starts from the same tree again, on any machine.
"""

import json
from collections import defaultdict

from kg_thesaurus.graph.communities import Paths, StoredTree
from kg_thesaurus.graph.header import Header
from kg_thesaurus.graph.lease import Writer
from kg_thesaurus.graph.owned import NodeKind, Nodes

COPY = NodeKind("tree", "Kgt", ("communities",))


def read(writer: Writer, header: Header, stored: StoredTree) -> Paths:
    """Each word's communities. It is empty if there is no tree that was made with these options."""
    if header.communities:
        return stored.paths() if header.clustering else {}
    copy = Nodes(writer.database, writer.name, COPY).live().get("", {"communities": "[]"})
    return {key: tuple(path) for path, keys in json.loads(copy["communities"]) for key in keys}


def keep_copy(writer: Writer, paths: Paths) -> None:
    """Store the copy in place of any other. With no paths, none is left."""
    nodes = Nodes(writer.database, writer.name, COPY)
    if paths:
        members = defaultdict(list)
        for key, path in paths.items():
            members[path].append(key)
        nodes.put(writer, {"": {"communities": json.dumps([*members.items()], ensure_ascii=False)}})
    elif nodes.stored:
        writer.write("internal/tree_forget", kgt=nodes.prefix)
