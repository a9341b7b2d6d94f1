"""Store a vocabulary in one step: its terms, its concepts, and the pairs that those imply.

The concepts say which words belong together. The pairs put them at the top of each other's lists.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace

from kg_thesaurus.curation import changes, mappings
from kg_thesaurus.curation.concept_changes import key_of_set, save_description
from kg_thesaurus.graph.concepts import identity_of, read_descriptions
from kg_thesaurus.graph.decisions import pair_of
from kg_thesaurus.graph.edit_step import EditStep
from kg_thesaurus.graph.edits import is_hidden
from kg_thesaurus.graph.header import Header
from kg_thesaurus.relations.concepts import name_of_word
from kg_thesaurus.sources import descriptions as facts
from kg_thesaurus.sources.descriptions import Description, Label
from kg_thesaurus.sources.vocabularies import Vocabulary

Link = tuple[str, str, str]  # two words' identities, and a decision as a sheet spells it


class Import:
    """`words` has the identity for each of the vocabulary's terms.

    What editors have decided stays. `overruled` then says where the vocabulary differs.
    """

    def __init__(self, step: EditStep, header: Header, words: Mapping[str, str]) -> None:
        self.step, self.header, self.words = step, header, words
        self.prefix = f"{step.name}/word/"
        self.overruled: set[str] = set()
        step.load(words.values())
        self._hidden = {word for word in words.values() if is_hidden(step.node(word))}
        self._stored = {one.key: one for one in read_descriptions(step, step.name)}

    def store(self, vocabulary: Vocabulary) -> int:
        """Returns how many pairs, terms and concepts changed."""
        step = self.step
        for text, word in self.words.items():
            if word in self._hidden:
                self.overruled.add(f"{step.node(word)['text']} (removed)")
            else:
                changes.add(step, word, text, self.header.lemma_language)
        new = {one.key: one for one in self._keyed(vocabulary.descriptions)}
        step.load(identity_of(step.name, key) for key in new)
        for one in new.values():
            save_description(step, one, self.header.language)
        self._store_pairs(new)
        for word, targets in self._mappings(vocabulary, new):
            live = {to: w for to, w in targets.items() if to != word and to not in self._hidden}
            mappings.replace(step, word, {**mappings.targets_of(step, word), **live})
        changed = step.save()
        changes.check_hierarchy(step)
        return changed

    def _keyed(self, descriptions: list[Description]) -> Iterator[Description]:
        """With their words. One that is imported again keeps what editors have added to it."""
        read = list(map(self._with_words, descriptions))
        uses = Counter(
            label.word for one in (*read, *self._stored.values()) for label in set(one.labels)
        )
        sets = {key_of_set(one.labels) for one in self._stored.values() if not one.is_imported}
        for one in read:
            if one.key:
                old = self._stored.get(one.key, one).statements
                edited = [statement for statement in old if statement.by]
                defined = {(s.predicate, s.kind) for s in edited if s.predicate == facts.DEFINITION}
                kept = [s for s in one.statements if (s.predicate, s.kind) not in defined]
                yield replace(one, statements=kept + edited)
            elif len(one.labels) > 1 and (key := key_of_set(one.labels)) not in sets:
                sets.add(key)
                own = (name_of_word(label.word) for label in one.labels if uses[label.word] == 1)
                yield replace(one, key=next((n for n in own if n not in self._stored), key))

    def _with_words(self, one: Description) -> Description:
        """Without the labels that an editor has said are not the first one's synonyms."""
        labels: dict[str, Label] = {}
        denied = set()
        for _, text in one.labels:
            word, first = self.words[text], self.words[one.labels[0].text]
            held = self.step.pairs.get(pair_of(word, first), ())
            if denials := [d.label(word) for d in held if d.denies(word, first, "synonym")]:
                self.overruled.add(f"{text} / {one.labels[0].text} ({denials[0]})")
                denied.add(text)
            else:
                labels.setdefault(
                    text if one.key else word, Label(word.removeprefix(self.prefix), text)
                )
        own = replace(one, labels=list(labels.values()))
        if denied:
            own.drop_labels(denied)
        return own

    def _store_pairs(self, new: dict[str, Description]) -> None:
        """A pair that only an earlier version of a concept implied is cleared."""
        step, wanted = self.step, dict.fromkeys(self._links(new, self._stored | new))
        earlier = {key: one for key, one in self._stored.items() if key in new}
        outdated = [link for link in self._links(earlier, self._stored) if link not in wanted]
        step.load(word for link in (*outdated, *wanted) for word in link[:2])
        for a, b, label in outdated:
            if [d.label(a) for d in step.pairs.get(pair_of(a, b), ())] == [label]:
                changes.decide(step, a, b, "clear")
        decided = {pair for pair, held in step.pairs.items() if held}
        for a, b, label in wanted:
            held = step.pairs.get(pair := pair_of(a, b), {})
            if not held:
                changes.decide(step, a, b, label)
            elif (
                pair in decided and (own := next(iter(held))).label(a) != label and not own.accepted
            ):
                self.overruled.add(
                    f"{step.node(a)['text']} / {step.node(b)['text']} ({own.label(a)})"
                )
                self._drop_links(new, a, b)

    def _drop_links(self, new: dict[str, Description], a: str, b: str) -> None:
        """Take a rejected pair's links out of the descriptions."""
        led = {word: [one for one in new.values() if self._first(one) == word] for word in (a, b)}
        keys = {one.key for one in led[b]}
        for one in led[a]:
            one.drop_links((facts.BROADER, facts.RELATED), keys)
            save_description(self.step, one, self.header.language)

    def _links(
        self, own: Mapping[str, Description], every: Mapping[str, Description]
    ) -> Iterator[Link]:
        """The pairs that some descriptions imply, the firmest first."""
        live = [
            (one, word)
            for one in own.values()
            if not one.is_deprecated and (word := self._first(one))
        ]

        def linked(predicate: str, label: str) -> list[Link]:
            ends = ((word, every.get(key)) for one, word in live for key in one.values(predicate))
            return [
                (word, self._first(to), label) for word, to in ends if to and not to.is_deprecated
            ]

        synonyms = [
            (self.prefix + other, word, "synonym")
            for one, word in live
            for other, _ in one.labels[1:]
        ]
        for a, b, label in (
            *linked(facts.BROADER, "broader"),
            *synonyms,
            *linked(facts.RELATED, "accept"),
        ):
            if b and a != b and self._hidden.isdisjoint((a, b)):
                yield a, b, label

    def _mappings(
        self, vocabulary: Vocabulary, new: dict[str, Description]
    ) -> Iterator[tuple[str, mappings.Targets]]:
        """The file's own, and those from a deprecated concept's terms to its replacement."""
        for text, targets in vocabulary.mappings.items():
            yield self.words[text], {self.words[to]: weight for to, weight in targets.items()}
        in_use = {
            label.word for one in new.values() if not one.is_deprecated for label in one.labels
        }
        for one in (one for one in new.values() if one.is_deprecated):
            heirs = [self._first(new[key]) for key in one.values(facts.REPLACED_BY) if key in new]
            for word in {label.word for label in one.labels} - in_use:
                yield self.prefix + word, dict.fromkeys(filter(None, heirs))

    def _first(self, one: Description) -> str:
        return self.prefix + one.labels[0].word if one.labels else ""
