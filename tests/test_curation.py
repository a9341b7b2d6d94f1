import csv

import openpyxl
import pytest
from helpers import INPUTS, THEMES, query, words_of, write_corpus


def related(kgt, name, word, *options):
    return words_of(kgt("related", word, "-n", 99, *options, "-t", name, "--json"))


def decisions(kgt, name):
    return {
        (r["word1"], r["word2"], r["decision"])
        for r in kgt("cypher", "decisions", "-t", name, "--json").rows
    }


def test_decisions_outlive_syncs_and_reach_lookups_and_exports(kgt, synced, corpus):
    kgt("reject", "zinc", "Irons", "-t", synced)
    kgt("accept", "plum", "zinc", "-t", synced)
    write_corpus(
        corpus, themes={theme: words for theme, words in THEMES.items() if theme != "fruit"}
    )
    kgt("sync", "corpus", corpus, "-t", synced)
    assert related(kgt, synced, "zinc")[0] == "plum"  # although the text no longer has it
    write_corpus(corpus, seed=5)
    kgt("sync", "corpus", corpus, "-t", synced)

    for by in ("score", "chi2", "similarity", "dice"):
        words = related(kgt, synced, "zinc", "--by", by)
        assert words[0] == "plum" and "iron" not in words
    assert related(kgt, synced, "plum")[0] == "zinc" and "zinc" not in related(kgt, synced, "iron")
    assert "iron" not in kgt("expand", "zinc", "-n", 99, "-t", synced).out
    assert kgt("explain", "iron", "zinc", "-t", synced, "--json").rows[0]["decision"] == "reject"
    rule = next(
        line
        for line in kgt("export", "solr", "-n", 99, "-t", synced).out.splitlines()
        if line.startswith("zinc =>")
    )
    assert "plum" in rule and "iron" not in rule


def test_clustering_respects_decisions(kgt, synced, corpus):
    for word in set(THEMES["metal"].split()) - {"zinc"}:
        kgt("reject", "zinc", word, "-t", synced)
    kgt("accept", "zinc", "plum", "-t", synced)
    kgt("sync", "corpus", corpus, "-t", synced)
    assert "plum" in kgt("community", "zinc", "-t", synced, "--json").rows[0]["words"]


def test_undo(kgt, synced, database):
    kgt("accept", "zinc", "iron", "--synonym", "-t", synced)
    query(database, "MATCH ({thesaurus: $name})-[d:ACCEPTED]->() SET d.why = 'mine'", name=synced)
    kgt("reject", "iron", "zinc", "-t", synced)
    assert decisions(kgt, synced) == {("iron", "zinc", "reject")}
    kgt("undo", "-t", synced)
    assert decisions(kgt, synced) == {("zinc", "iron", "synonym")}
    assert query(
        database, "MATCH ({thesaurus: $name})-[d:ACCEPTED]->() RETURN d.why", name=synced
    ) == [["mine"]]
    kgt("undo", "zinc", "iron", "-t", synced)
    assert decisions(kgt, synced) == set()
    assert [kgt("undo", "-t", synced).status for _ in range(3)] == [0, 0, 1]
    assert [
        kgt("accept", *words, "-t", synced).status
        for words in (["zinc"], ["zinc", "ZINC"], ["zinc", "tin"])
    ] == [2, 1, 1]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_review_sheet_goes_out_and_comes_back(kgt, name, tmp_path, suffix):
    kgt("sync", "counts", INPUTS / "awkward-terms.csv", "-t", name)
    sheet, choices = tmp_path / f"review.{suffix}", ["synonym", "Reject", "", "yes"]
    kgt("export", "review", "-o", sheet, "-t", name)
    if suffix == "csv":
        header, *rows = csv.reader(sheet.read_text("utf-8-sig").splitlines())
        with sheet.open("w", encoding="utf-16", newline="") as file:
            filled = (
                [*row[:2], choice, *row[3:]] for row, choice in zip(rows, choices, strict=True)
            )
            csv.writer(file, delimiter=";").writerows([header, *filled])
    else:
        book = openpyxl.load_workbook(sheet)
        assert (book.active["A3"].value, book.active["A3"].data_type) == ("=SUM(A1)", "s")
        for row, choice in enumerate(choices, 2):
            book.active.cell(row, 3, choice)
        book.save(sheet)
    assert kgt("review", sheet, "-t", name).status == 0
    assert decisions(kgt, name) == {
        ('3.5" disk', "I/O", "synonym"),
        ("=SUM(A1)", "C#", "reject"),
        ("solar panel", "蓄電池", "accept"),
    }
    kgt("undo", "-t", name)
    assert decisions(kgt, name) == set()


def test_a_sheet_is_stored_whole_or_not_at_all(kgt, synced, tmp_path):
    sheet = tmp_path / "pairs.csv"
    sheet.write_text("word1,word2\nzinc,iron\nzinc,unicorn\n")
    assert "unicorn" in kgt("reject", "--file", sheet, "-t", synced).err
    sheet.write_text("word1,word2,decision\nzinc,iron,accept\niron,zinc,no\n")
    assert "lines 2 and 3" in kgt("review", sheet, "-t", synced).err
    assert decisions(kgt, synced) == set()
    sheet.write_text("word1,word2\nzinc,iron\n")
    kgt("reject", "--file", sheet, "-t", synced)
    assert decisions(kgt, synced) == {("zinc", "iron", "reject")}
