"""The checks that keep a sync from replacing a thesaurus by accident."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from kg_thesaurus._runtime import limits
from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.cache.stage_keys import digest
from kg_thesaurus.errors import InputError, RefusedError
from kg_thesaurus.graph.header import Header
from kg_thesaurus.options import ClusterOptions
from kg_thesaurus.sources.batches import Batch, described
from kg_thesaurus.sources.inputs import enumeration

_WAYS_ON = "Nothing was changed. Add --replace to replace it, or --thesaurus NAME to keep both."


def lost_sources(stored: Header, sources: Sequence[str]) -> list[str]:
    """The stored sources that are neither among `sources` nor inside one of them."""
    given = set(map(Path, sources))
    return [s for s in stored.sources if given.isdisjoint([Path(s), *Path(s).parents])]


def check_sources(stored: Header | None, kind: str, sources: Sequence[str]) -> None:
    """Sources may be added, but each earlier one must still be among them."""
    if stored is None or not stored.sources:
        return
    if (lost := lost_sources(stored, sources)) or kind != stored.kind:
        raise lacking(stored, kind, lost or stored.sources)


def lacking(stored: Header, kind: str, lost: Sequence[str]) -> RefusedError:
    """The error for a sync that would leave out the `lost` sources."""
    ways = " To keep the earlier sources, use --add; to go without one, --drop SOURCE."
    return RefusedError(
        f"'{stored.name}' was made by `sync {stored.kind}` from sources that this sync lacks: "
        f"{enumeration(dict.fromkeys(lost), 5)}. {_WAYS_ON}"
        + (ways if kind == stored.kind == "corpus" else "")
    )


def confirm_loss(batches: Sequence[Batch], progress: Progress) -> None:
    """Ask before deleting kept documents, of which Neo4j may have the only copy."""
    if batches:
        sources = enumeration(described(batches), 100)
        progress.confirm(f"This deletes the documents that are kept from these sources: {sources}.")


def check_words(name: str, stored: Collection[str], kept: Collection[str]) -> None:
    """Refuse to remove over half of the stored words."""
    lost = len(set(stored).difference(kept))
    if 2 * lost > len(stored):
        raise RefusedError(
            f"This sync would remove {lost:,} of the {len(stored):,} words of '{name}'. {_WAYS_ON}"
        )


def check_group(size: int) -> None:
    """Refuse a word list that is too long for every pair to be counted."""
    if size > limits.DENSE_WORDS:
        raise InputError(
            f"The list has {size:,} words; the limit is {limits.DENSE_WORDS:,}, because every pair "
            "is counted. For a whole vocabulary, use `kgt sync corpus` without --terms."
        )


def check_edges(edges: int, progress: Progress) -> None:
    """Ask before writing very many edges."""
    if edges > limits.EDGE_BUDGET:
        progress.confirm(
            f"This thesaurus has {edges:,} edges, about {edges / 5e6:.0f} GB in Neo4j."
        )


def check_aura(uri: str, before: int, after: int, progress: Progress) -> None:
    """Ask before a thesaurus on Aura first has more relationships than a free instance holds."""
    on_aura = (urlsplit(uri).hostname or "").endswith(".neo4j.io")
    if on_aura and before <= limits.AURA_FREE_RELATIONSHIPS < after:
        progress.confirm(
            f"This thesaurus needs about {after:,} relationships, and a free Aura instance holds "
            f"{limits.AURA_FREE_RELATIONSHIPS:,}."
        )


def note_lookalikes(words: Collection[str], progress: Progress) -> None:
    """Name words that differ only in a last full stop, which is usually a slip."""
    known = set(words)
    if stopped := sorted(
        word for word in known if word.endswith((".", "。")) and word[:-1] in known
    ):
        progress.note(
            f"Kept apart from the same words without the full stop: {enumeration(stopped)}"
        )


def note_settings(stored: Header | None, settings: Mapping[str, Any], progress: Progress) -> None:
    """Name the settings that this sync changes."""
    old = stored.settings if stored else settings
    if names := sorted(k for k in {*old, *settings} if old.get(k) != settings.get(k)):
        progress.note(f"These settings differ from the last sync's: {', '.join(names)}.")


def clustering_id(options: ClusterOptions, decisions: Mapping[tuple[str, str], bool]) -> str:
    """A digest of all that the communities depend on besides the edges."""
    return digest(options, sorted(decisions.items()))
