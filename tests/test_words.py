"""From text to words: lemmas, variants, terms and repeats."""

import random
import string
import subprocess
import sys

import numpy as np
import pytest
from helpers import INPUTS, documents, words_of

from kg_thesaurus.corpus import stream
from kg_thesaurus.corpus.settings import WordSettings
from kg_thesaurus.corpus.vocabulary import build_corpus
from kg_thesaurus.terms.identity import identify
from kg_thesaurus.text import languages, lookup
from kg_thesaurus.text.parts_of_speech import PartOfSpeech
from kg_thesaurus.text.sentences import split_sentences
from kg_thesaurus.text.term_spotter import Spotter
from kg_thesaurus.text.tokens import Tokeniser, tokenise
from kg_thesaurus.text.typography import standard


@pytest.fixture
def build(kgt, name, tmp_path):
    """Sync some text or a file, and give each word's count."""

    def call(source, *options):
        if isinstance(source, str):
            (tmp_path / "text.txt").write_text(source, encoding="utf-8")
            source = tmp_path / "text.txt"
        assert kgt(
            "sync",
            "corpus",
            source,
            "--min-count",
            1,
            "--replace",
            "--clear",
            "all",
            "-t",
            name,
            "--json",
            *options,
        ).rows
        found = "MATCH (w:Word {thesaurus: $thesaurus}) RETURN w.text AS text, w.count AS count"
        return {
            row["text"]: row["count"] for row in kgt("cypher", found, "-t", name, "--json").rows
        }

    return call


def listing(tmp_path, file, text):
    (tmp_path / file).write_text(text, encoding="utf-8")
    return tmp_path / file


def test_sentences():
    text = "Dr. Smith met J. Doe, e.g. at 5.30 today. Really? 雨だ。「そうか。」と言う！終わり"
    assert split_sentences(text) == [
        *("Dr. Smith met J. Doe, e.g. at 5.30 today.", "Really?"),
        *("雨だ。", "「そうか。」と言う!", "終わり"),
    ]


def test_a_wrapped_line_goes_on_but_a_title_does_not():
    wrapped = "Title\nThis line was wrapped by an editor because it grew rather\nlong."
    assert split_sentences(wrapped)[0] == "Title" and len(split_sentences(wrapped)) == 2


def test_codes_stay_whole():
    tokens = tokenise(["COVID-19, Node.js and I/O (see https://example.org/a), C++."])[0]
    assert {"COVID-19", "Node.js", "I/O", "C++"} < set(tokens)
    assert not any("example" in token for token in tokens)


def test_symbols(build):
    assert {"C++", "C#", "C", ".NET", "net"} < build(INPUTS / "symbols.txt").keys()


def test_unicode_forms(build, kgt, name):
    counts = build(INPUTS / "unicode-forms.txt")
    assert (counts["ゴボウ"], counts["LED"]) == (3, 2)
    for spelling, word in {
        "ｺﾞﾎﾞｳ": "ゴボウ",
        "牛蒡": "ゴボウ",
        "ごぼう": "ゴボウ",
        "ＬＥＤ": "LED",
        "led": "LED",
    }.items():
        assert (
            kgt("related", spelling, "-t", name, "--json").rows
            == kgt("related", word, "-t", name, "--json").rows
        )


def test_a_line_longer_than_sudachi_takes(build):
    assert build(INPUTS / "long-line.txt") == {"味噌": 3200, "醤油": 3200}


def test_cp932_gives_the_words_of_its_utf8_copy(build, tmp_path):
    copy = listing(tmp_path, "copy.csv", (INPUTS / "cp932.csv").read_text("cp932"))
    assert build(INPUTS / "cp932.csv") == build(copy)
    assert build(INPUTS / "cp932.csv", "--encoding", "cp932")["味噌"] == 2


@pytest.mark.parametrize("mark", [True, False])
def test_stop_words_with_or_without_a_byte_order_mark(build, tmp_path, mark):
    stop = listing(
        tmp_path, "stop.txt", (INPUTS / "bom-stopwords.txt").read_text("utf-8")[not mark :]
    )
    assert build("会議の資料を配る。", "--stop-words", stop).keys() == {"配る"}


def test_forms_merge_and_show_as_people_write_them(build, kgt, name):
    counts = build(
        "The iPhone has DNA. Two iPhones and an IPHONE. Mice chase a mouse. A colour, the color "
        "and more colours. Send an e-mail or an email or more e-mail. 子供と子どもと子供が走った。"
    )
    wanted = {"iPhone": 3, "DNA": 1, "mouse": 2, "colour": 3, "e-mail": 3, "子供": 3, "走る": 1}
    assert wanted.items() <= counts.items() | {("colour", counts.get("color"))}
    for form in ("iphones", "Mice", "colors", "EMAIL", "こども", "走った"):
        assert kgt("community", form, "-t", name).status == 0


def test_multi_word_terms_are_found(build):
    chance, filler = random.Random(0), [d["text"] for d in documents()]
    verbs = ["helps", "changes", "is for", "was near", "has", "can find"]
    nouns = ["river", "loan", "violin", "apple", "zinc", "boat"]
    english = [
        f"The use of machine learning {v} the {n}." for v in verbs for n in chance.sample(nouns, 3)
    ]
    japanese = [
        f"{a}は量子暗号通信を{b}。"
        for a in ("大学", "企業", "政府")
        for b in ("試す", "学ぶ", "選ぶ")
    ]
    counts = build("\n".join(filler + english + japanese))
    assert (counts["machine learning"], counts["量子暗号通信"]) == (18, 9)
    assert "machine learning" not in build("\n".join(filler + english), "--no-phrases")


def test_protected_terms_and_variants(build, kgt, name, tmp_path):
    protect = listing(tmp_path, "keep.txt", "The Who\nglasses\n")
    variants = listing(
        tmp_path,
        "variants.csv",
        "variant,preferred\nNYC,New York\nBig Apple,New York\nGotham,New York\n",
    )
    text = "I saw The Who in NYC. New York is the Big Apple. My glasses are glass."
    counts = build(text, "--protect", protect, "--variants", variants)
    assert {"The Who": 1, "New York": 3, "glasses": 1, "glass": 1}.items() <= counts.items()
    assert "New York" in kgt("community", "gotham", "-t", name).out


def test_tokenised_text_is_taken_as_it_is(build):
    assert build("new_york cats 東京都 の 猫\ncats 猫", "--tokenised") == {
        "new_york": 1,
        "cats": 2,
        "東京都": 1,
        "猫": 2,
    }


def test_other_languages_get_lemmas(build, kgt, name):
    text = (
        "Die Kinder spielen im Garten. Das Kind sieht den Hund und die Katze. Häuser brennen. " * 3
    )
    assert {"Kind": 6, "Hund": 3}.items() < build(text).items()
    tags = "MATCH (w:Word {thesaurus: $thesaurus}) RETURN DISTINCT w.language AS tag"
    assert kgt("cypher", tags, "-t", name, "--json").rows == [{"tag": "de"}]


@pytest.mark.parametrize("tag", ["en-GB", "en-US"])
def test_a_regional_tag_is_english(build, kgt, name, tag):
    text = "The mice chase a mouse. A colour, the color and more colours."
    assert build(text) == build(text, "--language", tag)
    tags = "MATCH (w:Word {thesaurus: $thesaurus}) RETURN DISTINCT w.language AS tag"
    assert kgt("cypher", tags, "-t", name, "--json").rows == [{"tag": tag}]


@pytest.mark.parametrize(
    ("tag", "key"), [("en", "color"), ("en-GB", "color"), ("und", "colours"), ("ja", "colours")]
)
def test_every_language_keeps_the_protocol(tag, key):
    language = languages.get(tag)
    assert language.tag == tag
    assert language.analyse("colours").key == lookup.key_of("Colours", tag) == key
    assert lookup.keys_of(["Colours", "走った"], tag, stems=True) == [key, "走る"]
    assert language.analyse("1,000").pos == PartOfSpeech.NUMBER
    assert language.analyse("?").pos == PartOfSpeech.FUNCTION
    assert language.is_function_word("the") and not language.is_function_word("colours")


@pytest.mark.parametrize(
    "modules",
    [
        "text.languages text.lookup corpus.settings",
        "sources.documents sources.inputs sources.lists sources.reviews",
    ],
)
def test_light_modules_load_no_heavy_library(modules):
    imports = "".join(f"import kg_thesaurus.{module}; " for module in modules.split())
    script = f"import sys; {imports}print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    heavy = {"numpy", "numba", "scipy", "simplemma", "sudachipy", "openpyxl", "rapidfuzz"}
    assert heavy.isdisjoint(loaded)


def test_boilerplate_makes_no_edges(kgt, name, tmp_path):
    footer = "Subscribe to the newsletter about copper and violin, issue {}."
    pages = [f"{d['text']} {footer.format(n)}" for n, d in enumerate(documents())]
    path = listing(tmp_path, "pages.txt", "\n".join(pages))
    assert kgt("sync", "corpus", path, "--format", "lines", "-t", name).status == 0
    assert kgt("related", "newsletter", "-t", name).status == 1
    assert "violin" not in words_of(
        kgt("related", "copper", "--by", "chi2", "-n", 99, "-t", name, "--json")
    )


def test_a_tiny_repeated_corpus_has_no_nan(build, kgt, name):
    assert build("tea cup\ntea cup\ntea pot\ntea pot", "--format", "lines", "--no-phrases") == {
        "tea": 4,
        "cup": 2,
        "pot": 2,
    }
    for pair in (("tea", "cup"), ("cup", "pot")):
        rows = kgt("similarity", *pair, "--measure", "all", "-t", name, "--json").rows
        assert len(rows) == 18 and all((row["value"] is None) == bool(row["note"]) for row in rows)


@pytest.mark.parametrize("text", ["alone", "alone\napart"])
def test_words_that_never_co_occur(build, kgt, name, text):
    assert build(text)["alone"] == 1
    assert kgt("community", "alone", "-t", name, "--json").rows[0]["words"] == ["alone"]


def test_terms_are_counted_as_a_search_engine_would(kgt, name, tmp_path):
    texts = [
        "Machine learning in Tokyo",
        "a machine and machines",
        "machine-learning. 液晶テレビ",
        "液晶 and Tokyo",
        "Tokyo",
    ]
    terms = listing(tmp_path, "terms.txt", "machine\nmachine learning\nTokyo\n液晶\nunicorn\n")
    path = listing(tmp_path, "docs.txt", "\n".join(texts))
    result = kgt("sync", "corpus", path, "--format", "lines", "--terms", terms, "-t", name)
    assert "unicorn" in result.err and "5 words" in result.out
    for a, b, counts in [("machine", "machine learning", [2, 2, 1]), ("液晶", "tokyo", [2, 3, 1])]:
        why = kgt("explain", a, b, "-t", name, "--json").rows[0]
        assert [why["count1"], why["count2"], why["count"], why["unit"]] == [*counts, "documents"]


def vocabulary_of(text, **settings):
    """The words of a text, without a database."""
    tokeniser = Tokeniser()
    tokeniser.add(split_sentences(text))
    types, ids, lengths = tokeniser.finish()
    documents = np.zeros(1, stream.DOCUMENT)
    documents["sentences"], documents["tokens"] = len(lengths), len(ids)
    tokens = stream.Stream(types, ids, stream.starts_of(lengths), documents, ["text"], [])
    return build_corpus(tokens, WordSettings(min_count=1, phrases=False, **settings)).vocabulary


def counts_of(text, **settings):
    words = vocabulary_of(text, **settings)
    return dict(zip(words.texts, words.counts, strict=True))


def test_acronyms_are_words_however_rare():
    counts = counts_of((INPUTS / "acronyms.txt").read_text("utf-8"))
    assert [counts[word] for word in ("LED", "AIDS", "US", "WHO", "IT")] == [3, 2, 2, 2, 2]
    once = counts_of(
        "She works in IT and likes it. Ask WHO, who told us that US farms need aid. He led a "
        "study of AIDS under LED lamps. Do NOT go, as it is not safe."
    )
    assert [once.get(w) for w in ("IT", "WHO", "US", "AIDS", "LED", "NOT")] == [*[1] * 5, None]


def test_a_protected_acronym_leaves_the_common_word_alone():
    text = "WHO STAFF met us. The man who led it leads the US IT LED trade. NASA is Nasa."
    counts = counts_of(text, protected=["WHO", "US", "IT", "LED", "NASA"])
    assert [counts[w] for w in ("WHO", "US", "IT", "LED", "NASA")] == [1, 1, 1, 1, 2]


def test_scientific_names():
    counts = counts_of((INPUTS / "science-names.txt").read_text("utf-8"))
    wanted = {"CD4+": 1, "CD4-": 1, "2,4-D": 1, "Ca2+": 1, "Zorvex": 2, "cancer": 2, "IL-2": 3}
    assert wanted.items() < counts.items() and {"asthma", "Calmitol", "Na+"} < counts.keys()
    assert not counts.keys() & {"CD4", "4-D", "Ca2", "IL"}


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Fe³⁺ Cl⁻ SO₄²⁻ CD8− HER2– CD4+CD25+", "Fe3+ Cl- SO42- CD8- HER2- CD4+ CD25+"),
        ("2,4,5-T N,N-dimethyl hexane-1,6-diol", "2,4,5-T N,N-dimethyl hexane-1,6-diol"),
        ("SARS–CoV–2 NF–κB 5–HT α–helix", "SARS-CoV-2 NF-κB 5-HT α-helix"),
        ("Acme℠ Acme™-made risk¹²,¹⁴ gene³⁻⁵ UK² p53¹", "Acme Acme-made risk gene UK p53"),
        ("cm² ¹⁴C CO₂ Notch1", "cm2 14C CO2 Notch1"),
        ("pre- and post-war a+b x1+x2 18+", "pre - and post-war a + b x1 + x2 18 +"),
        ("left–so US–China won–20 1990–95", "left – so US – China won – 20 1990 – 95"),
        ("1,000-seat 3,4 well - no", "1,000 - seat 3 , 4 well - no"),
    ],
)
def test_signs_in_names_and_in_prose(text, tokens):
    assert tokenise([standard(text)]) == [tokens.split()]


def test_scientific_names_in_japanese():
    assert {"CD4+", "CD4-", "2,4-D"} < counts_of("CD4+細胞とCD4-細胞に2,4-Dを与えた。").keys()


def test_radicals_are_kanji():
    counts = counts_of((INPUTS / "radicals.txt").read_text("utf-8"))
    assert {"長崎", "市長", "住民", "神戸", "関西", "青年", "歯科"} < counts.keys()


def test_detached_voicing_marks():
    assert counts_of("カ゛ラスとハ゜ンとりんこ゛を買う。") == counts_of(
        "ガラスとパンとりんごを買う。"
    )


def test_function_words_that_are_also_nouns():
    text = "The coal mine closed. They drilled an oil well. She has back pain."
    assert {"mine", "well", "back"} < counts_of(text).keys()
    assert not counts_of("The book is mine. He came back and slept well.").keys() & {"mine", "back"}


def test_a_hyphen_that_makes_another_word():
    counts = counts_of(
        "They re-sign him. He re-signed. We resign. I re-cover it and recover. Re-open or reopen."
    )
    assert [counts[word] for word in ("re-sign", "resign", "re-cover", "recover")] == [2, 1, 1, 1]
    assert len(set(lookup.keys_of(["re-open", "reopen"]))) == 1


def test_a_decided_word_keeps_its_node_when_its_key_changes():
    words = vocabulary_of("They re-sign him, and we resign.")
    nodes = [{"text": forms[0], "forms": forms} for forms in words.forms]
    stored = {"resign": {"text": "re-sign", "forms": ["re-sign", "resign"]}}
    keys = dict(zip(words.texts, identify(words.keys, nodes, stored, {"resign"}), strict=True))
    assert keys["re-sign"] == "resign" != keys["resign"]


@pytest.mark.parametrize(
    ("alphabet", "length"),
    [
        (string.ascii_letters + string.digits, 24),
        (string.ascii_letters, 32),
        (string.ascii_letters + string.digits + "+/", 40),
        (string.ascii_letters + string.digits + "-_", 43),
        (string.ascii_uppercase + "234567", 20),
        (string.ascii_lowercase + string.digits, 25),
        ("0123456789abcdef", 32),
    ],
)
def test_random_strings_are_not_words(alphabet, length):
    chance = random.Random(0)
    keys = ["".join(chance.choices(alphabet, k=length)) for _ in range(200)]
    found = tokenise([f"key={key}." for key in keys])
    assert sum(tokens != ["key", "=", "¤", "."] for tokens in found) < 0.02 * len(keys)


def test_keys_and_addresses_leave_nothing_behind():
    text = (
        "Send tok_9fQ2xLr7Vb0ZkT4mWc8Hs1 or 3f2b8c1e-9a4d-4e7b-b6c5-0d1f2a3b4c5d to "
        "sean.o'neill@example.org or d’arcy@example.org.\n鍵はZk4T9mWc8Hs1fQ2xLr7Vb0です。"
    )
    assert counts_of(text).keys() == {"send", "鍵"}


def test_long_names_are_not_random():
    names = [
        "XMLHttpRequestUpload",
        "getElementsByTagNameNS",
        "ISO8601DateFormatter",
        "acetylcholinesterase",
        "TLS_ECDHE_RSA_WITH_AES_128",
        "pg_stat_get_db_conflict_all",
        "Geschwindigkeitsbeschränkung",
        "1,25-dihydroxycholecalciferol",
        "INTERNATIONALISATION",
        "Selbstschutzpflicht",
    ]
    assert tokenise(names) == [[name] for name in names]


def test_typeset_words_are_found_where_they_stand():
    written = [
        "CD4⁻",
        "CD4+",
        "CD4",
        "Ca²⁺",
        "IL–2",
        "Zorvex",
        "cancer",
        "2,4-D",
        "神⼾",
        "カ゛ラス",
    ]
    words = ["CD4-", "CD4+", "CD4", "Ca2+", "IL-2", "Zorvex", "cancer", "2,4-D", "神戸", "ガラス"]
    text = "ﬁne… {}, {} {} {} {} {}™ {}¹² {}\n{}の{}だ。".format(*written)
    spellings = [(word, [word]) for word in words]
    spots = Spotter([[word] for word in words], "en").find(text)
    assert [(word, text[start:end]) for start, end, word in spots] == list(enumerate(written))
    assert lookup.by_spelling(written, spellings) == dict(zip(written, words, strict=True))
    assert Spotter([["CD4-"]], "en").find("CD4 or CD4+ or cd4- cells") == [(15, 19, 0)]
