"""Finding, ranking and seeing a field's terms."""

import json
import random

import networkx as nx
import pytest
from helpers import documents, words_of

from kg_thesaurus import Thesaurus, sync

WHO = ("The doctor", "A nurse", "Dr Quillby", "Our team", "Susan Zorrow", "The clinic")
DOES = ("measured", "checked", "discussed", "recorded", "explained")
WHAT = {
    "2019": ("the systolic blood pressure", "a high blood pressure", "the blood pressure"),
    "2020": ("the point-in-time recovery", "a point in time recovery", "some materialized views"),
}


@pytest.fixture(scope="module")
def field(database, tmp_path_factory):
    chance, path = random.Random(0), tmp_path_factory.mktemp("field") / "c.jsonl"
    rows = list(documents(count=60))
    for year, things in WHAT.items():
        for who in WHO:
            for does in DOES:
                text = f"{who} {does} {chance.choice(things)}."
                rows.append({"text": text, "year": int(year), "tags": ["made", year]})
    path.write_text("\n".join(map(json.dumps, rows)))
    sync.corpus(path, target=sync.Target("field"))
    return "field"


@pytest.fixture
def run(kgt, field):
    return lambda *arguments: kgt(*arguments, "-t", field)


def test_a_term_is_counted_inside_longer_ones(run):
    terms = {row["word"]: row for row in run("terms", "-n", 999, "--json").rows}
    assert [terms["blood pressure"][k] for k in ("count", "documents", "pos")] == [30, 30, "noun"]
    assert terms["pressure"]["count"] == 30 > terms["systolic blood pressure"]["count"]
    assert "systolic blood" not in terms and "materialized views" in terms
    assert (terms["measured"]["pos"], terms["systolic"]["pos"]) == ("verb", "adjective")


def test_terms_lead_and_people_rank_low(run):
    ranked = words_of(run("terms", "-n", 999, "--json"))
    assert ranked.index("blood pressure") < min(
        map(ranked.index, ("Susan Zorrow", "Quillby", "team"))
    )
    assert words_of(run("cypher", "terms", "--json")) == ranked[:20]
    assert {row["pos"] for row in run("terms", "--pos", "adj,verb", "--json").rows} == {
        "adjective",
        "verb",
    }
    assert run("terms", "--pos", "ad").status == 2


def test_hyphens_and_spaces_are_one_term(run):
    found = [
        run("concordance", f"point{c}in{c}time recovery", "-n", 99, "--json").rows for c in " -"
    ]
    assert found[0] == found[1]
    assert {row["word"] for row in found[0]} == {"point-in-time recovery", "point in time recovery"}


def test_concordance(run):
    rows = run("concordance", "blood pressures", "-n", 99, "--json").rows
    assert len(rows) == 30 and any(row["left"].endswith("systolic ") for row in rows)
    assert {(row["word"], row["right"]) for row in rows} == {("blood pressure", ".")}
    assert run("concordance", "blood pressure", "--where", "year=2020", "--json").rows == []
    assert "[zinc]" in run("concordance", "zinc").out


def test_views_of_some_documents(run):
    rows = run("terms", "--compare", "Year", "-n", 3, "--json").rows
    assert ("2019", "blood pressure") in {(row["group"], row["word"]) for row in rows}
    assert {row["group"] for row in rows if "recovery" in row["word"]} == {"2020"}
    metals = words_of(run("terms", "--where", "category=METAL", "--json"))
    assert "zinc" in metals and len(metals) == 10
    both = run("terms", "--where", "tags=2019", "--where", "tags=2020", "-n", 99, "--json")
    assert {"blood pressure", "recovery"} < set(words_of(both))
    assert "They have: file, folder" in run("terms", "--compare", "colour").err
    assert "Values: (2) 2019, 2020" in run("terms", "--where", "year=1").err


def test_a_tables_other_columns_are_fields(kgt, name, tmp_path):
    (tmp_path / "t.csv").write_text("Year;text\n1;The zinc and ore.\n2;A pear and a plum.\n")
    kgt("sync", "corpus", tmp_path / "t.csv", "-t", name)
    assert set(words_of(kgt("terms", "--where", "year=2", "-t", name, "--json"))) == {
        "pear",
        "plum",
    }


def test_annotate(run, field, tmp_path):
    text = "😀 Systolic  Blood\r\npressures, and ＺＩＮＣ in a unicorn"
    (tmp_path / "t.txt").write_bytes(text.encode())
    for source in (text, tmp_path / "t.txt"):
        rows = run("annotate", source, "--json").rows
        assert [row["word"] for row in rows] == ["systolic blood pressure", "zinc"]
        assert [text[r["start"] : r["end"]] for r in rows] == [
            "Systolic  Blood\r\npressures",
            "ＺＩＮＣ",
        ]
    with Thesaurus.open(field) as source:
        assert {"blood pressure", "blood"} < {a.word for a in source.annotate(text, nested=True)}
    assert run("annotate", "absent.txt").status == 1


def test_japanese_terms_are_whole(kgt, name, tmp_path):
    places = ("大学", "企業", "政府", "病院")
    lines = [
        f"{p}は{n}月下旬に量子暗号通信を{v}。"
        for n, p in enumerate(places, 1)
        for v in ("試した", "学ぶ", "選ぶ")
    ]
    (tmp_path / "t.txt").write_text("\n".join(lines), encoding="utf-8")
    kgt("sync", "corpus", tmp_path / "t.txt", "-t", name)
    ranked = words_of(kgt("terms", "-t", name, "--json"))
    assert "量子暗号通信" in ranked and not {"月下旬", "量子暗号"} & set(ranked)
    rows = kgt("annotate", "量子暗号通信を学んだ。", "-t", name, "--json").rows
    assert [(r["word"], r["start"]) for r in rows] == [("量子暗号通信", 0), ("学ぶ", 7)]


def test_exports_are_cut_to_the_best_terms(run, tmp_path):
    best = set(words_of(run("terms", "-n", 12, "--pos", "noun", "--json")))
    run("export", "graphml", "--top", 12, "--pos", "noun", "-o", tmp_path / "g")
    assert set(nx.read_graphml(tmp_path / "g")) == best
    skos = run("export", "skos", "--top", 12).out  # with their broader concepts
    assert 12 <= skos.count("a skos:Concept ") <= 12 + skos.count("skos:narrower ")
    assert run("export", "backup", "--top", 12).status == 2


def test_a_real_fields_main_terms_lead(kgt, name, shared):
    kgt("sync", "corpus", shared / "retrieval" / "en_cranfield" / "docs.jsonl.gz", "-t", name)
    best = set(words_of(kgt("terms", "-n", 60, "-t", name, "--json")))
    assert {"boundary layer", "mach number", "heat transfer", "shock wave"} < best
