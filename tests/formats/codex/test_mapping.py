"""What the lines of one Codex thread become."""

import json

import pytest

import curtmap
from curtmap_models.curt import Message
from tests.formats.codex.lines import (
    A,
    call,
    count,
    event,
    header,
    item,
    line,
    parts,
    record,
    reply,
    result,
    rollout,
    settings,
    typed,
    usage,
    user,
)
from tests.support import DATE, PNG_BASE64, PNG_URI, TIME, json_of, read, save_lines, texts, turns

pytestmark = pytest.mark.usefixtures("here")


def convert(*lines, **options):
    (conversation,), notices = read(rollout([header(), *lines]), **options)
    return conversation, notices


def inputs(conversation):
    replies = (m for m in conversation["messages"] if m["role"] == "assistant")
    return [m.get("tokens", {}).get("input") for m in replies]


def test_the_oldest_files_have_bare_items_and_one_time():
    items = [user("<environment_context>x</environment_context>"), user("Hi"), reply("Hello")]
    first = {"id": A, "timestamp": DATE, "instructions": "Rule"}
    lines = [first, {"record_type": "state"}, *(each["payload"] for each in items)]
    (conversation,), notices = read(save_lines("renamed.txt", lines))
    assert (conversation["id"], texts(conversation)) == (A, ["Hi", "Hello"])
    assert {m["timestamp"] for m in conversation["messages"]} == {TIME}
    assert notices == {"bookkeepingLines": 1, "hiddenEntries": 1, "redactedFields": 1}


def test_events_repeat_nothing_and_equal_prompts_both_stay():
    turn = [*typed("Go on."), event("agent_message", message="Yes"), reply("Yes", id="same")]
    conversation, _ = convert(*turn, event("task_complete", last_agent_message="Yes"), *turn)
    assert texts(conversation) == ["Go on.", "Yes"] * 2
    assert len({m["id"] for m in conversation["messages"]}) == 4


@pytest.mark.parametrize(
    "text",
    [
        "<environment_context>x</environment_context>",
        "<turn_aborted>x</turn_aborted>",
        '<codex_internal_context source="goal">x</codex_internal_context>',
        "# AGENTS.md instructions for /x\n<INSTRUCTIONS>x</INSTRUCTIONS>",
    ],
)
def test_context_is_hidden_unless_it_was_typed(text):
    confirmed = event("item_completed", item={"type": "UserMessage", "content": parts(text)})
    assert texts(convert(user(text, "Hi"))[0]) == ["Hi"]
    assert texts(convert(*typed("Hi"), user(text))[0]) == ["Hi"]
    for lines in (typed(text), [user(text), confirmed], [user(text, labels=["user.text"])]):
        assert turns(convert(*lines)[0]) == [("user", text)]


def test_a_prompt_may_open_with_a_tag_in_a_file_without_events():
    prompts = ["<skill> means what?", "<b>bold</b>"]
    assert turns(convert(*map(user, prompts))[0]) == [("user", text) for text in prompts]


def test_labels_decide_and_instructions_are_hidden():
    developer = item("message", role="developer", content="Rule")
    conversation, notices = convert(developer, user("Rule", "Hi", labels=["new.kind", "user.text"]))
    assert (texts(conversation), notices["hiddenEntries"]) == (["Hi"], 2)


def test_what_programs_say_as_the_user_is_a_system_message():
    notice = user("<subagent_notification>\nDone\n</subagent_notification>")
    sealed = {"type": "encrypted_content", "encrypted_content": "blob"}
    relayed = item("agent_message", content=parts("Task", sealed))
    conversation, _ = convert(*typed("Hi"), notice, user("<new>x</new>"), relayed)
    assert turns(conversation)[1:] == [("system", t) for t in ("Done", "<new>x</new>", "Task")]


def test_wrappers_come_off_what_was_typed():
    image = {"type": "input_image", "image_url": PNG_URI}
    shell = "<command>\nls\n</command>\n<result>\na.txt\n</result>"
    conversation, _ = convert(
        user(f"<user_shell_command>\n{shell}\n</user_shell_command>"),
        user('<image name=[Image #1] path="/a.png">', image, "</image>", "What?"),
        user("# Context from my IDE setup:\n## Open tabs:\n- a\n\n## My request:\nFix"),
        user("# Selected text\nabc\n## My request for Codex:\nExplain"),
        user("# Plan\n## My request:\nMine"),
    )
    assert turns(conversation) == [
        ("user", "!ls"),
        ("system", "a.txt"),
        ("user", f"What?\n\n{PNG_URI}"),
        ("user", "Fix"),
        ("system", "# Selected text\nabc"),
        ("user", "Explain"),
        ("user", "# Plan\n## My request:\nMine"),
    ]
    assert conversation["title"] == "What?"


def test_a_reply_joins_its_reasoning_text_and_calls():
    conversation, _ = convert(
        settings("gpt-y"),
        item("reasoning", summary=parts("Hm"), content=parts("Raw"), encrypted_content="blob"),
        reply("Looking"),
        call(namespace="files"),
        call("c2", "{broken"),
        item("custom_tool_call", call_id="c3", name="patch", input="+a"),
        item("web_search_call", action={"query": "eggs"}),
        item("local_shell_call", call_id="c4", action={"command": ["ls"]}),
        item("image_generation_call", id="g", revised_prompt="Egg", result=PNG_BASE64),
        result(parts("a", "b")),
        item("tool_search_output", call_id="c2", tools=[]),
    )
    first, second, third = conversation["messages"]
    assert (first["thinking"], first["content"]) == ("Hm\n\nRaw", f"Looking\n\n{PNG_URI}")
    assert [(c["name"], c["arguments"]) for c in first["toolCalls"]] == [
        ("shell", {"cmd": "ls"}),
        ("shell", "{broken"),
        ("patch", "+a"),
        ("web_search", {"query": "eggs"}),
        ("local_shell", {"command": ["ls"]}),
        ("image_generation", {"prompt": "Egg"}),
    ]
    assert (first["toolCalls"][0]["namespace"], conversation["model"]) == ("files", "gpt-y")
    assert (second["content"], second["toolCallId"], second["toolName"]) == ("a\nb", "c1", "shell")
    assert third["content"] == "[]"
    assert "blob" not in json.dumps(conversation)


@pytest.mark.parametrize(
    ("output", "is_error"),
    [
        ("Exit code: 1\nOutput:\n", True),
        ("Wall time: 1\nProcess exited with code 2\nOutput:\n", True),
        ("Exit code: 0\nOutput:\nExit code: 1", None),
        ('{"output": "", "metadata": {"exit_code": 1}}', True),
        ({"output": "", "metadata": {"exit_code": 0}}, None),
    ],
)
def test_an_exit_code_marks_a_result_as_an_error(output, is_error):
    assert convert(call(), result(output))[0]["messages"][1].get("isError") == is_error


def test_a_failed_turn_shows_its_error_once():
    failure = [event("error", message="No"), event("task_complete", error={"message": "No"})]
    _, error = convert(*typed("Hi"), *failure)[0]["messages"]
    assert (error["role"], error["errorMessage"], error["isError"]) == ("system", "No", True)


def test_repeated_counts_and_those_of_a_compaction_are_not_counted():
    first = [*typed("A"), settings(), event("token_count", info=None), call(), count(10, 10)]
    second = [result(), settings(), count(10, 10), reply("B"), count(20, 30)]
    compaction = [settings(), count(5, 35), count(0, 36), line("compacted", {"message": "S"})]
    third = [*typed("C"), settings(), reply("D"), count(20, 55)]
    assert inputs(convert(*first, *second, *compaction, *third)[0]) == [10, 20, 20]


def test_early_versions_count_before_the_items_and_restart_the_total():
    first = [*typed("A"), settings(), count(10, 10), call(), result(), call("c2"), result(id_="c2")]
    second = [settings(), count(10, 10), count(20, 30), reply("B")]
    resumed = [*typed("C"), settings(), count(7, 7), reply("D")]
    assert inputs(convert(*first, *second, *resumed)[0]) == [10, None, 20, 7]


def test_a_record_wins_over_counts_and_cached_tokens_are_apart():
    (message,) = convert(reply("A"), record(10, cached=4), count(10, 10))[0]["messages"]
    assert message["tokens"] == {"input": 6, "output": 1, "cacheRead": 4}
    assert message["usage"] == usage(10, 4)


@pytest.mark.parametrize("mark", [{}, {"metadata": {"compaction_output": True}}])
def test_a_compaction_keeps_the_history_and_drops_the_summary(mark):
    compacted = line("compacted", {"message": "So: Summary", "replacement_history": ["A"]})
    lines = [*typed("A"), reply("B"), record(1), reply("Summary") | mark, record(9), compacted]
    conversation, _ = convert(*lines)
    assert (texts(conversation), inputs(conversation)) == (["A", "B"], [1])


@pytest.mark.parametrize(("cancelled", "kept"), [(0, "ABCDE"), (1, "ABE"), (9, "E")])
def test_a_rollback_cancels_typed_turns(cancelled, kept):
    lines = [*typed("A"), reply("B"), *typed("C"), user("<skill>x</skill>"), reply("D")]
    rollback = event("thread_rolled_back", num_turns=cancelled)
    conversation, notices = convert(*lines, rollback, *typed("E"))
    assert (texts(conversation), notices.get("skippedBranches", 0)) == (list(kept), 5 - len(kept))


def test_what_is_damaged_or_unknown_is_counted():
    unknown = [line("novel", {"text": "X"}), item("novel", text="Y"), event("novel", text="Z")]
    unknown.append(user({"type": "input_audio"}))
    damaged = [line("response_item", 5), item("message", role="user", content=5), '{"times']
    conversation, notices = convert(*unknown, reply("A") | {"timestamp": "soon"}, *damaged)
    assert conversation["messages"][0]["nonTextContent"] == [{"type": "input_audio"}]
    losses = {"unknownLines": 3, "malformedLines": 2, "unknownContent": 1, "unreadableTimes": 1}
    assert losses.items() <= notices.items()


def test_the_working_folder_and_branch_are_kept_only_if_asked():
    git = {"branch": "SECRET-b", "repository_url": "SECRET-url"}
    path = rollout([header(cwd="SECRET-c", git=git, base_instructions="SECRET"), user("Hi")])
    assert "SECRET" not in json.dumps(read(path)[0])
    (kept,), _ = read(path, keep_private=True)
    assert (kept.pop("cwd"), kept.pop("gitBranch")) == ("SECRET-c", "SECRET-b")
    assert "SECRET" not in json.dumps(kept)


def test_the_message_hook_can_be_replaced():
    converter = curtmap.get_converter("codex-to-curt")
    default = converter.get_structure_hook(Message)

    def shout(imported, type_):
        message = default(imported, type_)
        message.content = message.content.upper()
        return message

    converter.register_structure_hook(Message, shout)
    options = curtmap.Options(converters={"codex-to-curt": converter}.__getitem__)
    (envelope,) = curtmap.read(rollout([header(), user("hi")]), options=options)
    assert texts(json_of(envelope)["conversation"]) == ["HI"]
