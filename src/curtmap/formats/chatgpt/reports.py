"""Deep research reports, which ChatGPT stores in the state of a widget and not as messages."""

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.chatgpt.messages import is_hidden, role_of
from curtmap.importing.set_aside import set_aside_content
from curtmap.wire.hooks import structure, unstructure
from curtmap.wire.reading import parse_at
from curtmap.wire.values import Json
from curtmap.wire.writing import dumps
from curtmap_models.chatgpt import Author, Content, Metadata, Turn, Widget

_REPORT_KEY = "report_message"
_DEEPEST_WIDGET = 6


class Reports:
    """Turns the reports of one conversation into replies. An export may hold each several times."""

    def __init__(self, branch: list[Turn], context: Context) -> None:
        self._context = context
        self._ids = {turn.id for turn in branch}
        self._texts = {_text(turn) for turn in branch if is_visible_reply(turn)}

    def after_their_turns(self, branch: list[Turn]) -> list[Turn]:
        """Return the branch, with each report after the first turn that holds it."""
        turns = []
        for turn in branch:
            turns.append(turn)
            metadata = turn.metadata or Metadata()
            widgets = {
                "chatgpt_sdk": metadata.chatgpt_sdk,
                "venus_widget_state": metadata.venus_widget_state,
            }
            for name, widget in widgets.items():
                reports = self.found_in(widget)
                if widget and not reports:
                    self._context.set_aside("unknown", widget, name, code="droppedFields")
                turns += self.unseen(reports, f"{turn.id}-report")
        return turns

    def unseen(self, reports: list[Turn], spare_id: str) -> list[Turn]:
        """Return the reports that the conversation does not have yet, as visible replies."""
        replies = []
        for report in reports:
            if (text := _text(report)) in self._texts:
                self._context.set_aside("hidden", report, _REPORT_KEY, code="echoesDropped")
                continue
            report.id = report.id or spare_id
            while report.id in self._ids:
                report.id += "-report"
            self._texts.add(text)
            self._ids.add(report.id)
            report.author, report.recipient = Author(role="assistant"), "all"
            if report.metadata:
                report.metadata.is_visually_hidden_from_conversation = None
            replies.append(report)
        return replies

    def found_in(self, value: Json, depth: int = _DEEPEST_WIDGET) -> list[Turn]:
        """Return the reports in a widget, the current state first."""
        if isinstance(value, str) and _REPORT_KEY in value:
            try:
                value = parse_at(value.strip(), 0)[0]
            except InputError:
                self._context.set_aside("damaged", value, _REPORT_KEY, code="unknownContent")
        if not isinstance(value, dict) or not depth:
            return []
        widget, reports = structure(value, Widget), []
        if widget.activity_messages:
            set_aside_content(widget.activity_messages, "activity_messages", self._context)
        if message := widget.report_message:
            report = structure(message, Turn) if isinstance(message, dict) else Turn()
            if isinstance(message, str):
                report.content = Content(parts=[message])
            if report.content:
                reports.append(report)
            else:
                set_aside_content(message, _REPORT_KEY, self._context)
        for inner in widget.widget_state, widget.tool_response_metadata, widget.venus_widget_state:
            reports += self.found_in(inner, depth - 1)
        return reports


def is_visible_reply(turn: Turn) -> bool:
    is_reply = role_of(turn) == "assistant" and turn.recipient in (None, "", "all")
    return is_reply and not is_hidden(turn)


def _text(turn: Turn) -> str:
    """Return what two copies of a report have in common."""
    content = turn.content or Content()
    strings = [part for part in content.parts or () if isinstance(part, str)]
    return "\n".join(strings).strip() or content.text or dumps(unstructure(content))
