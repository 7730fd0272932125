"""A loss is known by its place and content, and is reported until a run has finished doing so."""

import json
import os
import re
from pathlib import Path

import pytest

import curtmap
from curtmap import notices
from curtmap.archive import cache
from curtmap.batch.storing import Storer
from curtmap.context import take_notices, tally_of
from tests.archive.nights import at, cron, settle
from tests.formats.openclaw.lines import file_store, header
from tests.markers import needs_linux
from tests.support import PNG, as_bytes, curt, run_process, save
from tests.support import counts as counts_of

pytestmark = pytest.mark.usefixtures("here")

QUIET = (0, "")
START = [header("s"), at(1, "one")]


def store(*lines, name="s.jsonl"):
    path = file_store("state", {name: [*START, *lines]}) / name
    settle()
    return path


def lost(result):
    """The number in a mail of one `lost:` line."""
    code, mail = result
    (line,) = (line for line in mail.splitlines() if line.startswith("lost: "))
    assert code == 1
    return int(re.search(r": (\d+)", line)[1])


def night(*losses, **keywords):
    """Archive a conversation whose step notes these losses, and count the notices."""

    def step(envelope, context):
        for place, name, about in losses:
            tally_of(context).place = place
            context.note("unknownContent", 1, name, about=about)
        tally_of(context).place = None
        return envelope

    options = curtmap.Options(steps=[step], **keywords)
    report = curtmap.convert(save("a", curt("a")), "curt", "out", options=options, cache="cache")
    return report.counts


@pytest.mark.parametrize("redact", [False, True])
@pytest.mark.parametrize(
    ("first", "then"),
    [
        (("m1", None, None), ("m2", None, None)),
        ((None, "audio", None), (None, "video", None)),
        ((None, None, {"a": 1}), (None, None, {"a": 2})),
        ((None, None, b"\xff"), (None, None, b"\xfe")),
        ((None, None, "\ud800"), (None, None, "\ud801")),
        ((None, None, curtmap.Notice("a", 1)), (None, None, curtmap.Notice("a", 2))),
    ],
)
def test_another_place_name_or_content_is_another_loss(first, then, redact):
    found = [night(loss, redact=redact) for loss in (first, first, then, then)]
    assert found == [{"unknownContent": 1}, {"earlierLosses": 1}] * 2


def test_the_order_of_keys_makes_no_new_loss():
    night((None, None, {"a": 1, "b": 2}))
    assert night((None, None, {"b": 2, "a": 1})) == {"earlierLosses": 1}


@pytest.mark.parametrize("about", [None, "same", {1: 1, "a": 2}, object()])
def test_losses_that_look_alike_are_counted(about):
    loss = (None, None, about)
    night(loss)
    assert night(loss, loss, loss) == {"unknownContent": 2, "earlierLosses": 1}
    assert [night(), night(loss)] == [{}, {"unknownContent": 1}]


def test_losses_past_the_limit_of_digests_are_counted(monkeypatch):
    monkeypatch.setattr(notices, "_MOST_DIGESTS", 2)
    losses = [(place, None, None) for place in range(5)]
    assert night(*losses[:4]) == {"unknownContent": 4}
    assert night(*losses) == {"unknownContent": 1, "earlierLosses": 4}


def test_a_digest_shows_nowhere_and_only_a_loss_has_one():
    context = curtmap.Context()
    context.note("unknownContent", about="a")
    context.note("hiddenEntries", about="a")
    loss, note = take_notices(context)
    assert (len(loss._digests), note._digests) == (1, ())
    assert {loss} == {curtmap.Notice("unknownContent", 1)}
    assert repr(loss) == "Notice(code='unknownContent', count=1, names=())"


def test_a_half_written_line_does_not_hide_a_damaged_one(cli):
    path = store()
    save(path, path.read_bytes() + as_bytes(at(2, "two"))[:20])
    assert lost(cron(cli)) == 1
    store(at(2, "two"), as_bytes(at(3, "three"))[:20])
    assert (lost(cron(cli)), cron(cli)) == (1, QUIET)


def test_an_old_loss_stays_old_after_a_trim_a_move_and_a_selection(cli):
    path = store("{damaged", at(2, "two"))
    file_store("state", {"t.jsonl": [header("t"), at(1, "other")]})
    assert lost(cron(cli)) == 1
    file_store("state", {"s.jsonl": [header("s"), "{damaged", at(2, "two")]})
    assert cron(cli) == cron(cli, "--session", "t") == cron(cli) == QUIET
    file_store("state", {"s.jsonl": [path.read_bytes()]}, agent="other")
    path.unlink()
    assert cron(cli) == QUIET


def test_the_same_loss_in_another_conversation_is_new(cli):
    store("{damaged")
    cron(cli)
    file_store("state", {"t.jsonl": [header("t"), at(1, "one"), "{damaged"]})
    assert lost(cron(cli)) == 1


def test_a_digest_is_the_same_in_workers_and_in_later_processes():
    def run(seed, jobs):
        flags = ["-o", "out", "-q", "--strict", "--full", "-j", jobs]
        result = run_process("curt", "state", *flags, env=os.environ | {"PYTHONHASHSEED": seed})
        return result.returncode, result.stderr

    store("{damaged")
    file_store("state", {"t.jsonl": [header("t"), at(1, "look", MediaPath="a.png")]})
    assert (run("1", 2)[0], run("2", 1)) == (1, QUIET)
    store("{another")
    assert lost(run("3", 2)) == 1


def test_an_interrupted_run_leaves_its_losses_to_the_next(cli, monkeypatch):
    def take(self, result, original=Storer.take):
        original(self, result)
        if Path("out").exists():
            raise KeyboardInterrupt

    store("{damaged")
    with monkeypatch.context() as patch:
        patch.setattr(Storer, "take", take)
        assert "lost" not in cron(cli)[1]
    assert (len(os.listdir("out")), lost(cron(cli)), cron(cli)) == (1, 1, QUIET)


def test_a_run_whose_report_cannot_be_written_has_not_reported(cli):
    store("{damaged")
    os.mkdir("report")
    assert cli("curt", "state", "-o", "out", "-q", "--report", "report/.").exit_code != 0
    assert lost(cron(cli)) == 1
    store("{damaged", "{another")
    assert cli("curt", "state", "-o", "out", "-q", "--report", save("a", "") / "r").exit_code != 0
    assert lost(cron(cli)) == 1


@needs_linux
def test_a_run_that_could_not_print_has_not_reported(cli):
    store("{damaged")
    with open("/dev/full", "w") as full:
        run_process("curt", "state", "-o", "out", stderr=full)
    assert lost(cron(cli)) == 1


@pytest.mark.parametrize(
    ("flags", "is_reported"),
    [
        ([], True),
        (["-q", "--strict"], True),
        (["-q", "--report", "report.json"], True),
        (["-q"], False),
        (["--dry-run", "--strict"], False),
    ],
)
def test_a_loss_is_old_once_a_real_run_has_shown_it(cli, flags, is_reported):
    store("{damaged")
    cli("curt", "state", "-o", "out", *flags)
    assert (cron(cli) == QUIET, cron(cli)) == (is_reported, QUIET)


def test_a_skipped_source_reports_just_what_no_run_has_shown(cli, loads):
    store("{damaged")
    cron(cli)
    store("{damaged", "{another")
    for _ in range(2):
        cli("curt", "state", "-o", "out", "-q")
    loads.clear()
    assert (lost(cron(cli)), cron(cli), loads) == (1, QUIET, [])
    assert (
        "new to this archive: 2 (malformedLines)" in cli("curt", "state", "-o", "out", "-v").stderr
    )


def test_a_session_without_a_message_and_a_stream_report_once_too(cli):
    file_store("state", {"s.jsonl": [header("s"), "{damaged"]})
    assert (lost(cron(cli)), cron(cli), cron(cli, "--full")) == (1, QUIET, QUIET)
    data = store("{another").read_bytes()
    codes = [cli("curt", "-", "-o", "out", "--strict", stdin=data).exit_code for _ in range(2)]
    assert codes == [1, 0]


def test_without_a_cache_every_run_reports_every_loss():
    store("{damaged")
    reports = [curtmap.convert("state", "curt", "out") for _ in range(2)]
    assert [(r.unchanged, r.counts["malformedLines"]) for r in reports] == [(0, 1), (1, 1)]


def test_a_cache_in_the_layout_of_an_older_release_counts_as_none(cli, temporary_home):
    store("{damaged")
    cron(cli)
    (path,) = temporary_home.rglob("*.json")
    row = ["stored", "", "id", {"malformedLines": 1}, "name", "stamp"]
    data = json.dumps({key: [["state"], [row]] for key in ("k1", "k2")}).encode()
    path.write_bytes(cache.digest(data).encode() + b"\n" + data)
    assert (lost(cron(cli)), cron(cli)) == (1, QUIET)


def test_an_input_that_cannot_be_read_fails_on_every_run(cli):
    save("state/a.curt", "{")
    first = cron(cli)
    assert (first[0], cron(cli)) == (1, first)


def test_a_photo_that_the_archive_has_is_no_loss_and_hides_none(cli):
    lines = [at(n, name, MediaPath=f"{name}.png") for n, name in enumerate("abc", 2)]
    photo = save("state/media/inbound/b.png", PNG)
    store(*lines[:2])
    assert lost(cron(cli)) == 1
    photo.unlink()
    assert cron(cli) == cron(cli) == QUIET
    assert counts_of(curtmap.convert("state", "curt", "out").notices)["mediaMissing"] == 1
    store(*lines)
    assert (lost(cron(cli)), cron(cli)) == (1, QUIET)
