"""`write`, streams and steps."""

import io
from pathlib import Path

import pytest

import curtmap
from curtmap import registry
from curtmap.outputs.atomic import sole_writer_by_lock_file
from curtmap_models.curt import Message
from tests.formats.openclaw.lines import file_store, header, user
from tests.support import (
    EXAMPLES,
    as_bytes,
    changing,
    contents,
    curt,
    parsed,
    read,
    save,
    texts,
    vcon_of,
)


def retitle(envelope, context):
    envelope.conversation.title = "Changed"
    context.note("myLoss", 2)
    return envelope


@pytest.mark.parametrize("to", ["curt", "vcon", "markdown", "chatgpt", "jsonl", "html"])
def test_write_gives_what_convert_gives(here, to):
    envelope = next(curtmap.read(EXAMPLES / "eggs.curt"))
    written = curtmap.write([envelope], to, "written")
    converted = curtmap.convert(EXAMPLES / "eggs.curt", to, "converted")
    assert (contents("written"), written.counts) == (contents("converted"), converted.counts)
    stream = io.BytesIO()
    assert curtmap.write(envelope, to, stream).converted == 1
    assert [stream.getvalue().strip()] == [data.strip() for data in contents("written").values()]


def test_an_invalid_model_fails_alone_and_nothing_to_write_is_no_failure(here):
    bad = parsed(curt("a"))
    bad.conversation.messages[0].role = "boss"
    report = curtmap.write([bad, "text", parsed(curt("b")).conversation], "markdown", "out")
    assert [item.status for item in report.items] == ["failed", "failed", "converted"]
    assert "$.conversation.messages[0].role" in report.items[0].error
    assert curtmap.write([], "curt", "out").failed == 0


def test_a_stream_takes_one_document_and_must_be_binary():
    with pytest.raises(curtmap.UsageError, match="several"):
        curtmap.write([parsed(curt("a")), parsed(curt("b", id="b"))], "curt", io.BytesIO())
    with pytest.raises(curtmap.UsageError, match="binary stream"):
        curtmap.write(parsed(curt("a")), "curt", io.StringIO())


def test_read_takes_a_binary_stream():
    assert texts(read(io.BytesIO(as_bytes(vcon_of(curt("a")))))[0][0]) == ["a"]


@pytest.mark.parametrize("value", [curt("a"), vcon_of(curt("a"))])
@pytest.mark.parametrize("to", ["curt", "vcon"])
def test_a_step_runs_before_naming_and_can_count_a_loss(here, value, to):
    options = curtmap.Options(steps=[retitle])
    report = curtmap.convert([save("a", value)], to, "out", options=options, jobs=2)
    assert report.items[0].output.stem == "2026-01-01 changed 1"
    assert [(n.code, n.count) for n in report.notices if n.is_loss] == [("myLoss", 2)]


def test_a_step_can_leave_out_and_never_changes_the_callers_model(here):
    mine = parsed(curt("a"))
    options = curtmap.Options(steps=[retitle, lambda *_: None])
    report = curtmap.write(mine, "curt", "out", options=options)
    assert (report.skipped, report.counts["leftOutByStep"]) == (1, 1)
    assert mine.conversation.title == "Eggs"


@pytest.mark.parametrize("result", ["text", 1])
def test_a_step_that_returns_nonsense_fails_its_conversation(here, result):
    options = curtmap.Options(steps=[lambda *_: result])
    assert curtmap.write(parsed(curt("a")), "vcon", "out", options=options).failed == 1


def test_a_wire_hook_for_a_nested_model_is_used_in_reading(here):
    converters = changing("wire", Message, lambda m, _: setattr(m, "content", "mine"))
    assert texts(read(save("a", curt("a")), converters=converters)[0][0]) == ["mine"]


def test_converters_need_not_know_the_wire_mapping(here):
    only = {"curt-to-vcon": curtmap.get_converter("curt-to-vcon")}
    options = curtmap.Options(converters=only.__getitem__)
    assert curtmap.convert(save("a", curt("a")), "vcon", "out", options=options).converted == 1


def test_a_session_that_is_not_wanted_is_not_loaded(here):
    index = {name: {"sessionId": name} for name in "ab"}
    file_store("s", {"a.jsonl": [header("a"), user("hi")], "b.jsonl": ["damaged"]}, index)
    assert read("s", sessions=["a"])[1]["notSelected"] == 1


def test_each_format_names_a_reader_or_writer_that_exists():
    assert all(registry.reader(format_.name).find for format_ in registry.readable())
    assert all(registry.writer(f.name).name == f.name for f in registry.writable())


def test_a_lock_file_keeps_a_second_run_out(here, monkeypatch):
    monkeypatch.setattr("curtmap.outputs.atomic._LONGEST_WAIT", 0)
    with (
        sole_writer_by_lock_file(Path()),
        pytest.raises(curtmap.OutputError, match="locked too long"),
        sole_writer_by_lock_file(Path()),
    ):
        pass
