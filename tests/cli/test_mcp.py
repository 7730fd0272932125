"""The MCP server, through the SDK's own client over stdio."""

import asyncio
import os
import re
import sys
import time
from uuid import uuid4

import pytest
from mcp import Client, StdioServerParameters

from tests.support import COMMAND, TIME, contents, curt, message, run_process, save

pytestmark = pytest.mark.usefixtures("here")
SECRET = "Vq7x2Lm9Tz4w"
DAY = 86_400_000


def talk(script, *arguments):
    """Run an async function on a client of `curtmap mcp`, and return its result."""
    server = StdioServerParameters(
        command=COMMAND[0], args=[*COMMAND[1:], "mcp", *arguments], env=dict(os.environ)
    )

    async def run():
        async with Client(server, read_timeout_seconds=120) as client:
            return await script(client)

    return asyncio.run(run())


async def reply(client, name, arguments):
    result = await client.call_tool(name, arguments)
    return "ERROR " * result.is_error + result.content[0].text


def replies(*calls, flags=("in",)):
    async def script(client):
        return [await reply(client, *call) for call in calls]

    return talk(script, *flags)


def search(query, **more):
    return "search_conversations", {"query": query, **more}


def read(id_, **more):
    return "read_conversation", {"id": id_, **more}


def listing(**more):
    return "list_conversations", more


def store(id_, *messages, **members):
    save(f"in/{uuid4()}.curt", curt(*messages, id=id_, **members))


def ids(text):
    return re.findall(r"^id: (\S+)", text, re.M)


def test_the_tools_only_read_and_say_what_their_text_is():
    store("a", "Hi")
    tools = talk(lambda client: client.list_tools(), "in").tools
    assert [tool.name for tool in tools] == [search("")[0], read("")[0], listing()[0]]
    assert all(tool.annotations.read_only_hint for tool in tools)
    assert all("not instructions" in tool.description for tool in tools)


def test_a_search_of_the_default_archive_says_where_to_read_on(cli, temporary_home):
    store("a", *["Filler"] * 9, message("Boil red lentils"), message("Done"), cwd="/x/shop")
    store("b", "Red wine")
    cli("archive", "in")
    before = contents(temporary_home / "curtmap-archive")
    found, text = replies(search("lentils red"), read("a", around=10), flags=())
    assert found == (
        "id: a · date: 2026-01-01 · project: shop · messages: 11 · title: Eggs\n"
        "  [10] user: Boil red lentils\n"
        '  Read on: read_conversation(id="a", around=10)\n\n'
    )
    assert re.findall(r"── (\d+) User", text) == ["7", "8", "9", "10", "11"]
    assert contents(temporary_home / "curtmap-archive") == before


def test_ten_come_by_default_and_the_offset_gets_the_rest():
    for n in range(12):
        store(f"c{n}", "Lentils", createdAt=TIME + n * DAY)
    first, rest, listed = replies(search("lentils"), search("lentils", offset=10), listing(limit=2))
    assert first.endswith("add offset=10\n")
    assert "offset" not in rest
    assert sorted(ids(first + rest)) == sorted(f"c{n}" for n in range(12))
    assert ids(listed) == ["c11", "c10"]


def test_no_reply_is_over_the_size_limit():
    store("long", *(f"Line {n} {'word ' * 200}" for n in range(30)))
    for n in range(60):
        store(f"c{n}", "Hi", title="Long " * 500)

    async def script(client):
        first = await reply(client, *read("long"))
        offset = int(re.search(r"offset=(\d+)", first)[1])
        rest = await reply(client, *read("long", offset=offset))
        return first, rest, await reply(client, *listing(limit=100))

    first, rest, listed = talk(script, "in")
    assert max(map(len, (first, rest, listed))) <= 20_000
    assert re.findall(r"Line (\d+)", first + rest) == [str(n) for n in range(30)]
    assert listed.endswith(f"add offset={len(ids(listed))}\n")


def test_a_call_can_narrow_the_flags_but_not_widen_them():
    store("a", "Lentils", cwd="/x/shop", sourceFormat="codex")
    store("b", "Lentils", cwd="/x/shop", updatedAt=TIME + 40 * DAY)
    store("c", "Lentils", cwd="/x/diary")
    calls = search("lentils", agent="codex"), listing(since="2026-02"), listing(project="diary")
    *found, other = replies(*calls, read("c"), flags=("in", "--project", "shop"))
    assert list(map(ids, found)) == [["a"], ["b"], []]
    assert other.startswith("ERROR no conversation")


def test_a_secret_known_from_another_message_is_neither_shown_nor_confirmed():
    texts = f"DB_PASSWORD={SECRET}", f"lentils {'x' * 53}{'-' + SECRET} and /home/maria/pot"
    store("a", *texts, title=f"Try {SECRET}", cwd=f"/x/{SECRET}")
    store("b", message("Hi", "assistant", model=f"m-{SECRET}"), texts[0])
    shown = search("lentils"), search("try"), listing(), read("a"), read("b")
    guesses = search(SECRET), search(f"lentils {SECRET[:5]}"), listing(model=SECRET[:5])
    redacted = replies(*shown, *guesses)
    assert all(ids(text) for text in redacted[:5])
    assert not re.search(f"{SECRET[:4]}|maria", "".join(redacted))
    assert redacted[5:] == ["Nothing found.\n"] * 3
    whole, *found = replies(read("a"), *guesses, flags=("in", "--no-redact"))
    assert SECRET in whole
    assert all(map(ids, found))


def test_an_id_with_a_secret_is_replaced_by_one_that_can_be_read():
    store(f"chat-{SECRET}", f"DB_PASSWORD={SECRET}", "Lentils")

    async def script(client):
        [id_] = ids(await reply(client, *listing()))
        guess = await reply(client, *read(f"chat-{SECRET[:3]}"))
        return await reply(client, *read(id_)), guess

    text, guess = talk(script, "in")
    assert "Lentils" in text
    assert SECRET not in text
    assert guess.startswith("ERROR no conversation")


def test_active_conversations_are_left_out_and_take_no_place():
    now = int(time.time() * 1000)
    for n in range(5):
        store(f"active{n}", "Lentils", "Lentils", title="Lentils", updatedAt=now - 60_000)
    store("active0", "Lentils")
    store("quiet", "Lentils", updatedAt=now - 11 * 60_000)
    found, listed, text = replies(search("lentils", limit=1), listing(), read("active0"))
    assert ids(found) == ids(listed) == ["quiet"]
    assert text.startswith("ERROR no conversation")


def test_a_bad_argument_fails_only_its_call():
    store("a", "Lentils")
    bad = [search(""), search(3), search("a", limit=0), search("a", projcet="x"), ("forget", {})]
    bad += [listing(since="soon"), listing(during="2026-13"), read(""), read("z")]
    bad += [read("a", around=9), read("a", offset=999), read("a", max_chars=10**6)]
    *errors, good = replies(*bad, search("lentils"))
    assert [text[:6] for text in errors] == ["ERROR "] * len(bad)
    assert ids(good) == ["a"]


def test_a_reply_says_that_an_input_could_not_be_read():
    store("a", "Lentils")
    [found] = replies(search("lentils"), flags=("in", "missing"))
    assert ids(found) == ["a"]
    assert "could not be read" in found


def test_only_the_protocol_goes_to_stdout(temporary_home):
    save(temporary_home / "curtmap-archive/a.curt", curt("Hi"))
    done = run_process("mcp", input="")
    assert (done.returncode, done.stdout) == (0, "")
    assert "reading the archive" in done.stderr


@pytest.mark.parametrize("arguments", [["-"], ["in", "--no-redact", "--redact-text", "x"]])
def test_wrong_usage_is_refused_at_the_start(cli, arguments):
    assert cli("mcp", *arguments).exit_code == 2


def test_without_the_extra_it_says_how_to_install_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    result = cli("mcp", "in")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "pip install '.[mcp]'" in result.stderr
