"""Decisions on terms, typed relations and communities, by one editor and by two."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import PAPER, THEMES, query, words_of, write_corpus

from kg_thesaurus import Thesaurus, sync
from kg_thesaurus.errors import RefusedError
from kg_thesaurus.graph import communities
from kg_thesaurus.sync import guards


@pytest.fixture
def run(kgt, synced):
    return lambda *arguments: kgt(*arguments, "-t", synced)


def decided(run):
    return {(r["word1"], r["word2"], r["decision"]) for r in run("decisions", "--json").rows}


def related(run, word, *options):
    rows = run("related", word, "-n", 99, *options, "--json").rows
    return {row["word"]: row["decision"] for row in rows}


def test_typed_relations(run):
    run("accept", "zinc", "metal", "--as", "broader", "--author", "ann")
    run("accept", "loan", "savings", "--as", "opposite")
    run("reject", "zinc", "iron", "--as", "synonym")
    assert (
        related(run, "zinc")["metal"] == "broader" and related(run, "metal")["zinc"] == "narrower"
    )
    assert related(run, "zinc")["iron"] is None
    assert "iron" in words_of(run("cypher", "related", "-p", "word=zinc", "--json"))
    assert "saving" not in run("expand", "loan", "-n", 99).out
    row = next(row for row in run("decisions", "--json").rows if row["decision"] == "broader")
    assert (row["word2"], row["by"], row["at"][-6:]) == ("metal", "ann", "+00:00")
    run("accept", "iron", "zinc", "--synonym")
    assert ("zinc", "iron", "not synonym") not in decided(run)
    assert run("accept", "zinc", "iron", "--as", "cousin").status == 2


def test_a_cycle_of_broader_is_refused_by_name(run):
    run("accept", "zinc", "ore", "--as", "broader")
    run("accept", "metal", "ore", "--as", "narrower")
    before = decided(run)
    for attempt in (
        ["accept", "metal", "zinc", "--as", "broader"],
        ["accept", "metal", "zinc", "--synonym"],
    ):
        result = run(*attempt)
        assert (result.status, "→ ore" in result.err, decided(run)) == (1, True, before)


def test_term_decisions_hold_at_once_and_after_a_sync(run, corpus):
    run("accept", "ore", "plum")
    for command in (
        ["add", "upsert"],
        ["remove", "nickel"],
        ["rename", "zinc", "Zn"],
        ["merge", "ore", "steel"],
    ):
        assert run("term", *command).status == 0
    assert run("accept", "upsert", "loan", "--synonym").status == 0
    for seed in (1, 2, 3):
        for by in ("score", "dice"):
            words = related(run, "iron", "--by", by).keys()
            assert "Zn" in words and words.isdisjoint({"zinc", "nickel", "ore"})
        assert related(run, "upsert") == {"loan": "synonym"}
        assert related(run, "ores")["plum"] == "accept" and related(run, "zinc") == related(
            run, "Zn"
        )
        assert run("related", "nickel").status == 1
        skos = run("export", "skos").out
        assert "word-zinc>" in skos and "nickel" not in skos
        assert "nickel" not in words_of(run("cypher", "related", "-p", "word=iron", "--json"))
        write_corpus(corpus, seed=seed)
        assert run("sync").status == 0
    assert "Merge the two" in run("term", "rename", "iron", "coppers").err
    assert [run("undo").status for _ in range(5)] == [0] * 5 and run("sync").status == 0
    assert {"zinc", "nickel", "ore"} < related(run, "iron").keys()
    assert decided(run) == {("ore", "plum", "accept")} and run("related", "upsert").status == 1


def test_every_kind_of_decision_outlives_a_drop(kgt, run, synced, corpus, database):
    run("accept", "pear", "plum")
    run("community", "iron", "--name", "Metals")
    for command in (
        ["add", "upsert"],
        ["remove", "nickel"],
        ["rename", "zinc", "Zn"],
        ["merge", "ore", "steel"],
    ):
        run("term", *command)
    run("sync")

    def state():
        return {row[1:] for row in decided(run)}, related(run, "ores"), related(run, "upsert")

    before = state()
    assert run("drop", "--yes").status == 0 and run("related", "Zn").status == 1
    run("sync", "corpus", corpus)
    assert state() == before
    assert len(before[0]) == 6 and run("community", "Zn", "--json").rows[0]["name"] == "Metals"
    assert "all its decisions" in run("drop", "--forget-decisions").err
    run("drop", "--forget-decisions", "--yes")
    assert query(database, "MATCH (n) WHERE n.kgt STARTS WITH $p RETURN n", p=f"{synced}/") == []


@pytest.mark.parametrize("synced_between", [False, True])
def test_a_merge_can_be_split(run, synced_between):
    run("accept", "ore", "plum")
    run("reject", "ore", "drum")
    run("accept", "steel", "drum")
    run("term", "merge", "alloy", "ore")
    run("sync")
    before = decided(run), run("terms", "-n", 99, "--json").rows
    run("term", "merge", "ore", "steel", "--author", "ann")
    run("accept", "steel", "boat", "--author", "bo")
    if synced_between:
        run("sync")
    assert "kgt term split" in run("undo", "--author", "ann").err
    assert "merged into it: (2) alloy, ore" in run("term", "split", "steel").err
    assert run("term", "split", "ore").status == 0
    assert decided(run) == before[0] | {("steel", "boat", "accept")}
    assert "plum" in related(run, "alloy") and "plum" not in related(run, "steel")
    run("undo")
    assert related(run, "ore") == related(run, "steel")
    run("term", "split", "ore")
    run("sync")
    assert run("terms", "-n", 99, "--json").rows == before[1]


def test_a_command_names_the_word_that_it_acts_on(run):
    run("term", "merge", "ore", "steel")
    assert "'ore' as 'steel'" in run("term", "add", "ore").err
    assert "'ore' as 'steel'" in run("term", "remove", "ore").err
    assert "Taken as" not in run("term", "remove", "zinc").err


def test_a_removed_word_is_not_taken_for_one_in_another_case(kgt, name, tmp_path):
    def run(*arguments):
        return kgt(*arguments, "-t", name)

    text = "The NULL is a pointer. A null is a value. We test the null and set the NULL here. "
    (tmp_path / "a.txt").write_text(text * 2 + "Each null is like a NULL in the table.")
    run("sync", "corpus", tmp_path / "a.txt", "--min-count", 1)
    assert {"NULL", "null"} <= set(words_of(run("terms", "--json")))
    run("term", "remove", "NULL")
    assert "has been removed" in run("term", "remove", "NULL").err
    run("term", "add", "NULL")
    assert decided(run) == {("NULL", None, "add")}
    assert {"NULL", "null"} <= set(words_of(run("terms", "--json")))


def test_a_plain_accept_leaves_a_relation_as_it_is(run, tmp_path):
    run("accept", "zinc", "iron", "--synonym")
    (tmp_path / "pairs.csv").write_text("word1,word2\niron,zinc\n")
    for words in (["iron", "zinc"], ["--file", tmp_path / "pairs.csv"]):
        assert run("accept", *words, "--json").rows[0]["changed"] == 0
    assert "zinc => zinc, iron" in run("export", "solr").out
    run("accept", "zinc", "iron", "--as", "related")
    assert decided(run) == {("zinc", "iron", "accept")}


def test_a_sheets_unknown_relation_is_named(run, tmp_path):
    sheet = "word1,word2,decision,relation\npear,plum,accept,\nzinc,metal,accept,{}\n"
    (tmp_path / "r.csv").write_text(sheet.format("broader."))
    assert "line 3 has the relation 'broader.'" in run("review", tmp_path / "r.csv").err
    assert decided(run) == set()
    (tmp_path / "r.csv").write_text(sheet.format("上位語"), "utf-8")
    run("review", tmp_path / "r.csv")
    assert ("zinc", "metal", "broader") in decided(run)


def test_labels_of_communities_follow_edits_at_once(run):
    before = run("communities", "--json").rows
    first, second, third = before[0]["label"].split(", ")
    run("term", "remove", first)
    run("term", "rename", second, "renamed")
    now = run("community", before[0]["id"], "--json").rows[0]
    assert now["label"].startswith(f"renamed, {third}, ") and now["size"] == before[0]["size"] - 1
    assert first not in run("communities").out + run("export", "skos").out
    run("undo")
    run("undo")
    assert run("communities", "--json").rows == before


def test_undoing_an_import_leaves_no_nodes(run, synced, database, tmp_path):
    count = "MATCH (n:Kgt) WHERE n.kgt STARTS WITH $prefix RETURN count(n)"
    before = query(database, count, prefix=f"{synced}/")
    (tmp_path / "s.txt").write_text(
        "".join(f"left{n}, right{n}\n" for n in range(200)) + "zinc, Zn"
    )
    run("import", tmp_path / "s.txt")
    run("community", "zinc", "--name", "Metals")
    assert run("undo").status == run("undo").status == 0
    assert query(database, count, prefix=f"{synced}/") == before


def test_term_decisions_on_counts(kgt, name):
    kgt("sync", "counts", PAPER, "-t", name)
    kgt("term", "rename", "Sharp", "シャープ", "-t", name)
    kgt("term", "merge", "Aquos", "テレビ", "-t", name)
    assert kgt("sync", "-t", name, "--json").rows[0]["words"] == 7
    assert words_of(kgt("related", "Sharp", "-t", name, "--json"))[0] == "テレビ"


def test_a_name_follows_its_community(run, corpus):
    assert run("community", "zinc", "--name", "Metals").status == 0
    old = run("community", "zinc", "--json").rows[0]
    write_corpus(corpus, themes={**THEMES, "metal": THEMES["metal"] + " tin bronze"})
    run("sync", "--replace")
    new = run("community", "tin", "--json").rows[0]
    assert new["id"] != old["id"] and new["name"] == old["name"] == "Metals"
    assert '"Metals"' in run("export", "skos").out and "Metals" in run("communities").out
    run("undo")
    assert run("community", "tin", "--json").rows[0]["name"] is None


def test_notes_survive_a_cleared_decision(run, synced, database):
    run("accept", "zinc", "iron")
    edge = "MATCH ({thesaurus: $name})-[d:ACCEPTED]->() "
    query(database, edge + "SET d.seen = date('2020-01-02')", name=synced)
    run("undo", "zinc", "iron")
    run("undo")
    assert query(database, edge + "RETURN d.seen.year", name=synced) == [[2020]]


def test_two_editors(synced):
    with Thesaurus.open(synced, author="ann") as ann, Thesaurus.open(synced, author="bo") as bo:
        fruit = THEMES["fruit"].split()
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(lambda editor: [editor.accept("zinc", w) for w in fruit], (ann, bo)))
        assert len(ann.decisions()) == len(fruit)
        ann.accept("loan", "drum")
        bo.accept("boat", "drum")
        ann.undo()
        assert {d.word1 for d in ann.decisions()} == {"zinc", "boat"}
        ann.reject("boat", "drum")
        with pytest.raises(RefusedError, match="ann changed the same words"):
            bo.undo()


def test_decisions_made_during_a_sync_hold(synced, corpus, monkeypatch):
    """One comes just before the writes, on a word that is leaving. One waits for their end."""
    write_corpus(corpus, themes={k: words for k, words in THEMES.items() if k != "metal"})
    check, write_tree = guards.check_edges, communities.write_tree
    with Thesaurus.open(synced) as source, ThreadPoolExecutor(1) as pool:
        waiting = []

        def meanwhile(*arguments, **options):
            waiting.append(pool.submit(source.rename_term, "pear", "nashi"))
            write_tree(*arguments, **options)

        monkeypatch.setattr(
            guards, "check_edges", lambda *a: check(*a) or source.accept("zinc", "plum")
        )
        monkeypatch.setattr(communities, "write_tree", meanwhile)
        summary = sync.again(sync.Target(synced))
        assert "iron" in summary.gone and "zinc" not in summary.gone and waiting[0].result() == 1
        assert source.related("plum")[0].word == "zinc" and source.resolve("pears") == ["nashi"]


def test_importing_solr_synonyms(run, tmp_path):
    rules = "# mine\nzinc, Zn, zincs\n\nsalt\\, coarse => ore\nloan => loan, debt\npear, plum\n"
    (tmp_path / "synonyms.txt").write_text(rules)
    run("reject", "pear", "plum")
    assert "plum / pear (reject)" in run("import", tmp_path / "synonyms.txt").err
    assert {row for row in decided(run) if row[2] != "add"} == {
        ("Zn", "zinc", "synonym"),
        ("salt, coarse", "ore", "map"),
        ("loan", "debt", "map"),
        ("pear", "plum", "reject"),
    }
    run("undo")
    assert decided(run) == {("pear", "plum", "reject")}


def test_importing_skos(run, tmp_path):
    pytest.importorskip("rdflib")
    (tmp_path / "t.ttl").write_text("""@prefix s: <http://www.w3.org/2004/02/skos/core#> .
        <a> s:prefLabel "Zink"@de, "zinc"@en ; s:altLabel "spelter"@en ; s:related <c> .
        <b> s:prefLabel "base metal"@en ; s:narrower <a> . <c> a s:Concept ; s:prefLabel "ore" .""")
    assert run("import", tmp_path / "t.ttl").status == 0
    assert {row for row in decided(run) if row[2] != "add"} == {
        ("zinc", "base metal", "broader"),
        ("spelter", "zinc", "synonym"),
        ("zinc", "ore", "accept"),
    }
