"""Install the agents, and run them with a throwaway home, a dummy key and only loopback."""

import json
import os
import shutil
import signal
import subprocess
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

FOLDER = Path(__file__).resolve().parents[2] / ".cache" / "agents"
_KEY = "dummy-key-for-the-mock"
_TIMEOUT = 180
_CODEX_CONFIG = """\
model = "gpt-5.5"
model_provider = "mock"
sandbox_mode = "workspace-write"
check_for_update_on_startup = false
[analytics]
enabled = false
[feedback]
enabled = false
[features]
plugins = false
apps = false
remote_plugin = false
daemon_auto_start = false
daemon_updates = false
shell_snapshot = false
enable_request_compression = false
[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
"""


class Program(NamedTuple):
    package: str
    launcher: str
    """The script within the package that starts the program."""
    history: str
    """The program's folder, within the home folder."""

    @property
    def folder(self) -> Path:
        return FOLDER / "node_modules" / self.package

    @property
    def version(self) -> str:
        return str(json.loads((self.folder / "package.json").read_bytes())["version"])


CLAUDE_CODE = Program("@anthropic-ai/claude-code", "cli-wrapper.cjs", ".claude")
CODEX = Program("@openai/codex", "bin/codex.js", ".codex")


class ProgramError(Exception):
    """A program could not be run, or failed."""


def install(*programs: Program) -> None:
    """Install the newest versions in `FOLDER`. A version that is there already is kept."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    # Install scripts would run with the caller's environment and network.
    flags = ["--prefix", str(FOLDER), "--ignore-scripts", "--no-audit", "--no-fund"]
    packages = [f"{program.package}@latest" for program in programs]
    if subprocess.run([_find("npm"), "install", *flags, *packages]).returncode:
        raise ProgramError("npm could not install the agents")


def loopback_only() -> list[str]:
    """Return a command prefix that gives a process a network of its own, or refuse."""
    prefix = [_find("unshare"), "--net", "--map-root-user"]
    prefix += ["sh", "-c", '"$0" link set lo up && exec "$@"', _find("ip")]
    trial = subprocess.run([*prefix, "true"], capture_output=True, text=True)
    if trial.returncode:
        _refuse(trial.stderr.strip())
    return prefix


def run(program: Program, arguments: Sequence[str], home: Path, mock_url: str) -> str:
    """Run the installed program in `home/project`, against the mock, and return its output.

    The caller and its mock must have been started under `loopback_only`.
    """
    with _started(program, arguments, home, mock_url) as process:
        output, errors = process.communicate()
    if process.returncode:
        raise ProgramError(f"{program.package} exited with {process.returncode}\n{output}{errors}")
    return output


def codex_threads(home: Path, mock_url: str) -> list[dict[str, Any]]:
    """Return the project's sessions as Codex's app server lists them."""
    client = {"clientInfo": {"name": "check", "version": "1"}}
    requests = [
        {"id": 1, "method": "initialize", "params": client},
        {"method": "initialized"},
        {"id": 2, "method": "thread/list", "params": {"cwd": str(home / "project")}},
    ]
    with _started(CODEX, ["app-server"], home, mock_url) as process:
        assert process.stdin
        assert process.stdout
        # The server stops at the end of its input, so that stays open until the answer is here.
        print(*map(json.dumps, requests), sep="\n", file=process.stdin, flush=True)
        answer: Any = next((a for a in map(json.loads, process.stdout) if a.get("id") == 2), {})
        _, errors = process.communicate()
    if "result" not in answer:
        raise ProgramError(f"{CODEX.package} listed no sessions: {answer}\n{errors}")
    return list(answer["result"]["data"])


@contextmanager
def _started(
    program: Program, arguments: Sequence[str], home: Path, mock_url: str
) -> Iterator[subprocess.Popen[str]]:
    links = json.loads(subprocess.check_output([_find("ip"), "-json", "link", "show", "up"]))
    if others := {link["ifname"] for link in links if link} - {"lo"}:
        _refuse(f"this process can use {', '.join(sorted(others))}")
    for name in ("project", "tmp", CODEX.history):
        (home / name).mkdir(parents=True, exist_ok=True)
    (home / CODEX.history / "config.toml").write_text(_CODEX_CONFIG.format(url=mock_url))
    with subprocess.Popen(
        [_find("node"), program.folder / program.launcher, *arguments],
        cwd=home / "project",
        env=_environment(home, mock_url),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        start_new_session=True,
    ) as process:
        stop = partial(os.killpg, process.pid, signal.SIGKILL)  # The launcher's children too.
        timer = threading.Timer(_TIMEOUT, stop)
        timer.start()
        try:
            yield process
        finally:
            timer.cancel()
            if process.poll() is None:
                stop()
    if process.returncode == -signal.SIGKILL:
        raise ProgramError(f"{program.package} did not finish")


def _environment(home: Path, mock_url: str) -> dict[str, str]:
    return {
        "PATH": os.defpath,
        "LANG": "C.UTF-8",
        "HOME": str(home),
        "TMPDIR": str(home / "tmp"),
        "CLAUDE_CODE_TMPDIR": str(home / "tmp"),
        "ANTHROPIC_BASE_URL": mock_url,
        "ANTHROPIC_API_KEY": _KEY,
        "MOCK_KEY": _KEY,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_TELEMETRY": "1",
        "DISABLE_ERROR_REPORTING": "1",
        "DISABLE_AUTOUPDATER": "1",
    }


def _find(name: str) -> str:
    path = shutil.which(name) or shutil.which(name, path="/usr/sbin:/sbin")
    if path is None:
        raise ProgramError(f"the agents are not run without `{name}`, which is not installed")
    return path


def _refuse(reason: str) -> NoReturn:
    raise ProgramError(f"the agents are run only where there is no network but loopback: {reason}")
