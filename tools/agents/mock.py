"""A model server on loopback that follows a script, and records every request."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

from tools.agents.protocols import Object, messages_events, responses_events, user_texts
from tools.agents.script import Reply, Request, Script, Tokens

_APIS = {"/v1/messages": messages_events, "/v1/responses": responses_events}
_UNSCRIPTED = Reply("The script has no reply to this.", is_turn=False)


class Mock(ThreadingHTTPServer):
    """Serves at `url` within a `with` block, and lists what it got in `requests`."""

    def __init__(self, script: Script) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests: list[Request] = []
        self.unused = {prompt: list(replies) for prompt, replies in script.items()}
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def answer(self, request: Request) -> list[Object]:
        """Record the request, and return its reply's events, or none if it is not for a model."""
        with self._lock:
            self.requests.append(request)
            number = len(self.requests)
            events = _APIS.get(request.path.partition("?")[0])
            if not events or not isinstance(request.body, dict):
                return []
            texts = reversed(list(user_texts(request.body)))
            prompt = next((key for text in texts for key in self.unused if key in text), None)
            step = _UNSCRIPTED if prompt is None else self._next_step(prompt, request)
        request.reply = step
        # No two counts are equal, so one that is swapped, lost or doubled shows in the sums.
        written = 300 + number if events is messages_events else 0
        request.tokens = Tokens(100 + number, 1000 + number, written, 20 + number)
        return list(events(step, request.tokens, request.body["model"]))

    def _next_step(self, prompt: str, request: Request) -> Reply:
        if not self.unused[prompt]:
            return _UNSCRIPTED
        request.prompt = prompt
        step = self.unused[prompt].pop(0)
        return step(request) if callable(step) else step


class _Handler(BaseHTTPRequestHandler):
    server: Mock

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        with suppress(ValueError):
            body = json.loads(body)
        headers = {name.lower(): value for name, value in self.headers.items()}
        events = self.server.answer(Request(self.command, self.path, headers, body))
        with suppress(ConnectionError):
            self.send_response(200 if events else 404)
            self.send_header("content-type", "text/event-stream")
            self.end_headers()
            for event in events:
                self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    do_GET = do_HEAD = do_PUT = do_PATCH = do_DELETE = do_POST

    def log_message(self, format: str, *args: Any) -> None:
        """Print nothing, since the record has every request."""
