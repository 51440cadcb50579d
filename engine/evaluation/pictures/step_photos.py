"""The recipe paper's Tables 2 and 4: each way of drawing a step, against the step's real photo."""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn.functional import cosine_similarity, normalize
from tqdm import tqdm

from engine.backbones.encoder import load_encoder
from engine.backbones.features import FeatureNetwork
from engine.data.embeddings import embed_photos, embed_texts
from engine.data.recipes.picture_labels import label_pictures
from engine.data.recipes.step_photos import PhotographedRecipe, StepPhoto
from engine.errors import InputError
from engine.evaluation.pictures.metrics import MIN_PICTURES_FOR_FID, entity_scores, frechet_distance, ranks
from engine.evaluation.plans.metrics import interval
from engine.files import replacing
from engine.media import read_frames
from engine.recipes.painters import Painter, Scene
from engine.recipes.painters.tokens import TokenPainter
from engine.recipes.tokens.model import Shown
from engine.recipes.tokens.prompts import VARIANTS
from engine.recipes.writers import LANGUAGE_MODEL, Writer, load_writer

TWO_STAGE, OWN_CAPTION = "two-stage", "two-stage from the token model's caption"
GOLDEN, AVERAGE = "golden tokens", "average picture"
AVERAGED_PHOTOS = 2000


class Methods:
    """The ways to draw a step that the paper compares. Each draws a recipe's photographed steps, in order."""

    def __init__(self, tokens: TokenPainter, painter: Painter, training: Sequence[Path], seed: int) -> None:
        self._tokens, self._painter, self._training, self._seed = tokens, painter, training, seed

    def available(self) -> list[str]:
        learned = self._tokens.variants
        captions = any(VARIANTS[name].caption for name in learned)
        return [
            TWO_STAGE,
            *([OWN_CAPTION] if captions else []),
            *learned,
            GOLDEN,
            *([AVERAGE] if self._training else []),
        ]

    def draw(self, method: str, example: PhotographedRecipe, number: int) -> Iterator[Image.Image]:
        seed = self._seed + 1000 * number
        if method == TWO_STAGE:
            return self._from_states(example, seed)
        if method == OWN_CAPTION:
            # The same captions as the first variant that writes any, so that only the second stage differs.
            variant = next(name for name in self._tokens.variants if VARIANTS[name].caption)
            return (self._painter.paint(each.caption, None, seed) for each in self._write(example, variant, seed))
        if method == AVERAGE:
            return (self._average for _ in example.photos)
        if method == GOLDEN:
            return (self._tokens.draw(self._tokens.tokenise(_open(photo)), seed) for photo in example.photos)
        return (self._tokens.draw(each.codes, seed) for each in self._write(example, method, seed))

    def _from_states(self, example: PhotographedRecipe, seed: int) -> Iterator[Image.Image]:
        """The writer's caption and ledger, as on a sheet. A step with nothing to see is drawn from its text."""
        states, latest = list(self._writer.write(example.recipe)), dict[str | None, Image.Image]()
        for photo in example.photos:
            state = states[photo.index]
            scene, previous = (
                Scene(example.recipe, photo.index, state.foods_in_view()),
                state.vessel and latest.get(state.vessel),
            )
            latest[state.vessel] = self._painter.paint(
                state.caption if state.visible else state.text, previous or None, seed, scene
            )
            yield latest[state.vessel]

    @cached_property
    def _writer(self) -> Writer:
        return load_writer(LANGUAGE_MODEL)

    def _write(self, example: PhotographedRecipe, variant: str, seed: int) -> list[Shown]:
        shown: dict[int, Shown] = {}
        for photo in example.photos:
            shown[photo.index] = self._tokens.model.write(
                example.recipe, photo.index, VARIANTS[variant], shown, seed + photo.index
            )
        return list(shown.values())

    @cached_property
    def _average(self) -> Image.Image:
        mean = embed_photos(self._tokens.encoder, self._training[:AVERAGED_PHOTOS]).mean(0)
        return self._tokens.decoder.decode(normalize(mean, dim=0), self._seed)


class Judge:
    """Scores drawn pictures. Ranks are among all the split's photos, even if only ``drawn`` recipes are drawn."""

    def __init__(self, examples: list[PhotographedRecipe], drawn: int | None, encoder: str, network: str) -> None:
        if not examples or (drawn is not None and drawn < 1):
            raise InputError("There are no recipes with step photos to draw in that split.")
        self.examples, self._encoder, self._network = examples[:drawn], load_encoder(encoder), FeatureNetwork(network)
        self._gallery = embed_photos(self._encoder, [photo.path for each in examples for photo in each.photos])
        steps = [each.recipe.steps[photo.index].lower() for each in examples for photo in each.photos]
        self._steps = embed_texts(self._encoder, steps)
        self._recipes = np.array([each.id for each in self.examples for _ in each.photos])
        self._real = torch.cat(
            [self._network.features([_open(photo)]) for each in self.examples for photo in each.photos]
        )
        if len(self._real) < MIN_PICTURES_FOR_FID:
            print(
                f"FID on {len(self._real)} pictures is biased upwards. Compare it only within this run.",
                file=sys.stderr,
            )

    def score(
        self, draw: Callable[[PhotographedRecipe, int], Iterator[Image.Image]], label: str, keep: Path | None
    ) -> dict[str, Any]:
        rows = []
        for number, example in enumerate(tqdm(self.examples, desc=label, unit="recipe")):
            for photo, picture in zip(example.photos, draw(example, number), strict=True):
                rows.append((self._encoder.encode_images([picture]), self._network.features([picture])))
                if keep:
                    with replacing(keep / label / f"{number + 1:03}-{photo.index + 1:02}.png") as scratch:
                        picture.save(scratch)
        embeddings, features = (torch.cat(column) for column in zip(*rows, strict=True))
        real, follows = self._gallery[: len(rows)], self._recipes[1:] == self._recipes[:-1]
        measures = {
            "similarity": (100 * (embeddings * real).sum(1).numpy(), self._recipes),
            "mean_rank": (ranks(embeddings @ self._gallery.T, torch.arange(len(rows))), self._recipes),
            "step_rank": (ranks(embeddings @ self._steps.T, torch.arange(len(rows))), self._recipes),
            "consistency": (_consistency(features)[follows], self._recipes[1:][follows]),
        }
        measures = {name: measure for name, measure in measures.items() if len(measure[0])}
        return {
            "method": label,
            **{name: round(float(values.mean()), 1) for name, (values, _) in measures.items()},
            "intervals": {name: [round(end, 1) for end in interval(*measure)] for name, measure in measures.items()},
            "consistency_of_photos": round(float(_consistency(self._real)[follows].mean()), 1)
            if follows.any()
            else None,
            "fid": round(frechet_distance(features, self._real)),
            **entity_scores(label_pictures(embeddings, self._encoder), label_pictures(real, self._encoder)),
            "pictures": len(rows),
            "ranked_among": len(self._gallery),
            "judge": self._encoder.name,
            "feature_network": self._network.name,
        }


def _consistency(features: Tensor) -> np.ndarray:
    return 100 * cosine_similarity(features[1:], features[:-1]).numpy()


def _open(photo: StepPhoto) -> Image.Image:
    return read_frames(photo.path, [0])[0]
