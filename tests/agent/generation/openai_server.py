"""An OpenAI-compatible server on loopback that follows a script."""

import json
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread


@dataclass
class Reply:
    text: str | None = ""
    finish: str = "stop"
    status: int = 200
    body: object = None
    headers: dict = field(default_factory=dict)
    delay: float = 0
    spaces: int = 0
    """How many spaces come before the body, 20 a second."""


class OpenAiServer(ThreadingHTTPServer):
    """Gives what `rule` returns for a request, or else the replies in `script`, then "NONE"."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script, self.requests, self.models = [], [], ["only"]
        self.rule = lambda body: None
        self.stopped = Event()
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.stopped.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A client that has timed out is gone."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        names = self.server.models
        models = {"data": [{"id": name} for name in names or []]}
        self._send(Reply(status=404, body="Nothing") if names is None else Reply(body=models))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        keys = {"key": self.headers["Authorization"], "azure_key": self.headers["api-key"]}
        self.server.requests.append({**body, "path": self.path, **keys})
        script = self.server.script
        step = self.server.rule(body) or (script.pop(0) if script else "NONE")
        self._send(Reply(step) if isinstance(step, str) else step)

    def _send(self, reply):
        if self.server.stopped.wait(reply.delay):
            return
        text = {"message": {"content": reply.text}} if "chat" in self.path else {"text": reply.text}
        body = reply.body or {"choices": [{**text, "finish_reason": reply.finish}]}
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(reply.status)
        for name, value in {**reply.headers, "Content-Length": reply.spaces + len(data)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        for _ in range(reply.spaces):
            self.wfile.write(b" ")
            time.sleep(0.05)
        self.wfile.write(data)

    def log_message(self, *_):
        pass
