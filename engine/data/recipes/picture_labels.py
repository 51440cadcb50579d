"""Which foods a picture shows, and in what, by an encoder's likeness to their names."""

from collections import Counter
from dataclasses import dataclass

from torch import Tensor

from engine.backbones.encoder import Encoder
from engine.data.embeddings import embed_texts
from engine.data.recipes.records import own_recipes
from engine.recipes.states.notation import read_note
from engine.recipes.states.words import stems, words

FOODS = 150
SHARPNESS = 100
MIN_CHANCE = 0.15
PLACES = ("in a bowl", "in a pan", "in a pot", "on a plate", "on a cutting board", "on a baking sheet", "in a glass")


@dataclass(frozen=True)
class PictureLabel:
    foods: list[str]
    """The likeliest first."""
    place: str


def label_pictures(embeddings: Tensor, encoder: Encoder) -> list[PictureLabel]:
    foods = _visible_foods()
    chances = (SHARPNESS * embeddings @ embed_texts(encoder, [f"a photo of {food}" for food in foods]).T).softmax(1)
    places = (embeddings @ embed_texts(encoder, [f"food {place}" for place in PLACES]).T).argmax(1)
    labels = []
    for row, place in zip(chances, places.tolist(), strict=True):
        shown = row.topk(max(1, int((row > MIN_CHANCE).sum()))).indices.tolist()
        labels.append(PictureLabel([foods[at] for at in shown], PLACES[place]))
    return labels


def cheap_captions(names: list[str], embeddings: Tensor, encoder: Encoder) -> list[str]:
    """For a large photo set. A photo's folder gives its state, where that is a word such as "diced"."""
    captions = []
    for name, label in zip(names, label_pictures(embeddings, encoder), strict=True):
        states = [
            word
            for word in words(name.rpartition("/")[0].rpartition("/")[2])
            if word.endswith(("ed", "whole", "creamy"))
        ]
        captions.append(f"{' '.join([*states, ' and '.join(label.foods)])} {label.place}.".capitalize())
    return captions


def _visible_foods() -> list[str]:
    """The things that the corpus's captions name most often."""
    counts, spelling = Counter[tuple[str, ...]](), dict[tuple[str, ...], str]()
    for note in (read_note(note) for recipe in own_recipes() for note in recipe.notes):
        for name in (
            name
            for change in note.changes
            for name in (*(source.name for source in change.sources), change.mixture or "")
        ):
            if name and "[" not in name and "mixture" not in name and name in (note.caption or "").lower():
                counts[stems(name)] += 1
                spelling.setdefault(stems(name), name)
    return [spelling[name] for name, _ in counts.most_common(FOODS)]
