"""Train a checkpoint. A stopped run resumes when its command is repeated."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import tyro

from engine.checkpoint import CONFIG, read_config, shipped
from engine.command import run
from engine.training.decoder.options import DecoderOptions
from engine.training.lora.options import LoraOptions
from engine.training.planner.options import PlannerOptions
from engine.training.tokens.options import TokenOptions
from engine.training.tracker.options import TrackerOptions
from engine.training.writer.options import WriterOptions
lazy from engine.training.run import Run

PROGRAM = "python -m engine.train"


@dataclass(frozen=True)
class Trainer:
    package: str
    """``engine.training.<package>.train`` has the function ``train_<package>``."""
    options: type
    summary: str
    data: str | None = None
    """What to give as --data, where the repository does not hold enough to train on."""


TRAINERS = {
    "planner": Trainer("planner", PlannerOptions, "Plans the steps between two pictures."),
    "tracker": Trainer("tracker", TrackerOptions, "Follows each food through a recipe."),
    "illustrator": Trainer("writer", WriterOptions, "A language model that writes each step's state.", "RECIPES"),
    "tokens": Trainer("tokens", TokenOptions, "A language model that writes pictures as image tokens.", "STEP_PHOTOS"),
    "decoder": Trainer("decoder", DecoderOptions, "The small diffusion model of the builtin painter.", "PHOTO_SET"),
    "painter": Trainer("lora", LoraOptions, "A LoRA adapter for a Stable Diffusion painter.", "STEP_PHOTOS"),
}


def command_for(trainer: Trainer) -> Callable[..., None]:
    def command(options: Any, out: Path, seed: int = 0, overwrite: bool = False) -> None:
        """
        Args:
            out: The checkpoint folder to write.
            seed: The same seed gives the same checkpoint on the same machine.
            overwrite: Replace the checkpoint in that folder.
        """
        with Run.exclusive(out, seed, overwrite) as started:
            module = import_module(f"engine.training.{trainer.package}.train")
            getattr(module, f"train_{trainer.package}")(options, started)

    command.__annotations__["options"] = Annotated[trainer.options, tyro.conf.arg(name="")]
    command.__doc__ = f"{trainer.summary}\n{command.__doc__}"
    return command


def overview() -> str:
    """Each checkpoint, with the command that trains one and the command that made the shipped one."""
    lines = []
    for kind, trainer in TRAINERS.items():
        data = f" --data {trainer.data}" if trainer.data else ""
        lines += [f"{kind}: {trainer.summary}", f"  Train one:    {PROGRAM} {kind}{data} --out runs/{kind}"]
        if (shipped(kind) / CONFIG).is_file():
            lines.append(f"  Shipped one:  {read_config(shipped(kind), kind)['command']}")
        lines.append("")
    advice = "Add --help to a command for its options. docs/training.md says how to get the data that does not ship."
    return "\n".join([*lines, advice])


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments:
        print(overview())
        return
    commands = {kind: command_for(trainer) for kind, trainer in TRAINERS.items()}
    tyro.extras.subcommand_cli_from_dict(commands, prog=PROGRAM, description=__doc__, args=arguments)


if __name__ == "__main__":
    run(main)
