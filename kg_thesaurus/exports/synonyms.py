"""Synonym rules for Solr and OpenSearch, with analysers under which they all load.

Each rule is a mapping that repeats what was typed. A list of equivalents would add a term's own
inflected forms to it, and the engine would count each of them.
"""

import json
import re
from collections.abc import Iterator
from functools import cache
from unicodedata import normalize

from kg_thesaurus.errors import RefusedError
from kg_thesaurus.exports import analysers
from kg_thesaurus.exports.options import ExportOptions
from kg_thesaurus.exports.rules import search_rules
from kg_thesaurus.graph.snapshot import Snapshot
from kg_thesaurus.sources.own_files import RULES_MARK

ZOOKEEPER_BYTES, SET_RULES = 1_000_000, 10_000
_NOT_PLAIN = re.compile(r"[\uff01-\uff9f\\,=#+]")  # what `_written` may have to change


def solr(source: Snapshot, options: ExportOptions) -> Iterator[str]:
    """A synonyms file, with Solr's field type in its first comment."""
    yield f"# {RULES_MARK}. For OpenSearch's settings, see `kgt export opensearch`. For Solr:\n"
    yield from (f"# {line}\n" for line in analysers.solr_field_type(analysers.Analysers.of(source)))
    size = 0
    for rule in _lines(source, options):
        size += len(rule.encode()) + 1
        yield f"{rule}\n"
    if size > ZOOKEEPER_BYTES:
        source.progress.note(
            f"The rules take {size / 1e6:.1f} MB. SolrCloud keeps files of up to 1 MB, unless you "
            "raise jute.maxbuffer. --top makes fewer rules."
        )


def synonyms_set(source: Snapshot, options: ExportOptions) -> Iterator[str]:
    """The body of Elasticsearch's request `PUT _synonyms/NAME`."""
    if len(rules := list(_lines(source, options))) > SET_RULES:
        raise RefusedError(
            f"A synonyms set takes {SET_RULES:,} rules, and there are {len(rules):,}. Make fewer "
            "with --top, or export a file with `solr`."
        )
    rows = ({"id": f"kgt-{number}", "synonyms": rule} for number, rule in enumerate(rules, 1))
    yield '{"synonyms_set": [\n'
    yield ",\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    yield "\n]}\n"


def opensearch(source: Snapshot, options: ExportOptions) -> Iterator[str]:
    """The body of a request that creates an index whose `text` field uses the rules.

    Its `text.plain` field has none, for exact searches and for counting hits.
    """
    rules = {"synonyms_path": options.synonyms_path} if options.synonyms_path else {"synonyms": "?"}
    analysis = analysers.opensearch_analysis(
        analysers.Analysers.of(source), rules, one_way=bool(options.n or source.edits.mappings)
    )
    field = {
        "type": "text",
        "analyzer": "kgt_index",
        "search_analyzer": "kgt_search",
        "fields": {"plain": {"type": "text", "analyzer": "kgt_plain"}},
    }
    body = {"mappings": {"properties": {"text": field}}, "settings": {"analysis": analysis}}
    start, inline, end = json.dumps(body, indent=1).partition('"?"')
    yield start
    if inline:
        yield f'["# {RULES_MARK}"'
        yield from (
            f",\n{json.dumps(rule, ensure_ascii=False)}" for rule in _lines(source, options)
        )
        yield "]"
    yield end + "\n"


def _lines(source: Snapshot, options: ExportOptions) -> Iterator[str]:
    stop_words = analysers.Analysers.of(source).spaced.stop_words

    @cache
    def spelt(term: str) -> str:
        return _written(_without_opening(term, stop_words))

    for typed, added in search_rules(source, options, with_sets=True):
        others = ", ".join(map(spelt, added))
        yield f"{_written(typed)} => {spelt(typed)}, {others}" if typed else others


def _without_opening(term: str, stop_words: tuple[str, ...]) -> str:
    """Solr loses an alternative that starts with a stop word, such as `in vitro fertilization`."""
    first, _, rest = term.replace("-", " ", 1).partition(" ")
    return _without_opening(rest, stop_words) if rest and first.lower() in stop_words else term


def _written(term: str) -> str:
    if not _NOT_PLAIN.search(term):
        return term
    term = re.sub("[\uff01-\uff9f]+", lambda wide: normalize("NFKC", wide[0]), term)
    return re.sub(r"[\\,]|=(?=>)|^#", r"\\\g<0>", analysers.spelled_out(term))
