import pytest
from PIL import Image


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STATEWISE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def plain_cards(monkeypatch):
    """A real card for a step with no food is rendered, which takes longer than a whole sheet of stand-in pictures."""
    monkeypatch.setattr("engine.recipes.sheet.drawing.draw_card", lambda *_: Image.new("RGB", (128, 128), "linen"))


def pytest_collection_modifyitems(items):
    """A browser test that types just as the page loads or opens a box sometimes loses that race, so it runs again."""
    for item in items:
        if item.get_closest_marker("browser"):
            item.add_marker(pytest.mark.flaky(reruns=2))
