import os
import re
import tempfile
import webbrowser
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote

import pytest

import curtmap
from tests.formats.html import samples
from tests.formats.html.hostile import hostile
from tests.support import EXAMPLES, PNG_BASE64, PNG_URI, contents, curt, message, save


class Elements(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.found = []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.found.append((tag, dict(attrs)))

    def values(self, attribute, tag=None):
        return [a[attribute] for t, a in self.found if attribute in a and tag in (None, t)]


@pytest.fixture
def page(cli):
    return lambda value: cli("html", save("a.curt", value)).stdout


def test_hostile_text_stays_text(page):
    text = page(hostile("https://example.com"))
    elements = Elements(text)
    assert [tag for tag, _ in elements.found if tag in ("script", "iframe")] == ["script"]
    assert "RAN" not in text.rpartition("<script>")[2]
    assert not any(name.startswith("on") for _, attributes in elements.found for name in attributes)
    assert all(href.startswith("https://example.com") for href in elements.values("href", "a"))
    assert elements.values("src") == []
    assert elements.values("http-equiv") == ["Content-Security-Policy", "x-dns-prefetch-control"]
    assert "{{ 7 * 7 }}" in text


@pytest.mark.parametrize(
    "turn",
    [
        message(f"Look:\n\n{PNG_URI}"),
        message(f"![an egg]({PNG_URI})"),
        message(PNG_BASE64, kind="image"),
        message(images=[PNG_URI]),
        message(PNG_URI, "tool"),
    ],
)
def test_an_image_is_inline_once_in_every_spelling(page, turn):
    text = page(curt(turn))
    assert (Elements(text).values("src"), text.count(PNG_BASE64)) == ([PNG_URI], 1)


def test_each_result_is_folded_with_its_call_even_if_ids_repeat(page):
    def call(name):
        return message("", "assistant", tool_calls=[{"id": "1", "name": name}])

    def result(text, id_="1"):
        return message(text, "tool", tool_call_id=id_, tool_error=text == "R2")

    text = page(
        curt(call("C1"), result("R1"), call("C2"), "typed", result("R2"), result("R3", "9"))
    )
    found = re.findall(r"<article|<b>C\d|R\d(?=</pre>)|failed<", text)
    assert " ".join(found) == "<article <b>C1 R1 <article <b>C2 failed< R2 <article <article R3"


def test_the_example_shows_its_markdown_reasoning_tokens_and_cost(cli):
    text = cli("html", EXAMPLES / "eggs.curt").stdout
    assert "<strong>seven minutes</strong>" in text
    assert "<summary>Reasoning</summary>" in text
    assert "4 messages · acme-small · 125 tokens · cost 0.00009" in text


def test_speakers_are_told_apart_and_named_if_known(page):
    text = page(curt(message(party=0), message(party=1), vconParties=[{"name": "Ann"}]))
    assert re.findall("<bdi>(.*?)</bdi>", text) == ["Ann", "User (party 1)"]


def test_a_folder_gets_an_index_of_all_its_pages_and_a_page_is_written_afresh(here):
    save("out/index.html", "somebody's own")
    curtmap.convert(save("a.curt", curt("a", "b", id="_#%?")), "html", "out")
    for _ in range(2):
        inputs = [save("a.curt", curt("rewound", id="_#%?")), save("b.curt", curt(id="b"))]
        report = curtmap.convert(inputs, "html", "out")
    files = contents("out")
    links = Elements(files.pop("index-2.html").decode()).values("href", "a")
    assert (files.pop("index.html"), report.unchanged) == (b"somebody's own", 2)
    assert sorted(unquote(link) for link in links) == [f"./{name}" for name in files]
    assert len(files) == 2


@pytest.mark.parametrize(("source", "name"), [("eggs.curt", "eggs.html"), ("", "index.html")])
def test_view_prints_and_opens_the_page_or_the_index(cli, here, monkeypatch, source, name):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    monkeypatch.setattr(tempfile, "tempdir", str(here))
    path = Path(cli("view", EXAMPLES / source).stdout.strip())
    assert (path.name.endswith(name), path.is_file(), opened) == (True, True, [path.as_uri()])


def test_view_of_bad_input_leaves_nothing(cli, here, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(here))
    assert (cli("view", "gone").exit_code, os.listdir()) == (1, [])


@pytest.mark.parametrize(
    "text",
    [
        "| a | b |\n|---|---|\n| `ls | wc` | MARK |",
        "> " * 150 + "MARK",
        "".join("  " * depth + "- a\n" for depth in range(60)) + "\nMARK",
        "```python MARK\ncode\n```",
        "![a](data:image/svg+xml,MARK)",
    ],
    ids=range(5),
)
def test_no_rule_of_markdown_hides_text(cli, text):
    assert "MARK" in cli("html", save("a.curt", curt(text))).stdout


@pytest.mark.parametrize("name", ["aligned", "gathered"])
def test_each_row_of_a_formula_is_a_row(page, name):
    text = page(curt(message(rf"$$\begin{{{name}}}a&=b\\[4pt]c&=d\end{{{name}}}$$", "assistant")))
    mathml = text.partition("<math")[2].partition("</math>")[0]
    assert (mathml.count("<mtr>"), "&amp;" in mathml, "4pt" in mathml) == (2, False, False)


@pytest.mark.parametrize("latex", [r"a \\ b", r"\begin{eqnarray}a&=&b\end{eqnarray}"])
def test_a_formula_that_would_lose_its_layout_stays_latex(page, latex):
    text = page(curt(message(f"$${latex}$$", "assistant")))
    assert f'<code class="latex block">$${latex.replace("&", "&amp;")}$$</code>' in text


def test_colour_codes_hide_no_failure_and_show_in_no_argument(page):
    call = {"id": "1", "name": "bash", "arguments": {"command": "\x1b[31mls"}}
    result = message("\x1b[31mExit code 1\x1b[0m", "tool", toolCallId="1")
    text = page(curt(message("", "assistant", toolCalls=[call]), result))
    assert ("1 failed call" in text, "\x1b" in text) == (True, False)


@pytest.mark.parametrize("role", ["user", "assistant"])
def test_an_address_within_chinese_text_is_a_link_of_its_own(page, role):
    text = page(curt(message("请看https://example.com/a。然后继续", role)))
    assert Elements(text).values("href", "a") == ["https://example.com/a"]


def test_a_wrapped_call_links_to_its_subagent(here):
    call = {"name": "tool_call", "arguments": {"id": "sessions_spawn", "args": {"task": "Count"}}}
    save("in/a", curt(message("", "assistant", toolCalls=[call]), id="a"))
    save("in/b", curt("Count", id="b", title="Count", openclawSubagent={"spawnedBy": "a"}))
    leader, follower = (item.output for item in curtmap.convert("in", "html", "out").items)
    (address,) = re.findall('href="./([^"]+)">Open the subagent', leader.read_text("utf-8"))
    assert unquote(address) == follower.name


def test_a_source_and_its_archived_copy_share_a_page(here):
    source = save("call.vcon", samples.CALL)
    curtmap.convert(source, "curt", "archive")
    for _ in range(2):
        curtmap.convert([source, "archive"], "html", "out")
        (only,) = here.glob("out/*")
        assert "--transcripts" in only.read_text("utf-8")
