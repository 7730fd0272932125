"""What the index holds of each conversation, and how `list` and `stats` take it out again."""

import json
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from itertools import chain

from curtmap import selection
from curtmap.analysis.summary import Summary, summarise
from curtmap.analysis.usage import ConversationUsage, sharing, usage_of
from curtmap.archive.index import Row
from curtmap.archive.index_words import words_of
from curtmap.batch.recall import Recall
from curtmap.conversation.text_search import texts_of
from curtmap.outcomes import Loaded


def entry_of(loaded: Loaded) -> tuple[dict[str, bytes], str]:
    """Return a conversation's parts and its words."""
    from curtmap.analysis.search import said_in

    conversation = loaded.curt.conversation
    parts = {
        "facts": json.dumps(selection.facts_of(conversation, loaded.cwd), default=list).encode(),
        "summary": json.dumps(summarise(loaded)._replace(source="")).encode(),
        "said": b"%r\n%b" % (conversation.updated_at, said_in(conversation)),
        "usage": usage_of(loaded, estimate=_has_prices()).to_bytes(),
    }
    texts = chain([conversation.title], *map(texts_of, conversation.messages))
    return parts, words_of(texts)


@cache
def _has_prices() -> bool:
    return bool(find_spec("genai_prices"))


def sharing_rows(usage_parts: Iterable[bytes]) -> set[int]:
    return sharing([ConversationUsage.from_bytes(part).keys for part in usage_parts])


def _summary(row: Row, source: str, _: object) -> Summary:
    return Summary._make(json.loads(row.part("summary").decode()))._replace(source=source)


def _usage(row: Row, *_: object) -> ConversationUsage:
    return ConversationUsage.from_bytes(row.part("usage"), row.index_file, row.is_alone)


USAGE = Recall(_usage, ("usage",))
SUMMARY = Recall(_summary, ("summary",))
SUMMARY_AND_USAGE = Recall(lambda *a: (_summary(*a), _usage(*a)), (*SUMMARY.parts, *USAGE.parts))
