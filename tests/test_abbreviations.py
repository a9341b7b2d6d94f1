"""Definitions in sentences, their words in a corpus, and the suggestions made of them."""

import numpy as np
import pytest

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus._runtime.workers import Workers
from kg_thesaurus.corpus import shards, stream, vocabulary
from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.corpus.settings import WordSettings
from kg_thesaurus.relations import abbreviations
from kg_thesaurus.relations.inputs import RelationInputs
from kg_thesaurus.sources.formats import Reading
from kg_thesaurus.sources.inputs import open_inputs
from kg_thesaurus.text.abbreviations.finder import find_form_pairs
from kg_thesaurus.text.sentences import split_sentences


def defined(text):
    return [one[:2] for _, one in find_form_pairs(split_sentences(text))]


@pytest.mark.parametrize(
    ("text", "short", "long"),
    [
        ("It keeps a write-ahead log (WAL) on disk.", "WAL", "write-ahead log"),
        ("It keeps a WAL (write-ahead log) on disk.", "WAL", "write-ahead log"),
        ("It keeps a write-ahead log [WAL].", "WAL", "write-ahead log"),
        ("It keeps a write-ahead log, or WAL for short.", "WAL", "write-ahead log"),
        ("WAL stands for write-ahead log in this book.", "WAL", "write-ahead log"),
        ("Use Coordinated Universal Time (UTC).", "UTC", "Coordinated Universal Time"),
        ("We gave lipopolysaccharide (LPS; 5 mg).", "LPS", "lipopolysaccharide"),
        ("They eat yogurt (also spelled yoghourt) daily.", "yoghourt", "yogurt"),
        ("昨日国際連合（国連）が発表した。", "国連", "国際連合"),
        ("国連（国際連合）が発表した。", "国連", "国際連合"),
        ("これを世界保健機関（WHO）が発表した。", "WHO", "世界保健機関"),
        ("これをWHO（世界保健機関）が発表した。", "WHO", "世界保健機関"),
        ("日本銀行（以下「日銀」という。）は動いた。", "日銀", "日本銀行"),
        ("就職活動、略して就活を始めた。", "就活", "就職活動"),
        ("就活とは就職活動の略である。", "就活", "就職活動"),
        ("新しいAndroid（アンドロイド）が出た。", "アンドロイド", "Android"),
        ("庭の紫陽花（あじさい）が咲いた。", "あじさい", "紫陽花"),
    ],
)
def test_a_definition_is_found(text, short, long):
    assert defined(text) == [(short, long)]


@pytest.mark.parametrize(
    "text",
    [
        "Smith (42) left in spring (1999) for Paris (France).",
        "Call count(ct) or json_each (json) with 8 megabytes (8MB).",
        "( ) (-) [] (A) ((( stands for",
        "山田太郎（42）は横浜市（神奈川県）で昨年（2010年）働いた。",
        "株式会社山田（以下「当社」という）は（ ）を（笑）略して。",
    ],
)
def test_a_remark_is_no_definition(text):
    assert defined(text) == []


def corpus_of(folder, texts, **settings):
    (folder / "texts").mkdir(exist_ok=True)
    for number, text in enumerate([*texts, "The server reads a table and a table has a row."]):
        (folder / "texts" / f"{number}.txt").write_text(text, encoding="utf-8")
    words, shelf = WordSettings(2, **settings), folder / "shards"
    with open_inputs([folder / "texts"], Reading(), Progress()) as files:
        done = shards.analyse(files, Reading(), words.segmentation, shelf, Workers(), Progress())
        return vocabulary.build_corpus(stream.join(files, done.shards, shelf), words)


def findings(corpus):
    none = np.zeros(0, int)
    return abbreviations.find(RelationInputs(corpus, None, none, none, none, none))


def suggested(corpus):
    texts = corpus.vocabulary.texts
    return {(texts[one.word1], texts[one.word2]): one for one in findings(corpus)}


TEXTS = [
    "Nothing is here. The server keeps a write-ahead log (WAL) on disk.",
    "Ask the Bureau of Alcohol, Tobacco and Firearms (BATF) about it.",
    "日本銀行（以下「日銀」という）は金利を上げた。",
]


def test_forms_that_are_used_once_are_words_with_their_sentence(tmp_path):
    corpus_of(tmp_path, TEXTS).save(tmp_path)
    corpus = Corpus.load(tmp_path)
    found = suggested(corpus)
    assert set(found) == {
        ("WAL", "write-ahead log"),
        ("BATF", "Bureau of Alcohol, Tobacco and Firearms"),
        ("日銀", "日本銀行"),
    }
    one = found["WAL", "write-ahead log"]
    assert (one.relation, one.sure, one.reason) == ("abbreviation", True, "defined once")
    [(sentence, _, _)] = corpus.quote(np.array([findings(corpus)[one]]))
    assert sentence == "The server keeps a write-ahead log (WAL) on disk."


@pytest.mark.parametrize(
    "settings",
    [{"phrases": False}, {"tokenised": True}, {"terms": ["table"]}, {"stop_words": ["WAL"]}],
)
def test_settings_that_keep_a_form_out(tmp_path, settings):
    corpus = corpus_of(tmp_path, TEXTS, **settings)
    assert "WAL" not in corpus.vocabulary.texts
    assert all(short != "WAL" for short, _ in suggested(corpus))


def test_meanings_stay_apart_and_spellings_do_not(tmp_path):
    texts = [
        "She has peritoneal dialysis (PD).",
        "We used potential difference (PD) there.",
        "A computed tomography (CT) scan was made.",
        "Then came computed tomographic (CT) images.",
    ]
    found = suggested(corpus_of(tmp_path, texts))
    assert [one.sure for (short, _), one in found.items() if short == "PD"] == [False, False]
    [one] = [one for (short, _), one in found.items() if short == "CT"]
    assert (one.sure, one.reason) == (True, "defined 2 times")


def test_one_definition_does_not_speak_for_many_documents(tmp_path):
    places = ["kitchen", "garden", "office", "cellar", "school", "garage", "library"]
    texts = ["We measured protein content (PC).", *(f"The {p} has a PC." for p in places)]
    assert not suggested(corpus_of(tmp_path, texts))["PC", "protein content"].sure
