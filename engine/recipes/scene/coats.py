"""A sauce, a rub or crumbs on the surface of a food."""

from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from engine.recipes.scene import materials
from engine.recipes.scene.blends import Blend
from engine.recipes.scene.portion import TOAST, Portion
from engine.recipes.scene.render.mesh import Mesh, blend, rgb
from engine.recipes.scene.render.noise import Array, noise

FRIED_FLOUR = rgb("e3b56a")
DEEPEST_STAIN = (0.19, 0.062, 0.01)
"""A film of soy sauce is amber, however black it is in the bottle."""
_CRUMB_GROUPS = ("bread", "grain", "nut", "cheese")
_PRODUCE = ("vegetable", "leafy", "herb", "fruit", "legume")


@dataclass(frozen=True)
class Coat:
    colour: Array
    cover: float
    """From 0 for a mere shine to 1."""
    kind: Literal["wet", "powder", "crumbs"] = "wet"
    source: Blend | None = None

    @classmethod
    def of(cls, mass: Blend, grams: float) -> Self:
        """``mass`` pressed or brushed onto so many grams of food."""
        crumbs = [food for food in mass.pieces if food.food.group in _CRUMB_GROUPS and food.item.grams > 15]
        if crumbs:
            return cls(max(crumbs, key=lambda food: food.item.grams).flesh, 0.95, "crumbs", mass)
        is_fried = any(item.entity.doneness in TOAST for item in mass.melted)
        if is_fried and mass.grams_of("flour") > max(60, 0.1 * grams):
            return cls(blend(FRIED_FLOUR, mass.colour, 0.2), 0.92, "crumbs", mass)
        return cls.clinging(mass, grams)

    @classmethod
    def clinging(cls, mass: Blend, grams: float) -> Self:
        """``mass`` stirred with so many grams of food."""
        strength = sum(item.grams * item.food.tint for item in mass.melted if item.food) / (grams + mass.mass + 1)
        is_powder, is_opaque = mass.consistency == "powder", mass.murk > 6
        is_creamy = is_opaque and mass.colour[1] > 0.4 and not is_powder
        cover = min(
            (0.95 if is_creamy else 0.6) * strength**0.55,
            0.56 if is_opaque else 0.36 if mass.murk > 0.8 else 0.16,
            0.2 + 2 * mass.mass / (grams + 1),
        )
        return cls(mass.colour, cover, "powder" if is_powder else "wet", mass)

    def scaled(self, factor: float) -> Self:
        return replace(self, cover=min(factor * self.cover, max(self.cover, 0.8)))

    def on_food(self, mesh: Mesh, food: Portion) -> Mesh:
        if food.food.name == "ice":
            return mesh.painted(self.colour**0.55, 0.8)
        if self.kind == "crumbs" and self.colour[2] > 0.15:  # Pale crumbs brown with the food that they coat.
            return self.on(mesh).toasted(0.6 * food.toast)
        turns_translucent = food.cooked and food.food.shape in ("bulb", "clove") and self.kind == "wet"
        is_colourful = (
            food.food.shape == "shrimp" or (food.food.group in _PRODUCE and bool(food.skin.min() < 0.12))
        ) and self.kind != "crumbs"
        return self.scaled(1.7 if turns_translucent else 1).on(
            mesh, bool(food.cooked), is_colourful and not turns_translucent
        )

    def on(self, mesh: Mesh, is_cooked: bool = True, keeps_colour: bool = False) -> Mesh:
        cover = self.cover * (0.4 if keeps_colour else 1)
        share = np.clip(cover * (1 + (1 - cover) * 0.7 * noise(mesh.points, 1.3, float(mesh.x[0]), 2)), 0, 1)
        if self.kind == "crumbs":
            mesh = mesh.roughened(0.06, 0.55, octaves=1).grained()
            return replace(mesh, toast=0.6 * mesh.toast).painted(self.colour, share).made_of(materials.CRUMB_COATING)
        material = mesh.material
        if self.kind == "wet":
            material = material.but(
                gloss=max(material.gloss, 0.8 if self.colour.min() < 0.4 and self.cover > 0.08 else 0.64)
            )
        elif not is_cooked:
            material = material.but(gloss=material.gloss * (1 - cover))
            mesh, material = mesh.grained(), material.speckled(self.colour, 0.75 + 0.6 * cover, 0.085)
            share = share if self.colour.min() < 0.5 else np.minimum(2.5 * share, 0.85)
        elif self.colour.min() > 0.5:  # Flour and sugar vanish as they cook.
            share = 0 * share
        stain = np.maximum(self.colour, DEEPEST_STAIN)
        stained = np.maximum(mesh.colour, 1e-3) ** (1 - share[:, None]) * stain ** share[:, None]
        material = self.source.seasoned(material) if self.source else material
        return replace(mesh, colour=blend(stained, self.colour, 0.2 * share**2), material=material)
