"""Kinds of secret, each beside a harmless text that looks like it."""
# ruff: noqa: RUF001

import pytest

from curtmap.options import Options
from curtmap.sharing.redact.strings import find_spans
from tests.sharing.samples import CALL, WORD, shared
from tests.support import curt, message, save, texts

OTHER, THIRD = "9f3c" + "a07be41d55c2", "k4Tz" + "81mQx7"
TWINS = [
    ("Das Passwort für den Server lautet ¤.", "Das Passwort für db01-prod ist abgelaufen."),
    ("Ich habe das Kennwort auf ¤ geändert", "Das Kennwort liegt auf server0815"),
    ("Nimm ¤ als Passwort", "Nimm Sonderzeichen als Passwort"),
    ("Le mot de passe du wifi est « ¤ »", "Le mot de passe est réinitialisé."),
    ("La clave de la base es ¤", "La clave es obligatoria."),
    ("A senha do banco é ¤", "A senha é criptografada com Argon2id"),
    ("La password del server è ¤", "La password è scaduta"),
    ("Het wachtwoord is nu ¤", "Het wachtwoord is verlopen"),
    ("Hasło do bazy to ¤", "Hasło jest nieprawidłowe"),
    ("Пароль от сервера — ¤", "Пароль от сервера — недействителен"),
    ("я сменил пароль на ¤", "пароль хранится на server0815"),
    ("数据库密码是¤，别外传", "密码是Argon2id加密的"),
    ("密码：¤", "密码：${DB_PASSWORD}"),
    ("パスワードは¤です", "パスワードはSHA256で保存します"),
    ("비밀번호는 ¤입니다", "비밀번호는 config.yaml에 있습니다"),
    (f'api_keys = ["{OTHER}", "{THIRD}", "¤"]', 'sort_keys = ["name", "created2024x"]'),
    (f"api_keys:\n  - {OTHER}  # old\n  - ¤\nport: 1", "secrets:\n  - db_pass\n  - tls-cert-2024"),
    (f"The API keys are {OTHER}, {THIRD} and ¤.", "The API keys are rotated, logged and revoked."),
    (f"Backup codes:\n1. {OTHER}\n2. ¤", "tokens = [10123456, 20234567]"),
    (
        '{"ParameterKey": "DbPassword", "ParameterValue": "¤"}',
        '{"Name": "/db/host", "Value": "db01x9"}',
    ),
    (
        "got {'Name': '/db/password', 'Type': 'String', 'Value': '¤'}",
        "name: password\nkey: a\nvalue: db01x9",
    ),
    ('<input type="password" class="a" value="¤">', '<input type="text" class="a" value="db01x9">'),
    ("Typed ¤ into the Password field", "Typed db01x9 into the Search field"),
    ("apiKey: ¤", "apiKey: import.meta.env.VITE_S3_K8S_KEY,"),
    ("Bearer ¤", 'WWW-Authenticate: Bearer realm="api", error="invalid_token"'),
    ("cache server api key: ¤", f"Cache restored from key: Linux-node-{OTHER * 4}"),
    ("https://a.test/?token=¤", f"https://docs.google.com/document/d/1{THIRD * 4}/edit"),
]


@pytest.mark.parametrize(("secret", "harmless"), TWINS)
def test_the_secret_goes_and_its_twin_stays(here, secret, harmless):
    result = texts(shared(curt(secret.replace("¤", WORD))))[0]
    assert not any(value in result for value in (WORD, OTHER, THIRD))
    assert result.endswith(secret.partition("¤")[2])
    assert texts(shared(curt(harmless))) == [harmless]


def test_a_random_path_goes_without_its_host():
    url = "https://files.test.com/share/"
    ((span,),) = find_spans([url + THIRD * 4], Options())
    assert span.start == len(url)


@pytest.mark.parametrize("flag", ["--redact", "--keep-structure"])
@pytest.mark.parametrize(
    ("element", "stays"),
    [("Password field", False), ('input[type="password"]', False), ("Search field", True)],
)
def test_text_typed_into_a_password_field_goes(cli, element, stays, flag):
    call = CALL | {"arguments": {"element": element, "ref": "e3", "text": WORD}}
    given = save("a", curt(message("ok", "assistant", toolCalls=[call])))
    assert (WORD in cli("vcon", given, flag).stdout) == stays
