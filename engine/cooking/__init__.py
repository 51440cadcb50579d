"""Which plans are about food, and such a plan as a recipe to illustrate."""

from engine.planning.result import Plan
from engine.recipes.recipe import Recipe

_ALL_COOKING = "captaincook4d/"
_COOKING = {
    "coin": "BlowSugar,BoilNoodles,CleanFish,CleanShrimp,CookOmelet,CutCantaloupe,CutGrapeFruit,CutMango,MakeBurger,"
    "MakeChocolate,MakeCocktail,MakeCoffee,MakeCookie,MakeFrenchFries,MakeHomemadeIceCream,MakeHummus,MakeLambKebab,"
    "MakeMatchaTea,MakeOrangeJuice,MakePickles,MakePizza,MakeSalad,MakeSalmon,MakeSandwich,MakeStrawberrySmoothie,"
    "MakeSugarCoatedHaws,MakeTea,MakeYoutiao,RoastChestnut,SmashGarlic,UseRiceCookerToCookRice,UseSoyMilkMaker,"
    "UseToaster,WrapZongzi",
    "crosstask": "Grill Steak,Make a Latte,Make Banana Ice Cream,Make Bread and Butter Pickles,"
    "Make French Strawberry Cake,Make French Toast,Make Irish Coffee,Make Jello Shots,Make Kerala Fish Curry,"
    "Make Kimchi Fried Rice,Make Lemonade,Make Meringue,Make Pancakes,Make Taco Salad",
    "niv": "making coffee",
}
COOKING_TASKS = frozenset(f"{dataset}/{name}" for dataset, names in _COOKING.items() for name in names.split(","))


def is_cooking(plan: Plan) -> bool:
    """False for a task of your own, about which nothing is known."""
    return plan.task.id in COOKING_TASKS or plan.task.id.startswith(_ALL_COOKING)


def as_recipe(plan: Plan) -> Recipe:
    return Recipe(plan.task.name, "", [], [f"{step.name.rstrip('.')}." for step in plan.steps])
