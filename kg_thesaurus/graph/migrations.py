"""Bring a stored thesaurus up to the current format.

Each step changes a bounded batch of what still needs it, and the header's format is raised last.
So a migration that is killed leaves a readable thesaurus, and the next one finishes the job.
"""

import json
from contextlib import closing
from dataclasses import replace

from kg_thesaurus.graph import owned
from kg_thesaurus.graph.decisions import read_decisions
from kg_thesaurus.graph.fields import CORPUS_FIELDS, Word
from kg_thesaurus.graph.header import FORMAT, Header, main_language
from kg_thesaurus.graph.kept import KeptDocuments
from kg_thesaurus.graph.lease import Writer
from kg_thesaurus.relations.quotations import requoted
from kg_thesaurus.text.languages import language_of

# Names that format 1 left to the user. A property of theirs gets the prefix user_.
_NEW_PROPERTIES = {"community": ("name",), "word": CORPUS_FIELDS}


def migrate(writer: Writer, header: Header) -> Header:
    """Run the steps from the header's format on, and return the new header."""
    while header.format < FORMAT:
        header = replace(_STEPS[header.format](writer, header), format=header.format + 1)
        owned.save_header(writer, header)
    return header


def _from_format_1(writer: Writer, header: Header) -> Header:
    writer.repeat("internal/migrate_decisions")
    for kind, names in _NEW_PROPERTIES.items():
        for name in names:
            writer.repeat("internal/migrate_property", kind=kind, name=name)
    _upgrade_journal(writer)
    return replace(upgraded_header(header), words=revive_decided(writer))


def revive_decided(writer: Writer) -> int:
    """Format 1 retired words that had decisions. Bring them back, and count the live words.

    If a live word now has such a word's spelling, the decisions move to that one.
    """
    words = owned.Nodes(writer.database, writer.name, owned.WORD)
    live = words.live()
    heirs = {form: key for key, node in live.items() for form in node["forms"]}
    heirs.update((node["text"], key) for key, node in live.items())
    decided = {key for d in read_decisions(writer.database, writer.name) for key in d.pair}
    for key in sorted(decided - live.keys()):
        text = words.stored[key]["text"]
        if heirs.setdefault(text, key) != key:
            writer.write(
                "internal/migrate_heir", old=words.prefix + key, new=words.prefix + heirs[text]
            )
        else:
            known = {"count": 0, "forms": [text], "kgt_name": text, "language": language_of(text)}
            words.put(writer, {key: known})
    return len(words.live())


def _upgrade_journal(writer: Writer) -> None:
    """Format 1 kept a step's earlier decisions as JSON, and not as relationships."""
    for step in writer.database.read("internal/journal", prefix=f"{writer.name}/undo/"):
        if step["decisions"]:
            rows = json.loads(step["decisions"])
            pairs = json.dumps([sorted(row[:2]) for row in rows])
            writer.write("internal/migrate_journal", step=step["kgt"], rows=rows, pairs=pairs)


def upgraded_header(header: Header) -> Header:
    """A header of format 1, from a graph or a backup, with the fields that it lacked.

    It has only digests of the user's word lists. They are remembered as such, so that a sync asks
    for the lists and does not silently go without.
    """
    settings = header.settings
    remembered = dict(settings)
    for source in header.sources if header.kind == "search" else ():
        if (engine := source.partition(" "))[2].startswith("http"):
            remembered |= {"engine": engine[0], "url": engine[2]}
    language = settings.get("language", "en")
    return replace(header, language=language, lemma_language=language, remembered=remembered)


def _from_format_2(writer: Writer, header: Header) -> Header:
    """Kept documents move into Neo4j, and reasons lose the rest of their sentences."""
    for name in ("ledger", "lemma_language", "lexicon"):
        writer.repeat("internal/migrate_property", kind="thesaurus", name=name)
    writer.repeat("internal/migrate_property", kind="word", name="definition")
    changed = [
        [row["id"], reason]
        for row in writer.database.read("internal/migrate_reasons", thesaurus=writer.name)
        if (reason := requoted(row["reason"], row["first"], row["second"])) != row["reason"]
    ]
    owned.write_rows(writer, "internal/migrate_requote", changed, at_once=1)
    words = map(Word.of_node, owned.Nodes(writer.database, writer.name, owned.WORD).live().values())
    with closing(KeptDocuments(writer.database, header)) as kept:
        sources = kept.import_format2(header.sources)
        language = main_language(words, header.lemma_language)
        return replace(header, sources=sources, ledger=kept.save(writer), language=language)


_STEPS = {1: _from_format_1, 2: _from_format_2}
