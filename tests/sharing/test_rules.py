"""Each rule finds its own example, and ordinary text stays. Fake secrets are made at run time."""

import random
import re
import string
import subprocess
import sys

import pytest

from curtmap.sharing.redact import scan
from curtmap.sharing.redact.rules import NAMED_RULES, RULES
from tests.benchmarks.redaction import FORMATS, score

ALPHABETS = {
    "": string.ascii_letters + string.digits,
    "A": string.ascii_uppercase,
    "a": string.ascii_lowercase,
    "0": string.digits,
    "x": "0123456789abcdef",
}


def filled(example):
    """The example with random values, and the last of those."""
    chance, values = random.Random(example), ["ada"]

    def fill(place):
        if place[1]:
            values.append("".join(chance.choices(ALPHABETS[place[2] or ""], k=int(place[1]))))
        else:
            values.append(f"Otter{chance.randrange(1000, 9999)}x")
        return values[-1]

    return re.sub(r"\{(\d*)(?::(\w))?\}", fill, example), values[-1]


def found(text, **options):
    return [text[f.start : f.end] for f in scan.scan(text, **options)]


@pytest.mark.parametrize("rule", [*RULES, *NAMED_RULES], ids=lambda rule: rule.example)
def test_a_rule_alone_finds_its_example(rule, monkeypatch):
    monkeypatch.setattr(scan, "RULES", [rule] * (rule in RULES))
    named = [(rule, scan._compiled(rule.pattern))] * (rule in NAMED_RULES)
    monkeypatch.setattr(scan, "_named_patterns", lambda: named)
    text, value = filled(rule.example)
    assert any(value in each for each in found(text, guesses=False))


@pytest.mark.parametrize(
    "example",
    [
        "name,password,role\nada,{},admin",
        "| user | password |\n|---|---|\n| ada | {} |",
        " id | api_key\n----+----\n  1 | {20}",
        "INSERT INTO users (name, password) VALUES ('ada', 'a'), ('bob, jr', '{}');",
        "a key of no known vendor: zq_{40}",
        "-----BEGIN " + "PRIVATE KEY-----\n     2\t{64}\n     3\t{64}",
        "{64}\n-----END " + "PRIVATE KEY-----",
    ],
)
def test_tables_random_runs_and_cut_keys_are_found(example):
    text, value = filled(example)
    assert any(value in each for each in found(text))


@pytest.mark.parametrize(
    "example",
    [
        "def login(user: str, password: SecretStr) -> AccessToken:",
        "token = lexer.next_token(); password = form.password",
        "DB_PASSWORD=${DB_PASSWORD} API_KEY=<your key> max_tokens=4096",
        "The password is stored as a salted hash.",
        "commit {40:x} toolu_01{22} sha512-{86}",
        "git@code.test:shop/api.git icon@2x.png",
        "private_key: /etc/ssl/shop.key",
        "POST /token HTTP/1.1",
        "let idToken = process.env.NPM_ID_TOKEN",
        "const fsMiniPass = require('fs-minipass')",
        "def sign(self, private_key: ed25519.Ed25519PrivateKey):",
        "host_pat = re.escape(host.lower())",
        "const UNEXPECTED_TOKEN = /^Unexpected/",
        "GIT_ASKPASS: 'echo'",
        "    'token',\n    'updateIR',\n    'buildURL',\n",
        '"sessionID": "x{30}", "asset": "file-service://file-{24}"',
        "PASSWORD_HASHER=argon2id TOKEN_ID={12}",
    ],
)
def test_code_placeholders_and_ids_stay(example):
    assert found(filled(example.replace("${DB_PASSWORD}", "$DB_PASSWORD"))[0]) == []


@pytest.mark.parametrize("to", FORMATS)
def test_planted_secrets_are_gone_from_each_format(tmp_path, to):
    result = score("make_secrets", 7, to, tmp_path)
    assert result["secrets"][0] > 10
    assert [wrong for _, wrong in result.values()] == [[], [], []]


def test_repetitive_text_ends():
    """A pattern that backtracks would need hours here, not the second that this takes."""
    code = """if True:
        from curtmap.sharing.redact.scan import scan
        for piece in ("a", " ", "password=", "password ", '"', "a.", "a@", "://a:", "curl -", "-",
                      "token,", "eyJ", "sk-", "\\\\", "password\\n"):
            list(scan("curl login token: " + piece * (40_000 // len(piece))))
    """
    assert subprocess.run([sys.executable, "-c", code], timeout=120, check=False).returncode == 0
