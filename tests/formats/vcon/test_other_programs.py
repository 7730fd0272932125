"""Order, speakers, mail and look-alikes, as other programs write them."""

import json

import pytest

from curtmap.formats.vcon.mapping import parties
from tests.formats.vcon.documents import base64url, conversation, deepgram, transcribed, vcon
from tests.support import TIME, curt, message, texts, vcon_of

PARTIES = [{"name": "Ann Lee"}, {"name": "Bo"}]
TURNS = [{"speaker": "Ann", "message": "Hi"}, {"speaker": "Bo", "message": "Hello"}]


def at(second):
    return f"2026-01-01T00:00:{second:02}Z"


def call(*entries, dialogs=({"type": "recording"},), transcripts=True, **members):
    analysis = [{"type": "transcript", "dialog": 0} | entry for entry in entries]
    value = vcon(*dialogs, parties=PARTIES, analysis=analysis, **members)
    return conversation(value, transcripts=transcripts)


def test_dialogs_are_sorted_by_time_and_keep_their_ids():
    starts = [at(9), None, "2026-01-01T01:00:01+01:00", at(1)]
    found, _ = conversation(vcon(*({"start": start} for start in starts)))
    assert [m["id"] for m in found["messages"]] == [f"dialog-{n}" for n in (2, 3, 0, 1)]


@pytest.mark.parametrize("text_only", [False, True])
@pytest.mark.parametrize("version", ["0.4.0", "0.5.0"])
def test_a_vcon_of_ours_keeps_its_order(text_only, version):
    value = curt(message("a", timestamp=TIME + 9), message("b"))
    found, _ = conversation(vcon_of(value, text_only=text_only, vcon_version=version))
    assert texts(found) == ["a", "b"]


def test_without_a_creation_time_the_dialogs_give_the_period():
    value = vcon({"start": at(9)}, {"type": "recording", "start": at(2)}, created_at=None)
    found, _ = conversation(value)
    assert (found["createdAt"], found["updatedAt"]) == (TIME + 2000, TIME + 9000)


def test_without_a_dialogs_time_any_other_will_do():
    assert conversation(vcon({}, created_at=None, updated_at=at(3)))[0]["createdAt"] == TIME + 3000
    found, _ = call({"body": [{"start": at(4), "text": "Hi"}]}, created_at=None)
    assert found["createdAt"] == TIME + 4000


@pytest.mark.parametrize(
    ("html", "text"),
    [
        (
            "<head><title>t</title><style>p{}</style><p>It is <b>paid</b>.<p>Bye",
            "It is paid.\n\nBye",
        ),
        ("a<br>b<div>c &amp;\n d</div><script>x</script><!-- y -->", "a\nb\nc & d"),
        ("<ol start=3><li>a<li>b</ol><ul><li>c</ul>", "3. a\n4. b\n\n- c"),
        ("<table><tr><td>1<td>2<tr><td>3</table>", "1 | 2\n3"),
        ('<a href="https://x.test">Pay</a> <img alt="logo">', "Pay (https://x.test) [logo]"),
        ("Yes<blockquote>Ok?</blockquote><pre>a\n  b</pre>", "Yes\n\n> Ok?\n\na\n  b"),
        ("<s>5</s> 4<![if x]>!<![odd]><![CDATA[?]]>", "~~5~~ 4!?"),
        ("<p>1 < 2 &amp; a<b is cut", "1 < 2 & a<b is cut"),
    ],
)
def test_html_gives_readable_text_and_is_kept(html, text):
    (found,) = conversation(vcon({"mediatype": "text/html", "body": html}))[0]["messages"]
    assert (found["content"], found["nonTextContent"]) == (text, [{"type": "html", "html": html}])


@pytest.mark.parametrize(
    "dialog",
    [
        {"mediatype": "Text/HTML", "encoding": "base64url", "body": base64url(b"<p>Hi")},
        {"mediatype": "message/rfc822", "body": "Content-Type: text/html\n\n<p>Hi"},
        {
            "mediatype": "multipart/alternative; boundary=b",
            "body": "--b\n\n \n--b\nContent-Type: text/html\n\n<p>Hi\n--b--\n",
        },
    ],
)
def test_html_is_read_however_it_is_wrapped(dialog):
    found, counts = conversation(vcon(dialog))
    assert (texts(found), counts) == (["Hi"], {})


@pytest.mark.parametrize(
    "value",
    [
        vcon(dialogs=[{"body": "Late"}]),
        vcon({}, log=[{"text": "Late"}]),
        vcon(history=["It is late"]),
        vcon({"body": "", "said": "It is late"}),
        vcon({"subject": "Late"}),
        vcon({}, parties=[{"messages": ["Late"]}]),
    ],
)
def test_words_in_an_unknown_member_are_a_loss(value):
    assert conversation(value)[1]["unknownContent"] == 1


def test_unknown_bookkeeping_is_no_loss():
    meta = {"meta": {"queue": "Front desk"}}
    value = vcon({"text": "Hi"} | meta, {"body": None} | meta, tenant="Acme Ltd")
    assert "unknownContent" not in conversation(value)[1]


def said(*speakers, **members):
    return [{"speaker": speaker, "text": "x"} | members for speaker in speakers]


@pytest.mark.parametrize(
    ("body", "senders"),
    [
        (said(0, 1, 0), [2, 3, 2]),
        (said("SPEAKER_01", "0"), [2, 3]),
        (deepgram((0, "a"), (1, "b")), [2, 3]),
        (said(0, parties=1) + said(1, 0), [1, 2, 1]),
        (said(0, 1, parties=1), [2, 3]),
        (said(0, 1, parties=[0, 1]), [2, 3]),
        ({"segments": said(0, 1), "speakers": {"0": {"label": "Bo"}}}, [1, 2]),
        ({"segments": said(0, 1), "speakers": [{"id": 1, "name": "Ann Lee"}]}, [2, 0]),
    ],
)
def test_a_numbered_speaker_is_a_party_only_if_the_source_says_so(body, senders):
    assert [party for party, _ in transcribed(body)[0]] == senders


def test_a_channel_is_the_party_that_the_recording_lists_for_it():
    channels = [{"alternatives": [{"transcript": text}]} for text in "ab"]
    recording = {"type": "recording", "parties": [1, 0]}
    found, _ = call({"body": {"results": {"channels": channels}}}, dialogs=[recording])
    assert [(m["party"], m["content"]) for m in found["messages"]] == [(1, "a"), (0, "b")]


def test_each_recording_numbers_its_speakers_afresh():
    entries = ({"dialog": n, "body": said(0)} for n in (0, 1))
    found, _ = call(*entries, dialogs=[{"type": "recording"}] * 2)
    assert [m["party"] for m in found["messages"]] == [2, 3]


def test_a_numbered_speaker_can_be_given_a_role():
    value = vcon({"type": "recording"}, analysis=[{"type": "transcript", "body": said(0, 1)}])
    found, _ = conversation(value, transcripts=True, roles={"speaker 0": "assistant"})
    assert [m["role"] for m in found["messages"]] == ["assistant", "user"]


def side(speaker, *starts):
    return [{"speaker": speaker, "start": start, "text": str(start)} for start in starts]


@pytest.mark.parametrize("starts", [(1, 2, 10), (at(1), at(2), at(10)), ("1.5", "0:02", "10s")])
def test_turns_alternate_by_time(starts):
    first, second, third = starts
    ann, bo = side("Ann", first, third), side("Bo", second)
    expected = list(zip((0, 1, 0), map(str, starts), strict=True))
    assert transcribed(bo + ann)[0] == transcribed(ann, bo)[0] == expected


def test_prose_is_sorted_unless_its_clock_starts_again():
    by_speaker = "[00:01] Ann: a\n[00:03] Ann: c\n[00:02] Bo: b"
    past_noon = "[12:58] Ann: a\n[12:59] Bo: b\n[01:00] Ann: c"
    assert transcribed(by_speaker)[0] == transcribed(past_noon)[0] == [(0, "a"), (1, "b"), (0, "c")]


def test_turns_of_two_recordings_and_a_text_are_merged_by_time():
    recording = {"type": "recording", "start": at(0)}
    found, _ = call(
        {"body": side("Ann", 1, 3, 5, 6)},
        {"dialog": 1, "body": side("Bo", 2)},
        dialogs=[recording, recording, {"start": at(4), "body": "4"}],
    )
    assert texts(found) == ["1", "2", "3", "4", "5 6"]


@pytest.mark.parametrize(
    "body", [TURNS, json.dumps(TURNS), {"turns": TURNS}, "Ann: Hi\nBo: Hello"], ids=range(4)
)
def test_a_transcript_is_known_by_its_shape(body):
    found, counts = call({"type": "info", "body": body})
    assert (texts(found), "analysesDropped" in counts) == (["Hi", "Hello"], False)
    assert call({"type": "info", "body": body}, transcripts=False)[1]["transcriptsDropped"] == 1


@pytest.mark.parametrize(
    "entry",
    [
        {"type": "translation", "body": TURNS},
        {"type": "info", "body": "Topic: bills\nMood: calm"},
        {"type": "info", "body": [{"text": "bills"}]},
        {"type": "info", "body": {"text": "A call about bills"}},
    ],
)
def test_other_analyses_are_not_taken_for_transcripts(entry):
    found, counts = call(entry)
    assert (texts(found), counts["analysesDropped"]) == ([], 1)


@pytest.mark.parametrize("other", [{"body": "Words"}, {"type": "x", "body": said(0, 1, 0)}])
def test_an_unlabelled_transcript_that_is_not_used_is_a_loss(other):
    found, counts = call({"type": "info", "body": TURNS}, other)
    assert ("Hi" in texts(found), counts["analysesDropped"]) == (False, 1)


def test_the_parties_are_not_searched_again_for_each_speaker(monkeypatch):
    looked_at, labels = [], parties.labels
    monkeypatch.setattr(parties, "labels", lambda party: looked_at.append(party) or labels(party))
    assert len(transcribed(said(*(f"Name{n}" for n in range(300))))[0]) == 300
    assert len(looked_at) < 1000


@pytest.mark.parametrize("members", [{"segments": said(0, 1)}, {"transcript": said(0, 1)}])
def test_the_table_of_speakers_can_be_in_the_metadata(members):
    body = members | {"metadata": {"speakers": {"0": "Bo", "1": "Nobody"}}}
    value = vcon(
        {"type": "recording"}, parties=PARTIES, analysis=[{"type": "transcript", "body": body}]
    )
    for label in ("Bo", "speaker 0"):
        found, _ = conversation(value, transcripts=True, roles={label: "assistant"})
        assert [(m["party"], m["role"]) for m in found["messages"]] == [
            (1, "assistant"),
            (2, "user"),
        ]


def test_the_subject_of_a_mail_is_counted_as_lost():
    mail = {"mediatype": "message/rfc822", "body": "Subject: Cancel my order\n\nSee above"}
    found, counts = conversation(vcon(mail))
    assert (texts(found), counts) == (["See above"], {"unknownContent": 1})


@pytest.mark.parametrize(
    "body", [{"transcript": "", "text": "Hi"}, {"segments": [{"text": "", "message": "Hi"}]}]
)
def test_an_empty_member_of_a_transcript_hides_no_other(body):
    assert [text for _, text in transcribed(body)[0]] == ["Hi"]


def test_a_paragraph_of_an_unknown_shape_is_counted_as_lost():
    body = deepgram((0, "Hi"))
    body["results"]["channels"][0]["alternatives"][0]["paragraphs"]["paragraphs"] += [{"x": "Bye"}]
    assert transcribed(body)[1]["unknownContent"] == 1


def test_a_second_list_of_turns_is_counted_if_it_says_more():
    body = {"turns": [{"text": "Hi"}], "messages": [{"text": "Hi"}, {"text": "Bye"}]}
    assert transcribed(body)[1]["unknownContent"] == 1
