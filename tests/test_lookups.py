import math
import random
import subprocess
import sys

import pytest
from helpers import THEMES, words_of

from kg_thesaurus import Thesaurus, UnknownWordError, sync

MONEY, RIVER, METAL = (set(THEMES[theme].split()) for theme in ("money", "river", "metal"))


@pytest.mark.parametrize("by", ["score", "chi2", "similarity", "cosine", "cooccur2", "pmi"])
def test_related(kgt, themes, by):
    rows = kgt("related", "zinc", "-n", 7, "--by", by, "-t", themes, "--json").rows
    assert len(rows) == 7 and {row["word"] for row in rows} < METAL
    values = [row.get(by, row["score"]) for row in rows]
    assert values == sorted(values, reverse=True)
    assert {"word", "score", "chi2", "count", "similarity"} <= rows[0].keys()


def test_an_edge_holds_what_similarity_and_explain_give(kgt, themes):
    edge = kgt("related", "zinc", "-t", themes, "--json").rows[0]
    values = kgt("similarity", edge["word"], "zinc", "-t", themes, "--json").rows
    assert {v["measure"]: v["value"] for v in values} == pytest.approx(
        {measure: edge[measure] for measure in ("score", "similarity", "chi2")}, rel=1e-5
    )
    why = kgt("explain", "zinc", edge["word"], "-t", themes, "--json").rows[0]
    assert why["count"] == edge["count"] and why["contexts"]
    assert why["chi2"] == pytest.approx((why["count"] - why["expected"]) ** 2 / why["expected"])
    assert len(why["examples"]) == 3
    for example in why["examples"]:
        assert "zinc" in example["sentence"] and edge["word"] in example["sentence"]
        assert example["file"].endswith("corpus.jsonl")
    assert "Expected by chance" in kgt("explain", "zinc", "pear", "-t", themes).out


def test_an_unknown_word_gets_near_spellings(kgt, themes):
    result = kgt("related", "violen", "-t", themes, "--json")
    assert (result.status, result.out, "Did you mean: violin" in result.err) == (1, "", True)
    with Thesaurus.open(themes) as source, pytest.raises(UnknownWordError) as raised:
        source.community("coper")
    assert raised.value.suggestions[0] == "copper"


def test_misuse(kgt, themes):
    for options in (["-n", 0], ["--by", "luck"], ["--colour"]):
        assert kgt("related", "zinc", *options, "-t", themes).status == 2
    assert "themes" in kgt("related", "zinc", "-t", "absent").err


def test_many_words_at_once(themes):
    with Thesaurus.open(themes) as source:
        lists = source.related_many(["zinc", "Pears", "unicorn"], 3)
        assert lists == {"zinc": source.related("zinc", 3), "Pears": source.related("pear", 3)}


def test_senses(kgt, themes):
    senses = [set(row["words"]) for row in kgt("senses", "bank", "-t", themes, "--json").rows]
    assert len(senses) == 2 and {s <= MONEY for s in senses} == {s <= RIVER for s in senses} == {
        True,
        False,
    }
    assert set(words_of(kgt("related", "bank", "--sense", 2, "-t", themes, "--json"))) == senses[1]
    assert len(kgt("senses", "violin", "-t", themes, "--json").rows) == 1


def test_communities(kgt, themes):
    tree = kgt("communities", "-t", themes, "--json").rows
    assert {frozenset(c["words"]) - {"bank"} for c in tree} == {
        frozenset(words.split()) - {"bank"} for words in THEMES.values()
    }
    metals = kgt("community", "ZINC", "-t", themes, "--json").rows[0]
    assert set(metals["label"].split(", ")) < set(metals["words"]) == METAL


def test_path(kgt, themes):
    assert words_of(kgt("path", "loan", "canal", "-t", themes, "--json")) == [
        "loan",
        "bank",
        "canal",
    ]
    assert kgt("path", "loan", "zinc", "-t", themes).status == 1


def test_a_strong_detour_beats_a_weak_edge(kgt, name, tmp_path):
    (tmp_path / "c.csv").write_text("a,b,900\nb,c,900\na,c,3\nx,y,9000000\n")
    kgt("sync", "counts", tmp_path / "c.csv", "-t", name)
    assert words_of(kgt("path", "a", "c", "-t", name, "--json")) == ["a", "b", "c"]


def test_cypher_is_read_only_unless_asked(kgt, themes):
    assert "--write" in kgt("cypher", "CREATE (:Scratch)").err
    made = kgt(
        "cypher",
        "CREATE (n:Scratch {a: $a, b: $b}) RETURN n",
        "-p",
        "a=7",
        "-p",
        "b=007",
        "--write",
        "--json",
    )
    assert made.rows == [{"n": {"a": 7, "b": "007"}}]
    assert kgt("cypher", "MATCH (").status == 1
    assert kgt("cypher", "RETURN '[bold]x[/]\\u001b[31m' AS text").out == "text\n[bold]x[/]\n"


@pytest.mark.parametrize(
    "command", [["--help"], ["related", "Zinc"], ["related", "pears"], ["communities"]]
)
def test_lookups_load_nothing_heavy(themes, command):
    choice = [] if command == ["--help"] else ["-t", themes]
    traced = [sys.executable, "-X", "importtime", "-m", "kg_thesaurus", *command, *choice]
    result = subprocess.run(traced, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    heavy = {"numba", "scipy", "sudachipy"} | ({"simplemma"} if "pears" not in command else set())
    assert "typer" in loaded and not loaded & heavy


@pytest.mark.parametrize("shortcuts", [0, 3, 12])
def test_the_chain_is_the_strongest_within_its_steps(name, database, tmp_path, shortcuts):
    rng = random.Random(shortcuts)
    pairs = {(i, i + 1): rng.randint(500, 900) for i in range(29)}
    pairs |= {
        tuple(sorted(rng.sample(range(30), 2))): rng.randint(30, 300) for _ in range(shortcuts)
    }
    rows = "".join(f"w{a},w{b},{count}\n" for (a, b), count in pairs.items())
    (tmp_path / "counts.csv").write_text(rows + "x,y,90000\n")
    sync.counts(tmp_path / "counts.csv", sync.Target(name))
    with Thesaurus.open(name) as source:
        lists, best = source.related_many([f"w{i}" for i in range(30)], 99), {"w0": 1}
        for _ in range(12):
            best = {
                word: max(best.get(word, 0), *(best.get(r.word, 0) * r.score for r in own))
                for word, own in lists.items()
            }
        for word in list(lists)[1:]:
            steps = source.path("w0", word)
            strength = math.prod(step.score for step in steps[1:]) if steps else 0
            assert strength == pytest.approx(best[word], abs=0)
            assert not steps or (steps[0].word, steps[-1].word) == ("w0", word)
        assert source.path("w0", "x") == []


def test_any_measure_keeps_to_a_sense(kgt, themes):
    for sense in kgt("senses", "bank", "-t", themes, "--json").rows:
        options = ("--by", "pmi", "--sense", sense["sense"], "-t", themes, "--json")
        words = words_of(kgt("related", "bank", *options))
        assert words and set(words) <= set(sense["words"])
