"""Broader terms: patterns, heads, and the suggestions made of them."""

from pathlib import Path

import finder_inputs
import pytest

from kg_thesaurus.relations.broader import finder as broader
from kg_thesaurus.relations.broader import heads as broader_heads
from kg_thesaurus.relations.broader import hearst, structure
from kg_thesaurus.relations.inputs import RelationInputs


@pytest.fixture
def inputs(tmp_path: Path, monkeypatch: pytest.MonkeyPatch):
    monkeypatch.setattr(finder_inputs, "FOLDER", tmp_path / "finder-inputs")

    def make(text: str) -> RelationInputs:
        (tmp_path / "text.md").write_text(text, encoding="utf-8")
        return finder_inputs.relation_inputs(tmp_path / "text.md", encoder=None, wordnet=False)

    return make


def named(inputs: RelationInputs, a, b) -> set[tuple[str, str]]:
    keys = inputs.corpus.vocabulary.keys
    return {(keys[low], keys[high]) for low, high in zip(a, b, strict=True)}


@pytest.mark.parametrize(
    ("text", "narrower", "above"),
    [
        (
            "We sell metals such as copper, zinc and the nickel, and buyers pay.",
            "copper zinc nickel",
            "metal",
        ),
        ("We saw dogs, cats, and other animals.", "dog cat", "animal"),
        ("The violin is a kind of instrument.", "violin", "instrument"),
        ("犬や猫などの動物を飼う。", "犬 猫", "動物"),
        ("鯨は海に住む動物の一種である。", "鯨", "動物"),
        ("鯨とは海に住む動物である。", "鯨", "動物"),
    ],
)
def test_patterns_read_whole_lists(inputs, text, narrower, above):
    own = inputs(text)
    found = hearst.matches(own)
    pairs = {pair for pair in named(own, found.a, found.b) if pair[1] != "kind"}
    assert pairs == {(word, above) for word in narrower.split()}


def test_a_pattern_stays_in_its_sentence(inputs):
    assert not len(hearst.matches(inputs("We sell metals such as\n\nCopper shines.")).a)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A saggar (see below) is a kind of heavy box for pots.", "saggar defined box"),
        ("# Despeckle\n\nThis filter removes the dust of a scan.", "despeckle pointed filter"),
        ("# Glossary\n\n## Saggar\n\nA heavy box for the pots.", "saggar opened box"),
        ("Save it in the PNG format, as we do.", "PNG labelled format"),
        ("# Glazes\n\n## Celadon\n\n## Tenmoku", "celadon headed glaze"),
        ("# Glazes\n\n- Celadon\n- Tenmoku", "tenmoku listed_under glaze"),
        ("窯変とは、釉薬の色が変わる現象のことである。", "窯変 defined 現象"),
    ],
)
def test_definitions_labels_and_headings_name_a_class(inputs, text, expected):
    own = inputs(text)
    found, keys = structure.stated_classes(own), own.corpus.vocabulary.keys
    rows = zip(found.a, found.source, found.b, strict=True)
    said = {f"{keys[a]} {structure.SOURCES[source]} {keys[b]}".lower() for a, source, b in rows}
    assert expected.lower() in said


def test_heads(inputs):
    terms = ("blood pressure", "loss of weight", "blood type", "adenocarcinoma", "carcinoma")
    frames = (
        "We measured the {}.",
        "The {} was noted.",
        "Doctors fear a {} in men.",
        "Is the {} bad?",
    )
    own = inputs(" ".join(frame.format(term) for term in terms for frame in frames))
    found = broader_heads.heads(own.corpus)
    assert named(own, found.a, found.b) == {
        ("bloodpressure", "pressure"),
        ("lossofweight", "loss"),
        ("adenocarcinoma", "carcinoma"),
    }


@pytest.mark.parametrize("text", ["pump", "quickly", "犬", "pump valve"])
def test_tiny_corpora(inputs, text):
    assert not any(each.sure for each in broader.find(inputs(text)))


def test_suggestions_say_why_and_where(inputs):
    own = inputs(
        "The mine is deep. We sell metals such as copper and zinc. "
        "They melt copper and other metals. Copper is a metal. "
        "Heavy metals such as copper are dear."
    )
    found, texts = broader.find(own), own.corpus.vocabulary.texts
    by_pair = {(texts[each.word1], texts[each.word2]): each for each in found}
    zinc, copper = by_pair["zinc", "metal"], by_pair["copper", "metal"]
    assert "metal such as … zinc" in zinc.reason and found[zinc] == 1
    assert not (zinc.sure or copper.sure)  # so small a text proves nothing
    assert not {("metal", "copper"), ("mine", "metal"), ("zinc", "copper")} & by_pair.keys()
