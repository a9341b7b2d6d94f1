"""The errors that kg_thesaurus raises on purpose.

A message says what is wrong. Where the way on depends on how kgt is being used, the error also has
a Hint, which the command line, the HTTP API and the workbench each put in their own words.
"""

import importlib
from collections.abc import Mapping, Sequence
from enum import StrEnum, auto
from types import ModuleType
from typing import Any


class Hint(StrEnum):
    """What would get past an error."""

    CONFIRM = auto()
    ALLOW_WRITES = auto()
    MAKE_THESAURUS = auto()
    CHOOSE_THESAURUS = auto()
    SYNC_HERE = auto()
    AWAIT_SYNC = auto()
    SYNC_WHOLE_CORPUS = auto()
    RESTORE_TERM = auto()
    DECIDE_AGAIN = auto()
    STORE_SHEET = auto()


_IN_PYTHON = {
    Hint.CONFIRM: "Pass Progress(yes=True) to go ahead.",
    Hint.ALLOW_WRITES: "Pass write=True to allow it.",
    Hint.MAKE_THESAURUS: "Make one with sync.corpus().",
    Hint.CHOOSE_THESAURUS: "Name one of them.",
    Hint.SYNC_HERE: "Run its sync again here, with sync.again().",
    Hint.AWAIT_SYNC: "Wait for its sync or, if that was interrupted, call sync.again().",
    Hint.SYNC_WHOLE_CORPUS: "Make one with sync.corpus(), without a list of terms.",
    Hint.RESTORE_TERM: "add_term() brings it back.",
    Hint.DECIDE_AGAIN: "Make a new decision instead; split_term() takes back a merge.",
    Hint.STORE_SHEET: "Store them with review(), or delete the file to discard them.",
}


class KgtError(Exception):
    """The base of every expected failure. As a string, it has its hint in Python's terms."""

    def __init__(self, message: str, hint: Hint | None = None) -> None:
        super().__init__(message)
        self.message, self.hint = message, hint

    def __str__(self) -> str:
        return self.worded(_IN_PYTHON)

    def worded(self, hints: Mapping[Hint, str]) -> str:
        """The message, and then a front end's own words for the hint, if it has any."""
        advice = hints.get(self.hint) if self.hint else None
        return f"{self.message} {advice}" if advice else self.message


class InputError(KgtError):
    """A file or a value cannot be used as it is."""


class UsageError(KgtError):
    """Arguments that are out of range or do not go together."""


class ServerError(KgtError):
    """Neo4j cannot be started, reached or used."""


class StoreError(ServerError):
    """Neo4j could not write to its disk, and takes no more work until it is restarted."""


class EngineError(KgtError):
    """A search engine gave no count that can be trusted."""


class DownloadError(KgtError):
    """A pinned file cannot be downloaded whole."""


class EncoderError(KgtError):
    """A pretrained encoder cannot be found, downloaded or loaded."""


class RefusedError(KgtError):
    """A guard stopped the job before it changed anything."""


class ConflictError(RefusedError):
    """Another editor has decided otherwise. `conflicts` has those decisions."""

    def __init__(self, message: str, conflicts: Sequence[Any]) -> None:
        super().__init__(message)
        self.conflicts = list(conflicts)


class UnknownWordError(KgtError):
    """The thesaurus has no such word. `suggestions` holds near spellings."""

    def __init__(self, word: str, suggestions: Sequence[str] = ()) -> None:
        hint = f" Did you mean: {', '.join(suggestions)}?" if suggestions else ""
        super().__init__(f"'{word}' is not in the thesaurus.{hint}")
        self.word = word
        self.suggestions = list(suggestions)


def import_extra(module: str, extra: str) -> ModuleType:
    """Import a module of an optional extra, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise KgtError(
            f"This needs the '{extra}' extra ({error}). "
            f'In your clone of kg_thesaurus, run: pip install ".[{extra}]"'
        ) from error
