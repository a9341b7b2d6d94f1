"""Communities start from the last ones, and a sync's summary says what changed."""

import json

import numpy as np
import pytest
from helpers import THEMES, dump, query, write_corpus, write_counts
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from kg_thesaurus import Thesaurus, sync
from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.cache.store import Cache
from kg_thesaurus.clustering import tree
from kg_thesaurus.graph import lease
from kg_thesaurus.graph.communities import Edges
from kg_thesaurus.sync.communities import Subgraph

FEWER = {theme: words for theme, words in THEMES.items() if theme != "metal"}
MORE = THEMES | {"metal": THEMES["metal"] + " bronze"}


def planted(seed, size=1200):
    """Weights for groups of 20 within topics of 200."""
    words, chance = np.arange(size), np.random.default_rng(seed)
    same = [words[:, None] // n == words // n for n in (20, 200)]
    there = chance.random((size, size)) < np.select(same, [0.4, 0.06], 0.003)
    return np.triu(there * chance.uniform(0.3, 1, (size, size)) * (1 + same[0]), 1)


def clustered(weights, last=None, **options):
    keys = [f"w{number:04}" for number in range(len(weights))]
    edges = sparse.coo_array(weights)
    found = Subgraph(
        sync.ClusterOptions(**options),
        *(keys, keys, [1.0] * len(keys)),
        Edges(edges.row, edges.col, edges.data),
        range(len(keys)),
    ).cluster({}, Progress(), paths_of(last) if last else {})
    assert len({community.id for community in found.communities}) == len(found.communities)
    return found


def paths_of(found):
    paths = {}
    for community in found.communities:
        path = (*paths.get(community.members[0], ()), community.id)
        paths.update(dict.fromkeys(community.members, path))
    return paths


def kept(old, new, level):
    old, new = paths_of(old), paths_of(new)
    return np.mean([old[key][level] == new[key][level] for key in old])


def homes(database, name):
    """Each word's community, by its links, which must agree with the property."""
    rows = query(
        database,
        """MATCH (w:Word {thesaurus: $name}) WHERE w.retired IS NULL
        RETURN w.text, w.community, [(w)-[:IN_COMMUNITY]->(c) | c.id]""",
        name=name,
    )
    assert all(linked == [id_] for _, id_, linked in rows)
    return {text: id_ for text, id_, _ in rows}


def test_twenty_updates_keep_ids_and_modularity():
    weights, chance = planted(0), np.random.default_rng(99)
    last = clustered(weights[:1000, :1000])
    for step in range(1, 21):
        weights = np.where(chance.random(weights.shape) < 0.05, planted(step), weights)
        now = weights[: 1000 + 10 * step, : 1000 + 10 * step]
        found = clustered(now, last)
        assert min(kept(last, found, 0), kept(last, found, -1)) >= 0.9
        last = found
    fresh = clustered(weights)
    assert last.modularity >= 0.99 * fresh.modularity
    topics = [set(c.members) for c in last.communities if c.level == 1]
    assert {f"w{number}" for number in range(1000, 1200)} in topics  # it grew from nothing
    sizes = [np.unique([p[-1] for p in paths_of(t).values()]).size for t in (last, fresh)]
    assert sizes[0] == pytest.approx(sizes[1], rel=0.2)


def test_a_graph_that_is_mostly_new_gets_a_fresh_tree():
    weights, order = planted(0), np.random.default_rng(0).permutation(1200)
    fresh = [community.members for community in clustered(weights).communities]
    for earlier in (weights[:120, :120], weights[order][:, order]):
        assert [c.members for c in clustered(weights, clustered(earlier)).communities] == fresh


@pytest.mark.parametrize(
    "options", [{"plain": True}, {"clusters": 9}, {"clusters": 9, "linkage": "average"}]
)
def test_exact_methods_ignore_the_last_tree(options):
    last, weights = clustered(planted(0, 300), **options), planted(1, 300)
    assert clustered(weights, last, **options) == clustered(weights, **options)


@given(st.integers(0, 10**6), st.integers(2, 250), st.sampled_from([0, 0.01, 0.05, 0.5]))
def test_an_updated_tree_is_a_tree(seed, size, share):
    chance = np.random.default_rng(seed)
    old, other = np.triu(
        chance.random((2, size, size)) * (chance.random((2, size, size)) < share), 1
    )
    new = np.where(chance.random((size, size)) < 0.1, other, old)
    found = clustered(new, clustered(old[: size - size // 9, : size - size // 9])).communities
    assert sum(len(c.members) for c in found if c.parent < 0) == size
    for place, community in enumerate(found):
        parts = [c.members for c in found if c.parent == place]
        assert not parts or sorted(key for part in parts for key in part) == community.members
        assert all(len(part) >= tree.SMALLEST for part in parts)


def test_a_community_that_moved_on_does_not_share_its_first_id():
    weights = np.kron(np.eye(2), np.triu(np.ones((5, 5)), 1))
    first, second = (fresh := clustered(weights)).communities
    moved = fresh._replace(communities=[second._replace(id=first.id)])
    paths = paths_of(clustered(weights, moved))
    assert paths["w0005"] == (first.id,) != paths["w0000"]


def test_ids_and_names_last_until_replace(kgt, synced, corpus, database, tmp_path):
    before = homes(database, synced)
    kgt("community", "zinc", "--name", "Metals", "-t", synced)
    write_corpus(corpus, themes=MORE)
    kgt("sync", "-t", synced)
    updated = before | {"bronze": before["zinc"]}
    assert homes(database, synced) == updated
    kgt("reject", "zinc", "iron", "-t", synced)
    kgt("sync", "-t", synced)
    assert homes(database, synced) == updated
    assert kgt("community", "bronze", "-t", synced, "--json").rows[0]["name"] == "Metals"

    kgt("export", "backup", "-o", tmp_path / "backup", "-t", synced)
    kgt("restore", tmp_path / "backup", "-t", f"{synced}-copy")
    assert dump(database, f"{synced}-copy") == dump(database, synced)
    kgt("sync", "clusters", "--word", "pear", "-t", f"{synced}-copy")
    assert homes(database, f"{synced}-copy")["zinc"] == before["zinc"]

    kgt("sync", "corpus", corpus, "-t", f"{synced}-fresh")
    kgt("sync", "--replace", "-t", synced)
    assert homes(database, synced) == homes(database, f"{synced}-fresh") != updated
    assert kgt("community", "bronze", "-t", synced, "--json").rows[0]["name"] == "Metals"


def test_other_options_start_afresh(kgt, synced, corpus, database):
    write_corpus(corpus, themes=MORE)
    for name in (synced, f"{synced}-fresh"):
        kgt("sync", "corpus", corpus, "--weight", "none", "-t", name)
    assert dump(database, synced) == dump(database, f"{synced}-fresh")


def test_a_link_that_was_deleted_by_hand_comes_back(kgt, synced, corpus, database):
    before = homes(database, synced)
    cut = "MATCH (:Word {thesaurus: $name, text: 'pear'})-[r:IN_COMMUNITY]->() DELETE r"
    query(database, cut, name=synced)
    write_corpus(corpus, seed=1)
    kgt("sync", "-t", synced)
    assert homes(database, synced).keys() == before.keys()


def test_an_update_stopped_at_any_write_ends_the_same(name, database, tmp_path, monkeypatch):
    path, together, allowed = tmp_path / "c.csv", lease.Writer.together, [np.inf]

    def counted(writer, steps, **options):
        allowed[0] -= 1
        if allowed[0] < 0:
            raise KeyboardInterrupt
        return together(writer, steps, **options)

    def update(writes):
        allowed[0] = np.inf
        sync.counts(write_counts(path, 1, words=30), sync.Target(name, replace=True))
        write_counts(path, 1, words=36)
        allowed[0] = writes
        sync.counts(path, sync.Target(name))

    monkeypatch.setattr(lease.Writer, "together", counted)
    update(1000)
    writes, undisturbed = 1000 - allowed[0], dump(database, name)
    sync.counts(path, sync.Target(f"{name}-fresh"))
    assert homes(database, name) != homes(database, f"{name}-fresh")
    for point in range(writes):
        with pytest.raises(KeyboardInterrupt):
            update(point)
        allowed[0] = np.inf
        Cache(database.identity, name).clear()  # as on another machine
        sync.counts(path, sync.Target(name))
        assert dump(database, name) == undisturbed, point
    with pytest.raises(KeyboardInterrupt):
        update(writes - 3)
    allowed[0] = np.inf
    assert "tree/" in dump(database, name)
    sync.drop(name)
    assert dump(database, name) == {}


def test_the_summary_says_what_changed(kgt, name, corpus):
    write_corpus(corpus, themes=FEWER)
    first = kgt("sync", "corpus", corpus, "-t", name)
    assert first.out.splitlines()[1:] == [f"Try: kgt terms --thesaurus {name}"]
    assert "It took" in first.err and "Time:" not in first.err

    def relations():
        rows = kgt("relations", "-t", name, "--json").rows
        return {(frozenset([r["word1"], r["word2"]]), r["relation"]): r for r in rows}

    before = relations()
    write_corpus(corpus)
    summary = kgt("sync", "-t", name, "--json").rows[0]
    with Thesaurus.open(name) as source:
        termhood = [source.word(word).termhood for word in summary["new_terms"]]
    assert set(summary["new_terms"]) == set(THEMES["metal"].split()) and not summary["gone"]
    assert termhood == sorted(termhood, reverse=True) and summary["seconds"]
    new = [json.dumps(row) for key, row in relations().items() if key not in before]
    assert new and sorted(map(json.dumps, summary["new_suggestions"])) == sorted(new)

    write_corpus(corpus, themes=FEWER)
    assert "Terms gone (10): " in kgt("sync", "-t", name).out
    pair = [summary["new_suggestions"][0][end] for end in ("word1", "word2")]
    kgt("term", "add", *pair, "-t", name)
    kgt("reject", *pair, "-t", name)
    write_corpus(corpus)
    out = kgt("sync", "-t", name).out
    assert "New terms (" in out and f"New suggestions ({len(new) - 1}): " in out
    assert f"Review: kgt export review -o review.csv --thesaurus {name}" in out
