"""Languages other than English and Japanese, scripts, and what capitals mean."""

import numpy as np
import pytest
from helpers import INPUTS

from kg_thesaurus.text import detection, dictionaries, lookup
from kg_thesaurus.text.lexicon import Lexicon
from kg_thesaurus.text.parts_of_speech import LAST_CONTENT, PartOfSpeech
from kg_thesaurus.text.sentences import split_sentences
from kg_thesaurus.text.tokens import Tokeniser, tokenise

GERMAN = (
    "Das Paket war nicht da, und die Pakete sind in den Paketen. Die Größe des Pakets ist mit "
    "dem Namen des Paketes auf der Liste, die er hat."
)
FRENCH = "L'installation d'un paquet est dans les paquets de son système, et l'Europe ne dit pas."
SPANISH = "El paquete de la ciudad es uno de los paquetes que se venden por las ciudades."
ENGLISH = "The son of the king lost his hat in the war, and men die with the point-in-time plan."
CHINESE = "我们在这个城市里学习了很多新的知识。他们是大学的学生。"


def lexicon_of(*texts, language=None):
    tokeniser = Tokeniser()
    for text in texts:
        sentences = split_sentences(text)
        tokeniser.add(sentences, detection.identify(sentences))
    types, ids, lengths = tokeniser.finish()
    starts = np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
    return Lexicon(types, ids, starts, language, (), lemmas=True)


def entries(lexicon, words):
    found = zip(lexicon.written, lexicon.entry, strict=True)
    return {entry for written, entry in found if written in words.split()}


def test_a_mixed_corpus():
    lexicon = lexicon_of(GERMAN, FRENCH, SPANISH, ENGLISH)
    for tag, forms in {
        "de": "Paket Pakete Paketen Pakets Paketes",
        "fr": "paquet paquets",
        "es": "ciudad ciudades",
    }.items():
        (entry,) = entries(lexicon, forms)
        assert (lexicon.entry_language[entry], lexicon.pos[entry]) == (tag, PartOfSpeech.NOUN)
    assert {"installation", "Europe", "d'"} < set(lexicon.written)
    for word in ("die", "war", "hat", "son"):
        content = [e for e in entries(lexicon, word) if lexicon.pos[e] <= LAST_CONTENT]
        assert [lexicon.entry_language[e] for e in content] == ["en"]


def test_a_language_can_be_forced():
    assert set(lexicon_of(GERMAN, ENGLISH, language="en").entry_language) == {"en"}


@pytest.mark.parametrize(
    "text",
    ["for (i = 0; i < n; i++) del x[en]", "Juan de la Cruz\nLudwig van der Rohe", "die hard", "1"],
)
def test_odd_documents_stay_english(text):
    assert detection.identify(split_sentences(text)) is None


@pytest.mark.parametrize("word", ["می\u200cخواهم", "ภาษาที่", "हिन्दी", "שָׁלוֹם", "မြန်မာ"])
def test_marks_and_joiners_stay_inside_words(word):
    assert tokenise([f"({word})"]) == [["(", word, ")"]]


@pytest.mark.parametrize(("language", "text"), [("Chinese", CHINESE), ("Thai", "ภาษาไทยเป็นภาษา")])
def test_unsegmented_text_is_refused(kgt, name, tmp_path, language, text):
    (path := tmp_path / "text.txt").write_text(text, encoding="utf-8")
    result = kgt("sync", "corpus", path, "-t", name)
    assert result.status and all(s in result.err for s in (language, "--tokenised", "text.txt"))


def test_stray_chinese_gets_no_verbs():
    text = f"東京都知事選挙\n{CHINESE}\nこれはそのときのことについてのものです。"
    assert detection.unsegmented(split_sentences(text)) is None
    lexicon = lexicon_of(text)
    assert PartOfSpeech.VERB not in lexicon.pos and "選挙" in "".join(lexicon.written)


def test_acronyms_stay_apart():
    text = (INPUTS / "acronyms.txt").read_text() + "The cat had a CAT scan. Do NOT go, it is not."
    lexicon = lexicon_of(text)
    for pair in ("LED led", "AIDS aid", "US us", "WHO who", "IT it", "CAT cat"):
        assert len(entries(lexicon, pair)) == 2, pair
    assert len(entries(lexicon, "LED LEDs")) == len(entries(lexicon, "NOT not")) == 1


def test_headings_make_no_new_words():
    headings = "String Functions and Operators\nACME BUYS RIVAL\n" * 9
    lexicon = lexicon_of(
        headings + "We buy the function and the API with APIs. The index has indexes or indices. "
        "They mar the view of Mars."
    )
    for forms in ("Functions function", "BUYS buy", "API APIs", "index indexes indices"):
        assert len(entries(lexicon, forms)) == 1, forms
    assert len(entries(lexicon, "Mars mar")) == 2


def test_hyphens_and_spaces_find_each_other():
    spaced, hyphenated = "point in time recovery", "point-in-time recovery"
    assert len(set(lookup.keys_of([spaced, hyphenated]))) == 1
    assert lookup.by_spelling([spaced], [(hyphenated, [hyphenated])]) == {spaced: hyphenated}


def test_lookups_prefer_the_exact_case():
    stored = [("LED", ["LED"]), ("lead", ["lead", "led"])]
    assert lookup.by_spelling(["led", "ＬＥＤ"], stored) == {"led": "lead", "ＬＥＤ": "LED"}


def test_dashes_are_not_taken_for_a_long_vowel_that_came_before_them():
    dashes = "「--」と書く。"
    assert tokenise(["「ー」と書く。", dashes])[1] == tokenise([dashes])[0]


def test_the_copy_of_the_dictionary_is_mended_and_need_not_be_written(tmp_path, monkeypatch):
    load = dictionaries.common_lemmas.__wrapped__
    monkeypatch.setenv("KGT_DOWNLOADS", str(tmp_path))
    lemmas, [copy] = load("en"), tmp_path.iterdir()
    assert lemmas["mice"] == "mouse" and load("en") == lemmas
    copy.write_bytes(copy.read_bytes()[:1000])
    assert load("en") == lemmas and copy.stat().st_size > 1000
    monkeypatch.setenv("KGT_DOWNLOADS", str(copy / "no folder"))
    assert load("en") == lemmas
