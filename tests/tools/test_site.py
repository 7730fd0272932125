from tests.support import ROOT, save
from tools.site.__main__ import MANUAL, write_sources
from tools.site.links import broken_links


def test_every_page_of_the_manual_is_in_the_navigation():
    listed = {name for names in MANUAL.values() for name in names}
    assert {path.stem for path in (ROOT / "docs").glob("*.md")} == listed | {"fields"}


def test_the_generated_pages_hold_fields_fates_and_schema_files(here):
    write_sources(here / "docs")
    fates = (here / "docs/fidelity/vcon.md").read_text("utf-8")
    assert "| `dialog[].originator` | mapped | `messages[].party` |" in fates
    assert "| `createdAt` | number | required | `created_at` |" in (
        here / "docs/schemas/curt.md"
    ).read_text("utf-8")
    assert "def parse_curt(data: str | bytes) -> Envelope" in (here / "docs/api.md").read_text(
        "utf-8"
    )
    assert (here / "docs/schemas/vcon/0.5.0/vcon.schema.json").is_file()


def test_missing_files_missing_anchors_and_remote_loads_are_broken_links(here):
    save("b.html", '<h1 id="there">')
    good = '<a href="b.html#there"><a href="https://example.com">'
    save("a.html", f'{good}<a href="c.html"><a href="b.html#gone"><img src="//example.com/x">')
    assert broken_links(here) == [
        "a.html: c.html",
        "a.html: b.html#gone",
        "a.html: //example.com/x",
    ]
