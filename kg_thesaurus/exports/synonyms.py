"""Synonym rules for Solr and OpenSearch, with an analyser under which they all load.

A related word is not a synonym, so rules go one way and are few. Only pairs that the user marked
become equivalences.
"""

import json
import re
from collections.abc import Callable, Iterator
from unicodedata import ucd_3_2_0

from kg_thesaurus.exports.options import ExportOptions
from kg_thesaurus.graph.decisions import EQUIVALENCES
from kg_thesaurus.graph.lists import Related
from kg_thesaurus.graph.snapshot import Snapshot
from kg_thesaurus.sources.inputs import enumeration
from kg_thesaurus.sources.own_files import RULES_MARK

RELATED = 5
LEAST_CORPUS_SCORE = 0.15  # below this, too many of a corpus's neighbours are accidents
# The standard tokenizer would make C++ and C# into C.
_SYMBOLS = {"plus": (r"(?<=\p{L})\+\+", "plusplus"), "sharp": (r"(?<=\p{L})#", "sharp")}


def search_lists(
    source: Snapshot, options: ExportOptions, usable: Callable[[str], bool]
) -> Iterator[tuple[str, list[Related]]]:
    """The short lists that go into a search engine. Terms that it cannot take are reported."""
    dropped = {text: None for text in source.words if not (_has_token(text) and usable(text))}
    whole = source.header.is_whole_corpus
    for word, items in source.lists():
        fit = [item for item in items if item.word not in dropped and item.decision != "opposite"]
        kept = options.cut(fit, RELATED, LEAST_CORPUS_SCORE if whole else 0)
        if kept and word.text not in dropped:
            yield word.text, kept
    if dropped:
        source.progress.note(
            f"No rules for terms that the engine cannot take: {enumeration(dropped, 100)}"
        )


def solr(source: Snapshot, options: ExportOptions) -> Iterator[str]:
    """A synonyms file, with Solr's analysers in its first comment."""
    filters = [
        '  <charFilter class="solr.PatternReplaceCharFilterFactory" '
        f'pattern="{pattern.replace("<", "&lt;")}" replacement="{to}"/>'
        for pattern, to in _SYMBOLS.values()
    ]
    filters += [
        '  <tokenizer class="solr.StandardTokenizerFactory"/>',
        '  <filter class="solr.CJKWidthFilterFactory"/>',
        '  <filter class="solr.LowerCaseFilterFactory"/>',
    ]
    graph = '  <filter class="solr.SynonymGraphFilterFactory" synonyms="synonyms.txt"'
    graph += ' tokenizerFactory="solr.StandardTokenizerFactory"/>'
    head = [
        f"{RULES_MARK}. For OpenSearch's settings, see `kgt export opensearch`. For Solr:",
        *('<analyzer type="index">', *filters, "</analyzer>"),
        *('<analyzer type="query">', *filters, graph, "</analyzer>"),
    ]
    yield from (f"# {line}\n" for line in head)
    yield from (f"{rule}\n" for rule in _rules(source, options))


def opensearch(source: Snapshot, options: ExportOptions) -> Iterator[str]:
    """The body of a request that creates an index whose `text` field uses the rules."""
    plain = {
        "char_filter": [f"kgt_{name}" for name in _SYMBOLS],
        "tokenizer": "standard",
        "filter": ["cjk_width", "lowercase"],
    }
    rules = {"synonyms_path": options.synonyms_path} if options.synonyms_path else {"synonyms": "?"}
    analysis = {
        "char_filter": {
            f"kgt_{name}": {"type": "pattern_replace", "pattern": pattern, "replacement": to}
            for name, (pattern, to) in _SYMBOLS.items()
        },
        "analyzer": {
            "kgt_index": plain,
            "kgt_search": {**plain, "filter": [*plain["filter"], "kgt_synonyms"]},
        },
        "filter": {"kgt_synonyms": {"type": "synonym_graph", "lenient": False, **rules}},
    }
    field = {"type": "text", "analyzer": "kgt_index", "search_analyzer": "kgt_search"}
    body = {"mappings": {"properties": {"text": field}}, "settings": {"analysis": analysis}}
    start, inline, end = json.dumps(body, indent=1).partition('"?"')
    yield start
    if inline:
        yield f'["# {RULES_MARK}"'
        yield from (
            f",\n{json.dumps(rule, ensure_ascii=False)}" for rule in _rules(source, options)
        )
        yield "]"
    yield end + "\n"


def _rules(source: Snapshot, options: ExportOptions) -> Iterator[str]:
    for word, items in search_lists(source, options, lambda _: True):
        same = [item.word for item in items if item.decision in EQUIVALENCES]
        yield from (f"{_escape(word)}, {_escape(other)}" for other in same if word < other)
        if related := [item.word for item in items if item.decision not in EQUIVALENCES]:
            yield f"{_escape(word)} => {', '.join(map(_escape, [word, *related]))}"


def _escape(term: str) -> str:
    return re.sub(r"[\\,]|=(?=>)|^#", r"\\\g<0>", term)


def _has_token(term: str) -> bool:
    """One term without a token stops a whole file from loading. Old Unicode is the safe side."""
    return any(ucd_3_2_0.category(c) in ("Lu", "Ll", "Lo", "Nd") and c not in "〆〼" for c in term)
