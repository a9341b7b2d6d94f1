"""Bring a stored thesaurus up to the current format.

Each step changes a bounded batch of what still needs it, and the header's format is raised last.
So a migration that is killed leaves a readable thesaurus, and the next one finishes the job.
"""

from dataclasses import replace

from kg_thesaurus.graph import owned
from kg_thesaurus.graph.header import FORMAT, Header
from kg_thesaurus.graph.lease import Writer


def migrate(writer: Writer, header: Header) -> Header:
    """Run the steps from the header's format on, and return the new header."""
    while header.format < FORMAT:
        header = replace(_STEPS[header.format](writer, header), format=header.format + 1)
        owned.save_header(writer, header)
    return header


def _from_format_1(writer: Writer, header: Header) -> Header:
    _in_batches(writer, "internal/migrate_decisions")
    return upgraded_header(header)


def upgraded_header(header: Header) -> Header:
    """A header of format 1, from a graph or a backup, with the fields that it lacked."""
    return replace(header, language=header.settings.get("language", "en"))


def _in_batches(writer: Writer, query: str, **parameters: object) -> None:
    batch = {"thesaurus": writer.name, "limit": owned.BATCH}
    while writer.write(query, **batch, **parameters)[0]["changed"]:
        pass


_STEPS = {1: _from_format_1}
