"""Score the built-in painter against the plain sampler, on the captions of the held-out test recipes."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import tyro
from PIL import Image
from torch import Tensor

from engine.backbones.encoder import load_encoder
from engine.checkpoint import shipped
from engine.data.embeddings import embed_texts
from engine.data.photos import HELD_OUT, PhotoSet
from engine.files import read_json_lines
from engine.recipes.notation import read_note
from engine.recipes.painters import load_painter
from engine.recipes.painters.decoder import KIND, ConditionSpace, Decoder, to_image
from engine.recipes.painters.sampling import Sampler

GROUP = 5
SHEET_COLUMNS = 10
PLAIN = Sampler(steps=20, guidance=3, guided_levels=(0.3, 0.98))


@dataclass(frozen=True)
class Step:
    caption: str
    group: int
    vessel: int
    """Numbered across recipes. It is also the seed."""


@dataclass(frozen=True)
class Drawn:
    picture: Image.Image
    embedding: Tensor
    cpu_seconds: float
    rank: int
    """Of its own caption among its group's, counting from 1."""


def read_steps(groups: int) -> list[Step]:
    records = [record for record in read_json_lines(HELD_OUT) if record["split"] == "test"][: groups * GROUP]
    vessels: dict[tuple[int, str], int] = {}
    steps = []
    for number, record in enumerate(records):
        for note in map(read_note, record["labels"]):
            if note.caption:
                vessel = (number, note.changes[-1].place if note.changes else note.caption)
                steps.append(Step(note.caption, number // GROUP, vessels.setdefault(vessel, len(vessels))))
    return steps


def measure(draw: Callable[[Step], Image.Image], step: Step, steps: list[Step]) -> Drawn:
    started = time.process_time()
    picture = draw(step)
    seconds = time.process_time() - started
    captions = sorted({other.caption for other in steps if other.group == step.group})
    embedding = load_encoder().encode_images([picture])[0]
    scores = embed_texts(load_encoder(), captions) @ embedding
    return Drawn(picture, embedding, seconds, 1 + int((scores > scores[captions.index(step.caption)]).sum()))


def summary(drawn: list[Drawn]) -> dict[str, float]:
    return {
        "pictures": len(drawn),
        "first": sum(one.rank == 1 for one in drawn),
        "top_3": sum(one.rank <= 3 for one in drawn),
        "cpu_seconds_each": round(sum(one.cpu_seconds for one in drawn) / len(drawn), 2),
    }


def save_sheet(pictures: list[Image.Image], path: Path) -> None:
    side = pictures[0].width
    sheet = Image.new("RGB", (SHEET_COLUMNS * side, -(-len(pictures) // SHEET_COLUMNS) * side), "white")
    for index, picture in enumerate(pictures):
        sheet.paste(picture.resize((side, side)), (index % SHEET_COLUMNS * side, index // SHEET_COLUMNS * side))
    path.parent.mkdir(parents=True, exist_ok=True)
    sheet.save(path)


def nearest_photos(drawn: list[Drawn], photos: PhotoSet, path: Path) -> float:
    """Save the pictures that are most like a training photo, each beside it. Returns the highest cosine."""
    nearest = [((photos.embeddings @ one.embedding).max(0), one.picture) for one in drawn]
    nearest.sort(key=lambda pair: -float(pair[0].values))
    save_sheet([image for best, picture in nearest[:15] for image in (picture, photos.open(int(best.indices)))], path)
    return round(float(nearest[0][0].values), 3)


def main(out: Path, groups: int = 2, plain_every: int = 2, photos: Path | None = None) -> None:
    """Print the figures, and save contact sheets.

    Args:
        out: A folder for the sheets.
        groups: How many groups of five recipes to draw.
        plain_every: The plain sampler is slow, so it draws one caption in so many.
        photos: The decoder's training data, to check that no picture is a copy.
    """
    steps, painter = read_steps(groups), load_painter()
    painter.load()
    decoder, space = Decoder.load(shipped(KIND)), ConditionSpace.load(shipped(KIND))
    latest: dict[int, Image.Image] = {}

    def paint(step: Step) -> Image.Image:
        latest[step.vessel] = painter.paint(step.caption, latest.get(step.vessel), step.vessel)
        return latest[step.vessel]

    def draw_plainly(step: Step) -> Image.Image:
        condition = space.of_captions(load_encoder().encode_texts([step.caption]))[0]
        return to_image(PLAIN.draw(decoder, condition, step.vessel))

    painted = [measure(paint, step, steps) for step in steps]
    plain = [measure(draw_plainly, step, steps) for step in steps[::plain_every]]
    save_sheet([one.picture for one in painted], out / "builtin.png")
    save_sheet([one.picture for one in plain], out / "plain.png")
    figures: dict[str, object] = {
        "builtin": summary(painted),
        "builtin_on_plain_captions": summary(painted[::plain_every]),
        "plain": summary(plain),
    }
    if photos:
        figures["nearest_photo_cosine"] = nearest_photos(painted, PhotoSet(photos), out / "nearest.png")
    print(json.dumps(figures, indent=1))


if __name__ == "__main__":
    tyro.cli(main)
