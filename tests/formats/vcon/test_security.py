import getpass
import hmac
import json
import re
import subprocess
import sys
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from attrs import evolve
from cryptography.hazmat.primitives.asymmetric import ec
from joserfc import jwe, jwk, jws

import curtmap
from curtmap.cli import dispatch
from curtmap.formats.vcon.api import check_keys
from curtmap.formats.vcon.document import sign_vcon, verify_vcon
from curtmap.formats.vcon.security.encryption import encrypt
from curtmap.formats.vcon.security.jose import decode_base64url, encode_base64url
from curtmap.formats.vcon.security.seal import VconSeal
from tests.formats.vcon.pki import issue, rsa_key
from tests.support import as_bytes, counts, curt, read, save, texts, vcon_of

STARTED = datetime.now(UTC).replace(microsecond=0)
PLAIN = vcon_of(curt("Hi"))
DATA = as_bytes(PLAIN)
CHANGED = encode_base64url(as_bytes(vcon_of(curt("Pay me"))))


@pytest.fixture(scope="module")
def pki(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pki")
    root = issue(folder, "root", is_ca=True)
    issuer = issue(folder, "issuer", root, is_ca=True)
    return SimpleNamespace(
        root=root,
        issuer=issuer,
        rsa=issue(folder, "rsa", issuer, key=rsa_key()),
        ec=issue(folder, "ec", issuer),
        p521=issue(folder, "p521", issuer, key=ec.generate_private_key(ec.SECP521R1())),
        stranger=issue(folder, "stranger", key=rsa_key(), is_ca=True),
        locked=issue(folder, "locked", root, passphrase="sésame"),
        weak=issue(folder, "weak", key=rsa_key(1024)),
    )


def signed(holder, *recipients):
    text = sign_vcon(
        curtmap.parse_vcon(DATA),
        key=holder.key,
        cert=holder.cert,
        encrypt_to=[recipient.cert for recipient in recipients],
    )
    return json.loads(text)


def with_signature(value, **members):
    return value | {"signatures": [value["signatures"][0] | members]}


def verdict(value, **keywords):
    found = verify_vcon(as_bytes(value), **keywords)[1]
    return found.status, found.reason


@pytest.mark.parametrize("name", ["rsa", "ec", "p521"])
def test_a_signature_is_verified_only_under_a_trusted_certificate(pki, name):
    holder = getattr(pki, name)
    value = signed(holder)
    vcon, found = verify_vcon(as_bytes(value), trust=[pki.stranger.cert, pki.root.cert])
    assert (vcon, found.status, found.signer) == (
        curtmap.parse_vcon(DATA),
        "verified",
        f"CN={name}",
    )
    assert verdict(value) == ("untrusted", "")


@pytest.mark.parametrize("command", ["validate", "verify"])
def test_checking_says_the_verdict_and_fails_on_a_changed_payload(cli, pki, command):
    value = signed(pki.rsa)
    save("good.vcon", value)
    save("bad.vcon", value | {"payload": CHANGED})
    save("junk.vcon", value | {"payload": "AAAA"})
    trust = ["--trust", pki.root.cert]
    for arguments, code, words in [
        (["good.vcon"], 0, "signature matches, signer not trusted"),
        (["good.vcon", *trust], 0, "signature verified"),
        (["good.vcon", "--trust", pki.stranger.cert], 1, "no valid chain"),
        (["bad.vcon"], 1, "signature broken"),
        (["bad.vcon", *trust], 1, "signature broken"),
        (["junk.vcon"], 1, "signature broken"),
        ([save("plain.vcon", PLAIN), *trust], 1, "not signed"),
        ([save("curt.vcon", curt("Hi")), *trust], 1, "not a signed vCon"),
        (["good.vcon", "--trust", pki.root.key], 2, "not a certificate"),
    ]:
        result = cli(command, *arguments)
        assert (result.exit_code, words in result.output) == (code, True), result.output


def test_json_and_quiet_output_have_the_verdict(cli, pki):
    save("a.vcon", signed(pki.ec))
    save("b.vcon", signed(pki.ec) | {"payload": CHANGED})
    result = cli("verify", "a.vcon", "b.vcon", "--json", "--via", "vcon", "--trust", pki.root.cert)
    assert [(r["result"]["ok"], r["result"]["signature"]) for r in json.loads(result.stdout)] == [
        (True, {"status": "verified", "reason": None}),
        (False, {"status": "broken", "reason": "mismatch"}),
    ]
    assert "signer not trusted" in cli("validate", "-q", "a.vcon").stdout


def test_a_broken_signature_is_a_loss_in_a_conversion(cli, pki):
    result = cli("curt", save("a.vcon", signed(pki.ec) | {"payload": CHANGED}), "--strict")
    assert (result.exit_code, "lost: broken signatures" in result.stderr) == (1, True)


def test_alg_none_and_an_hmac_keyed_by_the_certificate_are_broken(pki):
    value = signed(pki.rsa) | {"payload": CHANGED}
    none, hs256 = (encode_base64url(as_bytes({"alg": alg})) for alg in ("none", "HS256"))
    mac = hmac.digest(pki.rsa.cert.read_bytes(), f"{hs256}.{CHANGED}".encode(), "sha256")
    for forged in (
        with_signature(value, protected=none, signature=""),
        with_signature(value, protected=none, signature="", header={}),
        with_signature(value, protected=hs256, signature=encode_base64url(mac)),
    ):
        assert verdict(forged) == ("broken", "algorithmRefused")
        with pytest.raises(curtmap.InputError, match="signature broken"):
            verdict(forged, trust=[pki.rsa.cert])


@pytest.mark.parametrize("member", ["protected", "header", "signature", "x5c", "alg"])
@pytest.mark.parametrize("junk", [None, 5, "é", "W10", ["AAAA"], [5], {"alg": "PS256"}, "ES256"])
def test_a_damaged_signature_is_refused_with_an_input_error(pki, member, junk):
    value = signed(pki.rsa)
    members = {member: junk}
    if member == "x5c":
        members = {"header": members}
    elif member == "alg":
        members = {"protected": encode_base64url(as_bytes(members))}
    with pytest.raises(curtmap.InputError, match="refused by --trust"):
        verdict(with_signature(value, **members), trust=[pki.root.cert])


def test_signing_sets_updated_at_and_reading_puts_the_earlier_one_back(pki):
    value = signed(pki.ec)
    stamp = json.loads(decode_base64url(value["payload"]))["updated_at"]
    assert datetime.fromisoformat(stamp) >= STARTED
    # Another signature, which is not the verified one, has no say.
    header = {"alg": "ES256", "curtmap_before_signing": {"updated_at": "1999-01-01T00:00:00Z"}}
    added = value["signatures"][0] | {"protected": encode_base64url(as_bytes(header))}
    value["signatures"].insert(0, added)
    vcon, found = verify_vcon(as_bytes(value), trust=[pki.root.cert])
    assert (vcon.updated_at, found.signed_at) == (PLAIN["updated_at"], stamp)


def test_validate_holds_the_signed_and_encrypted_forms_to_the_draft(cli, pki):
    good, sealed = signed(pki.ec), signed(pki.ec, pki.rsa)
    header = good["signatures"][0]["header"]
    other = encode_base64url(as_bytes({"alg": "ES256", "uuid": "other"}))
    for value, words in [
        (good, ""),
        (sealed, ""),
        (with_signature(good, header={"x5u": "https://signer.invalid/a"}), ""),
        (with_signature(good, header={"x5u": "http://signer.invalid/a"}), "https URL"),
        (with_signature(good, header={}), "x5c or x5u"),
        (with_signature(good, header=header | {"alg": "ES256"}), "more than one header"),
        (with_signature(good, header={"x5c": header["x5c"]}, protected=other), "uuid"),
        ({"payload": good["payload"]} | good["signatures"][0], "general JSON"),
        (good | {"signatures": [5]}, "cannot be read"),
        (sealed | {"unprotected": {"cty": "application/vcon", "uuid": "other"}}, "uuid"),
        (sealed | {"unprotected": {}}, "cty"),
        (encrypt(DATA, None, [pki.rsa.certificate]), "must be signed"),
    ]:
        result = cli("validate", save("a.vcon", value), "--json", "--key", pki.rsa.key)
        [entry] = json.loads(result.stdout)
        assert [words in f["reason"] for f in entry["result"]["faults"]] == [True] * bool(words)
        assert (result.exit_code, entry["result"]["ok"]) == (bool(words), not words)


def test_without_a_certificate_in_the_file_the_trusted_one_is_tried(pki):
    value = with_signature(signed(pki.rsa), header={})
    assert verdict(value) == ("unchecked", "noCertificate")
    assert verdict(value, trust=[pki.rsa.cert]) == ("verified", "")
    with pytest.raises(curtmap.InputError, match="no trusted one matches"):
        verdict(value | {"payload": CHANGED}, trust=[pki.rsa.cert])
    at_url = with_signature(value, header={"x5u": "https://signer.invalid/a.pem"})
    assert verdict(at_url) == ("unchecked", "certificateAtUrl")


def test_headers_and_several_signatures(pki):
    value = signed(pki.rsa)
    (ours,), (other,) = value["signatures"], signed(pki.stranger)["signatures"]
    header = ours["header"]
    assert verdict(with_signature(value, header=header | {"alg": "RS256"}))[0] == "untrusted"
    assert verdict(with_signature(value, header=header | {"crit": ["x"]}))[1] == "criticalHeader"
    assert verdict({"payload": value["payload"]} | ours)[0] == "untrusted"
    assert verdict(value | {"signatures": [ours] * 17})[1] == "tooManySignatures"
    both = value | {"signatures": [ours, other | {"signature": ours["signature"]}]}
    assert (verdict(both)[0], verdict(both, trust=[pki.root.cert])[0]) == ("broken", "verified")


def test_only_the_outermost_signature_gets_a_verdict(here, pki):
    options = curtmap.Options(sign_key=pki.ec.key, cert=pki.ec.cert)
    save("a.vcon", VconSeal(options).sealed(as_bytes(signed(pki.stranger)), None))
    assert read("a.vcon", trust=[pki.root.cert])[1] == {"signatureVerified": 1}


def test_edited_keys_beside_the_payload_are_never_read(cli, pki):
    value = signed(pki.rsa)
    value["signatures"][0]["header"]["uuid"] = "another"
    save("a.vcon", PLAIN | {"dialog": [{"type": "text", "body": "EDITED"}]} | value)
    (conversation,), noted = read("a.vcon", trust=[pki.root.cert])
    assert (texts(conversation), noted["unsignedKeysIgnored"]) == (["Hi"], 3)
    assert "(dialog, header.uuid, updated_at)" in cli("validate", "a.vcon").stdout


@pytest.mark.parametrize("names", [["rsa"], ["ec"], ["ec", "p521"], ["rsa", "ec"]])
def test_each_recipient_and_nobody_else_decrypts(pki, names):
    recipients = [getattr(pki, name) for name in names]
    text = json.dumps(signed(pki.ec, *recipients))
    for recipient in recipients:
        notices = []
        vcon, _ = verify_vcon(
            text, decrypt_key=recipient.key, trust=[pki.root.cert], on_notice=notices.append
        )
        assert vcon == curtmap.parse_vcon(DATA)
        assert counts(notices) == {"encryptionDropped": 1, "signatureVerified": 1}
    for other in (pki.stranger, pki.root):
        with pytest.raises(curtmap.InputError, match="not encrypted for this key"):
            verify_vcon(text, decrypt_key=other.key)
    with pytest.raises(curtmap.UnsupportedError, match="--key"):
        curtmap.parse_vcon(text)


@pytest.mark.parametrize("member", ["protected", "unprotected", "recipients", "ciphertext", "tag"])
@pytest.mark.parametrize("junk", [None, "AAAA", [{}], {"enc": "A128GCM"}])
def test_a_damaged_encrypted_file_is_refused_with_an_input_error(pki, member, junk):
    with pytest.raises(curtmap.InputError):
        verdict(signed(pki.ec, pki.rsa) | {member: junk}, decrypt_key=pki.rsa.key)


def test_equal_repeats_in_the_headers_of_an_encrypted_file_are_read(pki):
    value = signed(pki.ec, pki.rsa)
    value["unprotected"]["enc"] = value["recipients"][0]["header"]["enc"] = "A256CBC-HS512"
    assert verdict(value, decrypt_key=pki.rsa.key)[0] == "untrusted"


@pytest.mark.parametrize(("name", "kind"), [("rsa", jwk.RSAKey), ("ec", jwk.ECKey)])
def test_joserfc_decrypts_and_verifies(pki, name, kind):
    holder = getattr(pki, name)
    key = kind.import_key(holder.key.read_bytes())
    value = signed(holder, holder)
    opened = jwe.decrypt_json(value, key, registry=jwe.JWERegistry(strict_check_header=False))
    registry = jws.JWSRegistry(strict_check_header=False)
    checked = jws.deserialize_json(json.loads(opened.plaintext), key, registry=registry)
    assert json.loads(checked.payload) | {"updated_at": PLAIN["updated_at"]} == PLAIN


@pytest.mark.filterwarnings("ignore")
def test_the_vcon_package_verifies(pki):
    from vcon import Vcon

    value, key = signed(pki.rsa), pki.rsa.certificate.public_key()
    assert Vcon.build_from_json(json.dumps(value)).verify(key)
    assert not Vcon.build_from_json(json.dumps(value | {"payload": CHANGED})).verify(key)


def test_unusable_keys_are_wrong_usage(pki):
    for options, words in [
        ({"sign_key": pki.rsa.key, "cert": pki.ec.cert}, "does not match"),
        ({"sign_key": pki.rsa.cert, "cert": pki.rsa.cert}, "not a private key"),
        ({"sign_key": pki.weak.key, "cert": pki.weak.cert}, "2048 bits"),
        ({"sign_key": pki.ec.key, "cert": pki.ec.cert, "encrypt_to": [pki.weak.cert]}, "2048"),
        ({"encrypt_to": [pki.rsa.cert]}, "needs --sign"),
        ({"trust": [pki.rsa.key.with_name("missing")]}, "cannot be read"),
        ({"decrypt_key": pki.locked.key}, "CURTMAP_KEY_PASSPHRASE"),
        ({"decrypt_key": pki.locked.key, "passphrase": "no"}, "wrong passphrase"),
    ]:
        with pytest.raises(curtmap.UsageError, match=words):
            check_keys(curtmap.Options(**options))


def test_a_passphrase_comes_from_the_option_the_environment_or_a_prompt(cli, pki, monkeypatch):
    value = signed(pki.ec, pki.locked)
    arguments = ["validate", save("a.vcon", value), "--key", pki.locked.key]
    monkeypatch.setattr(getpass, "getpass", lambda prompt: "sésame")
    assert cli(*arguments).exit_code == 2
    monkeypatch.setattr(dispatch, "_is_on_terminal", lambda: True)
    assert cli(*arguments).exit_code == 0
    monkeypatch.setattr(getpass, "getpass", pytest.fail)
    monkeypatch.setenv("CURTMAP_KEY_PASSPHRASE", "sésame")
    assert cli(*arguments).exit_code == 0
    monkeypatch.setenv("CURTMAP_KEY_PASSPHRASE", "wrong")
    assert verdict(value, decrypt_key=pki.locked.key, passphrase="sésame")[0] == "untrusted"


def test_without_the_extra_a_signed_file_is_read_and_the_flags_say_what_to_install(here, pki):
    code = "import sys; sys.modules.update(jwcrypto=None, cryptography=None); import curtmap.cli"
    path = save("a.vcon", signed(pki.ec))
    command = [sys.executable, "-c", f"{code}; curtmap.cli.main()", "verify", path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, bool(re.search("not checked.*jose", result.stdout))) == (0, True)
    result = subprocess.run([*command, "--trust", pki.root.cert], capture_output=True, text=True)
    assert (result.returncode, "pip install '.[jose]'" in result.stderr) == (2, True)


def test_a_stored_file_is_as_asked_only_with_the_same_signer_and_recipients(pki, tmp_path):
    signing = curtmap.Options(sign_key=pki.ec.key, cert=pki.ec.cert)
    renewed = evolve(signing, cert=issue(tmp_path, "new", key=pki.ec.private).cert)
    other = evolve(signing, sign_key=pki.rsa.key, cert=pki.rsa.cert)
    settings = [signing, renewed, other]
    settings += [evolve(options, encrypt_to=[pki.rsa.cert]) for options in settings]
    settings.append(evolve(signing, encrypt_to=[pki.rsa.cert, pki.ec.cert]))
    seals = list(map(VconSeal, settings))
    data = curtmap.serialize_vcon(curtmap.parse_vcon(DATA)).encode()
    for seal in seals:
        held = seal.applied(data)
        assert [other for other in seals if other.is_as_asked(held)] == [seal]
        assert seal.holds(held, data)
        assert not seal.holds(held, decode_base64url(CHANGED))
        value = json.loads(held)
        [member] = value.keys() & {"payload", "ciphertext"}
        for changed in (as_bytes(value | {member: CHANGED}), data, b"[]", b"{"):
            assert not seal.is_as_asked(changed)
            assert not seal.holds(changed, data)


def test_a_large_encrypted_file_is_found_in_a_folder(here, pki):
    options = curtmap.Options(sign_key=pki.ec.key, cert=pki.ec.cert, encrypt_to=[pki.rsa.cert])
    text = "word " * 400_000 + "end"
    save("in/a.json", VconSeal(options).sealed(as_bytes(vcon_of(curt(text))), "u"))
    (conversation,), _ = read("in", decrypt_key=pki.rsa.key, trust=[pki.root.cert])
    assert texts(conversation) == [text]


def test_ai_agent_may_be_a_critical_extension():
    value = PLAIN | {"extensions": ["ai_agent"], "critical": ["ai_agent"]}
    assert curtmap.parse_vcon(as_bytes(value)).critical == ["ai_agent"]
