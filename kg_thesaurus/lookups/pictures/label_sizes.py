"""How much room a label needs, without knowing the reader's fonts."""

import unicodedata
from functools import cache

FONTS = (
    "Arial, Helvetica, 'Liberation Sans', 'Noto Sans CJK JP', 'Hiragino Sans', 'Yu Gothic', "
    "'DejaVu Sans', sans-serif"
)
SIZE, CENTRE_SIZE = 14, 19
LONGEST = 22  # ems; a longer label is cut


@cache
def _ems(character: str) -> float:
    """Enough for the widest of FONTS."""
    if character in "ijlI.,:;'| ":
        return 0.34
    if character in "frt()-/":
        return 0.42
    if character.isascii() and character.isalnum() and character not in "mwMW":
        return 0.77 if character.isupper() else 0.64
    if not character.isascii() and unicodedata.east_asian_width(character) == "W":
        return 1.0 if character.isalpha() else 1.3
    return 0.5 if character == "_" else 1.0


def width(text: str) -> float:
    """In ems, at most."""
    return sum(map(_ems, text))


def fitted(text: str, ems: float = LONGEST) -> str:
    """The text, cut with an ellipsis if it is wider than `ems`."""
    if width(text) <= ems:
        return text
    text = text[: int(ems * 3)]
    while width(text) > ems - 1:
        text = text[:-1]
    return f"{text.rstrip(', ')}…"
