"""Tell whether katakana spell out a word in Latin letters."""

import re
import unicodedata
from difflib import SequenceMatcher

LEAST_LIKENESS = 0.8
_SPELLINGS = {"ph": "f", "th": "s", "ch": "t", "ck": "k", "x": "ks", "tion": "sn", "ng": "n"}
_SPELLINGS |= {"ce": "s", "ci": "s", "cy": "s", "gh": ""}
_SPELLING = re.compile("|".join(_SPELLINGS))
_ALIKE = str.maketrans("lcqvfzjm", "rkkbhsgn", "aeiouyw")
_SILENT = re.compile(r"[^a-z]|r(?![aeiouy])|(?<=s)h")


def sounds_like(kana: str, latin: str) -> bool:
    """Whether the two have much the same consonants."""
    names = (unicodedata.name(character, "").split() for character in kana)
    syllables = [name[2] for name in names if len(name) == 3 and name[1] == "LETTER"]
    spoken = _consonants("".join(syllables).lower())
    written = _consonants(_SPELLING.sub(lambda found: _SPELLINGS[found[0]], latin.lower()))
    if not spoken or spoken[0] != written[:1]:
        return False
    return SequenceMatcher(None, spoken, written).ratio() >= LEAST_LIKENESS


def _consonants(text: str) -> str:
    return re.sub(r"(.)\1+", r"\1", _SILENT.sub("", text).translate(_ALIKE))
