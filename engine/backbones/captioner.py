"""A vision-language model that says what a photo shows."""

from functools import cached_property
from typing import Any

from PIL import Image

DEFAULT_CAPTIONER = "HuggingFaceTB/SmolVLM-256M-Instruct"
REQUEST = "In one short sentence, say what food is shown, its state, and what it is in or on."
MAX_TOKENS = 48
MAX_SIDE = 512


class Captioner:
    """By hub name or folder. It loads on first use."""

    def __init__(self, name: str) -> None:
        self.name = name

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        from transformers import AutoModelForImageTextToText, AutoProcessor

        from engine.backbones.hub import best_device, load_pretrained, native_dtype

        model = load_pretrained(AutoModelForImageTextToText, self.name, dtype=native_dtype()).to(best_device())
        processor = load_pretrained(AutoProcessor, self.name)
        if hasattr(processor.image_processor, "do_image_splitting"):
            # Tiles cost many times as much, for detail that a caption does not need.
            processor.image_processor.do_image_splitting = False
        return model, processor

    def caption(self, photo: Image.Image) -> str:
        model, processor = self._loaded
        photo.thumbnail((MAX_SIDE, MAX_SIDE))
        conversation = [{"role": "user", "content": [{"type": "image"}, {"type": "text", "text": REQUEST}]}]
        text = processor.apply_chat_template(conversation, add_generation_prompt=True)
        inputs = processor(text=text, images=[photo], return_tensors="pt").to(model.device, model.dtype)
        written = model.generate(**inputs, max_new_tokens=MAX_TOKENS, do_sample=False)[0, inputs.input_ids.shape[1] :]
        sentence = processor.decode(written, skip_special_tokens=True).strip().partition(". ")[0].rstrip(".")
        return f"{sentence}." if sentence else ""
