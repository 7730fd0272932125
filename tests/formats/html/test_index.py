"""The index: its rows, its search, and the way to a page and back."""

import re

import pytest

import curtmap
from curtmap.formats.html import writer
from tests.formats.html import samples
from tests.support import TIME, contents, curt, message, save

browser = pytest.mark.browser
MONTH = 31 * 86_400_000
REQUEST = message("Yes", "assistant", id="r1", timestamp=TIME + 5, tokens={"total": 900})
OWN = message("No", "assistant", id="r2", timestamp=TIME + MONTH, tokens={"total": 50})
PARENT = curt("red fox", REQUEST, id="a", title="Parent", sourceFormat="codex", cwd="/w/shop")
FORK = curt("fox red", REQUEST, OWN, id="b", title="Fork", sourceFormat="hermes", cwd="/w/farm")
FORK["conversation"]["createdAt"] = TIME + MONTH


def write(*values, **options):
    inputs = [save(f"in/{number}", value) for number, value in enumerate(values)]
    return curtmap.convert(inputs, "html", "out", options=curtmap.Options(**options))


@pytest.fixture
def index(here, tab):
    def open_index(*values, **options):
        write(*values, **options)
        tab.goto((here / "out/index.html").as_uri())
        return tab

    return open_index


def titles(page):
    return page.locator("li:visible a").all_inner_texts()


@browser
def test_rows_are_narrowed_and_sorted_and_a_fork_counts_its_own_tokens(index):
    page = index(PARENT, FORK)
    assert titles(page) == ["Fork", "Parent"]
    assert re.search("hermes · farm .* 50 tokens of its own", page.inner_text("li"))
    for name in ("agent", "project", "month"):
        page.select_option(f"[name={name}]", page.get_attribute("li", f"data-{name}"))
        assert titles(page) == ["Fork"]
        page.select_option(f"[name={name}]", "")
    for order, first in [("tokens", "Parent"), ("messages", "Fork"), ("oldest", "Parent")]:
        page.select_option("#sort", order)
        assert titles(page)[0] == first


@browser
def test_phrases_and_speakers_are_found_and_untitled_rows_differ(index):
    untitled = curt("Where is my parcel?", id="u", title="")
    page = index(PARENT, FORK, samples.CALL, untitled, transcripts=True, keep_private=True)
    assert "Where is my parcel?" in page.inner_text("li:has-text('Untitled')")
    for words, found in [('"RED fox"', ["Parent"]), ('"fox red', ["Fork"]), ("Ann", ["A call"])]:
        page.fill("#filter", words)
        assert titles(page) == found


@browser
@pytest.mark.parametrize("is_output", [False, True])
def test_a_hit_opens_at_the_word_and_the_way_back_keeps_the_choices(index, is_output):
    text = "line\n\n" * 300 + "a Wälrus\nswims\n\n" + "line\n\n" * 300
    messages = samples.step("c", "Bash", {}, text) if is_output else [message(text)]
    page = index(curt(*messages, id="c", sourceFormat="codex"), PARENT, FORK)
    page.fill("#filter", '"walrus swims"')
    page.select_option("[name=agent]", "codex")
    page.click("li:visible a")
    page.wait_for_selector("mark.hit")
    from playwright.sync_api import expect

    expect(page.locator("mark.hit")).to_be_in_viewport()
    assert page.inner_text("mark.hit").split() == ["Wälrus", "swims"]
    page.click("text=All conversations")
    expect(page.locator("#shown")).to_have_text("1")
    assert page.input_value("[name=agent]") == "codex"


@browser
def test_tool_output_gives_way_before_any_prompt_or_reply(index, monkeypatch):
    monkeypatch.setattr(writer, "_MOST_TEXT", 3000)
    words = " ".join(f"w{n}x" for n in range(400))
    noisy = [curt(*samples.step("c", "Bash", {}, words.replace("w", "t")), id=n) for n in "ab"]
    page = index(curt(words, message("last reply", "assistant"), id="c"), *noisy)
    for query, count in [('"w398x w399x" "last reply"', 1), ("t399x", 0)]:
        page.fill("#filter", query)
        assert len(titles(page)) == count
    assert "tool use of 2 conversations is not searched" in page.inner_text("#limits")


def test_a_page_of_an_earlier_release_is_listed(here):
    page = write(PARENT).items[0].output
    save(page, re.sub('<meta name="curtmap-listing.*', "", page.read_text("utf-8")))
    write(FORK)
    assert re.search(rb'data-tokens="900"><a [^>]*>Parent', contents("out")["index.html"])


def test_shared_pages_have_their_own_index_until_they_are_forgotten(here, cli):
    secret = curt("It is swordfish", id="secret")
    assert not write(secret, PARENT).notices
    report = write(secret, redact_text=("swordfish",))
    assert [n.count for n in report.notices if n.code == "plainPagesBeside"] == [2]
    files, shared = contents("out"), report.items[0].output.name
    for name, data in files.items():
        is_shared = name in (shared, "index-redacted.html")
        links = re.findall(rb'<a href="\./([^"]*)', data)
        assert links
        assert {b"redacted" in link for link in links} == {is_shared}
        assert not (is_shared and (b"swordfish" in data or b"red fox" in data))
    cli("forget", "secret", "-o", "out", "--yes")
    assert "index-redacted.html" not in contents("out")


@pytest.mark.parametrize("omit", [(), ("reasoning",)])
def test_only_a_plain_page_names_the_project_of_a_withheld_folder(here, omit):
    line = {"type": "user", "uuid": "u", "parentUuid": None, "sessionId": "s", "cwd": "/w/bakery"}
    line |= {"timestamp": "2026-01-01T10:00:00Z", "message": {"role": "user", "content": "Hi"}}
    options = curtmap.Options(omit=omit)
    (item,) = curtmap.convert(save("s.jsonl", line), "html", "out", options=options).items
    page = item.output.read_bytes()
    assert (b"bakery" in page, b"/w/" in page) == (not omit, False)
