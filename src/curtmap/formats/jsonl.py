"""One chat request a line. Without tool calls and ids, it can be sent to any model again."""

import re

from curtmap.context import Context
from curtmap.conversation.losses import count_dropped, count_dropped_ids, without_surrogates
from curtmap.wire.writing import as_line, dumps
from curtmap.writing import Bundle, Writer
from curtmap_models.curt import Envelope

_OUR_LINE = re.compile(rb'\{"messages":\[(\]\}\n|\{"role":"\w+","content":")')


class JsonlWriter(Writer):
    name = "jsonl"
    extensions = (".jsonl",)
    bundle = Bundle("conversations.jsonl", is_ours=lambda start: bool(_OUR_LINE.match(start)))

    def write(self, curt: Envelope, context: Context) -> bytes:
        kept = [
            message
            for position, message in enumerate(curt.conversation.messages)
            if message.role in ("user", "assistant") or (message.role, position) == ("system", 0)
        ]
        count_dropped(curt, kept, (), context)
        if not kept:
            return b""
        count_dropped_ids(kept, context)
        request = {"messages": [{"role": m.role, "content": m.content} for m in kept]}
        return as_line(without_surrogates(dumps(request), context))


WRITER = JsonlWriter()
