"""Close the connections of clients that stall, which uvicorn would keep open for ever."""

import asyncio

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

STALL_SECONDS = 20.0  # to send a whole request, or to take any part of an answer


class HttpWithDeadlines(HttpToolsProtocol):
    """Uvicorn's HTTP, with a deadline whenever it waits for the client."""

    _request: asyncio.TimerHandle | None = None
    _answer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        """A new connection owes a request."""
        super().connection_made(transport)
        transport.set_write_buffer_limits(0)  # so that any unsent byte calls `pause_writing`
        self._await_request()

    def data_received(self, data: bytes) -> None:
        """Any byte stops uvicorn's own timer for an idle connection, so this one takes over."""
        if self.timeout_keep_alive_task:
            self._await_request()
        super().data_received(data)

    def on_message_complete(self) -> None:
        """The request is whole. Working out its answer may take any time."""
        super().on_message_complete()
        if self._request and not self.cycle.response_complete:
            self._request.cancel()
            self._request = None

    def pause_writing(self) -> None:
        """The client reads more slowly than the answer is written."""
        super().pause_writing()
        self._await_reader(None)

    def resume_writing(self) -> None:
        """The client has taken all that was written."""
        super().resume_writing()
        if self._answer:
            self._answer.cancel()

    def connection_lost(self, exc: Exception | None) -> None:
        """Stop the timers."""
        super().connection_lost(exc)
        for timer in filter(None, (self._request, self._answer)):
            timer.cancel()

    def _await_request(self) -> None:
        if self._request is None:
            self._request = self.loop.call_later(STALL_SECONDS, self.transport.abort)

    def _await_reader(self, unsent_before: int | None) -> None:
        if (unsent := self.transport.get_write_buffer_size()) == unsent_before:
            self.transport.abort()
        else:
            self._answer = self.loop.call_later(STALL_SECONDS, self._await_reader, unsent)
