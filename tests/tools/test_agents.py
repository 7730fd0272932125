"""The parts of `nox -s agents` that need no real agent."""

import json
from http.client import HTTPConnection

import pytest

from tests.markers import needs_shell
from tools.agents import programs
from tools.agents.mock import Mock
from tools.agents.script import Reply


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Return a function that makes a shell script, in the only folder on PATH."""
    monkeypatch.setenv("PATH", str(tmp_path))

    def make(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    return make


@needs_shell
def test_refuses_if_no_network_can_be_made(command):
    command("ip", "exit 0")
    command("unshare", "echo not permitted >&2; exit 1")
    with pytest.raises(programs.ProgramError, match="loopback: not permitted"):
        programs.loopback_only()


@needs_shell
def test_refuses_to_run_beside_another_network(command, tmp_path):
    command("ip", """echo '[{"ifname": "lo"}, {"ifname": "eth0"}]'""")
    command("node", "exit 0")
    with pytest.raises(programs.ProgramError, match="can use eth0"):
        programs.run(programs.CODEX, [], tmp_path / "home", "unused")


@needs_shell
def test_a_program_inherits_no_variable(command, tmp_path, monkeypatch):
    command("ip", """echo '[{"ifname": "lo"}]'""")
    command("node", 'echo "$HOME:$CODEX_HOME"')
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "real"))
    home = tmp_path / "home"
    assert programs.run(programs.CODEX, [], home, "unused") == f"{home}:\n"


def test_the_mock_follows_its_script_and_records_every_request():
    script = {"Hi": [Reply("One"), lambda request: Reply(request.body["model"])]}
    body = {"model": "Two", "messages": [{"role": "user", "content": "Hi there"}]}
    with Mock(script) as mock:
        for path in ["/v1/messages", "/other", "/v1/messages", "/v1/messages"]:
            connection = HTTPConnection(*mock.server_address)
            connection.request("POST", path, json.dumps(body))
            connection.getresponse().read()
            connection.close()
    assert [request.body for request in mock.requests] == [body] * 4
    assert [request.prompt for request in mock.requests] == ["Hi", None, "Hi", None]
    assert [request.reply.text for request in mock.requests if request.prompt] == ["One", "Two"]
