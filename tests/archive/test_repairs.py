"""What release 0.2.0 misread goes on in the same file, and a real edit does not."""

import json

import pytest

import curtmap
from tests.formats.openclaw.lines import header, said
from tests.support import contents, read, save, save_lines, texts

pytestmark = pytest.mark.usefixtures("here")

NAMES = {"0": "Ann", "1": "Bo"}
OPTIONS = curtmap.Options(transcripts=True, roles={"Bo": "assistant"})


def archive_as_released(source):
    (item,) = curtmap.convert(source, "curt", "out", options=OPTIONS).items
    save(item.output, json.loads(item.output.read_bytes()) | {"generator": "curtmap@0.2.0"})


def call(*speakers, table=None, words="abc"):
    segments = [{"speaker": s, "text": text} for s, text in zip(speakers, words, strict=True)]
    body = {"segments": segments, "metadata": {"speakers": table}}
    members = {
        "parties": [{"name": "Ann"}, {"name": "Bo"}],
        "dialog": [{"type": "recording", "start": "2026-01-01T00:00:00Z"}],
        "analysis": [{"type": "transcript", "dialog": 0, "body": body}],
    }
    return save("a.vcon", {"vcon": "0.4.0", "uuid": "u", "subject": "s"} | members)


def test_speakers_that_are_now_named_keep_their_file_and_earlier_values():
    archive_as_released(call(1, 7, 0))
    for _ in range(2):
        curtmap.convert(call(1, 7, 0, table=NAMES), "curt", "out", options=OPTIONS)
    [found], _ = read("out")
    assert [m["party"] for m in found["messages"]] == [1, 2, 0]
    assert found["messages"][0]["role"] == "assistant"
    assert found["messages"][0]["otherValues"] == {"party": [2], "role": ["user"]}


@pytest.mark.parametrize(
    ("speakers", "changes"),
    [
        (("Bo", "Ann", "Bo"), {}),
        ((1, 0, 7), {"table": NAMES}),
        ((1, 0, 1), {"table": NAMES, "words": "abd"}),
    ],
)
def test_an_edited_transcript_is_a_second_version(speakers, changes):
    archive_as_released(call(1, 0, 1))
    curtmap.convert(call(*speakers, **changes), "curt", "out", options=OPTIONS)
    assert len(contents("out")) == 2


def turn(text, time, parent=None):
    return said("user", text, link={"parentId": parent}, timestamp=time)


@pytest.mark.parametrize("is_fork", [False, True])
def test_a_joined_session_leaves_the_file_of_the_first(is_fork):
    first = [turn("one", 1000), turn("two", 2000, "one")]
    second = [first[0], turn("three", 3000, "one")] if is_fork else [turn("three", 3000)]
    archive_as_released(save_lines("all.jsonl", [header("a"), *second]))
    for _ in range(2):
        curtmap.convert(
            save_lines("all.jsonl", [header("a"), *first, header("b"), *second]), "curt", "out"
        )
    a, b = sorted(read("out")[0], key=lambda each: each["id"])
    assert (texts(a), a["updatedAt"], texts(b)[-1]) == (["one", "two"], 2000, "three")
    assert texts(a["setAside"][0]["value"]) == ["three"]


def test_a_session_that_grew_after_it_was_joined_keeps_its_turns():
    first = [header("a"), turn("one", 1000)]
    archive_as_released(save_lines("a.jsonl", [*first, turn("two", 4000, "one")]))
    curtmap.convert(save_lines("all.jsonl", [*first, header("b"), turn("b", 3000)]), "curt", "out")
    assert sorted(map(texts, read("out")[0])) == [["b"], ["one", "two"]]
