"""The pages as a reader meets them. Run by `nox -s browser`."""

import pytest

import curtmap
from curtmap.formats.html import writer
from tests.formats.html import samples
from tests.support import curt, message, save

pytestmark = pytest.mark.browser


@pytest.fixture
def show(here, tab):
    def open_page(title, *values, **options):
        values = values or (samples.CHAT, samples.AGENT, samples.SUBAGENT, samples.CALL)
        inputs = [save(f"in/{number}", value) for number, value in enumerate(values)]
        curtmap.convert(inputs, "html", "out", options=curtmap.Options(**options))
        tab.goto(next(here.glob(f"out/*{title}*")).as_uri())
        return tab

    return open_page


def test_a_prompt_is_shown_as_typed_with_its_code(show):
    page = show("roots")
    assert page.inner_text(".user .typed") == samples.PROMPT.partition("\n```")[0]
    assert page.inner_text(".user .code .keyword") == "import"


def test_maths_tables_and_links_keep_their_text(show):
    page = show("roots")
    reply = page.inner_text(".assistant .prose")
    assert (page.locator("math").count(), page.locator("mfrac msqrt").count()) == (2, 1)
    assert all(text in reply for text in ("$5 or $6", r"\(\unknown{a_1}\)"))
    assert page.locator("td").all_inner_texts() == ["ls | wc", "counts\nfiles"]
    assert page.get_attribute(".assistant a[href]", "href") == "https://example.com/__x__"
    assert (page.inner_text(".sandbox"), "sandbox:" in reply) == ("the sheet", False)
    assert page.inner_text(".missing").startswith("a.pdf")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_code_has_its_language_and_can_be_copied(show):
    page = show("roots")
    page.evaluate("navigator.clipboard.writeText = async (text) => { window.copied = text }; 0")
    assert page.inner_text(".assistant .code .label").startswith("python")
    page.click(".assistant .copy")
    assert page.evaluate("window.copied") == page.inner_text(".assistant .code pre")


def test_failed_calls_are_counted_and_visited_in_turn(show):
    page = show("mend")
    assert page.inner_text("#next-failure").startswith("2 failed calls")
    page.click("#next-failure")
    assert "Exit code 1\n1 failed" in page.inner_text(":target")
    assert page.inner_text(":target dd").endswith("cd shop\npytest")
    page.click("#next-failure")
    assert page.inner_text(":target ins").strip() == "+     return sum(prices)"
    assert page.inner_text(":target summary time") == "00:00:09 · 1.5 s"


def test_all_folds_open_and_close_and_calls_do_not_repeat_the_model(show):
    page = show("mend")
    assert page.inner_text("main").count("acme") == 1
    page.click("#expand")
    assert page.locator(".fold[open]").count() == 5
    page.click("#collapse")
    assert page.locator(".fold[open]").count() == 0


def test_a_subagent_and_its_call_link_to_each_other(show):
    page = show("mend")
    page.click("summary a")
    assert page.inner_text("h1") == "Search"
    page.click(".family a")
    assert page.inner_text("h1") == "Mend the cart"
    page.click("text=All conversations")
    assert page.inner_text("h1") == "Conversations"


@pytest.mark.parametrize(("words", "hit"), [("CREME brulee", "Crème"), ("WALRUS", "walrus")])
def test_the_index_finds_a_word_opens_the_page_there_and_remembers(show, words, hit):
    page = show("index")
    page.fill("#filter", words)
    assert page.locator("li:visible mark").all_inner_texts() == [hit]
    page.click("li:visible a")
    assert hit in page.inner_text(":target")
    assert page.is_visible(":target")
    page.go_back()
    assert (page.input_value("#filter"), page.locator("li:visible").count()) == (words, 1)


@pytest.mark.parametrize(
    ("most", "said", "found"), [(2000, "only in one place", 1), (5, "not searched", 0)]
)
def test_the_index_says_what_it_does_not_search(show, monkeypatch, most, said, found):
    monkeypatch.setattr(writer, "_MOST_TEXT", most)
    page = show("index", curt(*["again and again"] * 500, "needle"), curt("b", id="b"))
    page.fill("#filter", "needle")
    assert (said in page.inner_text("#limits"), page.locator("li:visible").count()) == (True, found)


def test_the_index_searches_two_thousand_conversations(show):
    page = show("index", *(curt(f"word{n}x", id=f"c_{n}") for n in range(2000)))
    page.fill("#filter", "word1234x")
    assert page.inner_text("#shown") == "1"


def test_a_call_without_text_says_which_flag_brings_it(show):
    assert "--transcripts" in show("call").inner_text(".left-out")


def test_speakers_differ_in_colour_and_times_have_seconds(show):
    page = show("call", transcripts=True)
    colours = page.locator("article").evaluate_all(
        "all => all.map(a => getComputedStyle(a).backgroundColor)"
    )
    assert colours[0] == colours[2] != colours[1]
    assert page.locator("article time").nth(1).inner_text().endswith("10:00:11")
    assert "*cake*" in page.inner_text("main")


def test_an_image_has_a_light_background_in_the_dark(show):
    page = show("mend")
    page.emulate_media(color_scheme="dark")
    assert (
        page.eval_on_selector("img", "i => getComputedStyle(i).backgroundColor")
        == "rgb(255, 255, 255)"
    )


def test_the_index_finds_rare_spellings_and_tool_names_but_not_its_own_words(show):
    text = "你好\uff0c世界 Wait… Acme™ ｶﾞｷﾞ ᲛᲐ \U00010400 of\ufb01ce Œuvre \u1112\u1161\u11ab"
    call = message("", "assistant", toolCalls=[{"name": "zebra"}], tokens={"total": 5}, cost=1)
    page = show("index", curt(text, call, id="a"), curt("other", id="b"))

    def count(words):
        page.fill("#filter", words)
        return page.inner_text("#shown")

    wanted = [*text.split(), "wait...", "მა", "\U00010428", "office", "oeuvre", "한", "zebra"]
    assert [word for word in wanted if count(word) != "1"] == []
    assert {count(word) for word in ("message", "tokens", "cost", "[-\\^")} == {"0"}


def test_a_boxed_or_cancelled_term_is_drawn_so(show):
    page = show("eggs", curt(message(r"\(\boxed{x} \cancel{y}\)", "assistant")))
    boxed, cancelled = page.locator("menclose").all()
    assert boxed.evaluate("term => getComputedStyle(term).borderTopWidth") == "1px"
    assert "gradient" in cancelled.evaluate("term => getComputedStyle(term).backgroundImage")
