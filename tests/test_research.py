"""Taxonomies, dependencies, the two applications and the experiments."""

import json
from pathlib import Path

import pytest
from helpers import INPUTS, THEMES, documents, dump, shared_texts, words_of, write_corpus

TREEBANK = """# text = zinc alloy's ore
1\tzinc\tzinc\tNOUN\t_\t_\t2\tcompound\t_\t_
2-3\talloy's\t_\t_\t_\t_\t_\t_\t_\t_
2\talloy\talloy\tNOUN\t_\t_\t4\tnmod:poss\t_\t_
3\t's\t's\tPART\t_\t_\t2\tcase\t_\t_
4\tore\tore\tNOUN\t_\t_\t0\troot\t_\t_
"""


def value(kgt, name, a, b, measure, *options):
    return kgt("similarity", a, b, "--measure", measure, *options, "-t", name, "--json").rows[0][
        "value"
    ]


def tables(result):
    found = {}
    for row in result.rows:
        found.setdefault(row["table"].partition(":")[0], []).append(row)
    return found


@pytest.fixture
def groups(tmp_path):
    rows = (f"{theme},{word}\n" for theme, words in THEMES.items() for word in words.split()[:-1])
    (tmp_path / "groups.csv").write_text("group,word\n" + "".join(rows))
    return tmp_path / "groups.csv"


def test_a_false_friend_is_not_linked(kgt, name):
    kgt("sync", "corpus", INPUTS / "false-friends.txt", "--min-count", 1, "-t", name)
    result = kgt("sync", "taxonomy", INPUTS / "false-friends.ttl", "-t", name)
    assert "4 concepts; 4 words are linked" in result.out + result.err


def test_a_table_as_a_taxonomy(kgt, synced, corpus, tmp_path, database):
    assert (
        "kgt sync taxonomy"
        in kgt("similarity", "zinc", "iron", "--measure", "link", "-t", synced).err
    )
    path = tmp_path / "t.csv"
    path.write_text(
        "child,parent\nzinc,metal\nzinc,nutrient\niron,metal\npear,fruit\nfruit,nutrient\nmetal,matter\n"
    )
    kgt("sync", "taxonomy", path, "-t", synced)
    assert [value(kgt, synced, "zinc", other, "link") for other in ("iron", "pear", "violin")] == [
        2,
        3,
        None,
    ]
    assert value(kgt, synced, "zinc", "iron", "depth") == 2
    assert words_of(kgt("related", "iron", "--by", "link", "-t", synced, "--json")) == [
        "metal",
        "zinc",
    ]

    before = dump(database, synced)
    for themes in ({k: v for k, v in THEMES.items() if k != "fruit"}, THEMES):
        kgt("sync", "corpus", write_corpus(corpus, themes=themes), "-t", synced)
    path.write_text(path.read_text() + "matter,zinc\n")
    assert (
        "cycle" in (message := kgt("sync", "taxonomy", path, "-t", synced).err)
        and "matter → zinc" in message
    )
    assert dump(database, synced) == before
    kgt("drop", synced, "--yes")
    assert dump(database, synced) == {}


@pytest.mark.slow
def test_wordnet(kgt, synced, groups):
    if not Path("/usr/share/wordnet/data.noun").exists():
        pytest.skip("Debian's wordnet-base is not installed")
    assert "117,659 concepts" in kgt("sync", "taxonomy", "wordnet", "-t", synced).err
    assert [value(kgt, synced, "violin", other, "link") for other in ("cello", "piano")] == [2, 3]
    assert value(kgt, synced, "violin", "cello", "depth") > value(
        kgt, synced, "violin", "boat", "depth"
    )
    mean = tables(kgt("evaluate", "thesaurus", groups, "--flat", groups, "-t", synced, "--json"))[
        "Table 13"
    ][-2]
    assert mean["flat"] == 1 and 0 < mean["taxonomy"] < 1


def test_skos(kgt, name, shared, tmp_path):
    pytest.importorskip("rdflib")
    (tmp_path / "c.csv").write_text("Quarks,gluons,9\nquarks,teapots,5\n")
    kgt("sync", "counts", tmp_path / "c.csv", "-t", name)
    assert kgt("sync", "taxonomy", shared / "skos" / "physh.ttl", "-t", name).status == 0
    assert value(kgt, name, "quarks", "gluons", "link") > 0
    assert words_of(
        kgt("cypher", "missing_from_taxonomy", "-p", "word=quarks", "-t", name, "--json")
    ) == ["teapots"]


def test_a_treebank(kgt, synced, tmp_path):
    assert (
        "kgt sync dependencies"
        in kgt("similarity", "zinc", "iron", "--measure", "ck", "-t", synced).err
    )
    (path := tmp_path / "a.conllu").write_text(TREEBANK)
    assert "2 distinct dependencies" in kgt("sync", "dependencies", path, "-t", synced).err
    plain = value(kgt, synced, "zinc", "iron", "cooccur2")
    assert value(kgt, synced, "zinc", "iron", "ck", "--alpha", 1) == pytest.approx(plain)
    assert (
        value(kgt, synced, "zinc", "iron", "ck")
        > plain
        == value(kgt, synced, "zinc", "iron", "cooccur2")
    )
    path.write_text(TREEBANK.replace("\t4\tnmod", "\t_\tnmod"))
    assert "a.conllu, line 4" in kgt("sync", "dependencies", path, "-t", synced).err


def test_real_treebanks(kgt, synced, shared):
    assert kgt("sync", "dependencies", shared / "treebanks", "-t", synced).status == 0
    ck, plain = (value(kgt, synced, "account", "loan", m) for m in ("ck", "cooccur2"))
    assert ck > plain  # "bank account" is in the English treebank


@pytest.mark.parametrize(
    ("model", "text", "words"),
    [
        (
            "en_core_web_sm",
            "The boy drinks cold tea. The girl drinks hot coffee. A man reads a long book.",
            ("tea", "coffee"),
        ),
        (
            "ja_ginza",
            "少年が紅茶を飲んだ。少女が牛乳を飲んだ。先生が新聞を読んだ。",
            ("紅茶", "牛乳"),
        ),
    ],
)
@pytest.mark.slow
def test_real_parsers(kgt, name, tmp_path, model, text, words):
    pytest.importorskip(model)
    (tmp_path / "a.txt").write_text(text, encoding="utf-8")
    kgt("sync", "corpus", tmp_path / "a.txt", "-t", name)
    assert kgt("sync", "dependencies", "-t", name).status == 0
    assert value(kgt, name, *words, "lin-triples") > 0
    assert value(kgt, name, *words, "ck") > value(kgt, name, *words, "cooccur2")


@pytest.mark.parametrize("method", ["default", "paper"])
def test_classify_and_retrieve(kgt, themes, tmp_path, method):
    options = ("--method", method, "-t", themes, "--json")
    truth = {document["id"]: document["category"] for document in documents()}
    names = [part for theme in THEMES for part in ("-c", theme)]
    assert {
        row["document"]: row["category"] for row in kgt("classify", *names, *options).rows
    } == truth
    (tmp_path / "new.csv").write_text("text\nTwo VIOLINS and a flute\nPears\nNothing known\n")
    assert [r["category"] for r in kgt("classify", tmp_path, *names, *options).rows] == [
        "music",
        "fruit",
        None,
    ]
    assert {
        truth[row["document"]] for row in kgt("retrieve", "metal", "-n", 30, *options).rows
    } == {"metal"}
    assert kgt("retrieve", "unicorn", *options).status == 1


@pytest.mark.slow
def test_new_japanese_text_is_read_in_the_corpus_words(kgt, name, shared, tmp_path):
    (tmp_path / "c.jsonl").write_text("\n".join(map(json.dumps, shared_texts("ja_wikinews", 600))))
    kgt("sync", "corpus", tmp_path / "c.jsonl", "-t", name)
    (tmp_path / "new.csv").write_text(
        "text\n震度5の揺れと津波を観測した。\n候補者が投票で当選した。\n", "utf-8"
    )
    rows = kgt(
        "classify", tmp_path / "new.csv", "-c", "選挙", "-c", "地震", "-t", name, "--json"
    ).rows
    assert [row["category"] for row in rows] == ["地震", "選挙"]


def test_a_users_gold(kgt, themes, groups, tmp_path):
    (path := tmp_path / "pairs.csv").write_text(
        "word1;word2;score\nzinc;Iron;9,5\nzinc;pear;2\nzinc;unicorn;1\nloan;bank;9,5\n"
    )
    row = kgt("evaluate", path, "-t", themes, "--json").rows[0]
    assert (row["measure"], row["coverage"]) == ("score", 0.75)
    assert row["spearman"] == pytest.approx(0.9**0.5)  # the right order, with one tie in the gold
    groups.write_text("group,word\na,zinc\na,iron\na,unicorn\nb,pear\nb,plum\n")
    found = tables(kgt("evaluate", "gold", groups, "-n", 9, "-t", themes, "--json"))
    lists = found["Lists of 9"][0]
    assert (lists["coverage"], lists["precision"], lists["recall"]) == pytest.approx(
        (0.8, 4 / 45, 0.6)
    )
    assert found["Communities"][0]["pair F"] == 1


def test_the_first_papers_tables(kgt, themes, groups):
    found = tables(kgt("evaluate", "categories", "-t", themes, "--json"))
    assert [row["set"] for row in found["Table 11"]] == [*"12345", "mean", "deviation"]
    assert found["Table 11"][5]["chi2"] > 0.9 and found["Table 12"][5]["chi2"] > 2.7
    assert len(found["Table 15"]) == 16 and found["Table 17"][-1]["pair F"] > 0.95
    found = tables(kgt("evaluate", "thesaurus", groups, "-t", themes, "--json"))
    assert (
        found["Table 13"][10]["chi2"] == pytest.approx(8 / 9)
        and {"Table 14", "Table 16"} < found.keys()
    )


def test_the_second_papers_curves(kgt, themes, groups):
    for row in kgt("evaluate", "coverage", groups, "-t", themes, "--json").rows:
        assert row["scored"] == row["synonym pairs"] == 180 and row["80%"] < 0.25
    for row in kgt("evaluate", "classification", "-t", themes, "--json").rows:
        assert row["accuracy"] == 1 and row["mean precision"] > 0.95


@pytest.mark.filterwarnings("error:Glyph")
@pytest.mark.parametrize("experiment", ["categories", "timing", "coverage", "classification"])
def test_plots_render_japanese(kgt, corpus, groups, tmp_path, database, experiment):
    pytest.importorskip("matplotlib_fontja")
    kgt("sync", "corpus", corpus, "--replace", "-t", "関連語")
    files = [groups] if experiment == "coverage" else []
    assert (
        kgt("evaluate", experiment, *files, "--plot", tmp_path / "a.png", "-t", "関連語").status
        == 0
    )
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
