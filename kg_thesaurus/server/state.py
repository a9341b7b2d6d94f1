"""The record of the local server's process."""

import json
from pathlib import Path
from typing import NamedTuple, Self

import psutil

from kg_thesaurus._runtime import folders

HOST = "127.0.0.1"


class Running(NamedTuple):
    pid: int
    arguments: str  # the path of its argument file, which tells it from a process that reused pid
    bolt: int
    http: int
    version: str
    ready: bool = False

    @property
    def uri(self) -> str:
        return f"bolt://{HOST}:{self.bolt}"

    @property
    def browser(self) -> str:
        return f"http://{HOST}:{self.http}/browser/"

    def alive(self) -> bool:
        try:
            return f"@{self.arguments}" in psutil.Process(self.pid).cmdline()
        except psutil.Error:
            return False

    def save(self, folder: Path) -> None:
        with folders.replacing(folder / "server.json") as scratch:
            scratch.write_text(json.dumps(self._asdict()))

    @classmethod
    def load(cls, folder: Path) -> Self | None:
        record = folder / "server.json"
        return cls(**json.loads(record.read_text())) if record.exists() else None
