"""Text in any usual encoding gives the words that it gives in UTF-8, or a refusal."""

import pytest
from helpers import INPUTS

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.errors import InputError
from kg_thesaurus.sources import files, inputs
from kg_thesaurus.sources.formats import Reading
from kg_thesaurus.sources.lists import read_words
from kg_thesaurus.sources.readers.by_format import read_documents

ENGLISH = "The country’s farmers said that the company’s prices weren’t fair to small growers."
JAPANESE = "会場の入口で切符を買います。駐車場は駅の北側にあります。"
RUSSIAN = "Вчера вечером мы долго гуляли по старому городу и говорили о новой книге."
TEXTS = {
    "cp1252": ENGLISH,
    "cp1250": "Wczoraj wieczorem długo spacerowaliśmy po mieście i rozmawialiśmy o nowej książce.",
    "cp1251": RUSSIAN,
    "koi8-r": RUSSIAN,
    "gbk": "昨天晚上我们在老城区散步了很久，还谈到了一本关于经济发展的新书。",
    "big5": "昨天晚上我們在老城區散步了很久，還談到了一本關於經濟發展的新書。",
    "euc-kr": "어제 저녁에 우리는 오래된 도시를 걸으면서 새로운 책에 대해 이야기했습니다.",
    **dict.fromkeys(("iso-2022-jp", "cp932", "euc-jp", "utf-16"), JAPANESE),
}


def text(path, content):
    path.write_bytes(content)
    with files.open_text(path) as stream:
        return stream.read()


@pytest.mark.parametrize("encoding", TEXTS)
def test_the_same_text_as_in_utf8(tmp_path, encoding):
    assert text(tmp_path / "a.txt", TEXTS[encoding].encode(encoding)) == TEXTS[encoding]


def test_a_declared_charset_is_used(tmp_path):
    (page,) = read_documents(INPUTS / "meta-charset.html", Reading())
    assert all(word in page.text for word in ("会場", "切符", "駐車場"))
    page = '<meta charset="iso-8859-7"><p>The letter λ</p>'
    assert text(tmp_path / "a.html", page.encode("iso-8859-7")) == page


def test_utf8_that_mentions_a_charset_is_utf8(tmp_path):
    prose = f'Old pages start with <meta charset="iso-8859-1">. {ENGLISH}'
    assert text(tmp_path / "a.txt", prose.encode()) == prose


@pytest.mark.parametrize("prose", [ENGLISH, JAPANESE, RUSSIAN])
@pytest.mark.parametrize("flaw", [b" \x92 end", b" caf\xe9 end", b"\xe3\x81"])
def test_damaged_utf8_is_refused(tmp_path, prose, flaw):
    (path := tmp_path / "a.txt").write_bytes(prose.encode() + flaw)
    for read in (read_words, lambda path: list(read_documents(path, Reading()))):
        with pytest.raises(InputError, match=r"a\.txt: not all of it is utf-8"):
            read(path)


def test_utf8_after_a_long_start_in_ascii(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_SAMPLE_BYTES", 100)
    assert text(tmp_path / "a.txt", b"oak " * 50 + ENGLISH.encode()).endswith(ENGLISH)


def test_files_that_are_not_utf8_are_named(tmp_path):
    (tmp_path / "old").write_bytes(RUSSIAN.encode("koi8-r"))
    (tmp_path / "new").write_bytes(RUSSIAN.encode())
    paths, progress = [*tmp_path.iterdir(), INPUTS / "line-breaks.xlsx"], Progress()
    inputs.note_encodings({path: path.name for path in paths}, progress)
    assert "Not UTF-8: (1) old (koi8-r)" in progress.notes[0]
