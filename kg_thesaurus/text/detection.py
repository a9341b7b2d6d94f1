"""Recognise a document's language, and the scripts that cannot be cut into words."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache

from kg_thesaurus.text import frequent

KANA = re.compile("[ぁ-ゖァ-ヺ]")
HAN = re.compile("[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]+")
_UNSPACED = {
    "Thai": re.compile("[\u0e00-\u0e7f]"),
    "Lao": re.compile("[\u0e80-\u0eff]"),
    "Burmese": re.compile("[\u1000-\u109f]"),
    "Khmer": re.compile("[\u1780-\u17ff]"),
}
UNSEGMENTED = (*_UNSPACED, "Chinese")
_CHINESE_GRAMMAR = frozenset("的了是在和我他也不有")
_ONLY_CHINESE_GRAMMAR = frozenset("這們嗎呢很沒你她")
_ENGLISH = frozenset(["the", "and", "of", "to", "with", "that", "for", "is", "are", "it", "you"])
_PUNCTUATION = ".,;:!?()\"'«»„“”¿¡،؛؟।"
_ELIDED = re.compile(r"\b([cdjlnLDC]|qu)['’](?=\w)")


def _sample(sentences: Sequence[str], size: int) -> str:
    return " ".join(sentences[:: len(sentences) // size + 1])


def is_chinese(text: str) -> bool:
    """Whether text without kana is Chinese, and not a Japanese heading or a list of names."""
    han = "".join(HAN.findall(text))
    if len(han) < 6:
        return False
    foreign = han.encode("shift_jis_2004", "replace").decode("shift_jis_2004").count("?")
    foreign += sum(map(_ONLY_CHINESE_GRAMMAR.__contains__, han))
    grammar = [character for character in han if character in _CHINESE_GRAMMAR]
    if foreign + len(grammar) < 0.05 * len(han):
        return False
    return 2 * foreign + len(set(grammar)) >= 3


def unsegmented(sentences: Sequence[str]) -> str | None:
    """The name of the document's language, if it is written without spaces and is not Japanese."""
    text = _sample(sentences, 12)
    if text.isascii() or len(text.encode()) < 1.5 * len(text):
        return None
    if KANA.search(text) and len(KANA.findall(text, 0, 300)) > 0.03 * min(300, len(text)):
        return None
    text = _sample(sentences, 200)
    for name, script in _UNSPACED.items():
        if len(script.findall(text)) > 0.4 * len(text):
            return name
    han = sum(map(len, HAN.findall(text)))
    mostly = han > 0.25 * len(text) and len(KANA.findall(text)) < 0.05 * han
    return "Chinese" if mostly and is_chinese(text) else None


def identify(sentences: Sequence[str]) -> str | None:
    """The tag of a document's language. None for English, for Japanese and when in doubt."""
    text = _sample(sentences, 3 + min(len(sentences) // 5, 60))
    if not text.isascii() and KANA.search(text):
        return None
    words = text.split()
    english = sum(map(_ENGLISH.__contains__, words))
    if english > 0.1 * len(words) and ("the" in words or "and" in words):
        return None
    return identify_text(_sample(sentences, 150))


def identify_text(text: str) -> str | None:
    """The language whose common words best cover the text, if it clearly is not English."""
    pieces = _ELIDED.sub(r"\1 ", text).split()
    words = Counter(
        word for piece in pieces if unicodedata.category((word := _bare(piece))[0])[0] == "L"
    )
    english = frequent.zipf("en")
    # A capital may be a name's, and a single letter a variable.
    telling = {w.casefold(): n for w, n in words.items() if len(w) > 1 and w == w.lower()}
    if sum(word not in english for word in telling) < 3:
        return None
    scores: defaultdict[str, float] = defaultdict(float)
    for word, count in telling.items():
        for tag, weight in _weights().get(word, ()):
            scores[tag] += weight * count**0.5
    best = max(scores, key=scores.__getitem__, default="en")
    if best == "en" or scores[best] < 1.2 * scores["en"] + 4:
        return None
    common = frequent.zipf(best)
    own = sum(word in common and word not in english for word in telling)
    covered = sum(count for word, count in telling.items() if word in common)
    return best if own >= 3 and covered > 0.2 * words.total() else None


def _bare(piece: str) -> str:
    return piece.strip(_PUNCTUATION) or "."


@cache
def _weights() -> dict[str, list[tuple[str, float]]]:
    weights = defaultdict(list)
    for tag in set(frequent.tags()) - {"ja", "zh"}:
        for word, zipf in frequent.zipf(tag).items():
            weights[word].append((tag, zipf - frequent.LEAST_ZIPF + 0.5))
    return {word: sorted(tags) for word, tags in weights.items()}
