"""The choices that carry over from one sync of a thesaurus to the next, until they are changed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import MISSING, Field, fields, replace
from pathlib import Path
from typing import Any, TypeVar

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.corpus.settings import WordSettings
from kg_thesaurus.errors import RefusedError, UsageError
from kg_thesaurus.graph.header import Header
from kg_thesaurus.options import ClusterOptions
from kg_thesaurus.sources.formats import Reading
from kg_thesaurus.sources.lists import read_variants, read_words
from kg_thesaurus.sync import guards
from kg_thesaurus.sync.session import Session

Options = TypeVar("Options", bound=Any)  # a dataclass
SCORE = "score"
WORD_LISTS = ("terms", "stop_words", "protected", "variants")
CLUSTERING = tuple(field.name for field in fields(ClusterOptions))
READING = tuple(field.name for field in fields(Reading))
ENGINE = ("engine", "url", "field", "count_path", "spice", "rate", "timeout", "language")
NAMES = (
    *(field.name for field in fields(WordSettings)),
    *READING,
    *CLUSTERING,
    *("measure", "encoder", "documents", "skip_unreadable", "field", "spice", "rate", "timeout"),
    *("link_documents", "wordnet"),
)
_GROUPS = {"all": NAMES, "clustering": CLUSTERING, "protect": ("protected",)}


class SavedSettings:
    """Settings by the names of their fields. One that has its usual value is not among them.

    A word list that came from a file also has that file's path, under `NAME_file`.
    """

    def __init__(self, remembered: Mapping[str, Any], clear: Iterable[str]) -> None:
        self.values = dict(remembered)
        self.carried: set[str] = set()  # those that this sync did not give, but uses
        for given in clear:
            name = given.lower().lstrip("-").replace("-", "_")
            if name not in (*NAMES, *_GROUPS):
                known = ", ".join((*NAMES, *_GROUPS)).replace("_", "-")
                raise UsageError(f"There is no setting '{given}' to clear. There are: {known}.")
            self.forget(_GROUPS.get(name, [name]))

    def forget(self, names: Iterable[str]) -> None:
        """Put these settings back to their defaults."""
        for name in names:
            self.values.pop(name, None)
            self.values.pop(f"{name}_file", None)

    def value(self, name: str, given: Any, usual: Any = None) -> Any:
        """`given`, which is remembered; or, if that is None, the remembered value or the usual."""
        if given is None:
            self.carried.update({name} & self.values.keys())
        elif given in (usual, [], (), {}, set()):
            self.forget([name])
        else:
            self.values[name] = list(given) if isinstance(given, tuple | set) else given
        return self.values.get(name, usual)

    def options(self, given: Options, names: Iterable[str] | None = None) -> Options:
        """The same for the fields of a dataclass: all of them, or those in `names`."""
        chosen = (field for field in fields(given) if names is None or field.name in names)
        return replace(
            given,
            **{f.name: self.value(f.name, getattr(given, f.name), _usual(f)) for f in chosen},
        )

    def words(
        self, given: WordSettings, files: Mapping[str, Path], progress: Progress
    ) -> WordSettings:
        """The word settings. A list that came from a file is read again, if the file is there."""
        if unknown := files.keys() - set(WORD_LISTS):
            raise UsageError(f"The word lists are {', '.join(WORD_LISTS)}, not {unknown.pop()}.")
        for name in WORD_LISTS:
            if getattr(given, name) is not None:
                self.forget([name])
            elif path := files.get(name) or self.values.get(f"{name}_file"):
                if name in files or Path(path).is_file():
                    read = read_variants if name == "variants" else read_words
                    self.values[name] = read(Path(path), self.values.get("encoding"))
                    self.values[f"{name}_file"] = str(Path(path).resolve())
                else:
                    progress.note(f"{path} is gone, so its words are used as they last were.")
            elif isinstance(self.values.get(name), str):  # format 1 kept only a digest
                option = name.replace("protected", "protect").replace("_", "-")
                raise RefusedError(
                    f"The last sync had --{option}, which kgt 0.1 did not keep. Give it once "
                    f"more, or add --clear {option}. Nothing was changed."
                )
        words = self.options(given)
        self.carried -= files.keys()
        return words


def recalled(session: Session, kind: str, sources: Sequence[str]) -> SavedSettings:
    """The settings that still hold for a sync of this kind, from these sources."""
    stored = session.header
    settings = SavedSettings(stored.remembered if stored.kind == kind else {}, session.target.clear)
    if len(guards.lost_sources(stored, sources)) == len(stored.sources):
        settings.forget([*READING, "terms", "context", "language", "tokenised", "documents"])
    return settings


def with_target(session: Session, settings: SavedSettings) -> Header:
    """The header with these settings, and with the measure and clustering that were asked for."""
    settings.value("measure", session.target.measure, SCORE)
    settings.options(session.target.clustering)
    if names := sorted(settings.carried):
        session.progress.note(
            f"As in the last sync: {', '.join(names).replace('_', '-')}. --clear NAME forgets one."
        )
    header = replace(session.header, remembered=settings.values)
    afresh = clustering_of(header) != clustering_of(session.header)
    return replace(header, clustering="") if afresh else header


def declared(
    session: Session,
    settings: SavedSettings,
    kind: str,
    sources: Sequence[str],
    shown: Mapping[str, Any],
    covered: Sequence[str] = (),
) -> Header:
    """The new header, with this sync's sources and settings, once the guards have passed them.

    `shown` are the settings that change its words or lists. The earlier sources in `covered` may be
    left out without --replace. Nothing is written yet.
    """
    if not session.target.replace:
        guards.check_sources(session.stored, kind, [*sources, *covered])
    header = with_target(session, settings)
    if measure_of(header) != SCORE:
        shown = {**shown, "measure": measure_of(header)}
    guards.note_settings(session.stored, shown, session.progress)
    return replace(header, kind=kind, sources=sorted(sources), settings=dict(shown))


def measure_of(header: Header) -> str:
    """What ranks a thesaurus's lists."""
    return header.remembered.get("measure", SCORE)


def clustering_of(header: Header) -> ClusterOptions:
    """How a thesaurus's communities are found."""
    return SavedSettings(header.remembered, ()).options(ClusterOptions())


def _usual(field: Field[Any]) -> Any:
    return field.metadata.get("usual", None if field.default is MISSING else field.default)
