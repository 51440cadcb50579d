"""What the trainers of a causal language model share: its adapter, and a weighted next-token loss."""

import re
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from torch import Tensor
from torch.nn.functional import cross_entropy

from engine import checkpoint
from engine.backbones.language import ADAPTER, load_causal_model, with_adapter
from engine.backbones.precision import cpu_autocast, has_bfloat16_cpu, pad_to_bucket
from engine.errors import InputError
from engine.recipes.writers import ADAPTER_KIND


def adapted_model(name: str, rank: int, start: Path | None, top_layers: int | None) -> tuple[Any, Any, str]:
    """Returns the model, its tokenizer and its name. The adapter is new, or that of the checkpoint ``start``."""
    if rank < 1:
        raise InputError("The rank must be 1 or more.")
    name = checkpoint.read_config(start, ADAPTER_KIND)["model"] if start else name
    base, tokenizer = load_causal_model(name)
    if has_bfloat16_cpu():
        base.set_attn_implementation("eager")  # The fused kernel falls back to float32 there, and is slower.
    if start:
        with checkpoint.opening(start):
            network = with_adapter(base, start / ADAPTER, trainable=True)
    else:
        lora = LoraConfig(r=rank, lora_alpha=rank, target_modules="all-linear", task_type="CAUSAL_LM")
        network = get_peft_model(base, lora)
    freeze_lower_layers(network, top_layers)
    return network, tokenizer, name


def freeze_lower_layers(network: Any, top_layers: int | None) -> None:
    if top_layers is None:
        return
    if top_layers < 1:
        raise InputError("--top-layers must be 1 or more.")
    for name, weight in network.named_parameters():
        if (layer := re.search(r"\.(\d+)\.", name)) and int(layer[1]) < network.config.num_hidden_layers - top_layers:
            weight.requires_grad_(False)


def save_adapter(network: Any, model_name: str, folder: Path) -> None:
    network.peft_config["default"].base_model_name_or_path = model_name
    network.half().save_pretrained(folder / ADAPTER, save_embedding_layers=False)
    (folder / ADAPTER / checkpoint.MODEL_CARD).unlink(missing_ok=True)


def weighted_loss(network: Any, sequences: list[list[tuple[int, float]]]) -> Tensor:
    """Weighted cross-entropy over sequences of (token, weight). Logits are computed only where the weight is not 0."""
    total = weight = torch.zeros((), device=network.device)
    for sequence in sequences:
        tokens, weights = (torch.tensor(column, device=network.device) for column in zip(*sequence, strict=True))
        asked = weights[1:].nonzero()[:, 0]
        with cpu_autocast():
            logits = network(input_ids=pad_to_bucket(tokens)[None], logits_to_keep=asked, use_cache=False).logits[0]
        total = total + cross_entropy(logits.float(), tokens[asked + 1], reduction="none") @ weights[asked + 1]
        weight = weight + weights.sum()
    return total / weight.clamp_min(1)
