"""The rows of a file from `kgt export backup`."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

from kg_thesaurus.sources import files


def read_backup(path: Path) -> dict[str, list[Any]]:
    """The values of each kind of row. ValueError if the file is cut short or damaged."""
    rows = defaultdict(list)
    files.check_size(path, whole=False)
    with files.open_text(path, "utf-8") as text:
        for kind, value in map(json.loads, filter(str.strip, text)):
            rows[kind].append(value)
    if not rows["end"] or any(
        row["type"] not in ("ACCEPTED", "REJECTED") for row in rows["decision"]
    ):
        raise ValueError
    return rows
