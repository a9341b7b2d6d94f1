"""Choose and weight the terms to add to a query."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import filterfalse
from typing import TYPE_CHECKING, Any, NamedTuple

from kg_thesaurus.graph import words as stored_words
from kg_thesaurus.graph.concepts import around, identity_of
from kg_thesaurus.graph.connection import Database
from kg_thesaurus.graph.decisions import RELATED
from kg_thesaurus.graph.edits import TermEdits
from kg_thesaurus.graph.fields import Related
from kg_thesaurus.graph.header import Header
from kg_thesaurus.graph.lists import read_lists
from kg_thesaurus.lookups.search.engine_queries import HEAVIEST, Expansion, as_lucene, as_opensearch
from kg_thesaurus.lookups.search.syntax import TypedQuery, is_identifier, parse
from kg_thesaurus.relations.concepts import partners
from kg_thesaurus.relations.relation import EQUIVALENCES
from kg_thesaurus.text import languages, lookup
from kg_thesaurus.text.normalise import fold
from kg_thesaurus.text.spellings import spellings

if TYPE_CHECKING:
    from kg_thesaurus.lookups.search import engine as engines
    from kg_thesaurus.lookups.search.ranking import Ranking

LONGEST_TERM = 5  # tokens
# Weights, beside a typed word's 1. A phrase's is shared among its words.
EQUIVALENT, DECIDED, LIGHTEST = 0.8, 0.3, 0.01
UNDECIDED = 0.4  # the share of an equivalent's that a synonym gets until an editor accepts it
RELATED_WEIGHT, RELATED_TERMS = 0.15, 3  # times the score; and how many for each word
LISTED_GAIN = 1.2  # for a word of the best documents that is also in a typed word's list
# A short query says too little to be sure which documents are the best. With fewer stems than
# this, it gets that much less weight.
ENOUGH_STEMS = 4
OPPOSED = 0.5  # the confidence from which a suggested opposite is not added
DEFINED = 0.5  # the weight of a term whose definition has two in three of the query's words


class Expanded(NamedTuple):
    """A query's terms, and its ranking by meaning if there is one."""

    terms: list[Expansion]
    ranking: Ranking | None = None


class Expander:
    """With an `engine`, it also learns from the corpus's best documents."""

    def __init__(
        self,
        database: Database,
        header: Header,
        edits: TermEdits,
        engine: engines.CorpusSearch | None,
    ) -> None:
        self.database, self.header, self.engine = database, header, engine
        self.mappings = edits.mappings
        self.unwanted = [*edits.texts("removed"), *header.stop_words]

    def as_lucene(self, text: str, n: int | None) -> str:
        """The expanded query in Lucene's syntax."""
        return as_lucene(parse(text), self.expand(text, n))

    def as_opensearch(self, text: str, field: str, n: int | None) -> dict[str, Any]:
        """The expanded query as the body of a search request."""
        return as_opensearch(parse(text), self.expand(text, n), field)

    def expand(self, text: str, n: int | None = None) -> list[Expansion]:
        """The typed words, then the additions from the heaviest. `n` caps those for each word."""
        return self.expanded(text, n).terms

    def expanded(self, text: str, n: int | None = None) -> Expanded:
        """The same, with what was learnt on the way."""
        query = parse(text)
        typed = [Expansion(word, 1.0, word) for word in query.wanted]
        if not query.prose or n == 0 or (query.has_syntax and self._may_vanish(query)):
            return Expanded(typed)
        prose, terms = query.prose, self._terms(query.prose)
        mended = self.engine.speller.mended(prose) if self.engine else {}
        if mended := {a: b for a, b in mended.items() if not any(a in t for t in terms.values())}:
            prose = re.sub(r"\w+", lambda word: mended.get(word[0], word[0]), prose)
            terms = self._terms(prose)
        equivalents, barred = self._stated(terms)
        barred += [*query.excluded, *self.unwanted]
        equivalents += self._variants(terms)
        lists = read_lists(self.database, self.header.name, list(terms))
        decided = (
            Expansion(item.word, DECIDED, terms[word], "decided")
            for word, items in lists.items()
            for item in items
            if item.decision in ("accept", "narrower")
        )
        equivalents += self._defined(prose)
        stated, ranking = [*equivalents, *decided], None
        if (
            all(is_identifier(word) or word.isupper() for word in query.wanted)
            and len(query.wanted) < 3
        ):
            learnt = []  # an acronym or a keyword means just itself
        elif self.engine:
            ranking = self._ranking(prose, equivalents, barred)
            learnt = list(self._feedback(prose, equivalents, terms, lists, barred, ranking))
        else:
            learnt = list(_fitting(terms, lists))
        seen = {fold(word) for word in (*barred, *terms.values(), *query.wanted)}
        seen |= set(map(fold, terms)) - {fold(item.term) for item in equivalents}
        added = {
            meant: Expansion(meant, HEAVIEST, word, "spelling") for word, meant in mended.items()
        }
        for item in (*stated, *learnt):
            if fold(item.term) not in seen or item.origin == "feedback":
                added.setdefault(fold(item.term), item)
        heaviest = sorted(added.values(), key=lambda item: -item.weight)
        most = n and n * max(len(terms), len(query.wanted))
        return Expanded(typed + heaviest[:most], ranking)

    def in_usual_spelling(self, query: str) -> str:
        """The query with each term spelt as the thesaurus spells it: color for colour."""
        terms = self._terms(query)
        for word, typed, others in self._other_spellings(terms):
            if word in others:
                whole = rf"(?<![A-Za-z]){re.escape(typed)}(?![A-Za-z])"
                query = word.join(re.split(whole, query))
        return query

    def _may_vanish(self, query: TypedQuery) -> bool:
        """Whether every typed word is a stop word. The additions alone would then match."""
        is_function_word = languages.get(self.header.lemma_language).is_function_word
        return all(map(is_function_word, re.findall(r"\w+", fold(query.prose))))

    def _other_spellings(self, terms: Mapping[str, str]) -> Iterator[tuple[str, str, list[str]]]:
        """Each term, how it was typed, and its spellings apart from that one."""
        name = self.header.name
        for row in self.database.read("internal/word_forms", thesaurus=name, words=list(terms)):
            word, typed = row["word"], terms[row["word"]]
            language = row["language"] or self.header.lemma_language
            found = spellings([word, *row["forms"], typed], language, row["pos"])
            yield word, typed, [first for first, forms in found.items() if typed not in forms]

    def _variants(self, terms: Mapping[str, str]) -> Iterator[Expansion]:
        """The terms' other spellings and earlier names.

        An engine scores a rare word highly, so a rare spelling is weighted down to match.
        """
        for _, typed, others in self._other_spellings(terms):
            for other in filterfalse(self._is_ordinary, others):
                weight = _equivalent_weight(typed, other)
                if self.engine:
                    usual, rare = self.engine.index.rarity([typed, other])
                    weight = min(weight, EQUIVALENT * usual / rare) if usual and rare else weight
                yield Expansion(other, max(LIGHTEST, round(weight, 3)), typed, "variant")

    def _terms(self, prose: str) -> dict[str, str]:
        """The longest terms in a query: how each was typed, by its text in the thesaurus."""
        text, spans = lookup.spans(prose)
        language = languages.get(self.header.lemma_language)
        written = [text[span.start : span.end] for span in spans]
        keys = (
            lookup.keys_of(written, self.header.lemma_language) if self.header.has_text else written
        )
        runs = {
            (i, j): (text[spans[i].start : spans[j].end], "".join(keys[i : j + 1]))
            for i in range(len(spans))
            if spans[i].content and not is_identifier(written[i])
            for j in range(i, min(len(spans), i + LONGEST_TERM))
            if spans[j].content
            and (written[j].isupper() or not language.is_function_word(fold(written[j])))
        }
        name = self.header.name
        exact = stored_words.identities(self.database, name, (typed for typed, _ in runs.values()))
        wanted = (
            own for typed, key in runs.values() if typed not in exact for own in (key, fold(typed))
        )
        keyed = stored_words.texts_by_key(self.database, name, wanted)
        terms, covered = {}, -1
        for (i, j), (typed, key) in sorted(
            runs.items(), key=lambda item: (item[0][0], -item[0][1])
        ):
            word = typed if typed in exact else keyed.get(key) or keyed.get(fold(typed))
            if word and i > covered:
                terms[word], covered = typed, j
        return terms

    def _stated(self, terms: Mapping[str, str]) -> tuple[list[Expansion], list[str]]:
        """What the terms' concepts and rules add; and their opposites and rejected words."""
        near = around(self.database, self.header.name, terms)
        rejected = [d.pair for d in near.decisions if not d.accepted and d.relation == RELATED]
        opposed = [
            r.words for r in near.relations if r.relation == "opposite" and r.confidence >= OPPOSED
        ]
        unwanted = partners([*rejected, *opposed])
        barred = [other for word in terms for other in unwanted.get(word, ()) if other not in terms]
        kinds = {
            frozenset(r.words): r.relation for r in near.relations if r.relation in EQUIVALENCES
        }
        undecided = {
            frozenset(r.words) for r in near.relations if r.relation == "synonym" and not r.decided
        }
        found = []
        for word, typed in terms.items():
            others = dict.fromkeys(near.concepts.equivalents(word) if word in near.words else ())
            for other, given in (others | self.mappings.get(word, {})).items():
                if other != word and not self._is_ordinary(other):
                    trust = UNDECIDED if frozenset((word, other)) in undecided else 1
                    usual = round(trust * _equivalent_weight(word, other), 3)
                    weight = usual if given is None else given
                    kind = kinds.get(frozenset((word, other)), "synonym")
                    found += [Expansion(other, weight, typed, kind)] if weight else []
        return found, barred

    def _is_ordinary(self, word: str) -> bool:
        """Whether an engine that folds case would take this acronym for an everyday word."""
        language = languages.get(self.header.lemma_language)
        return word.isupper() and (
            language.is_function_word(fold(word)) or language.is_common_word(fold(word))
        )

    def _defined(self, prose: str) -> list[Expansion]:
        """The terms that editors have defined in the query's words. The text's are in passages."""
        stems = set(self.engine.index.stems_in([prose])[0]) if self.engine else set()
        if len(stems) < 2:
            return []
        rows = self.database.read(
            "internal/defined_by",
            prefix=identity_of(self.header.name, ""),
            pieces=[stem.removesuffix("i") for stem in stems],
            least=max(2, len(stems) * 2 / 3),
        )
        terms = [row["term"] for row in rows]
        return [
            Expansion(t, round(DEFINED / len(t.split()), 3), prose, "definition") for t in terms
        ]

    def _ranking(
        self, prose: str, equivalents: list[Expansion], barred: list[str]
    ) -> Ranking | None:
        from kg_thesaurus.lookups.search.ranking import Ranking

        if not ((engine := self.engine) and (meanings := engine.meanings())):
            return None
        index, unwanted = engine.index, set(map(fold, barred))
        return Ranking(
            index,
            meanings,
            meanings.closeness(engine.vectors_of([prose])[0]),
            index.analyse([prose])[0],
            index.weighted([(item.term, item.weight) for item in equivalents]),
            lambda term: fold(term) in unwanted,
            engine.settings,
        )

    def _feedback(
        self,
        prose: str,
        equivalents: list[Expansion],
        terms: Mapping[str, str],
        lists: Mapping[str, list[Related]],
        barred: list[str],
        ranking: Ranking | None,
    ) -> Iterator[Expansion]:
        from kg_thesaurus.lookups.search.feedback import by_words

        assert self.engine is not None
        index = self.engine.index
        single = [word for word in barred if " " not in word]
        typed, others, unwanted = index.analyse(
            [prose, " ".join(e.term for e in equivalents), " ".join(single)]
        )
        listed = {
            fold(part): terms[word]
            for word, items in lists.items()
            for item in items
            for part in item.word.split()
        }
        near = ranking.near if ranking else {}
        # The best documents of a word or two are full of their examples and their authors' names.
        # Only the lists and the encoder can tell those from the subject.
        strict = bool(listed or near) and len(typed) < 3
        is_function_word = languages.get(self.header.lemma_language).is_function_word

        def is_listed(stem: int) -> bool:
            return stem not in typed and index.words[stem] in listed

        def fits(stem: int) -> bool:
            word = index.words[stem]
            if is_function_word(word):
                return False
            if stem in typed:
                return len(typed) > 2
            return stem not in unwanted and (word in listed or stem in near or not strict)

        if ranking:
            weights = ranking.additions(lambda stem: fits(stem) and stem not in others)
        else:
            trust = min(1, len(typed) / ENOUGH_STEMS)
            found = (
                by_words(index, {**dict.fromkeys(others, EQUIVALENT / 2), **typed}) if typed else {}
            )
            weights = {
                stem: value * trust * (LISTED_GAIN if is_listed(stem) else 1)
                for stem, value in found.items()
                if fits(stem)
            }
        for stem, value in weights.items():
            word, source, origin = index.words[stem], prose, "feedback"
            if is_listed(stem):
                source, origin = listed[word], "related"
            elif stem not in typed and stem in near:
                origin = "meaning"
            if (weight := round(min(HEAVIEST, value), 3)) >= LIGHTEST / 2:
                yield Expansion(word, max(weight, LIGHTEST), source, origin)


def _equivalent_weight(word: str, other: str) -> float:
    """An engine adds up the scores of a phrase's words, so a longer equivalent weighs less."""
    return EQUIVALENT * min(1, len(word.split()) / len(other.split()))


def _fitting(terms: Mapping[str, str], lists: Mapping[str, list[Related]]) -> Iterator[Expansion]:
    """From the graph alone: related words that fit the query.

    Where there are several typed terms, a word must be in the lists of two. A word that is merely
    used alike, and is never found with the term, is more often a rival than a help.
    """
    offers = defaultdict(list)
    for word, items in lists.items():
        for item in items:
            if item.chi2 and not item.decision:
                offers[item.word].append((item.score, terms[word]))
    fits = {word: own for word, own in offers.items() if len(own) >= min(2, len(lists))}
    ranked = sorted(fits.items(), key=lambda item: -sum(score for score, _ in item[1]))
    for word, own in ranked[: RELATED_TERMS * len(lists)]:
        weight = RELATED_WEIGHT * sum(score for score, _ in own) / len(word.split())
        yield Expansion(word, max(LIGHTEST, round(min(weight, DECIDED), 3)), max(own)[1], "related")
