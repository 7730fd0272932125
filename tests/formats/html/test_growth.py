"""Pages stay in proportion to their text, and their links do not count as a change."""

import curtmap
from curtmap.formats.html.prose import as_markdown
from tests.formats.html import samples
from tests.support import contents, save


def test_a_sparse_table_does_not_swell():
    text = "|" + "a|" * 300 + "\n|" + "-|" * 300 + "\n" + "x\n" * 300
    for prefix in ("", "# Heading\n", "> "):
        assert len(
            as_markdown(prefix + text.replace("\n", "\n> " if prefix == "> " else "\n"))
        ) < 5 * len(text)


def test_surplus_cells_join_the_last_one():
    assert "<td>b | c</td>" in as_markdown("| x | y |\n|---|---|\n| a | b | c |")


def test_a_page_gains_its_links_later_and_is_then_unchanged(here):
    (item,) = curtmap.convert(save("in/a", samples.AGENT), "html", "out").items
    assert b"index.html" not in item.output.read_bytes()
    curtmap.convert(save("in/b", samples.SUBAGENT), "html", "out")
    assert b"Open the subagent" in item.output.read_bytes()
    before = contents("out")
    assert (curtmap.convert("in", "html", "out").unchanged, contents("out")) == (2, before)
