"""The recipe paper's two-stage method: our small diffusion decoder draws a caption at 128 px."""

from functools import cached_property
from pathlib import Path

from PIL import Image
from torch import Tensor
from torch.nn.functional import normalize

from engine.backbones.encoder import load_encoder
from engine.backbones.hub import best_device
from engine.backbones.memory import RememberingEncoder
from engine.backbones.precision import lower_precision
from engine.checkpoint import opening, read_config
from engine.recipes.painters import Scene
from engine.recipes.painters.decoder import KIND, ConditionSpace, Decoder, to_image, to_pixels
from engine.recipes.painters.prior import BY_PHOTOS, BY_WORDS, Prior
from engine.recipes.painters.sampling import Sampler, Surround
from engine.recipes.painters.sketches import BORDER, Sketch, find_sketch

SKETCH_UNTIL, UNKNOWN_VESSEL_UNTIL = 0.65, 0.8
"""The noise levels below which the decoder may repaint a sketch, and the edge of the previous picture."""
MAX_FOODS = 3
PREVIOUS_SHARE = 0.1
"""How much of the previous picture's condition is added, to keep the two alike."""
CORRECTION = 0.6
"""How far the second candidate's condition moves away from what the first one shows."""
FOODS_IN_CHOICE = 0.3
"""The weight of the foods, against 1 for the caption, in choosing between the candidates."""


class BuiltinPainter:
    def __init__(self, name: str, folder: Path) -> None:
        self.name = name
        self._folder = folder
        with opening(folder):
            self._encoder = RememberingEncoder(load_encoder(read_config(folder, KIND)["encoder"]))

    @cached_property
    def _weights(self) -> tuple[Decoder, ConditionSpace, Prior]:
        folder = self._folder
        with opening(folder):
            decoder, space, prior = Decoder.load(folder), ConditionSpace.load(folder), Prior.load(folder)
        lower_precision(decoder.to(best_device()))
        return decoder, space, prior

    def load(self) -> None:
        _ = self._weights
        self._encoder.encode_texts([""])
        self._encoder.encode_images([Image.new("RGB", (32, 32))])

    def paint(self, caption: str, previous: Image.Image | None, seed: int, scene: Scene | None = None) -> Image.Image:
        """Draw two candidates from the same noise, and keep the one that fits the caption better."""
        decoder, space, prior = self._weights
        vessel = find_sketch(caption)
        surround, whole = _surround(vessel, previous, decoder.size), bool(vessel and vessel.is_round)
        texts = self._encoder.encode_texts([caption, *(scene.foods[-MAX_FOODS:] if scene else ())])
        shared = 0 if previous is None else PREVIOUS_SHARE * self._condition_of(previous.convert("RGB"))

        def draw(condition: Tensor) -> Image.Image:
            return to_image(Sampler().draw(decoder, condition + shared, seed, surround))

        def fit(picture: Image.Image) -> float:
            likeness = texts @ self._encoder.encode_images([picture])[0]
            return float(likeness[0] + FOODS_IN_CHOICE * likeness[1:].sum() / max(len(texts) - 1, 1))

        first = draw(prior.condition(texts, space, whole, BY_WORDS))
        wanted = normalize(prior.condition(texts, space, whole, BY_PHOTOS), dim=0)
        return max(first, draw(wanted + CORRECTION * (wanted - self._condition_of(first))), key=fit)

    def decode(self, embedding: Tensor, seed: int) -> Image.Image:
        """Draw from a photo's own embedding, with no prior and no sketch."""
        decoder, space, _ = self._weights
        return to_image(Sampler().draw(decoder, space.of_photos(embedding), seed))

    def _condition_of(self, picture: Image.Image) -> Tensor:
        return normalize(self._weights[1].of_photos(self._encoder.encode_images([picture])[0]), dim=0)


def _surround(vessel: Sketch | None, previous: Image.Image | None, size: int) -> Surround | None:
    """Only the edge of the previous picture is kept, so that the food in the middle can change."""
    if previous is None:
        return Surround(vessel.pixels(size), vessel.mask(size), SKETCH_UNTIL) if vessel else None
    if vessel is None:
        # Food may reach this edge, so the decoder gets time to repaint it.
        return Surround(to_pixels(previous, size), BORDER.mask(size), UNKNOWN_VESSEL_UNTIL)
    # Held to the end: a rim that is redrawn at every step of a recipe frays.
    return Surround(to_pixels(previous, size), vessel.mask(size), until=0)
