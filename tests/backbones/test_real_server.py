"""The chat client against `transformers serve`, a real OpenAI-compatible server, on loopback."""

import socket
import subprocess
import sys
import time

import pytest

from engine.backbones.chat import load_chat
from engine.backbones.hub import model_folder

pytestmark = [pytest.mark.models, pytest.mark.slow]
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture
def served(monkeypatch):
    """The model's name on the server, and the server's address."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    folder = str(model_folder(MODEL))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [
        "transformers.cli.transformers",
        "serve",
        folder,
        "--host=127.0.0.1",
        f"--port={port}",
        "--dtype=float32",
    ]
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with subprocess.Popen([sys.executable, "-m", *command]) as server:
        try:
            deadline = time.monotonic() + 180
            while not is_listening(port):
                assert server.poll() is None and time.monotonic() < deadline
                time.sleep(0.2)
            yield folder, f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_a_served_model_answers_as_it_does_locally(served):
    questions = [[{"role": "user", "content": f"What is the capital of {land}?"}] for land in ("France", "Italy")]
    paris, rome = replies = load_chat(*served).reply(questions, 9)
    assert "Paris" in paris and "Rome" in rome
    assert replies == load_chat(MODEL).reply(questions, 9)
