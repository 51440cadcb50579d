"""What painters that draw photographs share: the picture that they start from, and the words that go with it."""

from dataclasses import dataclass

from PIL import Image

from engine.recipes.painters import Scene
lazy from engine.recipes.painters.scene import ScenePainter


@dataclass(frozen=True)
class Wording:
    """These follow the caption, so that they are what a short context (CLIP's is 77 tokens) cuts off."""

    style: str
    instruction: str = ""
    """For a model that edits a reference picture."""
    strength: float = 1.0
    """For a model that adds noise to a picture and denoises it: the share of its steps that it runs."""


# Neither strength has been tuned on real weights. They are 2 and 3 of SD-Turbo's 4 steps: the scene is right already
# and only needs a photograph's texture, while the previous picture shows other food.
FROM_SCENE = Wording(
    "Realistic cookbook photo, soft daylight.",
    "Turn this illustration into a photograph. Keep its layout, vessel, viewpoint and the number of each food.",
    strength=0.5,
)
FROM_PREVIOUS = Wording(
    "Realistic cookbook photo, seen from above, on a wooden table, soft daylight.",
    "Keep the vessel, viewpoint and light of the reference image, and change the food to match.",
    strength=0.75,
)


def styled(caption: str, wording: Wording = FROM_PREVIOUS) -> str:
    return f"{caption} {wording.style}"


def starting_picture(
    caption: str, previous: Image.Image | None, seed: int, scene: Scene | None
) -> tuple[Image.Image | None, Wording]:
    """The scene painter's picture where the step's state is known, since it has the right foods. Else ``previous``."""
    if scene and scene.state:
        return ScenePainter().paint(caption, None, seed, scene), FROM_SCENE
    return previous, FROM_PREVIOUS
