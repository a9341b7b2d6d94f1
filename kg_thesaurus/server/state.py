"""The record of the local server's process."""

import json
import time
from pathlib import Path
from typing import NamedTuple, Self

import psutil

from kg_thesaurus._runtime import folders

HOST = "127.0.0.1"


class Running(NamedTuple):
    """A server process that kgt started, with its ports. It may have ended since."""

    pid: int
    arguments: str  # the path of its argument file, which tells it from a process that reused pid
    bolt: int
    http: int
    version: str
    ready: bool = False

    @property
    def uri(self) -> str:
        """The address for Neo4j drivers."""
        return f"bolt://{HOST}:{self.bolt}"

    @property
    def browser(self) -> str:
        """The address of Neo4j Browser."""
        return f"http://{HOST}:{self.http}/browser/"

    def alive(self) -> bool:
        """Whether the process still runs."""
        try:
            process, deadline = psutil.Process(self.pid), time.monotonic() + 2
            # A process has no command line for a moment while its program is being loaded.
            while not (command := process.cmdline()) and time.monotonic() < deadline:
                if process.status() == psutil.STATUS_ZOMBIE:
                    break
                time.sleep(0.01)
        except psutil.Error:
            return False
        return f"@{self.arguments}" in command

    def save(self, folder: Path) -> None:
        """Write the record into the server's folder."""
        with folders.replacing(folder / "server.json") as scratch:
            scratch.write_text(json.dumps(self._asdict()))

    @classmethod
    def load(cls, folder: Path) -> Self | None:
        """The record in the server's folder, or None if it has never been started."""
        record = folder / "server.json"
        return cls(**json.loads(record.read_text())) if record.exists() else None
