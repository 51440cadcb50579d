"""Score planners and baselines on the windows of one split."""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from engine.checkpoint import read_config
from engine.data.planning.folder import PlannerData
from engine.data.planning.seen import check_unseen
from engine.data.planning.windows import Segments, boundary_features, window_features
from engine.errors import InputError
from engine.evaluation.plans.metrics import interval, uncertainty_scores, window_scores
from engine.files import write_text
from engine.planning.model import KIND, Evidence, PlanningModel
from engine.planning.search import Constraints, sample_plans, search
from engine.planning.vocabulary import Vocabulary

Baseline = Literal["random", "retrieval", "blind"]


@dataclass(frozen=True)
class Windows:
    features: Tensor  # [W, 2, D]
    steps: Tensor  # [W, T]
    videos: list[str]

    @classmethod
    def of(cls, data: PlannerData, vocabulary: Vocabulary, split: str, horizon: int) -> Self:
        videos = [video for video in data.videos if video.split == split and len(video.segments) >= horizon]
        if not videos or horizon < 1:
            raise InputError(f"No {split} video in {data.folder} has a run of {horizon} steps.")
        segments = Segments.of(videos, vocabulary)
        windows = segments.windows(horizon)
        names = [videos[video].id for video in segments.video_of()[windows[:, 0]]]
        return cls(window_features(boundary_features(data, videos), windows), segments.steps[windows], names)


def check_encoder(model: PlanningModel, data: PlannerData) -> None:
    """Features of different encoders mean different things, even at the same width."""
    theirs, width = data.encoder or "an unnamed encoder", data.features(data.videos[0]).shape[1]
    ours = model.config.encoder or "an unnamed encoder"
    if (theirs, width) != (ours, model.config.feature_width):
        raise InputError(
            f"The checkpoint reads features of {ours} ({model.config.feature_width} wide), but those in "
            f"{data.folder} are from {theirs} ({width} wide). A folder names its encoder in data.json."
        )
    if None not in (trained := model.config.precision, data.precision) and trained != data.precision:
        print(f"The checkpoint learned from {trained} features, and these are {data.precision}.", file=sys.stderr)


@torch.no_grad()
def predict(model: PlanningModel, features: Tensor, horizon: int, viterbi: bool = True) -> Tensor:
    """[W, T]. Without Viterbi, each position takes the step decoder's likeliest step."""
    if not viterbi:
        return decoder_scores(model, features, horizon).argmax(-1)
    found = (search(model, evidence, Constraints(horizon)) for evidence in _evidence(model, features))
    return torch.tensor([each.ranked.best for each in found])


def decoder_scores(model: PlanningModel, features: Tensor, horizon: int) -> Tensor:
    """[W, T, C] on the CPU: the step decoder's log probabilities, given the task head's task."""
    encoded = model.network.encode(features.to(model.step_weights.device))
    return model.network.decode(encoded, encoded.task_logits.argmax(-1), horizon).step_logits.log_softmax(-1).cpu()


def _evidence(model: PlanningModel, features: Tensor) -> Iterator[Evidence]:
    return (model.read(pair[None], model.projected_sentences) for pair in features)


def predict_baseline(kind: Baseline, training: Windows, features: Tensor, steps: int) -> Tensor:
    if kind == "random":
        return torch.randint(
            steps, (len(features), training.steps.shape[1]), generator=torch.Generator().manual_seed(0)
        )
    if kind == "retrieval":
        known = normalize(training.features.flatten(1), dim=-1)
        return training.steps[torch.cat([(rows @ known.T).argmax(1) for rows in features.flatten(1).split(512)])]
    return commonest_plan(training.steps, len(features))


def commonest_plan(plans: Tensor, copies: int) -> Tensor:
    [(commonest, _)] = Counter(map(tuple, plans.tolist())).most_common(1)
    return torch.tensor(commonest).expand(copies, -1)


def evaluate_planners(
    checkpoints: list[Path],
    data: PlannerData,
    horizon: int,
    split: str = "test",
    *,
    viterbi: bool = True,
    bitwise: bool = False,
    baseline: Baseline | None = None,
) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """The mean scores of the checkpoints, or of a baseline over their vocabulary, and every prediction."""
    runs, records, seeds = [], [], []
    for folder in checkpoints:
        model = PlanningModel.load(folder)
        check_encoder(model, data)
        check_unseen(model.config.seen_videos, data, split, folder)
        if data.window != model.config.window:
            raise InputError(f"{folder} was trained on the {model.config.window} window, not the {data.window} one.")
        vocabulary, steps = model.vocabulary, len(model.vocabulary.steps)
        windows = Windows.of(data, vocabulary, split, horizon)
        if baseline:
            predicted = predict_baseline(
                baseline, Windows.of(data, vocabulary, "train", horizon), windows.features, steps
            )
        else:
            predicted = predict(model, windows.features, horizon, viterbi)
        scores = window_scores(predicted.numpy(), windows.steps.numpy(), bitwise)
        if model.config.architecture.probabilistic and not baseline:
            with torch.no_grad():
                samples = [
                    sample_plans(model, evidence, evidence.encoded.task_logits.argmax(), horizon).numpy()
                    for evidence in _evidence(model, windows.features)
                ]
            scores |= uncertainty_scores(samples, windows.steps.numpy(), steps)
        runs.append(scores)
        seeds.append(model.config.seed)
        labels = [*(step.label for step in vocabulary.steps), None]  # An unknown step is number -1.
        records += [
            {
                "checkpoint": str(folder),
                "video": video,
                "true": [labels[s] for s in true],
                "predicted": [labels[s] for s in guess],
            }
            for video, true, guess in zip(windows.videos, windows.steps.tolist(), predicted.tolist(), strict=True)
        ]
    means = {name: np.mean([run[name] for run in runs], axis=0) for name in runs[0] if all(name in run for run in runs)}
    result: dict[str, Any] = {name: round(float(values.mean()), 2) for name, values in means.items()}
    result["intervals"] = {
        name: [round(bound, 2) for bound in interval(values, np.array(windows.videos))]
        for name, values in means.items()
    }
    result["sr_by_seed"] = [round(float(run["sr"].mean()), 2) for run in runs]
    stamp = {"horizon": horizon, "split": split, "window": data.window, "encoder": data.encoder, "seeds": seeds}
    sizes = {"windows": len(windows.videos), "videos": len(set(windows.videos))}
    return result | stamp | sizes | {"baseline": baseline, "viterbi": viterbi}, records


def write_predictions(path: Path, records: list[dict[str, Any]]) -> None:
    write_text(path, "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records))


def usual_horizons(checkpoints: list[Path], data: PlannerData, split: str) -> list[int]:
    """The paper's 3 to 6, where the checkpoint and the split have them; else the longest that both have."""
    if not checkpoints:
        raise InputError("Name at least one checkpoint folder.")
    trained = read_config(checkpoints[0], KIND)["horizons"]
    longest = max((len(video.segments) for video in data.videos if video.split == split), default=0)
    possible = [horizon for horizon in trained if horizon <= longest] or trained[:1]
    return [horizon for horizon in possible if 3 <= horizon <= 6] or possible[-1:]
