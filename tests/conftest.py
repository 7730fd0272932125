import os
import shutil
from contextlib import suppress

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from curtmap.cli.commands import curtmap
from curtmap.inputs.local import AGENTS, ARCHIVE_VARIABLE

pytest.register_assert_rewrite("tests.support")
settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("quick"), max_examples=5000)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def unmeasured_subprocesses(monkeypatch):
    """Coverage would slow them, and its data files do not survive their kills and limits."""
    monkeypatch.delenv("COV_CORE_DATAFILE", raising=False)
    monkeypatch.delenv("COV_CORE_SOURCE", raising=False)


@pytest.fixture(autouse=True)
def temporary_home(tmp_path_factory, monkeypatch):
    """No test may read the real home folder, or write to the real cache."""
    home = tmp_path_factory.mktemp("home")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    for name in ("XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(home / "cache"))
    monkeypatch.delenv("COLUMNS", raising=False)  # It would narrow the tables.
    for name in ("XDG_DATA_HOME", "OPENCODE_DB"):
        monkeypatch.delenv(name, raising=False)
    for agent in AGENTS:
        for name in filter(None, (agent.variable, agent.home_variable)):
            monkeypatch.delenv(name, raising=False)
    monkeypatch.delenv(ARCHIVE_VARIABLE, raising=False)
    monkeypatch.setenv("LOCALAPPDATA", str(home / "AppData/Local"))
    return home


@pytest.fixture(autouse=os.name == "nt")
def links_if_possible(monkeypatch):
    """Skip a test at its first link. Windows wants a privilege for one, and Wine makes none."""
    symlink = os.symlink

    def link(target, path, *others, **keywords):
        with suppress(OSError):
            symlink(target, path, *others, **keywords)
        # pytest links to each temporary folder, and must not skip every test by that.
        if not os.path.islink(path) and not os.fspath(path).endswith("current"):
            pytest.skip("needs links")

    monkeypatch.setattr(os, "symlink", link)


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def cli(here):
    """Run the command in this process, in the empty working folder."""

    def run(*arguments, stdin=None):
        arguments = [str(argument) for argument in arguments]
        return CliRunner().invoke(curtmap, arguments, input=stdin, catch_exceptions=False)

    return run


@pytest.fixture
def tab():
    """A page in Chromium, as narrow as a phone."""
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium")
    assert chromium, "install Chromium"
    # Chromium's sandbox does not run as root, and root is what many CI containers have.
    has_sandbox = os.name != "posix" or os.geteuid() != 0
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, chromium_sandbox=has_sandbox)
        yield browser.new_page(viewport={"width": 360, "height": 640})
        browser.close()
