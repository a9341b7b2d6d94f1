"""English: function words, lemmas, parts of speech and spelling variants."""

import re
from collections.abc import Mapping
from itertools import compress

from kg_thesaurus.text.base_language import EngineFilters, Language
from kg_thesaurus.text.dictionaries import common_lemmas
from kg_thesaurus.text.grammar import Grammar
from kg_thesaurus.text.lemmas import (
    NO_CORPUS,
    UNSEEN,
    Analysis,
    CorpusUsage,
    CueWords,
    Usage,
    as_written,
    plain_key,
    surface_pos,
)
from kg_thesaurus.text.parts_of_speech import LAST_CONTENT, PartOfSpeech

TAG = "en"


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = _words("a an")
DETERMINERS = ARTICLES | _words("the its his her their our my your 's every")
PREPOSITIONS = _words("""
    about above across against along among amongst around as at behind below beneath beside
    between beyond by despite during except for from in inside into like near of on onto outside
    over per through throughout toward towards under unlike upon via with within without
""")
FUNCTION_WORDS = (
    DETERMINERS
    | PREPOSITIONS
    | _words("""
    to up down out off after before since until till away back
    i me mine myself we us ours ourselves you yours yourself yourselves he him himself she hers
    herself it itself they them theirs themselves one ones someone anyone everyone somebody
    anybody everybody nobody something anything everything nothing
    this that these those who whom whose which what whatever whichever whoever where wherever when
    whenever why how whether whereas whereby wherein while whilst
    and or but nor so yet if then else than because although though unless however therefore thus
    hence otherwise instead rather moreover furthermore nevertheless anyway
    am is are was were be been being do does did doing done have has had having
    can cannot could may might must shall should will would ought
    get gets got getting gotten
    no not none neither either both each all any some such same other others another own
    few fewer less least many much more most several enough lot lots
    also too very quite just only even still already again ever never always often sometimes
    usually almost here there now once well really actually perhaps maybe yes
    two three four five six seven eight nine ten
    e.g. i.e. eg ie etc vs cf et al mr mrs ms dr todo fixme tbd
""")
)
# The keys of words that are other words without their hyphens.
_NEED_HYPHENS = _words("""
    co-op un-ionize re-act re-bound re-call re-cap re-cite re-claim re-coil re-collect
    re-collection re-count re-cover re-create re-creation re-dress re-form re-formation re-fuse
    re-lay re-lease re-mark re-pair re-place re-pose re-present re-press re-prove re-search re-serve
    re-side re-sign re-solve re-sort re-sound re-store re-strain re-treat re-treatment re-tire
""")
CUES = CueWords(
    function_words=FUNCTION_WORDS,
    letters=_words("a i"),
    pronouns=_words("me us we you he him she her it they them who"),
    determiners=DETERMINERS,
    articles=ARTICLES,
    coordinators=_words(", and or nor /"),
    inside_lists=_words('the a an "'),
    name_links=_words("of"),
    clitics=_words("'s"),
    number=re.compile(r"(?:[a-z]\.)?[\d.,-]*\d(?:st|nd|rd|th|s|m|bn|k|am|pm)?"),
)
# A point after one of these does not end a sentence.
ABBREVIATIONS = _words("Mr Mrs Ms Dr Prof St Mt No vs etc Fig Jr Sr al cf Inc approx")
SENTENCE_OPENERS = "The|An?|This|These|That|There|It|We|You|In|If|For|When|As|But|One"
GLOSSARY = "glossary|terminology$|^definitions$|^key terms$"  # in a heading
GLOSSARY_COLUMN = "term|word|name|abbreviation|acronym"  # heads the terms of a table
CLITIC_PATTERN = "[sS]"  # after an apostrophe, this is a token of its own
AFTER_HANGING_HYPHEN = "(?:and|or)"  # as in "pre- and post-war"
_LUCENE_STOP_WORDS = """a an and are as at be but by for if in into is it no not of on or such that
    the their then there these they this to was will with"""
_TYPICAL = _words("the and of to with that for is are it you")
_COMMONEST = ("the", "and", "of", "to", "with")
_CONTRACTION = re.compile(r"[a-z]+(?:n't|'(?:m|re|ve|ll|d))")

# British spellings get the keys of American ones. A key is never shown, so it may be misspelt.
_SPELLINGS = {"our": "or", "is": "iz", "ys": "yz", "tre": "ter", "ogue": "og", "ence": "ense"}
_BRITISH = re.compile(
    r"(?<=[a-z]{3})our(?=(?:ite|able|ful|less|hood|ing|er|al)?$)"
    r"|(?<=[a-z]{4})is(?=(?:e|er|ation|ational)$)|(?<=[a-z]{2}l)ys(?=er?$)"
    r"|(?<=[a-z]{2})tre$|(?<=[a-z]{4})ogue$|(?<=[a-z]{2}[fc])ence$"
)


class English(Language):
    """The `Language` for English: a dictionary's lemmas, corrected by how the corpus uses them."""

    has_tagger = capitalises_headings = True
    engine_filters = EngineFilters(
        tuple(_LUCENE_STOP_WORDS.split()),
        before_rules=("EnglishPossessiveFilter",),
        after_rules=("StopFilter", "PorterStemFilter"),
        stemmers=(("possessive", "possessive_english"), ("stem", "english")),
    )

    def __init__(self, tag: str) -> None:
        self.tag, self.cues, self.stemmer = tag, CUES, "porter"

    @property
    def grammar(self) -> Grammar:
        """The rules of English."""
        from kg_thesaurus.text.english.grammar import GRAMMAR

        return GRAMMAR

    def analyse(self, word: str, corpus: CorpusUsage = NO_CORPUS) -> Analysis:
        """The lemma, key and part of speech of a folded word."""
        usage = corpus.of(word)
        pos = surface_pos(word, usage, self.cues, function=is_function_word(word))
        if pos > LAST_CONTENT or not corpus.lemmatise:
            return as_written(word, pos)
        if "-" in word.strip("-") and word not in corpus.protected:  # as if its parts were apart
            parts = [self.analyse(part, corpus) for part in word.split("-")]
            key = "".join(part.key for part in parts) + ("-" if word.endswith("-") else "")
            if (hyphenated := "-".join(part.key for part in parts)) in _NEED_HYPHENS:
                key = hyphenated
            lemma = f"{word.rpartition('-')[0]}-{parts[-1].lemma}" if word.endswith("s") else word
            return Analysis(lemma, word if is_function_word(key) else key, pos)
        lemma = word if word in corpus.protected else _lemma(word, usage, corpus)
        if not usage.is_name:
            pos = _part_of_speech(word, lemma, usage)
        return Analysis(lemma, _american(plain_key(lemma)), pos)

    def is_function_word(self, folded: str) -> bool:
        """Whether the word is a function word or a contraction."""
        return is_function_word(folded)

    def is_common_word(self, folded: str) -> bool:
        """Whether the dictionary has the word, and not just as a name."""
        return dictionary_lemma(folded) is not None

    def regular_plural(self, text: str) -> str | None:
        """None for a term that seems to be a plural already."""
        if not re.search("[A-Za-z][A-RT-Za-rt-z]$|ss$", text):
            return None
        ending = "es" if re.search("(ss|x|z|ch|sh)$", text) else "s"
        return re.sub("(?<=[^aeiou])y$", "ie", text) + ending


def is_typical(words: list[str]) -> bool:
    """Whether a few sentences, cut at spaces, are plainly English."""
    typical = sum(map(_TYPICAL.__contains__, words))
    return typical > 0.1 * len(words) and ("the" in words or "and" in words)


def recognises(counts: Mapping[str, float]) -> bool:
    """Whether a text is English, from the counts of its folded words."""
    total = sum(compress(counts.values(), map(str.isalpha, counts)))
    if sum(counts.get(word, 0) for word in _COMMONEST) > 0.03 * total:
        return True
    top = sorted(((n, word) for word, n in counts.items() if word.isalpha()), reverse=True)[:50]
    known = sum(count for count, word in top if is_function_word(word) or dictionary_lemma(word))
    return known > 0.85 * sum(count for count, _ in top)


def is_function_word(folded: str) -> bool:
    """Whether the word is in FUNCTION_WORDS, or is a contraction such as "don't"."""
    return folded in FUNCTION_WORDS or ("'" in folded and bool(_CONTRACTION.fullmatch(folded)))


def _american(lemma: str) -> str:
    if "our" in lemma or "isation" in lemma or lemma.endswith(("se", "ser", "tre", "gue", "nce")):
        return _BRITISH.sub(lambda match: _SPELLINGS[match[0]], lemma)
    return lemma


def dictionary_lemma(folded: str) -> str | None:
    """The lemma of a common word; None for a name or an unknown word."""
    return common_lemmas(TAG).get(folded)


def _lemma(word: str, usage: Usage, corpus: CorpusUsage) -> str:
    singular = corpus.of(word[:-1]) if word.endswith("s") else UNSEEN
    if usage.is_name:  # Romans and APIs are plurals; Mars and Williams are not
        countable = singular.is_name and singular.after_article > 0.04 * singular.total
        return word[:-1] if countable else word
    if usage.capitalised > 0.4 * usage.inner + 5 and singular.capitalised < 0.25 * singular.inner:
        return word  # Windows, beside window
    lemma = dictionary_lemma(word)
    if lemma is None:
        regular = len(word) > 3 and not word.endswith(("ss", "us"))
        return word[:-1] if regular and singular.total >= max(1, usage.total / 2) else word
    if word.endswith("ing"):  # a painting, paintings
        plural = corpus.of(word + "s")
        if usage.after_determiner > 0.25 * usage.total + 1 or plural.total > 0.05 * usage.total:
            return word
    elif word.endswith("ves") and usage.after_determiner > 0.15 * usage.total:  # the leaves
        return next((s for s in (word[:-3] + "f", word[:-3] + "fe") if s in corpus.words), lemma)
    elif word.endswith("a") and usage.total > 2 * corpus.of(lemma).total:
        return word  # media, bacteria
    return word if is_function_word(lemma) else lemma


def _part_of_speech(word: str, lemma: str, usage: Usage) -> PartOfSpeech:
    if word != lemma and not word.endswith("s"):
        if word.endswith(("er", "est")):
            return PartOfSpeech.ADJECTIVE
        if word.endswith(("ed", "ing")) or usage.after_determiner < 0.1 * usage.total:
            return PartOfSpeech.VERB
    if word.endswith("ly") and usage.after_determiner < 0.15 * usage.total:
        return PartOfSpeech.ADVERB
    return PartOfSpeech.NOUN
