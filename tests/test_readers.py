"""Files as people save them give the result of a clean file, or a message that names the cause."""

import bz2
import gzip
import json
import lzma
import os
import threading
import zipfile

import openpyxl
import pytest
from helpers import INPUTS, PAPER, ROOT

from kg_thesaurus._runtime import limits
from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.errors import InputError
from kg_thesaurus.sources import inputs
from kg_thesaurus.sources.counts import read_counts
from kg_thesaurus.sources.formats import Reading
from kg_thesaurus.sources.gold import read_gold
from kg_thesaurus.sources.judgements import read_judgements
from kg_thesaurus.sources.lists import read_variants, read_words
from kg_thesaurus.sources.readers.by_format import PIECE, read_documents
from kg_thesaurus.sources.reviews import read_decisions
from kg_thesaurus.sources.taxonomies import read_taxonomy


def texts(path, **reading):
    return [" ".join(d.text.split()) for d in read_documents(path, Reading(**reading))]


def pairs(path):
    table = read_counts(path)
    return {(*sorted((table.words[a], table.words[b])), n) for a, b, n in table.pairs.tolist()}


@pytest.fixture
def saved(tmp_path):
    def write(content, file="data.csv", encoding="utf-8"):
        (tmp_path / file).write_bytes(
            content if isinstance(content, bytes) else content.encode(encoding)
        )
        return tmp_path / file

    return write


TABLES = {
    "documents": (texts, [["id", "text"], ["1", "味噌 and rice"], ["2", "醤油"], ["3", "tea"]]),
    "counts": (pairs, [["word1", "word2", "count"], ["味噌", "醤油", "30"], ["007", "null", "4"]]),
    "words": (read_words, [["word", "note"], ["味噌", "x"], ["醤油", "y"], ["NA", "z"]]),
    "variants": (read_variants, [["variant", "preferred"], ["みそ", "味噌"], ["しょうゆ", "醤油"]]),
    "scores": (read_gold, [["word1", "word2", "score"], ["味噌", "醤油", "7"], ["a", "b", "1"]]),
    "groups": (read_gold, [["group", "word"], ["食品", "味噌"], ["食品", "醤油"]]),
    "review": (
        lambda p: [entry[:3] for entry in read_decisions(p, None)],
        [["word1", "word2", "decision"], ["味噌", "醤油", "Yes"]],
    ),
    "taxonomy": (
        lambda p: read_taxonomy(p)[1],
        [["child", "parent"], ["味噌", "食品"], ["醤油", "食品"]],
    ),
}


def lines(rows, separator=",", end="\n"):
    return "".join(separator.join(row) + end for row in rows)


WAYS = {
    "semicolons": lambda rows: lines(rows, ";"),
    "tabs": lambda rows: lines(rows, "\t"),
    "spaces": lambda rows: lines(rows, " , "),
    "crlf": lambda rows: lines(rows, end="\r\n"),
    "cr": lambda rows: lines(rows, end="\r"),
    "quoted": lambda rows: lines([[f'"{cell}"' for cell in row] for row in rows]),
    "title": lambda rows: "Report, for May\n\n" + lines(rows),
    "sep line": lambda rows: "sep=;\n" + lines(rows, ";"),
    "empty rows": lambda rows: lines(rows, end="\n,,\n \n"),
    "empty columns": lambda rows: lines([["", *row, ""] for row in rows]),
    "capitals": lambda rows: lines([[cell.upper() for cell in rows[0]], *rows[1:]]),
    "reversed": lambda rows: lines([row[::-1] for row in rows]),
    "bom": lambda rows: lines(rows).encode("utf-8-sig"),
    "utf-16": lambda rows: lines(rows, "\t").encode("utf-16"),
    "cp932": lambda rows: lines(rows).encode("cp932"),
}


@pytest.mark.parametrize("way", [*WAYS, "gzip", "xlsx"])
@pytest.mark.parametrize("kind", TABLES)
def test_every_table_in_every_way(saved, tmp_path, kind, way):
    read, rows = TABLES[kind]
    if way == "xlsx":
        book = openpyxl.Workbook()
        book.active.append(["A title"])
        for row in rows:
            book.active.append(
                [int(cell) if cell.isdigit() and cell[0] != "0" else cell for cell in row]
            )
        book.save(path := tmp_path / "data.xlsx")
    elif way == "gzip":
        path = saved(gzip.compress(lines(rows).encode()), "DATA.CSV.GZ")
    else:
        path = saved(WAYS[way](rows))
    expected = read(saved(lines(rows), "clean.csv"))
    assert expected and read(path) == expected


@pytest.mark.parametrize("kind", TABLES)
def test_a_stray_quote_names_its_line(saved, kind):
    read, (header, first, *rest) = TABLES[kind]
    with pytest.raises(InputError, match=r"data\.csv, line 2: a quote"):
        read(saved(lines([header, [first[0], '"' + first[1], *first[2:]], *rest])))


def test_the_stray_quote_sample():
    with pytest.raises(InputError, match=r"stray-quote\.csv, line 2"):
        texts(INPUTS / "stray-quote.csv")


def test_a_quote_in_tsv_is_a_character(saved):
    assert texts(saved('id\ttext\n1\t"oak" table\n2\t"pine\n3\tbirch 5"\n')) == [
        '"oak" table',
        '"pine',
        'birch 5"',
    ]


def test_a_square_table_equals_the_long_one():
    assert pairs(ROOT / "examples" / "hit-matrix.csv") == pairs(PAPER)


@pytest.mark.parametrize(
    "content",
    [
        'word1,word2,count\na,b,"1,200"\nb,c,3\n',
        "word1;word2;count\na;b;1 200\nb;c;3.0\n",
        "word1,word2,count\na,b,1.2E3\nb,c,３\n",
        "word1,word2,count\na,b,1200\nb,a,1200\nb,c,3\nTotal,,2403\n",
        "a,b,1200\nb,c,3\n",
        "left,right,together\na,b,1200\nb,c,3\n",
        ",a,b,c\na,-,1200,\nb,,-,3\nc,,,-\n",
        ",a,b,c,note\na,0,1.2E3,,seen\nb,,0,3\nc,,,0\n",
        ",a,b,c,Sum\na,0,1.2E3,,1.2E3\nb,,0,3,3\nc,,,0,0\nSum,0,1.2E3,3,1203\nTotal,0,2400,6,2406\n",
        "a,b,c\na,0,1200,\nb,0,0,3\nc,,0,0\n",
        "Counts\n,a,b,c,Total\na,0,1200,,1200\nb,1200,0,3,1203\nc,,3,0,3\nTotal,1200,1203,3,2406\n",
    ],
)
def test_counts_as_people_type_them(saved, content):
    assert pairs(saved(content)) == {("a", "b", 1200), ("b", "c", 3)}


def test_total_can_be_a_word(saved):
    assert pairs(saved(",sum,total\nsum,0,5\ntotal,5,0\n")) == {("sum", "total", 5)}
    assert read_counts(saved("word1,word2,count\nsum,total,5\ntotal,,9\n")).singles[1] == 9


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("a,b,5\nc,d,1\nB,a,6", "lines 2 and 4"),
        ("a,b,1.234", "line 2: '1.234' may be a decimal or thousands"),
        ("a,b,1,234", "line 2: it has 4 cells"),
        ("a,b,-3", "line 2: '-3' is not a count"),
        ("a,b,2.5", "line 2: '2.5' is not a count"),
        ("a,b,n/a", "line 2: 'n/a' is not a number"),
        ("a,b,", "line 2: a number is missing"),
        ("", "no counts"),
        (f"a,{'x' * 501},5", "line 2.*the limit for a word is 500"),
    ],
)
def test_bad_counts_name_the_cause(saved, rows, cause):
    with pytest.raises(InputError, match=cause):
        read_counts(saved(f"word1,word2,count\n{rows}\n"))


def test_the_text_column_is_found_or_the_choices_named(saved):
    path = saved("no,remarks,owner\n1,oak table,Ann\n")
    with pytest.raises(InputError, match=r"'no', 'remarks', 'owner'.*--text-column"):
        texts(path)
    assert texts(path, text_column="Remarks") == ["oak table"]
    assert texts(saved("text\noak, pine; birch\nelm; ash\n")) == ["oak, pine; birch", "elm; ash"]


def test_json(saved):
    records = [{"Body": "oak", "id": 1}, {"id": 2, "Body": "pine"}]
    assert texts(saved(json.dumps(records, indent=1), "a.json")) == ["oak", "pine"]
    assert texts(saved("\n\n".join(map(json.dumps, records)), "a.jsonl")) == ["oak", "pine"]
    with pytest.raises(InputError, match="line 2, column"):
        texts(saved('{"text": "a"}\n{"text": \n', "a.jsonl"))


def test_markdown_and_html_give_only_prose(saved):
    markdown = (
        "---\ntitle: x\n---\n# Oak\n\nA **big** [tree](http://a.example/b).\n```py\ncode\n```\n"
    )
    assert texts(saved(markdown, "a.md")) == ["Oak A big tree."]
    page = "<nav>Menu</nav><h1>Oak</h1><p>A b<b>ig</b> &amp; "
    page += "<ruby>木<rt>き</rt></ruby><script>x()</script>"
    assert texts(saved(page, "a.html")) == ["Oak A big & 木"]


def test_word_and_pdf(tmp_path):
    docx, figure = pytest.importorskip("docx"), pytest.importorskip("matplotlib.figure").Figure()
    document = docx.Document()
    document.add_paragraph("Oak ").add_run("table")
    document.add_table(1, 1).cell(0, 0).text = "味噌"
    document.save(tmp_path / "a.docx")
    figure.text(0.1, 0.5, "Pine shelves hold books")
    figure.savefig(tmp_path / "a.pdf")
    assert texts(tmp_path / "a.docx") + texts(tmp_path / "a.pdf") == [
        "Oak table 味噌",
        "Pine shelves hold books",
    ]


@pytest.mark.parametrize("file", ["a.pdf", "a.docx", "a.xlsx", "a.txt.gz", "a.txt", "a.doc"])
def test_a_broken_file_is_named(saved, file):
    with pytest.raises(InputError, match=file):
        texts(saved(bytes(range(256)) * 40 + bytes(999), file))


def test_a_long_text_file_is_read_in_pieces_between_words(saved):
    pieces = texts(saved("oak pine birch " * (PIECE // 3), "a.txt"))
    assert len(pieces) > 1 and " ".join(pieces) == ("oak pine birch " * (PIECE // 3)).strip()


def test_word_lists(saved):
    assert read_words(saved("# fruit\nsalt, coarse\n\n C# \nc#\n", "a.txt")) == [
        "salt, coarse",
        "C#",
    ]
    with pytest.raises(InputError, match="circle"):
        read_variants(saved("variant,preferred\na,b\nb,a\n"))


def test_limits(saved, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="unpacks to over 100 times"):
        texts(saved(gzip.compress(b"spam " * 2_000_000) * 1000, "bomb.txt.gz"))
    monkeypatch.setattr(limits, "DOCUMENT_CHARACTERS", 1000)
    with pytest.raises(InputError, match="over 1,000 characters"):
        texts(saved(json.dumps({"text": "x" * 2000}), "a.jsonl"))
    monkeypatch.setattr(limits, "WHOLE_FILE_BYTES", 1000)
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", "x" * 5000)
    with pytest.raises(InputError, match="holds 5,000 bytes"):
        texts(tmp_path / "a.docx")


@pytest.mark.parametrize("text", ["a debt of €1.9trn or", "the Lake (−154m).", "Kωμωδία", "ｺﾞﾎﾞｳ"])
def test_short_utf8_is_not_taken_for_another_encoding(saved, text):
    assert texts(saved(text, "a.txt")) == [text]


def test_a_line_break_in_a_cell_is_a_space():
    found = " ".join(texts(INPUTS / "line-breaks.xlsx"))
    assert "heater" in found and "breakfast" in found and "x000D" not in found


@pytest.mark.parametrize(("end", "packer"), [("bz2", bz2), ("xz", lzma)])
def test_other_compressions(saved, end, packer):
    assert texts(saved(packer.compress(b"id,text\n1,oak\n"), f"a.csv.{end}")) == ["oak"]
    with pytest.raises(InputError, match="cannot be read"):
        texts(saved("oak and pine", f"a.txt.{end}"))


@pytest.mark.parametrize(
    ("file", "kind"),
    [
        ("a.xml", "XML"),
        ("a.eml", "mail"),
        ("a.zip", "an archive"),
        ("a.tar.xz", "an archive"),
        ("a.epub", "EPUB"),
        ("a", "application/zip"),
    ],
)
def test_other_formats_are_refused_by_name(tmp_path, file, kind):
    with zipfile.ZipFile(tmp_path / file, "w") as archive:
        archive.writestr("a.txt", "oak")
    with pytest.raises(InputError, match=kind):
        texts(tmp_path / file)


def test_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with pytest.raises(InputError, match="it is a pipe"):
        read_words(pipe)
    content = lzma.compress(b'{"text": "oak"}')
    threading.Thread(target=pipe.write_bytes, args=[content], daemon=True).start()
    with inputs.open_inputs([pipe], Reading(), Progress()) as found:
        assert texts(found[0].path) == ["oak"]
        assert inputs.sources([pipe], found)[0].startswith(inputs.PIPED)


def test_a_link_to_itself_and_a_name_that_is_not_utf8(tmp_path):
    (tmp_path / "loop.txt").symlink_to("loop.txt")
    (folder := tmp_path / os.fsdecode(b"caf\xe9")).mkdir()
    (folder / "a.txt").write_text("oak")
    with inputs.open_inputs([tmp_path], Reading(), progress := Progress()) as (file,):
        assert texts(file.path) == ["oak"] and file.name.endswith(r"caf\xe9/a.txt")
    assert "loop.txt" in progress.notes[0]
    with pytest.raises(InputError, match="its name is not UTF-8"):
        inputs.checked_paths(folder)


@pytest.mark.parametrize(
    ("read", "content"),
    [
        (read_words, (INPUTS / "no-header.csv").read_text()),
        (read_words, "loan,3\nterm,5\nbond,2\n"),
        (texts, "Good value\nToo slow\nComment\nFine\n"),
        (read_taxonomy, "oak,tree\nelm,tree\nword,category\nash,tree\n"),
    ],
)
def test_rows_are_not_lost_to_a_doubtful_header(saved, read, content):
    with pytest.raises(InputError, match="may be the header, or data like line 1"):
        read(saved(content))


def test_a_heading_can_also_be_a_word(saved):
    assert read_words(saved("term\nloan\nterm\n")) == ["loan", "term"]


@pytest.mark.parametrize(
    ("language", "labels"),
    [("en", {"substance", "poison", "food", "bread"}), ("de", {"Stoff", "Gift"})],
)
def test_words_get_only_labels_of_their_language(language, labels):
    concepts = read_taxonomy(INPUTS / "false-friends.ttl")[1]
    assert {label for c in concepts.values() for label in c.labels_in(language)} == labels


@pytest.mark.parametrize(
    ("rows", "cause"), [("q1,d1,2\nTotal,,2", "line 3: it needs a query"), ("", "no judgements")]
)
def test_bad_judgements_name_the_cause(saved, rows, cause):
    with pytest.raises(InputError, match=cause):
        read_judgements(saved(f"query,doc,grade\n{rows}\n"))


def test_json_ld(saved):
    path = INPUTS / "taxonomy.jsonld"
    concepts = read_taxonomy(path)[1]
    assert concepts["http://example.org/v/c5"].labels_in("ja") == ["鮭"]
    named = {"@id": "http://example.org/g", "@graph": json.loads(path.read_bytes())}
    assert read_taxonomy(saved(json.dumps(named), "a.json"))[1] == concepts
    with pytest.raises(InputError, match="not fetched"):
        read_taxonomy(saved('{"@context": ["context.json"]}', "a.jsonld"))


@pytest.mark.parametrize("encoding", ["Shift_JIS", "UTF-16"])
def test_rdf_in_its_declared_encoding(saved, encoding):
    content = (
        f'<?xml version="1.0" encoding="{encoding}"?><r:RDF '
        'xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" '
        'xmlns="http://www.w3.org/2004/02/skos/core#">'
        '<Concept r:about="urn:a"><prefLabel>味噌</prefLabel></Concept></r:RDF>'
    )
    assert read_taxonomy(saved(content, "a.rdf", encoding))[1]["urn:a"].labels == ["味噌"]
