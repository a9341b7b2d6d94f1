"""The text's definition of each word.

It is in `kgt_definition`, a list of strings: the definition, its confidence, `sure` or nothing, the
file and the document. `Word.definition` shows it, unless the word's concept has a decided one.
"""

from collections.abc import Mapping

from kg_thesaurus.graph.lease import Writer
from kg_thesaurus.graph.owned import Nodes
from kg_thesaurus.relations.definition import Definition


def stored_form(found: Definition) -> list[str]:
    """The value of `kgt_definition`."""
    place = found.file or "", found.document or ""
    return [found.definition, str(found.confidence), "sure" if found.sure else "", *place]


def definition_of(word: str, stored: list[str]) -> Definition:
    """From the value of `kgt_definition`."""
    text, confidence, sure, file, document = stored
    return Definition(word, text, float(confidence), bool(sure), file, document)


def write_definitions(writer: Writer, words: Nodes, found: Mapping[str, list[str] | None]) -> None:
    """Give each live word the definition that is under its key, or none."""
    words.put(writer, {key: {"kgt_definition": found.get(key)} for key in words.live()})
    show_definitions(writer)


def show_definitions(writer: Writer) -> None:
    """Bring every `Word.definition` up to date."""
    writer.write("internal/definitions_show", prefixes=[f"{writer.name}/word/"])
