"""The one training loop: a CPU, a GPU with mixed precision, or many processes through ``accelerate launch``."""

import math
import random
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from torch import Tensor, nn
from tqdm import tqdm

from engine.backbones.hub import has_bfloat16_gpu
from engine.errors import InputError
from engine.training.run import Run

SAVE_EVERY_SECONDS = 20


@dataclass(frozen=True)
class Schedule:
    """The optimiser's settings, and when to validate and stop."""

    epochs: int
    batch_size: int
    learning_rate: float
    weight_decay: float = 0.01
    betas: tuple[float, float] = (0.9, 0.999)
    warmup_steps: int = 0
    step_decay: tuple[int, float] | None = None
    """(N, factor): multiply the learning rate by the factor every N epochs. Without it, the decay is linear."""
    max_gradient_norm: float | None = None
    averaging: float | None = None
    """The decay of an exponential moving average of the weights. If set, the average is validated and saved."""
    validations_per_epoch: int = 1
    patience: int | None = None
    """Stop early after this many validations without improvement."""
    micro_batch_size: int | None = field(default=None, repr=False)
    """Accumulate a batch's gradient over micro-batches of this size, to save memory."""

    def __post_init__(self) -> None:
        if self.epochs < 1 or self.batch_size < 1 or self.learning_rate <= 0:
            raise InputError("Epochs, batch size and learning rate must all be above zero.")

    def with_overrides(self, **changes: Any) -> Self:
        """A copy with the given fields replaced. A field given as None keeps its value."""
        return replace(self, **{name: value for name, value in changes.items() if value is not None})

    def rate(self, step: int, steps_per_epoch: int) -> float:
        if self.step_decay:
            every, factor = self.step_decay
            scale = factor ** (step // steps_per_epoch // every)
        else:
            scale = 1 - step / (self.epochs * steps_per_epoch)
        return self.learning_rate * scale * min(1, (step + 1) / max(self.warmup_steps, 1))


class Objective[Example](nn.Module):
    """A model with its examples and its loss. Only parameters that require a gradient are trained and saved."""

    examples: Sequence[Example]
    settings: str
    """Describes the model and the data. A stopped run resumes only if this is unchanged."""

    def forward(self, batch: list[Example]) -> Tensor:
        """The mean loss of the batch."""
        raise NotImplementedError

    def validate(self) -> float:
        """A loss or error rate on the validation data. Lower is better."""
        raise NotImplementedError

    def batches(self, size: int, shuffler: random.Random) -> list[list[Example]]:
        """The batches of one epoch. Every epoch must have the same number of batches."""
        return in_batches(self.examples, size, shuffler)


def in_batches[Example](examples: Sequence[Example], size: int, shuffler: random.Random) -> list[list[Example]]:
    order = shuffler.sample(list(examples), len(examples))
    return [order[first : first + size] for first in range(0, len(order), size)]


@dataclass
class _Progress:
    step: int = 0
    losses: list[float] = field(default_factory=list)
    history: list[dict[str, float]] = field(default_factory=list)
    best: dict[str, Tensor] = field(default_factory=dict)
    average: dict[str, Tensor] = field(default_factory=dict)

    def validations_since_best(self) -> int:
        figures = [point["validation"] for point in self.history]
        return len(figures) - 1 - figures.index(min(figures)) if figures else 0


def fit(objective: Objective[Any], schedule: Schedule, run: Run) -> bool:
    """Train, and leave the best validated weights in ``objective``. Returns whether this process should save them."""
    accelerator = Accelerator(
        # Without this, processes on a machine with no accelerator would each train alone.
        cpu=not torch.accelerator.is_available(),
        mixed_precision="bf16" if has_bfloat16_gpu() else None,
        kwargs_handlers=[DistributedDataParallelKwargs(find_unused_parameters=True, broadcast_buffers=False)],
    )
    model = accelerator.prepare(objective)
    weights = {name: weight for name, weight in objective.named_parameters() if weight.requires_grad}
    optimizer = torch.optim.AdamW(
        weights.values(), schedule.learning_rate, schedule.betas, weight_decay=schedule.weight_decay, fused=True
    )
    settings = f"{schedule} {run.seed} {len(objective.examples)} {objective.settings}"
    progress = _Progress(average=_copy(weights) if schedule.averaging else {})
    if saved := run.load_progress(settings):
        progress = _Progress(**saved["progress"])
        progress.average = {name: value.to(accelerator.device) for name, value in progress.average.items()}
        _assign(weights, saved["weights"])
        optimizer.load_state_dict(saved["optimizer"])

    def epoch_batches(epoch: int) -> list[list[Any]]:
        return objective.batches(schedule.batch_size, random.Random(f"{run.seed} {epoch}"))

    def save() -> None:
        if accelerator.is_main_process:
            state = {"progress": vars(progress), "weights": _copy(weights), "optimizer": optimizer.state_dict()}
            run.save_progress(settings, state)

    per_epoch = len(epoch_batches(0))
    total, validate_every = schedule.epochs * per_epoch, math.ceil(per_epoch / schedule.validations_per_epoch)
    batches, saved_at = epoch_batches(progress.step // per_epoch), time.monotonic()
    bar = tqdm(desc="Training", total=total, initial=progress.step, disable=not accelerator.is_main_process)
    while progress.step < total and progress.validations_since_best() < (schedule.patience or math.inf):
        epoch, position = divmod(progress.step, per_epoch)
        if position == 0:
            batches = epoch_batches(epoch)
        # A seed for each step makes a resumed run the same as an unbroken one.
        torch.manual_seed(hash((run.seed, progress.step, accelerator.process_index)))
        optimizer.param_groups[0]["lr"] = schedule.rate(progress.step, per_epoch)
        progress.losses.append(_backward(accelerator, model, batches[position], schedule.micro_batch_size))
        if schedule.max_gradient_norm:
            accelerator.clip_grad_norm_(weights.values(), schedule.max_gradient_norm)
        optimizer.step()
        optimizer.zero_grad()
        progress.step += 1
        for name, average in progress.average.items():
            # The average warms up, so that the untrained weights soon stop counting.
            average.lerp_(weights[name].detach(), max(1 - (schedule.averaging or 0), 9 / (10 + progress.step)))
        if progress.step % validate_every == 0 or progress.step == total:
            _validate(accelerator, objective, weights, progress)
            bar.set_postfix(progress.history[-1], refresh=False)
        if time.monotonic() - saved_at > SAVE_EVERY_SECONDS:
            save()
            saved_at = time.monotonic()
        bar.update()
    bar.close()
    save()
    _assign(weights, progress.best)
    objective.eval()
    if accelerator.is_main_process:
        run.plot(progress.history)
    return bool(accelerator.is_main_process)


def _backward(accelerator: Accelerator, model: nn.Module, batch: list[Any], micro_batch_size: int | None) -> float:
    """Split the batch among the processes, weighting each share so that the gradient is that of the whole batch."""
    processes, losses = accelerator.num_processes, []
    size = (micro_batch_size or len(batch)) * processes
    for first in range(0, len(batch), size):
        share = batch[first : first + size][accelerator.process_index :: processes]
        loss = model.train()(share or batch[:1])
        if not loss.isfinite():
            raise InputError("The loss is no longer a number. Try a lower learning rate.")
        accelerator.backward(loss * len(share) * processes / len(batch))
        losses.append(float(loss.detach()))
    return sum(losses) / len(losses)


def _validate(
    accelerator: Accelerator, objective: Objective[Any], weights: dict[str, nn.Parameter], progress: _Progress
) -> None:
    current = _copy(weights)
    _assign(weights, progress.average)
    with torch.no_grad():
        score = torch.tensor(objective.eval().validate(), device=accelerator.device)
    # Processes must agree on when to stop.
    agreed = float(accelerator.reduce(score, "mean"))
    loss = sum(progress.losses) / len(progress.losses)
    progress.history.append({"step": progress.step, "loss": loss, "validation": agreed})
    progress.losses = []
    if progress.validations_since_best() == 0:
        progress.best = _copy(weights)
    _assign(weights, current)


def _copy(weights: dict[str, nn.Parameter]) -> dict[str, Tensor]:
    return {name: weight.detach().clone() for name, weight in weights.items()}


@torch.no_grad()
def _assign(weights: dict[str, nn.Parameter], values: dict[str, Tensor]) -> None:
    for name, value in values.items():
        weights[name].copy_(value)
