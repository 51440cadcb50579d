import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from engine.backbones import chat
from engine.errors import InputError, ModelError


class Handler(BaseHTTPRequestHandler):
    """Gives the server's planned responses, and then echoes."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.append((self.path, self.headers["Authorization"], request))
        echo = {"choices": [{"message": {"content": request["messages"][-1]["content"].upper()}}]}
        status, body = self.server.planned.pop(0) if self.server.planned else (200, echo)
        if status is None:
            time.sleep(0.3)
            return
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("STATEWISE_API_KEY", "secret")
    monkeypatch.setattr(chat, "RETRY_PAUSES_SECONDS", (0, 0))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as mock:
        mock.seen, mock.planned = [], []
        threading.Thread(target=mock.serve_forever, args=(0.01,), daemon=True).start()
        yield mock
        mock.shutdown()


def ask(server, *texts, path="/v1/"):
    model = chat.load_chat("tiny", f"http://127.0.0.1:{server.server_port}{path}")
    return model.reply([[{"role": "user", "content": text}] for text in texts], 7)


@pytest.mark.parametrize("path", ["/v1", "/v1/", "/v1/chat/completions"])
def test_replies_come_in_order(server, path):
    assert ask(server, *"abcdef", path=path) == list("ABCDEF")
    asked, key, request = server.seen[0]
    assert (asked, key) == ("/v1/chat/completions", "Bearer secret")
    assert (request["model"], request["max_tokens"], request["temperature"]) == ("tiny", 7, 0)


def test_another_services_key_is_never_sent(server, monkeypatch):
    monkeypatch.delenv("STATEWISE_API_KEY")
    monkeypatch.setenv("OPENAI_API_KEY", "other")
    ask(server, "a")
    assert server.seen[0][1] is None


def test_a_busy_server_is_asked_again(server):
    server.planned = [(429, {}), (503, {})]
    assert ask(server, "a") == ["A"]


@pytest.mark.parametrize(
    ("planned", "message"),
    [
        ([(401, {"error": "secret is wrong"})], "401.*STATEWISE_API_KEY"),
        ([(429, {})] * 3, "429"),
        ([(200, "<html>")], "OpenAI-compatible"),
        ([(200, {"choices": [{"message": {"content": None, "refusal": "No."}}]})], "refused to answer: No."),
    ],
)
def test_refusals_are_explained_without_the_key(server, planned, message):
    server.planned = planned
    with pytest.raises(ModelError, match=message) as error:
        ask(server, "a")
    assert "secret" not in str(error.value)


def test_a_silent_server_times_out(server, monkeypatch):
    monkeypatch.setattr(chat, "TIMEOUT_SECONDS", 0.05)
    server.planned = [(None, None)]
    with pytest.raises(ModelError, match="did not answer within"):
        ask(server, "a")


def test_an_endpoint_needs_a_scheme():
    with pytest.raises(InputError, match="should start with http"):
        chat.load_chat("tiny", "my-server/v1")
