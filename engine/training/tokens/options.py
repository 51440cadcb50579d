"""The options of ``engine.train tokens``. They import no PyTorch, so that ``--help`` is quick."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from engine.errors import InputError

VariantName = Literal["single-step", "single-step+caption", "step-by-step", "step-by-step+caption"]


@dataclass(frozen=True)
class TokenOptions:
    data: Path
    """Recipes with step photos, as `engine.prepare recipes` writes them."""
    preset: Literal["default", "paper", "paper-lavit"] = "default"
    """paper has its prompts and SEED-LLaMA's settings, with full fine-tuning. paper-lavit has LaVIT's."""
    start: Path | None = None
    """The language-model writer to extend. Without it or --model, the shipped one."""
    model: str | None = None
    """Any causal language model, by hub name or folder, in place of a language-model writer."""
    variants: tuple[VariantName, ...] = ()
    """Without it, one model learns all four."""
    length: int | None = None
    """Image tokens for each picture: 8, or 32 and 96 with the paper's presets."""
    codes: int = 128
    """The size of the codebook at each position."""
    full: bool = False
    """Fine-tune every weight, and not an adapter."""
    top_layers: int | None = None
    """Train only this many of the last layers, which is much quicker."""
    photos: Path | None = None
    """The decoder's photo set. The tokenizer learns from it too."""
    photo_examples: int = 0
    """How many of those photos to add to each epoch as caption and tokens, with template captions."""
    encoder: str = "google/siglip-base-patch16-224"
    """What embeds the photos. Any other needs --pipeline."""
    pipeline: str | None = None
    """A stable unCLIP pipeline that draws from --encoder's embeddings, in place of the built-in decoder."""
    epochs: int | None = None
    batch_size: int | None = None
    """Whole recipes."""
    learning_rate: float | None = None
    patience: int | None = None
    """Stop after this many epochs without a lower validation loss: 2, or 1 with the paper's presets."""

    def __post_init__(self) -> None:
        if self.start and self.model:
            raise InputError("Give --start or --model, not both.")
        if self.codes < 2 or (self.length is not None and not 1 <= self.length <= 256):
            raise InputError("A picture takes 1 to 256 tokens, each from 2 or more codes.")
        if self.encoder != TokenOptions.encoder and (self.photos or not self.pipeline):
            raise InputError("The built-in decoder and the photo set are SigLIP's. Another --encoder needs --pipeline.")
        if self.photo_examples and not self.photos:
            raise InputError("--photo-examples needs --photos.")
