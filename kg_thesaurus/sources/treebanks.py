"""CoNLL-U files."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from kg_thesaurus.errors import InputError
from kg_thesaurus.sources import files


class Token(NamedTuple):
    """One word of a parsed sentence."""

    lemma: str
    tag: str  # Universal part of speech
    head: int  # its place in the sentence, or -1 for the root
    relation: str


def read_treebanks(paths: Sequence[Path]) -> Iterator[list[Token]]:
    """The sentences of these CoNLL-U files, and of those in these folders."""
    for path in files.walk(paths, ("conllu", "conll"))[0]:
        files.check_size(path, whole=False)
        with files.open_text(path) as text:
            yield from _sentences(path, files.lines(text, path))


def _sentences(path: Path, lines: Iterator[str]) -> Iterator[list[Token]]:
    tokens: list[Token] = []

    def finished(line: int) -> list[Token]:
        if any(token.head >= len(tokens) for token in tokens):
            raise InputError(f"{path}, line {line}: a head in the sentence above is not in it.")
        return tokens

    number = 0
    for number, line in enumerate(lines, 1):
        if not line.strip() or line.startswith(("#", "```")):
            continue
        cells = line.strip().split("\t")
        if len(cells) < 8:
            raise InputError(f"{path}, line {number}: CoNLL-U has ten columns, parted by tabs.")
        index, form, lemma, tag, _, _, head, relation = cells[:8]
        if not index.isdecimal():  # a range of words, or an empty node
            continue
        if index == "1" and tokens:
            yield finished(number)
            tokens = []
        if not head.isdecimal() or int(index) != len(tokens) + 1:
            raise InputError(f"{path}, line {number}: the word has no head, or is out of order.")
        tokens.append(Token(form if lemma == "_" else lemma, tag, int(head) - 1, relation))
    yield finished(number)
