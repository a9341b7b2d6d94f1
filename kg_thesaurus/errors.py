"""The errors that kg_thesaurus raises on purpose. Each message says what to do next."""

import importlib
from collections.abc import Sequence
from types import ModuleType


class KgtError(Exception):
    """The base of every expected failure."""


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


class EncoderError(KgtError):
    """A pretrained encoder cannot be found, downloaded or loaded."""


class RefusedError(KgtError):
    """A guard stopped the job before it changed anything."""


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
