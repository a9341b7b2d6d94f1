"""The first paper's example, read back from Neo4j."""

import itertools

import pytest
from helpers import PAPER, ROOT, query, words_of

TABLE_5 = {
    ("プリンタ", "印刷"): 416649,
    ("プリンタ", "インターレーザー"): 275.5,
    ("プリンタ", "インク"): 2579092,
    ("プリンタ", "液晶"): 113.8,
    ("印刷", "インターレーザー"): 9.925,
    ("印刷", "インク"): 801848,
    ("印刷", "テレビ"): 1840173,
    ("インターレーザー", "インク"): 5.548,
    ("インク", "テレビ"): 3846,
    ("液晶", "テレビ"): 6858012,
    ("液晶", "Sharp"): 1317796,
    ("Aquos", "Sharp"): 7449430,
}
PRINTING = frozenset({"プリンタ", "印刷", "インターレーザー", "インク"})


def groups(kgt, name):
    return {frozenset(row["words"]) for row in kgt("communities", "-t", name, "--json").rows}


def counted(kgt, name, tmp_path, rows, *options):
    (tmp_path / "c.csv").write_text("word1,word2,count\n" + "\n".join(rows))
    return kgt("sync", "counts", tmp_path / "c.csv", "-t", name, "--replace", "--json", *options)


@pytest.mark.parametrize("file", [PAPER, ROOT / "examples" / "hit-matrix.csv"])
def test_table_5_and_the_two_groups(kgt, name, database, file):
    summary = kgt("sync", "counts", file, "--plain", "-t", name, "--json").rows[0]
    edges = "MATCH (a:Word {thesaurus: $name})-[r:RELATED_TO]->(b) RETURN a.text, b.text, r.chi2"
    stored = {(a, b): chi2 for a, b, chi2 in query(database, edges, name=name)}
    both_ways = TABLE_5 | {(b, a): chi2 for (a, b), chi2 in TABLE_5.items()}
    assert stored == pytest.approx(both_ways, rel=5e-4)
    assert groups(kgt, name) == {PRINTING, frozenset({"液晶", "テレビ", "Aquos", "Sharp"})}
    assert summary["modularity"] == 0.21875


def test_weighted_by_chi2_the_second_group_splits(kgt, name):
    kgt("sync", "counts", PAPER, "-t", name)
    summary = kgt("sync", "clusters", "--weight", "chi2", "-t", name, "--json").rows[0]
    assert groups(kgt, name) == {
        PRINTING,
        frozenset({"液晶", "テレビ"}),
        frozenset({"Aquos", "Sharp"}),
    }
    assert summary["modularity"] == pytest.approx(0.49926, abs=1e-5)
    assert kgt("sync", "clusters", "--weight", "mass", "-t", name).status == 2
    for options in (["--clusters", 2], ["--clusters", 2, "--linkage", "average", "--density", 0.3]):
        assert kgt("sync", "clusters", *options, "-t", name, "--json").rows[0]["communities"] == 2


def test_a_sync_can_rank_by_another_measure(kgt, name):
    assert "--documents" in kgt("sync", "counts", PAPER, "--measure", "pmi", "-t", name).err
    kgt("sync", "counts", PAPER, "--measure", "pmi", "--documents", 2.43e10, "-t", name)
    by_pmi = kgt("related", "液晶", "--by", "pmi", "-t", name, "--json")
    assert by_pmi.rows[0]["score"] == pytest.approx(5.663, abs=0.003)
    assert words_of(by_pmi) == words_of(kgt("related", "液晶", "-t", name, "--json"))


def test_a_pair_seen_less_than_expected_has_no_edge(kgt, name, tmp_path):
    counted(kgt, name, tmp_path, ["a,b,9000", "c,d,9000", "a,c,1"])
    assert words_of(kgt("related", "a", "-t", name, "--json")) == ["b"]


def test_two_words_seen_once_do_not_outrank_real_evidence(kgt, name, tmp_path):
    counted(kgt, name, tmp_path, ["x,y,1", "a,b,50", "a,c,30", "b,d,20", "c,d,40", "a,d,5"])
    once, real = (kgt("related", word, "-t", name, "--json").rows[0] for word in "xa")
    assert once["chi2"] > real["chi2"] and once["score"] < real["score"]


def test_no_edges_gives_single_words_and_a_message(kgt, name, tmp_path):
    result = counted(kgt, name, tmp_path, ["a,b,0"])
    assert "No edge joins these words" in result.err
    assert groups(kgt, name) == {frozenset("a"), frozenset("b")}


def test_the_order_of_rows_changes_nothing(kgt, name, tmp_path):
    found = set()
    for rows in itertools.permutations(["a,b,5", "b,c,5", "c,d,5", "d,e,5"]):
        assert counted(kgt, name, tmp_path, rows, "--plain").status == 0
        found.add(frozenset(groups(kgt, name)))
    assert len(found) == 1
