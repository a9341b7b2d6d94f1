"""Make any typed text a valid Lucene query: syntax keeps its meaning, and the rest is escaped.

luqum's lexer cuts the text into tokens. One that cannot be syntax where it stands, such as the
quote in `5" disk` or the colon in `note: this`, is text.
"""

import re
import threading
from collections.abc import Iterator
from dataclasses import dataclass

from luqum import parser, tree
from luqum.exceptions import IllegalCharacterError, ParseError

TEXT = "TEXT"  # the other kinds of token have luqum's names
_KINDS = {"&&": "AND_OP", "||": "OR_OP", "TO": "TERM", '""': TEXT}
_OPERATORS = {"AND_OP": "AND", "OR_OP": "OR", "NOT": "NOT"}
_SIGNS = {"PLUS": "+", "MINUS": "-"}
_VALUES = ("TERM", "PHRASE", "REGEX", "RANGE", "LPAREN", "GREATERTHAN", "LESSTHAN")
_CLAUSE_ENDS = ("TERM", TEXT, "PHRASE", "REGEX", "RANGE", "RPAREN", "APPROX", "BOOST")
# Solr would run the value of _query_ or _val_ with a parser of the typist's choice.
_FIELD = re.compile(r"(?!_query_$|_val_$)[A-Za-z_@*](?:[A-Za-z0-9_.@*-]|\\.)*")
_BRACKETED = re.compile(r"[\[{][^\[\]{}]{1,200}[\]}]")
_WILDCARD = re.compile(r"\w\w\*|\*\w\w|\w\*\w|[A-Za-z]\?+[A-Za-z]")
_NUMBER = r"\d+(\.\d+)?"
_parsing = threading.Lock()  # luqum has one parser, which keeps state


@dataclass
class _Token:
    kind: str
    text: str
    spaced: bool  # whether a space comes before it


_EDGE = _Token("", "", spaced=True)  # stands before the first token and after the last


def as_query(text: str) -> str | None:
    """The text as a valid query that means what was typed, or None if it uses no syntax.

    A group that is left open is closed at the end.
    """
    tokens = list(_tokens(text))
    unclosed = _pair_brackets(tokens)
    padded, in_field = [_EDGE, _EDGE, *tokens, _EDGE], False
    for place, token in enumerate(tokens):
        if not _is_syntax(*padded[place : place + 4], in_field=in_field):
            token.kind = TEXT
        if token.kind in ("PHRASE", "REGEX") and padded[place + 1].kind == TEXT:
            token.spaced = True  # or luqum would read it as the rest of that word
        in_field |= token.kind == "COLUMN"
    if all(t.kind in (TEXT, "TERM", "LPAREN", "RPAREN") and not _is_pattern(t) for t in tokens):
        return None
    return "".join(f"{' ' if t.spaced else ''}{_written(t)}" for t in tokens)[1:] + ")" * unclosed


def syntax_tree(query: str) -> tree.Item:
    """The tree of a valid query. Any other raises luqum's ParseError."""
    with _parsing:
        return parser.parse(query, lexer=parser.lexer.clone())


def escaped(word: str) -> str:
    """A word as Lucene's parsers read it for text."""
    text = re.sub(r"""[-+=&|!(){}\[\]^"~*?:\\/<>$]|^'""", r"\\\g<0>", word)
    return text.lower() if word in _OPERATORS.values() else text


def _tokens(text: str) -> Iterator[_Token]:
    """luqum's tokens, with each range as one, and with `&&`, `||` and `!`, which it lacks."""
    lexer, text, end = parser.lexer.clone(), f" {text}", 0
    lexer.input(text)
    # After a stray quote, as in `a" OR *:*`, nothing may stand for all documents.
    stray_quote = len(re.findall(r'(?<!\\)"', text)) % 2
    while end < len(text):
        start, lexer.lexpos = end + (text[end] == " "), end
        try:
            kind, end = lexer.token().type, lexer.lexpos
        except IllegalCharacterError:
            kind, end = TEXT, start + 1
        word = text[start:end]
        if kind == "LBRACKET" and (whole := _BRACKETED.match(text, start)) and _is_range(whole[0]):
            kind, end = "RANGE", whole.end()
        elif re.match(r'![\w("/\[{*]', text[start : start + 2]):
            kind, end = "MINUS", start + 1
        elif kind == "REGEX" and (" " in word or word == "//" or text[end : end + 1] not in " )^"):
            kind, end = TEXT, start + 1  # a path, or a slash between words
        elif word == "?" or (word == "*" and stray_quote):
            kind = TEXT
        word = text[start:end]
        yield _Token(_KINDS.get(word, kind), word, text[start - 1] == " ")


def _is_range(text: str) -> bool:
    try:
        return isinstance(syntax_tree(text), tree.Range)
    except (ParseError, ArithmeticError, ValueError):  # luqum converts numbers unchecked
        return False


def _pair_brackets(tokens: list[_Token]) -> int:
    """Make text of round brackets that enclose nothing. Gives the number that are left open."""
    opened: list[int] = []
    for place, token in enumerate(tokens):
        if token.kind == "LPAREN":
            opened.append(place)
        if token.kind == "RPAREN" and not opened:
            token.kind = TEXT
        elif token.kind == "RPAREN" and opened.pop() == place - 1:
            token.kind = tokens[place - 1].kind = TEXT
    if tokens[-1].kind == "LPAREN":
        tokens[opened.pop()].kind = TEXT
    return len(opened)


def _is_syntax(
    earlier: _Token, before: _Token, token: _Token, after: _Token, *, in_field: bool
) -> bool:
    """Whether a token can be what it seems. The kinds of the two before it are settled."""
    joined = "" if token.spaced else before.kind  # the kind that it is written on to
    opens_clause = before.kind not in (*_SIGNS, "NOT", "COLUMN")
    has_operand = after.kind not in ("", "AND_OP", "OR_OP", "RPAREN")
    ends_word = after.spaced or after.kind in ("RPAREN", "BOOST")
    match token.kind:
        case "TERM" | "AND_OP" | "OR_OP" | "NOT" if joined == TEXT:
            return False
        case "AND_OP" | "OR_OP":
            return before.kind in _CLAUSE_ENDS and has_operand
        case "NOT":
            return opens_clause and has_operand and after.kind != "NOT"
        case "PLUS" | "MINUS":
            is_word = after.kind in (TEXT, *_VALUES[:5]) and not after.spaced
            return opens_clause and joined in ("", "LPAREN") and is_word
        case "COLUMN":
            is_name = joined == "TERM" and bool(_FIELD.fullmatch(before.text))
            is_first = before.spaced or earlier.kind in (*_SIGNS, "LPAREN")
            has_value = after.kind in _VALUES and not after.spaced and after.text[0] != "\\"
            return is_name and is_first and has_value
        case "GREATERTHAN" | "LESSTHAN":
            is_bound = after.kind in ("TERM", "PHRASE") and not after.spaced
            return in_field and is_bound and joined in ("", "COLUMN", "LPAREN", *_SIGNS)
        case "APPROX":
            distance = {"PHRASE": r"~\d*", "TERM": r"~([012]|0\.\d+)?"}.get(joined)
            is_bound = earlier.kind in ("GREATERTHAN", "LESSTHAN")
            return ends_word and not is_bound and bool(re.fullmatch(distance or "", token.text))
        case "BOOST":
            is_number = bool(re.fullmatch(rf"\^{_NUMBER}", token.text))
            return ends_word and is_number and joined in _CLAUSE_ENDS[:-1]
    return token.kind not in ("LBRACKET", "RBRACKET")


def _is_pattern(token: _Token) -> bool:
    return token.kind == "TERM" and bool(_WILDCARD.search(token.text))


def _written(token: _Token) -> str:
    """Solr would take `${name}` for one of its parameters, even in a phrase."""
    if token.kind == TEXT:
        return escaped(token.text)
    if spelling := (_OPERATORS | _SIGNS).get(token.kind):
        return spelling
    special = '["/!$]' if token.kind == "TERM" else r"\$(?=\{)"
    return re.sub(rf"\\.|({special})", lambda m: f"\\{m[0]}" if m[1] else m[0], token.text)
