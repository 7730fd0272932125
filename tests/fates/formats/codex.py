"""Specimens of Codex's files: each is a store, with the lines of each file and of the index."""

import json
import shutil

import zstandard

from tests.fates.converting import read
from tests.formats.codex import lines as x
from tests.support import DATE, PNG_URI, save_lines

EVERY_KIND = [
    x.header(git={"branch": "main"}, source="cli", timestamp="2025-12-31T00:00:00Z"),
    x.settings(),
    x.user("Rule", "Hi", labels=["agents_md.instructions", "user.text"]),
    *x.typed("<skill>mine</skill>"),
    x.user("<skill>also mine</skill>", {"type": "input_image", "image_url": PNG_URI}),
    x.event(
        "item_completed",
        item={"type": "UserMessage", "content": x.parts("<skill>also mine</skill>")},
    ),
    x.item("reasoning", summary=x.parts("Hm", type_="summary_text")),
    x.call(),
    x.item("custom_tool_call", call_id="c2", name="patch", input="text"),
    x.item("web_search_call", action={"query": "eggs"}),
    x.item("image_generation_call", id="g"),
    x.count(5, 5),
    x.result(),
    x.item("tool_search_output", call_id="c2", tools=["a"]),
    x.reply("Done"),
    x.count(5, 10),
    x.count(5, 10),
    x.reply("Uncounted"),
    x.reply("Summary"),
    x.line("compacted", {"message": "So far: Summary"}),
    x.reply("Marked") | {"metadata": {"compaction_output": True}},
    x.reply("More"),
    x.record(7),
    x.reply("Unrecorded"),
    x.line("token_usage_record", {"response_id": "r", "model": "small", "usage": x.usage(9)}),
    x.line("compacted", {"compaction_response_id": "r"}),
    x.event("error", message="Refused"),
    x.event("task_complete", error={"message": "Failed"}),
    *x.typed("Cancelled"),
    x.event("thread_rolled_back", num_turns=1),
    x.line("world_state", {"state": {}}),
]
SUBAGENT = x.numbered(
    [
        x.header(source={"subagent": "review"}, subagent_history_start_ordinal=2),
        x.user("The parent's"),
        x.reply("Mine"),
    ]
)
REWOUND = {
    x.A: x.numbered([x.header(), x.user("One"), x.user("Two")]),
    f"{x.A}_{x.B}": x.continuing(x.A, 2, [x.user("Three")]),
}
STORES = [
    {"files": {x.A: EVERY_KIND}, "index": []},
    {"files": {x.A: SUBAGENT}, "index": []},
    {"files": REWOUND, "index": [{"id": x.A, "thread_name": "Named"}]},
]


def convert(store, keep_private):
    shutil.rmtree("home", ignore_errors=True)
    save_lines("home/session_index.jsonl", store["index"])
    for ids, lines in store["files"].items():
        x.rollout(lines, ids)
    return read("home", keep_private)


def roots(store):
    lines = [(line, "Line") for lines in store["files"].values() for line in lines]
    return [*lines, *((entry, "IndexEntry") for entry in store["index"])]


CASE = (STORES, convert, roots)

BARE = [{"id": x.A, "timestamp": DATE, "instructions": None}, x.user("Hi")["payload"]]
SEEDS = ["\n".join(map(json.dumps, lines)).encode() for lines in (EVERY_KIND, SUBAGENT, BARE)]
SEEDS.append(zstandard.compress(SEEDS[0]))
