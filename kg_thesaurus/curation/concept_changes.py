"""Apply an editor's decisions to the descriptions of concepts, within one step."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from kg_thesaurus.cache.stage_keys import digest
from kg_thesaurus.curation import mappings
from kg_thesaurus.curation.statements import gives_way, is_among, statement_of
from kg_thesaurus.errors import InputError
from kg_thesaurus.graph import concepts as stored
from kg_thesaurus.graph.decisions import Decision
from kg_thesaurus.graph.edit_step import EditStep
from kg_thesaurus.graph.owned import key_of
from kg_thesaurus.graph.words import identities
from kg_thesaurus.relations.concepts import Concept, Concepts, name_of_word
from kg_thesaurus.relations.relation import EQUIVALENCES
from kg_thesaurus.sources import descriptions as facts
from kg_thesaurus.sources.descriptions import Description, Label, Statement
from kg_thesaurus.text.normalise import tidy


class ConceptChanges:
    """Reads the descriptions of a step's `words`, and writes back those that change."""

    def __init__(self, step: EditStep, words: Iterable[str], language: str) -> None:
        self.step, self.language = step, language
        nodes = [step.node(word) for word in words]  # a concept that is given by URI has its own
        nodes += [step.node(f"{step.name}/word/{k}") for n in nodes for k in n.get("kgt_words", ())]
        self._texts = {node["text"] for node in nodes if "text" in node}
        self._all: dict[str, Description] = {}
        self._of: defaultdict[str | None, list[Description]] = defaultdict(list)  # by term
        self._concepts: Concepts | None = None
        for one in stored.read_descriptions(step, step.name, self._texts) if self._texts else ():
            self._hold(one)

    def save(self, one: Description) -> None:
        """Store a description, and keep it at hand for the step's later rows."""
        self._hold(one)
        save_description(self.step, one, self.language)

    def state(self, subject: str, decision: str, value: str, heir: str | None) -> None:
        """Define, annotate, label, match or deprecate a word's concept; or take that back."""
        concept, own = self._concept(subject), self._description(subject)
        kind = decision.removeprefix("not ")
        signed = [
            one._replace(**self.step.signature)
            for one in self._statements(concept, kind, value, heir)
        ]
        if kind == decision and all(is_among(one, concept.statements()) for one in signed):
            return
        for one in concept.descriptions:
            one.statements = [
                old for old in one.statements if not gives_way(old, signed[0], kind, decision)
            ]
        own.statements += signed if kind == decision else []
        for one in concept.descriptions:
            self.save(one)
        if kind == "deprecate":
            self._lead_on(concept, self._concept(heir) if heir else None)

    def others(self, word: str) -> list[str]:
        """The identities of the other terms of a word's concepts."""
        text = self.step.node(word)["text"]
        terms = [term for concept in self._around().of.get(text, ()) for term in concept.terms]
        return sorted(set(identities(self.step, self.step.name, terms).values()) - {word})

    def follow_pair(self, a: str, b: str, label: str, held: Collection[Decision]) -> None:
        """Take out of the descriptions what a decision on two words has just overruled."""
        texts = {word: self.step.node(word)["text"] for word in (a, b)}
        if label == "accept" or not all(map(self._of.get, texts.values())):
            return
        kept = {(d.a, d.relation) for d in held if d.accepted}
        denied = label.removeprefix("not ") if label.startswith("not ") else None
        if denied in (None, *EQUIVALENCES) and not any(kind in EQUIVALENCES for _, kind in kept):
            self._part(*texts.values(), only_from_first=label == "clear")
        for low, high in ((a, b), (b, a)):
            is_denied = denied == ("broader" if low == a else "narrower")
            if is_denied or (not denied and (low, "broader") not in kept):
                self._unlink(texts[low], texts[high], facts.BROADER)
            if label in ("reject", "clear"):
                self._unlink(texts[low], texts[high], facts.RELATED)

    def follow_renaming(self, old: str, new: str) -> None:
        """An imported label takes the new text, and the old one stays as an alternative."""
        for one in list(self._of[old]):
            written = {one.labels[i].text for i, term in enumerate(one.terms) if term == old}
            was = [
                s
                for s in one.statements
                if s.predicate == facts.PREFERRED and tidy(s.value) in written
            ]
            rest = [
                s
                for s in one.statements
                if s not in was[:1] and not (s.predicate in facts.LABELS and s.value == new)
            ]
            if was:
                one.statements = [
                    *rest,
                    was[0]._replace(predicate=facts.ALTERNATIVE),
                    was[0]._replace(value=new),
                ]
            one.labels = [
                label._replace(text=new) if label.text in written else label for label in one.labels
            ]
            one.terms = [new if term == old else term for term in one.terms]
            self.save(one)

    def _hold(self, one: Description) -> None:
        self._all[one.key] = one
        for term in one.terms:
            self._of[term] += [] if any(one is held for held in self._of[term]) else [one]

    def _around(self) -> Concepts:
        if self._concepts is None:
            self._concepts = stored.around(self.step, self.step.name, self._texts).concepts
            for concept in self._concepts.all:
                concept.descriptions = [
                    self._all.setdefault(d.key, d) for d in concept.descriptions
                ]
        return self._concepts

    def _concept(self, subject: str) -> Concept:
        """That of a word or a description, by its identity."""
        node, concepts = self.step.node(subject), self._around()
        if "text" not in node:
            one = self._all.setdefault(
                node["source"], Description.from_json(node["kgt_description"])
            )
            return concepts.named.setdefault(one.key, Concept([], [one], one.key))
        if (text := node["text"]) not in concepts.of:  # this step has added or renamed it
            concepts.of[text] = [
                Concept([text], list(self._of[text]), name_of_word(key_of(subject)))
            ]
        if concept := concepts.main(text):
            return concept
        choices = (
            f"{', '.join(c.terms[:3])} <{stored.uri_of(self.step.name, c.name)}>"
            for c in concepts.of[text]
        )
        raise InputError(
            f"'{text}' has several concepts. Give another label or a URI: {'; '.join(choices)}"
        )

    def _description(self, subject: str) -> Description:
        """The one that takes an editor's statements. A new one keeps the concept's URI."""
        concept = self._concept(subject)
        if not concept.descriptions:
            text = concept.terms[0]
            word = identities(self.step, self.step.name, [text]).get(text, subject)
            one = Description(concept.name, [Label(key_of(word), text)], terms=[text])
            concept.descriptions.append(one)
        return next(
            (one for one in concept.descriptions if one.key == concept.name),
            concept.descriptions[0],
        )

    def _statements(
        self, concept: Concept, kind: str, value: str, heir: str | None
    ) -> list[Statement]:
        if kind == "deprecate":
            if heir and self._concept(heir) is concept:
                raise InputError("A concept cannot be replaced by itself.")
            links = (
                [Statement(facts.REPLACED_BY, self._concept(heir).name, facts.LINK)] if heir else []
            )
            return [Statement(facts.DEPRECATED, "true", facts.BOOLEAN), *links]
        return [statement_of(concept, kind, value, self.language)]

    def _lead_on(self, concept: Concept, heir: Concept | None) -> None:
        """A search for a deprecated concept's own terms also finds the one that replaces it."""
        own = [term for term in concept.terms if len(self._around().of[term]) == 1]
        targets = heir.terms[:1] if heir else []
        words = identities(self.step, self.step.name, [*own, *targets])
        for word in filter(None, map(words.get, own)):
            mappings.replace(self.step, word, {words[t]: None for t in targets if t in words})

    def _part(self, a: str, b: str, *, only_from_first: bool) -> None:
        """One of the two leaves each concept that has both. If a third leads it, both keep that."""
        for one in [one for one in self._of[a] if a in one.terms and b in one.terms]:
            first, leaving = one.terms[0], a if one.terms[0] == b else b
            if only_from_first and first not in (a, b):
                continue
            gone = [
                label for label, term in zip(one.labels, one.terms, strict=True) if term == leaving
            ]
            one.drop_labels({label.text for label in gone})
            one.labels = [label for label in one.labels if label not in gone]
            one.terms = [term for term in one.terms if term != leaving]
            self.save(one)
            if first not in (a, b):
                labels = [one.labels[0], gone[0]]
                self.save(Description(key_of_set(labels), labels, terms=[first, leaving]))

    def _unlink(self, a: str, b: str, predicate: str) -> None:
        targets = {one.key for one in self._of[b] if one.terms[0] == b}
        for one in [one for one in self._of[a] if one.terms[0] == a]:
            if one.drop_links((predicate,), targets):
                self.save(one)


def save_description(step: EditStep, one: Description, language: str) -> None:
    """Store a description or, if it no longer says anything, retire it."""
    is_empty = not (one.statements or one.is_stated)
    properties = stored.properties_of(step.name, one, language)
    step.change(stored.identity_of(step.name, one.key), **properties, retired=is_empty or None)


def key_of_set(labels: Iterable[Label]) -> str:
    """The key for a set of synonyms that has no word of its own to be named after."""
    return f"set-{digest(sorted(label.word for label in labels))}"
