"""What a search engine should add to each term, whatever the syntax of its rules."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple
from unicodedata import ucd_3_2_0

from kg_thesaurus.exports.analysers import Analysers, spelled_out
from kg_thesaurus.exports.options import ExportOptions
from kg_thesaurus.graph.fields import DECISION, SCORE, WORD, EdgeRow
from kg_thesaurus.graph.snapshot import Snapshot, Word
from kg_thesaurus.relations.concepts import Concept, Concepts, partners
from kg_thesaurus.sources.inputs import enumeration
from kg_thesaurus.text.languages import get as language_for
from kg_thesaurus.text.spellings import is_split, spellings
from kg_thesaurus.text.stems import stem_of

LEAST_CORPUS_SCORE = 0.15  # below this, too many of a corpus's neighbours are accidents
LEAST_ORDINARY = 1e-5  # a rarer word is a danger only where the thesaurus has it too
MOST_PAIRS = 20_000  # of terms. Their rules would come near the megabyte that SolrCloud takes
RARE_USES = 5
EQUIVALENT_WEIGHT, ACCEPTED_WEIGHT, SCORE_WEIGHT = 0.9, 0.6, 0.5


class Rule(NamedTuple):
    """One way of writing a term, and the weighted terms to search for beside it.

    If `typed` is empty, each of the terms finds all the others.
    """

    typed: str
    added: dict[str, float]


def search_rules(
    source: Snapshot,
    options: ExportOptions,
    usable: Callable[[str], bool] = bool,
    *,
    with_sets: bool = False,
) -> Iterator[Rule]:
    """Equivalents, one-way rules, and with `-n` related terms. Terms that are left out are named.

    `with_sets` says that the syntax has lists of equal terms, which are used if there are many.
    Such a syntax has no weights, so it gets only some of the synonyms that nobody has decided.
    """
    concepts, analysers, mappings = source.concepts, Analysers.of(source), source.edits.mappings
    decisions = source.suggestions[1]
    opposites = [(r.word1, r.word2) for r in source.relations() if r.relation == "opposite"]
    barred = partners(d.pair for d in decisions if not d.accepted and not d.denies_one_relation)
    unequal = partners([*opposites, *(d.pair for d in decisions if d.denies(*d.pair, "synonym"))])
    opposed = partners(opposites)
    is_ambiguous = _ambiguity(concepts, analysers)
    is_another_term = _collisions(concepts, analysers)
    spelt = {
        text: spellings([text, *word.forms], word.language, word.pos)
        for text, word in source.words.items()
    }
    earlier_names = source.edits.respellings
    chosen = dict.fromkeys(c for c in source.chosen or concepts.all if not c.is_deprecated)
    listed = _long_lists(source, chosen, unequal) if with_sets else {}
    unfit: set[str] = set()
    ambiguous: set[str] = set()
    is_safe, held = _safety(source) if with_sets else None, set[str]()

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
    for concept in listed:
        if len(members := list(filter(fits, concept.terms))) > 1:
            yield Rule("", dict.fromkeys(members, EQUIVALENT_WEIGHT))
    for word, items in lists:
        text, own = word.word, [c for c in concepts.of[word.word] if c in chosen]
        equal = dict.fromkeys(term for c in own if c not in listed for term in c.terms) or [text]
        if is_safe and (unsafe := [other for other in equal if not is_safe(text, other)]):
            held.update(" = ".join(sorted((text, other))) for other in unsafe)
            equal = [other for other in equal if other not in unsafe]
        weights = (
            dict.fromkeys(equal, EQUIVALENT_WEIGHT)
            if len(equal) > 1 or len(spelt[text]) > 1
            else {}
        )
        for other, weight in mappings.get(text, {}).items():
            weights[other] = EQUIVALENT_WEIGHT if weight is None else weight
        added = {
            spelling: weight
            for other, weight in weights.items()
            if weight and other not in unequal.get(text, ())
            for spelling in spelt.get(other, ())
            if (spelling == other or spelling not in source.words) and fits(spelling)
        }
        if items:
            same = concepts.equivalents(text)
            left_out = {*same, *barred.get(text, ())}
            left_out.update(*(concepts.equivalents(o) for t in same for o in opposed.get(t, ())))
            related = [item for item in items if item[WORD] not in left_out and fits(item[WORD])]
            for item in options.cut(related, least=least):
                added.setdefault(item[WORD], _weight(item))
        for spelling, forms in spelt[text].items() if added else ():
            others = {term: added[term] for term in added if not is_needless(term, spelling, text)}
            if others and fits(spelling):
                typed = _typed_forms(word, forms, source)
                yield from (Rule(form, others) for form in typed if takes(form))
    for terms, what in (
        (unfit, "terms that the engine cannot take"),
        (ambiguous, "abbreviations that the engine would take for other words"),
        (held, "synonyms that could harm ranking, until you accept them"),
    ):
        if terms:
            source.progress.note(f"No rules for {what}: {enumeration(sorted(terms), 100)}")


def _long_lists(
    source: Snapshot, concepts: Iterable[Concept], unequal: Mapping[str, set[str]]
) -> dict[Concept, None]:
    """A large vocabulary's concepts that the text does not use. A rule for each of their terms
    would make the file grow with the square of their sizes.
    """
    unused = [
        concept
        for concept in concepts
        if concept.stated
        and not any(source.words[term].count or term in unequal for term in concept.terms)
    ]
    return dict.fromkeys(unused if sum(len(c.terms) ** 2 for c in unused) > MOST_PAIRS else ())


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


def _collisions(concepts: Concepts, analysers: Analysers) -> Callable[[str], bool]:
    """A test for terms that become another concept's without their stop words: in-house staff."""
    known = {text.lower(): own for text, own in concepts.of.items()}

    def is_another_term(term: str) -> bool:
        words = _words(term.lower())
        left = [word for word in words if word not in analysers.spaced.stop_words]
        other = known.get(" ".join(left)) if left != words else None
        return other is not None and set(other).isdisjoint(known.get(term.lower(), other))

    return is_another_term


def _safety(source: Snapshot) -> Callable[[str, str], bool]:
    """A test for equivalents that can go into rules without weights.

    Joining two well-used words blurs which documents have which, and a rule from calculation to
    computation would find every computer. So an undecided synonym must be rare, or the other must,
    and their stems must not stand mostly for other words.
    """
    counts = defaultdict(int, {text: word.count or 0 for text, word in source.words.items()})
    stems = {text: stem_of(text.lower(), word.language) for text, word in source.words.items()}
    uses: Counter[str | None] = Counter()
    for text, stem in stems.items():
        uses[stem] += counts[text]

    def is_safe(a: str, b: str) -> bool:
        if a == b or b in source.firm_concepts.equivalents(a):
            return True
        is_rare = min(counts[a], counts[b]) < RARE_USES
        return is_rare and all(uses[stems.get(own)] <= 2 * counts[own] for own in (a, b))

    return is_safe


def _ambiguity(concepts: Concepts, analysers: Analysers) -> Callable[[str], bool]:
    """A test for abbreviations that are another word once lower-cased and stemmed, as AIDS is."""
    import wordfreq
    from simplemma.strategies import dictionaries

    meanings = defaultdict(set)
    for text, own in concepts.of.items():
        meanings[_stem(text)].add(frozenset(own))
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
