"""Each format of documents gives its prose, once, and nothing else."""

import json
import re

import pytest
from helpers import INPUTS

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.errors import InputError, UsageError
from kg_thesaurus.sources.documents import Document
from kg_thesaurus.sources.formats import Reading
from kg_thesaurus.sources.inputs import open_inputs
from kg_thesaurus.sources.readers import html, markdown
from kg_thesaurus.sources.readers.aozora import without_readings
from kg_thesaurus.sources.readers.by_format import read_documents
from kg_thesaurus.sync.saved_settings import SavedSettings
from kg_thesaurus.text.sentences import split_sentences


def read(file, *columns):
    return list(read_documents(INPUTS / file, Reading(text_column=columns)))


def prose(file, *columns):
    return "\n".join(line for d in read(file, *columns) for line in split_sentences(d.text))


def html_text(page):
    return Document.of(html.blocks_of(page)).text


def test_several_text_columns():
    first = read("survey.xlsx", "良かった点", "改善してほしい点")[0]
    assert split_sentences(first.text) == ["講師の説明が丁寧だった", "会場の空調が寒かった"]
    assert list(first.fields) == ["回答者"]
    with pytest.raises(InputError, match="感想"):
        read("survey.xlsx", "良かった点", "感想")


@pytest.mark.parametrize("columns", ["AB", ("TI", "AB")])
def test_text_columns_are_remembered(columns):
    memory = SavedSettings({}, ())
    given = memory.options(Reading(text_column=columns))
    assert SavedSettings(json.loads(json.dumps(memory.values)), ()).options(Reading()) == given
    assert SavedSettings({"text_column": "AB"}, ()).options(Reading()).text_columns == ["AB"]


def test_a_text_file_with_columns():
    assert prose("savedrecs.txt", "AB").split("\n")[1:] == [
        "Ivy shades the wall and shelters sparrows.",
        "Lichen vanishes where smog is thick.",
    ]
    with pytest.raises(InputError, match="'AB'"):
        read("savedrecs.txt", "Summary")


def test_an_option_that_does_not_apply_is_named_or_refused():
    reading, progress = Reading(text_column="AB"), Progress()
    paths = [INPUTS / "markdown.md", INPUTS / "hard-wrap-ja.txt"]
    with pytest.raises(UsageError, match="--text-column"), open_inputs(paths, reading, progress):
        pass
    with open_inputs([*paths, INPUTS / "savedrecs.txt"], reading, progress):
        assert re.search("--text-column.*markdown.md", "".join(progress.notes))


@pytest.mark.parametrize("path", ["messages.text", "messages[].text"])
def test_nested_json(path):
    second = read("chat.json", path)[1]
    assert (second.text, second.id) == ("Bring your passport and a raincoat.", "2")
    assert second.fields["from"] == "User B"


@pytest.mark.parametrize("columns", [(), ("messages.txet",), ("name", "title")])
def test_the_paths_to_text_are_offered(columns):
    with pytest.raises(InputError, match=r"'messages\.text'.*--text-column"):
        read("chat.json", *columns)


def test_json_keys_with_dots_and_records_without_the_key(tmp_path):
    rows = [{"a.b": "oak", "c": {"d": ["elm", "ash"]}}, {"a": {"b": "fir"}}]
    (tmp_path / "a.json").write_text(json.dumps(rows))
    assert prose(tmp_path / "a.json", "a.b", "c.d") == "oak\nelm ash\nfir"


def test_word():
    pytest.importorskip("mammoth")
    text = prose("ruby-boxes-notes.docx")
    for word in ("病院で", "thatch", "marsh", "walrus", "otter", "parsnips"):
        assert text.count(word) == 1
    assert not re.search(r"びょういん|turnips|\[1|↑|pondThe", text)


def test_pdf_hyphens():
    pytest.importorskip("pypdfium2")
    text = prose("hyphens.pdf")
    assert text.count("temperature") == text.count("fermentation") == 2
    assert all(word in text for word in ("copper-lined", "steam-driven", "COVID-19"))


def test_html_marks_and_blocks():
    words = set(re.findall(r"\w+", prose("footnote-marks.html")))
    assert words >= {"lettuce", "cabbage", "Pruning", "shears", "Tomatoes", "greenhouse", "CO2"}
    assert words >= {"compost", "strawberry", "Subscribe", "Melon"}


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ('<div class="navheader"><a href="i.html">Home</a> Trees</div><p>Oak', "Oak"),
        ('<ul role="navigation"><li>Home</ul>Oak', "Oak"),
        ('<section id="navigation"><p>Ships steer</section>', "Ships steer"),
        ('<div class="nav"><main>Oak</main></div><p class="naval">Elm', "Oak Elm"),
        ('Oak<a href="#n">1</a> elm<sup>[note 2]</sup> Ca<sup>2+</sup>', "Oak elm Ca2+"),
        ('<a>Oak</a><a>elm</a><span style="display:inline-block">ash</span>', "Oak elm ash"),
    ],
)
def test_html(page, text):
    assert html_text(page).split() == text.split()


def test_markdown():
    words = set(re.findall(r"\w+", prose("markdown.md")))
    assert words >= {"pump", "tank", "loop", "red", "green"}
    assert not words & {"fencedcode", "indentedcode"}
    source = "A <script> tag[^n] ![oak](a.png)\n\n[^n]: elm\n\n|ash|fir|\n|-|-|\n"
    assert html_text(markdown.to_html(source)).split() == ["A", "tag", "oak", "elm", "ash", "fir"]


def test_aozora():
    text = prose("aozora.txt")
    assert "呟い" in text and "提灯を提げて" in text and text.count("提灯") == 1
    assert not re.search("つぶ|傍点|字下げ|ルビ|[|《]", text)
    assert without_readings("映画《ハムレット》と提灯《ちょうちん》") == "映画《ハムレット》と提灯"


def test_wrapped_japanese():
    text = prose("hard-wrap-ja.txt")
    assert all(word in text for word in ("コンピュータ", "申請書", "工事", "セミナー"))


@pytest.mark.parametrize(
    "text",
    [
        "図書館\n駐車場\n申請書",
        "図書館からの大切なお知らせ\n来月から新しいコンピュータを導入するので休館します。",
        "町の図書館が新しい端末を導入\n駅前の駐車場で改修工事が開始",
    ],
)
def test_japanese_lists_and_headings_are_not_joined(text):
    assert split_sentences(text) == text.split("\n")


def test_hyphens_in_wrapped_text():
    assert split_sentences("The temper-\nature of an oak-\nlined vat") == [
        "The temperature of an oak-lined vat"
    ]
