"""Pairs of words whose spelling marks them as opposites."""

from typing import NamedTuple

import numpy as np

from kg_thesaurus.corpus.model import Corpus
from kg_thesaurus.relations.synonyms.pairs import of_list

_NEGATING = ("un", "non", "anti", "dis", "in", "im", "il", "ir", "ab", "de", "mis", "a")
_NEGATING_KANJI = "不非無未反脱"
_SHORTEST_STEM = 4  # after a negating prefix; one less after opposed ones
_OPPOSED = """
hyper/hypo pre/post ante/post over/under in/out intra/extra inter/intra micro/macro endo/exo up/down
max/min in/ex im/ex in/de en/de en/dis homo/hetero sub/super sub/supra infra/supra uni/bi uni/multi
mono/poly pro/anti as/de con/di ante/retro tachy/brady fore/back high/low ipsi/contra
"""
_OPPOSED_KANJI = """
上下 高低 高安 大小 多少 前後 内外 入出 入退 増減 左右 男女 有無 新旧 長短 開閉 勝敗 強弱 東西 南北
売買 送受 始終 初終 好悪 善悪 軽重 遠近 明暗 公私 攻守 父母 発着 加減 前翌
"""


class Affixed(NamedTuple):
    """Pairs of words, in order."""

    negated: np.ndarray  # one is the other with a negating prefix
    opposed: np.ndarray  # they are the same but for affixes of opposite meaning


def affixed(corpus: Corpus) -> Affixed:
    """The pairs such as stable and unstable, and those such as hypertension and hypotension."""
    numbers, negated, opposed = corpus.numbers, [], []
    prefixes = [pair.split("/") for pair in _OPPOSED.split()]
    firsts = tuple(first for first, _ in prefixes)
    kanji = _OPPOSED_KANJI.split()
    for word, key in enumerate(corpus.vocabulary.keys):
        plain, turned = [], []
        if corpus.vocabulary.languages[word] == "ja":
            plain = [key[1:]] if key[0] in _NEGATING_KANJI and len(key) > 2 else []
            turned = [key.replace(pair[0], pair[1], 1) for pair in kanji if pair[0] in key]
        if key.startswith(_NEGATING):
            stems = (key[len(prefix) :] for prefix in _NEGATING if key.startswith(prefix))
            plain = [stem for stem in stems if len(stem) >= _SHORTEST_STEM]
        if key.startswith(firsts):
            turned = [
                second + key[len(first) :]
                for first, second in prefixes
                if key.startswith(first) and len(key) - len(first) >= _SHORTEST_STEM - 1
            ]
        if key.endswith("ful"):
            turned.append(key.removesuffix("ful") + "less")
        negated += [(word, numbers[other]) for other in plain if other in numbers]
        opposed += [(word, numbers[other]) for other in turned if other in numbers]
    return Affixed(of_list(negated), of_list(opposed))
