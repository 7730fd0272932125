"""Who began each turn of a Codex thread, how its text is shown, and what it cost."""

import json

import pytest

from tests.formats.codex.lines import (
    A,
    B,
    call,
    continuing,
    count,
    event,
    header,
    item,
    line,
    numbered,
    record,
    reply,
    result,
    rollout,
    settings,
    typed,
    usage,
    user,
)
from tests.support import read, texts, turns

pytestmark = pytest.mark.usefixtures("here")
MAIL = {"author": "/root/a", "recipient": "/root", "content": "Counted", "trigger_turn": True}
HEARTBEAT = "<heartbeat>\n <automation_id>k</automation_id>\n <instructions>Look</instructions>\n"
HEARTBEAT += "</heartbeat>"
ROLLBACK = event("thread_rolled_back", num_turns=1)
COMPACTED = line("compacted", {"message": "S", "compaction_response_id": "k"})


def convert(*lines, **options):
    return read(rollout([header(), *lines]), **options)[0][0]


def goal(body):
    text = f'<codex_internal_context source="user_goal">\n{body}\n</codex_internal_context>'
    return user(text, labels=["user.goal"])


def other(conversation):
    return [(u["reason"], u["tokens"]["input"]) for u in conversation.get("otherUsage", [])]


def response(id_, input_):
    return line("token_usage_record", {"response_id": id_, "usage": usage(input_)})


@pytest.mark.parametrize(
    ("opening", "is_turn"),
    [
        (item("agent_message", content="Counted"), True),
        (line("inter_agent_communication", MAIL), True),
        (reply(json.dumps(MAIL)), True),
        (user("<user_action>review</user_action>"), True),
        (user("<new>x</new>"), True),
        (user(HEARTBEAT), True),
        (user("<subagent_notification>x</subagent_notification>"), False),
        (user('<hook_prompt hook_run_id="1">x</hook_prompt>'), False),
        (user("<user_shell_command><command>ls</command></user_shell_command>"), False),
        (user("<external_a>x</external_a>"), False),
        (user("x", labels=["new.kind"]), False),
        (goal('User set the goal: "x"'), False),
    ],
)
def test_a_rollback_counts_turns_as_codex_does(opening, is_turn):
    conversation = convert(*typed("A"), *typed("B"), opening, reply("C"), ROLLBACK)
    assert texts(conversation) == (["A", "B"] if is_turn else ["A"])


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        (typed(HEARTBEAT), "automation_id: k\nLook"),
        ([user(HEARTBEAT, labels=["user.text"])], "automation_id: k\nLook"),
        (typed("<timer_fired><prompt>Run</prompt></timer_fired>"), "Run"),
        (typed("<codex_delegation><input>Run</input></codex_delegation>"), "Run"),
        (typed("Automation: A\nAutomation ID: a\nRun"), "Automation: A\nAutomation ID: a\nRun"),
        ([user('<hook_prompt hook_run_id="1">Retry</hook_prompt>')], "Retry"),
        ([goal("User cleared the goal.")], "User cleared the goal."),
        ([reply(json.dumps(MAIL))], "Counted"),
        ([line("inter_agent_communication", MAIL)], "Counted"),
    ],
)
def test_what_a_machine_sent_is_neither_a_prompt_nor_the_title(lines, text):
    conversation = convert(*lines, *typed("Hi"))
    assert (turns(conversation)[0], conversation["title"]) == (("system", text), "Hi")


def test_a_goal_and_an_answer_are_the_users_and_their_own_tags_stay():
    tag, own = "send_user_message_question_reply", "<heartbeat><rate>5</rate></heartbeat>"
    answer = f'<{tag}>[{{"question": "Ship?", "answer": "Yes"}}]</{tag}>'
    conversation = convert(goal('User set the goal: "Sort \\"a\\""'), *typed(answer), *typed(own))
    assert turns(conversation) == [("user", t) for t in ('Sort "a"', "> Ship?\n\nYes", own)]


@pytest.mark.parametrize(
    ("task", "shown"), [("review", [("system", "Judge")]), ({"other": "guardian"}, [])]
)
def test_codex_writes_the_prompts_of_its_own_subagents(task, shown):
    path = rollout([header(source={"subagent": task}), *typed("Judge"), reply("Fine")])
    (conversation,), _ = read(path, keep_all=True)
    assert turns(conversation) == [*shown, ("assistant", "Fine")]
    assert conversation["title"] in ("review", "guardian")
    assert "Judge" in json.dumps(conversation)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ('See :codex-file-citation{path="a.csv" purpose="output"}.', "See a.csv."),
        ('::code-comment{title="T" body="Use `a` \\"}\\"" start=3}', 'T - Use `a` "}" (start: 3)'),
        (':codex-followup[Chart]{prompt="Add one"} :codex-followup[B]', "Chart - Add one B"),
        ('Done\n::git-push{cwd="/a" branch="b"}', "Done\ngit push (branch: b)"),
        (':::writing{id="1" title="T"}\nHi\n:::', "T\nHi"),
        ("So:\n<proposed_plan>\n```\nx\n```\n</proposed_plan>\nOK?", "So:\n```\nx\n```\nOK?"),
        ("A\n\n<oai-mem-citation>\n<rollout_ids></rollout_ids>\n</oai-mem-citation>", "A"),
        ("A \ue200cite\ue202turn0search0\ue201【F:a.py†L1】", "A (a.py, L1)"),
        ("<heartbeat><decision>NO</decision>\n<message>M</message></heartbeat>", "decision: NO\nM"),
    ],
)
def test_a_reply_shows_the_words_of_its_markup_and_the_original_is_set_aside(text, shown):
    conversation = convert(reply(text), keep_all=True)
    assert texts(conversation) == [shown]
    assert json.dumps(text) in json.dumps(conversation["setAside"])


@pytest.mark.parametrize(
    "text",
    [
        '```\n::git-push{cwd="a"}\n<proposed_plan>\nx\n</proposed_plan>\n```',
        "Write `:codex-followup[A]` or std::vector{a=1}, a[::step]\n:::",
        "<proposed_plan> opens a plan",
        '::code-comment{title="cut off',
        "<oai-mem-citation> is a tag, closed by </oai-mem-citation>",
    ],
)
def test_what_only_looks_like_markup_stays(text):
    assert texts(convert(reply(text))) == [text]


def test_a_failed_command_marks_the_call_or_script_that_ran_it():
    def failed(id_, command, **more):
        done = {"type": "CommandExecution", "id": id_, "command": ["sh", command], "exit_code": 1}
        return event("item_completed", item=done | more)

    scripts = [item("custom_tool_call", call_id=c, name="exec", input=f'run("{c}")') for c in "ab"]
    failures = [failed("exec-1", "b"), failed("own", "a", source="user_shell")]
    results = [result(id_="a"), result(id_="b"), result(), failed("c1", "ls")]
    _, *found = convert(*scripts, call(), *failures, *results)["messages"]
    assert [m.get("isError") for m in found] == [None, True, True]


@pytest.mark.parametrize(
    "link",
    [
        result(json.dumps({"agent_id": B}), "two"),
        event("collab_agent_spawn_end", call_id="two", new_thread_id=B),
        event("item_completed", item={"id": "two", "agent_thread_id": B}),
        item("function_call", call_id="two", name="spawn_agent", arguments='{"task_name": "t"}'),
    ],
)
def test_a_subagent_names_the_call_that_spawned_it(link):
    spawns = [item("function_call", call_id=c, name="spawn_agent") for c in ("one", "two")]
    rollout([header(), *spawns, link, result(B, "wait")])
    source = {"subagent": {"thread_spawn": {"parent_thread_id": A, "agent_path": "/root/t"}}}
    path = rollout([header(B, source=source), reply("Mine")], B)
    assert read(path)[0][0]["leaderToolCallId"] == read("home")[0][1]["leaderToolCallId"] == "two"


def test_a_subagent_is_read_though_its_leaders_call_is_damaged():
    with rollout([header()]).open("a") as leader:
        leader.write('{"type": "response_item", "payload": {"name": "spawn_agent", "call\n')
    source = {"subagent": {"thread_spawn": {"parent_thread_id": A}}}
    (subagent,), _ = read(rollout([header(B, source=source), reply("Mine")], B))
    assert subagent["messages"][0]["content"] == "Mine"


def test_counts_may_be_text_or_have_a_fraction():
    def written(value):
        counts = {"input_tokens": value}
        return event("token_count", info={"last_token_usage": counts, "total_token_usage": counts})

    conversation = convert(reply("A"), written("1137"), reply("B"), written(1137.0))
    assert [m.get("tokens") for m in conversation["messages"]] == [{"input": 1137}, None]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ([response("k", 9), response("k", 9), COMPACTED], [("compaction", 9)]),
        ([COMPACTED, response("k", 9)], [("compaction", 9)]),
        ([record(9), COMPACTED], [("compaction", 9)]),
        ([count(9, 10), count(0, 10), COMPACTED], [("compaction", 9)]),
        ([count(9, 10), response("k", 9), COMPACTED], [("compaction", 9)]),
        ([reply("S"), count(9, 10), COMPACTED], [("compaction", 9)]),
        ([*typed("C"), count(9, 10), event("turn_aborted")], [("side", 9)]),
        ([response("x", 9)], [("side", 9)]),
        ([record(1)], []),
    ],
)
def test_a_request_without_a_turn_is_counted_once(lines, expected):
    assert other(convert(*typed("A"), reply("B"), count(1, 1), *lines)) == expected


def test_a_cancelled_reply_is_counted_under_its_id_and_not_again_in_a_fork():
    lines = numbered([header(), settings(), user("0"), user("A"), reply("B"), record(5), ROLLBACK])
    id_ = read(rollout(lines[:-1]))[0][0]["messages"][2]["id"]
    rollout(continuing(A, 3, [user("C")]), f"{A}_{B}")
    (rewound,), _ = read("home")
    rollout(lines, folder="second")
    rollout(continuing(A, 7, [user("C")], B, forked_from_id=A), B, "second")
    (rolled_back, fork), _ = read("second")
    assert (other(rewound), other(fork)) == ([("branch", 5)], [])
    assert rewound["otherUsage"] == rolled_back["otherUsage"]
    assert (rewound["otherUsage"][0]["id"], rewound["otherUsage"][0]["model"]) == (id_, "gpt-x")
