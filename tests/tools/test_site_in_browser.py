"""The built site, opened as files. Run by `nox -s browser`."""

import pytest

from tools.site.__main__ import build

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site") / "site"
    build(folder)
    return folder


def test_search_works_from_disk_and_asks_no_host(tab, site):
    requests = []
    tab.on("request", lambda request: requests.append(request.url))
    tab.set_viewport_size({"width": 1300, "height": 800})
    tab.goto((site / "index.html").as_uri())
    tab.click(".md-search__button")
    tab.locator("input[type=text]:visible, input[role=combobox]").first.fill("launchd")
    tab.locator("a[href*='archives.html']", has_text="launchd").first.wait_for(timeout=10_000)
    assert all(url.startswith(("file:", "data:")) for url in requests)


@pytest.mark.parametrize("page", ["schemas/vcon.html", "fidelity/vcon.html"])
def test_generated_tables_fit_a_phone(tab, site, page):
    tab.goto((site / page).as_uri())
    edges = tab.locator("td").evaluate_all("all => all.map(td => td.getBoundingClientRect().right)")
    assert 0 < max(edges) <= 360


def test_a_schema_downloads_and_the_manual_links_to_what_is_generated(tab, site):
    tab.goto((site / "index.html").as_uri())
    tab.click("article a[href*='fields.html']")
    tab.click("article a[href*='schemas/curt.html']")
    with tab.expect_download() as download:
        tab.click("a[download]")
    assert download.value.path().read_bytes() == next(site.rglob("curt.schema.json")).read_bytes()
