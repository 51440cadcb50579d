"""The endpoints, through gradio_client and curl, with stand-in models."""

import json
import shutil
import subprocess
from pathlib import Path

import httpx
import pytest
from gradio_client import Client, handle_file
from gradio_client.exceptions import AppError

from demo.rendering import EXAMPLES
from engine import parse_recipe
from engine.recipes.export import export_as_one_file
from engine.recipes.illustrator import Illustrator
from engine.recipes.sheet.starting import unpack
from tests.support.samples import ROOT
from tests.support.serving import serving, wait_until
from tests.support.stand_ins import RECIPE, Painter, Planner, Writer, differing, drawn_sheet, pictures_in

CLIP = EXAMPLES / "omelet.mp4"
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def client(app, tmp_path_factory):
    client = Client(app.url, verbose=False, analytics_enabled=False, download_files=tmp_path_factory.mktemp("got"))
    yield client
    client.close()


def curl(*arguments):
    if not shutil.which("curl"):
        pytest.skip("No curl on PATH.")
    return subprocess.run(["curl", "-sS", *arguments], capture_output=True, text=True, check=True, timeout=60).stdout


def call(app, name, **body):
    address = f"{app.url}/gradio_api/call"
    started = json.loads(curl(f"{address}/v2/{name}", "-H", "Content-Type: application/json", "-d", json.dumps(body)))
    event, data = curl(f"{address}/{name}/{started['event_id']}").strip().splitlines()[-2:]
    return event.removeprefix("event: "), json.loads(data.removeprefix("data: "))


def as_file(path):
    return {"path": str(path), "meta": {"_type": "gradio.FileData"}}


def test_only_the_documented_endpoints_are_listed(client):
    listed = client.view_api(print_info=False, return_format="dict")
    assert set(listed["named_endpoints"]) == {
        "/parse",
        "/plan",
        "/describe",
        "/illustrate",
        "/redraw",
        "/export",
        "/models",
    }
    manual = (ROOT / "docs" / "api.md").read_text()
    for name, endpoint in listed["named_endpoints"].items():
        assert all(
            f"`{word}`" in manual for word in (name, *(each["parameter_name"] for each in endpoint["parameters"]))
        )


def test_answers_are_those_of_python(client):
    assert client.predict(RECIPE, api_name="/parse") == parse_recipe(RECIPE).to_dict()
    states = Illustrator(Writer(), Painter()).describe(RECIPE)
    assert client.predict(RECIPE, api_name="/describe") == [state.to_dict() for state in states]
    planned = client.predict(handle_file(CLIP), horizon=2, goal_time=5, api_name="/plan")
    assert planned == Planner().plan(CLIP, horizon=2, goal_time=5).to_dict()
    assert client.predict(api_name="/models")["painters"][:3] == ["builtin", "sd-turbo", "scene"]


def test_a_sheet_travels_with_each_call(client, tmp_path):
    expected = drawn_sheet(tmp_path / "expected")
    sheet, saved = client.predict(RECIPE, api_name="/illustrate")
    assert sheet == expected.to_dict()
    page = client.predict(handle_file(saved), "html", api_name="/export")
    assert Path(page).read_bytes() == export_as_one_file(expected, "html")[1]
    sheet, saved = client.predict(handle_file(saved), 5, "Charred onion.", onward=True, lock=[8], api_name="/redraw")
    assert sheet["steps"][4]["caption"] == "Charred onion."
    assert differing(pictures_in(expected.folder), pictures_in(unpack(saved, tmp_path / "got").folder)) == [5, 6]


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("/parse", {"recipe": 5}, "valid string"),
        ("/describe", {"recipe": ""}, "empty|no text|Paste"),
        ("/plan", {"start": handle_file(CLIP), "goal_time": 99}, "past the end"),
        ("/plan", {"start": "omelet.mp4"}, "upload"),
        ("/plan", {"start": handle_file(CLIP), "planner": "checkpoints/planner"}, "not offered"),
        ("/illustrate", {"recipe": RECIPE, "painter": "someone/else"}, "not offered"),
        ("/illustrate", {"recipe": RECIPE, "painter": "sd-turbo"}, "needs a download"),
        ("/export", {"sheet": handle_file(CLIP), "format": "html"}, "not a saved sheet"),
    ],
)
def test_errors_name_their_cause(client, name, arguments, cause):
    with pytest.raises(AppError, match=cause):
        client.predict(api_name=name, **arguments)


def test_a_sheet_cannot_choose_its_painter(app, client, tmp_path):
    list(Illustrator(Writer(), Painter("someone/else")).illustrate(RECIPE, tmp_path / "sheet"))
    saved = shutil.make_archive(tmp_path / "saved", "zip", tmp_path / "sheet")
    sheet, _ = client.predict(handle_file(saved), 5, api_name="/redraw")
    assert sheet["steps"][4]["painter"] == "builtin"
    assert app.models.painters_loaded == ["builtin"]


@pytest.mark.parametrize("how", ["cancelled", "dropped"])
def test_an_abandoned_call_stops_drawing(app, how):
    painter, api, session = app.models.the_painter, f"{app.url}/gradio_api", {"session_hash": how}
    painter.hold_at = "Whisked"
    painter.may_paint.clear()
    painter.painted.clear()
    function = next(fn._id for fn in app.blocks.fns.values() if fn.api_name == "illustrate")
    which = {"fn_index": function, **session}
    event = httpx.post(f"{api}/queue/join", json={"data": [RECIPE, None, 0, True, "oak", "red"], **which}).json()
    with httpx.stream("GET", f"{api}/queue/data", params=session):
        wait_until(lambda: len(painter.painted) == 2)
        if how == "cancelled":
            httpx.post(f"{api}/cancel", json=which | event)
    wait_until(lambda: not any(each.alive for job in app.blocks._queue.active_jobs for each in job or ()))
    painter.may_paint.set()
    # Visitors take turns, so by the end of a whole later call the abandoned one would have drawn again.
    assert call(app, "illustrate", recipe=RECIPE)[0] == "complete"
    assert len(painter.painted) == 2 + 8


def test_curl(app):
    [uploaded] = json.loads(curl("-F", f"files=@{CLIP}", f"{app.url}/gradio_api/upload"))
    assert call(app, "plan", start=as_file(uploaded)) == ("complete", [Planner().plan(CLIP).to_dict()])
    event, (_, saved) = call(app, "illustrate", recipe=RECIPE)
    assert httpx.get(saved["url"]).content.startswith(b"PK")
    event, data = call(app, "parse", recipe="Ingredients\n1 onion")
    assert event == "error"
    assert "no steps" in data["error"]


def test_paths_and_addresses_are_refused(app):
    private = drawn_sheet(app.storage.shelf("a" * 64).folder / "sheet").picture_file(1)
    roundabout = app.storage.uploads / ".." / private.relative_to(app.folder)
    for named in (private, roundabout, CLIP, f"{app.url}/favicon.ico"):
        refused = httpx.post(f"{app.url}/gradio_api/call/v2/plan", json={"start": as_file(named)})
        assert (refused.status_code, "Only uploaded files" in refused.text) == (403, True)
        for route in ("file=", "file/"):
            assert "Only uploaded files" in httpx.get(f"{app.url}/gradio_api/{route}{named}").text


def test_it_is_on_loopback_without_analytics(app):
    assert (app.blocks.server_name, app.blocks.analytics_enabled) == ("127.0.0.1", False)


def test_a_password_guards_the_endpoints(tmp_path):
    with serving(tmp_path, password="sésame") as app, httpx.Client(base_url=app.url) as visitor:
        for password, status in (("wrong", 401), ("sésame", 200)):
            visitor.post("/login", data={"username": "anyone", "password": password})
            assert visitor.post("/gradio_api/call/v2/parse", json={"recipe": RECIPE}).status_code == status
