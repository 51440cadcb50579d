"""Start a tracker's text encoder from a pretrained BERT model."""

from typing import Any

import torch
from tokenizers import Tokenizer

from engine.backbones.hub import load_pretrained
from engine.errors import ModelError
from engine.recipes.states.lexicon import DONENESS, FORMS, MIXTURES, POSITIONS, VESSELS
from engine.recipes.states.tracker.network import TextEncoder, TrackerConfig, TrackerNetwork

WINDOW = 256
TAGS = {
    "vessel": [vessel.name for vessel in VESSELS],
    "form": ["", *FORMS],
    "doneness": ["", *DONENESS],
    "position": ["", *POSITIONS],
    "mixture": ["", *(mixture.name for mixture in MIXTURES)],
    "again": ["", "again"],
}


def untrained_tracker(name: str) -> tuple[TrackerNetwork, Tokenizer]:
    from transformers import AutoModel, AutoTokenizer

    bert = load_pretrained(AutoModel, name)
    sizes = bert.config
    if sizes.model_type != "bert":
        raise ModelError(f"The tracker's encoder must be a BERT model, and {name} is a {sizes.model_type} model.")
    config = TrackerConfig(
        TAGS,
        sizes.vocab_size,
        min(sizes.max_position_embeddings, WINDOW),
        sizes.hidden_size,
        sizes.num_hidden_layers,
        sizes.num_attention_heads,
        sizes.intermediate_size,
    )
    network, tokenizer = TrackerNetwork(config), load_pretrained(AutoTokenizer, name).backend_tokenizer
    copy_weights(bert, network.encoder)
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return network, tokenizer


@torch.no_grad()
def copy_weights(bert: Any, encoder: TextEncoder) -> None:
    embeddings = bert.embeddings
    encoder.words.weight.copy_(embeddings.word_embeddings.weight)
    # The tracker reads one segment, so that segment's embedding is added to every position once and for all.
    positions = embeddings.position_embeddings.weight[: len(encoder.positions.weight)]
    encoder.positions.weight.copy_(positions + embeddings.token_type_embeddings.weight[0])
    encoder.norm.load_state_dict(embeddings.LayerNorm.state_dict())
    for ours, theirs in zip(encoder.layers.layers, bert.encoder.layer, strict=True):
        attention = theirs.attention
        projections = (attention.self.query, attention.self.key, attention.self.value)
        ours.self_attn.in_proj_weight.copy_(torch.cat([projection.weight for projection in projections]))
        ours.self_attn.in_proj_bias.copy_(torch.cat([projection.bias for projection in projections]))
        for own, pretrained in (
            (ours.self_attn.out_proj, attention.output.dense),
            (ours.norm1, attention.output.LayerNorm),
            (ours.linear1, theirs.intermediate.dense),
            (ours.linear2, theirs.output.dense),
            (ours.norm2, theirs.output.LayerNorm),
        ):
            own.load_state_dict(pretrained.state_dict())
