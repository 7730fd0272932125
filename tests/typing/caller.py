"""The public API as a caller uses it. mypy checks this with no `Any` allowed; it is never run."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path
from typing import assert_type

import curtmap
from curtmap_models.curt import Conversation, Envelope, Message
from curtmap_models.openclaw import AssistantMessage, Line, MessageEntry, UserMessage
from curtmap_models.vcon import Dialog, Party, Vcon

notices: list[curtmap.Notice] = []

curt = curtmap.parse_curt(b"")
assert_type(curt, Envelope)
assert_type(curt.conversation.messages[0].role, curtmap.Role)
assert_type(curtmap.curt_filename(curt), str)
made = Conversation(id="", title="", created_at=0, updated_at=0, messages=[])
assert_type(curtmap.serialize_curt(made), str)

vcon = curtmap.curt_to_vcon(curt, text_only=True, vcon_version="0.4.0", on_notice=notices.append)
assert_type(vcon.dialog, list[Dialog] | None)
assert_type(curtmap.parse_vcon(curtmap.serialize_vcon(vcon)), Vcon)
assert_type(curtmap.vcon_to_curt(vcon, roles={"agent": "assistant"}), Envelope)
assert_type((notices[0].code, notices[0].count, notices[0].is_loss), tuple[str, int, bool])

options = curtmap.Options(since=datetime.now(), sessions=["a"], converters=curtmap.get_converter)
for found in curtmap.read([Path("a"), "b"], options=options):
    assert_type(found, Envelope)
report = curtmap.convert("in", "vcon", Path("out"), executor=ThreadPoolExecutor())
assert_type((report.counts, report.items[0].output), tuple[dict[str, int], Path | None])

for hit in curtmap.search("eggs", "in"):
    assert_type(hit.snippet, str)
assert_type(curtmap.stats("in", by="model").total, curtmap.StatsRow)
assert_type(curtmap.upgrade_vcon(vcon), Vcon)
signed = curtmap.sign_vcon(vcon, key="key.pem", cert="chain.pem")
assert_type(curtmap.verify_vcon(signed), tuple[Vcon, curtmap.SignatureVerdict])

try:
    curtmap.parse_curt("")
except curtmap.InputError as error:
    assert_type((error.path, error.reason, error.source), tuple[str, str, str])


def party(speaker: curtmap.Speaker, _: type[Party]) -> Party:
    return Party(name=f"{speaker.role} of {speaker.conversation.title}")


def message(imported: curtmap.Imported[UserMessage], _: type[Message]) -> Message:
    assert_type(imported.source.idempotency_key, str | None)
    return Message(id=imported.id, role="user", content="", timestamp=imported.timestamp)


def model(line: Line) -> str | None:
    # A model's constructor takes JSON values, so naming the class itself counts as an `Any`.
    match line:
        case MessageEntry(message=AssistantMessage(model=name)):  # type: ignore[misc]
            return assert_type(name, str | None)
    return None


for line in curtmap.parse_openclaw(b""):
    model(line)

now, call = datetime.now().astimezone(), curtmap.VconBuilder(subject="A call")
ada = assert_type(call.party("Ada", type="person"), curtmap.VconHandle[Party])
audio = call.recording([ada, [ada], None], b"", start=now, mediatype="audio/ogg")
scores = {"joy": 0.5}
call.analysis("sentiment", scores, vendor="Acme", of=[audio, call.attachment(ada, "", start=now)])
curtmap.write(assert_type(call.build(), Vcon), "vcon", "call.vcon")
curtmap.write([call.build(), made], "markdown", "notes")
counts = curtmap.Tokens(input=1, output=2).to_json()
Message(id="", role="assistant", content="", timestamp=0, tokens=counts)

# An ignore that is not needed is an error, so these show that mistakes are caught.
curtmap.curt_to_vcon(curt, vcon_version="0.3.0")  # type: ignore[arg-type]
Message(id="", role="boss", content="", timestamp=0)  # type: ignore[arg-type]
call.party(type="preson")  # type: ignore[arg-type]
call.analysis(type="txet", body="", vendor="")  # type: ignore[arg-type]
call.incomplete([ada], "bussy", start=now)  # type: ignore[arg-type]
call.text(ada, "Hi", start=now, type="txet")  # type: ignore[call-arg]
call.text(ada, "Hi", start="yesterday")  # type: ignore[arg-type]
call.text(ada, "Hi", start=now, encoding="utf8")  # type: ignore[call-arg]
call.text(0, "Hi", start=now)  # type: ignore[arg-type]
call.text(audio, "Hi", start=now)  # type: ignore[arg-type]
call.recording([ada], b"", start=now)  # type: ignore[call-arg]
curtmap.unheard_of()  # type: ignore[attr-defined]
