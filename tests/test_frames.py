"""Iterables, data frames and Parquet as documents, and how they are told from paths."""

import datetime
import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from kg_thesaurus.errors import InputError, KgtError, UsageError
from kg_thesaurus.sources import documents, inputs
from kg_thesaurus.sources.documents import Document
from kg_thesaurus.sources.formats import Reading
from kg_thesaurus.sources.in_memory import Documents, paths_or_documents
from kg_thesaurus.sources.readers import parquet
from kg_thesaurus.sources.readers.by_format import read_documents
from kg_thesaurus.sync import Progress

PROSE = ["The cat sat on the mat.", "Dogs bark!", "猫が座った。", "ok"]
COLUMNS = {
    "id": [7, None, 9],
    "Body": ["Oak.", "Elm.", None],
    "category": ["tree", None, None],
    "day": [datetime.datetime(2020, 1, 2), None, datetime.datetime(2020, 1, 2, 3, 4)],
    "tags": [["a", "b"], None, None],
    "embedding": [[0.5, 1.0], [0.1, 0.2], None],
}
EXPECTED = [
    Document("Oak.", "7", "tree", {"day": "2020-01-02", "tags": ["a", "b"]}, has_id=True),
    Document("Elm.", "2"),
    Document("", "9", "", {"day": "2020-01-02T03:04:00"}, has_id=True),
]


def read(given, **reading):
    paths, found = paths_or_documents(given)
    assert not paths
    return list(found.read(Reading(**reading)))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("docs").mkdir()
    Path("What we did last summer.").touch()


@pytest.mark.parametrize(
    "given", [["docs"], ["docs", "-"], ["What we did last summer."], [Path("docs")], []]
)
def test_strings_that_name_files_are_paths(given):
    assert paths_or_documents(given) == (given, None)


@pytest.mark.parametrize(
    "given",
    [
        "The cat sat on the mat.",
        ["dcos"],
        ["docs", "What we did last sumer."],
        ["docs/What we did."],
        ["Acme Inc."],
        ["My Documents", "資料"],
        ["Minutes of the meeting of the board in May 2020"],
        ["Minutes of the meeting of the board. May 2020, as sent to all.txt"],
        [*PROSE, "notes.txt"],
        [*PROSE, "docs"],
        [*PROSE, Path("docs")],
        [{"text": "Oak."}, "docs"],
        ["oak", None],
        {"a": "The cat sat on the mat."},
        3,
    ],
    ids=str,
)
def test_what_may_be_a_mistyped_path_is_never_a_document(given):
    with pytest.raises((InputError, UsageError)):
        paths_or_documents(given)


def test_texts():
    assert [document.text for document in read(iter(PROSE))] == PROSE
    assert read([None, "A cat sat.", float("nan"), "A dog ran.", "-", "So it goes."])[1].id == "4"
    assert read(np.array(PROSE), text_column="body") == read(PROSE)
    assert read(Documents(["docs"])) == read(Documents("docs")) == [Document("docs", "1")]
    with pytest.raises(InputError, match=r"Item 2 .* tuple"):
        read(Documents(["Oak.", (1, "Elm.")]))


def test_records_are_read_as_json_lines_are():
    records = [{"id": 1, "title": "Oak", "posts": [{"body": "a", "year": 2020}, {"body": "b"}]}]
    Path("a.jsonl").write_text(json.dumps(records[0]))
    reading = Reading(text_column="posts.body")
    assert read(records, **vars(reading)) == list(read_documents(Path("a.jsonl"), reading))

    @dataclass
    class Post:
        text: str
        year: object
        share: object
        day: object

    post = Post(np.str_("Oak."), np.int64(2020), np.float32(0.1), np.datetime64("2020-01-02", "ns"))
    assert read([post, {}])[0].fields == {"year": "2020", "share": "0.1", "day": "2020-01-02"}


def test_any_text_survives_being_kept():
    given = [Document("a\r\nb\u2028c \ud800 \\ud800 猫", "1", "x", {"tags": ["\n"]})]
    documents.write_spool(path := Path(f"a{documents.SPOOL}"), given)
    assert list(read_documents(path, Reading("lines", "cp932"))) == given


def test_pandas():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(COLUMNS)
    assert read(frame) == read(frame.convert_dtypes()) == read(frame.set_index("id")) == EXPECTED
    assert read(frame.itertuples(index=False)) == EXPECTED
    assert [document.text for document in read(pandas.Series([*PROSE, None]))] == PROSE
    with pytest.raises(InputError, match="text under 'Body', 'category'"):
        read(frame, text_column="prose")


def test_parquet_and_arrow(monkeypatch):
    arrow, writer = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    monkeypatch.setattr(parquet, "BATCH_ROWS", 2)
    table = arrow.table(COLUMNS)
    assert read(table) == EXPECTED
    table = table.set_column(3, "day", table["day"].cast(arrow.timestamp("ns")))
    writer.write_table(table, path := Path("docs/a.parquet"))
    with inputs.open_inputs(["docs"], Reading(text_column="body"), said := Progress()) as (file,):
        assert list(read_documents(file.path, Reading())) == EXPECTED
        inputs.note_encodings({file.path: file.name}, said)
    assert not said.notes
    path = path.rename("a.bin")
    assert list(read_documents(path, Reading("parquet"))) == EXPECTED
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(InputError, match="cannot be read as Parquet"):
        list(read_documents(path, Reading("parquet")))
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(KgtError, match=r"\[parquet\]"):
        list(read_documents(path, Reading("parquet")))


def test_the_driver_is_spared_pandas_and_arrow():
    pytest.importorskip("pyarrow")
    code = """
import sys
from kg_thesaurus.cli import main
main._import_driver()
assert "neo4j" in sys.modules and not {"pandas", "pyarrow"} & sys.modules.keys()
import pyarrow
"""
    subprocess.run([sys.executable, "-c", code], check=True)
