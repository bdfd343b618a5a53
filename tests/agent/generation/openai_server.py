"""An OpenAI-compatible server on loopback that follows a script."""

import json
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


@dataclass
class Reply:
    text: str | None = ""
    finish: str = "stop"
    status: int = 200
    body: object = None
    headers: dict = field(default_factory=dict)
    delay: float = 0


class OpenAiServer(ThreadingHTTPServer):
    """Gives the replies in `script`, then "NONE"."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script, self.requests, self.models = [], [], ["only"]
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A client that has timed out is gone."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        models = {"data": [{"id": name} for name in self.server.models]}
        self._send(Reply(body=models) if self.server.models else Reply(status=404, body="Nothing"))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(
            {**body, "path": self.path, "key": self.headers["Authorization"]}
        )
        step = self.server.script.pop(0) if self.server.script else "NONE"
        self._send(Reply(step) if isinstance(step, str) else step)

    def _send(self, reply):
        time.sleep(reply.delay)
        text = {"message": {"content": reply.text}} if "chat" in self.path else {"text": reply.text}
        body = reply.body or {"choices": [{**text, "finish_reason": reply.finish}]}
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(reply.status)
        for name, value in {**reply.headers, "Content-Length": len(data)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass
