"""A related-terms thesaurus in Neo4j. docs/python.md describes these names."""

import importlib
import os
from typing import TYPE_CHECKING, Any

__version__ = "0.4.0"

# onnxruntime and the hub's client report to their makers unless these are set when they are first
# imported. Every process that runs kgt's code, a worker too, passes here before it imports either.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")

if TYPE_CHECKING:
    from kg_thesaurus import sync
    from kg_thesaurus.clustering.greedy import newman
    from kg_thesaurus.errors import KgtError, UnknownWordError
    from kg_thesaurus.options import Connection
    from kg_thesaurus.thesaurus import Thesaurus

__all__ = ["Connection", "KgtError", "Thesaurus", "UnknownWordError", "newman", "sync"]

# Imported on first use, so that a lookup never loads numba and `newman` never loads the driver.
_HOMES = {
    "Connection": "options",
    "KgtError": "errors",
    "Thesaurus": "thesaurus",
    "UnknownWordError": "errors",
    "newman": "clustering.greedy",
}


def __getattr__(name: str) -> Any:
    if name == "sync":
        return importlib.import_module(f"{__name__}.sync")
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
