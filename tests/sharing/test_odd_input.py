"""Shared copies of conversations that are easy to get wrong."""

import json
import subprocess
import sys

from tests.sharing.samples import CALL, KEY, WORD, shared
from tests.support import PNG_URI, contents, curt, message, save, texts


def redacted_arguments(value, **options):
    call = CALL | {"arguments": json.dumps(value)}
    result = shared(curt(message("", "assistant", toolCalls=[call])), **options)
    return json.loads(result["messages"][0]["toolCalls"][0]["arguments"])


def test_json_in_a_string_stays_valid(here):
    given = {"password": 4711**2, "path": "/home/nadia\nadia", "log": "é\nmysql -pAb1x9\n", "n": 1}
    assert redacted_arguments(given) == {
        "password": "[REDACTED:password:1]",
        "path": "/home/[REDACTED:user:1]\nadia",
        "log": "é\nmysql -p[REDACTED:password:2]\n",
        "n": 1,
    }


def test_own_text_goes_even_across_the_strings_of_json(here):
    result = redacted_arguments(["Acme", "Ltd", True], redact_text=['Acme", "Ltd', "true"])
    assert result == ["[REDACTED:text:1]", "[REDACTED:text:1]", True]


def test_colour_codes_hide_nothing_and_stay(here):
    value = curt("mysql -p\x1b[1mAb1x9\x1b[0m", f"{KEY[:4]}\x1b[m{KEY[4:]}")
    assert texts(shared(value)) == [
        "mysql -p\x1b[1m[REDACTED:password:1]\x1b[0m",
        "[REDACTED:api-key:1]",
    ]


def test_a_commands_words_and_a_wrapped_value_are_covered(here):
    value = curt(message(argv=["mysql", "-pAb1x9"], token={"value": WORD}))
    (result,) = shared(value)["messages"]
    assert result["argv"] == ["mysql", "-p[REDACTED:password:1]"]
    assert result["token"] == {"value": "[REDACTED:secret:1]"}


def test_a_secret_glued_to_an_image_goes_and_the_image_stays(here):
    assert texts(shared(curt(PNG_URI + KEY, f"{PNG_URI}password={WORD}"))) == [
        f"{PNG_URI}[REDACTED:api-key:1]",
        f"{PNG_URI}password=[REDACTED:password:1]",
    ]


def test_nul_and_half_a_surrogate_pair_stay(here):
    value = curt(f"\ud800 token={WORD}\0{PNG_URI}")
    assert texts(shared(value)) == [f"\ud800 token=[REDACTED:secret:1]\0{PNG_URI}"]


def test_allowing_a_text_does_not_allow_its_parts_elsewhere(here):
    value = curt(f"{WORD}b@mail.test b@mail.test password={WORD}")
    assert texts(shared(value, allow_text=[f"{WORD}b@mail.test"])) == [
        f"{WORD}b@mail.test [REDACTED:email:1] password=[REDACTED:password:1]"
    ]


def test_own_text_spares_the_names_of_token_counts(here):
    result = shared(curt(message("input", tokens={"input": 7})), redact_text=["input"])
    assert result["messages"][0]["tokens"] == {"input": 7}


def test_ids_that_are_redacted_stay_apart_and_linked(cli):
    save("a", curt("one", id="a@mail.test"))
    save("b", curt("two", id="b@mail.test", leaderId="a@mail.test"))
    cli("curt", "a", "b", "-o", "out", "--redact")
    copies = [json.loads(text)["conversation"] for text in contents("out").values()]
    leader, agent = sorted(copies, key=texts)
    assert leader["id"] == agent["leaderId"] != agent["id"]
    assert "mail.test" not in str(copies)


def test_omit_reaches_every_place(here):
    thought = "<think>gone</think>"
    reply = message(
        f"{thought}{thought}said",
        "assistant",
        displayedText=f"{thought}shown",
        otherTexts=["gone"],
        thinkingSignature="gone",
        reasoning_details=[{"text": "gone"}],
        tool_results=["gone"],
        nonTextContent=[{"type": "odd", "content": [{"type": "image", "data": "gone"}]}],
        attachments=[{"mimeType": "image/png", "data": "gone"}, {"name": "notes"}],
    )
    value = curt(message("asked", otherTexts=["gone"]), reply, message("<think>gone", "assistant"))
    text = json.dumps(shared(value, redact=False, omit=["tools", "reasoning", "images"]))
    assert "gone" not in text
    assert all(word in text for word in ("said", "shown", "notes", "asked"))


def test_many_backslashes_and_many_secrets_end(here):
    """If the time grew with the square of the length, this would take hours."""
    many = "\n".join(f"password='aaaa{number}x{'b' * (number % 900)}'" for number in range(2000))
    save("a", curt("\\n" + "\\" * 1_000_000, many))
    command = [sys.executable, "-m", "curtmap", "curt", "a", "--redact"]
    result = subprocess.run(command, timeout=120, check=True, capture_output=True)
    assert b"[REDACTED:password:2000]" in result.stdout
