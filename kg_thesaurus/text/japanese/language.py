"""Japanese: morphemes and their analyses, from Sudachi."""

import re
import threading
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from kg_thesaurus.text.base_language import EngineFilters, Language
from kg_thesaurus.text.dictionaries import loaded_once
from kg_thesaurus.text.grammar import Grammar
from kg_thesaurus.text.lemmas import NO_CORPUS, Analysis, CorpusUsage, analyse_morpheme, is_morpheme
from kg_thesaurus.text.normalise import CJK
from kg_thesaurus.text.parts_of_speech import LAST_CONTENT, PartOfSpeech

TAG = "ja"
GLOSSARY = "用語(?:集|解説|一覧|の定義)|^用語$"  # in a heading
GLOSSARY_COLUMN = "用語|語句|名称|略語|項目"  # heads the terms of a table

# Sudachi would cut C++ and Node.js apart, so it sees this mark in place of a run of Latin text.
# A single letter is left to it, for words like X線 and Tシャツ.
_MARK = "〓"
_LATIN = re.compile(
    r"〓|(?:\d\d?(?:,\d\d?)*-|\.?\d*)[A-Za-zÀ-ɏ][!-~À-ɏ’ ]*[A-Za-zÀ-ɏ\d+#](?:−|(?<=\d)-)?"
    r"|\d\d?(?:,\d\d?)+-[A-Za-z]"
)
_MAYBE_LATIN = re.compile("[〓A-Za-zÀ-ɏ]")  # far quicker to search for

# Formal nouns, light verbs and the verbs of compound particles, in their normal or usual spelling.
_FUNCTION_WORDS = """
事 物 為 時 所 様 訳 筈 侭 方 他 中 上 下 内 後 前 際 等 頃 間 度 毎 共 程 以上 以下 以外 場合
為る 有る 居る 成る 出来る 言う 因る よる 於く つく 就く 対する 関する 仕舞う 呉れる 貰う 下さる
頂く 致す 御座る 遣る 行う 来る 置く おく 得る 無い こう そう どう もう また 又 更に 未だ
こと もの ため いく おる とも 知れる しれる
"""
_FUNCTION = frozenset(_FUNCTION_WORDS.split())
_PEOPLE_SUFFIXES = frozenset(["達", "等", "さん", "ちゃん", "君", "氏"])  # plurals and honorifics
_POS_BY_MAJOR_TAG = {
    "名詞": PartOfSpeech.NOUN,
    "動詞": PartOfSpeech.VERB,
    "形容詞": PartOfSpeech.ADJECTIVE,
    "形状詞": PartOfSpeech.ADJECTIVE,
    "副詞": PartOfSpeech.ADVERB,
    "接頭辞": PartOfSpeech.PREFIX,
    "接尾辞": PartOfSpeech.SUFFIX,
}
_POS_BY_MINOR_TAG = {
    "固有名詞": PartOfSpeech.NAME,
    "数詞": PartOfSpeech.NUMBER,
    "助動詞語幹": PartOfSpeech.FUNCTION,
}
_NO_ID = 0x0FFFFFFF
_LONE_KANA = re.compile("[ぁ-ヿ]")


class Japanese(Language):
    """The `Language` for Japanese. Words in other scripts keep their surface forms."""

    engine_filters = EngineFilters(
        tokenizer="JapaneseTokenizer",
        before_rules=("JapaneseBaseFormFilter",),
        after_rules=("JapanesePartOfSpeechStopFilter", "JapaneseKatakanaStemFilter"),
    )

    def __init__(self, tag: str, fallback: Language) -> None:
        super().__init__(tag, fallback)
        self.cues = replace(
            self.cues,
            coordinators=self.cues.coordinators | {"、", "や", "・", "と", "及び"},
            inside_lists=self.cues.inside_lists | {"「", "」"},
            name_links=self.cues.name_links | {"・"},
        )

    @property
    def grammar(self) -> Grammar:
        """Only words in other scripts keep a tag with a region, so they get the fallback's."""
        from kg_thesaurus.text.japanese.grammar import GRAMMAR

        return GRAMMAR if self.tag == TAG else super().grammar

    def analyse(self, word: str, corpus: CorpusUsage = NO_CORPUS) -> Analysis:
        """The analysis of a morpheme token, or of any other folded word."""
        return analyse_morpheme(word) if is_morpheme(word) else super().analyse(word, corpus)

    def parts_of(self, word: str) -> list[str]:
        """Its shortest morphemes, which are much like the words in wordfreq's list."""
        return [morpheme.surface() for morpheme in morphemes_of(word, shortest=True)]

    def is_function_word(self, folded: str) -> bool:
        """Whether the word is a single kana, a formal noun or a light verb."""
        light = folded in _FUNCTION or bool(_LONE_KANA.fullmatch(folded))
        return light or super().is_function_word(folded)


@loaded_once
def dictionary() -> Any:
    """Sudachi's dictionary. Threads may share it, but never a tokenizer that it creates."""
    import sudachipy

    return sudachipy.Dictionary(dict="core")


def morphemes_of(text: str, *, shortest: bool = False) -> list[Any]:
    """Sudachi's longest units of a short text, or its shortest."""
    return list(_TOKENIZERS.by_mode("A" if shortest else "C").tokenize(text))


class _Tokenizers(threading.local):
    """Each thread's own tokenizers by mode, as threads cannot share one."""

    def __init__(self) -> None:
        self.by_mode = cache(lambda mode: dictionary().create(mode))


_TOKENIZERS = _Tokenizers()


def _part_of_speech(morpheme: Any) -> PartOfSpeech:
    major, minor, detail = morpheme.part_of_speech()[:3]
    pos = _POS_BY_MINOR_TAG.get(minor, _POS_BY_MAJOR_TAG.get(major, PartOfSpeech.FUNCTION))
    spellings = {morpheme.normalized_form(), written := morpheme.dictionary_form()}
    if pos == PartOfSpeech.SUFFIX and not _PEOPLE_SUFFIXES.isdisjoint(spellings):
        return PartOfSpeech.FUNCTION
    if pos == PartOfSpeech.SUFFIX and minor == "形状詞的":  # 的 makes a modifier, and ends no term
        return PartOfSpeech.PREFIX
    if detail == "形状詞可能" and written.endswith("的"):
        return PartOfSpeech.ADJECTIVE
    light = not _FUNCTION.isdisjoint(spellings) or _LONE_KANA.fullmatch(written)
    return PartOfSpeech.FUNCTION if light and pos <= LAST_CONTENT else pos


def spans(text: str) -> Iterator[tuple[int, int, bool | None]]:
    """Where each morpheme is and whether it is a content word; None for a run of Latin text."""
    start = 0
    for low, high in [*(run.span() for run in _LATIN.finditer(text)), (len(text), len(text))]:
        for morpheme in morphemes_of(text[start:low][:10_000]):
            if morpheme.surface().strip():
                content = _part_of_speech(morpheme) != PartOfSpeech.FUNCTION
                yield start + morpheme.begin(), start + morpheme.end(), content
        yield low, high, None
        start = high


class Morphemes:
    """Call it with a sentence to get the numbers of its pieces.

    A piece is a morpheme token, as `analyse_morpheme` reads it, or a run of other text. `number`
    gives a piece its number, and must never return 0. An instance serves one thread.
    """

    def __init__(self, number: Callable[[str], int], *, short_units: bool) -> None:
        fields = {"pos", "normalized_form", "dictionary_form"}
        if short_units:
            fields.add("split_a")
        self._tokenizer = dictionary().create("A" if short_units else "C", fields)
        self._cut = self._tokenizer.tokenize("")  # filled again for each sentence
        self._number = number
        self._known: dict[int, int] = {}
        self._runs: deque[str] = deque()

    def __call__(self, sentence: str) -> list[int]:
        """The numbers of the pieces of one sentence."""
        known, learn = self._known.get, self._learn
        return [known(m.word_id()) or learn(m) for m in self._morphemes(sentence)]

    def without_kana(self, sentence: str) -> list[int]:
        """The same for a sentence that has no kana, and so no verb or adjective that inflects."""
        numbers = []
        for morpheme in self._morphemes(sentence):
            if morpheme.part_of_speech()[0] in ("動詞", "形容詞"):
                surface = morpheme.surface()
                numbers.append(self._number(f"{PartOfSpeech.SUFFIX:d}\t{surface}\t{surface}"))
            else:
                numbers.append(self._known.get(morpheme.word_id()) or self._learn(morpheme))
        return numbers

    def _morphemes(self, sentence: str) -> Any:
        if _MAYBE_LATIN.search(sentence):
            self._runs = deque(_LATIN.findall(sentence))
            sentence = _LATIN.sub(_MARK, sentence)
        return self._tokenizer.tokenize(sentence, out=self._cut)

    def _learn(self, morpheme: Any) -> int:
        surface = morpheme.surface()
        if _MARK in surface:
            runs = re.sub(_MARK, lambda _: self._runs.popleft(), surface)
            return self._number(" ".join(runs.split()))
        if not CJK.search(surface) and surface not in ("、", "。", "「", "」"):
            return self._number(" ".join(surface.split()))
        normal, written = morpheme.normalized_form(), morpheme.dictionary_form()
        pos = _part_of_speech(morpheme)
        number = self._number(f"{pos:d}\t{normal}\t{written}")
        joined = pos == PartOfSpeech.NUMBER or morpheme.word_id() & _NO_ID == _NO_ID
        dashes = not surface.strip("ー-〜⁓〰")  # Sudachi reads -- as ー
        if not (joined or dashes or morpheme.is_oov()):  # these have no id of their own
            self._known[morpheme.word_id()] = number
        return number
