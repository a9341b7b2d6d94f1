"""The heads of compounds: the shorter words that a term is, by its form, a kind of."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.terms.termhood import FEATURES
from kg_thesaurus.text.parts_of_speech import PartOfSpeech

SHORTEST_HEAD, SHORTEST_MODIFIER = 3, 2  # letters, in a closed compound

# Nouns of sort, amount, place and time, which name no class.
_EMPTY = """
type kind sort form variety number amount lot couple pair piece bit part portion rest half majority
series range set list thing stuff one way example instance case use lack end side top bottom front
back middle beginning start million billion thousand hundred dozen percent total other matter
presence absence etc percentage proportion extent degree fact today
種類 一種 一つ 一部 部分 全体 全部 全て 多く 多数 数 系 型 風 側 分 用 別 付き 向け 済み 初 内 外 感
的 性 化 前後 以降 以来 以前 以内 直後 直前 当時 当初 現在 自体 自身 本人 同士 各地 周辺 付近 近く
関連 関係 程度 未満 限定 専用 対応 予定 共通 独自 特有 次第 通り 代わり 辺り 同様
各社 各国 各種 一同 感じ
"""
EMPTY = frozenset(_EMPTY.split())
# Modifiers after which the head no longer holds, or which only point or count.
_DENYING = """
non no not anti pseudo quasi semi fake false former ex mock so-called last next previous following
first second third same other certain various different several whole entire particular given
specified existing single individual corresponding actual
非 不 無 未 反 脱 元 前 偽 準 副 同 各 諸 全 御 約 当 本 今 両 他 現 翌 第
"""
DENYING = frozenset(_DENYING.split())
_PREPOSITION = re.compile(r" (?:of|in|for|on|to|with|by|at|from) ", re.IGNORECASE)
_CONJUNCTION = re.compile(r" (?:and|or|vs?\.?|versus) |[&/・]", re.IGNORECASE)
_KATAKANA = re.compile("[ァ-ヿ]{2}")


class Form(IntEnum):
    """How a term holds its head."""

    OPEN = 0  # blood pressure
    LINKED = 1  # loss of weight
    GAPPED = 2  # acute renal failure, under acute failure
    CLOSED = 3  # adenocarcinoma


class Heads(NamedTuple):
    """Word a has the head b. Each pair comes once."""

    a: np.ndarray
    b: np.ndarray
    form: np.ndarray
    rank: np.ndarray  # 0 for the longest head
    modifier: np.ndarray  # the word just before the head, or -1


def classes(corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """Masks of the words that can have a broader term, and of those that can be one."""
    person = corpus.term_features[:, FEATURES.index("is_person")] > 0
    for word, parts in enumerate(corpus.vocabulary.parts):  # a name with a title, as in 石原知事
        if parts and corpus.vocabulary.languages[word] == "ja":
            person[word] |= any(part >= 0 and person[part] for part in parts)
    empty = np.array([key in EMPTY for key in corpus.vocabulary.keys])
    nouns = (corpus.pos[: corpus.size] <= PartOfSpeech.NAME) & ~person & ~empty
    letter = np.array([len(text.encode()) < 3 for text in corpus.vocabulary.texts])
    return nouns, nouns & ~letter


def heads(corpus: Corpus) -> Heads:
    """The heads of every noun that has any, the longest first."""
    narrow, broad = classes(corpus)
    rows = []
    for word in np.flatnonzero(narrow).tolist():
        seen = {word}
        for key, form, modifier in _splits(corpus, word):
            head = corpus.numbers.get(key, word)
            if head not in seen and broad[head]:
                rank = 0 if form == Form.GAPPED else len(seen) - 1
                seen.add(head)
                rows.append((word, head, form, rank, corpus.numbers.get(modifier, -1)))
    return Heads(*np.array(rows, np.int64).reshape(-1, 5).T)


def denied(corpus: Corpus, word: int, head: int) -> bool:
    """Whether what the word adds to its head denies it, as in "non-smoker", or only points."""
    text, keys = corpus.vocabulary.texts[word].lower(), corpus.vocabulary.keys
    rest = keys[word].removesuffix(keys[head])
    parts = (keys[part] for part in corpus.vocabulary.parts[word][:-1] if part >= 0)
    return not DENYING.isdisjoint([rest, *parts]) or not DENYING.isdisjoint(
        re.split("[ -]", text)[:-1]
    )


def doubtful(corpus: Corpus, word: int, head: int) -> bool:
    """Whether a compound may be a clause, a command or a title rather than a kind of its head.

    Examples are "building indexes", "DROP TABLE" and 掲示板上.
    """
    texts, parts = corpus.vocabulary.texts, corpus.vocabulary.parts[word]
    if corpus.vocabulary.languages[word] == "ja":
        return bool(parts) and min(parts[0], parts[-1]) < 0
    first, last = texts[word].split()[0], texts[word].split()[-1]
    verb = bool(parts) and parts[0] >= 0 and corpus.pos[parts[0]] == PartOfSpeech.VERB
    sign = corpus.term_features[head, FEATURES.index("has_sign")] > 0
    return bool(
        sign or not last.islower() or first.endswith("ing") or (verb and first[-2:] != "ed")
    )


def _splits(corpus: Corpus, word: int) -> Iterator[tuple[str, Form, str]]:
    """Keys that would be heads if they were words, each with its form and its modifier's key."""
    vocabulary = corpus.vocabulary
    key, text = vocabulary.keys[word], vocabulary.texts[word]
    parts = [vocabulary.keys[part] if part >= 0 else "?" for part in vocabulary.parts[word]]
    if _CONJUNCTION.search(text):
        return
    if link := _PREPOSITION.search(text):
        before = parts[: len(text[: link.start()].split())]
        yield from (("".join(before[i:]), Form.LINKED, parts[-1]) for i in range(len(before)))
        return
    for i in range(1, len(parts)):
        yield "".join(parts[i:]), Form.OPEN, parts[i - 1]
    for i in range(1, len(parts) - 1):
        yield "".join(parts[:i] + parts[i + 1 :]), Form.GAPPED, parts[i]
    if parts and parts[-1] != "?":
        if vocabulary.languages[word] == "ja":
            return
        key = parts[-1]
    if vocabulary.languages[word] == "ja":
        for i in range(1, len(key)):
            inside = _KATAKANA.match(key, i - 1)
            if not inside or (len(key) - i >= SHORTEST_HEAD and key[:i] in corpus.numbers):
                yield key[i:], Form.CLOSED, key[:i]
    elif key.islower():
        for i in range(SHORTEST_MODIFIER, len(key) - SHORTEST_HEAD + 1):
            yield key[i:], Form.CLOSED, key[:i]
