"""Spread sources over workers, and give the results back in the sources' order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import closing

from curtmap.batch.pool import ProcessPool, WorkersCannotStart, most_workers
from curtmap.errors import MIB, InputError
from curtmap.inputs.sources import Job, Work, effort_of
from curtmap.outcomes import Failure
from curtmap.pipeline import Result, unexpected

Process = Callable[[Job], list[Result]]

# A task is large enough to be worth sending, and the tasks under way are few enough to hold.
_TASK_SIZE = MIB // 2
_MOST_SOURCES_A_TASK = 10_000
_TASKS_A_WORKER = 3
_MOST_SIZE_UNDER_WAY = 256 * MIB


def in_parallel(
    work: Process, sources: Iterable[Job], jobs: int, executor: Executor | None
) -> Iterator[tuple[int, list[Result]]]:
    """Yield each task's number of jobs, and its results."""
    with closing(_Workers(work, jobs, executor)) as workers:
        task = _Task()
        for source in sources:
            if not isinstance(source, Work):
                task.add_done(work(source))
                is_complete = task.is_full or not (task.to_send or workers.under_way)
            elif source.portable:
                task.add_to_send(source)
                is_complete = task.is_full
            else:
                task.add_done(work(source), source.size)
                is_complete = True
            if is_complete:
                workers.start(task)
                task = _Task()
                while workers.must_finish_oldest:
                    yield workers.finish_oldest()
        if task.results:
            workers.start(task)
        while workers.under_way:
            yield workers.finish_oldest()


class _Task:
    """Consecutive sources. Some go to one worker together, and the others were done here."""

    def __init__(self) -> None:
        self.results: list[list[Result] | None] = []
        """Each source's results, or None for a source that goes to the worker."""
        self.to_send: list[Work] = []
        self.future: Future[list[list[Result]]] | None = None
        self.size = self._effort = 0

    def add_done(self, results: list[Result], size: int = 0) -> None:
        self.results.append(results)
        self.size += size

    def add_to_send(self, source: Work) -> None:
        self.results.append(None)
        self.to_send.append(source)
        self.size += source.size
        self._effort += effort_of(source)

    @property
    def is_full(self) -> bool:
        return self._effort >= _TASK_SIZE or len(self.results) >= _MOST_SOURCES_A_TASK

    def in_order(self, from_worker: list[list[Result]]) -> list[Result]:
        sent = iter(from_worker)
        return [r for done in self.results for r in (next(sent) if done is None else done)]


def _work_on_each(work: Process, sources: list[Work]) -> list[list[Result]]:
    return [work(source) for source in sources]


class _Workers:
    def __init__(self, work: Process, jobs: int, executor: Executor | None) -> None:
        self._work, self._jobs = work, jobs if executor else most_workers(jobs)
        self._executor, self._is_ours = executor, False
        self.under_way: deque[_Task] = deque()

    @property
    def must_finish_oldest(self) -> bool:
        """Whether the oldest task has no worker to wait for, or too much is under way."""
        return bool(self.under_way) and (
            not self.under_way[0].to_send
            or len(self.under_way) > self._jobs * _TASKS_A_WORKER
            or sum(task.size for task in self.under_way) > _MOST_SIZE_UNDER_WAY
        )

    def start(self, task: _Task) -> None:
        if task.to_send:
            task.future = self._submit(task.to_send)
        self.under_way.append(task)

    def _submit(self, sources: list[Work]) -> Future[list[list[Result]]]:
        if self._executor is None:
            self._executor, self._is_ours = ProcessPool(most_workers(self._jobs)), True
        try:
            return self._executor.submit(_work_on_each, self._work, sources)
        except BrokenExecutor as error:
            failed: Future[list[list[Result]]] = Future()
            failed.set_exception(error)
            return failed

    def finish_oldest(self) -> tuple[int, list[Result]]:
        task = self.under_way.popleft()
        return len(task.results), task.in_order(self._wait_for(task))

    def _wait_for(self, task: _Task) -> list[list[Result]]:
        try:
            return task.future.result() if task.future else []
        except Exception:
            # Let the other tasks end, so that a second death can be blamed on the source tried.
            futures = [each.future for each in (task, *self.under_way) if each.future]
            errors = [future.exception() for future in futures if not future.cancelled()]
        if any(isinstance(error, BrokenExecutor) for error in errors):
            self._drop_executor()  # It is a worker short, or broken, so a new one is made.
        return [self._alone(source) for source in task.to_send]

    def _alone(self, source: Work) -> list[Result]:
        try:
            return self._submit([source]).result()[0]
        except WorkersCannotStart:
            raise
        except BrokenExecutor:
            self._drop_executor()
            return [
                Failure(source.label, InputError("its worker died, perhaps for lack of memory"))
            ]
        except Exception as error:
            return [unexpected(source, error)]

    def _drop_executor(self) -> None:
        if self._executor and self._is_ours:
            self._executor.shutdown()
        self._executor = None

    def close(self) -> None:
        for task in self.under_way:
            if task.future:
                task.future.cancel()
        self._drop_executor()
