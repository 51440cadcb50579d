import tomllib

from engine.data.planning.dishes import FOLDER, shipped_dishes
from engine.data.planning.pairs import LABELS
from engine.data.planning.state_sentences import shipped_tasks
from engine.files import read_json, read_text
from engine.planning.food import SHIPPED_DISH, is_food


def test_the_library_has_a_thousand_distinct_dishes_beside_the_tasks():
    ids, tasks = [dish.id for dish in shipped_dishes()], {task.id for task in shipped_tasks()}
    assert len(ids) == len(set(ids)) and all(map(is_food, ids))
    assert sum(each.startswith(SHIPPED_DISH) for each in ids) >= 1000
    assert {each for each in ids if not each.startswith(SHIPPED_DISH)} <= tasks


def test_every_dish_that_is_named_elsewhere_exists():
    labelled = {name for names in read_json(LABELS)["library"].values() for name in names}
    assert labelled | set(tomllib.loads(read_text(FOLDER / "same_as_tasks.toml"))) <= {d.name for d in shipped_dishes()}
