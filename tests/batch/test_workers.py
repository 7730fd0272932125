import os
from concurrent.futures import ThreadPoolExecutor

import pytest

import curtmap
from curtmap_models.vcon import Dialog
from tests.support import contents, curt, save, save_zip


@pytest.fixture
def inputs(here):
    """Enough for several tasks, all of which want one name."""
    for index in range(150):
        save(f"in/{index:03}.curt", curt(f"text {index}", id=f"{index}_1"))
    save("in/070.curt", "damaged")
    save_zip("in/100.zip", {"a.curt": curt("zipped")})
    return "in"


def troubled_converters(mapping):
    converter = curtmap.get_converter(mapping)
    default = converter.get_structure_hook(Dialog)

    def hook(turn, target):
        if turn.message.content == "die":
            os._exit(1)
        if turn.message.content == "raise":
            raise KeyError("hook")
        return default(turn, target)

    converter.register_structure_hook(Dialog, hook)
    return converter


def statuses(report):
    return [(item.source, item.status, item.output and item.output.name) for item in report.items]


def test_results_do_not_depend_on_the_workers(inputs):
    alone = curtmap.convert(inputs, "vcon", "alone")
    processes = curtmap.convert(inputs, "vcon", "processes", jobs=3)
    with ThreadPoolExecutor(4) as executor:
        threads = curtmap.convert(inputs, "vcon", "threads", executor=executor)
    assert (alone.converted, alone.failed) == (150, 1)
    assert statuses(alone) == statuses(processes) == statuses(threads)
    assert contents("alone") == contents("processes") == contents("threads")


@pytest.mark.parametrize(("text", "cause"), [("die", "worker died"), ("raise", "KeyError")])
def test_trouble_in_a_worker_fails_its_own_input_only(inputs, text, cause):
    save("in/070.curt", curt(text))
    options = curtmap.Options(converters=troubled_converters)
    report = curtmap.convert(inputs, "vcon", "out", options=options, jobs=2)
    (failed,) = [item for item in report.items if item.status == "failed"]
    assert (report.converted, failed.source) == (150, os.path.join("in", "070.curt"))
    assert cause in failed.error


@pytest.mark.parametrize(
    "arguments",
    [
        {"to": "pdf"},
        {"jobs": 0},
        {"options": curtmap.Options(sample=0)},
        {"options": curtmap.Options(sessions="one")},
        {"options": curtmap.Options(from_format="pdf")},
        {"output": "one.vcon"},
    ],
)
def test_arguments_that_make_no_sense_write_nothing(inputs, arguments):
    with pytest.raises(curtmap.UsageError):
        curtmap.convert(inputs, **{"to": "vcon", "output": "out"} | arguments)
    assert os.listdir() == ["in"]


def test_converters_that_workers_cannot_import_are_refused_at_once(here):
    options = curtmap.Options(converters=lambda mapping: curtmap.get_converter(mapping))
    with pytest.raises(curtmap.UsageError, match="cannot import"):
        curtmap.convert("in", "vcon", "out", options=options, jobs=2)
