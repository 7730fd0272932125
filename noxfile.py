"""The project's tasks. Plain `nox` runs what every change must pass."""

import nox

nox.needs_version = ">=2025.2.9"
nox.options.sessions = ["lint", "types", "regen_check", "tests"]
nox.options.reuse_venv = "yes"

PROJECT = nox.project.load_toml("pyproject.toml")


def install(session: nox.Session, *groups: str, editable: bool = True) -> None:
    package = ["-e", "."] if editable else ["."]
    session.install(*package, *nox.project.dependency_groups(PROJECT, *groups))


@nox.session
def tests(session: nox.Session) -> None:
    """Run tests/ and conformance/, with branch coverage unless pytest is given arguments."""
    install(session, "test")
    session.run(
        "pytest", *(session.posargs or ["--numprocesses=auto", "--cov=curtmap", "--cov-branch"])
    )


@nox.session
def lint(session: nox.Session) -> None:
    """Check the style of all hand-written code, and that imports run downward."""
    install(session, "lint")
    session.run("ruff", "check", ".")
    session.run("ruff", "format", "--check", ".")
    session.run("lint-imports", "--no-cache")


@nox.session
def types(session: nox.Session) -> None:
    """Type-check the source, then a caller's code against the installed wheel."""
    install(session, "types", editable=False)
    session.run("mypy")
    with session.chdir("tests/typing"):
        session.run("mypy")


@nox.session
def regen(session: nox.Session) -> None:
    """Generate the models from schemas/. With `-- --check`, only fail on drift."""
    session.install(*nox.project.dependency_groups(PROJECT, "regen"))
    session.run("python", "-m", "tools.regen", *session.posargs)


@nox.session(venv_backend="none")
def regen_check(session: nox.Session) -> None:
    """The same as `nox -s regen -- --check`."""
    session.notify("regen", posargs=["--check"])


@nox.session
def conformance(session: nox.Session) -> None:
    """Run the vectors in conformance/, or in the given folder, and print the levels passed."""
    install(session)
    session.run("python", "-m", "conformance.runner", *session.posargs)


@nox.session
def corpus(session: nox.Session) -> None:
    """Check the product against other programs' files: `nox -s corpus -- PATH`."""
    install(session, "corpus")
    session.run("python", "-m", "tools.corpus", *session.posargs)


@nox.session
def agents(session: nox.Session) -> None:
    """Check reading and resuming with the newest Claude Code and Codex, against a mock model."""
    session.install("-e", ".[mcp]")
    session.run("python", "-m", "tools.agents", *session.posargs)


@nox.session
def docs(session: nox.Session) -> None:
    """Build the manual, the API reference and the schema pages into site/."""
    install(session, "docs")
    session.run("python", "-m", "tools.site", *session.posargs)


@nox.session
def drift(session: nox.Session) -> None:
    """Compare our vCon schema with an official one: `nox -s drift -- FILE`."""
    session.run("python", "-m", "tools.drift", *session.posargs)


@nox.session
def browser(session: nox.Session) -> None:
    """Open the HTML pages in the `chromium` on PATH."""
    install(session, "browser")
    session.run("pytest", "-m", "browser", *session.posargs)


@nox.session
def cluster(session: nox.Session) -> None:
    """Convert on a local Dask cluster."""
    install(session, "cluster")
    session.run("pytest", "-m", "cluster", *session.posargs)


@nox.session
def fuzz(session: nox.Session) -> None:
    """Fuzz the readers with atheris: `nox -s fuzz -- SECONDS`."""
    install(session, "fuzz")
    session.run("python", "-m", "tests.fuzz", *session.posargs)


@nox.session
def bench(session: nox.Session) -> None:
    """Time whole processes against a baseline, and print their peak memory."""
    session.install(".[prices]")
    session.run("python", "-m", "tests.benchmarks.run", *session.posargs)
