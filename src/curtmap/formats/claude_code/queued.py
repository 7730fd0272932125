"""Follow the queue in which prompts and notices wait while the model replies."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import count, islice

from curtmap.context import Context
from curtmap.formats.claude_code import relayed
from curtmap.formats.claude_code.prompts import Body, displayed, has_results, plain_text
from curtmap_models import claude_code as models
from curtmap_models.claude_code import Link, QueueOperation, UserLine

# A real queue is short. Looking no further keeps a damaged one from taking quadratic time.
_MOST_COMPARED = 64


def attached_prompt(line: Link) -> Body:
    if isinstance(line, models.AttachmentLine) and line.attachment.type == "queued_command":
        return line.attachment.prompt
    return None


def with_queued_prompts(lines: Sequence[Link], context: Context) -> Iterator[tuple[Link, Link]]:
    """Yield each line as it is written and as it is read.

    A prompt typed during a reply, in an attachment or a queue line, is read as a user line.
    """
    if not any(isinstance(line, QueueOperation) or attached_prompt(line) for line in lines):
        yield from zip(lines, lines, strict=True)
        return
    queue, numbers = _Queue(lines), count(1)
    for line in lines:
        if content := queue.follow(line) or attached_prompt(line):
            yield line, _as_user_line(line, content, line.uuid or f"queued-{next(numbers)}")
        else:
            yield line, line
    for line in queue.unsent():
        context.set_aside("hidden", line, code="unsentPrompts")


def _as_user_line(line: Link, content: Body, id_: str) -> UserLine:
    prompt = UserLine(
        type="user",
        message=models.Prompt(content=content),
        uuid=id_,
        timestamp=line.timestamp,
        forked_from=line.forked_from,
    )
    if isinstance(line, models.AttachmentLine):
        attachment = line.attachment
        prompt.origin = attachment.origin
        if attachment.is_meta or attachment.command_mode == "task-notification":
            prompt.prompt_source = "system"
    return prompt


def _text(content: Body) -> str:
    return plain_text(content).strip()


class _Queue:
    """Replays the queue. Most lines do not say what they take from it, and some are missing."""

    def __init__(self, lines: Sequence[Link]) -> None:
        self._waiting: deque[QueueOperation] = deque()
        self._unexplained_dequeues = 0
        self._attached = Counter(map(_text, filter(None, map(attached_prompt, lines))))
        texts = (_text(line.message.content) for line in lines if isinstance(line, UserLine))
        # Notices have ids, so unlike a typed "yes" the same text is always the same notice.
        self._notices_with_a_line = {text for text in texts if relayed.unwrap(text)}

    def follow(self, line: Link) -> Body:
        """Apply a line. Return what it sends to the model, unless another line has that too."""
        if isinstance(line, UserLine) and self._waiting and not has_results(line):
            self._forget_delivered(_text(line.message.content))
        elif isinstance(line, models.AssistantLine):
            self._settle_dequeues()
        elif isinstance(line, QueueOperation):
            return self._apply(line)
        return None

    def unsent(self) -> list[QueueOperation]:
        """Return the typed prompts that still wait at the end of the transcript."""
        self._settle_dequeues()
        unsent = (x for x in self._waiting if x.content and not self._has_own_line(x.content))
        return [item for item in unsent if displayed(plain_text(item.content)).role == "user"]

    def _apply(self, line: QueueOperation) -> Body:
        if line.operation == "enqueue":
            self._waiting.append(line)
        elif line.operation == "popAll":
            self._waiting.clear()
            self._unexplained_dequeues = 0
        elif line.operation == "remove":
            self._settle_dequeues()
            taken = self._take(line.content)
            return None if self._has_own_line(taken) else taken
        else:  # The user line that follows a dequeue tells what it took.
            self._unexplained_dequeues += 1
        return None

    def _take(self, named: Body) -> Body:
        """Take the named item, or else the oldest one that does not arrive in a line of its own."""
        oldest = list(islice(self._waiting, _MOST_COMPARED))
        if not named:
            oldest.sort(key=lambda item: _text(item.content) in self._notices_with_a_line)
        for item in oldest:
            if not named or _text(item.content) == _text(named):
                self._waiting.remove(item)
                return named or item.content
        return named

    def _forget_delivered(self, text: str) -> None:
        """Remove the items that a user line delivers: several on their own lines, or a command."""
        forms = f"\n{text}\n{displayed(text).text}\n"
        seen = set()
        for item in list(islice(self._waiting, _MOST_COMPARED)):
            if (wanted := _text(item.content)) and wanted not in seen and f"\n{wanted}\n" in forms:
                seen.add(wanted)
                self._waiting.remove(item)
                self._unexplained_dequeues = max(self._unexplained_dequeues - 1, 0)

    def _settle_dequeues(self) -> None:
        for _ in range(min(self._unexplained_dequeues, len(self._waiting))):
            self._waiting.popleft()
        self._unexplained_dequeues = 0

    def _has_own_line(self, item: Body) -> bool:
        """Whether a user line or an attachment has the item. An attachment stands for one only."""
        text = _text(item)
        if item and self._attached[text] > 0:
            self._attached[text] -= 1
            return True
        return text in self._notices_with_a_line
