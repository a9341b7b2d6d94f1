"""Undo what typesetting does to words, which NFKC alone leaves or makes worse."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

# Radicals that look like whole kanji, where NFKC has no mapping or gives a form not used in Japan.
_KANJI = dict(
    zip(
        "⺠⻁⻄⻆⻑⻗⻘⻝⻡⻣⻤⻨⻩⻫⻭⻯⻱⻲⺒⺩⺼⺽⻊⼾⾭⿈⿊",
        "民虎西角長雨青食首骨鬼麦黄斉歯竜龜亀巳王月臼足戸青黄黒",
        strict=True,
    )
)
_VOICING = {"゛": "\u3099", "゜": "\u309a"}
_DASHES = "‐‒–—―−－─"  # people type any of these for the ー of a long vowel
_SELECTORS = "\ufe00-\ufe0f\U000e0100-\U000e01ef"  # choose a glyph, as in 葛 and 辻
_LONG_VOWEL = re.compile(f"(?<=[ァ-ヴｦ-ﾟ])(?<![ンッﾝｯ]).(?![{_DASHES}\\dA-Za-zＡ-ｚ])")
_RAISED = "⁰¹²³⁴-⁹"
_SUSPECT = re.compile(
    # One class comes first, which is the fastest to scan for.
    rf"[™℠ᵀ{_DASHES}゛゜{_RAISED}{_SELECTORS}{''.join(_KANJI)}]"
    rf"(?:(?<=ᵀ)ᴹ|(?<=[{_RAISED}])(?:[,˒⁻–-]?[{_RAISED}])*[⁺⁻]?)?"
)
_LAST_WORD = re.compile(r"[A-Za-z\dÀ-ɏΑ-ω]*\Z")
_NEXT_WORD = re.compile(r"[A-Za-z\dÀ-ɏΑ-ω]*")
_GREEK = re.compile("[Α-ω]")
_CLUSTER = re.compile(
    r"[\x00-\x7f]+(?![^\x00-\x7f])|.[\u0300-\u036f\u1160-\u11ff\u3099\u309aﾞﾟ]*", re.S
)
_REACH = 30  # characters of context before a sign
_GONE = "\uffff"  # holds the place of a character that is dropped


def standard(text: str) -> str:
    """The text in NFKC, without trademark signs, citation marks and variation selectors.

    Radicals become kanji, and voicing marks join their kana. A dash inside a code is a hyphen, and
    one after katakana is ー.
    """
    if text.isascii():
        return text
    return unicodedata.normalize("NFKC", _SUSPECT.sub(_mended, text).replace(_GONE, ""))


class Aligned(NamedTuple):
    """A standard text and, by character, the span of the original that it came from."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]


def aligned(text: str) -> Aligned:
    """The standard text, with the way back to the original's offsets."""
    if standard(text) == text:
        return Aligned(text, range(len(text)), range(1, len(text) + 1))
    pieces: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    for cluster in _CLUSTER.finditer(_SUSPECT.sub(_mended, text)):
        start, end = cluster.span()
        pieces.append(piece := unicodedata.normalize("NFKC", cluster[0].replace(_GONE, "")))
        same = piece == cluster[0]
        starts += range(start, end) if same else [start] * len(piece)
        ends += range(start + 1, end + 1) if same else [end] * len(piece)
    return Aligned("".join(pieces), starts, ends)


def _mended(match: re.Match[str]) -> str:
    """What stands for a sign. It has the same length, so that offsets hold."""
    sign, text, (start, end) = match[0], match.string, match.span()
    before = text[start - 1 : start]
    if sign in _KANJI:
        return _KANJI[sign]
    if unicodedata.category(sign[0]) == "Mn":
        return _GONE
    if sign in _DASHES and _LONG_VOWEL.match(text, start):
        return "ー"
    if sign in _DASHES and sign not in "‒–":
        return sign
    if sign in _VOICING:
        joins = before and len(unicodedata.normalize("NFKC", before + _VOICING[sign])) == 1
        return _VOICING[sign] if joins else sign
    if not before.strip() or sign == "ᵀ":
        return sign
    left = _word(_LAST_WORD.search(text, max(0, start - _REACH), start))
    right = _word(_NEXT_WORD.match(text, end))
    if sign in "‒–":
        return "-" if _is_hyphen(left, right) else sign
    if sign in ("™", "℠", "ᵀᴹ") or _is_citation(sign, left, right):
        return (" " if right else _GONE).ljust(len(sign), _GONE)
    return sign


def _word(match: re.Match[str] | None) -> str:
    return match[0] if match else ""


def _is_citation(raised: str, left: str, right: str) -> bool:
    """Whether raised digits are not a charge (Ca²⁺), an isotope (¹⁴C) or a power (10⁶, cm²)."""
    if raised[-1] in "⁺⁻" or not left:
        return raised[-1] not in "⁺⁻" and not right
    unit = left.lstrip("0123456789")
    return len(unit) > 2 or (len(unit) == 2 and not (unit.islower() and raised in "²³"))


def _is_hyphen(left: str, right: str) -> bool:
    """Whether a dash is part of a code, and not between clauses, names or the ends of a range."""
    if not (left and right):
        return left[:1].isupper() and left[-1].isdigit()  # the minus of a marker
    if right[0].isdigit():
        return left.isalpha() and (left[-1].isupper() or len(left) == 1)
    if left.isdigit():
        return len(left) < 3 and right.isupper()
    mixed = right[-1].isupper() and not right.isupper()
    return bool(_GREEK.fullmatch(left) or (left.isupper() and (mixed or _GREEK.match(right))))
