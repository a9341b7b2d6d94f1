"""Find a word or phrase in running text, as it is written."""

import re
from collections.abc import Iterator

from kg_thesaurus.text.normalise import CJK_CHARACTERS

LETTER = re.compile(rf"[^\W{CJK_CHARACTERS}]")  # or digit, of a script that spaces its words


def comparable(text: str) -> str:
    """The text in small letters, with spaces for hyphens and one apostrophe. Its length stays."""
    return text.replace("İ", "i").lower().replace("-", " ").replace("’", "'")


def find_phrase(phrase: str, text: str) -> Iterator[tuple[int, int]]:
    """Where a phrase starts and ends, other than inside longer words. Both are `comparable`."""
    start = text.find(phrase) if phrase.strip() else -1
    while start >= 0:
        end = start + len(phrase)
        if not (_is_inside_word(text, start) or _is_inside_word(text, end)):
            yield start, end
        start = text.find(phrase, start + 1)


def _is_inside_word(text: str, place: int) -> bool:
    return place > 0 and bool(LETTER.match(text, place - 1) and LETTER.match(text, place))
