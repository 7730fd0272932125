"""Spread sources over workers, and give the results back in the sources' order."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import closing

from curtmap.errors import InputError
from curtmap.interfaces import Source
from curtmap.limits import MIB
from curtmap.outcomes import Failure
from curtmap.pipeline import Result, unexpected

Work = Callable[[list[Source]], list[Result]]

# A task is large enough to be worth sending, and the tasks under way are few enough to hold.
_TASK_SIZE = MIB // 2
_TASKS_A_WORKER = 3
_MOST_SIZE_UNDER_WAY = 256 * MIB


def in_parallel(
    work: Work, sources: Iterable[Source], jobs: int, executor: Executor | None
) -> Iterator[tuple[int, list[Result]]]:
    """Each task's number of sources, and its results."""
    with closing(_Workers(work, jobs, executor)) as workers:
        for task in _tasks(sources):
            workers.start(task)
            while workers.is_full:
                yield workers.finish_oldest()
        while workers.under_way:
            yield workers.finish_oldest()


def _tasks(sources: Iterable[Source]) -> Iterator[list[Source]]:
    task: list[Source] = []
    size = 0
    for source in sources:
        if not source.portable:
            yield from filter(None, (task, [source]))
            task, size = [], 0
            continue
        task.append(source)
        size += source.effort
        if size >= _TASK_SIZE:
            yield task
            task, size = [], 0
    if task:
        yield task


class _Workers:
    def __init__(self, work: Work, jobs: int, executor: Executor | None) -> None:
        self._work, self._jobs = work, jobs
        self._executor, self._is_ours = executor, False
        self.under_way: deque[tuple[list[Source], Future[list[Result]]]] = deque()

    @property
    def is_full(self) -> bool:
        size = sum(source.size for task, _ in self.under_way for source in task)
        return len(self.under_way) > self._jobs * _TASKS_A_WORKER or size > _MOST_SIZE_UNDER_WAY

    def start(self, task: list[Source]) -> None:
        self.under_way.append((task, self._submit(task)))

    def _submit(self, task: list[Source]) -> Future[list[Result]]:
        settled: Future[list[Result]] = Future()
        if not task[0].portable:
            settled.set_result(self._work(task))
            return settled
        if self._executor is None:
            self._executor, self._is_ours = _process_pool(self._jobs), True
        try:
            return self._executor.submit(self._work, task)
        except BrokenExecutor as error:
            settled.set_exception(error)
            return settled

    def finish_oldest(self) -> tuple[int, list[Result]]:
        task, future = self.under_way.popleft()
        try:
            return len(task), future.result()
        except Exception:
            # Let the other tasks end, so that a second death can be blamed on the source tried.
            errors = [
                f.exception() for _, f in [(task, future), *self.under_way] if not f.cancelled()
            ]
        if any(isinstance(error, BrokenExecutor) for error in errors):
            self._drop_executor()  # One dead worker breaks a whole pool, so a new one is made.
        return len(task), [result for source in task for result in self._alone(source)]

    def _alone(self, source: Source) -> list[Result]:
        try:
            return self._submit([source]).result()
        except BrokenExecutor:
            self._drop_executor()
            return [
                Failure(source.label, InputError("its worker died, perhaps for lack of memory"))
            ]
        except Exception as error:
            return [unexpected(source, error)]

    def _drop_executor(self) -> None:
        if self._executor and self._is_ours:
            self._executor.shutdown(cancel_futures=True)
        self._executor = None

    def close(self) -> None:
        for _, future in self.under_way:
            future.cancel()
        self._drop_executor()


def _process_pool(jobs: int) -> Executor:
    from concurrent.futures import ProcessPoolExecutor

    return ProcessPoolExecutor(jobs, initializer=_start_worker)


def _start_worker() -> None:
    """Leave Ctrl-C to the parent, and do not outlive a parent that is killed."""
    from multiprocessing import parent_process

    def follow_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=follow_parent, daemon=True).start()
