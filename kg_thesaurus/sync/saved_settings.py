"""The choices that carry over from one sync of a thesaurus to the next, until they are changed."""

from collections.abc import Iterable, Mapping
from dataclasses import MISSING, Field, fields, replace
from pathlib import Path
from typing import Any, TypeVar

from kg_thesaurus._runtime.progress import Progress
from kg_thesaurus.corpus.settings import WordSettings
from kg_thesaurus.errors import RefusedError, UsageError
from kg_thesaurus.options import ClusterOptions
from kg_thesaurus.sources.documents import Reading
from kg_thesaurus.sources.lists import read_variants, read_words

Options = TypeVar("Options", bound=Any)  # a dataclass
WORD_LISTS = ("terms", "stop_words", "protected", "variants")
CLUSTERING = tuple(field.name for field in fields(ClusterOptions))
READING = tuple(field.name for field in fields(Reading))
ENGINE = ("engine", "url", "field", "count_path", "spice", "rate", "timeout", "language")
NAMES = (
    *(field.name for field in fields(WordSettings)),
    *READING,
    *CLUSTERING,
    *("measure", "encoder", "documents", "skip_unreadable", "field", "spice", "rate", "timeout"),
    "link_documents",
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


def _usual(field: Field[Any]) -> Any:
    return field.metadata.get("usual", None if field.default is MISSING else field.default)
