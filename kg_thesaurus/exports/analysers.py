"""The analysers that go with the synonym rules, in OpenSearch's form and in Solr's."""

import re
from typing import Any, NamedTuple
from xml.sax.saxutils import quoteattr

from kg_thesaurus.graph.snapshot import Snapshot
from kg_thesaurus.text.languages import DEFAULT, SEGMENTED, default

LEAST_JAPANESE = 0.01  # of the words, for Solr's Japanese tokeniser to be chosen
STOP_WORDS = frozenset(default.LUCENE_STOP_WORDS.split("|"))
# A stop filter leaves gaps, and a rule with a gap does not load. A character filter leaves none.
_STOP = rf"(?i)(?<![\p{{IsLatin}}\d_])(?<!\p{{L}}[.'’])(?:{default.LUCENE_STOP_WORDS})"
_STOP += r"(?![\p{IsLatin}\d_]|[.'’]\p{L})"
# The tokenisers would make C++ and C# into C.
_SYMBOLS = {"plusplus": r"\+\+", "sharp": "#"}
_SNOWBALL = {
    "ca": "Catalan",
    "da": "Danish",
    "de": "German",
    "es": "Spanish",
    "fi": "Finnish",
    "fr": "French",
    "hu": "Hungarian",
    "it": "Italian",
    "nb": "Norwegian",
    "nl": "Dutch",
    "no": "Norwegian",
    "pt": "Portuguese",
    "ro": "Romanian",
    "ru": "Russian",
    "sv": "Swedish",
    "tr": "Turkish",
}


class Languages(NamedTuple):
    """What the analysers must handle."""

    main: str  # a tag without its region
    japanese: bool

    @property
    def english(self) -> bool:
        """Whether words in Latin letters are taken for English."""
        return self.main in (DEFAULT, SEGMENTED)


def languages_of(source: Snapshot) -> Languages:
    """The thesaurus's language, and whether it has more than a stray word of Japanese."""
    main = source.header.lemma_language.partition("-")[0].lower()
    japanese = sum(word.language.partition("-")[0] == SEGMENTED for word in source.words.values())
    return Languages(main, main == SEGMENTED or japanese >= LEAST_JAPANESE * len(source.words))


def spelled_out(term: str) -> str:
    """The term as the character filters leave it. Solr does not apply them to the rules."""
    for name, symbol in _SYMBOLS.items():
        term = re.sub(rf"(?<=[^\W\d_]){symbol}", name, term)
    return term


def opensearch_analysis(
    languages: Languages, rules: dict[str, Any], *, one_way: bool
) -> dict[str, Any]:
    """The `analysis` settings. The rules come last, so they are stemmed as the text is.

    Equivalents are added to documents: in a query, a typed term of several words would become a
    phrase, and lose the documents that have only some of them. The plain `synonym` filter moves no
    word from its position. Rules that go one way can only be applied to the query.
    """
    replaced = {f"kgt_{name}": (rf"(?<=\p{{L}}){s}", name) for name, s in _SYMBOLS.items()}
    filters: dict[str, Any] = {}
    if languages.english:
        replaced["kgt_stop"] = (_STOP, " ")
        filters["kgt_possessive"] = {"type": "stemmer", "language": "possessive_english"}
        filters["kgt_stem"] = {"type": "stemmer", "language": "english"}
    elif languages.main in _SNOWBALL:
        filters["kgt_stem"] = {"type": "snowball", "language": _SNOWBALL[languages.main]}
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


def solr_field_type(languages: Languages) -> list[str]:
    """The lines of a field type. Solr only tokenises its rules, so they come before the stemmer."""
    tokenizer = "JapaneseTokenizer" if languages.japanese else "StandardTokenizer"
    before = [
        _element("charFilter", "CJKWidthCharFilter"),
        *(
            _element(
                "charFilter", "PatternReplaceCharFilter", pattern=rf"(?<=\p{{L}}){s}", replacement=n
            )
            for n, s in _SYMBOLS.items()
        ),
        _element("tokenizer", tokenizer),
        _element("filter", "LowerCaseFilter"),
    ]
    after = []
    if languages.japanese:
        before.append(_element("filter", "JapaneseBaseFormFilter"))
        after.append(_element("filter", "JapanesePartOfSpeechStopFilter"))
        after.append(_element("filter", "JapaneseKatakanaStemFilter"))
    if languages.english:
        before.append(_element("filter", "EnglishPossessiveFilter"))
        after += [_element("filter", "StopFilter"), _element("filter", "PorterStemFilter")]
    elif language := _SNOWBALL.get(languages.main):
        after.append(_element("filter", "SnowballPorterFilter", language=language))
    rules = _element(
        "filter",
        "SynonymGraphFilter",
        synonyms="synonyms.txt",
        ignoreCase="true",
        tokenizerFactory=f"solr.{tokenizer}Factory",
    )
    phrases = "false" if languages.japanese else "true"  # a Japanese sentence is not one phrase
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
