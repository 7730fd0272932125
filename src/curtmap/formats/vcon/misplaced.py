"""Notice people's words in members that vCon does not define, as in files that only resemble it."""

from collections.abc import Mapping

from curtmap.context import Context
from curtmap.wire.values import Json

_CONTENT_NAMES = frozenset(
    {"body", "text", "content", "message", "messages", "msg", "html", "subject", "summary"}
    | {"transcript", "transcripts", "transcription", "utterance", "utterances", "turns"}
    | {"dialogs", "dialogue", "dialogues", "analyses", "attachment", "attachments"}
)


def count_misplaced(members: Mapping[str, Json], text: str | None, context: Context) -> None:
    """Count as lost each unknown member that holds words, unless they repeat `text`.

    `text` is what was read in their place, if anything was. Where it is empty, the words are
    probably somewhere else, so any prose counts, whatever its name, except in `meta`.
    """
    for name, value in members.items():
        context.note("unknownContent", _holds_words(name, value, text), name)


def _holds_words(name: str, value: Json, text: str | None) -> bool:
    any_prose_counts = text == "" and name not in ("meta", "metadata")
    pending = [(value, name.lower() in _CONTENT_NAMES)]
    while pending:
        value, is_content = pending.pop()
        if isinstance(value, dict):
            pending += [(v, is_content or k.lower() in _CONTENT_NAMES) for k, v in value.items()]
        elif isinstance(value, list):
            pending += [(item, is_content) for item in value]
        elif isinstance(value, str) and (words := value.strip()) and value != text:
            is_prose = " " in words or not words.isascii()
            if is_content or (is_prose and any_prose_counts):
                return True
    return False
