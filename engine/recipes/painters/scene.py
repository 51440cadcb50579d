"""The default painter: it renders a step from its tracked state, with no model and no download."""

from PIL import Image

from engine.recipes.painters import SCENE, Scene
from engine.recipes.scene.cards import draw_card
from engine.recipes.scene.drawing import draw
from engine.recipes.scene.look import Look
from engine.recipes.scene.setting import setting_of
from engine.recipes.scene.wording import setting_from_words


class ScenePainter:
    name = SCENE

    def load(self) -> None:
        """Compile the renderer, which takes several seconds the first time on a machine."""
        draw(setting_from_words("Diced onion in stock in a pot."), Look(), seed=0, size=32)

    def paint(self, caption: str, previous: Image.Image | None, seed: int, scene: Scene | None = None) -> Image.Image:
        """``previous`` is not needed: the same seed keeps a vessel's untouched food in place."""
        look, setting = scene.look if scene else Look(), None
        if scene and scene.state:
            is_last = scene.index >= len(scene.recipe.steps) - 1
            setting = setting_of(scene.state, scene.earlier_states, scene.recipe.title or "", is_last)
        if not (scene and setting and setting.items) or scene.own_caption:
            setting = setting_from_words(caption, setting)
        return draw(setting, look, seed) if setting.items else draw_card(setting.text or caption, look)
