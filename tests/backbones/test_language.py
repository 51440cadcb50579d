import string

import pytest
import torch
import transformers
from peft import LoraConfig, get_peft_model

from engine.backbones import hub
from engine.backbones.language import LanguageModel, Transcript, adapted_for_inference
from engine.backbones.tokenizer import PieceTokenizer
from tests.support.tiny_models import TINY_TEXT, numbered

PIECES = ["step: fry\n", "pan: egg\n", " fried egg\n"]
LETTERS = ["▁", "\n", ":", *string.ascii_lowercase, "▁e", "▁p"]
MERGES = [("▁", "e"), ("▁", "p")]


@pytest.fixture(params=["Llama", "Gemma"])
def tokenizer(request):
    """Llama 2's adds a space to the start of a text, and Gemma's does not. Both begin with a special token."""
    specials = {"unk_token": "<unk>", "bos_token": "<s>", "eos_token": "</s>", "pad_token": "</s>"}
    vocabulary = numbered(["<unk>", "<s>", "</s>", *LETTERS])
    return getattr(transformers, f"{request.param}Tokenizer")(vocabulary, MERGES, add_bos_token=True, **specials)


def tiny_llama():
    torch.manual_seed(0)
    return transformers.LlamaForCausalLM(transformers.LlamaConfig(vocab_size=34, num_hidden_layers=1, **TINY_TEXT))


def test_pieces_join_up_to_the_text(tokenizer):
    pieces = PieceTokenizer(tokenizer)
    tokens = [token for piece in PIECES for token in pieces.encode(piece)]
    assert tokenizer.decode(tokens) == "".join(PIECES)
    assert [pieces.decode(pieces.encode(piece)) for piece in PIECES] == PIECES
    assert "".join(PIECES[1][span] for _, span in pieces.encode_with_spans(PIECES[1])) == PIECES[1]


def test_a_transcript_begins_with_the_models_own_first_token(tokenizer, tmp_path):
    for part in (tiny_llama(), tokenizer):
        part.save_pretrained(tmp_path)
    model, read = LanguageModel(str(tmp_path)), []
    model.network.get_input_embeddings().register_forward_pre_hook(lambda _, ids: read.extend(ids[0][0].tolist()))
    transcript = Transcript(model)
    for piece in PIECES:
        transcript.append(piece)
    assert transcript.write_line(" egg\n".startswith, 10) == " egg\n"
    assert tokenizer.decode(read) == f"<s>{''.join(PIECES)} egg"


def test_an_adapter_is_not_rounded_into_bfloat16_weights(tmp_path):
    adapted = get_peft_model(tiny_llama(), LoraConfig(r=1, target_modules=["v_proj"], init_lora_weights=False))
    adapted.save_pretrained(tmp_path)
    merged, halved = (
        adapted_for_inference(tiny_llama().to(dtype), tmp_path) for dtype in (torch.float, torch.bfloat16)
    )
    assert not any("lora" in name for name, _ in merged.named_parameters())
    assert {weight.dtype for name, weight in halved.named_parameters() if "lora" in name} == {torch.float32}
    ids = torch.arange(8)[None]
    assert torch.allclose(halved(ids).logits.float(), merged(ids).logits, atol=0.01)
    assert not torch.allclose(tiny_llama()(ids).logits, merged(ids).logits, atol=0.01)


def test_emulated_bfloat16_does_not_count(monkeypatch):
    monkeypatch.setattr(hub, "best_device", lambda: torch.device("cuda"))
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation=True: including_emulation)
    assert hub.native_dtype() == torch.float32
