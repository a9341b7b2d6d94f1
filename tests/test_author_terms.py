"""What a sync makes of its authors' marks, and of commands, ids and other spellings."""

import pytest
from helpers import INPUTS, THEMES, documents

PROSE = " ".join(document["text"] for document in documents(count=60))


@pytest.fixture
def terms(kgt, name, tmp_path):
    """The terms of a file, or of some pages beside plenty of other prose, best first."""

    def call(source, *options):
        if isinstance(source, str):
            (tmp_path / "page.md").write_text(f"{source}\n\n# More\n\n{PROSE}", encoding="utf-8")
            source = tmp_path / "page.md"
        result = kgt("sync", "corpus", source, "-t", name, *options)
        assert result.status == 0, result.err
        return [row["word"] for row in kgt("terms", "-t", name, "-n", 999, "--json").rows]

    return call


def test_a_marked_term_is_kept_however_rare(terms):
    found = terms(
        "# Salt glazing\n\nUse a **banding wheel** by the drying rack.\n\n"
        "## Glossary\n\n- Leather hard: firm clay.\n",
        *("--min-count", 5),
    )
    found = [term.lower() for term in found]
    assert {"salt glazing", "banding wheel", "leather hard"} <= set(found)
    assert "drying rack" not in found
    assert found.index("leather hard") < found.index("banding wheel")


def test_commands_and_code_are_no_terms(terms):
    text = "You can export it. We export the image. Choose Export Image to finish. TODO\n\n"
    found = terms(text * 6 + "```\nzzlib widget (ZW)\n```\n\n" * 6)
    assert "image" in found
    assert not {"export image", "todo", "zzlib", "zw"} & {term.lower() for term in found}


def test_number_and_case_make_one_term_in_its_usual_spelling(terms):
    words = THEMES["fruit"].split()
    text = "A layer dialog has layers. "
    for word in words:
        text += f"Open the Layers dialog for a {word}. Save each {word} as a JPEG. " * 2
        text += f"Its {word} is jpeg. A filter blurs a {word}. See Filters for {word} filters. "
        text += " ".join(d["text"] for d in documents(seed=word, count=10))
    found = terms(text, "--min-count", 2)
    assert sorted(t for t in found if t.lower().startswith(("jpeg", "filter"))) == [
        "JPEG",
        "filter",
    ]
    assert [term for term in found if term.endswith(" dialog")] == ["Layers dialog"]


def test_ids_are_no_words(terms):
    lines = [
        f"The request req{n} hit the CD4 cache at {n * 7919:x}a1b2c3." for n in range(100, 140)
    ]
    found = terms("\n\n".join(lines * 2), "--min-count", 1)
    assert "CD4" in found
    assert not [term for term in found if "req1" in term or "b2c3" in term]


def test_function_words_that_a_short_text_uses_as_nouns(terms, tmp_path):
    (tmp_path / "a.txt").write_text(
        "Her will names two heirs. They will sell the mine, and it will go well. "
        "The well behind the mine is dry. That well was not in the will, and it is not mine."
    )
    assert {"will", "mine", "well"} <= set(terms(tmp_path / "a.txt", "--min-count", 1))


@pytest.mark.parametrize(
    ("file", "wanted"),
    [("selectors.txt", "葛飾区 辻堂"), ("dashes.txt", "サーバー コンピューター データ")],
)
def test_japanese_as_people_type_it(file, wanted, terms, kgt, name):
    terms(INPUTS / file, "--min-count", 1)
    rows = kgt("terms", "-t", name, "-n", 999, "--json").rows
    assert {(word, 2) for word in wanted.split()} <= {(row["word"], row["count"]) for row in rows}


def test_a_greek_letter_may_be_spelt_out(terms, kgt, name):
    terms(INPUTS / "greek.txt", "--min-count", 1)
    found = kgt("relations", "--as", "abbreviation", "-t", name, "--json").out
    assert all(short in found for short in ("PGF-β", "TGF-β", "TNF-α"))


def test_the_folders_of_a_partitioned_table_are_fields(terms, kgt, name):
    pytest.importorskip("pyarrow")
    terms(INPUTS / "reports", "--min-count", 1)
    rows = kgt("terms", "--where", "year=2021", "-t", name, "--json").rows
    assert {"tram", "pantograph", "depot"} <= {row["word"] for row in rows}


def test_exclusions_are_remembered_until_cleared(terms, tmp_path):
    for place, word in (("a.md", "kiln"), ("drafts/b.md", "zzdraft"), ("c/d.txt", "zzplain")):
        (path := tmp_path / "docs" / place).parent.mkdir(exist_ok=True)
        path.write_text(f"The {word} is by the wall.")
    options = "--min-count", 1, "--exclude", "drafts", "--exclude", "*.txt"
    assert set(terms(tmp_path / "docs", *options)) == {"kiln", "wall"}
    assert set(terms(tmp_path / "docs")) == {"kiln", "wall"}
    assert {"zzdraft", "zzplain"} <= set(terms(tmp_path / "docs", "--clear", "exclude"))
