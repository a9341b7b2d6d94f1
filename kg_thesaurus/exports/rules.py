"""What a search engine should add to each term, whatever the syntax of its rules."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple
from unicodedata import ucd_3_2_0

from kg_thesaurus.exports.analysers import Analysers, spelled_out
from kg_thesaurus.exports.concepts import concepts_of
from kg_thesaurus.exports.options import ExportOptions
from kg_thesaurus.graph.edits import TermEdits
from kg_thesaurus.graph.fields import DECISION, SCORE, WORD, EdgeRow
from kg_thesaurus.graph.snapshot import Snapshot, Word
from kg_thesaurus.sources.inputs import enumeration
from kg_thesaurus.text.languages import get as language_for
from kg_thesaurus.text.spellings import is_split, spellings

LEAST_CORPUS_SCORE = 0.15  # below this, too many of a corpus's neighbours are accidents
LEAST_ORDINARY = 1e-5  # a rarer word is a danger only where the thesaurus has it too
EQUIVALENT_WEIGHT, ACCEPTED_WEIGHT, SCORE_WEIGHT = 0.9, 0.6, 0.5


class Rule(NamedTuple):
    """One way of writing a term, and the weighted terms to search for beside it."""

    typed: str
    added: dict[str, float]


def search_rules(
    source: Snapshot, options: ExportOptions, usable: Callable[[str], bool] = bool
) -> Iterator[Rule]:
    """Equivalents, and with `-n` related terms. Terms that are left out are reported."""
    concepts, analysers = concepts_of(source), Analysers.of(source)
    decisions = source.suggestions[1]
    opposites = [(r.word1, r.word2) for r in source.relations() if r.relation == "opposite"]
    barred = _partners(d.pair for d in decisions if not d.accepted and not d.denies_one_relation)
    unequal = _partners([*opposites, *(d.pair for d in decisions if d.denies(*d.pair, "synonym"))])
    opposed = _partners((concepts[a][0], concepts[b][0]) for a, b in opposites)
    is_ambiguous = _ambiguity(source, concepts, analysers)
    is_another_term = _collisions(concepts, analysers)
    spelt = {
        text: spellings([text, *word.forms], word.language, word.pos)
        for text, word in source.words.items()
    }
    earlier_names = TermEdits.read(source.database, source.header.name).respellings
    unfit: set[str] = set()
    ambiguous: set[str] = set()

    @cache
    def takes(text: str) -> bool:
        return usable(text) and _survives(text, analysers) and not is_another_term(text)

    @cache
    def fits(text: str) -> bool:
        if is_ambiguous(text):
            ambiguous.add(text)
        elif not takes(text):
            unfit.add(text)
        return text not in ambiguous and text not in unfit

    def is_needless(term: str, typed: str, word: str) -> bool:
        """Added to documents, back-ground would let a search for ground find every background."""
        is_name = earlier_names.get(typed) == term or term in earlier_names
        return term == typed or (term in spelt[word] and not is_name and is_split(term, typed))

    least = LEAST_CORPUS_SCORE if source.header.is_whole_corpus else 0
    lists: Iterable[tuple[Word, list[EdgeRow]]] = (
        source.lists(values=False) if options.n else ((word, []) for word in source.words.values())
    )
    for word, items in lists:
        text, concept = word.word, concepts[word.word]
        added = {
            spelling: EQUIVALENT_WEIGHT
            for other in concept
            if other not in unequal.get(text, ()) and (len(concept) > 1 or len(spelt[text]) > 1)
            for spelling in spelt[other]
            if (spelling == other or spelling not in source.words) and fits(spelling)
        }
        if items:
            left_out = {*concept, *barred.get(text, ())}
            left_out.update(*(concepts[other] for other in opposed.get(concept[0], ())))
            related = [item for item in items if item[WORD] not in left_out and fits(item[WORD])]
            added |= {item[WORD]: _weight(item) for item in options.cut(related, least=least)}
        for spelling, forms in spelt[text].items() if added else ():
            others = {term: added[term] for term in added if not is_needless(term, spelling, text)}
            if others and fits(spelling):
                typed = _typed_forms(word, forms, source)
                yield from (Rule(form, others) for form in typed if takes(form))
    for terms, what in (
        (unfit, "terms that the engine cannot take"),
        (ambiguous, "abbreviations that the engine would take for other words"),
    ):
        if terms:
            source.progress.note(f"No rules for {what}: {enumeration(sorted(terms), 100)}")


def _partners(pairs: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    found = defaultdict(set)
    for a, b in pairs:
        found[a].add(b)
        found[b].add(a)
    return found


def _weight(item: EdgeRow) -> float:
    return ACCEPTED_WEIGHT if item[DECISION] else max(0.001, round(SCORE_WEIGHT * item[SCORE], 3))


def _typed_forms(word: Word, forms: list[str], source: Snapshot) -> list[str]:
    """One spelling's forms and its regular plural, for engines that match rules as typed."""
    forms, text = sorted(forms), forms[0]
    if plural := language_for(word.language).regular_plural(text):
        forms.append(plural)
    distinct: dict[str, str] = {}
    for form in (text, *forms):
        if form == word.word or form not in source.words:
            distinct.setdefault(form.lower(), form)
    return list(distinct.values())


def _survives(term: str, analysers: Analysers) -> bool:
    """Whether a term is still itself after the engine's analysers.

    A term that leaves no token stops the whole file from loading, so only letters that old Unicode
    knows count. Without a dictionary, one kanji is found inside longer words. Stop words are
    dropped, so `vitamin A` would be any vitamin, and `not-a-number` a number.
    """
    if not any(ucd_3_2_0.category(c) in ("Lu", "Ll", "Lo", "Nd") and c not in "〆〼" for c in term):
        return False
    if re.fullmatch("[\u3040-\u9fff]", term):
        return bool(analysers.segmented.tokenizer)
    words = _words(term)
    dropped = [word for word in words if word.lower() in analysers.spaced.stop_words]
    if not dropped:
        return True
    return not (
        len(words) - len(dropped) < 2
        or words[-1] in dropped
        or any(word.isupper() or word.lower() in ("no", "not") for word in dropped)
    )


def _words(term: str) -> list[str]:
    return re.findall(r"[^\W_]+(?:[.'’][^\W_]+)*", spelled_out(term))


def _collisions(concepts: dict[str, list[str]], analysers: Analysers) -> Callable[[str], bool]:
    """A test for terms that become another concept's without their stop words: in-house staff."""
    known = {text.lower(): concept for text, concept in concepts.items()}

    def is_another_term(term: str) -> bool:
        words = _words(term.lower())
        left = [word for word in words if word not in analysers.spaced.stop_words]
        other = known.get(" ".join(left)) if left != words else None
        return other is not None and other is not known.get(term.lower(), other)

    return is_another_term


def _ambiguity(
    source: Snapshot, concepts: dict[str, list[str]], analysers: Analysers
) -> Callable[[str], bool]:
    """A test for abbreviations that are another word once lower-cased and stemmed, as AIDS is."""
    import wordfreq
    from simplemma.strategies import dictionaries

    meanings = defaultdict(set)
    for text, concept in concepts.items():
        meanings[_stem(text)].add(concept[0])
    factory = dictionaries.DefaultDictionaryFactory()

    def is_ordinary(word: str) -> bool:
        try:
            lemma = factory.get_dictionary(analysers.tag).get(word)
            common = (
                wordfreq.get_frequency_dict(analysers.tag, "small").get(word, 0) >= LEAST_ORDINARY
            )
        except (ValueError, LookupError):  # no list for the language
            return False
        return bool(common and lemma and lemma.islower())

    def is_ambiguous(text: str) -> bool:
        if not text.isalpha() or sum(map(str.isupper, text)) < 2:
            return False
        spellings = {text.lower(), _stem(text)}
        return (
            len(meanings[_stem(text)]) > 1
            or not spellings.isdisjoint(analysers.spaced.stop_words)
            or any(map(is_ordinary, spellings))
        )

    return is_ambiguous


def _stem(text: str) -> str:
    """What a stemmer does to a short word: it drops a plural's ending."""
    word = text.lower()
    return word[:-1] if len(word) > 2 and word[-1] == "s" != word[-2] else word
