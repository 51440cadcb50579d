"""Make a planner's data folder. docs/data.md describes it."""

from pathlib import Path

import tyro

from engine.command import run


def vocabulary(annotations: Path, pairs: Path, out: Path) -> None:
    """Gather the data of the shipped checkpoint: four datasets' step sequences, and our sentences.

    Args:
        annotations: Holds the folders crosstask, coin, niv and captaincook4d.
        pairs: Holds index.jsonl and the captioned frames that it names.
        out: The data folder to write.
    """
    from engine.backbones.encoder import SIGLIP
    from engine.data.shipped_data import write_shipped_data

    written = write_shipped_data(annotations, pairs, out, SIGLIP)
    print(f"Wrote {len(written)} videos of {len({video.task for video in written})} tasks to {out}.")


if __name__ == "__main__":
    run(lambda: tyro.extras.subcommand_cli_from_dict({"vocabulary": vocabulary}))
