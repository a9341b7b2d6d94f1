"""Listen on an address, and serve an application there."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Self

import uvicorn
from starlette.types import ASGIApp

from kg_thesaurus.errors import KgtError
from kg_thesaurus.service.deadlines import HttpWithDeadlines


class Listener:
    """A socket that takes connections from now on. Port 0 is any free one."""

    def __init__(self, host: str, port: int) -> None:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        address = "127.0.0.1" if host.lower() == "localhost" else host
        try:
            self.socket = socket.create_server((address, port), family=family, backlog=2048)
        except (OSError, TypeError) as error:
            raise KgtError(
                f"The service cannot listen there: {getattr(error, 'strerror', error)}. "
                "Choose another --port or --host."
            ) from error
        # Else each response's body waits some 40 ms for the acknowledgement of its headers.
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        name = f"[{address}]" if ":" in address else address
        self.url = f"http://{name}:{self.socket.getsockname()[1]}"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.socket.close()

    def serve(self, app: ASGIApp) -> None:
        """Answer until the process is interrupted."""
        with suppress(KeyboardInterrupt):
            _server(app).run([self.socket])

    @contextmanager
    def serving(self, app: ASGIApp) -> Iterator[str]:
        """Answer on another thread while the block runs. It gets the URL."""
        server = _server(app)
        thread = threading.Thread(target=server.run, args=([self.socket],), daemon=True)
        thread.start()
        try:
            yield self.url
        finally:
            server.should_exit = True
            thread.join()


def _server(app: ASGIApp) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        http=HttpWithDeadlines,
        lifespan="off",
        ws="none",
        log_config=None,  # Python then prints warnings and errors, and nothing else
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=5,
    )
    return uvicorn.Server(config)
