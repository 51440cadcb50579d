import base64
import io
from email import message_from_bytes

import pytest
from PIL import Image

from engine.errors import ModelError
from engine.recipes.painters.endpoint import ADDRESS_VARIABLE, KEY_VARIABLE, EndpointPainter
from tests.support.model_server import Response, model_server, unsupported
from tests.support.scenes import scene_of


def form_of(request):
    form = message_from_bytes(f"Content-Type: {request.headers['Content-Type']}\r\n\r\n".encode() + request.body)
    return {part.get_param("name", header="Content-Disposition"): part.get_payload(decode=True) for part in form.walk()}


def answer_with(content):
    return Response({"data": [{"b64_json": base64.b64encode(content).decode()}]})


@pytest.fixture
def server(monkeypatch):
    """It sends back the picture that it was given. The drawing is a plain colour, so that nothing is rendered."""
    colours = {"Fried egg.": "yellow"}
    monkeypatch.setattr(
        "engine.recipes.painters.scene.ScenePainter.paint",
        lambda _, caption, previous, seed, scene: Image.new("RGB", (8, 8), colours[caption] if scene else "black"),
    )
    with model_server(lambda request: answer_with(form_of(request)["image"])) as running:
        for name, value in {ADDRESS_VARIABLE: running.address, KEY_VARIABLE: "ours", "no_proxy": "127.0.0.1"}.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setenv("STATEWISE_API_KEY", "the chat server's")
        yield running


def paint():
    return EndpointPainter("endpoint:photos").paint("Fried egg.", Image.new("RGB", (8, 8), "red"), 0, scene_of("egg"))


def test_the_server_is_sent_the_scene_and_the_caption_with_its_own_key(server):
    assert paint().getpixel((0, 0)) == (255, 255, 0)
    [request] = server.seen
    assert (request.path, request.headers["Authorization"]) == ("/v1/images/edits", "Bearer ours")
    assert form_of(request)["model"] == b"photos" and form_of(request)["prompt"].startswith(b"Fried egg. ")
    assert Image.open(io.BytesIO(form_of(request)["image"])).size == (1024, 1024)


def test_an_option_that_the_model_refuses_is_dropped(server):
    echo = server.answer
    server.answer = lambda ask: unsupported("response_format") if "response_format" in form_of(ask) else echo(ask)
    assert paint().size == (1024, 1024)


def test_a_link_is_not_followed(server):
    server.answer = lambda _: Response({"data": [{"url": f"{server.address}/picture.png"}]})
    with pytest.raises(ModelError, match="follows no links"):
        paint()


@pytest.mark.parametrize(
    ("response", "message"), [(answer_with(b"text"), "cannot be read"), (Response({"data": []}), "OpenAI-compatible")]
)
def test_an_answer_without_a_picture_is_explained(server, response, message):
    server.answer = lambda _: response
    with pytest.raises(ModelError, match=message):
        paint()


def test_nothing_is_sent_until_an_address_is_named(monkeypatch):
    monkeypatch.delenv(ADDRESS_VARIABLE, raising=False)
    with pytest.raises(ModelError, match=ADDRESS_VARIABLE):
        EndpointPainter("endpoint:photos")
