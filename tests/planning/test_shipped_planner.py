"""The shipped checkpoint, through the real encoder."""

import json

import numpy as np
import pytest
from PIL import Image

from engine import InputError, Planner, Recipe
from engine import plan as command
from engine.data.planning.dishes import shipped_dishes
from engine.data.planning.state_sentences import shipped_tasks
from engine.planning.observation import observe
from engine.planning.vocabulary import Step
from tests.support.samples import FIXTURES

pytestmark = [pytest.mark.models, pytest.mark.slow]

EXAMPLES = FIXTURES.parent.parent / "demo" / "examples"
CLIP = FIXTURES / "media" / "baseline_h264.mp4"
PIZZA = "coin/MakePizza"
STEPS = ["Wash the lettuce", "Peel the potatoes", "Heat the oil", "Serve the French fries", "Pour the coffee"]


@pytest.fixture(scope="module")
def planner():
    return Planner.load()


@pytest.fixture(scope="module")
def pictures():
    return EXAMPLES / "fries-start.jpg", EXAMPLES / "fries-goal.jpg"


@pytest.fixture(scope="module")
def fries(planner, pictures):
    return planner.plan(*pictures, 4)


def test_it_knows_every_task_with_our_sentences(planner):
    tasks = {task.id: set(task.steps) for task in planner.model.vocabulary.tasks}
    assert len(tasks) == 227
    assert tasks == {task.id: set(task.steps) for task in shipped_tasks()}


def test_its_library_is_the_one_in_the_source(planner):
    stored = [(dish.id, dish.steps, dish.states, dish.ingredients) for dish in planner.model.cookbook.dishes.procedures]
    assert stored == [(dish.id, dish.steps, dish.states, dish.ingredients) for dish in shipped_dishes()]


def test_a_plan_has_its_task_steps_and_evidence(fries):
    plan = json.loads(json.dumps(fries.to_dict(), allow_nan=False))
    assert (plan["task"]["id"], plan["unfamiliar"]) == ("coin/MakeFrenchFries", False)
    assert (len(plan["steps"]), len(plan["mid_states"]), len(plan["alternatives"])) == (4, 3, 2)
    assert any("fry" in step["name"].lower() for step in plan["steps"])
    assert all(plan["probability"] <= step["probability"] <= 1 for step in plan["steps"])
    assert plan["probability"] >= plan["alternatives"][0]["probability"]
    assert "There is a cutting board." in [state["text"] for state in plan["start_states"]]
    for states in (plan["start_states"], plan["goal_states"]):
        assert len({state["text"] for state in states}) == 5
        assert states == sorted(states, key=lambda state: -state["score"])


def test_the_first_screen_shows_what_the_planner_really_gives(planner, pictures):
    plan, shown = planner.plan(*pictures), json.loads((EXAMPLES / "welcome.json").read_text())
    assert (plan.task.name, [step.name for step in plan.steps]) == (shown["task"], shown["steps"])


def test_one_picture_as_both_ends_names_its_task(planner, pictures):
    assert planner.plan(pictures[1], pictures[1]).task.id == "coin/MakeFrenchFries"


def test_images_and_arrays_give_what_paths_give(planner, pictures, fries):
    start, goal = (Image.open(path) for path in pictures)
    assert planner.plan(start, np.asarray(goal) / 255, 4).to_dict() == fries.to_dict()


def test_an_inferred_plan_does_not_loop(planner, pictures):
    steps = [step.id for step in planner.plan(*pictures, task="crosstask/Make Jello Shots").steps]
    assert len(steps) == len(set(steps))


@pytest.mark.parametrize(
    ("words", "task"), [("a baked margherita pizza", "dish/margherita-pizza"), ("a made bed", "coin/MakeBed")]
)
def test_a_goal_in_words_binds_the_plan(planner, pictures, words, task):
    assert planner.plan(pictures[0], goal_text=words).task.id == task


def test_one_photo_and_a_recipe_give_what_remains_with_tracked_states(planner, pictures):
    steps = [
        "Wash the potatoes.",
        "Boil the potatoes in a pot.",
        "Fry them until golden.",
        "Serve the fries on a plate.",
    ]
    plan = planner.plan(pictures[1], steps=Recipe("Fries", "", ["4 potatoes", "oil"], steps))
    assert plan.steps[0].id >= 2 and plan.steps[-1].id == 3
    assert "plate" in plan.steps[-1].after[0] and plan.steps[-1].after != [steps[-1]]


def test_a_blank_frame_is_unfamiliar(planner, pictures):
    plan = planner.plan(Image.new("RGB", (64, 64)), pictures[1])
    assert (plan.doubt, plan.start_states, len(plan.goal_states)) == ("start", [], 5)


def test_unfamiliar_holds_with_own_steps_too(planner, pictures):
    assert not planner.plan(*pictures, steps=STEPS).unfamiliar
    assert planner.plan(*pictures, steps=["Jack up the car", "Loosen the wheel nuts"]).unfamiliar


def test_a_plan_comes_after_what_is_done(planner, pictures, fries):
    assert [step.name for step in planner.plan(*pictures, steps=STEPS, done=["heat the oil"]).steps] == [STEPS[3]]
    later = planner.plan(*pictures, done=[fries.steps[0].name])
    assert later.task.id == fries.task.id and fries.steps[0].id < later.steps[0].id
    with pytest.raises(InputError, match="There is no step"):
        planner.plan(*pictures, task="coin/PerformCPR", done=[fries.steps[-1].name])


def test_a_step_repeats_only_where_its_task_repeats_it(planner, pictures):
    knead, roll, top, _ = next(each for each in planner.procedures if each.id == PIZZA).steps
    with pytest.raises(InputError, match="No plan fits"):
        planner.plan(*pictures, 6, PIZZA, done=[knead, roll], exclude=[top])


def test_only_what_follows_a_done_step_is_planned(planner, pictures):
    plan = planner.plan(*pictures, task=PIZZA, done=["I added the toppings"])
    assert ([step.name for step in plan.steps], plan.done) == (["Bake the pizza"], ["Add the sauce and toppings"])
    assert plan.task.probability is None
    with pytest.raises(InputError, match="Nothing is left"):
        planner.plan(*pictures, task=PIZZA, done=["Bake the pizza"])


def test_unordered_skills_are_put_in_order(planner, pictures):
    names = [step.name for step in planner.plan(*pictures, steps=STEPS[::-1], ordered=False).steps]
    assert (names[0], names[-1]) == (STEPS[1], STEPS[3])


def test_sentences_for_own_steps_are_written_once_and_are_the_evidence(planner, pictures, monkeypatch):
    asked = []

    def write_steps(chat, requests):
        asked.extend(requests)
        yield [
            Step(s, s, s, *(tuple(f"{side} {n}: {s}" for n in "abc") for side in ("Before", "After")))
            for _, s in requests
        ]

    monkeypatch.setattr("engine.planning.own_sentences.write_steps", write_steps)
    monkeypatch.setattr("engine.planning.own_sentences.load_chat", lambda *_: None)
    plan, again = (planner.plan(*pictures, steps=STEPS[1:4:2], sentences=True) for _ in range(2))
    assert len(asked) == 2 and plan.to_dict() == again.to_dict()
    assert plan.steps[0].before[0] == f"Before a: {STEPS[1]}"
    assert [state.text[:5] for state in plan.goal_states] == ["After"] * 5


def test_the_command_plans_over_a_pasted_recipe(pictures, tmp_path, capsys):
    (tmp_path / "steps.txt").write_text("Method\n" + "\n".join(f"{n}. {step}" for n, step in enumerate(STEPS, 1)))
    command.main([*map(str, pictures), "--steps", str(tmp_path / "steps.txt"), "--json"])
    assert [step["name"] for step in json.loads(capsys.readouterr().out)["steps"]] == STEPS[1:4]


@pytest.mark.parametrize(
    ("side", "time", "times"),
    [("start", None, [0.5, 1.5, 2.5]), ("goal", None, [1.5, 2.5, 3.5]), ("start", 0, [0, 1]), ("goal", 4.1, [3, 4])],
)
def test_which_moment_of_a_clip_is_used(side, time, times):
    seen = observe(CLIP, side, time)
    assert seen.times == pytest.approx(times, abs=0.01)
    assert len(seen.frames) == len(times)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"horizon": 0}, "whole number"),
        ({"horizon": 2.5}, "whole number"),
        ({"horizon": 99}, "1 to 25"),
        ({"task": "coin/MakeBurgers"}, "Did you mean coin/MakeBurger"),
        ({"steps": []}, "from 1 to"),
        ({"steps": [1, 2]}, "list of strings"),
        ({"ordered": False}, "options of your own steps"),
        ({"exclude": ["juggle"]}, "no step 'juggle'"),
        ({"goal": np.zeros(5)}, "array of"),
        ({"goal": np.full((8, 8, 3), np.nan)}, "from 0 to 255"),
        ({"goal": FIXTURES / "media" / "audio_only.mp4"}, "only sound"),
        ({"start_time": 3, "goal_time": 1}, "before the start"),
        ({"goal_time": 60}, "past the end"),
    ],
)
def test_bad_input_names_its_cause(planner, arguments, cause):
    with pytest.raises(InputError, match=cause):
        planner.plan(**{"start": CLIP, "goal": CLIP} | arguments)
