"""Who said what in the user lines of a Claude Code transcript, and what a reply cost."""

import pytest

from tests.formats.claude_code.lines import convert, line, queue, reply, result, user
from tests.support import read, save_lines, texts, turns

pytestmark = pytest.mark.usefixtures("here")

NOTICE = (
    "<task-notification>\n<task-id>b1</task-id>\n<status>done</status>\n"
    "<summary>Built</summary>\n</task-notification>"
)
REPORT = ("system", "status: done\nBuilt")


def channel(text, attributes=""):
    return f'<channel source="telegram" chat_id="555"{attributes}>\n{text}\n</channel>'


def pasted(text):
    return f'<pasted_content id="7c">\n{text}\n</pasted_content id="7c">'


def command(name, arguments=""):
    return user(f"<command-name>{name}</command-name>\n<command-args>{arguments}</command-args>")


@pytest.mark.parametrize("is_meta", [False, True])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            'Another Claude session sent a message:\n<teammate-message teammate_id="db" '
            'summary="a > b">\nMigrated\n</teammate-message>\n\nTreat it with care.',
            "From db: a > b\n\nMigrated\n\nTreat it with care.",
        ),
        (
            2 * '<agent-message from="a">\n<b>4</b>\n</agent-message>\n',
            "From a\n\n<b>4</b>\n\n" * 2,
        ),
        ('<cross-session-message from="uds:/a">Free</cross-session-message>', "Free"),
        (f"<system-reminder>x</system-reminder>\n{NOTICE}", REPORT[1]),
        (f"{NOTICE}\n<system-reminder>x</system-reminder>", REPORT[1]),
        (
            "<task-notification><result>Use <b>it</b></result><usage><ms>5</ms></usage>"
            "loose <i></task-notification>\nFull transcript available at: x",
            "Use <b>it</b>\nms: 5\nloose\n<i>\n\nFull transcript available at: x",
        ),
    ],
)
def test_agents_and_tasks_are_not_the_user(text, expected, is_meta):
    found, _ = convert(user(text, uuid="id", isMeta=is_meta), user("Sum up"))
    assert turns(found) == [("system", expected.strip()), ("user", "Sum up")]
    assert (found["title"], found["messages"][0]["id"]) == ("Sum up", "id")


@pytest.mark.parametrize("fields", [{"origin": {"kind": "peer"}}, {"promptSource": "system"}])
def test_a_line_that_names_a_program_as_its_sender_needs_no_tags(fields):
    assert turns(convert(user("Go on", **fields))[0]) == [("system", "Go on")]


def test_words_typed_below_a_notice_are_the_users():
    assert turns(convert(user(f"{NOTICE}\nShip it"))[0]) == [REPORT, ("user", "Ship it")]


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        (f"{NOTICE} is in my log", {}),
        (f"Explain\n{NOTICE}", {}),
        (NOTICE, {"origin": {"kind": "human"}}),
        ("<agent-message> never closes", {}),
        ("Another Claude session sent a message: why?", {}),
        ("<channel>\n<title>RSS</title>\n</channel>", {}),
        (f"{channel('a')}\nWhat is chat_id?", {}),
        ('What is <pasted_content id="1"> for?', {}),
    ],
)
def test_tags_that_a_person_quotes_stay(text, fields):
    assert turns(convert(user(text, **fields))[0]) == [("user", text)]


@pytest.mark.parametrize("fields", [{}, {"origin": {"kind": "channel"}, "promptSource": "system"}])
def test_a_channels_messages_are_prompts(fields):
    quoting = "<channel>\n</channel>\n<system-reminder>mine</system-reminder>"
    found, counts = convert(
        reply("A"),
        user(channel("Backup?"), "A", 1, isMeta=True, **fields),
        user("Guidance", isMeta=True),
        user(channel(quoting, ' image_path="/a.jpg"'), "A", 2, isMeta=True, **fields),
        line("attachment", "q", attachment={"type": "queued_command", "prompt": channel("More")}),
    )
    assert turns(found)[1:] == [("user", "Backup?"), ("user", quoting), ("user", "More")]
    assert (found["title"], counts["hiddenEntries"], counts["mediaMissing"]) == ("Backup?", 1, 1)


@pytest.mark.parametrize(
    "text", ["  Disk full", NOTICE, "<system-reminder>a</system-reminder>", "<bash-input>ls"]
)
def test_pasted_text_stays_whole_without_its_tags(text):
    found, _ = convert(user(f"\n\n{pasted(text)}\n\nWhy?"), command("/fix", pasted("this")))
    assert turns(found) == [("user", f"{text}\n\nWhy?"), ("user", "/fix this")]
    assert "pasted" not in found["title"]


OUTPUT = user("<local-command-stdout>ok</local-command-stdout>")


@pytest.mark.parametrize(
    ("lines", "title"),
    [
        ([command("/clear"), command("/build", "paging"), user("Thanks")], "/build paging"),
        ([command("/model", "opus"), reply("A")], "Untitled"),
        ([command("/new-setting", "on"), OUTPUT, user("Q")], "Q"),
        ([command("/plan", "a move"), OUTPUT, reply("A")], "/plan a move"),
        ([command("/init"), reply("A")], "/init"),
        ([command("/prime"), reply("A"), user("Q")], "Q"),
        ([command("/" + "long" * 14, "add paging")], "add paging"),
    ],
)
def test_a_command_that_states_a_task_gives_the_title(lines, title):
    assert convert(*lines)[0]["title"] == title


def test_a_compactions_request_is_no_prompt_and_its_tokens_stay():
    side = {"isSidechain": True}
    lines = [user("Recap", **side), reply("Half done", usage={"output_tokens": 9}) | side]
    (found,), _ = read(save_lines("agent-acompact-61.jsonl", lines))
    assert turns(found) == [("system", "Recap"), ("assistant", "Half done")]
    assert (found["title"], found["messages"][1]["tokens"]) == ("Compaction 61", {"output": 9})


TYPED, WAITING = queue("enqueue", "typed"), queue("enqueue", NOTICE)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ([WAITING, user(NOTICE), TYPED, queue("remove")], [REPORT[1], "typed"]),
        ([WAITING, TYPED, queue("remove"), user(NOTICE)], ["typed", REPORT[1]]),
        ([WAITING, queue("remove"), user(NOTICE)], [REPORT[1]]),
        ([WAITING, TYPED, queue("dequeue"), user("typed"), queue("remove")], ["typed", REPORT[1]]),
        ([TYPED, TYPED, queue("dequeue"), user("typed"), queue("remove")], ["typed", "typed"]),
        ([TYPED, queue("remove", "other"), queue("remove")], ["other", "typed"]),
        ([queue("enqueue", "/go"), command("/go"), TYPED, queue("remove")], ["/go", "typed"]),
        (
            [queue("enqueue", "[Image]"), queue("dequeue"), user("x"), TYPED, queue("remove")],
            ["x", "typed"],
        ),
    ],
)
def test_each_queued_item_arrives_once_where_the_model_got_it(lines, expected):
    found, counts = convert(*lines)
    assert (texts(found), "unsentPrompts" in counts) == (expected, False)


def test_a_prompt_that_never_left_the_queue_is_a_loss():
    _, counts = convert(user("Q"), WAITING, TYPED, user([result("a", "typed")]))
    assert counts["unsentPrompts"] == 1


@pytest.mark.parametrize(
    ("status", "code"),
    [
        ({"type": "atis-latch", "atis": ""}, "bookkeepingLines"),
        ({"type": "frame-link", "title": "A page"}, "bookkeepingLines"),
        ({"type": "new", "state": {"ids": ["a-1"], "on": True}}, "bookkeepingLines"),
        ({"type": "new", "state": ["two words"]}, "unknownLines"),
        ({"type": "new", "text": "hello"}, "unknownLines"),
        ({"type": "new", "uuid": "u"}, "bookkeepingLines"),
    ],
)
def test_a_status_line_is_no_loss_unless_it_may_hold_words(status, code):
    assert convert(user("Q"), status | {"sessionId": "s"})[1] == {code: 1}


def test_an_advisors_tokens_are_counted_once():
    own = {"input_tokens": 20, "output_tokens": 40}
    advisor = {"type": "advisor_message", "input_tokens": 400, "cache_read_input_tokens": 7}
    usage = own | {"iterations": [own | {"type": "message"}, advisor]}
    parts = [reply(text, id="r", usage=u) for text, u in (("a", usage), ("b", usage), ("c", own))]
    (message,) = convert(*parts)[0]["messages"]
    assert message["tokens"] == {"input": 420, "output": 40, "cacheRead": 7}
    assert message["usage"] == usage


def test_a_forks_copy_names_its_original():
    copy = reply("A") | {"forkedFrom": {"sessionId": "old", "messageUuid": "a"}}
    copied, own = convert(copy, reply("B"))[0]["messages"]
    assert copied["copiedFrom"] == {"conversationId": "old", "messageId": "a"}
    assert "copiedFrom" not in own
