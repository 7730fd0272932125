"""Sources whose outcome is known keep their place, and cost the workers nothing."""

import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

from curtmap.batch import workers
from curtmap.limits import MIB


def source(label, effort=8192, *, is_settled=False, portable=True):
    return SimpleNamespace(
        label=label, size=0, effort=effort, is_settled=is_settled, portable=portable
    )


def between_markers(sources):
    for real in sources:
        yield source(f"before {real.label}", is_settled=True)
        yield real
        yield source(f"after {real.label}", is_settled=True)


def labels(sources):
    return [each.label for each in sources]


class RecordingExecutor(ThreadPoolExecutor):
    def __init__(self):
        super().__init__(2)
        self.tasks = []

    def submit(self, call, *arguments):
        self.tasks.append(labels(arguments[-1]))
        return super().submit(call, *arguments)


def run(sources, work=labels):
    with RecordingExecutor() as executor:
        done = list(workers.in_parallel(work, sources, 2, executor))
    assert sum(count for count, _ in done) == len(sources)
    return [result for _, results in done for result in results], executor.tasks


def test_settled_sources_keep_their_place_and_change_no_task():
    real = [source(str(index), portable=index != 100) for index in range(600)]
    mixed = list(between_markers(real))
    assert run(mixed) == (labels(mixed), run(real)[1])


def test_settled_sources_alone_start_no_pool_and_are_not_held_back(monkeypatch):
    monkeypatch.delattr(workers, "ProcessPool")
    sources = iter([source(label, is_settled=True) for label in "abc"])
    done = workers.in_parallel(labels, sources, 2, None)
    assert next(done) == (1, ["a"])
    assert next(sources).label == "b"
    assert list(done) == [(1, ["c"])]


def test_many_settled_sources_do_not_keep_a_worker_idle():
    both_at_work = threading.Barrier(2, timeout=30)

    def work(sources):
        if not sources[0].is_settled:
            both_at_work.wait()
        return labels(sources)

    settled = [source(str(index), is_settled=True) for index in range(5000)]
    sources = [source("first", MIB), *settled, source("last", MIB)]
    assert run(sources, work) == (labels(sources), [["first"], ["last"]])
