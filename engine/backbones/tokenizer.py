"""Tokenise a text piece by piece, as a transcript grows, so that the pieces join up to the text itself."""

from typing import Any

_ANCHOR = "\n"


class PieceTokenizer:
    """Wraps a transformers tokenizer, which by itself takes each piece for the start of a document.

    SentencePiece tokenizers, such as Llama 2's, add a space to the start of a text, and remove one when they decode.
    For those, each piece is put after a newline, whose tokens are then dropped.
    """

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        begins_with_bos = tokenizer.encode("a")[0] == tokenizer.bos_token_id
        self.opening: list[int] = [tokenizer.bos_token_id] if begins_with_bos else []
        """What goes before the first piece. Without its beginning-of-sequence token, Gemma writes nonsense."""
        letter = tokenizer.encode("a", add_special_tokens=False)
        self._anchor = _ANCHOR if tokenizer.decode(letter + letter) != "aa" else ""
        self._anchor_tokens: list[int] = tokenizer.encode(self._anchor, add_special_tokens=False)

    def encode(self, piece: str) -> list[int]:
        tokens: list[int] = self._tokenizer.encode(self._anchor + piece, add_special_tokens=False)
        return tokens[len(self._anchor_tokens) :]

    def encode_with_spans(self, piece: str) -> list[tuple[int, slice]]:
        """Each token, and the characters of ``piece`` that it covers."""
        found = self._tokenizer(self._anchor + piece, add_special_tokens=False, return_offsets_mapping=True)
        spans = [slice(first - len(self._anchor), end - len(self._anchor)) for first, end in found.offset_mapping]
        return list(zip(found.input_ids, spans, strict=True))[len(self._anchor_tokens) :]

    def decode(self, tokens: list[int]) -> str:
        text: str = self._tokenizer.decode(self._anchor_tokens + tokens, clean_up_tokenization_spaces=False)
        return text.removeprefix(self._anchor)
