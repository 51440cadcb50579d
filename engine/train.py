"""Train a checkpoint. A stopped run resumes when its command is repeated."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import tyro

from engine.command import run
from engine.training.decoder.options import DecoderOptions
from engine.training.lora.options import LoraOptions
from engine.training.planner.options import PlannerOptions
from engine.training.tokens.options import TokenOptions
from engine.training.writer.options import WriterOptions


def trainer(package: str, options_type: type) -> Callable[..., None]:
    def command(options: Any, out: Path, seed: int = 0, overwrite: bool = False) -> None:
        """
        Args:
            out: The checkpoint folder to write.
            overwrite: Replace what that folder holds.
        """
        from engine.training.run import Run

        train = getattr(import_module(f"engine.training.{package}.train"), f"train_{package}")
        train(options, Run(out, seed, overwrite))

    command.__annotations__["options"] = Annotated[options_type, tyro.conf.arg(name="")]
    return command


def main(arguments: list[str] | None = None) -> None:
    commands = {
        "planner": trainer("planner", PlannerOptions),
        "illustrator": trainer("writer", WriterOptions),
        "tokens": trainer("tokens", TokenOptions),
        "decoder": trainer("decoder", DecoderOptions),
        "painter": trainer("lora", LoraOptions),
    }
    tyro.extras.subcommand_cli_from_dict(commands, prog="python -m engine.train", description=__doc__, args=arguments)


if __name__ == "__main__":
    run(main)
