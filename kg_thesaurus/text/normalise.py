"""Spelling-level normalisation. It needs no dictionary, so every lookup can afford it."""

import re
import unicodedata

JAPANESE_CHARACTERS = "\u3005-\u3007\u3041-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
JAPANESE = re.compile(f"[{JAPANESE_CHARACTERS}]")

# Terminal colour codes, and characters that print as nothing.
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\xad\u200b\ufeff\ufffe\uffff]")
_SURROGATE = re.compile("[\ud800-\udfff]")


def visible(text: str) -> str:
    return _SURROGATE.sub("\ufffd", _INVISIBLE.sub("", text))


def tidy(word: str) -> str:
    """A listed word as it is shown: composed, with single spaces and nothing invisible."""
    return unicodedata.normalize("NFC", " ".join(visible(word).split()))


def fold(word: str) -> str:
    """What all spellings of a word that differ in case, width or spacing have in common."""
    if word.isascii() and word.isalnum():
        return word.lower()
    folded = unicodedata.normalize("NFKC", visible(word)).casefold()
    return " ".join(unicodedata.normalize("NFKC", folded).replace("’", "'").split())


def language_of(word: str, otherwise: str = "en") -> str:
    """Japanese is known by its script."""
    return "ja" if JAPANESE.search(word) else otherwise
