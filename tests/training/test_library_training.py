"""The shipped planner's own path, in small: sentences for frames, a library, and plans through it."""

import json

import pytest
import torch

from engine import InputError, Planner, train
from engine.cooking import as_recipe
from engine.data.planning.dishes import shipped_dishes
from engine.data.planning.folder import SENTENCES, write_settings, write_table
from engine.data.planning.pairs import LABELS
from engine.data.planning.shipped_data import PAIRS
from engine.data.planning.state_sentences import shipped_tasks
from engine.data.planning.step_table import AnnotatedVideo, Segment
from engine.planning.vocabulary import write_sentences
from tests.support.word_encoder import WordEncoder, picture_of

pytestmark = pytest.mark.slow

TASKS = ("coin/MakeBurger", "coin/MakePizza", "coin/PerformCPR")
FILMED = {"103": "Hamburger", "102": "Onion rings", "119": "Meatloaf", "107": "Fried calamari", "122": "Tomato soup"}
DISHES = {dish.name: dish for dish in shipped_dishes() if dish.name in (*FILMED.values(), "Gumbo", "Cheeseburger")}
GUMBO, ENCODER, HELD_OUT = DISHES["Gumbo"], WordEncoder(), "a frame that is held out"
STEW = "Nettle stew\nIngredients\n200 g nettles\n1 l water\nSteps\n1. Wash the nettles.\n2. Boil the nettles."


def shot(dish, step):
    return picture_of(f"{dish.states[step]} {dish.name}")


def write_pairs(folder):
    labels, records = json.loads(LABELS.read_text()), []
    frames = (name.split("/") for name, shown in labels["frames"].items() if TASKS[0] in shown)
    labelled = next((video, frame) for video, frame in frames if video not in labels["held_out"])
    for number, name in [*FILMED.items(), ("119", None)]:
        video = labelled[0] if number == "103" else name or labels["held_out"][0]
        captions = list(DISHES[name].states) if name else [HELD_OUT]
        paths = [folder / video / (f"{at}.png" if at else labelled[1]) for at in range(len(captions))]
        paths[0].parent.mkdir()
        for path, caption in zip(paths, captions, strict=True):
            picture_of(f"{caption} {name}").save(path, "PNG")
        records.append({"dish_id": number, "frames": list(map(str, paths)), "steps": captions})
    (folder / PAIRS).write_text("\n".join(map(json.dumps, records)))


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    data, tasks = tmp_path_factory.mktemp("data"), [task for task in shipped_tasks() if task.id in TASKS]
    videos = [
        AnnotatedVideo(
            f"{n}-{take}", task.id, split, tuple(Segment(s.label, at, at + 1) for at, s in enumerate(task.steps))
        )
        for n, task in enumerate(tasks)
        for take, split in enumerate(["train"] * 8 + ["val"])
    ]
    write_table(data, videos)
    write_sentences(data / SENTENCES, tasks)
    write_settings(data, ENCODER.name)
    write_pairs(data)
    with pytest.MonkeyPatch.context() as patch:
        for module in ("training.planner.train", "api"):
            patch.setattr(f"engine.{module}.load_encoder", lambda name: ENCODER)
        patch.setattr("engine.training.planner.cookbook.shipped_dishes", DISHES.values)
        patch.setattr("engine.cooking.states.RecipeStates._after", lambda _, r: tuple(f"after {s}" for s in r.steps))
        train.main(["planner", "--data", str(data), "--out", str(data / "run"), "--epochs", "2"])
        yield data / "run"


@pytest.fixture(scope="module")
def planner(checkpoint):
    return Planner.load(checkpoint)


def names(plan):
    return tuple(step.name for step in plan.steps)


def test_held_out_videos_take_no_part_in_training(checkpoint):
    assert any(text.endswith(" Meatloaf") for text in ENCODER.encoded)
    assert not any(HELD_OUT in text for text in ENCODER.encoded)


def test_a_dish_that_was_never_filmed_is_planned_from_its_start_to_its_goal(planner):
    plan = planner.plan(shot(GUMBO, 1), shot(GUMBO, -2))
    assert (plan.task.id, names(plan)) == ("dish/gumbo", GUMBO.steps[1:-1])
    assert [state.text for state in plan.mid_states] == list(GUMBO.states[1:-2])
    assert "language model" in plan.source
    assert "There is a cooking pot." in [state.text for state in plan.goal_states]
    recipe = as_recipe(plan)
    assert (recipe.ingredients, len(recipe.steps)) == (list(GUMBO.ingredients), len(GUMBO.steps))


def test_a_dish_that_is_also_a_task_is_one_entry(planner):
    assert [key for key, name in planner.tasks().items() if name in ("Hamburger", "Make a burger")] == [TASKS[0]]
    assert names(planner.plan(shot(GUMBO, 0), task="Make a burger"))[-1] == DISHES["Hamburger"].steps[-1]


def test_other_tasks_are_planned_by_the_network(planner):
    [task] = [task for task in planner.model.vocabulary.tasks if task.id == TASKS[2]]
    plan = planner.plan(*(picture_of(f"{step.description} {task.name}") for step in (task.steps[0], task.steps[-1])))
    assert (plan.task.id, names(plan)) == (task.id, tuple(step.name for step in task.steps))


def test_a_goal_in_words_binds_the_plan_whatever_the_start_shows(planner):
    plan = planner.plan(shot(GUMBO, 0), goal_text="a baked meatloaf")
    assert (plan.task.name, names(plan)[-1]) == ("Meatloaf", DISHES["Meatloaf"].steps[-1])
    assert planner.plan(shot(GUMBO, 0), goal_text="world peace").doubt == "goal"


@pytest.mark.parametrize("options", [{}, {"steps": list(GUMBO.steps)}])
def test_one_photo_gives_what_remains(planner, options):
    plan = planner.plan(picture_of(f"{GUMBO.steps[3]} {GUMBO.states[3]} gumbo"), **options)
    assert plan.pictured_step.name == GUMBO.steps[3]
    assert names(plan) in (GUMBO.steps[3:], GUMBO.steps[4:])
    assert all(step.after for step in plan.steps)


def test_cooking_is_never_left_out(planner):
    ends = shot(GUMBO, 0), shot(GUMBO, -1)
    assert names(planner.plan(*ends, exclude=["chopping the onion"])) == GUMBO.steps[1:]
    with pytest.raises(InputError, match="not cooked without"):
        planner.plan(*ends, task="Gumbo", exclude=["simmering"])
    other = planner.plan(*ends, exclude=["simmering"])
    assert other.task.name != "Gumbo" and other.unfamiliar


def test_a_collection_is_indexed_once_and_planned_among(checkpoint, tmp_path, capsys):
    (tmp_path / "stew.txt").write_text(STEW)
    (tmp_path / "broken.json").write_text("{")
    Planner.load(checkpoint, library=tmp_path)
    assert "broken.json" in capsys.readouterr().err
    (tmp_path / "soup.txt").write_text(STEW.replace("nettle", "sorrel").replace("Nettle", "Sorrel"))
    ENCODER.encoded.clear()
    planner = Planner.load(checkpoint, library=tmp_path)
    assert ENCODER.encoded and all("sorrel" in text.lower() for text in ENCODER.encoded)
    plan = planner.plan(picture_of("wash nettles"), picture_of("boil nettles stew"))
    assert (plan.task.id, names(plan)) == ("yours/nettle-stew", ("Wash the nettles.", "Boil the nettles."))
    assert "stew.txt" in plan.source


def test_a_damaged_index_is_made_again(checkpoint, tmp_path, monkeypatch):
    monkeypatch.setenv("STATEWISE_CACHE", str(tmp_path / "cache"))
    (tmp_path / "stew.txt").write_text(STEW)
    before = Planner.load(checkpoint, library=tmp_path / "stew.txt").procedures[0]
    for entry in (tmp_path / "cache").glob("collections-*/*"):
        entry.write_bytes(entry.read_bytes()[:20])
    assert Planner.load(checkpoint, library=tmp_path / "stew.txt").procedures[0] == before


def test_only_a_doubtful_plan_goes_to_the_vision_model(planner):
    class Chat:
        name, asked = "seer", 0

        def reply(self, conversations, max_tokens):
            self.asked += 1
            return ["1. Sand the board\n2. Oil the board"]

    helped = Planner(planner.model, vision_model=(chat := Chat()))
    assert helped.plan(shot(GUMBO, 0), shot(GUMBO, -1)).task.name == "Gumbo" and not chat.asked
    plan = helped.plan(picture_of("sand"), picture_of("oil"))
    assert names(plan) == ("Sand the board", "Oil the board") and "seer wrote" in plan.source


def test_with_no_data_a_new_network_learns_from_the_shipped_checkpoint(checkpoint, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("engine.checkpoint.shipped", lambda kind: checkpoint)
    train.main(["planner", "--out", str(tmp_path), "--seed", "1"])
    assert f"app.py --planner {tmp_path}" in capsys.readouterr().out
    [success, _] = json.loads((tmp_path / "metrics.json").read_text())["scores"]
    assert success["value"] > 2 * success["baseline"]
    old, new = Planner.load(checkpoint), Planner.load(tmp_path)
    assert not torch.equal(old.model.network.task_embedding.weight, new.model.network.task_embedding.weight)
    assert new.plan(shot(GUMBO, 0), shot(GUMBO, -1)).task.name == "Gumbo"
