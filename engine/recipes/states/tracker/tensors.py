"""A recipe's text and its decisions as the tensors that the network takes."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

import numpy as np
import torch
from tokenizers import Tokenizer

from engine.recipes.states.tracker.features import NOWHERE, SPANS, Row
from engine.recipes.states.tracker.network import Decisions
from engine.recipes.states.tracker.reading import Reading, Span

MAX_FEATURES = 40


class TokenisedText:
    """The text in windows that the encoder can hold, so that time grows linearly with a recipe's length."""

    def __init__(self, reading: Reading, tokenizer: Tokenizer, window: int) -> None:
        encoding = tokenizer.encode(reading.text)
        self._starts = [start for start, _ in encoding.offsets[1:-1]]
        opening, *tokens, closing = encoding.ids
        count = -(-len(tokens) // (window - 2))
        self._size = -(-len(tokens) // count)
        pieces = (tokens[first : first + self._size] for first in range(0, len(tokens), self._size))
        self.windows = [torch.tensor([opening, *piece, closing]) for piece in pieces]
        self._spans: dict[Span, Span] = {}

    def tokens_of(self, span: Span) -> Span:
        """Counted through all the windows, each of which adds two tokens of its own."""
        if span not in self._spans:
            first, last = bisect_right(self._starts, span[0]) - 1, bisect_left(self._starts, span[1]) - 1
            within = (first + 2 * (first // self._size) + 1, last + 2 * (last // self._size) + 2)
            self._spans[span] = within if span[0] < span[1] and first >= 0 else (0, 0)
        return self._spans[span]

    def decisions(self, batch: Sequence[list[Row]]) -> Decisions:
        shape = (len(batch), max(map(len, batch)))
        kinds, places = np.full(shape, -1, np.int32), np.full(shape, NOWHERE, np.int32)
        features, spans = np.zeros((*shape, MAX_FEATURES), np.int32), np.zeros((*shape, SPANS, 2), np.int32)
        for at, rows in enumerate(batch):
            kinds[at, : len(rows)] = [row.kind for row in rows]
            places[at, : len(rows)] = [row.place for row in rows]
            spans[at, : len(rows)] = [[self.tokens_of(span) for span in row.spans] for row in rows]
            for number, row in enumerate(rows):
                features[at, number, : len(row.features)] = row.features[:MAX_FEATURES]
        return Decisions(*map(torch.from_numpy, (kinds, places, features, spans)))
