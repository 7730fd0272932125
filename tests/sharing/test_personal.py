"""Account numbers, and what `--redact-personal` adds."""

import json
import re

import pytest

from curtmap import Options
from curtmap.sharing.redact.strings import find_spans
from tests.sharing.samples import shared
from tests.support import curt, message, read, save, texts

PERSONAL = Options(redact_personal=True)
ACCOUNTS = [
    ("card", "it is <4111 1111 1111 1111> 12 29."),
    ("card", "<378282246310005>"),
    ("card", f"<Four one one one, {'one one one one, ' * 2}double one one one>, thanks"),
    ("iban", "to <DE89 3704 0044 0532 0130 00> please"),
    ("iban", "<GB82WEST12345698765432>."),
    ("iban", "<N O nine three eight six zero one one one one seven nine four seven>"),
    ("ssn", "<536-22-8726>"),
    ("ssn", "my SSN is <078051120>"),
    ("ssn", "it's <five three six, two two, eight seven two six>."),
]
OTHERS = [
    ("phone", "on <+44 20 7946 0958>."),
    ("phone", "on <020 7946 0958>."),
    ("phone", "on <(415) 555-0132>"),
    ("phone", "<four one five five five five oh one three two>"),
    ("ip", "from <10.1.2.3>:80"),
    ("ip", "from [<2001:db8::1>]"),
    ("name", "Author: <Ada Byron> "),
]


def found(text, options=PERSONAL):
    return [(span.kind, text[span.start : span.end]) for span in find_spans([text], options)[0]]


@pytest.mark.parametrize(("kind", "marked"), ACCOUNTS + OTHERS)
def test_a_value_is_found_under_its_flag(kind, marked):
    text = re.sub("[<>]", "", marked) + ("<>" if kind == "name" else "")
    expected = [(kind, re.search("<(.*)>", marked)[1])]
    assert found(text) == expected
    assert found(text, Options(redact=True)) == (expected if (kind, marked) in ACCOUNTS else [])


@pytest.mark.parametrize(
    "text",
    [
        "4111 1111 1111 1112 and DE88 3704 0044 0532 0130 00",
        "at 1735689600000, 1735689600000007 or 2026-01-02 10:11:12 +0100",
        '"order_id": 4111111111111111, 0.4111111111111111, ab4111111111111111',
        "version 1.2.3.4, v1.2.3.4, x==4.5.0.1, 1.2.3.4.5, 127.0.0.1",
        "a[1::2], std::add, 536228726",
    ],
)
def test_a_harmless_number_stays(text):
    assert found(text) == []


def test_a_withheld_party_goes_wherever_it_recurs(here):
    said = "I will ask Will, or OKAFOR of 12 Elm Road on 4155550132. Willow is an agent."
    party = {"name": "Will Okafor", "tel": "+14155550132", "civicaddress": {"rd": "Elm Road"}}
    dialog = {"type": "text", "parties": [0, 1], "body": said, "encoding": "none"}
    vcon = {"vcon": "0.4.0", "parties": [party, {"name": "Agent"}], "dialog": [dialog]}
    (result,), _ = read(save("call.vcon", vcon), redact_personal=True)
    assert re.sub(r"REDACTED:|:\d", "", texts(result)[0]) == (
        "I will ask [name], or [name] of 12 [address] on [phone]. Willow is an agent."
    )


def test_a_senders_name_goes_only_on_request(here):
    value = curt(message("Hi", senderName="Inès Roy"), "Hello, Roy")
    assert "Roy" in json.dumps(shared(value))
    assert "Roy" not in json.dumps(shared(value, redact_personal=True))


def test_the_name_of_a_chat_message_is_known_though_withheld(here):
    chat = {"messages": [{"role": "user", "name": "Marta_Roy", "content": "I am Marta"}]}
    (result,), _ = read(save("chat.json", chat), redact_personal=True)
    assert texts(result) == ["I am [REDACTED:name:1]"]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("cvv", 737),
        ("cardCvc", "7372"),
        ("CVV2", "037"),
        ("security_code", 737),
        ("number", 4111111111111111),
        ("ssn", 536228726),
    ],
)
def test_a_member_of_a_card_goes_even_as_a_number(here, name, value):
    members = {name: value, "amount": 123456789012, "cvv_result": 200}
    calls = [{"id": "a", "name": "pay", "arguments": members}]
    copy = shared(curt(message(json.dumps(members), "assistant", toolCalls=calls)))
    reply = copy["messages"][0]
    for result in (json.loads(reply["content"]), reply["toolCalls"][0]["arguments"]):
        assert result[name].startswith("[REDACTED:")
        assert result | {name: value} == members


@pytest.mark.parametrize("text", ["CVV: 737", "my cvc is 737.", "&cvv2=737&", "<cvv>737</cvv>"])
def test_the_code_on_a_card_is_found_in_text(text):
    assert found(text, Options(redact=True)) == [("password", "737")]


@pytest.mark.parametrize("gap", ["\n", " "])
def test_counting_gives_no_card(gap):
    assert found(gap.join(map(str, range(2200, 2300))), Options(redact=True)) == []


def test_a_card_may_take_four_lines_but_not_in_a_column_of_numbers():
    card = "4111\n1111\n1111\n1111"
    assert found(f"It is\n{card}\n1229") == [("card", card)]
    assert found(f"1080\n{card}\n1229") == []
