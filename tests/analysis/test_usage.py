"""Every request counts once, at its list price."""

from array import array
from itertools import permutations

import pytest
from genai_prices import Usage, calc_price
from hypothesis import given
from hypothesis import strategies as st

import curtmap
from curtmap.analysis import usage
from curtmap.analysis.prices import Request, estimated_cost
from tests.formats.codex import lines as codex
from tests.support import TIME, curt, message, save

REPLY = "0a1b2c3d-0000-4000-8000-000000000001"


def reply(output, id_=REPLY, **members):
    return message("a", "assistant", id=id_, model="m", tokens={"output": output}, **members)


def request(output, id_=REPLY):
    return {"id": id_, "timestamp": TIME, "model": "m", "tokens": {"output": output}, "cost": 1}


def totals(*conversations):
    """The tokens and other tokens, which must not depend on the order of the inputs."""
    paths = [save(f"{n}.curt", each) for n, each in enumerate(conversations)]
    found = (curtmap.stats(order).total for order in permutations(paths))
    (result,) = {(total.tokens, total.other_tokens) for total in found}
    return result


def test_other_usage_is_in_every_total(cli):
    assert totals(curt(reply(5), otherUsage=[request(70, "c")])) == (75, 70)
    assert '"tokens": 75' in cli("list", "0.curt", "--json").stdout
    assert '"otherTokens": 70' in cli("stats", "0.curt", "--json").stdout


@pytest.mark.parametrize(("as_turn", "as_other"), [(REPLY, REPLY), ("r", "r"), ("conv_1-2", "e2")])
def test_an_abandoned_reply_that_is_a_turn_somewhere_counts_once(here, as_turn, as_other):
    abandoned = [request(5, as_other)]
    assert totals(curt(reply(5, as_turn)), curt("b", otherUsage=abandoned)) == (5, 0)
    assert totals(curt(reply(5, as_turn), otherUsage=abandoned)) == (5, 0)
    assert totals(curt("a", otherUsage=abandoned), curt("b", otherUsage=abandoned)) == (5, 5)


def test_the_copy_with_the_most_tokens_counts_unless_the_original_is_there(here):
    assert totals(curt(reply(0), id="a"), curt(reply(9), id="b"), curt(reply(4), id="c")) == (9, 0)
    marked = {"copiedFrom": {"conversationId": "a", "messageId": REPLY}}
    copies = [curt(reply(n, f"c{n}", **marked), id=f"fork {n}") for n in (0, 7)]
    assert totals(*copies) == (7, 0)
    assert totals(*copies, curt(reply(3), id="a")) == (3, 0)


@pytest.mark.parametrize("count", [1137, 1137.0, "1137", "1137.0"])
def test_a_count_may_be_text_or_have_a_fraction(here, count):
    assert totals(curt(reply(count))) == (1137, 0)


@pytest.mark.parametrize("size", [1, 400])
@pytest.mark.parametrize(
    "model", ["claude-opus-4-5", "claude-sonnet-4-5", "gpt-5", "gemini-2.5-pro", "deepseek-chat"]
)
def test_an_estimate_is_that_of_the_price_library(model, size):
    usage = Usage(
        input_tokens=1500 * size,
        cache_read_tokens=300 * size,
        cache_write_tokens=200 * size,
        cache_write_1h_tokens=50 * size,
        output_tokens=70 * size,
        web_searches=2,
    )
    theirs = calc_price(usage, model, genai_request_timestamp=curtmap.to_datetime(TIME))
    ours = Request(*(count * size for count in (1000, 300, 200, 70, 50)), web_searches=2)
    assert estimated_cost(ours, model, None, TIME) == pytest.approx(float(theirs.total_price))


def test_a_web_search_is_priced(here):
    usage = {"input_tokens": 0, "server_tool_use": {"web_search_requests": 100}}
    path = save("a.curt", curt(message("a", "assistant", model="claude-opus-4-5", usage=usage)))
    assert curtmap.stats(path, estimate=True).total.estimated_cost == pytest.approx(1)


@pytest.mark.parametrize(
    ("model", "provider", "cost"),
    [("any/model:free", None, 0), ("gpt-oss:20b", None, None), ("gpt-5", "LM Studio", None)],
)
def test_a_free_or_local_model_is_not_charged(model, provider, cost):
    assert estimated_cost(Request(9, 9, 9, 9), model, provider, TIME) == cost


def test_a_sessions_totals_are_split_by_model_if_it_gives_the_shares(here):
    shares = {"models": {"a": {"input": 3}, "b": {"input": 5}}}
    path = save("a.curt", curt("q", model="a", tokens={"input": 8}, usage=shares))
    rows = curtmap.stats(path, by="model").rows
    assert {row.key: row.tokens for row in rows if row.key} == {"a": 3, "b": 5}


def test_a_thread_whose_turns_were_all_undone_keeps_what_they_cost(here):
    lines = [codex.header(), *codex.typed("a"), codex.reply("b"), codex.count(9, 9)]
    path = codex.rollout([*lines, codex.event("thread_rolled_back", num_turns=1)])
    assert curtmap.stats(path).total.other_tokens == 10


def test_list_and_stats_show_the_same_total_cost(here, cli):
    save("chats/a.curt", curt(reply(1, "r1", cost=0.00171), id="a"))
    second = reply(3, "r3", cost=0.00217) | {"model": "other"}
    save("chats/b.curt", curt(reply(2, "r2", cost=0.00257), second, id="b"))
    listed, summed = (cli(command, "chats").stdout.split()[-1] for command in ("list", "stats"))
    assert listed == summed == "0.0065"


KEYS = st.sampled_from([0, 1, 2**62, 2**63, 2**63 + 1, 2**64 - 1]) | st.integers(0, 2**64 - 1)


@given(st.lists(st.sets(KEYS, max_size=4), max_size=5), st.integers(1, 20))
def test_shared_messages_are_found_however_few_keys_are_held_at_once(listed, most):
    expected = {
        number
        for number, keys in enumerate(listed)
        if any(keys & other for other in listed[:number] + listed[number + 1 :])
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(usage, "_MOST_KEYS_HELD", most)
        assert usage.sharing([array("Q", sorted(keys)).tobytes() for keys in listed]) == expected
