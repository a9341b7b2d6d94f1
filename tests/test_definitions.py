"""Definitions are the text's own words, and a word that is merely mentioned has none."""

import pytest
from helpers import documents, query

from kg_thesaurus.relations.quotations import without_secrets
from kg_thesaurus.text.english.definitions import cues

PAGE = """# Wedging

Wedging pushes the air out of the clay before it is thrown.

A saggar is a box of fired clay that shields a pot from the flames. Clay that has been fired once
is called bisque ware. The term crazing refers to a web of fine cracks in a glaze.

We put the bucket by the wheel. The problem is the cost. Is a kiln a good buy?
A jug is with the cups of the house.

窯変とは、焼成中に釉薬の色が変わる現象のことである。

## Glossary

- Slip: clay that is thinned with water, sold by ann@example.org.
"""


@pytest.fixture
def defined(kgt, name, tmp_path):
    (tmp_path / "page.md").write_text(PAGE, encoding="utf-8")
    (tmp_path / "more.txt").write_text(" ".join(d["text"] for d in documents(count=20)))
    assert kgt("sync", "corpus", tmp_path, "--min-count", 5, "-t", name).status == 0
    return {row["word"].lower(): row for row in kgt("definitions", "-t", name, "--json").rows}


def test_structure_and_wording_define_however_rare_the_term(defined, database, name):
    assert {word: row["definition"][:24] for word, row in defined.items()} == {
        "wedging": "Wedging pushes the air o",
        "saggar": "A saggar is a box of fir",
        "bisque ware": "Clay that has been fired",
        "crazing": "The term crazing refers ",
        "窯変": "窯変とは、焼成中に釉薬の色が変わる現象のことであ",
        "slip": "Slip: clay that is thinn",
    }
    assert defined["slip"]["sure"] and defined["slip"]["file"].endswith("page.md")
    assert "ann@" not in defined["slip"]["definition"]
    shown = "MATCH (w:Word {thesaurus: $name}) RETURN count(w.definition)"
    assert query(database, shown, name=name) == [[6]]


def test_an_editor_overrules_one_and_nothing_is_rebuilt(defined, kgt, name, tmp_path):
    assert '"Slip: clay' in kgt("export", "skos", "-t", name).out
    kgt("term", "define", "slip", "", "-t", name)
    assert kgt("definitions", "slip", "-t", name, "--json").rows == []
    assert (
        "Slip: clay"
        not in kgt("export", "skos", "-t", name).out + kgt("definitions", "-t", name).out
    )
    assert kgt("sync", "-t", name, "--json").rows[0]["seconds"].keys().isdisjoint(["Writing words"])
    (tmp_path / "page.md").write_text(PAGE.replace("saggar is a", "saggar and a"), encoding="utf-8")
    kgt("sync", "-t", name)
    assert "saggar" not in kgt("definitions", "-t", name).out


@pytest.mark.parametrize(
    "secret",
    [
        "ann@example.org",
        "https://example.org/a?b",
        "4111 1111 1111 1111",
        "03-1234-5678",
        "10.20.30.40",
        "token=abc",
        "hunter2!x",
        "AKIAIOSFODNN7EXAMPLE",
    ],
)
def test_a_secret_is_left_out(secret):
    assert without_secrets(f"A key is a thing, such as {secret}, that opens.") == (
        "A key is a thing, such as …, that opens."
    )
    assert without_secrets(f"鍵とは、{secret}のことである。") == "鍵とは、…のことである。"


def test_ordinary_numbers_and_codes_stay():
    text = (
        "SHA-256 (1995-2001) is a hash of 256 bits, or 0.5 kB, used in UTF-8 and MP3 at 20,000 Hz."
    )
    assert without_secrets(text) == text


@pytest.mark.parametrize(
    ("sentence", "term"),
    [
        ("We define shrinkage to be the loss of length in a firing.", "shrinkage"),
        (
            "The Clean Kilns Act of 1956 banned the burning of coal in the ovens of any town.",
            "Clean Kilns Act of 1956",
        ),
        ("She fired a load of salt glaze, which is a skin of glass on the pot.", "salt glaze"),
    ],
)
def test_a_cue_has_the_whole_term(sentence, term):
    assert term in [phrase for cue in cues(sentence) for phrase in cue.phrases]
