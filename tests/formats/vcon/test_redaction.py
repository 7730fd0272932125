import json
from base64 import urlsafe_b64decode, urlsafe_b64encode

import pytest

import curtmap
from curtmap import Options

UUID = "0192a0c0-0000-8000-8000-000000000001"
TIME = "2026-01-01T10:00:00Z"
CARD = "4111 1111 1111 1111"
PARTIES = [
    {"name": "Marta Quill", "tel": "+12025550143", "type": "person", "role": "customer"},
    {"name": "Agent", "mailto": "desk@shop.test", "meta": {"badge": "B-77"}},
]


def call(*dialogs, **members):
    dialog = [{"type": "text", "start": TIME, "parties": [0, 1]} | each for each in dialogs]
    value = {"vcon": "0.5.0", "uuid": UUID, "created_at": TIME, "parties": PARTIES}
    return json.dumps(value | {"dialog": dialog} | members)


def said(body, mediatype="text/plain", encoding="none"):
    return {"body": body, "mediatype": mediatype, "encoding": encoding}


def redacted(text, **options):
    vcon = curtmap.redact_vcon(curtmap.parse_vcon(text), **options)
    assert curtmap.validate_vcon(vcon) == []
    return json.loads(curtmap.serialize_vcon(vcon))


def encoded(data):
    return urlsafe_b64encode(data).decode().rstrip("=")


def test_parties_keep_only_their_part_and_markers_are_typed():
    result = redacted(call(said(f"I am Marta Quill, card {CARD}.")))
    assert result["parties"] == [{"type": "person", "role": "customer"}, {"name": "Agent"}]
    assert result["dialog"][0]["body"] == "I am __REDACTED_REF_1, card __REDACTED_REF_2."
    types = [{"ref": 1, "type": "CONTACT_INFO"}, {"ref": 2, "type": "FIN_ID_NUM"}]
    assert result["redacted_strings"] == types
    assert result["redacted_from"]["uuid"] == UUID != result["uuid"]


@pytest.mark.parametrize(
    "members",
    [
        said({"Marta Quill": [12025550143]}, "application/json", "json"),
        said('{"who": "\\u004darta \\u0051uill"}', "application/json"),
        said("<p>Mar<b>ta</b>&nbsp;Qu&#105;ll</p>", "text/html"),
        said("see https://shop.test/?q=Marta%20Quill now"),
        said("hello") | {"filename": "marta_quill.txt"},
        said("hello", 'text/plain; name="Marta Quill"'),
        said("hello") | {"note": encoded(b"from Marta Quill")},
        said("From: =?utf-8?q?Marta_Quill?= <m@q.test>\r\n\r\nHi", "message/rfc822"),
    ],
)
def test_no_spelling_survives(members):
    text = json.dumps(redacted(call(members))).lower()
    assert not any(part in text for part in ("arta", "uill", "5550143", encoded(b"from M").lower()))


def test_an_encoded_body_stays_encoded():
    body = said(
        encoded("Hi Marta Quill".encode("utf-16")), "text/plain;charset=utf-16", "base64url"
    )
    dialog = redacted(call(body))["dialog"][0]
    assert urlsafe_b64decode(dialog["body"] + "==") == b"Hi __REDACTED_REF_1"
    assert dialog["mediatype"] == "text/plain; charset=utf-8"


def test_a_mail_keeps_its_text_parts():
    head = "--b\r\nContent-Transfer-Encoding: base64\r\nContent-Type:"
    mail = f"{head} text/plain\r\n\r\nSGkgTWFydGEh\r\n{head} image/png\r\n\r\nAAAA\r\n--b--\r\n"
    body = redacted(call(said(mail, "multipart/mixed; boundary=b")))["dialog"][0]["body"]
    assert "Hi __REDACTED_REF_1!" in body
    assert "AAAA" not in body


def test_a_number_spread_over_words():
    words = [{"word": word, "start": 1.5} for word in ["card", "four", *["one"] * 15, "thanks"]]
    entry = {"type": "transcript", "vendor": "v", "dialog": 0}
    entry |= said({"words": words}, "application/json", "json")
    masked = redacted(call(said("hi"), analysis=[entry]))["analysis"][0]["body"]["words"]
    assert [w["word"] for w in masked] == ["card", *["__REDACTED_REF_1"] * 16, "thanks"]


def test_recordings_and_key_presses_go():
    inline = {"type": "recording"} | said("AAAA", "audio/x-wav", "base64url")
    linked = {"type": "recording", "url": "https://a.test/1", "content_hash": "sha256-" + "A" * 43}
    press = {"type": "keydown", "time": TIME, "sessions": 0, "party": 0, "button": "7"}
    notices = []
    text = call(inline, linked, events=[press], sessions=[{"dialog": [0, 1]}])
    result = redacted(text, on_notice=notices.append)
    assert not any({"body", "url", "content_hash"} & dialog.keys() for dialog in result["dialog"])
    assert result["events"][0]["button"] == "__REDACTED_REF_1"
    assert [n.count for n in notices if n.code == "contentRedacted"] == [2]


def test_earlier_markers_keep_their_numbers_and_lose_their_originals():
    earlier = [{"ref": 4, "type": "MED_ID_NUM", "orig": "P-991827"}]
    result = redacted(call(said("__REDACTED_REF_4 P-991827"), redacted_strings=earlier))
    assert result["dialog"][0]["body"] == "__REDACTED_REF_4 __REDACTED_REF_5"
    assert "991827" not in json.dumps(result)


def test_an_unknown_critical_extension_is_refused():
    vcon = curtmap.parse_vcon(call())
    vcon.critical = ["x"]
    with pytest.raises(curtmap.UnsupportedError):
        curtmap.redact_vcon(vcon)


def test_a_folder_keeps_the_original_and_one_copy(tmp_path):
    source, folder = tmp_path / "call.vcon", tmp_path / "out"
    source.write_text(call(said("Marta Quill likes plums"), subject="Marta Quill"))
    folder.mkdir()
    curtmap.convert(source, "vcon", folder)
    (original,) = folder.glob("*.vcon")
    before = original.read_bytes()
    for own in ([], [], ["plums"]):
        curtmap.convert(
            source, "vcon", folder, options=Options(keep_structure=True, redact_text=own)
        )
    (copy,) = set(folder.glob("*.vcon")) - {original}
    assert original.read_bytes() == before
    assert "marta" not in copy.name.lower()
    assert "plums" not in copy.read_text("utf-8")


def test_without_the_flag_a_note_names_it(tmp_path):
    (source := tmp_path / "call.vcon").write_text(call(said("hi")))
    report = curtmap.convert(source, "vcon", tmp_path / "out.vcon", options=Options(redact=True))
    assert "structureDropped" in [notice.code for notice in report.items[0].notices]


def test_another_input_is_mapped_first_and_its_private_members_stay_behind(tmp_path):
    curt = curtmap.vcon_to_curt(curtmap.parse_vcon(call(said(f"card {CARD}"))))
    curt.conversation.messages[0].extras["otherTexts"] = ["an earlier draft"]
    curt.conversation.extras["cwd"] = "/srv/plums"
    (source := tmp_path / "a.curt").write_text(curtmap.serialize_curt(curt))
    output = tmp_path / "out.vcon"
    curtmap.convert(source, "vcon", output, options=Options(keep_structure=True))
    text = output.read_text("utf-8")
    assert "card __REDACTED_REF_1" in text
    assert not any(word in text for word in ("earlier draft", "plums"))
    with pytest.raises(curtmap.UsageError):
        curtmap.convert(source, "curt", tmp_path / "b.curt", options=Options(keep_structure=True))


def test_all_that_a_party_states_is_masked_where_it_recurs():
    card = [["fn", {}, "text", "Ivo Brandt"], ["adr", {}, "text", ["", "9 Wexford Road"]]]
    parties = [
        {"org": "Zorblax Bank", "id": "C-99812", "civicaddress": {"hno": "417", "rd": "Larkspur"}},
        {"jcard": ["vcard", card]},
    ]
    text = "Zorblax Bank; C-99812; 417 Larkspur; Brandt; 9 Wexford Road; a bank has 417 desks"
    body = redacted(call(said(text), parties=parties))["dialog"][0]["body"]
    assert body == "".join(f"__REDACTED_REF_{n}; " for n in range(1, 6)) + "a bank has 417 desks"


def test_sensitive_json_numbers_are_masked_and_others_stay():
    secret = {"password": 98127364, "card": 4111111111111111.0, "zip": 35401, "party": 12025550143}
    harmless = {"end": 35401, "passed": 120, "max_tokens": 4096, "score": 0.5}
    parties = [PARTIES[0] | {"civicaddress": {"pc": "35401"}}, {}]
    document = call(said(secret | harmless, "application/json", "json"), parties=parties)
    body = redacted(document)["dialog"][0]["body"]
    assert [name for name in body if str(body[name]).startswith("__REDACTED")] == list(secret)


@pytest.mark.parametrize(
    "body",
    [
        {"cvv": "737"},
        {"cvv_number": "737"},
        {"cardCVC": 737},
        {"security_code": [7, 3, 7]},
        {"keyed": [4, *[1] * 15]},
        {"keyed": list(CARD.replace(" ", ""))},
        {"keyed": [4111, 1111, 1111, 1111]},
    ],
)
def test_a_card_code_and_a_card_in_an_array_are_masked(body):
    result = redacted(call(said(body, "application/json", "json")))
    [masked] = result["dialog"][0]["body"].values()
    assert set(masked if isinstance(masked, list) else [masked]) == {"__REDACTED_REF_1"}
    assert result["redacted_strings"] == [{"ref": 1, "type": "FIN_ID_NUM"}]


def test_other_arrays_of_numbers_stay():
    body = {"scores": [1, 5, 3, 4], "years": [2024, 2025], "dialog": [4, *[1] * 15]}
    assert redacted(call(said(body, "application/json", "json")))["dialog"][0]["body"] == body
