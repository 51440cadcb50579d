"""Beam search for the likeliest moves of a whole recipe, so that later steps can settle an earlier doubt."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

import torch
from torch import Tensor

from engine.recipes.states.ledger import Ledger
from engine.recipes.states.notation import DISCARDED, FRESH, PARTLY, Change, Source
from engine.recipes.states.tracker import conservation
from engine.recipes.states.tracker.cues import cues
from engine.recipes.states.tracker.features import rows
from engine.recipes.states.tracker.kitchen import Kitchen, Move
from engine.recipes.states.tracker.network import DISCARD, NEW_PLACE, NO_MOVE, TARGETS, Decisions, TrackerNetwork
from engine.recipes.states.tracker.reading import Reading
from engine.recipes.states.tracker.serving import settled
from engine.recipes.states.tracker.tensors import TokenisedText

SHARE_WORDS = (None, "", FRESH, PARTLY)
MAX_MOVES = 4
"""Of one action."""


@dataclass(frozen=True)
class SearchConfig:
    """Chosen on the validation recipes. Penalties and the margin are in nats."""

    beam: int = 6
    margin: float = 7.0
    """A path this much less likely than the best is dropped."""
    targets: int = 2
    """How many of a move's likeliest targets are tried."""
    doubtful_rows: int = 2
    """How many of a move's least certain rows are tried both ways."""
    stranded_penalty: float = 3.0
    unused_penalty: float = 3.0
    naming_bonus: float = 1.0
    """Favours naming a mixture. Several actions could each name it, so without this none of them would."""
    cues: dict[str, float] = field(default_factory=dict)
    """The bonus of each kind of cue, which training fits."""


@dataclass(frozen=True)
class Path:
    kitchen: Kitchen
    score: float = 0.0
    earlier: Path | None = None
    action: int = -1
    """That of the move that led here from ``earlier``."""

    def moves(self) -> list[tuple[int, tuple[Change, ...]]]:
        """The action and the changes of each move, in order."""
        found, path = [], self
        while path.earlier:
            found.append((path.action, path.kitchen.changes))
            path = path.earlier
        return found[::-1]


class Search:
    def __init__(self, network: TrackerNetwork, config: SearchConfig, reading: Reading, text: TokenisedText) -> None:
        self._network, self._config, self._reading, self._text = network, config, reading, text
        self._encoded = network.read(text.windows)

    def best(self, done: Sequence[Ledger] = ()) -> Path:
        """``done`` has the ledger after each step that is already written, which the path must go through."""
        paths, actions = [Path(Kitchen.before(self._reading))], self._reading.actions
        for index, action in enumerate(actions):
            paths = self._through(paths, index)
            if action.step < len(done) and (index + 1 == len(actions) or actions[index + 1].step > action.step):
                ledger = done[action.step]
                agreeing = [path for path in paths if path.kitchen.ledger.places == ledger.places]
                paths = [replace(p, kitchen=p.kitchen.corrected(ledger, index)) for p in agreeing or paths[:1]]
        return max(paths, key=lambda path: path.score - self._penalty(path.kitchen))

    def _penalty(self, kitchen: Kitchen) -> float:
        stranded, unused = len(conservation.stranded(kitchen)), len(conservation.unused(kitchen))
        return self._config.stranded_penalty * stranded + self._config.unused_penalty * unused

    def _through(self, paths: list[Path], index: int) -> list[Path]:
        """The best paths after one more action, the best first."""
        finished: list[Path] = []
        for repeat in range(MAX_MOVES):
            options = sorted(self._options(paths, index, repeat), key=lambda option: -option[0])
            paths, found, best = [], 0, None
            for score, path, move, again in options:
                if found == 2 * self._config.beam or (best is not None and score < best - self._config.margin):
                    break
                kitchen = path.kitchen.after(move, index) if move else path.kitchen
                if kitchen:
                    following = Path(kitchen, score, path, index) if move else replace(path, score=score)
                    (paths if again and repeat + 1 < MAX_MOVES else finished).append(following)
                    found, best = found + 1, score if best is None else best
            if not (paths := self._distinct(paths, index - 1)):
                break
        return self._distinct(finished, index)

    def _distinct(self, paths: list[Path], index: int) -> list[Path]:
        """The best path to each way of grouping the foods, so that the beam does not fill with near copies."""
        found: dict[object, Path] = {}
        # An ingredient counts as unused from its last mention on, while the path that uses it is still in the beam.
        penalty = self._config.unused_penalty
        for path in sorted(paths, key=lambda p: penalty * conservation.passed_over(p.kitchen, index) - p.score):
            found.setdefault(conservation.grouping(path.kitchen), path)
        return list(found.values())[: self._config.beam]

    def _options(self, paths: list[Path], index: int, repeat: int) -> Iterator[tuple[float, Path, Move | None, bool]]:
        """Likely moves from each path, with the score that they lead to, and whether another move follows."""
        decisions = self._text.decisions([rows(path.kitchen, index, repeat) for path in paths])
        hidden, logits = self._network(self._encoded, decisions)
        likelihoods = logits.log_softmax(-1)
        for path, likelihood in zip(paths, likelihoods[:, NO_MOVE].tolist(), strict=True):
            yield path.score + likelihood, path, None, False
        likelihoods[:, NO_MOVE] = -torch.inf
        top = likelihoods.topk(self._config.targets)
        owners = torch.arange(len(paths)).repeat_interleave(self._config.targets)
        repeated = Decisions(*(tensor[owners] for tensor in vars(decisions).values()))
        shares, tags = self._network.given(hidden[owners], repeated, top.indices.flatten())
        chosen = zip(owners.tolist(), top.indices.flatten().tolist(), top.values.flatten().tolist(), strict=True)
        for at, (owner, target, likelihood) in enumerate(chosen):
            path = paths[owner]
            said = self._tagged({tag: logits[at].tolist() for tag, logits in tags.items()}, path.kitchen, index)
            count = int((decisions.kinds[owner] >= 0).sum())
            for taken_likelihood, taken in self._takings(shares[at, 1:count].log_softmax(-1)):
                move = settled(_move(path.kitchen, target, taken, said), path.kitchen)
                yield path.score + likelihood + taken_likelihood, path, move, bool(said["again"])

    def _tagged(self, logits: dict[str, list[float]], kitchen: Kitchen, index: int) -> dict[str, str]:
        """The likeliest value of each tag, with the recipe's cues counted in."""
        scores = {tag: dict(zip(values, logits[tag], strict=True)) for tag, values in self._network.config.tags.items()}
        scores["mixture"][""] -= self._config.naming_bonus
        for name, tag, suggested in cues(kitchen, index):
            for value in suggested & scores[tag].keys():
                scores[tag][value] += self._config.cues.get(name, 0)
        return {tag: max(values, key=values.__getitem__) for tag, values in scores.items()}

    def _takings(self, likelihoods: Tensor) -> Iterator[tuple[float, list[int]]]:
        """The likeliest share of every row, and the same with the least certain rows decided the other way."""
        taken, share = likelihoods[:, 1:].logsumexp(-1), likelihoods[:, 1:].argmax(-1) + 1
        left = likelihoods[:, 0]
        total, gaps = float(torch.maximum(taken, left).sum()), (taken - left).abs()
        likeliest, other = (share * (taken > left)).tolist(), (share * (taken <= left)).tolist()
        doubtful = gaps.topk(min(self._config.doubtful_rows, len(gaps)), largest=False)
        for flips in product((False, True), repeat=len(doubtful.indices)):
            shares, likelihood = list(likeliest), total
            for flip, row, gap in zip(flips, doubtful.indices.tolist(), doubtful.values.tolist(), strict=True):
                if flip:
                    shares[row], likelihood = other[row], likelihood - gap
            yield likelihood, shares


def _move(kitchen: Kitchen, target: int, taken: list[int], said: dict[str, str]) -> Move:
    if target == NEW_PLACE:
        place = kitchen.ledger.new_place(said["vessel"])
    else:
        place = DISCARDED if target == DISCARD else kitchen.places[target - TARGETS - 1]
    shares = [SHARE_WORDS[share] for share in taken]
    sources = tuple(
        replace(source, share=share and PARTLY)
        for source, share in zip(kitchen.sources, shares, strict=False)
        if share is not None and source.place in kitchen.ledger.places and source != Source(place=place)
    )
    supplies = {at: share for at, share in enumerate(shares[len(kitchen.sources) :]) if share is not None}
    return Move(place, supplies, sources, said["form"], said["doneness"], said["position"], said["mixture"])
