"""Where work runs: on this machine's cores, or on a Dask cluster.

Work is cut into tasks without regard to the number of workers, and results come back in the
order of the tasks, so neither changes a result.
"""

import gc
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from kg_thesaurus.errors import KgtError, ServerError, import_extra

Task = TypeVar("Task")
Result = TypeVar("Result")
_SELDOM = (200_000, 20, 100)


@contextmanager
def fewer_collections() -> Iterator[None]:
    """A sync makes millions of objects and few cycles, so the collector mostly just slows it."""
    usual = gc.get_threshold()
    gc.set_threshold(*_SELDOM)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def cores() -> int:
    usable = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None
    return len(usable) if usable else os.cpu_count() or 1


class Workers:
    """The local pool."""

    def __init__(self, count: int | None = None) -> None:
        self.count = count or cores()

    def threads(self, work: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[Result]:
        """For compiled work on arrays in this process's memory."""
        pool = ThreadPoolExecutor(self.count)
        try:
            yield from pool.map(work, tasks)
        finally:
            pool.shutdown(cancel_futures=True)

    def analyse(
        self, work: Callable[[Task], Result], tasks: Sequence[Task], meanwhile: Callable[[], object]
    ) -> Iterator[Result]:
        """For work in Python on files, which each worker reads itself.

        `meanwhile` is called here if this process would otherwise only wait.
        """
        if min(self.count, len(tasks)) < 2:
            yield from map(work, tasks)
            return
        from loky import ProcessPoolExecutor  # unlike multiprocessing, needs no __main__ guard

        pool = ProcessPoolExecutor(
            min(self.count, len(tasks)), initializer=_follow, initargs=(os.getpid(),)
        )
        try:
            results = pool.map(work, tasks)
            meanwhile()
            yield from results
        except BrokenExecutor as error:
            raise KgtError("A worker process died, perhaps for lack of memory.") from error
        finally:
            pool.shutdown(kill_workers=True)

    def tally(self, work: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[Result]:
        """For compiled work on a corpus's cached arrays, which each worker maps itself."""
        return self.threads(work, tasks)


class _Cluster(Workers):
    def __init__(self, client: Any, count: int | None) -> None:
        super().__init__(count)
        self.client = client

    def analyse(
        self, work: Callable[[Task], Result], tasks: Sequence[Task], meanwhile: Callable[[], object]
    ) -> Iterator[Result]:
        futures = self.client.map(work, tasks, pure=False)[::-1]
        meanwhile()
        while futures:
            yield futures.pop().result()

    def tally(self, work: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[Result]:
        return self.analyse(work, tasks, lambda: None)


@contextmanager
def open_workers(count: int | None = None, scheduler: str | None = None) -> Iterator[Workers]:
    if scheduler is None:
        yield Workers(count)
        return
    distributed = import_extra("distributed", "dask")
    try:
        client = distributed.Client(scheduler, timeout=10, set_as_default=False)
        client.wait_for_workers(1, timeout=60)
    except (OSError, ValueError) as error:
        raise ServerError(f"No Dask scheduler with workers answers at {scheduler}.") from error
    with client:
        yield _Cluster(client, count)


def _follow(parent: int) -> None:
    """In a worker: leave Ctrl-C to the parent, and end with it even if it is killed."""
    import signal
    import threading

    import psutil

    def wait() -> None:
        while psutil.pid_exists(parent) and os.getppid() == parent:
            threading.Event().wait(0.5)
        os._exit(1)

    gc.set_threshold(*_SELDOM)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
