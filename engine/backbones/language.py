"""A causal language model that writes one line at a time, by constrained decoding."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from engine.backbones.hub import best_device, load_pretrained, native_dtype
from engine.backbones.precision import halve_weights
from engine.backbones.tokenizer import PieceTokenizer

ADAPTER = "adapter"


def load_causal_model(name: str) -> tuple[Any, Any]:
    """A model and its tokenizer."""
    from transformers import AutoModelForCausalLM, AutoTokenizer

    return load_pretrained(AutoModelForCausalLM, name, dtype=native_dtype()), load_pretrained(AutoTokenizer, name)


def with_adapter(model: Any, adapter: Path, trainable: bool = False) -> Any:
    from peft import PeftModel

    # Without this file, peft would turn to pickled weights or to the hub.
    (adapter / "adapter_model.safetensors").stat()
    return PeftModel.from_pretrained(model, str(adapter), is_trainable=trainable)


def adapted_for_inference(model: Any, adapter: Path) -> Any:
    """In float32 the adapter is merged into the weights. bfloat16 would round its small changes away."""
    adapted = with_adapter(model, adapter)
    return adapted.merge_and_unload() if model.dtype == torch.float32 else adapted.get_base_model()


class LanguageModel:
    """A causal model by hub name or folder, with an optional LoRA adapter, ready for inference."""

    def __init__(self, name: str, adapter: Path | None = None) -> None:
        model, tokenizer = load_causal_model(name)
        if adapter:
            model = adapted_for_inference(model, adapter)
        self.tokenizer = PieceTokenizer(tokenizer)
        self.network = model.to(best_device()).eval()
        halve_weights(self.network)

    def tokens(self, text: str) -> list[int]:
        return self.tokenizer.encode(text)


class Transcript:
    """A growing text. A key-value cache lets the model read each token only once."""

    def __init__(self, model: LanguageModel) -> None:
        self._model = model
        self._cache: Any = None
        self._unread: list[int] = []
        self.length = 0
        self._extend(model.tokenizer.opening)

    def append(self, text: str) -> None:
        self._extend(self._model.tokens(text))

    def write_line(self, can_become: Callable[[str], bool], max_tokens: int) -> str | None:
        """Greedily write a line, newline included, taking only tokens after which the text passes ``can_become``.

        None if the line reached a dead end or ``max_tokens``.
        """
        written: list[int] = []
        for _ in range(max_tokens):
            for token in _best_first(self._next_logits()):
                line = self._model.tokenizer.decode([*written, token])
                if can_become(line):
                    break
            else:
                break
            written.append(token)
            self._extend([token])
            if line.endswith("\n"):
                return line
        self.append("\n")
        return None

    def _extend(self, tokens: list[int]) -> None:
        self._unread += tokens
        self.length += len(tokens)

    @torch.inference_mode()
    def _next_logits(self) -> Tensor:
        if self._unread:
            network = self._model.network
            unread = torch.tensor([self._unread], device=network.device)
            output = network(input_ids=unread, cache=self._cache, use_cache=True, logits_to_keep=1)
            self._cache, self._unread, self._logits = output.cache, [], output.logits[0, -1]
        return self._logits


def _best_first(logits: Tensor, limit: int = 2000) -> Iterator[int]:
    yield int(logits.argmax())  # Nearly always allowed, and far cheaper than ranking the rest.
    yield from logits.topk(min(limit, len(logits))).indices[1:].tolist()
