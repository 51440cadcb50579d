"""A stable unCLIP pipeline as the decoder of image tokens, as in SEED."""

import torch
from PIL import Image
from torch import Tensor

from engine.recipes.painters.pipeline import HubPipeline

STEPS = 20


class UnclipDecoder(HubPipeline):
    pipeline_class = "StableUnCLIPImg2ImgPipeline"

    def decode(self, embedding: Tensor, seed: int) -> Image.Image:
        pipeline = self.pipeline
        usual = pipeline.image_normalizer
        if embedding.shape != usual.mean.shape[1:]:
            widths = f"{usual.mean.shape[1]} numbers, and the tokens' encoder gives {len(embedding)}"
            raise self._error(f"reads embeddings of {widths}. Train the tokens with the pipeline's own encoder.")
        # The pipeline reads embeddings at their raw length, which its own statistics give back.
        length = (usual.mean.float().square().sum() + usual.std.float().square().sum()).sqrt().item()
        raw = (embedding[None] * length).to(pipeline._execution_device, pipeline.dtype)
        with self._explaining("could not draw"):
            generator = torch.Generator().manual_seed(seed)
            return self._checked(pipeline(image_embeds=raw, num_inference_steps=STEPS, generator=generator).images[0])
