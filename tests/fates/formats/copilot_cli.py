"""Copilot CLI's specimens."""

import json

from tests.fates.converting import read
from tests.formats.copilot_cli import lines as x

FILES = [{"assetId": "i"}, {"type": "directory"}]
CALLS = [x.call("c1", "patch", '{"a": 1}') | {"type": "custom"}, x.call("c2")]
LINES = [
    x.start(startTime="2025-01-01T00:00:00Z", context={"cwd": "/bakery"}),
    x.event("session.binary_asset", assetId="i", mimeType="image/png", data="AAAA"),
    x.prompt("Bake this.", attachments=FILES),
    x.usage("a"),
    x.reply("Starting.", apiCallId="a", toolRequests=CALLS),
    x.reply("Mine.", "helper"),
    x.result("c1", "Done", result={"content": "Done", "binaryResultsForLlm": FILES[:1]}),
    x.result("c2", "", error={"message": "Too light"}),
    x.event("tool.user_requested", toolCallId="c3", arguments={"command": "ls"}),
    x.result("c3", "rye.txt", shellExecution={"exitCode": 1}),
    x.result("c4", "Refused", success=False),
    x.event("session.error", message="Locked"),
]
MODELS = {
    "session.start": "Start",
    "session.binary_asset": "Attachment",
    "user.message": "Prompt",
    "assistant.message": "Reply",
    "tool.execution_complete": "Result",
    "tool.user_requested": "Command",
    "session.error": "Problem",
}


def convert(lines, keep_private):
    return read(x.log(lines), keep_private, from_format="copilot-cli")


def roots(lines):
    data = [(line["data"], MODELS[line["type"]]) for line in lines if line["type"] in MODELS]
    return [*((line, "Event") for line in lines), *data]


CASE = ([LINES], convert, roots)
SEEDS = ["\n".join(map(json.dumps, LINES)).encode()]
