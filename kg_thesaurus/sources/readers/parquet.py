"""The rows of a Parquet file. It needs the `parquet` extra."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kg_thesaurus.errors import InputError, import_extra
from kg_thesaurus.sources import files
from kg_thesaurus.sources.values import plain

BATCH_ROWS = 1000


def rows(path: Path) -> Iterator[dict[str, Any]]:
    """Each row, as JSON would have it. Only a batch of them is held at once."""
    arrow, parquet = (import_extra(name, "parquet") for name in ("pyarrow", "pyarrow.parquet"))
    with files.open_bytes(path) as stream:
        try:
            file = parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
            fields = [field for field in file.schema_arrow if _is_wanted(arrow, field)]
            schema = arrow.schema([_in_microseconds(arrow, field) for field in fields])
            for batch in file.iter_batches(BATCH_ROWS, columns=schema.names, use_threads=False):
                yield from map(plain, batch.cast(schema, safe=False).to_pylist())
        except (arrow.ArrowException, ValueError, OverflowError) as error:
            raise InputError(f"{path}: it cannot be read as Parquet ({error}).") from error


def _is_wanted(arrow: Any, field: Any) -> bool:
    """False for a column of embeddings or of pandas's row numbers."""
    items = getattr(field.type, "value_type", None)
    is_vector = items is not None and arrow.types.is_floating(items)
    return not is_vector and not field.name.startswith("__index_level_")


def _in_microseconds(arrow: Any, field: Any) -> Any:
    """Python's times have no nanoseconds."""
    if arrow.types.is_timestamp(field.type):
        return field.with_type(arrow.timestamp("us", field.type.tz))
    if arrow.types.is_time64(field.type):
        return field.with_type(arrow.time64("us"))
    return field.with_type(arrow.duration("us")) if arrow.types.is_duration(field.type) else field
