"""Zero-shot labels for a picture: the foods that it shows, and what they are in or on."""

from collections import Counter
from dataclasses import dataclass

from torch import Tensor

from engine.backbones.encoder import Encoder
from engine.data.embeddings import embed_texts
from engine.data.recipes.records import own_recipes
from engine.recipes.states.notation import read_note
from engine.recipes.states.words import stems, words

FOOD_COUNT = 150
INVERSE_TEMPERATURE = 100  # CLIP's own scale for cosines.
MIN_PROBABILITY = 0.15  # For a food other than the likeliest. Set by hand.
PLACES = ("in a bowl", "in a pan", "in a pot", "on a plate", "on a cutting board", "on a baking sheet", "in a glass")


@dataclass(frozen=True)
class PictureLabel:
    foods: list[str]
    """The likeliest first."""
    place: str


def label_pictures(embeddings: Tensor, encoder: Encoder) -> list[PictureLabel]:
    foods = _visible_foods()
    similarities = embeddings @ embed_texts(encoder, [f"a photo of {food}" for food in foods]).T
    probabilities = (INVERSE_TEMPERATURE * similarities).softmax(1)
    places = (embeddings @ embed_texts(encoder, [f"food {place}" for place in PLACES]).T).argmax(1)
    labels = []
    for row, place in zip(probabilities, places.tolist(), strict=True):
        shown = row.topk(max(1, int((row > MIN_PROBABILITY).sum()))).indices.tolist()
        labels.append(PictureLabel([foods[at] for at in shown], PLACES[place]))
    return labels


def template_captions(names: list[str], embeddings: Tensor, encoder: Encoder) -> list[str]:
    """Captions from zero-shot labels, for a set too large to caption. A folder named "diced" gives the state."""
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
    """The foods that the corpus's captions name most often."""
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
    return [spelling[name] for name, _ in counts.most_common(FOOD_COUNT)]
