"""One causal model whose vocabulary is words and image tokens."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, layer_norm

from engine import checkpoint
from engine.backbones.hub import best_device
from engine.backbones.language import ADAPTER, adapted_for_inference, load_causal_model
from engine.backbones.precision import cpu_autocast, halve_weights, pad_to_bucket
from engine.backbones.tokenizer import PieceTokenizer
from engine.recipes.recipe import Recipe
from engine.recipes.tokens import prompts
from engine.recipes.tokens.prompts import Style, Variant
from engine.recipes.tokens.quantiser import Quantiser

KIND = "tokens"
WEIGHTS, FULL_MODEL = "tokens.safetensors", "model"
TOP_P = 0.5
MAX_TOKENS = 1024
MAX_CAPTION_TOKENS = 48

Marked = list[tuple[int, bool]]
"""Tokens, each with whether the model is to write it."""


@dataclass(frozen=True)
class Shown:
    """A step's picture."""

    caption: str
    codes: tuple[int, ...]


class ImageVocabulary(nn.Module):
    """The new rows of the embedding and of the output layer.

    They are linear in each code's own vector, so what is learned of one token holds for those near it.
    """

    def __init__(self, quantiser: Quantiser, width: int, spread: float) -> None:
        super().__init__()
        self.quantiser = quantiser
        length, codes, inner = quantiser.codebooks.shape
        self.read = nn.Parameter(torch.randn(inner, width) * spread * (length / inner) ** 0.5)
        self.places = nn.Parameter(torch.randn(length, 1, width) * spread / 2)
        self.write = nn.Parameter(torch.zeros(width, inner))
        self.bias = nn.Parameter(torch.zeros(length, codes))

    def embeddings(self) -> Tensor:
        return (self.quantiser.codebooks @ self.read + self.places).flatten(0, 1)

    def logits(self, hidden: Tensor, places: Tensor) -> Tensor:
        """[B, codes]. Only the codes of one place in the picture's sequence can come next."""
        wanted = layer_norm(hidden.float(), hidden.shape[-1:]) @ self.write / self.write.shape[1] ** 0.5
        return torch.einsum("bw,bkw->bk", wanted, self.quantiser.codebooks[places]) + self.bias[places]


class TokenModel(nn.Module):
    def __init__(self, language: Any, tokenizer: Any, quantiser: Quantiser, style: Style) -> None:
        super().__init__()
        self.language, self.tokenizer, self.style, self.quantiser = language, tokenizer, style, quantiser
        self._pieces = PieceTokenizer(tokenizer)
        table = language.get_input_embeddings().weight
        self._words, self._codes = len(table), quantiser.codebooks.shape[1]
        self.vocabulary = ImageVocabulary(quantiser, table.shape[1], float(table[:4096].detach().float().std()))

    @classmethod
    def load(cls, folder: str | os.PathLike[str]) -> Self:
        folder, config = Path(folder), checkpoint.read_config(folder, KIND)
        with checkpoint.opening(folder):
            language, tokenizer = load_causal_model(str(folder / FULL_MODEL) if config["full"] else config["model"])
            if not config["full"]:
                language = adapted_for_inference(language, folder / ADAPTER)
            stored = load_file(folder / WEIGHTS)
            quantiser = Quantiser(*(stored[f"quantiser.{name}"] for name in ("mean", "projection", "codebooks")))
            model = cls(language, tokenizer, quantiser, config["style"])
            model.vocabulary.load_state_dict(stored)
        halve_weights(model.to(best_device()).language)
        return model.eval()

    def sequence(self, recipe: Recipe, index: int, variant: Variant, pictures: Mapping[int, Shown]) -> Marked:
        """Up to the request for step ``index``, and then its picture if ``pictures`` has it."""
        header = self._text(prompts.header(recipe, self.style))[: MAX_TOKENS // 3]
        opening, body = [(token, False) for token in self._pieces.opening] + header, []
        for at in range(index + 1) if variant.step_by_step else [index]:
            text = prompts.step if variant.step_by_step else prompts.steps_alone
            body += self._text(text(recipe, at, self.style))
            if at in pictures or at == index:
                body += self._text(prompts.request(recipe, at, variant, self.style))
            if at in pictures:
                body += self._caption(pictures[at].caption) if variant.caption else []
                body += [(self._image_token(place, code), True) for place, code in enumerate(pictures[at].codes)]
        return opening + body[len(opening) - MAX_TOKENS :]

    def losses(self, sequence: Marked) -> tuple[Tensor, Tensor]:
        """Of each word that is to be written, and of each image token."""
        tokens, written = torch.tensor(sequence, device=self.vocabulary.bias.device).T
        asked = written[1:].nonzero()[:, 0]
        wanted = tokens[asked + 1]
        is_word, image = wanted < self._words, wanted[wanted >= self._words] - self._words
        with cpu_autocast():
            hidden = self._read(pad_to_bucket(tokens), None, False)[0][asked]
            words = self.language.get_output_embeddings()(hidden[is_word]).float()
        codes = self.vocabulary.logits(hidden[~is_word], image // self._codes)
        return (
            cross_entropy(words, wanted[is_word], reduction="none"),
            cross_entropy(codes, image % self._codes, reduction="none"),
        )

    @torch.inference_mode()
    def write(
        self,
        recipe: Recipe,
        index: int,
        variant: Variant,
        earlier: Mapping[int, Shown],
        seed: int,
        caption: str | None = None,
    ) -> Shown:
        """The caption, unless it is given or the variant has none, and then the image tokens."""
        given = self._caption(caption) if variant.caption and caption else []
        hidden, cache = self._read([token for token, _ in self.sequence(recipe, index, variant, earlier) + given])
        if variant.caption and not caption:
            caption, hidden, cache = self._write_caption(hidden, cache)
        codes: list[int] = []
        generator = torch.Generator().manual_seed(seed)
        for place in range(self.quantiser.length):
            if codes:
                hidden, cache = self._read([self._image_token(place - 1, codes[-1])], cache)
            codes.append(sample_top_p(self.vocabulary.logits(hidden[-1:], torch.tensor([place]))[0].cpu(), generator))
        return Shown(caption or "", tuple(codes))

    @torch.inference_mode()
    def expected(self, recipe: Recipe, index: int) -> Tensor:
        """[W]: the mean vector of the step's first image token, which holds the gist of its picture."""
        sequence = self.sequence(recipe, index, Variant(step_by_step=False, caption=False), {})
        hidden, _ = self._read([token for token, _ in sequence], None, False)
        return (
            self.vocabulary.logits(hidden[-1:], torch.tensor([0]))[0].softmax(0) @ self.quantiser.codebooks[0]
        ).cpu()

    def _write_caption(self, hidden: Tensor, cache: Any) -> tuple[str, Tensor, Any]:
        written: list[int] = []
        while len(written) < MAX_CAPTION_TOKENS and "\n" not in self.tokenizer.decode(written[-1:]):
            written.append(int(self.language.get_output_embeddings()(hidden[-1:]).argmax()))
            hidden, cache = self._read(written[-1:], cache)
        return self.tokenizer.decode(written, skip_special_tokens=True).strip(), hidden, cache

    def _read(self, tokens: Tensor | list[int], cache: Any = None, keep: bool = True) -> tuple[Tensor, Any]:
        ids = torch.as_tensor(tokens, device=self.vocabulary.bias.device)
        words = self.language.get_input_embeddings()(ids.clamp_max(self._words - 1))
        images = self.vocabulary.embeddings()[(ids - self._words).clamp_min(0)].to(words)
        inputs = torch.where(ids[:, None] < self._words, words, images)
        output = self.language.get_decoder()(inputs_embeds=inputs[None], cache=cache, use_cache=keep)
        return output.last_hidden_state[0], output.cache

    def _text(self, text: str, written: bool = False) -> Marked:
        return [(token, written) for token in self._pieces.encode(text)]

    def _caption(self, caption: str) -> Marked:
        return self._text(f" {caption}\n", written=True)

    def _image_token(self, place: int, code: int) -> int:
        return self._words + place * self._codes + code


def sample_top_p(logits: Tensor, generator: torch.Generator, mass: float = TOP_P) -> int:
    chances, order = logits.softmax(0).sort(descending=True)
    return int(order[torch.multinomial(chances * (chances.cumsum(0) - chances < mass), 1, generator=generator)])
