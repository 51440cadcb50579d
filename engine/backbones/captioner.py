"""A vision-language model that says what a photo shows."""

from functools import cached_property
from typing import Any

from PIL import Image

DEFAULT_CAPTIONER = "HuggingFaceTB/SmolVLM-256M-Instruct"
# The recipe paper's prompt. Asked for one sentence, a small model gives one word, or none.
REQUEST = "Generate a detailed caption for this image."
MIN_TOKENS, MAX_TOKENS = 6, 48
MAX_SIDE = 512


class Captioner:
    """A vision-language model, by hub name or folder. It loads on first use."""

    def __init__(self, name: str) -> None:
        self.name = name

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        from transformers import AutoModelForImageTextToText, AutoProcessor

        from engine.backbones.hub import best_device, load_pretrained, native_dtype
        from engine.backbones.precision import lower_precision

        model = load_pretrained(AutoModelForImageTextToText, self.name, dtype=native_dtype()).to(best_device())
        if model.config.model_type == "idefics3":  # SmolVLM, whose image tower is a SigLIP.
            lower_precision(model.model.vision_model.encoder)
        processor = load_pretrained(AutoProcessor, self.name)
        if hasattr(processor.image_processor, "do_image_splitting"):
            # Splitting a photo into tiles is many times slower, for detail that a caption does not need.
            processor.image_processor.do_image_splitting = False
        return model, processor

    def caption(self, photo: Image.Image) -> str:
        model, processor = self._loaded
        photo.thumbnail((MAX_SIDE, MAX_SIDE))
        conversation = [{"role": "user", "content": [{"type": "image"}, {"type": "text", "text": REQUEST}]}]
        text = processor.apply_chat_template(conversation, add_generation_prompt=True)
        inputs = processor(text=text, images=[photo], return_tensors="pt").to(model.device, model.dtype)
        tokens = model.generate(**inputs, min_new_tokens=MIN_TOKENS, max_new_tokens=MAX_TOKENS, do_sample=False)
        written = tokens[0, inputs.input_ids.shape[1] :]
        sentence = processor.decode(written, skip_special_tokens=True).strip().partition(". ")[0].rstrip(".")
        return f"{sentence}." if sentence else ""
