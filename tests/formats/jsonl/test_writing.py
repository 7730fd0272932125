import json
import zipfile

import curtmap
from tests.support import curt, message, save


def test_a_line_holds_an_opening_system_message_and_the_prompts_and_replies(cli):
    roles = ["system", "user", "system", "assistant", "tool"]
    save("in/a.curt", curt(*(message(f"{role}\u2028", role, model="m") for role in roles)))
    save("in/b.curt", curt(message("late", "user"), message("", "system")))
    result = cli("jsonl", "in")
    first, second = map(json.loads, result.stdout.splitlines())
    kept = [{"role": role, "content": f"{role}\u2028"} for role in ("system", "user", "assistant")]
    assert (first, second) == (
        {"messages": kept},
        {"messages": [{"role": "user", "content": "late"}]},
    )
    assert "no place for: 3 (system, tool) [messagesDropped]" in result.stderr
    assert "no place for: 3 (model) [extrasDropped]" in result.stderr


def test_in_a_zip_the_lines_of_an_earlier_run_stay(here):
    for text in "aab":
        curtmap.convert(save("a.curt", curt(text)), "jsonl", "out.zip")
    with zipfile.ZipFile("out.zip") as archive:
        assert archive.namelist() == ["conversations.jsonl", "conversations-2.jsonl"]
