"""Undo the line breaks that an editor or a typesetter put inside sentences and words."""

import re

from kg_thesaurus.text import languages
from kg_thesaurus.text.normalise import CJK_CHARACTERS

CJK_WRAP = re.compile(f"(?<=[{CJK_CHARACTERS}、])[ \t]*\n[ \t]*(?=[{CJK_CHARACTERS}、。])")
_CJK_JOINT = re.compile(f"[{CJK_CHARACTERS}、](?!・)[{CJK_CHARACTERS}、。]")
_WRAPPED = range(45, 121)  # the lengths of lines that an editor has wrapped
_WRAPPED_CJK = range(20, 201)  # in columns, of which a kana or a kanji takes two
# PDFium gives U+0002 for a hyphen that ends a line within a page.
_BROKEN = re.compile(
    rf"\b(\w++)(?:\x02|[-‐\xad] *\n *(?![A-Z]|{languages.default.AFTER_HANGING_HYPHEN} ))(\w+)"
)
_RARER = 2  # powers of ten: two words run together are this much rarer than either of them


def mend_hyphens(text: str) -> str:
    """Join each word that a hyphen breaks over two lines, keeping the hyphen of a compound.

    The text's own spelling elsewhere decides, and failing that, the default language's frequencies.
    """
    if not any(sign in text for sign in ("\x02", "-\n", "- \n", "‐\n", "\xad\n")):
        return text
    written: set[str] = set()

    def mend(broken: re.Match[str]) -> str:
        left, right = broken.groups()
        solid, compound = left + right, f"{left}-{right}"
        if not solid.isalpha() or (right[0].isupper() != left[-1].isupper()):
            return compound
        if not written:
            written.update(re.findall(r"\b(?=(\w+-\w+|\w+))", text.lower()))
        if solid.lower() in written or compound.lower() in written:
            return solid if solid.lower() in written else compound
        import wordfreq

        whole, *parts = (
            wordfreq.zipf_frequency(word, languages.DEFAULT) for word in (solid, left, right)
        )
        return compound if min(parts) - whole > _RARER else solid

    return _BROKEN.sub(mend, text)


def unwrapped(text: str) -> str:
    """The text with each wrapped line joined to the next. An empty line is never crossed."""
    lines = [line.strip() for line in mend_hyphens(text).splitlines()]
    joined = lines[:1]
    for place in range(1, len(lines)):
        before, line = lines[place - 1], lines[place]
        if line[:1].islower() and len(before) in _WRAPPED:
            joined.append(" ")
        elif not (_CJK_JOINT.match(before[-1:] + line[:1]) and _is_full(lines, place - 1)):
            joined.append("\n")
        joined.append(line)
    return "".join(joined)


def _is_full(lines: list[str], place: int) -> bool:
    """Whether a line reaches the margin of the CJK prose around it, as no heading does."""
    width = _columns(lines[place])
    if width not in _WRAPPED_CJK:
        return False
    near = [line for line in lines[max(0, place - 2) : place + 3] if not line.isascii()]
    prose = any("。" in line or "、" in line for line in lines[place : place + 4])
    return prose and max(map(_columns, near)) - width <= max(4, width // 8)


def _columns(line: str) -> int:
    return (len(line) + len(line.encode())) // 2
