"""A typed query: the words that it asks for, and those that it excludes."""

import re
from dataclasses import dataclass

from luqum import tree
from luqum.exceptions import ParseError

from kg_thesaurus._runtime import limits
from kg_thesaurus.errors import InputError
from kg_thesaurus.lookups.search import lucene
from kg_thesaurus.text.normalise import visible

_CURLY_QUOTES = str.maketrans(dict.fromkeys("“”„‟＂", '"'))  # as phones and word processors type
_IDENTIFIER = re.compile(r".*(_|::|\w\(\)|[a-z][A-Z][a-z]|\w[./@\\]\w\w).*|(?=.*\d\d\d)[\w#.:-]+")


@dataclass(frozen=True)
class TypedQuery:
    """`lucene` is the query with everything escaped that is not meant as syntax."""

    text: str
    lucene: str
    has_syntax: bool  # if so, it alone says which documents match
    wanted: list[str]  # its words and quoted phrases, less the excluded and those in fields
    excluded: list[str]

    @property
    def prose(self) -> str:
        """The wanted words, or nothing if they are all identifiers."""
        plain = [word for word in self.wanted if not is_identifier(word)]
        return " ".join(self.wanted) if plain else ""


def parse(query: str) -> TypedQuery:
    """Read any text. A stray quote, bracket or question mark is just a character."""
    text = " ".join(visible(query).translate(_CURLY_QUOTES).split())
    if not 0 < len(text) <= limits.QUERY_CHARACTERS:
        raise InputError(
            f"A query has from 1 to {limits.QUERY_CHARACTERS:,} characters; this has {len(text):,}."
        )
    if (valid := lucene.as_query(text)) is None:
        words = text.split()
        return TypedQuery(text, " ".join(map(lucene.escaped, words)), False, words, [])
    try:
        root = lucene.syntax_tree(valid)
    except ParseError as error:
        raise InputError(f"The query's operators do not fit together: {text[:200]}") from error
    wanted: list[str] = []
    excluded: list[str] = []
    waiting: list[tuple[tree.Item, list[str] | None]] = [(root, wanted)]
    while waiting:
        item, into = waiting.pop()
        if isinstance(item, tree.Not | tree.Prohibit):
            into = excluded
        elif isinstance(item, tree.SearchField) and into is wanted:
            into = None
        if not isinstance(item, tree.Term | tree.Range):
            waiting += [(child, into) for child in reversed(item.children)]
        elif isinstance(item, tree.Word | tree.Phrase) and into is not None:
            into.extend(filter(None, [re.sub(r"\\(.)", r"\1", item.value).strip('"* ')]))
    return TypedQuery(text, valid, True, wanted, excluded)


def is_identifier(word: str) -> bool:
    """Whether it looks like a name in code, a path or a reference number."""
    return " " not in word and bool(_IDENTIFIER.fullmatch(word))
