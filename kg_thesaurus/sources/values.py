"""Turn the values of data frames, Parquet and Neo4j into those that JSON has."""

import dataclasses
import datetime
from collections.abc import Mapping
from enum import Enum
from typing import Any

_MISSING = ("NAType", "NaTType")  # pandas's, known by name so that it need not be imported


def plain(value: Any) -> Any:
    """A value made of dicts, lists, strings, numbers and None.

    What is missing, such as NaN, is None. So are binary data and lists of floats, which are
    embeddings. A date is in ISO 8601. 2020.0 is 2020, as a column of integers with a gap is stored
    as floats.
    """
    if isinstance(value, Enum):
        return plain(value.value)
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return None if value != value else int(value) if value.is_integer() else value
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if hasattr(value, "_asdict"):
        return plain(value._asdict())
    if isinstance(value, list | tuple):
        return None if value and isinstance(value[0], float) else list(map(plain, value))
    if isinstance(value, set | frozenset):
        return sorted(map(plain, value), key=str)
    return _unusual(value)


def _unusual(value: Any) -> Any:
    if type(value).__name__ in _MISSING:
        return None
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, bytes | bytearray):
        try:
            return None if 0 in value else value.decode()
        except UnicodeDecodeError:
            return None
    if dataclasses.is_dataclass(value):
        return {f.name: plain(getattr(value, f.name)) for f in dataclasses.fields(value)}
    if hasattr(value, "to_native"):  # Neo4j's dates and vectors
        return plain(value.to_native())
    if hasattr(value, "tolist") and hasattr(getattr(value, "dtype", None), "kind"):  # numpy's
        if value.dtype.kind == "f" and not value.ndim:
            return plain(float(str(value)))  # a float32's 0.1, and not 0.10000000149
        is_time = value.dtype.kind == "M"
        return plain((value.astype("datetime64[us]") if is_time else value).tolist())
    return str(value)
