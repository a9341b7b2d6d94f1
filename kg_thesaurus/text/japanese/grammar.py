"""Japanese compounds, affixes and patterns, and what Sudachi knows of people and synonyms."""

import re
from collections.abc import Container, Iterator
from typing import Any

from kg_thesaurus.errors import import_extra
from kg_thesaurus.text.english import grammar as latin
from kg_thesaurus.text.grammar import (
    SHORTEST_HEAD,
    UNKNOWN_PART,
    Grammar,
    HeadForm,
    HeadSplit,
    HearstPattern,
    Shape,
    Traits,
    WordClass,
    words_of,
)
from kg_thesaurus.text.japanese import abbreviations, definitions, other_names
from kg_thesaurus.text.japanese.language import dictionary, morphemes_of

_KATAKANA = re.compile("[ァ-ヿ]{2}")
_LOAN, _COLLOQUIAL = re.compile("[ァ-ヿ]+"), re.compile("[ぁ-ゖ々]")
_POINTING = re.compile("[本同各当今][作社国氏誌紙校書稿件回製品商]{1,2}")  # this work, that firm
_NEGATING = "不非無未反脱"
_OPPOSED = """
上下 高低 高安 大小 多少 前後 内外 入出 入退 増減 左右 男女 有無 新旧 長短 開閉 勝敗 強弱 東西 南北
売買 送受 始終 初終 好悪 善悪 軽重 遠近 明暗 公私 攻守 父母 発着 加減 前翌
"""
_OPPOSED_PAIRS = _OPPOSED.split()
_CLASSES = {
    WordClass.EMPTY_NOUN: """
種類 一種 一つ 一部 部分 全体 全部 全て 多く 多数 数 系 型 風 側 分 用 別 付き 向け 済み 初 内 外 感
的 性 化 前後 以降 以来 以前 以内 直後 直前 当時 当初 現在 自体 自身 本人 同士 各地 周辺 付近 近く
関連 関係 程度 未満 限定 専用 対応 予定 共通 独自 特有 次第 通り 代わり 辺り 同様
各社 各国 各種 一同 感じ 事 物 総称 名称 呼称 通称 略称 用語
""",
    WordClass.DENYING: """
        非 不 無 未 反 脱 元 前 偽 準 副 同 各 諸 全 御 約 当 本 今 両 他 現 翌 第""",
    WordClass.LIGHT_VERB: "為る 出来る",
    WordClass.GENITIVE: "の",
    WordClass.OPENER: "「 」 『 』",
    WordClass.COMMA: "、",
    WordClass.CONJUNCTION: "や と 及び ・",
    WordClass.LINK: "の",
    WordClass.TOPIC: "は",
    WordClass.SKIPPED: "「 」 『 』",
    WordClass.AND: "と や 及び",
    WordClass.OR: "或いは 若しくは",
    WordClass.SEPARATOR: "、 ・",
    WordClass.LIST_END: "など",
}
_HEARST = (
    ("などの", "など|等 の", Shape.LIST_BEFORE, "examples"),
    ("といった", "と 言う た", Shape.LIST_BEFORE, "examples"),
    ("をはじめとする", "を はじめ|始め と 為る", Shape.LIST_BEFORE, "examples"),
    ("など", "など", Shape.LIST_BEFORE, "members"),
    ("を含む", "を 含む", Shape.LIST_BEFORE, "members"),
    ("のような", "の よう だ", Shape.LIST_BEFORE, "likeness"),
    ("以外の", "以外 の", Shape.LIST_BEFORE, "others"),
    ("という", "と 言う", Shape.STATEMENT, "apposition"),
    ("と呼ばれる", "と 呼ぶ れる", Shape.STATEMENT, "is_a"),
    ("とは", "と は", Shape.DEFINITION, "is_a"),
    ("{narrower} は … {broader} の一種", "の 一種", Shape.TOPIC, "examples"),
)
_PAIRS = {
    "contrasted": ("X から Y へ|まで", "X か Y か", "X も Y も", "X だ|で は 無い Y"),
    "alternative": ("X 又 は Y",),
}
_SPELLINGS = (
    (r"ー(?<=[ァ-ー]{4})$|・", ""),
    *zip(("ヴァ", "ヴィ", "ヴェ", "ヴォ", "ヴ"), "バビベボブ", strict=True),
)


class JapaneseGrammar(Grammar):
    """The rules of Japanese."""

    unspaced, synonym_source = True, "Sudachi's dictionary"
    word_classes, pair_patterns, spelling_rules = _CLASSES, _PAIRS, _SPELLINGS
    hearst_patterns = tuple(map(HearstPattern._make, _HEARST))
    abbreviations, definitions, other_names = abbreviations, definitions, other_names

    def load_parser(self) -> Any:
        """GiNZA."""
        return import_extra("ja_ginza", "ginza").load(exclude=["ner", "compound_splitter"])

    def heads(self, key: str, parts: list[str], known: Container[str]) -> Iterator[HeadSplit]:
        """Unless its last part is a word, any ending may be the head. Katakana split at a word."""
        yield from super().heads(key, parts, known)
        if not parts or parts[-1] == UNKNOWN_PART:
            for i in range(1, len(key)):
                inside = _KATAKANA.match(key, i - 1)
                if not inside or (len(key) - i >= SHORTEST_HEAD and key[:i] in known):
                    yield key[i:], HeadForm.CLOSED, key[:i]

    def opposites(self, key: str) -> tuple[list[str], list[str]]:
        """By kanji such as 不 and 上/下, and by the affixes of a part in Latin letters."""
        negated, opposed = latin.GRAMMAR.opposites(key)
        if key[0] in _NEGATING and len(key) > 2:
            negated.append(key[1:])
        if not key.startswith(latin.OPPOSED_PREFIXES):
            opposed += [
                key.replace(pair[0], pair[1], 1) for pair in _OPPOSED_PAIRS if pair[0] in key
            ]
        return negated, opposed

    def rephrases(self, long: str, short: str) -> bool:
        """Whether they are the same but for の."""
        return long.replace("の", "") == short

    def traits(self, text: str) -> Traits:
        """By its script, and by Sudachi's tags for its first and last morphemes."""
        whole, parts = morphemes_of(text), morphemes_of(text, shortest=True)
        first, last, alone = parts[0].part_of_speech(), whole[-1].part_of_speech(), len(whole) == 1
        points = (
            first[0] == "代名詞" or _POINTING.fullmatch(text) or parts[0].normalized_form() == "御"
        )
        counts = (first[1] == "数詞" and len(parts) < 3) or (alone and last[2] == "助数詞")
        is_adverb = last[2] == "副詞可能" and (alone or last[0] == "接尾辞")
        ending = parts[-1].normalized_form()
        is_empty = ending in words_of((self,), WordClass.EMPTY_NOUN) and ending not in "系型性化"
        return Traits(
            is_vague=bool(points or counts or is_adverb or is_empty),
            is_loan=bool(_LOAN.fullmatch(text)),
            is_light=alone and last[2] in ("サ変可能", "形状詞可能", "サ変形状詞可能"),
            is_colloquial=bool(_COLLOQUIAL.search(text)),
        )

    def names_a_person(self, text: str) -> bool:
        """Whether Sudachi takes the name, or its last part, for a person's."""
        return any(last.part_of_speech()[2] == "人名" for last in morphemes_of(text)[-1:])

    def synonym_groups(self, text: str) -> frozenset[int]:
        """The synonym groups of every entry with this spelling."""
        entries = dictionary().lookup(text)
        return frozenset(group for entry in entries for group in entry.synonym_group_ids())


GRAMMAR = JapaneseGrammar()
