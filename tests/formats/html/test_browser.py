"""Run by `nox -s browser`. The attempts point at a server of the test's own, on loopback."""

import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import curtmap
from tests.formats.html.hostile import hostile
from tests.support import EXAMPLES, save

pytestmark = pytest.mark.browser


@pytest.fixture
def server():
    """Its address, and the paths that it was asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as listening:
        threading.Thread(target=listening.serve_forever).start()
        yield f"http://127.0.0.1:{listening.server_port}", asked
        listening.shutdown()


@pytest.fixture
def pages(here, server):
    inputs = [save("a.curt", hostile(server[0])), EXAMPLES / "eggs.curt"]
    return [item.output.absolute() for item in curtmap.convert(inputs, "html", "out").items]


def visit(tab, path):
    """Open a page and all its folds. Return what it requested, and what the console said."""
    requests, said = [], []
    tab.on("request", lambda request: requests.append(request.url))
    tab.on("console", lambda line: said.append(line.text))
    tab.goto(path.as_uri())
    tab.locator("details").evaluate_all("folds => folds.forEach(fold => fold.open = true)")
    tab.wait_for_load_state("networkidle")
    return requests[1:], said


def test_a_hostile_page_runs_nothing_requests_nothing_and_fits_a_phone(tab, pages, server):
    assert (*visit(tab, pages[0]), server[1]) == ([], [], [])
    assert "<script>document.title='RAN'</script>" in tab.title()
    assert tab.inner_text("h1").startswith("\"'></title>")
    assert tab.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize("has_policy", [True, False])
def test_the_policy_alone_stops_markup_that_got_through(tab, pages, server, has_policy):
    address, asked = server
    markup = f"<script>document.title='RAN'</script><img src='{address}/img'></main>"
    text = pages[1].read_text("utf-8").replace("</main>", markup)
    visit(tab, save(pages[1], text if has_policy else re.sub("<meta http-equiv.*", "", text)))
    assert (tab.title(), asked) == (("Boiling eggs", []) if has_policy else ("RAN", ["/img"]))


def test_the_index_filters_and_links(tab, pages, server):
    assert visit(tab, pages[0].with_name("index.html")) == ([], [])
    assert tab.locator("li:visible").count() == 2
    tab.fill("#filter", "ACME eggs")
    assert (tab.locator("li:visible").count(), tab.inner_text("#shown")) == (1, "1")
    tab.click("li:visible a")
    assert (tab.inner_text("h1"), server[1]) == ("Boiling eggs", [])
