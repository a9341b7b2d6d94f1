"""Lookups and exports say what the text and the editors say, in whatever way they are asked."""

import re
from itertools import combinations

import pytest
import requests

from kg_thesaurus import Thesaurus, sync
from kg_thesaurus.relations.quotations import with_quotation

SECRETS = ("ann@example.org", "AKIAIOSFODNN7EXAMPLE", "4111 1111 1111 1111", "10.1.2.3", "hunter")
TEXTS = (
    "The color of the brush is red. A color fills the layer. We will pick a color.",
    "Each layer has a color. The layer mask hides the layer. A brush paints the layer mask.",
    "The colour of the sky is blue. The sky has a cloud. As well as that, the brush is soft.",
    "A gradient blends one color into the next. The gradient fills the layer mask.",
    "The result is NaN (not-a-number). A NaN is no number. Test for not-a-number, or any number.",
    "A lone quokka paints with a brush.",
    f"Mail {SECRETS[0]} the hunter key {SECRETS[1]} for the alpha channel mask (ACM) and pay with "
    f"{SECRETS[2]} at {SECRETS[3]}.",
    f"We sell tools such as {SECRETS[1]}, {SECRETS[2]}, the brush and the gradient. Tools matter.",
    "A background is plain. The background is no back-ground, and the background stays.",
)


@pytest.fixture
def run(kgt, name, tmp_path):
    (path := tmp_path / "texts.txt").write_text("\n".join(TEXTS))
    assert (
        kgt("sync", "corpus", path, "--format", "lines", "--min-count", 2, "-t", name).status == 0
    )
    return lambda *arguments: kgt(*arguments, "-t", name)


def rules(run, *options):
    lines = [line for line in run("export", "solr", *options).out.splitlines() if line[0] != "#"]
    return {left: right.split(", ") for left, right in (line.split(" => ") for line in lines)}


def test_no_secret_is_stored_or_exported(run):
    [row] = run("relations", "ACM", "--as", "abbreviation", "--json").rows
    assert row["reason"] == "defined once: “alpha channel mask (ACM)”"
    everything = "".join(
        run("export", kind).out for kind in ("backup", "review", "skos", "graphml")
    )
    assert [secret for secret in SECRETS if secret in everything] == []


@pytest.mark.parametrize(
    ("sentence", "quoted"),
    [
        ("Pay 4111-1111 for Metals such as zinc, or call.", "Metals such as zinc"),
        ("A metal (see a@b.org, 555 0100, http://x.y/z?k=1) is zinc.", "metal (see … is zinc"),
        (f"The metals, {SECRETS[1]} and zinc.", "metals, … and zinc"),
        ("口座は1234567。亜鉛(電話03-1234-5678)などの金属を売る。", "亜鉛(電話…などの金属"),
        ("Ask zinc@metal.org about it.", None),
    ],
)
def test_a_quotation_has_only_the_evidence(sentence, quoted):
    reason = with_quotation("why", sentence, ["zinc", "亜鉛"], ["metal", "金属"])
    assert reason == (f"why: “{quoted}”" if quoted else "why")


def test_no_rule_changes_a_terms_meaning(run):
    run("term", "add", "hepatitis A virus", "HAV", "in-house layer mask", "own mask")
    run("accept", "HAV", "hepatitis A virus", "--as", "abbreviation")
    run("accept", "own mask", "in-house layer mask", "--synonym")
    run("term", "add", "house layer mask")
    assert "NaN" in run("relations", "not-a-number", "--sure").out
    assert {"NaN", "HAV", "own mask", "not-a-number"}.isdisjoint(rules(run))
    assert re.search("cannot take.*not-a-number", run("export", "solr").err)


@pytest.mark.parametrize("synced", [False, True])
def test_an_old_name_and_a_new_one_find_each_other(run, synced):
    run("accept", "sky", "gradient", "--synonym")
    run("term", "merge", "sky", "gradient")
    run("term", "rename", "brush", "paintbrush")
    if synced:
        run("sync")
    found = rules(run)
    for old, new in (("sky", "gradient"), ("brush", "paintbrush"), ("colour", "color")):
        assert (found[old], found[new]) == ([old, new], [new, old])
        assert f'"{old}"' in run("expand", new, "--format", "lucene").out
        assert f'"{new}"' in run("expand", old, "--format", "lucene").out
    assert found["brushes"] == ["brushes", "paintbrush"]
    assert found["back-ground"] == ["back-ground", "background"] and "background" not in found


def test_top_counts_concepts_and_keeps_their_labels_and_ancestors(run):
    best = run("terms", "-n", 1, "--json").rows[0]["word"]
    run("term", "add", "other name", "parent", "grandparent")
    run("accept", "other name", best, "--synonym")
    run("accept", best, "parent", "--as", "broader")
    run("accept", "parent", "grandparent", "--as", "broader")
    skos = run("export", "skos", "--top", 1).out
    assert {best, "parent", "grandparent"} <= set(re.findall('prefLabel "(.*?)"', skos))
    assert 'altLabel "other name"' in skos and "word-gradient" not in skos
    assert rules(run, "--top", 1)["other name"] == ["other name", best]


def test_retrieve_finds_either_spelling_and_any_word(run):
    def found(query):
        return [row["document"] for row in run("retrieve", query, "--json").rows]

    assert found("colour") == found("color") and {"1", "2", "3", "4"} <= set(found("color"))
    assert found("color")[0] == "1"
    assert found("quokka")[0] == "6" and run("related", "quokka").status == 1
    run("term", "add", "lone quokka", "absent")
    assert found("lone quokka")[0] == "6" and found("absent") == []
    assert found("gradeint") == found("gradient") != []
    assert "Did you mean: gradient" in run("retrieve", "grdnt").err


def test_quotes_are_among_those_counted_or_say_that_they_are_not(run, name):
    with Thesaurus.open(name) as source:
        for pair in combinations(("layer", "layer mask", "brush", "sky", "color"), 2):
            why = source.explain(*pair, examples=9)
            assert sum(example.together for example in why.examples) == why.count
    assert "Each by itself" in run("explain", "sky", "layer mask").out
    assert "Together" in run("explain", "brush", "layer mask").out


def test_concordance_finds_any_phrase(run):
    def found(phrase):
        return [row["word"] for row in run("concordance", phrase, "--json").rows]

    assert found("as well as") == ["As well as"] and found("will") == ["will"]
    assert found("fills the layer") == ["fills the layer"] * 2 and found("quokka") == ["quokka"]
    assert len(found("the")) == 13 and "colour" in found("Color")
    assert run("concordance", "he laye").status == 1


def test_japanese(kgt, name, serve):
    texts = ["彼と結婚したい。結婚は大変だ。", "結婚の話をした。映画を見たい。映画はDVDで見る。"]
    sync.corpus(texts, sync.CorpusOptions(sync.WordSettings(min_count=1)), sync.Target(name))
    with Thesaurus.open(name) as source:
        assert [line.word for line in source.concordance("結婚したい")] == ["結婚したい"]
        assert len(source.concordance("結婚")) == 3 and len(source.concordance("を")) == 2
        assert source.header.language == "ja" and source.resolve("DVDs") == ["DVD"]
    assert "Did you mean: 結婚" in kgt("concordance", "結婚しない", "-t", name).err
    listed = requests.get(f"{serve}/api").json()["thesauri"]
    assert [own["language"] for own in listed if own["name"] == name] == ["ja"]
