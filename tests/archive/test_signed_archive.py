"""Archives of signed and encrypted vCons, and of other programs' vCons."""

import json
import os
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa

import curtmap
from curtmap.formats.vcon.security import seal
from tests.support import DATE, contents, curt, read, save, texts, vcon_of

KEY = rsa.generate_private_key(65537, 2048)
SIGN = ["--sign", "key.pem", "--cert", "cert.pem"]
ENCRYPT = [*SIGN, "--encrypt-to", "cert.pem"]
CALL = {
    "vcon": "0.0.1",
    "uuid": "019b76da-a800-8000-8000-00000000e665",
    "created_at": DATE,
    "parties": [{"tel": "+1555"}],
    "dialog": [{"type": "recording", "start": DATE, "parties": [0], "mimetype": "audio/ogg"}],
}


@pytest.fixture(autouse=True)
def keys(here):
    certify(KEY)


def certify(key):
    name, now = x509.Name.from_rfc4514_string("CN=signer"), datetime.now(UTC)
    period = now - timedelta(1), now + timedelta(1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, *period)
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    save("cert.pem", builder.sign(key, hashes.SHA256()).public_bytes(pem))
    save("key.pem", key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain))


@pytest.mark.parametrize("flags", [SIGN, ENCRYPT])
@pytest.mark.parametrize("output", ["out", "out/a.vcon"])
def test_a_second_run_rewrites_nothing(cli, flags, output):
    assert cli("vcon", save("a", curt("a")), "-o", output, *flags).exit_code == 0
    before = contents("out")
    assert cli("vcon", "a", "-o", output, "--full", "-q", *flags).output == ""
    assert contents("out") == before


@pytest.mark.parametrize(
    ("flags", "files"), [(SIGN, 1), ([*ENCRYPT, "--key", "key.pem"], 1), (ENCRYPT, 2)]
)
def test_a_file_grows_in_place_if_it_can_be_opened(cli, flags, files):
    for version in ("a", "ab", "ab"):
        cli("vcon", save("a", curt(*version)), "-o", "out", *flags)
    found, counts = read("out", decrypt_key="key.pem", trust=["cert.pem"])
    assert (counts["signatureVerified"], max(map(texts, found))) == (files, ["a", "b"])


@pytest.mark.parametrize("value", [curt("a"), CALL])
@pytest.mark.parametrize("flags", [SIGN, ENCRYPT, [*SIGN, "--text-only"]])
def test_the_time_of_signing_changes_neither_files_nor_conversations(
    cli, monkeypatch, flags, value
):
    cli("vcon", save("a", value), "-o", "plain", *flags[len(SIGN) :] if flags != ENCRYPT else [])
    cli("vcon", "a", "-o", "out", *flags)
    before = contents("out")
    monkeypatch.setattr(seal, "time", SimpleNamespace(time=lambda: 4e9))
    assert cli("vcon", "a", "-o", "out", "--full", *flags).exit_code == 0
    assert contents("out") == before
    [found] = read("out", decrypt_key="key.pem")[0]
    assert [found] == read("plain")[0]


def test_a_plain_archive_is_signed_and_then_encrypted_in_place(cli):
    for flags, member in (([], "dialog"), (SIGN, "signatures"), (ENCRYPT, "ciphertext")):
        cli("vcon", save("a", curt("a")), "-o", "out", *flags)
        assert [member in json.loads(data) for data in contents("out").values()] == [True]


def test_an_index_has_nothing_encrypted_and_does_not_bypass_trust(cli):
    cli("vcon", save("a", curt("zebrafinch")), "-o", "out", *ENCRYPT)
    cli("curt", save("b", curt("walrus", id="other")), "-o", "out")
    with open(cli("index", "out").stdout.strip(), "rb") as index:
        words = index.read()
    assert (b"walrus" in words, b"zebrafinch" in words) == (True, False)
    assert "zebrafinch" in cli("search", "zebra", "out", "--key", "key.pem").stdout
    assert "other" not in cli("list", "out", "--trust", "cert.pem").stdout


def test_upgrading_a_signed_file_says_that_the_signature_is_lost(cli):
    cli("vcon", save("a", CALL), "-o", "signed.vcon", *SIGN)
    result = cli("vcon", "signed.vcon", "--strict")
    assert (result.exit_code, "[signatureDropped]" in result.stderr) == (1, True)


def test_trust_refuses_a_curt(cli):
    assert cli("list", save("a", curt("a")), "--trust", "cert.pem").exit_code == 1


def test_another_programs_vcon_is_archived_whole_and_only_gains(here):
    longer = CALL | {"analysis": [{"type": "summary", "vendor": "v", "dialog": 0}]}
    other = CALL | {"parties": [{"tel": "+1666"}]}
    reports = [curtmap.convert(save("a", v), "vcon", "out") for v in (CALL, longer, CALL, other)]
    assert [report.items[0].change for report in reports] == ["new", "grew", None, "new"]
    assert not any(notice.is_loss for report in reports for notice in report.notices)
    first = json.loads(reports[0].items[0].output.read_bytes())
    assert (first["vcon"], first["uuid"], len(first["analysis"])) == ("0.5.0", CALL["uuid"], 1)


def test_our_own_vcons_merge_as_conversations(here):
    for version in ("ab", "a", "abc"):
        curtmap.convert(save("a", vcon_of(curt(*version))), "vcon", "out")
    assert list(map(texts, read("out")[0])) == [["a", "b", "c"]]


def test_a_file_that_another_certificate_signed_is_never_replaced(cli):
    cli("vcon", save("a", curt("a")), "-o", "out", *SIGN)
    before = contents("out")
    certify(rsa.generate_private_key(65537, 2048))
    assert cli("vcon", save("a", curt("a", "b")), "-o", "out", *SIGN).exit_code == 0
    assert before.items() < contents("out").items()


@pytest.mark.parametrize(("flags", "reads"), [([], 1), (["--trust", "cert.pem"], 2)])
def test_trust_is_checked_on_every_run_since_it_can_expire(cli, loads, flags, reads):
    cli("vcon", save("a", curt("a")), "-o", "signed.vcon", *SIGN)
    os.utime("signed.vcon", (9, 9))
    loads.clear()
    codes = [cli("curt", "signed.vcon", "-o", "out", *flags).exit_code for _ in range(2)]
    assert (codes, len(loads)) == ([0, 0], reads)


@pytest.mark.parametrize("flags", [SIGN, ENCRYPT])
def test_a_sealed_file_is_forgotten_without_its_key(cli, flags):
    inputs = [save(name, curt(name, id=f"chat-{name}")) for name in "ab"]
    cli("vcon", *inputs, "-o", "out", *flags)
    assert len(curtmap.forget("chat-a", "out")) == 1
    assert "0 converted, 1 unchanged, 1 skipped" in cli("vcon", *inputs, "-o", "out", *flags).stderr
