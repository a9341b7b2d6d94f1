"""The order in which suggested relations are worth an editor's time."""

from collections.abc import Iterable, Mapping

from kg_thesaurus.graph.fields import Word
from kg_thesaurus.relations.relation import Relation

# How much a row tells that the two terms do not show by themselves.
OWN_HEAD, SHARED_WORD = 0.15, 0.5


def in_review_order(relations: Iterable[Relation], words: Mapping[str, Word]) -> list[Relation]:
    """The undecided ones. First come the likely, the telling, and those on terms that matter.

    The sure ones are last, since the exports have them already.
    """

    def worth(r: Relation) -> tuple[bool, float]:
        a, b = (words[word].termhood or 0 for word in r.words)
        matter = a**0.75 * b**0.25 if r.relation == "broader" else (a * b) ** 0.5
        first, second = (word.lower() for word in r.words)
        news = SHARED_WORD if {*first.split()} & {*second.split()} else 1
        news = OWN_HEAD if r.relation == "broader" and second.removesuffix("s") in first else news
        return r.sure, -(r.confidence**2) * matter * news

    return sorted((r for r in relations if not r.decided), key=worth)
