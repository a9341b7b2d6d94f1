"""The analysers that go with the synonym rules, in OpenSearch's form and in Solr's."""

import re
from typing import Any, NamedTuple
from xml.sax.saxutils import quoteattr

from kg_thesaurus.graph.snapshot import Snapshot
from kg_thesaurus.text.base_language import EngineFilters
from kg_thesaurus.text.languages import DEFAULT, SEGMENTED, get

LEAST_SEGMENTED = 0.01  # of the words, for Solr to get the segmented language's own tokeniser
# A stop filter leaves gaps, and a rule with a gap does not load. A character filter leaves none.
_STOP = r"(?i)(?<![\p{IsLatin}\d_])(?<!\p{L}[.'’])(?:%s)(?![\p{IsLatin}\d_]|[.'’]\p{L})"
# The tokenisers would make C++ and C# into C.
_SYMBOLS = {"plusplus": r"\+\+", "sharp": "#"}
_SNOWBALL_NAMES = """ca=Catalan da=Danish de=German es=Spanish fi=Finnish fr=French hu=Hungarian
    it=Italian nb=Norwegian nl=Dutch no=Norwegian pt=Portuguese ro=Romanian ru=Russian sv=Swedish
    tr=Turkish"""
_SNOWBALL = dict(pair.split("=") for pair in _SNOWBALL_NAMES.split())


class Analysers(NamedTuple):
    """What an engine's analysers must handle."""

    tag: str  # of the words in spaced scripts, without its region
    spaced: EngineFilters
    segmented: EngineFilters  # empty if there is no more than a stray word in that language

    @classmethod
    def of(cls, source: Snapshot) -> "Analysers":
        """Those for a thesaurus."""
        main = source.header.lemma_language.partition("-")[0].lower()
        count = sum(w.language.partition("-")[0] == SEGMENTED for w in source.words.values())
        has_segmented = main == SEGMENTED or count >= LEAST_SEGMENTED * len(source.words)
        tag = DEFAULT if main == SEGMENTED else main
        segmented = get(SEGMENTED).engine_filters if has_segmented else EngineFilters()
        return cls(tag, get(tag).engine_filters, segmented)


def spelled_out(term: str) -> str:
    """The term as the character filters leave it. Solr does not apply them to the rules."""
    for name, symbol in _SYMBOLS.items():
        term = re.sub(rf"(?<=[^\W\d_]){symbol}", name, term)
    return term


def opensearch_analysis(
    analysers: Analysers, rules: dict[str, Any], *, one_way: bool
) -> dict[str, Any]:
    """The `analysis` settings. The rules come last, so they are stemmed as the text is.

    Equivalents are added to documents: in a query, a typed term of several words would become a
    phrase, and lose the documents that have only some of them. The plain `synonym` filter moves no
    word from its position. Rules that go one way can only be applied to the query.
    """
    replaced = {f"kgt_{name}": (rf"(?<=\p{{L}}){s}", name) for name, s in _SYMBOLS.items()}
    if stop_words := analysers.spaced.stop_words:
        replaced["kgt_stop"] = (_STOP % "|".join(stop_words), " ")
    filters = {
        f"kgt_{name}": {"type": "stemmer", "language": language}
        for name, language in analysers.spaced.stemmers
    }
    if analysers.tag in _SNOWBALL:
        filters["kgt_stem"] = {"type": "snowball", "language": _SNOWBALL[analysers.tag]}
    chain = ["cjk_width", "lowercase", "cjk_bigram", *filters]
    plain = {"char_filter": list(replaced), "tokenizer": "standard", "filter": chain}
    ruled = {**plain, "filter": [*chain, "kgt_synonyms"]}
    kind = "synonym_graph" if one_way else "synonym"
    return {
        "char_filter": {
            name: {"type": "pattern_replace", "pattern": pattern, "replacement": to}
            for name, (pattern, to) in replaced.items()
        },
        "analyzer": {
            "kgt_index": plain if one_way else ruled,
            "kgt_search": ruled if one_way else plain,
            "kgt_plain": plain,
        },
        "filter": {**filters, "kgt_synonyms": {"type": kind, "lenient": False, **rules}},
    }


def solr_field_type(analysers: Analysers) -> list[str]:
    """The lines of a field type. Solr only tokenises its rules, so they come before the stemmer."""
    tag, spaced, segmented = analysers
    tokenizer = segmented.tokenizer or "StandardTokenizer"
    before = [_element("charFilter", "CJKWidthCharFilter")]
    for name, symbol in _SYMBOLS.items():
        change = {"pattern": rf"(?<=\p{{L}}){symbol}", "replacement": name}
        before.append(_element("charFilter", "PatternReplaceCharFilter", **change))
    before += [_element("tokenizer", tokenizer), _element("filter", "LowerCaseFilter")]
    before += [_element("filter", name) for name in segmented.before_rules + spaced.before_rules]
    after = [_element("filter", name) for name in segmented.after_rules + spaced.after_rules]
    if tag in _SNOWBALL:
        after.append(_element("filter", "SnowballPorterFilter", language=_SNOWBALL[tag]))
    rules = _element(
        "filter",
        "SynonymGraphFilter",
        synonyms="synonyms.txt",
        ignoreCase="true",
        tokenizerFactory=f"solr.{tokenizer}Factory",
    )
    phrases = "false" if segmented.tokenizer else "true"  # an unspaced sentence is not one phrase
    return [
        '<fieldType name="kgt_text" class="solr.TextField" positionIncrementGap="100"'
        f' autoGeneratePhraseQueries="{phrases}">',
        *(' <analyzer type="index">', *before, *after, " </analyzer>"),
        *(' <analyzer type="query">', *before, rules, *after, " </analyzer>"),
        "</fieldType>",
    ]


def _element(tag: str, factory: str, **attributes: str) -> str:
    rest = "".join(f" {name}={quoteattr(value)}" for name, value in attributes.items())
    return f'  <{tag} class="solr.{factory}Factory"{rest}/>'
