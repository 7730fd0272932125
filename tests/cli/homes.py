"""Made-up home folders, with the history of each agent."""

import json

from tests.formats.claude_code.lines import user as prompt
from tests.formats.codex import lines as codex_lines
from tests.formats.gemini_cli import lines as gemini
from tests.formats.hermes.stores import chat, save_database, session
from tests.formats.openclaw.lines import header, user
from tests.support import save, save_lines

SESSION = "11111111-1111-1111-1111-111111111111"
PRIVATE = [
    *(".openclaw/openclaw.json", ".openclaw/credentials/oauth.json"),
    *(".claude/.credentials.json", ".claude/settings.json", ".claude/history.jsonl"),
    *(".codex/auth.json", ".codex/config.toml", ".codex/history.jsonl", ".codex/log/a.json"),
    *(".gemini/oauth_creds.json", ".gemini/settings.json", ".gemini/tmp/bakery/logs.json"),
    *(".hermes/.env", ".hermes/auth.json", ".hermes/profiles/work/config.yaml"),
]


def openclaw(folder, id_="claw"):
    save_lines(folder / f"agents/main/sessions/{id_}.jsonl", [header(id=id_), user("a")])


def claude_code(folder):
    save_lines(folder / f"projects/-p/{SESSION}.jsonl", [prompt("a")])


def all_agents(home):
    """A session of each agent, among files that would convert if they were opened."""
    openclaw(home / ".openclaw")
    claude_code(home / ".claude")
    lines = [codex_lines.header(), *codex_lines.typed("a")]
    codex_lines.rollout(lines, folder=home / ".codex/sessions/2026/01/01")
    save_lines(home / gemini.LOG, [gemini.HEADER, *gemini.TALK])
    save_database(home / ".hermes/state.db", session(chat("a"), "hermes"))
    save_database(home / ".hermes/profiles/work/state.db", session(chat("b"), "work"))
    for name in PRIVATE:
        save(home / name, {"messages": [{"role": "user", "content": "Secret"}]})
    return sorted(["claw", SESSION, codex_lines.A, gemini.ID, "hermes", "work"])


def listed(result):
    assert result.exit_code == 0, result.output
    return sorted(row["id"] for row in json.loads(result.stdout))
