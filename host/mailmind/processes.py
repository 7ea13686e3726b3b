"""Spreads work over processes."""

import signal
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

# Jobs in hand for each process, so that none runs dry while the caller is busy.
_AHEAD = 12


def in_processes(
    work: Callable[[Job], Result],
    jobs: Sequence[Job],
    count: int,
    prepare: Callable[[Any], object] = bool,
    shared: object = None,
) -> Iterator[Result]:
    """The results in order, with only a few held at a time. Each process first calls `prepare(shared)`."""
    if min(count, len(jobs)) < 2:
        prepare(shared)
        yield from map(work, jobs)
        return
    # Imported here, because most commands never need it.
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import active_children, get_context

    # Spawned, because a forked child would share the open database.
    with ProcessPoolExecutor(count, get_context("spawn"), _start, (prepare, shared)) as pool:
        # The processes start now and inherit this, so that Ctrl+C is the parent's to handle.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        ahead = deque(pool.submit(work, job) for job in jobs[: _AHEAD * count])
        signal.signal(signal.SIGINT, handler)
        try:
            for job in jobs[_AHEAD * count :]:
                ahead.append(pool.submit(work, job))
                yield ahead.popleft().result()
            yield from (result.result() for result in ahead)
        finally:
            # A job may take minutes, and nobody waits for it any more.
            if not all(result.done() for result in ahead):
                for child in active_children():
                    child.terminate()


def _start(prepare: Callable[[Any], object], shared: object) -> None:
    # Windows passes no handler on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    prepare(shared)
