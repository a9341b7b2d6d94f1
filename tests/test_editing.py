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
        assert "word-zinc>" in skos and "nickel>" not in skos
        assert "nickel" not in words_of(run("cypher", "related", "-p", "word=iron", "--json"))
        write_corpus(corpus, seed=seed)
        assert run("sync").status == 0
    assert "Merge the two" in run("term", "rename", "iron", "coppers").err
    assert [run("undo").status for _ in range(5)] == [0] * 5 and run("sync").status == 0
    assert {"zinc", "nickel", "ore"} < related(run, "iron").keys()
    assert decided(run) == {("ore", "plum", "accept")} and run("related", "upsert").status == 1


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
        ("salt, coarse", "ore", "synonym"),
        ("loan", "debt", "accept"),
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
