"""Train a checkpoint. A stopped run resumes when its command is repeated."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import tyro

from engine.command import run
from engine.training.decoder_options import DecoderOptions
from engine.training.options import IllustratorOptions, PlannerOptions
from engine.training.token_options import PainterOptions, TokenOptions


def trainer(kind: str, options_type: type) -> Callable[..., None]:
    def command(options: Any, out: Path, seed: int = 0, overwrite: bool = False) -> None:
        """
        Args:
            out: The checkpoint folder to write.
            overwrite: Replace what that folder holds.
        """
        from engine.training.run import Run

        train = getattr(import_module(f"engine.training.{kind}"), f"train_{kind}")
        train(options, Run(out, seed, overwrite))

    command.__annotations__["options"] = Annotated[options_type, tyro.conf.arg(name="")]
    return command


def main(arguments: list[str] | None = None) -> None:
    options = {
        "planner": PlannerOptions,
        "illustrator": IllustratorOptions,
        "tokens": TokenOptions,
        "decoder": DecoderOptions,
        "painter": PainterOptions,
    }
    commands = {kind: trainer(kind, options_type) for kind, options_type in options.items()}
    tyro.extras.subcommand_cli_from_dict(commands, prog="python -m engine.train", description=__doc__, args=arguments)


if __name__ == "__main__":
    run(main)
