"""Spelling-level normalisation. It needs no dictionary, so every lookup can afford it."""

import re
import unicodedata

from kg_thesaurus.text.typography import standard

# Kana and Han characters, which are written without spaces between words.
CJK_CHARACTERS = "\u3005-\u3007\u3041-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
CJK = re.compile(f"[{CJK_CHARACTERS}]")

# Terminal colour codes, and characters that print as nothing.
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\xad\u200b\ufeff\ufffe\uffff]")
_PLAIN = re.compile("[!-~à-öø-ÿ々ぁ-ゖァ-ー\u4e00-\u9fff]+")  # nothing changes these but their case
_SURROGATE = re.compile("[\ud800-\udfff]")


def visible(text: str) -> str:
    """The text without control codes and other characters that print as nothing."""
    if text.replace("\n", "").isprintable():
        return text
    return _SURROGATE.sub("\ufffd", _INVISIBLE.sub("", text))


def tidy(word: str) -> str:
    """A user's word as it is shown: in NFC, with single spaces and nothing invisible."""
    return unicodedata.normalize("NFC", " ".join(visible(word).split()))


def fold(word: str) -> str:
    """The word in one case, width and spacing, so that spellings can be compared."""
    if (word.isascii() and word.isalnum()) or _PLAIN.fullmatch(word):
        return word.lower()
    folded = standard(visible(word)).casefold()
    return " ".join(
        unicodedata.normalize("NFKC", folded).replace("’", "'").replace("−", "-").split()
    )
