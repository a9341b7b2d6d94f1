"""A typed query: its words, and the operators of Lucene's syntax that it clearly uses."""

import re
from dataclasses import dataclass

from kg_thesaurus._runtime import limits
from kg_thesaurus.errors import InputError
from kg_thesaurus.text.normalise import visible

_CLAUSE = re.compile(
    r"""(?P<open>\(*)(?P<sign>[-+](?=[^\W\d]|"))?(?P<field>[A-Za-z_][\w.]*:(?=[\w"(\[]))?(?P<inner>\(*)
    (?:(?P<quoted>"[^"]+"|(?<=:)\[[\w.*-]+\ TO\ [\w.*-]+\])|(?P<bare>\S+?))
    (?P<suffix>(?<=\w\w)\*|~\d?|\^\d+(?:\.\d+)?)?(?P<close>\)*)(?:(?=\s|$)|(?<=["\]]))""",
    re.VERBOSE,
)
_OPERATORS = ("AND", "OR", "NOT")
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
    text = " ".join(visible(query).split())
    if not 0 < len(text) <= limits.QUERY_CHARACTERS:
        raise InputError(
            f"A query has from 1 to {limits.QUERY_CHARACTERS:,} characters; this has {len(text):,}."
        )
    clauses = list(_CLAUSE.finditer(text))
    is_operator = [
        c[0] in _OPERATORS
        and (i > 0 or c[0] == "NOT")
        and i + 1 < len(clauses)
        and clauses[i + 1][0] not in ("AND", "OR")
        for i, c in enumerate(clauses)
    ]
    has_syntax = any(is_operator) or any(
        c["sign"] or c["field"] or c["quoted"] or c["suffix"] for c in clauses
    )
    depths = [0]
    for clause in clauses:
        depths.append(depths[-1] + len(clause["open"] + clause["inner"]) - len(clause["close"]))
    grouped = has_syntax and min(depths) == depths[-1] == 0

    parts, wanted, excluded = [], [], []
    negated_below = fielded_below = None  # the depth at which such a group opened
    for i, clause in enumerate(clauses):
        if is_operator[i]:
            parts.append(clause[0])
            continue
        if not has_syntax:
            parts.append(escaped(clause[0]))
            wanted.append(clause[0])
            continue
        brackets = [clause[name] * grouped for name in ("open", "inner", "close")]
        body = (
            clause["quoted"].replace("\\", "\\\\") if clause["quoted"] else escaped(clause["bare"])
        )
        own = (clause["sign"], clause["field"], brackets[1], body, clause["suffix"])
        parts.append("".join(filter(None, (brackets[0], *own, brackets[2]))))
        if negated_below is None and (
            clause["sign"] == "-" or (i and is_operator[i - 1] and clauses[i - 1][0] == "NOT")
        ):
            negated_below = depths[i]
        if fielded_below is None and clause["field"]:
            fielded_below = depths[i]
        word = (clause["quoted"] or clause["bare"]).strip('"')
        if negated_below is not None:
            excluded.append(word)
        elif fielded_below is None:
            wanted.append(word)
        negated_below, fielded_below = (
            None if below is None or not grouped or depths[i + 1] <= below else below
            for below in (negated_below, fielded_below)
        )
    return TypedQuery(text, " ".join(parts), has_syntax, wanted, excluded)


def is_identifier(word: str) -> bool:
    """Whether it looks like a name in code, a path or a reference number."""
    return " " not in word and bool(_IDENTIFIER.fullmatch(word))


def escaped(word: str) -> str:
    """A word as Lucene's parsers read it for text."""
    text = re.sub(r'[-+=&|!(){}\[\]^"~*?:\\/<>$]', r"\\\g<0>", word)
    return text.lower() if word in _OPERATORS else text
