"""Which tasks and procedures are about food."""

SHIPPED_DISH, USERS_DISH = "dish/", "yours/"
"""How the ids of a library's dishes begin."""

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
_COOKING_TASKS = frozenset(f"{dataset}/{name}" for dataset, names in _COOKING.items() for name in names.split(","))


def is_food(identifier: str) -> bool:
    """False for a task from your own videos, about which nothing is known."""
    return identifier in _COOKING_TASKS or identifier.startswith((SHIPPED_DISH, USERS_DISH, "captaincook4d/"))
