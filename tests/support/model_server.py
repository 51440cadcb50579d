"""A stand-in for an OpenAI-compatible server on loopback, for the answers that a small real server cannot give."""

import json
import threading
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    path: str
    headers: Message
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Response:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class ModelServer:
    answer: Callable[[Request], Response]
    address: str = ""
    seen: list[Request] = field(default_factory=list)


def completion(content, finish_reason="stop", **message):
    return Response({"choices": [{"message": {"content": content, **message}, "finish_reason": finish_reason}]})


def unsupported(parameter, advice=""):
    """As OpenAI's service words it."""
    message = f"Unsupported parameter: '{parameter}' is not supported with this model. {advice}"
    return Response({"error": {"message": message, "type": "invalid_request_error", "param": parameter}}, 400)


@contextmanager
def model_server(answer):
    server = ModelServer(answer)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = Request(self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"])))
            server.seen.append(request)
            response = server.answer(request)
            self.send_response(response.status)
            for name, value in {"Content-Type": "application/json", **response.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(json.dumps(response.body).encode())

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as listener:
        server.address = f"http://127.0.0.1:{listener.server_port}/v1"
        threading.Thread(target=listener.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            listener.shutdown()
