import json

import pytest
import torch
from PIL import Image
from safetensors.torch import save_file
from torch.nn.functional import normalize

from engine.backbones.encoder import BATCH, load_encoder
from engine.errors import ModelError


@pytest.mark.parametrize("name", ["open_clip:ViT-B-32", "open_clip:ViT-B-32/"])
def test_a_pretrained_tag_is_needed(name):
    with pytest.raises(ModelError, match="pretrained tag"):
        load_encoder(name)


@pytest.mark.slow
@torch.no_grad()
def test_it_encodes_as_open_clip_does_with_the_same_weights(tmp_path):
    open_clip = pytest.importorskip("open_clip")
    vision = {"image_size": 32, "patch_size": 16, "layers": 1, "width": 64}
    text = {"context_length": 16, "vocab_size": 49408, "layers": 1, "width": 8, "heads": 2}
    (tmp_path / "tiny.json").write_text(json.dumps({"embed_dim": 8, "vision_cfg": vision, "text_cfg": text}))
    open_clip.add_model_config(tmp_path / "tiny.json")
    model, _, transform = open_clip.create_model_and_transforms("tiny")
    save_file(model.eval().state_dict(), tmp_path / "weights.safetensors")
    pictures = [Image.new("RGB", (40, 30), (12 * shade, 0, 90)) for shade in range(BATCH + 1)]
    texts = [f"{count} eggs" for count in range(BATCH + 1)]

    encoder = load_encoder(f"open_clip:tiny/{tmp_path}/weights.safetensors")
    expected = model.encode_image(torch.stack([transform(picture) for picture in pictures]))
    assert torch.allclose(encoder.encode_images(pictures), normalize(expected), atol=1e-5)
    expected = model.encode_text(open_clip.get_tokenizer("tiny")(texts))
    assert torch.allclose(encoder.encode_texts(texts), normalize(expected), atol=1e-5)
