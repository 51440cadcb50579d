"""Real model classes with tiny random weights."""

import string

import diffusers
import torch
import transformers
from diffusers.pipelines.stable_diffusion.stable_unclip_image_normalizer import StableUnCLIPImageNormalizer
from tokenizers.pre_tokenizers import ByteLevel

from engine.backbones.hub import load_pretrained
from engine.training.writer.options import WriterOptions

TINY_VAE = {
    "block_out_channels": (8,) * 4,
    "down_block_types": ("DownEncoderBlock2D",) * 4,
    "up_block_types": ("UpDecoderBlock2D",) * 4,
    "layers_per_block": 1,
    "norm_num_groups": 2,
    "latent_channels": 4,
}
TINY_TEXT = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 2}


def numbered(tokens):
    return {token: number for number, token in enumerate(tokens)}


def tiny_sd_turbo():
    letters = [*string.ascii_lowercase, *(f"{letter}</w>" for letter in string.ascii_lowercase + ".,")]
    vocabulary = numbered(["<|startoftext|>", "<|endoftext|>", *letters])
    text = transformers.CLIPTextConfig(
        vocab_size=len(vocabulary), num_hidden_layers=1, bos_token_id=0, eos_token_id=1, **TINY_TEXT
    )
    return diffusers.StableDiffusionPipeline(
        vae=diffusers.AutoencoderKL(**TINY_VAE),
        text_encoder=transformers.CLIPTextModel(text),
        tokenizer=transformers.CLIPTokenizer(vocab=vocabulary, merges=[], model_max_length=77),
        unet=diffusers.UNet2DConditionModel(
            sample_size=8,
            block_out_channels=(8,),
            down_block_types=("CrossAttnDownBlock2D",),
            up_block_types=("CrossAttnUpBlock2D",),
            layers_per_block=1,
            norm_num_groups=2,
            attention_head_dim=2,
            cross_attention_dim=8,
        ),
        scheduler=diffusers.EulerDiscreteScheduler(timestep_spacing="trailing", steps_offset=1),
        safety_checker=None,
        feature_extractor=None,
        requires_safety_checker=False,
    )


def tiny_flux2_klein():
    vocabulary = numbered(["<|endoftext|>", *sorted(ByteLevel.alphabet())])
    tokenizer = transformers.Qwen2Tokenizer(vocab=vocabulary, merges=[])
    tokenizer.chat_template = "{{ messages[0].content }}"
    # The pipeline reads layers 9, 18 and 27.
    text = transformers.Qwen3Config(
        vocab_size=len(vocabulary), num_hidden_layers=28, num_key_value_heads=2, head_dim=4, **TINY_TEXT
    )
    text.initializer_range = 0.5
    return diffusers.Flux2KleinPipeline(
        scheduler=diffusers.FlowMatchEulerDiscreteScheduler(use_dynamic_shifting=True),
        vae=diffusers.AutoencoderKLFlux2(**TINY_VAE),
        text_encoder=transformers.Qwen3ForCausalLM(text),
        tokenizer=tokenizer,
        transformer=diffusers.Flux2Transformer2DModel(
            in_channels=16,
            num_layers=1,
            num_single_layers=1,
            attention_head_dim=8,
            num_attention_heads=2,
            joint_attention_dim=24,
            axes_dims_rope=(2, 2, 2, 2),
            guidance_embeds=False,
        ),
        is_distilled=True,
    )


def tiny_unclip(width):
    parts = tiny_sd_turbo().components
    unet = parts["unet"].config | {"class_embed_type": "projection", "projection_class_embeddings_input_dim": 2 * width}
    vision = transformers.CLIPVisionConfig(projection_dim=width, num_hidden_layers=1, image_size=32, **TINY_TEXT)
    return diffusers.StableUnCLIPImg2ImgPipeline(
        feature_extractor=transformers.CLIPImageProcessor(),
        image_encoder=transformers.CLIPVisionModelWithProjection(vision),
        image_normalizer=StableUnCLIPImageNormalizer(width),
        image_noising_scheduler=diffusers.DDPMScheduler(),
        unet=diffusers.UNet2DConditionModel(**{key: value for key, value in unet.items() if key[0] != "_"}),
        **{name: parts[name] for name in ("tokenizer", "text_encoder", "scheduler", "vae")},
    )


def save_tiny_language_model(folder):
    tokenizer = load_pretrained(transformers.AutoTokenizer, WriterOptions.model)
    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.LlamaConfig(vocab_size=len(tokenizer), initializer_range=0.3, **sizes)
    torch.manual_seed(0)
    model = transformers.LlamaForCausalLM(config)
    for name, weight in model.named_parameters():
        weight.data /= 10 if name.endswith("_proj.weight") else 1  # Attention that starts sharp does not learn.
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
