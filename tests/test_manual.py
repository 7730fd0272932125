"""The manual's recipes and commands, run as a reader would run them."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.formats.vcon.pki import issue
from tests.support import EXAMPLES, ROOT, save

PAGES = {
    path.name: path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
}
RECIPES = [
    pytest.param(code, printed, id=title, marks=[pytest.mark.cluster] * ("distributed" in code))
    for title, code, printed in re.findall(
        r"^## ([^\n]*)\n.*?```python\n(.*?)```.*?```text\n(.*?)```",
        PAGES["recipes.md"] + PAGES["tables.md"],
        re.M | re.S,
    )
]
SESSIONS = [
    pytest.param(session, id=name)
    for name, text in PAGES.items()
    for session in re.findall(r"```console\n(.*?)```", text, re.S)
]


@pytest.fixture
def clone(here):
    shutil.copytree(EXAMPLES, "docs/examples")


def test_every_recipe_shows_what_it_prints():
    assert len(RECIPES) == (PAGES["recipes.md"] + PAGES["tables.md"]).count("```python") > 0


@pytest.mark.parametrize(("code", "printed"), RECIPES)
def test_a_recipe_prints_what_the_page_says(clone, code, printed):
    issue(Path(), "me")
    command = [sys.executable, "-Xutf8", save("recipe.py", code)]
    assert subprocess.check_output(command, encoding="utf-8") == printed


@pytest.mark.parametrize("session", SESSIONS)
def test_a_console_session_shows_what_the_command_prints(cli, clone, session):
    for step in re.split(r"^\$ curtmap ", session, flags=re.M)[1:]:
        arguments, _, shown = step.partition("\n")
        pattern = ".*".join(map(re.escape, shown.split("...\n")))
        pattern = pattern.replace("/", f"[/{re.escape(os.sep)}]")
        output = cli(*shlex.split(arguments)).output
        assert re.fullmatch(pattern, output, re.S), output
