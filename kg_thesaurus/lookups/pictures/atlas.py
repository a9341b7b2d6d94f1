"""Choose the words and links of a picture."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from heapq import heapify, heappop, heappush

from kg_thesaurus.graph.connection import Database
from kg_thesaurus.graph.decisions import RELATED
from kg_thesaurus.graph.fields import Related
from kg_thesaurus.graph.header import Header
from kg_thesaurus.graph.lists import read_lists
from kg_thesaurus.graph.relations import read_suggestions, standing
from kg_thesaurus.lookups.pictures import layout, svg_figure, word_groups
from kg_thesaurus.lookups.pictures.model import Group, Link, Picture
from kg_thesaurus.relations.relation import Relation
from kg_thesaurus.text.languages import SEGMENTED, language_of

LINKS_EACH = 3  # a word's best links to the others shown; the centre has one to each of its own
OWN_SHARE = 0.6  # of the words around a centre, so many come from its own list


class Atlas:
    """Makes pictures of one thesaurus, reading each word once. With `only`, of those words."""

    def __init__(
        self, database: Database, header: Header, only: Collection[str] | None = None
    ) -> None:
        self._database, self._header, self._only = database, header, only
        self._lists: dict[str, list[Related]] = {}
        self._counts: dict[str, int | None] = {}
        self._typed: dict[str, list[Relation]] = {}
        self._rejected: set[frozenset[str]] = set()

    def around(self, centre: str, n: int) -> Picture:
        """A word, its relations, the head of its list, and then the best words of theirs."""

        def fitting(words: Iterable[str]) -> list[str]:
            return [
                word
                for word in dict.fromkeys(words)
                if word != centre
                and (self._only is None or word in self._only)
                and frozenset((centre, word)) not in self._rejected
            ]

        self._load([centre])
        typed = fitting(word for r in self._typed[centre] for word in (r.word1, r.word2))
        own = fitting([*typed[: n // 4], *(item.word for item in self._lists[centre])])
        near = own[: max(1, int(n * OWN_SHARE))]
        self._load(near)
        lists = [self._lists[word] for word in near]
        second = (items[rank].word for rank in range(n) for items in lists if rank < len(items))
        words = [centre, *fitting([*near, *second, *own])][:n]
        return self._picture(words, centre, near)

    def among(self, words: Sequence[str]) -> Picture:
        """Exactly these words."""
        return self._picture(words)

    def overview(self, n: int) -> Picture:
        """Every top community by its leading words, even if that takes more than `n`."""
        tops = self._read("communities", depth=1)
        sizes = [top["size"] for top in tops]
        groups = []
        for top, share in zip(tops, _shares(sizes, n), strict=True):
            rows = self._read("community_words", id=top["id"])
            if members := rows[0]["words"] if rows else []:
                naming = [word for word in members if f", {word}, " in f", {top['label']}, "]
                naming.sort(key=top["label"].find)
                words = list(dict.fromkeys([*naming, *members]))[:share]
                groups.append(Group(top["name"] or top["label"], words, top["size"]))
        return self._picture(list(dict.fromkeys(w for g in groups for w in g.words)), groups=groups)

    def _read(self, query: str, **parameters: object) -> list[dict]:
        return self._database.read(query, thesaurus=self._header.name, **parameters)

    def _load(self, words: Iterable[str]) -> None:
        if not (new := [word for word in words if word not in self._lists]):
            return
        lists = read_lists(self._database, self._header.name, new)
        self._counts.update(self._read("internal/word_counts", words=new)[0]["counts"])
        suggestions, decisions = read_suggestions(self._database, self._header.name, new)
        self._rejected.update(
            frozenset(d.pair) for d in decisions if not d.accepted and d.relation == RELATED
        )
        sure = [relation for relation in standing(suggestions, decisions) if relation.sure]
        for word in new:
            self._lists[word] = lists.get(word, [])
            self._typed[word] = [r for r in sure if word in (r.word1, r.word2)]

    def _picture(
        self,
        words: Sequence[str],
        centre: str | None = None,
        near: Collection[str] = (),
        groups: list[Group] | None = None,
    ) -> Picture:
        self._load(words)
        shown = set(words)
        inside = {w: [item for item in self._lists[w] if item.word in shown] for w in words}
        links = self._links(
            inside, lambda a, b, rank: b in near if a == centre else rank < LINKS_EACH
        )
        if groups is None:
            groups = word_groups.groups(inside, centre)
        return drawn(self._header, {w: self._counts.get(w) for w in words}, links, groups, centre)

    def _links(
        self, inside: Mapping[str, list[Related]], wanted: Callable[[str, str, int], bool]
    ) -> list[Link]:
        """One link for a pair: its typed relation if it has one. The weakest come first."""
        links: dict[frozenset[str], Link] = {}
        scores: dict[frozenset[str], float] = {}
        for word, items in inside.items():
            for rank, item in enumerate(items):
                pair = frozenset((word, item.word))
                scores.setdefault(pair, round(item.score, 3))
                if pair not in links and (item.decision or wanted(word, item.word, rank)):
                    links[pair] = Link(word, item.word, round(item.score, 3), RELATED, _why(item))
        for r in (relation for word in inside for relation in reversed(self._typed[word])):
            if r.word1 in inside and r.word2 in inside:
                pair = frozenset((r.word1, r.word2))
                score = scores.get(pair, round(r.confidence, 3))
                links[pair] = Link(r.word1, r.word2, score, r.relation, r.reason)
        kept = (link for pair, link in links.items() if pair not in self._rejected)
        return sorted(kept, key=lambda link: (link.relation != RELATED, link.score))


def drawn(
    header: Header,
    counts: Mapping[str, int | None],
    links: list[Link],
    groups: list[Group],
    centre: str | None = None,
) -> Picture:
    """Lay out and draw the words that `counts` has."""
    nodes, size = layout.place(counts, links, groups, centre)
    title = f"{centre} · {header.name}" if centre else header.name
    unspaced = 2 * sum(language_of(word) == SEGMENTED for word in counts) > len(counts)
    language = SEGMENTED if unspaced else header.lemma_language
    svg = svg_figure.draw(nodes, links, groups, centre, size, title, language)
    return Picture(centre, nodes, links, groups, language, svg)


def _why(item: Related) -> str:
    """The evidence that an edge carries, in the words that graph.js can translate."""
    facts = [
        "accepted by an editor" if item.decision else "",
        f"co-occurrences {item.count:,.0f}" if item.count else "",
        f"χ² {item.chi2:,.1f}" if item.chi2 else "",
        f"similarity {item.similarity:.2f}" if item.similarity else "",
    ]
    return ", ".join(filter(None, facts))


def _shares(sizes: Sequence[int], n: int) -> list[int]:
    """Divide `n` words among communities: one to each, and then more to the larger."""
    shares = [1] * len(sizes)
    claims = [(-(size**0.25), place) for place, size in enumerate(sizes) if size > 1]
    heapify(claims)
    for _ in range(n - len(sizes)):
        if not claims:
            break
        place = heappop(claims)[1]
        shares[place] += 1
        if shares[place] < sizes[place]:
            heappush(claims, (-(sizes[place] ** 0.25) / shares[place], place))
    return shares
