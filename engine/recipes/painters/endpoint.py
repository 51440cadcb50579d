"""An OpenAI-compatible images endpoint as a painter. It turns the scene painter's picture into a photograph."""

import base64
import io
import os

from PIL import Image

from engine.backbones.endpoint import Endpoint
from engine.errors import ModelError
from engine.recipes.painters import ENDPOINT_PREFIX, Scene
from engine.recipes.painters.photographs import FROM_SCENE, styled
from engine.recipes.painters.scene import ScenePainter

# The address is no part of the painter's name. A sheet stores that name, and must not choose where the key is sent.
ADDRESS_VARIABLE, KEY_VARIABLE = "STATEWISE_IMAGE_ENDPOINT", "STATEWISE_IMAGE_API_KEY"
SIZE = 1024
MAX_PIXELS = 4096**2
_OPTIONS = {"size": f"{SIZE}x{SIZE}", "response_format": "b64_json"}


class EndpointPainter:
    """Named ``endpoint:MODEL``. The API takes no seed, so the same step gives another picture each time."""

    def __init__(self, name: str) -> None:
        self.name, self.model = name, name.removeprefix(ENDPOINT_PREFIX)
        if not (self.model and (address := os.environ.get(ADDRESS_VARIABLE, "").strip())):
            raise ModelError(
                f"The painter {name} sends each step to a server. Name it as {ENDPOINT_PREFIX}MODEL, and set "
                f"{ADDRESS_VARIABLE} to the address of an OpenAI-compatible images endpoint."
            )
        self.endpoint = Endpoint(address, KEY_VARIABLE)

    def load(self) -> None:
        ScenePainter().load()

    def paint(self, caption: str, previous: Image.Image | None, seed: int, scene: Scene | None = None) -> Image.Image:
        """Sends the caption and our own drawing. ``previous`` may be the author's photo, and is never sent."""
        drawing = io.BytesIO()
        # Some models only edit a PNG with an alpha channel.
        ScenePainter().paint(caption, None, seed, scene).resize((SIZE, SIZE)).convert("RGBA").save(drawing, "PNG")
        response = self.endpoint.call(
            self.endpoint.client.images.edit,
            lambda _: _OPTIONS,
            model=self.model,
            image=("scene.png", drawing.getvalue(), "image/png"),
            prompt=f"{styled(caption, FROM_SCENE)} {FROM_SCENE.instruction}",
        )
        with self.endpoint.reading_answer():
            if not (encoded := response.data[0].b64_json):
                raise ModelError(f"{self.endpoint.address} sent a link and no picture. Statewise follows no links.")
            return self._decoded(base64.b64decode(encoded))

    def _decoded(self, content: bytes) -> Image.Image:
        try:
            picture = Image.open(io.BytesIO(content), formats=["PNG", "JPEG", "WEBP"])
            if picture.width * picture.height > MAX_PIXELS:
                raise ModelError(f"{self.endpoint.address} sent a picture of over {MAX_PIXELS} pixels.")
            return picture.convert("RGB")
        except (OSError, Image.DecompressionBombError) as error:
            raise ModelError(f"{self.endpoint.address} sent a picture that cannot be read.") from error
