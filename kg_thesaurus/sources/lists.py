"""Word lists and tables of variants."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from kg_thesaurus._runtime import limits
from kg_thesaurus.errors import InputError
from kg_thesaurus.sources import files, tables
from kg_thesaurus.text.normalise import fold, tidy

_WORD = {
    "word": (
        *("word", "words", "term", "terms", "keyword", "keywords", "stopword", "stopwords"),
        *("語", "単語", "用語", "キーワード"),
    )
}
_VARIANTS = {
    "variant": ("variant", "variants", "alias", "form", "from", "異表記", "表記ゆれ"),
    "preferred": ("preferred", "canonical", "word", "term", "to", "代表表記", "正規形"),
}


def checked_word(word: str, place: str) -> str:
    """The word, tidied. If it is too long, raise an InputError that names its `place`."""
    word = tidy(word)
    if len(word) > limits.WORD_CHARACTERS:
        raise InputError(
            f"{place}: {word[:30]!r}... has {len(word):,} characters; the limit for a word is "
            f"{limits.WORD_CHARACTERS}."
        )
    return word


def read_words(path: Path, encoding: str | None = None) -> list[str]:
    """Read a word or phrase a line, or a table's column of them. Repeats are dropped."""
    words: dict[str, str] = {}
    for line, cell in _cells(path, encoding):
        if word := checked_word(cell, f"{path}, line {line}"):
            words.setdefault(fold(word), word)
    if not words:
        raise InputError(f"{path}: it has no words.")
    return list(words.values())


def _cells(path: Path, encoding: str | None) -> Iterator[tuple[int, str]]:
    if files.extension(path) not in files.TABLES:
        files.check_size(path, whole=True)
        with files.open_text(path, encoding) as text:
            lines = enumerate(files.lines(text, path), 1)
            yield from ((n, line) for n, line in lines if not line.startswith(("# ", "```")))
        return
    for rows in tables.sheets(path, encoding, _WORD):
        head = list(islice(rows, tables.HEAD))
        if header := tables.find_header(head, _WORD, ["word"]):
            records = tables.below(path, *header, chain(head, rows), _WORD)
            yield from ((line, row["word"]) for line, row in records)
        elif len(head) == 1:  # the words are in a row
            yield from ((head[0].line, cell) for cell in head[0].cells)
        elif any(len(row.cells) > 1 for row in head):
            raise tables.MissingColumnsError(path, head, _WORD, ["word"])
        else:
            yield from ((row.line, ", ".join(row.cells)) for row in chain(head, rows))


def read_variants(path: Path, encoding: str | None = None) -> dict[str, str]:
    """Read a table of variants, and map each to its preferred spelling, following chains."""
    rules: dict[str, tuple[str, str, int]] = {}
    for line, row in tables.records(path, _VARIANTS, list(_VARIANTS), encoding):
        variant, preferred = (checked_word(cell, f"{path}, line {line}") for cell in row.values())
        if not (variant and preferred):
            raise InputError(f"{path}, line {line}: it needs a variant and its preferred spelling.")
        _, earlier, where = rules.setdefault(fold(variant), (variant, preferred, line))
        if fold(earlier) != fold(preferred):
            raise InputError(
                f"{path}, lines {where} and {line}: {variant!r} is a variant of both {earlier!r} "
                f"and {preferred!r}."
            )
    variants = {}
    for key, (variant, preferred, line) in rules.items():
        passed = [key]
        while (step := fold(preferred)) in rules and step != passed[-1]:
            if step in passed:
                raise InputError(f"{path}, line {line}: the variants of {variant!r} form a circle.")
            passed.append(step)
            preferred = rules[step][1]
        variants[variant] = preferred
    return variants
