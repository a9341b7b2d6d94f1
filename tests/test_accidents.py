"""Settings are remembered, and nothing is lost by accident."""

import csv
import signal
import subprocess
import sys

import pytest
from helpers import KGT, THEMES, write_corpus

from kg_thesaurus import sync
from kg_thesaurus.exports.formats import FORMATS


@pytest.fixture
def run(kgt, name):
    return lambda *arguments: kgt(*arguments, "-t", name)


def fill(sheet, change):
    rows = list(csv.reader(sheet.read_text("utf-8-sig").splitlines()))
    with sheet.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([rows[0], *(change(row) or row for row in rows[1:])])


def deciding(words, decision):
    return lambda row: [*row[:2], decision, *row[3:]] if set(row[:2]) == set(words) else row


def decided(run):
    return {
        (*sorted((r["word1"], r["word2"])), r["decision"]) for r in run("decisions", "--json").rows
    }


def test_a_sync_remembers_until_a_setting_is_cleared(run, corpus, tmp_path):
    (stop := tmp_path / "stop.txt").write_text("zinc\n")
    run("sync", "corpus", tmp_path, "--stop-words", stop, "--clusters", 7, "--plain")
    write_corpus(corpus, seed=1)
    for command in (
        ["sync", "corpus", tmp_path],
        ["sync", "corpus"],
        ["sync"],
        ["sync", "clusters"],
    ):
        assert run(*command, "--json").rows[0]["communities"] == 7
        assert run("related", "zinc").status == 1
    stop.write_text("iron\n")
    assert run("sync", "--json").rows[0]["gone"] == ["iron"]
    stop.unlink()
    assert "is gone" in run("sync").err and run("related", "iron").status == 1
    assert (
        run("sync", "--clear", "stop-words", "--clear", "clustering", "--json").rows[0][
            "communities"
        ]
        == 5
    )
    assert run("related", "iron").status == 0 and run("sync", "--clear", "colour").status == 2


def test_one_path_may_be_a_string(name, corpus):
    assert sync.corpus(str(corpus), target=sync.Target(name)).words == 49


def test_an_empty_name_drops_nothing(kgt, corpus):
    kgt("sync", "corpus", corpus)
    assert kgt("drop", "", "-y").status == kgt("drop", "-t", "", "-y").status == 2
    assert kgt("drop", "-y").status == 0


def test_an_export_overwrites_no_source_and_no_open_decision(run, synced, corpus, tmp_path):
    text, sheet = corpus.read_text(), tmp_path / "review.csv"
    assert "is a source" in run("export", "csv", "-o", corpus).err and corpus.read_text() == text
    run("export", "review", "-n", 99, "-o", sheet)
    sheet.chmod(0o600)
    assert run("export", "review", "-n", 99, "-o", sheet).status == 0
    assert sheet.stat().st_mode & 0o777 == 0o600
    fill(sheet, deciding(["zinc", "iron"], "reject"))
    assert "not stored (1)" in run("export", "review", "-o", sheet).err
    run("review", sheet)
    run("accept", "zinc", "iron")
    assert run("export", "review", "-o", sheet).status == 0


def test_a_value_that_is_given_is_used_even_if_it_is_the_usual_one(run, name, corpus):
    def remembered():
        return run("status", "--json").rows[0]["remembered"]

    def synced(words, clustering, measure):
        target = sync.Target(name, clustering=sync.ClusterOptions(**clustering), measure=measure)
        sync.corpus(corpus, sync.CorpusOptions(sync.WordSettings(**words)), target)
        return remembered().keys() - {"encoder"}

    unusual = {"phrases", "stop_words", "plain", "measure"}
    assert synced({"phrases": False, "stop_words": ["zinc"]}, {"plain": True}, "pmi") == unusual
    assert synced({}, {}, None) == unusual
    assert synced({"phrases": True, "stop_words": []}, {"plain": False}, "score") == set()
    assert run("status", "--json").rows[0]["settings"] == {"encoder": "none"}


# Sends a signal to itself in the middle of an export.
INTERRUPTED = """
import os, sys
from kg_thesaurus.cli.main import run
from kg_thesaurus.exports import formats
sent = int(sys.argv.pop(1))
formats.FORMATS["csv"] = lambda *_: (str(os.kill(os.getpid(), sent)) for _ in range(10**6))
run()
"""


def test_an_export_that_is_stopped_leaves_no_scratch_file(kgt, themes, tmp_path):
    export = ["export", "csv", "-o", str(tmp_path / "edges.csv"), "-t", themes]
    for sent, status, files in ((signal.SIGTERM, 143, 0), (signal.SIGKILL, -9, 1)):
        ended = subprocess.run([sys.executable, "-c", INTERRUPTED, str(int(sent)), *export])
        assert (ended.returncode, len([*tmp_path.iterdir()])) == (status, files)
    kgt(*export)
    assert [path.name for path in tmp_path.iterdir()] == ["edges.csv"]


def test_standard_output_is_not_truncated(themes, tmp_path):
    (log := tmp_path / "log").write_text("kept\n")
    with log.open("ab") as output:
        subprocess.run(
            [*KGT, "export", "csv", "-o", "/dev/stdout", "-t", themes], stdout=output, check=True
        )
    assert log.read_text().startswith("kept\n") and "zinc" in log.read_text()


def test_exports_among_the_documents_are_not_read(run, corpus, tmp_path):
    (tmp_path / "note.txt").write_text("The zinc and the pear.")
    run("sync", "corpus", tmp_path)
    assert "is a source" in run("export", "solr", "-o", tmp_path / "note.txt").err
    run("accept", "zinc", "plum", "--synonym")
    run("sync")
    files = {"csv": "csv", "review": "xlsx", "backup": "jsonl.gz", "opensearch": "json"}
    for format_ in [*FORMATS] * 2:
        assert (
            run("export", format_, "-o", tmp_path / f"{format_}.{files.get(format_, 'txt')}").status
            == 0
        )
    assert run("map", "zinc", "--pictures", 1, "-o", tmp_path / "map.html").status == 0
    assert "Nothing has changed" in run("sync").err


def test_a_restore_names_the_newer_decisions_that_it_keeps(kgt, run, synced, tmp_path):
    run("accept", "zinc", "iron")
    run("export", "backup", "-o", tmp_path / "b.jsonl")
    run("reject", "zinc", "iron")
    run("term", "add", "upsert")
    notes = kgt("restore", tmp_path / "b.jsonl").err
    assert "zinc / iron (reject)" in notes and "upsert (added)" in notes
    assert run("community", "zinc").status == run("related", "upsert").status == 0


def test_an_old_sheet_reverses_nothing_unasked(run, synced, tmp_path):
    run("accept", "pear", "plum")
    run("export", "review", "-n", 99, "-o", sheet := tmp_path / "review.csv")
    run("reject", "pear", "plum")
    run("reject", "zinc", "iron", "--author", "bo")
    fill(sheet, deciding(["zinc", "iron"], "accept"))
    result = run("review", sheet)
    assert result.status == 1 and "but now reject by bo" in result.err
    assert run("review", sheet, "--yes").status == 0
    assert decided(run) == {("pear", "plum", "reject"), ("iron", "zinc", "accept")}


@pytest.mark.parametrize("ref", [True, False])
def test_a_number_that_a_spreadsheet_changed(run, tmp_path, ref):
    (tmp_path / "c.csv").write_text("word1,word2,count\n007,film,9\n7,week,9\n")
    run("sync", "counts", tmp_path / "c.csv")
    run("export", "review", "-o", sheet := tmp_path / "review.csv")
    fill(sheet, deciding(["007", "film"], "accept"))
    fill(sheet, lambda row: [str(int(row[0])), *row[1:-1], row[-1] * ref])
    result = run("review", sheet)
    assert decided(run) == ({("007", "film", "accept")} if ref else set())
    assert ref or "from '007'" in result.err


def test_a_sheet_finds_its_words_again_or_names_every_row(run, synced, corpus, tmp_path):
    run("export", "review", "-n", 99, "-o", sheet := tmp_path / "review.csv")
    run("term", "rename", "pear", "nashi")
    fill(sheet, deciding(["pear", "plum"], "accept"))
    assert run("review", sheet).status == 0 and ("nashi", "plum", "accept") in decided(run)
    write_corpus(corpus, themes={k: words for k, words in THEMES.items() if k != "metal"})
    run("sync")
    fill(sheet, lambda row: [*row[:2], "no", *row[3:]] if "zinc" in row[:2] else row)
    assert run("review", sheet).err.count("is no longer a word") == 9
    sheet.write_text("word1,word2,decision,score,count\nLoans,debt,accept,0.5,9\n")  # from 0.1.0
    assert "'Loans' is no longer a word" in run("review", sheet).err


def test_a_sheet_decides_on_terms_and_names(run, synced, tmp_path):
    rows = "upsert,,add\nupsert,loan,broader\nore,,remove\nzinc,Zn,rename\ndrum,Music,name\n"
    (tmp_path / "s.csv").write_text("word1,word2,decision\n" + rows)
    assert run("review", tmp_path / "s.csv", "--json").rows[0]["changed"] == 5
    assert {r["decision"] for r in run("decisions", "--json").rows} == {
        "add",
        "broader",
        "remove",
        "rename",
        "name",
    }
    run("undo")
    assert run("decisions", "--json").rows == []


def test_cypher_may_run_its_own_transactions(kgt, database):
    text = "UNWIND [1, 2] AS n CALL (n) { CREATE (:Batch {n: n}) } IN TRANSACTIONS OF 1 ROW"
    assert "--write" in kgt("cypher", text).err
    assert kgt("cypher", text, "--write").status == 0
    assert kgt("cypher", "MATCH (b:Batch) RETURN count(b) AS n", "--json").rows == [{"n": 2}]
