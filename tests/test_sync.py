"""What a sync promises."""

import gzip
import json
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import (
    PAPER,
    THEMES,
    documents,
    dump,
    dump_without_tree,
    finish,
    query,
    shared_texts,
    spawn,
    write_corpus,
    write_counts,
)

from kg_thesaurus import Thesaurus, sync
from kg_thesaurus._runtime import limits
from kg_thesaurus.cache import stage_keys
from kg_thesaurus.errors import RefusedError
from kg_thesaurus.graph import communities, edges, lease

FEWER = {theme: words for theme, words in THEMES.items() if theme != "metal"}


def test_a_changed_corpus_equals_a_fresh_build(kgt, synced, corpus, database):
    write_corpus(corpus, seed=1, themes=FEWER)
    for name in (synced, f"{synced}-fresh"):
        assert kgt("sync", "corpus", corpus, "-t", name).status == 0
    assert dump_without_tree(database, synced) == dump_without_tree(database, f"{synced}-fresh")
    assert kgt("related", "zinc", "-t", synced).status == 1
    assert kgt("sync", "--replace", "-t", synced).status == 0
    assert dump(database, synced) == dump(database, f"{synced}-fresh")


def test_clustering_the_export_equals_clustering_in_a_sync(kgt, synced, corpus, database):
    kgt("reject", "zinc", "iron", "-t", synced)
    kgt("accept", "zinc", "plum", "-t", synced)
    kgt("sync", "corpus", corpus, "--replace", "-t", synced)
    before = dump(database, synced)
    kgt("sync", "clusters", "--clusters", 20, "-t", synced)
    assert dump(database, synced) != before
    kgt("sync", "clusters", "--clear", "clusters", "-t", synced)
    assert dump(database, synced) == before


def test_only_changed_files_are_analysed(kgt, name, tmp_path):
    for document in documents(count=30):
        (tmp_path / f"{document['id']}.txt").write_text(document["text"])

    def again():
        summary = kgt("sync", "corpus", tmp_path, "-t", name, "--json").rows[0]
        return summary["files_analysed"], summary["lists_written"] > 0

    assert [again(), again()] == [(30, True), (0, False)]
    (tmp_path / "d3.txt").rename(tmp_path / "renamed.txt")
    assert again() == (0, False)
    (tmp_path / "d4.txt").write_text("The zinc and the pear.")
    assert again() == (1, True)


def test_only_changed_lists_are_written(kgt, name, tmp_path, database):
    # Two groups swap a count, so the totals, and with them the third group's values, stay.
    def written(first, second):
        rows = f"a,b,{first}\nc,d,{second}\nx,y,7\ny,z,9\n"
        (tmp_path / "counts.csv").write_text(rows)
        [summary] = kgt("sync", "counts", tmp_path / "counts.csv", "-t", name, "--json").rows
        return summary["lists_written"]

    assert [written(20, 30), written(30, 20)] == [7, 4]


def test_what_the_user_attached_survives_a_sync_and_a_drop(kgt, synced, corpus, database):
    attach = """
        MATCH (zinc:Word {thesaurus: $name, text: 'zinc'})-[:IN_COMMUNITY]->(metals)
        MATCH (:Word {thesaurus: $name, text: 'iron'})-[gone:RELATED_TO {rank: 1}]->()
        MATCH (pear:Word {thesaurus: $name, text: 'pear'})-[stays:RELATED_TO {rank: 1}]->()
        MATCH (ore:Word {thesaurus: $name, text: 'ore'})
        MATCH (steel:Word {thesaurus: $name, text: 'steel'})
        SET zinc.note = $name, metals.note = $name, gone.note = $name, stays.note = $name
        SET ore:Favourite
        CREATE (:Product {id: $name})-[:MADE_OF {note: $name}]->(steel)
        CREATE (pear)-[:RELATED_TO {note: $name}]->(zinc)"""
    query(database, attach, name=synced)
    noted = """CALL () { MATCH (x {note: $name}) RETURN x
        UNION MATCH ()-[x {note: $name}]->() RETURN x
        UNION MATCH (x:Favourite {thesaurus: $name}) RETURN x }
        RETURN elementId(x) AS id ORDER BY id"""
    mine, whole = query(database, noted, name=synced), dump(database, synced)
    assert len(mine) == 7

    write_corpus(corpus, themes=FEWER)
    assert "kept, hidden" in kgt("sync", "corpus", corpus, "-t", synced).err
    assert query(database, noted, name=synced) == mine
    assert kgt("related", "zinc", "-t", synced).status == 1
    assert (
        "zinc"
        not in kgt("export", "csv", "-t", synced).out
        + kgt("communities", "-t", synced, "--json").out
    )

    write_corpus(corpus)
    kgt("sync", "corpus", corpus, "-t", synced)
    assert dump(database, synced) == whole

    assert kgt("drop", synced, "--yes").status == 0
    assert query(database, noted, name=synced) == mine
    assert all(node[1]["retired"] for node in dump(database, synced).values())
    assert synced not in [row["name"] for row in kgt("status", "--json").rows]
    kgt("sync", "corpus", corpus, "-t", synced)
    assert dump(database, synced) == whole


def test_the_users_own_words_are_untouched(kgt, name, corpus, database, themes):
    mine = """CREATE (:Word {thesaurus: $name, text: 'zinc', own: $name})-[:RELATED_TO {rank: 1}]->
        (:Word {thesaurus: $name, text: 'zinc', own: $name}),
        (:Thesaurus {name: $name, own: $name})"""
    query(database, mine, name=name)
    look = "MATCH (n {own: $name}) RETURN labels(n), properties(n), [(n)-[r]-() | properties(r)]"
    before, other = query(database, look, name=name), dump(database, themes)
    assert kgt("sync", "corpus", corpus, "-t", name).status == 0
    assert query(database, look, name=name) == before
    assert kgt("drop", name).status == 1  # it asks first
    assert kgt("drop", name, "--yes").status == 0
    assert (query(database, look, name=name), dump(database, name)) == (before, {})
    assert dump(database, themes) == other


def test_no_replacement_by_accident(kgt, synced, corpus, database, tmp_path):
    before = dump(database, synced)
    (tmp_path / "empty").mkdir()
    other = write_corpus(tmp_path / "other.jsonl", seed=3)
    attempts = [
        (["corpus", tmp_path / "typo"], "no such file"),
        (["corpus", tmp_path / "empty"], "no documents"),
        (["corpus", other], "--replace"),
        (["counts", PAPER], "--replace"),
    ]
    for arguments, cause in attempts:
        result = kgt("sync", *arguments, "-t", synced)
        assert (result.status, cause in result.err) == (1, True)
    for content, cause in [("", "no text"), ('{"text": "oak pine"}', "would remove")]:
        corpus.write_text(content)
        assert cause in kgt("sync", "corpus", corpus, "-t", synced).err
    assert dump(database, synced) == before
    result = kgt("sync", "counts", PAPER, "--replace", "-t", synced)
    assert "8 words" in result.out and "bolt://127.0.0.1" in result.err


def test_a_file_that_fails_never_silently_removes_its_words(kgt, name, tmp_path, database):
    write_corpus(tmp_path / "a.jsonl", themes=FEWER)
    write_corpus(tmp_path / "b.jsonl", count=20, themes={"metal": THEMES["metal"]})
    (tmp_path / "photo.png").write_bytes(b"")
    assert "(1) " + str(tmp_path / "photo.png") in kgt("sync", "corpus", tmp_path, "-t", name).err
    before = dump(database, name)
    (tmp_path / "b.jsonl").write_text("{broken")
    result = kgt("sync", "corpus", tmp_path, "-t", name)
    assert (result.status, "b.jsonl, line 1" in result.err, dump(database, name)) == (
        1,
        True,
        before,
    )
    result = kgt("sync", "corpus", tmp_path, "--skip-unreadable", "-t", name)
    assert (result.status, "b.jsonl, line 1" in result.err) == (0, True)


def test_standard_input(name, corpus, database, themes, tmp_path):
    (tmp_path / "piped").write_bytes(gzip.compress(corpus.read_bytes()))
    with (tmp_path / "piped").open("rb") as piped:
        assert finish(spawn("sync", "corpus", "-", "-t", name, stdin=piped))[0] == 0
    assert dump(database, name) == dump(database, themes)
    other = spawn("sync", "corpus", "-", "-t", name, stdin=subprocess.PIPE)
    assert "--replace" in finish(other, "other text")[2]


def test_part_of_the_graph_can_be_clustered_again(kgt, synced, tmp_path):
    fruit, metal = (
        kgt("community", word, "-t", synced, "--json").rows[0] for word in ("pear", "zinc")
    )
    kgt("sync", "clusters", "--community", fruit["id"], "--clusters", 2, "-t", synced)
    part = kgt("community", "pear", "-t", synced, "--json").rows[0]
    assert (part["level"], part["within"]) == (2, [fruit["label"]])
    assert kgt("community", fruit["id"], "-t", synced, "--json").rows == [fruit]

    (tmp_path / "list.txt").write_text("violin\npianos\n")
    kgt("sync", "clusters", "--words", tmp_path / "list.txt", "--clusters", 1, "-t", synced)
    assert set(kgt("community", "violin", "-t", synced, "--json").rows[0]["words"]) == {
        "violin",
        "piano",
    }
    kgt("sync", "clusters", "--word", "bank", "--clusters", 1, "-t", synced)
    assert {"river", "loan"} < set(
        kgt("community", "bank", "-t", synced, "--json").rows[0]["words"]
    )
    assert kgt("community", "zinc", "-t", synced, "--json").rows == [metal]


def test_one_sync_at_a_time_for_each_thesaurus(kgt, name, corpus, database, themes):
    with lease.writing(database, name):
        result = kgt("sync", "corpus", corpus, "-t", name)
    assert (result.status, "Another kgt" in result.err) == (1, True)
    both = [spawn("sync", "corpus", corpus, "-t", f"{name}-{n}") for n in range(2)]
    assert [finish(process)[0] for process in both] == [0, 0]
    assert dump(database, f"{name}-0") == dump(database, f"{name}-1") == dump(database, themes)


def test_a_lapsed_lease_is_taken_and_its_holder_fenced_off(name, database):
    with lease.writing(database, name) as stalled:
        query(database, "MATCH (l:Kgt {kgt: $kgt}) SET l.until = 0", kgt=f"{name}/lease/")
        with lease.writing(database, name), pytest.raises(RefusedError, match="took over"):
            stalled.write("internal/nodes_update", rows=[])


def test_eight_readers_see_old_lists_or_new_ones(name, tmp_path, monkeypatch):
    monkeypatch.setattr(edges, "BATCH", 20)  # so that long lists take several transactions
    path, words, versions = tmp_path / "c.csv", [f"w{n}" for n in range(60)], []
    for seed in (0, 1):
        sync.counts(write_counts(path, seed, 60, 0.6), sync.Target(name))
        with Thesaurus.open(name) as source:
            versions.append({word: source.related(word, 99) for word in words})
    done = threading.Event()

    def read(start):
        seen = set()
        with Thesaurus.open(name) as source:
            while not done.is_set():
                for word in words[start::8]:
                    seen.add(
                        [version[word] for version in versions].index(source.related(word, 99))
                    )
                    assert word in source.community(word).words
                    time.sleep(0.005)
        return seen

    with ThreadPoolExecutor(8) as pool:
        readers = pool.map(read, range(8))
        try:
            for seed in (0, 1, 0):
                sync.counts(write_counts(path, seed, 60, 0.6), sync.Target(name))
        finally:
            done.set()
        assert set().union(*readers) == {0, 1}


@pytest.mark.slow
def test_a_new_document_moves_few_edges_and_no_write_deadlocks(shared, name, tmp_path, caplog):
    path, texts, graphs = tmp_path / "news.jsonl", shared_texts("en_bbc", 600), []
    for start in (1, 0):
        path.write_text("\n".join(map(json.dumps, texts[start:])))
        sync.corpus([path], target=sync.Target(name))
        with Thesaurus.open(name) as source:
            lists = source.related_many(source.corpus_view().texts, 99)
        graphs.append({(word, item.word) for word, items in lists.items() for item in items})
    assert 0 < len(graphs[0] - graphs[1]) < 0.1 * len(graphs[0])
    assert "Deadlock" not in caplog.text


def test_a_large_job_asks_first(kgt, name, monkeypatch, database):
    monkeypatch.setattr(limits, "EDGE_BUDGET", 10)
    result = kgt("sync", "counts", PAPER, "-t", name)
    assert (result.status, "24 edges" in result.err, dump(database, name)) == (1, True, {})
    assert kgt("sync", "counts", PAPER, "--yes", "-t", name).status == 0


def test_a_dense_list_past_the_limit_is_refused(kgt, name, corpus, tmp_path):
    (tmp_path / "terms.txt").write_text("\n".join(f"w{n}" for n in range(limits.DENSE_WORDS + 1)))
    assert (
        "the limit is 10,000"
        in kgt("sync", "corpus", corpus, "--terms", tmp_path / "terms.txt", "-t", name).err
    )


def test_a_stale_cache_never_answers(kgt, synced, corpus, database):
    query(database, "MATCH (t:Thesaurus {name: $name}) SET t.build = 'elsewhere'", name=synced)
    assert "Run its sync again" in kgt("explain", "zinc", "iron", "-t", synced).err
    kgt("sync", "corpus", corpus, "-t", synced)
    assert kgt("explain", "zinc", "iron", "-t", synced).status == 0


def test_a_newer_format_is_refused_by_name(kgt, synced, corpus, database):
    query(database, "MATCH (t:Thesaurus {name: $name}) SET t.format = 99", name=synced)
    before = dump(database, synced)
    for command in (
        ["related", "zinc"],
        ["sync", "corpus", corpus, "--replace"],
        ["drop", "--yes"],
    ):
        assert f"'{synced}' is in format 99" in kgt(*command, "-t", synced).err
    assert dump(database, synced) == before


def test_the_last_build_explains_during_a_sync_and_after_a_restore(
    kgt, synced, corpus, tmp_path, monkeypatch
):
    write_tree, examples = communities.write_tree, []

    def meanwhile(*arguments, **options):
        with Thesaurus.open(synced) as source:
            examples.append(len(source.explain("pear", "plum").examples))
        write_tree(*arguments, **options)

    write_corpus(corpus, seed=1)
    with monkeypatch.context() as patch:
        patch.setattr(communities, "write_tree", meanwhile)
        sync.corpus([corpus], target=sync.Target(synced))
    kgt("export", "backup", "-o", tmp_path / "b.jsonl", "-t", synced)
    assert kgt("restore", tmp_path / "b.jsonl").status == 0
    examples.append(len(kgt("explain", "pear", "plum", "-t", synced, "--json").rows[0]["examples"]))
    assert examples == [3, 3]


def test_an_empty_file_does_not_make_every_sync_rebuild(name, corpus, tmp_path):
    (tmp_path / "empty.txt").touch()
    first, second = (sync.corpus([tmp_path], target=sync.Target(name)) for _ in range(2))
    assert first.seconds and not second.seconds


def test_a_new_release_of_a_dictionary_makes_the_cache_stale(synced, corpus, monkeypatch):
    monkeypatch.setattr(stage_keys, "version", lambda library: f"{library} 99")
    monkeypatch.setattr(stage_keys, "_fingerprint", stage_keys._fingerprint.__wrapped__)
    assert sync.corpus([corpus], target=sync.Target(synced)).files_analysed == 1


def test_a_large_update_runs_side_by_side_and_equals_a_fresh_build(
    name, database, tmp_path, monkeypatch
):
    """In so small a graph, the transactions do meet and deadlock."""
    monkeypatch.setattr(edges, "LARGE", 0)
    sync.counts(write_counts(tmp_path / "c.csv", 1, words=60), sync.Target(name))
    sync.counts(write_counts(tmp_path / "c.csv", 2, words=55), sync.Target(name))
    sync.counts(tmp_path / "c.csv", sync.Target(f"{name}-fresh"))
    assert dump_without_tree(database, name) == dump_without_tree(database, f"{name}-fresh")
