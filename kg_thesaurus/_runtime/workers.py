"""Where work runs: on this machine's cores, or on a Dask cluster.

Work is cut into tasks without regard to the number of workers, and results come back in the
order of the tasks, so neither changes a result.
"""

import gc
import os
import signal
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from itertools import chain, islice, pairwise
from typing import Any, TypeVar

from kg_thesaurus.errors import KgtError, ServerError, import_extra

Task = TypeVar("Task")
Result = TypeVar("Result")
_GC_THRESHOLDS = (200_000, 20, 100)
_MOST_SPANS = 4  # each may need a table of its own


@contextmanager
def fewer_collections() -> Iterator[None]:
    """Run the garbage collector less often: a sync makes millions of objects but few cycles."""
    if (usual := gc.get_threshold()) != _GC_THRESHOLDS:
        gc.set_threshold(*_GC_THRESHOLDS)
    try:
        yield
    finally:
        if usual != _GC_THRESHOLDS:  # or else another thread's block restores them
            gc.set_threshold(*usual)


def sized_runs(sized: Iterable[tuple[Task, int]], least: float) -> Iterator[list[Task]]:
    """Items, given with their sizes, in runs that end as soon as they reach the `least` size."""
    batch: list[Task] = []
    total = 0
    for item, size in sized:
        batch.append(item)
        total += size
        if total >= least:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


@cache
def cores() -> int:
    """The number of cores that this process may use, under a container's quota too."""
    import loky

    return int(loky.cpu_count())


class Workers:
    """Runs tasks on `count` threads or processes of this machine; by default, one a core."""

    def __init__(self, count: int | None = None) -> None:
        self.count = count or cores()

    def threads(self, work: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[Result]:
        """Run tasks on threads. For compiled work on arrays in this process's memory."""
        pool = ThreadPoolExecutor(self.count)
        try:
            yield from pool.map(work, tasks)
        finally:
            pool.shutdown(cancel_futures=True)

    def spans(self, work: Callable[[Any], Result], starts: Any) -> list[Result]:
        """Run `work` on threads, each with a slice of `starts`, such as a text's sentences'.

        Each slice ends where the next begins. The caller's result must not depend on the cuts.
        """
        parts = min(self.count, _MOST_SPANS)
        cuts = [(len(starts) - 1) * part // parts for part in range(parts + 1)]
        return list(self.threads(work, [starts[low : high + 1] for low, high in pairwise(cuts)]))

    @contextmanager
    def beside(self, work: Callable[[], Result]) -> Iterator[Future[Result]]:
        """Run compiled work on a thread while the block runs, or before it with one worker."""
        with ThreadPoolExecutor(1) as pool:
            future = pool.submit(work)
            if self.count == 1:
                future.result()
            yield future

    def analyse(
        self, work: Callable[[Task], Result], tasks: Iterable[Task], meanwhile: Callable[[], object]
    ) -> Iterator[Result]:
        """Run tasks in other processes. For Python work on files that each worker reads itself.

        The first tasks start while later ones are being made. `meanwhile` is called in this process
        if it would otherwise only wait.
        """
        import loky

        later = iter(tasks)
        if len(first := list(islice(later, self.count))) < 2:
            yield from map(work, chain(first, later))
            return
        # A worker that holds a large dictionary is no leak, and its restart loses nothing.
        warnings.filterwarnings("ignore", "A worker was restarted", module="loky")
        pool = loky.ProcessPoolExecutor(len(first), initializer=_follow, initargs=(os.getpid(),))
        try:
            results = pool.map(work, chain(first, later))
            meanwhile()
            yield from results
        except BrokenExecutor as error:
            raise KgtError("A worker process died, perhaps for lack of memory.") from error
        finally:
            pool.shutdown(kill_workers=True)

    def tally(self, work: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[Result]:
        """Run compiled tasks that map a corpus's cached arrays: on threads, or on the cluster."""
        return self.threads(work, tasks)


class _Cluster(Workers):
    def __init__(self, client: Any, count: int | None) -> None:
        super().__init__(count)
        self.client = client

    def analyse(
        self, work: Callable[[Task], Result], tasks: Iterable[Task], meanwhile: Callable[[], object]
    ) -> Iterator[Result]:
        futures = [self.client.submit(work, task, pure=False) for task in tasks][::-1]
        meanwhile()
        while futures:
            yield futures.pop().result()

    def tally(self, work: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[Result]:
        return self.analyse(work, tasks, lambda: None)


@contextmanager
def open_workers(count: int | None = None, scheduler: str | None = None) -> Iterator[Workers]:
    """Local workers or, given its scheduler's address, those of a Dask cluster."""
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
    import psutil

    def wait() -> None:
        while psutil.pid_exists(parent) and os.getppid() == parent:
            threading.Event().wait(0.5)
        os._exit(1)

    gc.set_threshold(*_GC_THRESHOLDS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
