"""Recognise a document's language, and the scripts that cannot be cut into words."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import repeat

from kg_thesaurus.text import frequent, languages
from kg_thesaurus.text.languages import DEFAULT, SEGMENTED, UNDETERMINED
from kg_thesaurus.text.normalise import CJK

LEAST_FOREIGN = 3  # common words of a language, and not of the default, that its text must have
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
    """The name of the document's language, if it has no spaces and cannot be segmented here."""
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
    """The tag of a document's language. None for the default, for kana and when in doubt."""
    text = _sample(sentences, 3 + min(len(sentences) // 5, 60))
    if not text.isascii() and KANA.search(text):
        return None
    if languages.default.is_typical(text.split()):
        return None
    return identify_text(_sample(sentences, 150))


def identify_rest(
    words: Mapping[str, float], recognised: Mapping[str, float], morphemes: float
) -> str:
    """The tag for the documents of a corpus that were not recognised one by one.

    `words` counts their folded words, and `recognised` the other documents' words by tag. If the
    words are fewer than the corpus's `morphemes`, they are in the default language.
    """
    counts = {
        word: count
        for word, count in words.items()
        if word[:1].isalpha() and (word.isascii() or not CJK.search(word))
    }
    total = sum(counts.values())
    if total < morphemes or languages.default.recognises(counts):
        return DEFAULT
    top = sorted(counts, key=lambda word: (-counts[word], word))[:100]
    if tag := identify_text(" ".join(top)):
        return tag
    if sum(recognised.values()) > total:
        return max(sorted(recognised), key=recognised.__getitem__)
    return DEFAULT if total < 20 else UNDETERMINED


def identify_text(text: str) -> str | None:
    """The language whose common words best cover the text, if it clearly is not the default."""
    pieces = Counter(map(str.strip, _ELIDED.sub(r"\1 ", text).split(), repeat(_PUNCTUATION)))
    words = {word: count for word, count in pieces.items() if word[:1].isalpha()}
    usual = frequent.zipf(DEFAULT)
    # A capital may be a name's, and a single letter a variable.
    telling = {w.casefold(): n for w, n in words.items() if len(w) > 1 and w == w.lower()}
    if len(foreign := [word for word in telling if word not in usual]) < LEAST_FOREIGN:
        return None
    own = Counter(tag for word in foreign for tag, _ in _weights().get(word, ()))
    if max(own.values(), default=0) < LEAST_FOREIGN:
        return None
    scores: defaultdict[str, float] = defaultdict(float)
    for word, count in telling.items():
        for tag, weight in _weights().get(word, ()):
            scores[tag] += weight * count**0.5
    best = max(scores, key=scores.__getitem__, default=DEFAULT)
    if best == DEFAULT or scores[best] < 1.2 * scores[DEFAULT] + 4:
        return None
    common = frequent.zipf(best)
    covered = sum(count for word, count in telling.items() if word in common)
    return best if own[best] >= LEAST_FOREIGN and covered > 0.2 * sum(words.values()) else None


@cache
def _weights() -> dict[str, list[tuple[str, float]]]:
    weights = defaultdict(list)
    for tag in set(frequent.tags()) - {SEGMENTED, "zh"}:
        for word, zipf in frequent.zipf(tag).items():
            weights[word].append((tag, zipf - frequent.LEAST_ZIPF + 0.5))
    return {word: sorted(tags) for word, tags in weights.items()}
