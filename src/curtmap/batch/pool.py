"""A pool of processes in which a worker can die at any moment, and which stops at once.

The workers of ProcessPoolExecutor, and of loky, share one pipe for their results. If one is killed
halfway through a result, the pool waits for the rest for ever. Here each worker has a pipe of its
own, which its death closes.
"""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing.connection import Connection, wait
from queue import SimpleQueue
from typing import Any, ParamSpec, TypeVar

from curtmap.errors import UsageError
from curtmap.outputs.atomic import exit_if_worker_is_starting

P = ParamSpec("P")
T = TypeVar("T")

_MOST_WORKERS_ON_WINDOWS = 61
_TIME_TO_CLEAN_UP = 1  # seconds
_STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM}


class WorkersCannotStart(UsageError):
    """Workers could not be started. No input is at fault, so the run ends."""

    def __init__(self, cause: object = None) -> None:
        way_out = "use one job"
        if multiprocessing.get_start_method() != "fork":
            way_out = (
                "each imports the main script, so run it from a file and put its work under "
                f'`if __name__ == "__main__":`, or {way_out}'
            )
        super().__init__(f"worker processes cannot start{f' ({cause})' * bool(cause)}; {way_out}")


def most_workers(jobs: int) -> int:
    return min(jobs, _MOST_WORKERS_ON_WINDOWS) if sys.platform == "win32" else jobs


class ProcessPool(Executor):
    """A pool of processes. A call whose worker dies fails, and the other workers go on."""

    def __init__(self, jobs: int) -> None:
        exit_if_worker_is_starting()
        self._calls: SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = SimpleQueue()
        self._processes: dict[Connection, multiprocessing.Process] = {}
        self._threads: list[threading.Thread] = []
        try:
            # Every process starts before any thread, since forking beside a thread is unsafe.
            for _ in range(jobs):
                self._start_process()
            self._living = {pipe for pipe in self._processes if self._reports_ready(pipe)}
            if not self._living:
                raise WorkersCannotStart
            for pipe in list(self._living):
                thread = threading.Thread(target=self._feed, args=(pipe,), daemon=True)
                thread.start()
                self._threads.append(thread)
        except BaseException:
            self.shutdown()
            raise

    def _start_process(self) -> None:
        try:
            ours, theirs = multiprocessing.Pipe()
            process = multiprocessing.Process(target=_serve, args=(theirs,), daemon=True)
            with theirs, _stop_signals_delayed():
                process.start()
                self._processes[ours] = process
        except (OSError, EOFError) as error:
            raise WorkersCannotStart(error) from None

    def _reports_ready(self, pipe: Connection) -> bool:
        # On Windows, the death of a worker that has not yet taken its pipe leaves the pipe open.
        if pipe not in wait([pipe, self._processes[pipe].sentinel]):
            return False
        try:
            pipe.recv_bytes()
        except (EOFError, OSError):
            return False
        return True

    def submit(self, call: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        future: Future[T] = Future()
        self._calls.put((future, partial(call, *args, **kwargs)))
        return future

    def _feed(self, pipe: Connection) -> None:
        """Give one worker call after call. If all are dead, the last thread fails what is left."""
        for future, call in iter(self._calls.get, None):
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(_call_through(pipe, call))
                except BrokenExecutor as error:
                    self._living.discard(pipe)
                    future.set_exception(error)
                except BaseException as error:
                    future.set_exception(error)
            del future, call  # They may be large, and the wait for the next may be long.
            if self._living and pipe not in self._living:
                return

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Stop the workers now, whatever they are doing."""
        for process in self._processes.values():
            process.terminate()
        deadline = time.monotonic() + _TIME_TO_CLEAN_UP
        for process in self._processes.values():
            process.join(max(0, deadline - time.monotonic()))
            process.kill()
            process.join()
        for _ in self._threads:
            self._calls.put(None)
        for thread in self._threads:
            thread.join()
        for pipe in self._processes:
            pipe.close()


def _call_through(pipe: Connection, call: Callable[[], Any]) -> Any:
    request = pickle.dumps(call)
    try:
        pipe.send_bytes(request)
        reply = pipe.recv_bytes()
    except (EOFError, OSError):
        raise BrokenExecutor from None
    result, error = pickle.loads(reply)
    if error is not None:
        raise error
    return result


@contextmanager
def _stop_signals_delayed() -> Iterator[None]:
    """Keep a new worker from getting a signal before it has set its own handlers."""
    # A fork server would pass the blocked signals on to processes that are not ours.
    if sys.platform == "win32" or multiprocessing.get_start_method() == "forkserver":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: Connection) -> None:
    """Run the calls that a worker process is sent, until its connection closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    signal.signal(signal.SIGTERM, _exit_in_order)
    threading.Thread(target=_follow_parent, daemon=True).start()
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)
    multiprocessing.current_process().daemon = False  # A caller's hook may start processes.
    # A spawned worker loads the plug-ins again, and the parent has warned of broken ones.
    warnings.filterwarnings("ignore", module="curtmap.registry")
    with suppress(EOFError, OSError):  # The parent is gone.
        pipe.send_bytes(b"ready")
        while True:
            pipe.send_bytes(_reply_to(pipe.recv_bytes()))


def _reply_to(request: bytes) -> bytes:
    try:
        return pickle.dumps((pickle.loads(request)(), None))
    except Exception as error:
        return pickle.dumps((None, error))


def _exit_in_order(number: int, _: object) -> None:
    """End a worker by an exception, so that it removes its temporary copies of the input."""
    signal.signal(number, lambda *_: None)  # The process group and the parent may both send it.
    sys.exit(128 + number)


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
