"""Score the built-in painter's two modes, and the plain sampler, on held-out test recipes in groups of five."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
import tyro
from PIL import Image
from torch import Tensor

from engine.backbones.encoder import SIGLIP, load_encoder
from engine.backbones.features import FeatureNetwork
from engine.backbones.precision import lower_precision
from engine.checkpoint import shipped
from engine.data.embeddings import embed_texts
from engine.data.recipes.photos import PhotoSet
from engine.data.recipes.records import read_labelled
from engine.recipes.painters import BUILTIN, Scene, load_painter
from engine.recipes.painters.decoder import KIND, ConditionSpace, Decoder, to_image
from engine.recipes.painters.sampling import Sampler
from engine.recipes.states.ledger import Ledger, StepState

GROUP = 5
SHEET_COLUMNS = 14
PLAIN = Sampler(steps=20, guidance=3, guided_levels=(0.3, 0.98))
# The second takes no part in drawing or in choosing pictures.
JUDGES = (SIGLIP, "google/siglip2-base-patch16-224")


@dataclass(frozen=True)
class Step:
    state: StepState
    scene: Scene
    group: int
    previous: int | None
    """The latest step in the same vessel."""
    first: int
    """The first one, whose number is their shared seed."""


@dataclass(frozen=True)
class Drawn:
    picture: Image.Image
    embeddings: list[Tensor]
    cpu_seconds: float


def read_steps(data: Path, groups: int) -> list[Step]:
    """With the model-labelled captions, so that the writer's mistakes are not the painter's."""
    steps: list[Step] = []
    for number, example in enumerate([each for each in read_labelled(data) if each.split == "test"][: groups * GROUP]):
        ledger, vessels = Ledger(), dict[str | None, list[int]]()
        for index, state in enumerate(map(ledger.record, example.recipe.steps, example.notes, strict=False)):
            if state.visible:
                (same := vessels.setdefault(state.vessel, [])).append(len(steps))
                scene = Scene(example.recipe, index, state.foods_in_view())
                steps.append(Step(state, scene, number // GROUP, same[-2] if same[1:] else None, same[0]))
    return steps


def timed(draw: Callable[..., Image.Image], *arguments: object) -> Drawn:
    started = time.process_time()
    picture = draw(*arguments)
    seconds = time.process_time() - started
    return Drawn(picture, [load_encoder(judge).encode_images([picture])[0] for judge in JUDGES], seconds)


def summary(drawn: dict[int, Drawn], steps: list[Step]) -> dict[str, float]:
    """The share of pictures whose own caption, or own step's text, is in the top 3 of the group's."""
    figures = {"pictures": len(drawn), "cpu_seconds_each": sum(one.cpu_seconds for one in drawn.values()) / len(drawn)}
    groups = torch.tensor([step.group for step in steps])
    for at, judge in enumerate(JUDGES):
        for field in ("caption", "text"):
            texts = embed_texts(load_encoder(judge), [getattr(step.state, field).lower() for step in steps])
            scores = {own: texts @ one.embeddings[at] for own, one in drawn.items()}
            better = [int(((row > row[own]) & (groups == groups[own])).sum()) for own, row in scores.items()]
            figures[f"top_3_by_{field}, {judge}"] = 100 * sum(count < 3 for count in better) / len(better)
    return {name: round(figure, 2) for name, figure in figures.items()}


def consistency(drawn: dict[int, Drawn], steps: list[Step], network: FeatureNetwork) -> float:
    pairs = [
        (drawn[step.previous].picture, drawn[at].picture) for at, step in enumerate(steps) if step.previous is not None
    ]
    before, after = torch.stack([network.features(pair) for pair in pairs]).unbind(1)
    return round(float(torch.cosine_similarity(before, after).mean()), 3)


def save_sheet(pictures: list[Image.Image], path: Path) -> None:
    side = pictures[0].width
    sheet = Image.new("RGB", (SHEET_COLUMNS * side, -(-len(pictures) // SHEET_COLUMNS) * side), "white")
    for index, picture in enumerate(pictures):
        sheet.paste(picture.resize((side, side)), (index % SHEET_COLUMNS * side, index // SHEET_COLUMNS * side))
    path.parent.mkdir(parents=True, exist_ok=True)
    sheet.save(path)


def nearest_photos(drawn: list[Drawn], photos: PhotoSet, path: Path) -> float:
    """Save the pictures that are most like a training photo, each beside it. Returns the highest cosine."""
    nearest = [((photos.embeddings @ one.embeddings[0]).max(0), one.picture) for one in drawn]
    nearest.sort(key=lambda pair: -float(pair[0].values))
    save_sheet([image for best, picture in nearest[:14] for image in (picture, photos.open(int(best.indices)))], path)
    return round(float(nearest[0][0].values), 3)


def main(data: Path, out: Path, groups: int = 6, plain_every: int = 4, photos: Path | None = None) -> None:
    """Print the figures, and save contact sheets.

    Args:
        data: The public recipes that the corpus has labels for.
        out: A folder for the sheets.
        groups: How many groups of five recipes to draw.
        plain_every: The plain sampler is slow, so it draws one caption in so many.
        photos: The decoder's training data, to check that no picture is a copy.
    """
    steps, painter, network = read_steps(data, groups), load_painter(BUILTIN), FeatureNetwork()
    painter.load()
    exact, narrowed, space = (
        Decoder.load(shipped(KIND)),
        Decoder.load(shipped(KIND)),
        ConditionSpace.load(shipped(KIND)),
    )
    lower_precision(narrowed)

    def one_draw(sampler: Sampler, decoder: Decoder, step: Step) -> Image.Image:
        condition = space.of_captions(embed_texts(load_encoder(), [step.state.caption.lower()]))[0]
        return to_image(sampler.draw(decoder, condition, step.first))

    embed_texts(load_encoder(), [step.state.caption.lower() for step in steps])
    in_turn: dict[int, Drawn] = {}
    for at, step in enumerate(steps):
        previous = None if step.previous is None else in_turn[step.previous].picture
        in_turn[at] = timed(painter.paint, step.state.caption, previous, step.first, step.scene)
    # A vessel's first picture is the same in both modes.
    alone = in_turn | {
        at: timed(painter.paint, step.state.caption, None, at, step.scene)
        for at, step in enumerate(steps)
        if at != step.first
    }
    some = range(0, len(steps), plain_every)
    runs = {
        "step-by-step": in_turn,
        "single-step": alone,
        "step-by-step, on the plain sampler's captions": {at: in_turn[at] for at in some},
        "plain sampler": {at: timed(one_draw, PLAIN, exact, steps[at]) for at in some},
        "one draw of ours, on the plain sampler's condition": {
            at: timed(one_draw, Sampler(), narrowed, steps[at]) for at in some
        },
    }
    for name, drawn in runs.items():
        save_sheet([one.picture for one in drawn.values()], out / f"{name}.png")
        together = {"consistency": consistency(drawn, steps, network)} if len(drawn) == len(steps) else {}
        print(name, json.dumps(summary(drawn, steps) | together, indent=1), flush=True)
    if photos:
        print("nearest photo's cosine", nearest_photos(list(in_turn.values()), PhotoSet(photos), out / "nearest.png"))


if __name__ == "__main__":
    tyro.cli(main)
