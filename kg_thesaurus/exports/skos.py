"""SKOS, in Turtle: the concepts, all that was imported, and a collection for each community."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from kg_thesaurus.errors import UsageError
from kg_thesaurus.exports.options import ExportOptions
from kg_thesaurus.exports.turtle import HEAD, about
from kg_thesaurus.graph.concepts import uri_of
from kg_thesaurus.graph.fields import WORD
from kg_thesaurus.graph.snapshot import Snapshot
from kg_thesaurus.lookups.concepts import concept_definition, labels_of
from kg_thesaurus.lookups.hierarchy import ConceptTree
from kg_thesaurus.relations.concepts import SUGGESTED, Concept, name_of_word
from kg_thesaurus.relations.hierarchy import ancestors
from kg_thesaurus.sources import descriptions as facts
from kg_thesaurus.sources.descriptions import LINK, PREFIXES, SKOS, TYPE, Statement

RELATED = 10
# A browser fetches all top concepts at once. Past this many, only those with children are such.
MOST_LOOSE = 200
LEAST_SHARE = 0.05  # of the words, for a language in which every concept must have a name
_IN_SCHEME, _TOP_OF = SKOS + "inScheme", SKOS + "topConceptOf"
_LABEL = PREFIXES["rdfs"] + "label"


def turtle(source: Snapshot, options: ExportOptions) -> Iterator[str]:
    """The whole file."""
    scheme = _Scheme(source, options)
    yield HEAD
    yield about(scheme.uri("scheme"), scheme.own_statements())
    yield from scheme.topics()
    for concept in scheme.concepts:
        yield about(scheme.uri(concept.name), scheme.statements(concept))
        yield from scheme.former_concepts(concept)
    for one in source.descriptions:
        if not one.is_concept:
            yield about(one.key, scheme.without_loose_ends(one.statements))
    yield from scheme.collections()


def _remark(text: str) -> Statement:
    return Statement(SKOS + "editorialNote", text, "@en")


class _Scheme:
    def __init__(self, source: Snapshot, options: ExportOptions) -> None:
        self._source, self._base = source, options.base_uri
        if self._base and not re.fullmatch(r'[a-zA-Z][\w+.-]*:[^\s<>"{}|\\^`]*', self._base):
            raise UsageError(
                f"'{self._base}' is not an absolute URI, such as https://example.org/terms/"
            )
        if self._base and not self._base.endswith(("/", "#", ":")):
            self._base += "/"
        self.concepts = dict.fromkeys(source.chosen or source.concepts.all)
        described = {one.key for one in source.descriptions if one.is_concept}
        self._left_out = {
            key for key in described if source.concepts.named.get(key) not in self.concepts
        }
        self._parents, self._children = defaultdict(list), defaultdict(list)
        for child, own in source.parents.items():
            for parent in own if child in self.concepts else ():
                if parent in self.concepts:
                    self._parents[child].append(parent)
                    self._children[parent].append(child)
        self._tree = ConceptTree(source) if options.draft else None
        self._suggested: dict[Concept, Concept] = {}
        for child, (parent, standing) in self._tree.links.items() if self._tree else ():
            if standing == SUGGESTED and child in self.concepts and parent in self.concepts:
                self._add_suggested(child, parent)
        self._related = self._find_related(options)
        roots = [c for c in self.concepts if c not in self._parents and not c.is_deprecated]
        self._topics = {
            c: t for c in roots if self._tree and not c.is_imported and (t := self._tree.topic(c))
        }
        roots = [root for root in roots if root not in self._topics]
        self._top = dict.fromkeys(
            c for c in roots if len(roots) <= MOST_LOOSE or c in self._children or c.is_imported
        )
        self._word_languages = {text: word.language for text, word in source.words.items()}
        shares = Counter(self._word_languages.values())
        common = (tag for tag, n in sorted(shares.items()) if n >= LEAST_SHARE * len(source.words))
        self._tags = [f"@{tag}" for tag in dict.fromkeys([source.header.language, *common])]

    def _add_suggested(self, child: Concept, parent: Concept) -> None:
        if child not in ancestors(self._parents, parent):  # through a second parent
            self._suggested[child] = parent
            self._parents[child].append(parent)
            self._children[parent].append(child)

    def topics(self) -> Iterator[str]:
        """In a draft, a concept for each, so that a browser starts from them."""
        under = defaultdict(list)
        for concept, topic in self._topics.items():
            under[topic].append(concept)
        for topic, concepts in sorted(under.items()):
            statements = [
                Statement(TYPE, SKOS + "Concept", LINK),
                *(Statement(p, self.uri("scheme"), LINK) for p in (_IN_SCHEME, _TOP_OF)),
                *(Statement(facts.PREFERRED, f"[{topic.label}]", tag) for tag in self._tags),
                _remark("A topic. It only groups concepts that have no broader one yet."),
                *self._links(facts.NARROWER, concepts),
            ]
            yield about(self.uri(f"topic-{topic.id}"), statements)

    def uri(self, name: str) -> str:
        return uri_of(self._source.header.name, name, self._base)

    def own_statements(self) -> Iterator[Statement]:
        yield Statement(TYPE, SKOS + "ConceptScheme", LINK)
        yield from self._names(self._source.header.name)
        yield from self._links(SKOS + "hasTopConcept", self._top)
        for topic in sorted(set(self._topics.values())):
            yield Statement(SKOS + "hasTopConcept", self.uri(f"topic-{topic.id}"), LINK)

    def statements(self, concept: Concept) -> Iterator[Statement]:
        source = self._source
        yield Statement(TYPE, SKOS + "Concept", LINK)
        yield Statement(_IN_SCHEME, self.uri("scheme"), LINK)
        yield from self._labels(concept)
        found = concept_definition(
            concept, source.concepts, source.definitions, source.header.language
        )
        if found and (found.sure or self._tree) and found.file is not None:
            yield Statement(
                facts.DEFINITION, found.definition, f"@{self._word_languages[found.word]}"
            )
            yield from [] if found.sure else [_remark("The definition is only suggested.")]
        if parent := self._suggested.get(concept):
            yield _remark(f"The broader concept “{parent.label}” is only suggested.")
        if topic := self._topics.get(concept):
            yield Statement(facts.BROADER, self.uri(f"topic-{topic.id}"), LINK)
        yield from self.without_loose_ends(concept.statements())
        yield from self._links(facts.BROADER, self._parents.get(concept, ()))
        yield from self._links(facts.NARROWER, self._children.get(concept, ()))
        yield from self._links(facts.RELATED, self._related.get(concept, ()))
        if concept in self._top:
            yield Statement(_TOP_OF, self.uri("scheme"), LINK)

    def without_loose_ends(self, stated: Iterable[Statement]) -> Iterator[Statement]:
        """Less the links to concepts that are not exported, and an editor's "no definition"."""
        named = self._source.concepts.named
        for one in stated:
            if one.kind != LINK:
                yield from [one] if one.value or not one.by else []
            elif one.value not in self._left_out:
                yield one._replace(
                    value=self.uri(named[one.value].name if one.value in named else one.value)
                )

    def former_concepts(self, concept: Concept) -> Iterator[str]:
        """The URIs that its other terms had as concepts of their own lead to this one."""
        stated = {term for one in concept.descriptions if one.is_stated for term in one.terms}
        for term in concept.terms:
            name = name_of_word(self._source.keys[term])
            is_own = (
                self._source.concepts.named.get(name, concept) is concept and name != concept.name
            )
            if is_own and len(self._source.concepts.of[term]) == 1 and term not in stated:
                label = Statement(_LABEL, term, f"@{self._word_languages[term]}")
                yield about(self.uri(name), [label, *self._links(facts.REPLACED_BY, [concept])])

    def collections(self) -> Iterator[str]:
        tree, inside = self._source.communities(), defaultdict(list)
        for community in tree:
            inside[community["parent"]].append(self.uri(f"community-{community['id']}"))
        for community in tree:
            own = (c for text in community["words"] for c in self._source.concepts.of[text])
            statements = [
                Statement(TYPE, SKOS + "Collection", LINK),
                *self._names(community["name"] or community["label"]),
                *(Statement(SKOS + "member", uri, LINK) for uri in inside[community["id"]]),
                *self._links(SKOS + "member", (c for c in own if c in self.concepts)),
            ]
            yield about(self.uri(f"community-{community['id']}"), statements)

    def _names(self, text: str) -> list[Statement]:
        return [Statement(p, text, tag) for p in (facts.PREFERRED, _LABEL) for tag in self._tags]

    def _links(self, predicate: str, concepts: Iterable[Concept]) -> Iterator[Statement]:
        return (Statement(predicate, self.uri(concept.name), LINK) for concept in concepts)

    def _labels(self, concept: Concept) -> list[Statement]:
        """Also its terms' forms. Where it has no name in a main language, its own stands in."""
        labels = labels_of(concept, self._word_languages)
        if concept.terms and not concept.is_imported:
            named = {one.kind for one in labels if one.predicate == facts.PREFERRED}
            labels += [
                Statement(facts.PREFERRED, concept.terms[0], t)
                for t in self._tags
                if t not in named
            ]
        written, earlier = {one.value for one in labels}, self._source.edits.respellings
        for word in map(self._source.words.__getitem__, concept.terms):
            for form in (form for form in word.forms if form not in written):
                kind = facts.ALTERNATIVE if form in earlier else facts.HIDDEN
                labels.append(Statement(kind, form, f"@{word.language}"))
                written.add(form)
        return labels

    def _find_related(self, options: ExportOptions) -> dict[Concept, dict[Concept, None]]:
        """Both ways. The lists relate only concepts of which neither is above the other."""
        concepts, parents = self._source.concepts, dict(self._parents)
        above = {child: ancestors(parents, child) for child in parents}
        related: defaultdict[Concept, dict[Concept, None]] = defaultdict(dict)
        for a in self.concepts:
            for b in (concepts.named.get(one.value) for one in a.statements(facts.RELATED)):
                if b is not None and b in self.concepts:
                    related[a][b] = related[b][a] = None
        main = {
            text: c
            for text in self._source.words
            if (c := concepts.main(text)) in self.concepts and c and not c.is_deprecated
        }
        for word, items in self._source.lists(options.n or RELATED, values=False):
            for item in options.cut(items, RELATED) if word.word in main else ():
                a, b = main[word.word], main.get(item[WORD])
                is_equal = b is None or a is b or item[WORD] in a.terms or word.word in b.terms
                if b and not is_equal and b not in above.get(a, ()) and a not in above.get(b, ()):
                    related[a][b] = related[b][a] = None
        return related
