"""What one piece of a food looks like, by its shape in the lexicon and by how it has been cut and cooked."""

from collections.abc import Callable

import numpy as np

from engine.recipes.scene import materials
from engine.recipes.scene.forms import cuts, greens, meats, produce, slices, starches
from engine.recipes.scene.portion import Portion
from engine.recipes.scene.render.mesh import Material, Mesh
from engine.recipes.scene.render.noise import Random, noise, ramp

type Form = Callable[[Portion, Random], Mesh]

_WHOLE_SHAPES: dict[Form, str] = {
    produce.rounded: "round oval bulb pepper berry citrus egg",
    produce.elongated: "long tapered curved pear chilli clove stalk spear pod stick bean nut",
    produce.grain: "seed grain flake",
    produce.chip: "chip",
    produce.mushroom: "mushroom",
    produce.cob: "cob",
    produce.block: "block",
    produce.star: "star",
    produce.head: "head",
    greens.leaf: "leaf",
    greens.sprig: "sprig",
    greens.floret: "floret",
    cuts.shred: "shred",
    cuts.lump: "powder crystal liquid paste",
    meats.breast: "breast thigh",
    meats.steak: "steak chop",
    meats.fillet: "fillet",
    meats.drumstick: "drumstick",
    meats.wing: "wing",
    meats.bird: "bird",
    meats.ribs: "ribs",
    meats.roast: "roast",
    meats.mince: "mince",
    meats.rasher: "rasher",
    meats.sausage: "sausage",
    meats.meatball: "meatball",
    meats.fish: "fish",
    meats.shrimp: "shrimp",
    meats.shell: "shell",
    meats.scallop: "scallop",
    starches.strands: "strand ribbon",
    starches.short_tube: "tube",
    starches.spiral: "spiral",
    starches.bowtie: "bowtie",
    starches.pillow: "pillow",
    starches.hoop: "ring",
    starches.flat_sheet: "sheet flatbread slice",
    starches.bun: "bun loaf biscuit",
}
WHOLE = {shape: form for form, shapes in _WHOLE_SHAPES.items() for shape in shapes.split()}
_CUTS: dict[str, Form] = dict.fromkeys(("diced", "chopped", "minced", "chunks"), cuts.dice) | {
    "strips": cuts.strip,
    "shredded": cuts.shred,
    "grated": cuts.shred,
    "sliced": slices.sliced,
    "carved": meats.carved,
    "crumbled": cuts.lump,
    "mashed": cuts.lump,
    "ground": cuts.lump,
}
_NEVER_CUT = (
    "seed",
    "grain",
    "flake",
    "chip",
    "mince",
    "bean",
    "strand",
    "ribbon",
    "tube",
    "spiral",
    "bowtie",
    "shrimp",
)
_ROUNDISH = ("round", "oval", "citrus", "egg", "pear", "bulb", "berry", "tapered", "long", "curved", "pepper", "head")
_NEVER_BROWNS = ("sweet", "herb", "spice", "pasta", "grain", "seed", "leafy")
LIMP: dict[Form, float] = {
    greens.leaf: 0.25,
    greens.sprig: 0.7,
    starches.strands: 0.75,
    starches.flat_sheet: 0.6,
    meats.rasher: 0.8,
}
"""How far each form drapes over what it lands on."""


def form_of(food: Portion) -> Form:
    shape, group = food.food.shape, food.food.group
    if food.is_leafy and (food.form not in ("", "halved", "wedges") or shape == "flake"):
        return cuts.shred if _is_slaw(food) else greens.scrap
    if group == "pasta" and shape == "shell":
        return starches.conch
    if food.named("ice cream", "sorbet"):
        return produce.scoop
    if shape == "long" and food.is_meat and not food.form:
        return meats.roast
    if shape == "flake" and food.is_meat:
        return cuts.lump
    if shape in _NEVER_CUT or (shape == "floret" and food.form not in ("minced", "grated")):
        return WHOLE[shape]
    if shape == "stalk" and food.form in ("chopped", "minced", "diced") and food.food.grams < 30:
        return slices.sliced
    if (
        group == "bread"
        and shape in ("slice", "loaf")
        and food.form in ("sliced", "halved", "" if shape == "slice" else None)
    ):
        return starches.bread_slice
    if food.form in ("halved", "wedges") and shape in _ROUNDISH:
        return slices.half if food.form == "halved" else slices.wedge
    if food.form in ("halved", "wedges") and shape == "mushroom":
        return slices.sliced
    if food.form in ("crumbled", "ground") and food.is_meat:
        return cuts.dice if shape == "rasher" else meats.mince
    if food.form == "sliced" and shape in ("slice", "rasher"):
        return WHOLE[shape] if shape == "slice" else cuts.dice
    return _CUTS.get(food.form) or WHOLE.get(shape, cuts.dice)


def _is_slaw(food: Portion) -> bool:
    is_fine = food.form in ("shredded", "strips", "grated") or (food.form == "sliced" and not food.named("lettuce"))
    return is_fine and food.food.shape == "head"


def material_of(food: Portion, form: Form) -> Material:
    group = food.food.group
    if food.is_meat:
        if not food.cooked:
            return materials.RAW_MEAT
        return materials.COOKED_MEAT.but(bump=0.07) if form in (meats.shrimp, meats.sausage) else materials.COOKED_MEAT
    if form is greens.floret:
        return materials.LEAF.but(gloss=0.25, bump=0.55, scale=0.17, mottle=0.17 if food.skin[0] < 0.4 else 0.04)
    if food.is_leafy:
        return materials.LEAF.but(gloss=0.45 + 0.3 * food.cooked)
    if group == "bread":
        return materials.CRUST if form in (starches.bun, starches.flat_sheet) else materials.CRUMB
    if food.food.shape == "bulb" and food.cooked and not food.toast and form in (cuts.dice, slices.sliced):
        return materials.FLESH.but(gloss=0.9, glow=0.9, murk=4.5)  # Softened onion is translucent.
    if group == "grain":
        return materials.PASTA.but(glow=0.95)
    if food.food.name == "ice":
        return materials.LIQUID.but(bump=0.05, glow=0.9, murk=0.5)
    if group in ("pasta", "pastry"):
        return materials.PASTA
    if group in ("cheese", "fat", "dairy", "tofu", "sweet", "egg"):
        return materials.WAX.but(bump=0.03 + 0.15 * food.toast)
    if group in ("nut", "seed", "spice", "flour", "sugar"):
        return materials.DRY
    if form in (produce.rounded, produce.elongated):
        rind = materials.PEEL if food.food.shape == "citrus" or food.named("strawberr") else materials.SKIN
        return rind.but(gloss=0.25 + 0.65 * max(food.food.gloss, 0.7 * food.cooked), bump=rind.bump + 0.1 * food.toast)
    return materials.FLESH.but(gloss=0.66 + 0.22 * food.cooked, bump=0.06 + 0.1 * food.toast)


def piece(food: Portion, random: Random) -> Mesh:
    """Every piece of one portion has the same vertices and faces, in other places."""
    form = form_of(food)
    mesh = form(food, random).made_of(material_of(food, form))
    if (
        food.cooked > 0.5
        and food.food.shape in ("round", "berry")
        and 1.2 < food.size < 4
        and food.food.group != "legume"
    ):
        mesh = mesh.scaled(1.05, 1.05, 0.75).roughened(
            0.035 * food.size, 0.4 * food.size, random.random() * 99
        )  # It slumps.
    if not food.toast or form is meats.carved or (food.food.group in _NEVER_BROWNS and form is not slices.half):
        return mesh
    # What touches the pan browns first: the broad faces, in patches.
    span, seed = float(np.ptp(mesh.x)), random.random() * 99
    exposed = ramp(mesh.z, mesh.z.mean(), mesh.z.max() + 1e-3)
    patches = ramp(noise(mesh.points, min(0.45 * span, 1.8) + 0.1, seed, 3) + 1.4 * exposed, -0.4, 2.6)
    strength = (
        1.15
        if food.is_meat and span > 2
        else 0.45
        if food.food.group == "fruit" or food.food.shape in ("bulb", "clove")
        else 1.0
    )
    strength *= float(np.clip(1.9 * food.flesh[0], 0.62, 1))  # What cooks to a dark colour needs less.
    mesh = mesh.toasted(food.toast * strength * (0.08 + patches * random.uniform(0.6, 1.1)))
    if food.item.entity.doneness == "charred" and span > 4:
        mesh = mesh.toasted(exposed * (1.5 * ramp(np.cos(2.7 * (mesh.x + 0.7 * mesh.y)), 0.45, 0.9) - 0.35))
    return mesh
