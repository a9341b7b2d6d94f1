"""Recognise a document's language, and the scripts that cannot be cut into words."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import repeat

from kg_thesaurus.text import frequent

LEAST_FOREIGN = 3  # a language's common words, unknown in English, that a text in it must have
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
    pieces = Counter(map(str.strip, _ELIDED.sub(r"\1 ", text).split(), repeat(_PUNCTUATION)))
    words = {word: count for word, count in pieces.items() if word[:1].isalpha()}
    english = frequent.zipf("en")
    # A capital may be a name's, and a single letter a variable.
    telling = {w.casefold(): n for w, n in words.items() if len(w) > 1 and w == w.lower()}
    if len(foreign := [word for word in telling if word not in english]) < LEAST_FOREIGN:
        return None
    own = Counter(tag for word in foreign for tag, _ in _weights().get(word, ()))
    if max(own.values(), default=0) < LEAST_FOREIGN:
        return None
    scores: defaultdict[str, float] = defaultdict(float)
    for word, count in telling.items():
        for tag, weight in _weights().get(word, ()):
            scores[tag] += weight * count**0.5
    best = max(scores, key=scores.__getitem__, default="en")
    if best == "en" or scores[best] < 1.2 * scores["en"] + 4:
        return None
    common = frequent.zipf(best)
    covered = sum(count for word, count in telling.items() if word in common)
    return best if own[best] >= LEAST_FOREIGN and covered > 0.2 * sum(words.values()) else None


@cache
def _weights() -> dict[str, list[tuple[str, float]]]:
    weights = defaultdict(list)
    for tag in set(frequent.tags()) - {"ja", "zh"}:
        for word, zipf in frequent.zipf(tag).items():
            weights[word].append((tag, zipf - frequent.LEAST_ZIPF + 0.5))
    return {word: sorted(tags) for word, tags in weights.items()}
