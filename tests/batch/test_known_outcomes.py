"""Outcomes that the walk already knows keep their place, and cost the workers nothing."""

import threading
from concurrent.futures import ThreadPoolExecutor

from curtmap.batch import workers
from curtmap.errors import MIB
from curtmap.inputs.sources import Source
from curtmap.outcomes import PassedOver


def source(label, size=0, *, portable=True):
    return Source(label, list, size, portable)


def between_known_outcomes(sources):
    for real in sources:
        yield PassedOver(f"before {real.label}")
        yield real
        yield PassedOver(f"after {real.label}")


def labels(jobs):
    return [job.label if isinstance(job, Source) else job.source for job in jobs]


def label_of(job):
    return labels([job])


class RecordingExecutor(ThreadPoolExecutor):
    def __init__(self):
        super().__init__(2)
        self.tasks = []

    def submit(self, call, *arguments):
        self.tasks.append(labels(arguments[-1]))
        return super().submit(call, *arguments)


def run(sources, work=label_of):
    with RecordingExecutor() as executor:
        done = list(workers.in_parallel(work, sources, 2, executor))
    assert sum(count for count, _ in done) == len(sources)
    return [result for _, results in done for result in results], executor.tasks


def test_known_outcomes_keep_their_place_and_change_no_task():
    real = [source(str(index), portable=index != 100) for index in range(600)]
    mixed = list(between_known_outcomes(real))
    assert run(mixed) == (labels(mixed), run(real)[1])


def test_known_outcomes_alone_start_no_pool_and_are_not_held_back(monkeypatch):
    monkeypatch.delattr(workers, "ProcessPool")
    sources = iter([PassedOver(label) for label in "abc"])
    done = workers.in_parallel(label_of, sources, 2, None)
    assert next(done) == (1, ["a"])
    assert next(sources).source == "b"
    assert list(done) == [(1, ["c"])]


def test_many_known_outcomes_do_not_keep_a_worker_idle():
    both_at_work = threading.Barrier(2, timeout=30)

    def work(job):
        if isinstance(job, Source):
            both_at_work.wait()
        return label_of(job)

    known = [PassedOver(str(index)) for index in range(5000)]
    sources = [source("first", MIB), *known, source("last", MIB)]
    assert run(sources, work) == (labels(sources), [["first"], ["last"]])
