"""The painter that needs no GPU and no large download."""

from functools import cached_property
from pathlib import Path

from PIL import Image

from engine.backbones.encoder import load_encoder
from engine.backbones.hub import best_device
from engine.checkpoint import opening, read_config
from engine.recipes.painters.decoder import KIND, ConditionSpace, Decoder, to_image, to_pixels
from engine.recipes.painters.prior import Prior
from engine.recipes.painters.sampling import Sampler, Surround
from engine.recipes.painters.vessels import BORDER, Vessel, find_vessel

SKETCH_UNTIL = 0.65
UNKNOWN_VESSEL_UNTIL = 0.8


class BuiltinPainter:
    def __init__(self, name: str, folder: Path) -> None:
        self.name = name
        self._folder = folder
        with opening(folder):
            self._encoder = load_encoder(read_config(folder, KIND)["encoder"])

    @cached_property
    def _weights(self) -> tuple[Decoder, ConditionSpace, Prior]:
        folder = self._folder
        with opening(folder):
            return Decoder.load(folder).to(best_device()), ConditionSpace.load(folder), Prior.load(folder)

    def load(self) -> None:
        _ = self._weights
        self._encoder.encode_texts([""])

    def paint(self, caption: str, previous: Image.Image | None, seed: int) -> Image.Image:
        decoder, space, prior = self._weights
        vessel = find_vessel(caption)
        embedding = self._encoder.encode_texts([caption])[0]
        condition = prior.condition(embedding, space, whole_vessel=bool(vessel and vessel.is_round))
        return to_image(Sampler().draw(decoder, condition, seed, _surround(vessel, previous, decoder.size)))


def _surround(vessel: Vessel | None, previous: Image.Image | None, size: int) -> Surround | None:
    """Only the edge of the previous picture is kept, so that the food in the middle can change."""
    if previous is None:
        return Surround(vessel.sketch(size), vessel.mask(size), SKETCH_UNTIL) if vessel else None
    if vessel is None:
        # Food may reach this edge, so the decoder gets time to repaint it.
        return Surround(to_pixels(previous, size), BORDER.mask(size), UNKNOWN_VESSEL_UNTIL)
    # Held to the end: a rim that is redrawn at every step of a recipe frays.
    return Surround(to_pixels(previous, size), vessel.mask(size), until=0)
