import pytest
from bs4 import BeautifulSoup
from PIL import Image

from demo.models_tab import model_html
from engine.files import write_json


@pytest.fixture
def checkpoint(tmp_path):
    (tmp_path / "README.md").write_text("# Mine\n<script>go()</script>")
    return tmp_path


def test_scores_have_units_a_baseline_and_a_curve_and_fitted_weights_are_not_scores(checkpoint):
    score = {"measure": "Whole plan right", "value": 31.25, "unit": "%", "baseline": 12, "baseline_name": "Chance"}
    write_json(checkpoint / "metrics.json", {"scores": [score], "weights": {"matcher": 50.891}})
    Image.new("RGBA", (60, 40)).save(checkpoint / "curve.png")
    page = BeautifulSoup(model_html("mine", checkpoint), "html.parser")
    assert [bar.text for bar in page.select(".bar")] == ["This model31.25%", "Chance12%"]
    assert (len(page("img")), page("script"), "50.89" in page.text) == (1, [], False)


@pytest.mark.parametrize(("metrics", "said"), [({"loss": 1}, "no scores"), ({"scores": [3]}, "cannot be read")])
def test_missing_or_damaged_scores_are_explained(checkpoint, metrics, said):
    write_json(checkpoint / "metrics.json", metrics)
    assert said in model_html("mine", checkpoint)
