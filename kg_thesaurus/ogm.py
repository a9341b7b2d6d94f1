"""py2neo models of a thesaurus. They read the graph as it is stored; `kgt` does the writing.

>>> graph = connect()  # doctest: +SKIP
>>> Word.find(graph, "matrix", "demo").related()  # doctest: +SKIP
"""

from typing import Any, Self

from kg_thesaurus.errors import UnknownWordError, UsageError, import_extra
from kg_thesaurus.graph import queries
from kg_thesaurus.graph.connection import address, as_connection
from kg_thesaurus.options import Connection

py2neo = import_extra("py2neo", "ogm")
ogm = import_extra("py2neo.ogm", "ogm")
Model: Any = ogm.Model


def connect(connection: Connection | None = None) -> Any:
    """A py2neo Graph on the server that kgt uses, or on the one that is given."""
    if as_connection(connection).driver is not None:
        raise UsageError("py2neo cannot use a neo4j driver. Give Connection(uri, user, password).")
    uri, auth, name, _ = address(given=connection)
    return py2neo.Graph(uri, auth=auth, name=name)


class _Stored(Model):
    __primarykey__ = "kgt"
    kgt = ogm.Property()
    thesaurus = ogm.Property()
    retired = ogm.Property()

    def _rows(self, query: str, **parameters: Any) -> list[dict[str, Any]]:
        graph = self.__node__.graph
        return graph.run(queries.text(query), thesaurus=self.thesaurus, **parameters).data()

    @classmethod
    def _find(cls, graph: Any, **properties: str) -> Self | None:
        node = graph.nodes.match(cls.__name__, "Kgt", retired=None, **properties).first()
        return cls.wrap(node) if node is not None else None


class Word(_Stored):
    """A word of a thesaurus."""

    text = ogm.Property()
    language = ogm.Property()
    count = ogm.Property()
    forms = ogm.Property()
    community_id = ogm.Property("community")

    @classmethod
    def find(cls, graph: Any, text: str, thesaurus: str = "default") -> Self:
        """The word that has exactly this text."""
        if (word := cls._find(graph, thesaurus=thesaurus, text=text)) is None:
            raise UnknownWordError(text)
        return word

    @property
    def community(self) -> "Community | None":
        """Its smallest community."""
        return Community.find(self.__node__.graph, self.community_id, self.thesaurus)

    def related(self, n: int = 10) -> list["Word"]:
        """The best related words, with curation applied."""
        rows = self._rows("related", word=self.text, limit=n)
        return [Word.find(self.__node__.graph, row["word"], self.thesaurus) for row in rows]


class Community(_Stored):
    """A group of related words."""

    id = ogm.Property()
    label = ogm.Property()
    level = ogm.Property()
    size = ogm.Property()
    parents = ogm.RelatedTo("Community", "PART_OF")
    parts = ogm.RelatedFrom("Community", "PART_OF")

    @classmethod
    def find(cls, graph: Any, id: str, thesaurus: str = "default") -> Self | None:
        """The community that has this id, if any."""
        return cls._find(graph, thesaurus=thesaurus, id=id)

    def words(self) -> list[Word]:
        """Its own, and those of the communities inside it."""
        texts = self._rows("community_words", id=self.id)[0]["words"]
        return [Word.find(self.__node__.graph, text, self.thesaurus) for text in texts]


def neighbourhood(graph: Any, text: str, thesaurus: str = "default", n: int = 15) -> Any:
    """A py2neo Subgraph of a word, its best neighbours and the edges among them."""
    rows = list(graph.run(queries.text("neighbourhood"), thesaurus=thesaurus, word=text, limit=n))
    if not rows:
        raise UnknownWordError(text)
    return py2neo.Subgraph([row[0] for row in rows], [edge for row in rows for edge in row[1]])
