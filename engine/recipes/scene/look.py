"""The table and the cookware, which an author chooses once for a sheet."""

from dataclasses import dataclass

from engine.errors import InputError


@dataclass(frozen=True)
class Cookware:
    """Colours, as hexadecimal RGB."""

    enamel: str
    """The outside of pots and baking dishes."""
    glaze: str
    """The outside of bowls, and the rim of plates."""
    lining: str
    """The inside of bowls. It is never quite white, so that flour and cream show against it."""
    linen: str
    metal: str = "c4c6c8"


TABLES = ("marble", "oak", "walnut", "slate")
COOKWARE = {
    "blue": Cookware(enamel="35607f", glaze="7fa0b3", lining="d0d6d8", linen="a3b1bb"),
    "sage": Cookware(enamel="66836c", glaze="a3b59f", lining="d2d6cc", linen="a9b5a0"),
    "red": Cookware(enamel="a52f25", glaze="c4705a", lining="d8c4b4", linen="c98d7c"),
    "white": Cookware(enamel="ece7dc", glaze="eeeae2", lining="cfcbc4", linen="c8bca8"),
    "copper": Cookware(enamel="34363a", glaze="55585c", lining="a9aaab", linen="b9ab96", metal="d48f66"),
}


@dataclass(frozen=True)
class Look:
    table: str = "marble"
    cookware: str = "blue"

    def __post_init__(self) -> None:
        for role, name, names in (("table", self.table, TABLES), ("cookware", self.cookware, tuple(COOKWARE))):
            if name not in names:
                raise InputError(f"There is no {role} called {name!r}. Choose from: {', '.join(names)}.")
