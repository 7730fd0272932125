"""What a page says of failures, speakers, times and sharing."""

import json
import re

import pytest

import curtmap
from curtmap.formats.html import prose
from tests.formats.html import samples
from tests.support import PNG_URI, curt, message, save

WRAPPED = json.dumps({"output": "one\ntwo", "metadata": {"exit_code": 3}})
CODEX = "Chunk ID: a\nWall time: 1 s\nProcess exited with code {}\nOutput:\nExit code: 2\n"


def page_of(*values, **options):
    inputs = [save(f"in/{number}", value) for number, value in enumerate(values)]
    report = curtmap.convert(inputs, "html", "out", options=curtmap.Options(**options))
    return report.items[0].output.absolute()


def text_of(*values, **options):
    return page_of(*values, **options).read_text("utf-8")


def test_the_reasoning_of_a_result_is_on_the_page(here):
    assert "walrus" in text_of(curt(*samples.step("c", "Read", {}, "ok", thinking="walrus")))


@pytest.mark.parametrize(
    ("output", "flag", "has_failed"),
    [
        ("Exit code 2\nmeans misuse", {"isError": False}, False),
        ("The manual:\nExit code 2 means misuse", {}, False),
        ('{"job": 1, "exit_code": 2}', {}, False),
        (CODEX.format(0), {}, False),
        (CODEX.format(1), {}, True),
        (WRAPPED, {}, True),
        ("Output: no\nExit Code: 1\nProcess Group PGID: 7", {}, True),
        ("no\n\n(Command exited with code 1)", {"isError": False}, True),
        ("fine", {"isError": True}, True),
    ],
)
def test_the_page_and_show_agree_on_what_failed(here, cli, output, flag, has_failed):
    text = text_of(curt(*samples.timed(samples.step("1", "shell", {}, output, **flag)), id="run"))
    shown = cli("show", "run", "in").stdout
    assert ("1 failed call" in text, "(failed)" in shown) == (has_failed, has_failed)


def test_a_wrapped_result_is_text_and_keeps_the_rest_in_its_details(here):
    text = text_of(curt(*samples.step("1", "shell", {}, WRAPPED)))
    assert ("<pre>\none\ntwo</pre>" in text, "exit_code" in text) == (True, True)


@pytest.mark.parametrize("is_private", [True, False])
def test_speakers_are_named_by_address_or_transcript_only_if_asked(here, is_private):
    vcon = samples.CALL | {
        "parties": [{"mailto": "mailto:ann@example.com"}],
        "analysis": [
            {
                "type": "transcript",
                "dialog": 0,
                "body": [{"parties": 0, "text": "Hello"}, {"speaker": "Zelda", "text": "Hi"}],
            }
        ],
    }
    text = text_of(vcon, transcripts=True, keep_private=is_private)
    speakers = re.findall(r"<bdi>([^<]*)</bdi> <time>([^<]*)", text)
    names = ["ann@example.com", "Zelda"] if is_private else ["User (party 0)", "User (party 1)"]
    assert speakers == [(name, "") for name in names]


def test_a_mail_thread_is_dated_by_its_first_mail(here):
    mail = {"type": "text", "start": "2022-03-04T05:06:00Z", "parties": [0, 1], "body": "Hello"}
    text = text_of(samples.CALL | {"dialog": [mail], "analysis": []})
    assert "<summary>2022-03-04 05:06 UTC" in text


@pytest.mark.parametrize(
    "text", ['It\'s "so" (1).\nNext!\n\n\nÉté: a-b\n', "a\n=", "a  \nb", "a &lt;"]
)
def test_plain_text_looks_as_the_markdown_parser_would_have_it(text):
    assert prose.as_markdown(text) == prose._MARKDOWN.render(text)


@pytest.mark.browser
@pytest.mark.parametrize("has_ids", [True, False])
def test_subagents_whose_tasks_begin_alike_link_to_their_own_calls(here, tab, has_ids):
    tasks = {name: f"{'Look at all the files. ' * 9}{name}" for name in ("a", "b")}
    steps = [m for name in tasks for m in samples.step(name, "Task", {"prompt": tasks[name]}, "ok")]
    followers = [curt(task, id=name, title=name, leaderId="top") for name, task in tasks.items()]
    for follower in followers if has_ids else ():
        follower["conversation"]["leaderToolCallId"] = follower["conversation"]["id"]
    leader = page_of(curt(*samples.timed(steps), id="top"), *followers)
    for number, name in enumerate(tasks):
        tab.goto(leader.as_uri())
        tab.locator("summary a").nth(number).click()
        assert tab.inner_text("h1") == name
        tab.click(".family a")
        assert tab.inner_text(".fold[open] dd") == tasks[name]


@pytest.mark.browser
def test_a_long_formula_fits_a_phone_and_an_image_without_a_call_shows(here, tab):
    formula = "+".join(f"x_{n}" for n in range(60))
    image = message(PNG_URI, "tool", toolName="t2uay3k.sj1i4kz")
    tab.goto(page_of(curt(message(rf"So \({formula}\).", "assistant"), image)).as_uri())
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    assert (tab.is_visible("main img"), "t2uay3k" in tab.inner_text("main")) == (True, False)


@pytest.mark.browser
def test_a_shared_page_says_so_and_steps_through_its_markers(here, tab):
    reply = message("```python\nx = walrus\n```", "assistant", thinking="Hm")
    steps = samples.step("1", "Bash", {}, "line\n" * 200 + "walrus")
    value = curt(*samples.timed([reply, *steps]))
    assert 'id="shared"' not in text_of(value)
    tab.goto(page_of(value, redact_text=["walrus"], omit=["reasoning"]).as_uri())
    said = tab.inner_text("header")
    assert all(words in said for words in ("shared copy", "reasoning left out", "own redacted"))
    for number in (1, 2, 1):
        tab.click("#next-marker")
        assert tab.inner_text("#next-marker").startswith(f"{number} of 2")
        assert tab.locator(".marker.current").evaluate(
            "m => { const r = m.getClientRects()[0];"
            " return document.elementFromPoint(r.x + 2, r.y + 2) === m }"
        )
