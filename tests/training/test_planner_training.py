"""From videos with a planted answer, through prepare, train and evaluate, to a plan."""

import json
import math
import shutil
import zlib
from dataclasses import replace

import numpy as np
import pytest
import torch
from PIL import Image

from engine import InputError, Planner, evaluate, prepare, train
from engine.data.planning.folder import PlannerData
from engine.data.planning.step_table import AnnotatedVideo, Segment
from engine.data.planning.windows import boundary_features
from engine.planning.model import PlanningModel
from engine.planning.network import DESCRIPTION, STATES
from tests.support.samples import write_video

pytestmark = pytest.mark.slow

ORDERS = {"paint": ["red", "orange", "yellow", "pink"], "dye": ["navy", "cyan", "green", "lime"]}
SECONDS = 8


class ColourEncoder:
    name = "colours"

    def encode_images(self, images):
        colours = torch.tensor(np.array([np.asarray(image).mean((0, 1)) / 255 for image in images])).float()
        return torch.nn.functional.normalize((colours @ self._random("pictures", 3, 24) * 2).cos(), dim=-1)

    def encode_texts(self, texts):
        return torch.nn.functional.normalize(torch.cat([self._random(text, 1, 12) for text in texts]), dim=-1)

    def _random(self, key, *shape):
        return torch.randn(shape, generator=torch.Generator().manual_seed(zlib.crc32(key.encode())))


def swatch(colour):
    return Image.new("RGB", (32, 32), colour)


@pytest.fixture(scope="module", autouse=True)
def colour_encoder():
    with pytest.MonkeyPatch.context() as patch:
        for module in ("backbones.encoder", "training.planner.train", "api"):
            patch.setattr(f"engine.{module}.load_encoder", lambda name: ColourEncoder())
        yield


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    root = tmp_path_factory.mktemp("planted")
    (root / "videos").mkdir()
    rows = ["video,task,step,start,end,split"]
    for task, order in ORDERS.items():
        for take, split in enumerate(["train"] * 3 + ["val", "test"]):
            write_video(
                root / "videos" / f"{task}{take}.mp4", [swatch(c) for c in order for _ in range(SECONDS)], rate=1
            )
            rows += [
                f"{task}{take},{task},{c},{at * SECONDS + 1},{(at + 1) * SECONDS - 2},{split}"
                for at, c in enumerate(order)
            ]
    (root / "table.csv").write_text("\n".join(rows))
    prepare.main(f"videos --videos {root}/videos --table {root}/table.csv --out {root}/data".split())
    sentences = {
        task: {c: {side: [f"{side} {c} {n}" for n in range(3)] for side in ("before", "after")} for c in order}
        for task, order in ORDERS.items()
    }
    (root / "data" / "sentences.json").write_text(json.dumps(sentences))
    return root / "data"


def trained(data, out, *options):
    train.main(["planner", "--data", str(data), "--out", str(out), *options])
    return out


def scores(capsys, checkpoint, data, *options):
    capsys.readouterr()
    evaluate.main(["planner", "--checkpoint", str(checkpoint), "--data", str(data), "--json", *options])
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


@pytest.fixture(scope="module")
def checkpoint(data):
    return trained(data, data.parent / "default")


def test_the_default_recovers_every_planted_plan(checkpoint, data, capsys, tmp_path):
    results = scores(capsys, checkpoint, data, "--predictions", str(tmp_path / "plans.jsonl"))
    assert [(r["horizon"], r["sr"], r["macc"], r["miou"]) for r in results] == [(3, 100, 100, 100), (4, 100, 100, 100)]
    assert results[0].items() >= {"split": "test", "encoder": "colours", "window": "conventional", "seeds": [0]}.items()
    assert json.loads((tmp_path / "plans.jsonl").read_text().splitlines()[0])["predicted"] == ORDERS["paint"][:3]


def test_baselines(checkpoint, data, capsys):
    rates = {
        kind: scores(capsys, checkpoint, data, "--horizon", "3", "--baseline", kind)[0]["sr"]
        for kind in ("random", "blind", "retrieval")
    }
    assert rates == {"random": 0, "blind": 25, "retrieval": 100}


def test_the_checkpoint_plans_from_pixels_and_infers_the_length(checkpoint):
    ends = swatch("cyan"), swatch("lime")
    for picture in ends:
        picture.paste("black", (0, 0, 2, 2))  # A picture of one flat colour is blank, and gets no descriptions.
    plan = Planner.load(checkpoint).plan(*ends)
    assert (plan.task.id, [step.name for step in plan.steps]) == ("dye", ["cyan", "green", "lime"])
    assert "cyan" in plan.start_states[0].text
    assert "lime" in plan.goal_states[0].text
    assert len(plan.mid_states) == 2


def test_a_checkpoint_of_an_unnamed_encoder_plans_from_features_only(checkpoint, tmp_path):
    config = shutil.copytree(checkpoint, tmp_path / "copy") / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"encoder": None}))
    planner, ends = Planner.load(config.parent), [swatch("red"), swatch("yellow")]
    plan = planner.plan_features(*ColourEncoder().encode_images(ends), 3)
    assert ([step.name for step in plan.steps], len(plan.goal_states)) == (ORDERS["paint"][:3], 5)
    with pytest.raises(InputError, match="unnamed encoder"):
        planner.plan(*ends)


def test_a_picture_unlike_the_training_videos_is_unfamiliar(checkpoint):
    planner = Planner.load(checkpoint)
    assert not planner.plan(swatch("red"), swatch("pink")).unfamiliar
    assert planner.plan(swatch("purple"), swatch("gray")).unfamiliar


def test_one_video_with_two_times(checkpoint, data):
    plan = Planner.load(checkpoint).plan(data.parent / "videos" / "paint4.mp4", start_time=10, goal_time=21)
    assert [step.name for step in plan.steps] == ["orange", "yellow"]
    assert (plan.start.times, plan.goal.times) == ([9, 10, 11], [20, 21, 22])


def test_restrictions_hold_or_are_refused(checkpoint):
    planner, ends = Planner.load(checkpoint), (swatch("red"), swatch("pink"))
    plan = planner.plan(*ends, 3, "paint", exclude=["Orange"], repeats=False)
    assert [step.name for step in plan.steps] == ["red", "yellow", "pink"]
    assert planner.plan(*ends, task="dye").task.id == "dye"
    with pytest.raises(InputError, match="No plan fits"):
        planner.plan(*ends, 4, "paint", exclude=["orange"], repeats=False)
    with pytest.raises(InputError, match="1 to 8 steps"):
        planner.plan(*ends, 9)


def test_the_paper_preset_learns_the_plans(data, tmp_path, capsys):
    [result] = scores(capsys, trained(data, tmp_path, "--preset", "paper", "--epochs", "90"), data)
    assert (result["horizon"], result["sr"]) == (3, 100)
    with pytest.raises(InputError, match="No plan fits"):
        Planner.load(tmp_path).plan(swatch("red"), swatch("pink"), task="paint", done=["yellow"])


def paper_network(data, out, switch=""):
    return PlanningModel.load(trained(data, out, "--preset", "paper", "--epochs", "1", *switch.split())).network


def responses(network):
    """Which parts of the network the step logits, the mid-states and the training loss depend on."""
    features, task = torch.ones(1, 2, 24), torch.tensor([0])
    encoded = network.encode(features)

    def decoded(**changes):
        return network.decode(replace(encoded, **changes), task, 3)

    def reads(sentences):
        changed = encoded.sentences.clone()
        changed[:, sentences] += 1
        return not torch.allclose(decoded(sentences=changed).step_logits, decoded().step_logits)

    return {
        "reads states": reads(STATES),
        "reads descriptions": reads(DESCRIPTION),
        "predicts mid-states": bool(decoded().mid_states.any()),
        "has a state decoder": hasattr(network, "state_decoder"),
        "mid-states read the task head": not torch.equal(
            decoded(task_logits=encoded.task_logits + 1).mid_states, decoded().mid_states
        ),
        "learned to align": float(network.log_scale) != pytest.approx(math.log(1 / 0.07), abs=1e-5),
    }


@pytest.fixture(scope="module")
def published(data):
    return responses(paper_network(data, data.parent / "paper"))


@pytest.mark.parametrize(
    ("switch", "changed"),
    [
        ("--no-alignment", {"learned to align"}),
        ("--no-mid-states", {"predicts mid-states", "has a state decoder", "mid-states read the task head"}),
        ("--decoders 1", {"has a state decoder", "mid-states read the task head"}),
        ("--memory descriptions", {"reads states", "reads descriptions"}),
        ("--memory random", {"reads states"}),
        ("--no-task-in-states", {"mid-states read the task head"}),
    ],
)
def test_each_ablation_removes_its_part_and_nothing_else(switch, changed, published, data, tmp_path):
    ablated = responses(paper_network(data, tmp_path, switch))
    assert {part for part in published if published[part] != ablated[part]} == changed


def test_a_blank_frame_is_flagged_however_low_the_threshold(checkpoint):
    planner = Planner.load(checkpoint)
    planner.model.familiarity = replace(planner.model.familiarity, threshold=torch.tensor(-1.0))
    assert planner.plan(swatch("red"), swatch("pink")).doubt is None
    assert planner.plan(swatch("red"), swatch("black")).doubt == "goal"


def test_the_probabilistic_variant_reports_its_spread(data, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("engine.planning.search.SAMPLES", 40)
    [result] = scores(capsys, trained(data, tmp_path, "--preset", "paper", "--epochs", "2", "--probabilistic"), data)
    assert 0 < result["kl"] <= result["nll"]
    assert 0 <= result["mode_precision"] < 100


def test_a_video_that_was_learned_from_is_refused_as_a_test(checkpoint, data, tmp_path, capsys):
    table = shutil.copytree(data, tmp_path / "data") / "steps.csv"
    table.write_text(table.read_text().replace(",val", ",test"))
    with pytest.raises(InputError, match="learned from these test videos"):
        scores(capsys, checkpoint, table.parent)


def test_features_of_another_precision_are_pointed_out(checkpoint, data, tmp_path, capsys):
    settings = shutil.copytree(data, tmp_path / "data") / "data.json"
    stored = json.loads(settings.read_text())
    assert stored["precision"] and PlanningModel.load(checkpoint).config.precision == stored["precision"]
    settings.write_text(json.dumps(stored | {"precision": "float64"}))
    evaluate.main(["planner", "--checkpoint", str(checkpoint), "--data", str(settings.parent)])
    assert "these are float64" in capsys.readouterr().err


def test_a_finished_run_is_not_overwritten(checkpoint, data):
    with pytest.raises(InputError, match="finished run"):
        trained(data, checkpoint)


def test_features_of_another_encoder_are_refused_by_name(checkpoint, data, tmp_path, capsys):
    other = shutil.copytree(data, tmp_path / "data")
    (other / "data.json").write_text('{"encoder": "shapes"}')
    with pytest.raises(InputError, match=r"colours.*shapes"):
        scores(capsys, checkpoint, other)


@pytest.mark.parametrize("damaged", ["model.safetensors", "vocabulary.json", "config.json"])
def test_a_damaged_checkpoint_is_named(damaged, checkpoint, tmp_path):
    copy = shutil.copytree(checkpoint, tmp_path / "copy")
    (copy / damaged).write_bytes((copy / damaged).read_bytes()[:100])
    with pytest.raises(InputError, match="copy"):
        Planner.load(copy)


@pytest.mark.parametrize(("window", "expected"), [("conventional", [0.5, 5, 5, 8.5]), ("pdpp", [1, 4, 6, 8])])
def test_window_rules(window, expected, tmp_path):
    (tmp_path / "features").mkdir()
    np.savez(tmp_path / "features" / "v.npz", features=np.arange(10.0)[:, None])
    video = AnnotatedVideo("v", "t", "train", (Segment("a", 0, 5.9), Segment("b", 5, 9)))
    assert boundary_features(PlannerData(tmp_path, [video], window=window), [video]).flatten().tolist() == expected
