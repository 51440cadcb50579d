import base64
import io
import threading

import pytest
from PIL import Image

from engine.backbones import endpoint
from engine.backbones.chat import REASONING_TOKENS, load_chat
from engine.backbones.procedures import write_procedure
from engine.errors import InputError, ModelError
from tests.support.model_server import Response, completion, model_server, unsupported

SOON = {"Retry-After-Ms": "1"}


def echo(request):
    return completion(request.json["messages"][-1]["content"].upper())


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("STATEWISE_API_KEY", "secret")
    with model_server(echo) as running:
        yield running


def ask(server, *texts, route=""):
    return load_chat("tiny", server.address + route).reply([[{"role": "user", "content": text}] for text in texts], 7)


@pytest.mark.parametrize("route", ["", "/", "/chat/completions"])
def test_replies_come_in_order(server, route):
    assert ask(server, *"abcdef", route=route) == list("ABCDEF")
    first = server.seen[0]
    assert (first.path, first.headers["Authorization"]) == ("/v1/chat/completions", "Bearer secret")
    assert (first.json["model"], first.json["max_tokens"], first.json["temperature"]) == ("tiny", 7, 0)


def test_a_query_in_the_address_is_sent_but_never_shown(server):
    server.answer = lambda _: Response({}, 404)
    with pytest.raises(ModelError, match="404") as error:
        ask(server, "a", route="?code=hidden")
    assert server.seen[0].path == "/v1/chat/completions?code=hidden"
    assert "hidden" not in str(error.value)


def test_another_services_settings_are_never_sent(server, monkeypatch):
    monkeypatch.delenv("STATEWISE_API_KEY")
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "theirs")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Token: theirs")
    ask(server, "a")
    assert "theirs" not in str(server.seen[0].headers) and "Authorization" not in server.seen[0].headers


def test_a_redirect_is_not_followed(server):
    with model_server(echo) as other:
        server.answer = lambda _: Response({}, 307, {"Location": f"{other.address}/chat/completions"})
        with pytest.raises(ModelError, match="307"):
            ask(server, "a")
    assert not other.seen


def test_a_busy_or_failing_server_is_asked_again_after_the_pause_that_it_names(server, monkeypatch):
    pauses, planned = [], [Response({}, 429, {"Retry-After": "17"}), Response({}, 500, SOON)]
    monkeypatch.setattr("time.sleep", pauses.append)
    server.answer = lambda request: planned.pop(0) if planned else echo(request)
    assert ask(server, "a") == ["A"]
    assert sum(pauses) == pytest.approx(17, abs=1)


def test_a_reasoning_model_gets_the_options_that_it_takes_and_room_to_think(server):
    def reasoning_model(request):
        if "max_tokens" in request.json:
            return unsupported("max_tokens", "Use 'max_completion_tokens' instead.")
        if "temperature" in request.json:
            return unsupported("temperature")
        return echo(request) if request.json["max_completion_tokens"] > 1000 else completion("", "length")

    server.answer, chat = reasoning_model, load_chat("tiny", server.address)
    assert [chat.reply([[{"role": "user", "content": text}]], 7) for text in "ab"] == [["A"], ["B"]]
    assert len(server.seen) == 4 + 1


@pytest.mark.parametrize("content", ["<think>\nHmm.\n</think>\n\nEggs.", "Hmm.</think>Eggs.", " Eggs.\n"])
def test_reasoning_is_left_out_of_a_reply(server, content):
    server.answer = lambda _: completion(content)
    assert ask(server, "a") == ["Eggs."]


@pytest.mark.parametrize(
    "cut_off",
    [
        completion(None, "length", reasoning_content="Hmm"),
        completion("Eg", "length", reasoning="Hmm."),
        completion("<think>Hmm", "length"),
        completion("<think>Hmm.</think>Eg", "length"),
    ],
)
def test_a_reply_that_reasoning_cut_short_is_never_returned(server, cut_off):
    server.answer = lambda _: cut_off
    with pytest.raises(ModelError, match="before it had answered"):
        ask(server, "a")
    assert [request.json["max_tokens"] for request in server.seen] == [7, 7 + REASONING_TOKENS]


@pytest.mark.parametrize(
    ("response", "message"),
    [
        (Response({"error": "secret is wrong"}, 401), "401.*STATEWISE_API_KEY"),
        (Response({"error": {"message": "No such model."}}, 400), "400.*No such model"),
        (Response({}, 429, SOON), "429"),
        (Response("<html>", headers={"Content-Type": "text/html"}), "OpenAI-compatible"),
        (Response({"choices": []}), "OpenAI-compatible"),
        (completion(None, refusal="No."), "refused to answer: No."),
    ],
)
def test_refusals_are_explained_without_the_key(server, response, message):
    server.answer = lambda _: response
    with pytest.raises(ModelError, match=message) as error:
        ask(server, "a")
    assert "secret" not in str(error.value)


def test_a_silent_server_times_out(server, monkeypatch):
    monkeypatch.setattr(endpoint, "TIMEOUT_SECONDS", 0.05)
    monkeypatch.setattr(endpoint, "RETRIES", 0)
    gave_up = threading.Event()
    server.answer = lambda request: gave_up.wait(10) and echo(request)
    with pytest.raises(ModelError, match="did not answer within"):
        ask(server, "a")
    gave_up.set()


@pytest.mark.parametrize(
    ("address", "message"), [("my-server/v1", "should start with http"), ("http://me:pw@my-server", "password")]
)
def test_a_bad_address_is_refused(address, message):
    with pytest.raises(InputError, match=message):
        load_chat("tiny", address)


def test_a_vision_model_gets_two_small_pictures_and_its_steps_are_read(server):
    reply = "Sure!\n\n1. **Fold** the paper.\nStep 2: Open  it.\n3) Fly it.\n4. Fly it.\nEnjoy."
    server.answer = lambda _: completion(reply)
    start, goal = Image.new("RGB", (2000, 1000), "red"), Image.new("RGBA", (20, 10), "blue")
    start.info["comment"] = b"taken at home"
    assert write_procedure(load_chat("eyes", server.address), start, goal) == ["Fold the paper.", "Open it.", "Fly it."]
    parts = [part for part in server.seen[0].json["messages"][0]["content"] if part["type"] == "image_url"]
    files = [base64.b64decode(part["image_url"]["url"].partition(",")[2]) for part in parts]
    assert [Image.open(io.BytesIO(file)).size for file in files] == [(768, 384), (20, 10)]
    assert b"taken at home" not in files[0]


def test_an_answer_without_steps_is_not_made_into_a_procedure(server):
    server.answer = lambda _: completion("I cannot see pictures.")
    with pytest.raises(ModelError, match="I cannot see pictures"):
        write_procedure(load_chat("eyes", server.address), Image.new("RGB", (8, 8)), "a paper plane")
