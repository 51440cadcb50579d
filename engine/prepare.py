"""Make a data folder to train on. docs/data.md describes them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Literal

import tyro

from engine.backbones.captioner import DEFAULT_CAPTIONER
from engine.command import run
from engine.data.outputs import claimed
from engine.planning.sentence_writer import DEFAULT_PROMPT, DEFAULT_WRITER, Prompt


def videos(
    videos: Path,
    table: Path,
    out: Path,
    encoder: str | None = None,
    reader: Literal["pyav", "decord"] = "pyav",
    overwrite: bool = False,
) -> None:
    """Encode your own videos, one frame a second. A stopped run carries on where it was.

    Args:
        videos: The folder of videos.
        table: A CSV file with video, task, step, start, end, and optionally split.
        out: The data folder to write.
        encoder: A transformers model, or open_clip:ARCH/PRETRAINED. By default the folder's own, or else SigLIP.
        reader: decord is an optional extra, and only right on untrimmed, constant-rate files.
        overwrite: Replace the folder's steps.csv even if it has been edited.
    """
    from engine.backbones.encoder import SIGLIP, load_encoder
    from engine.data.planning.decord_reader import decord_frames
    from engine.data.planning.extraction import extract, pyav_frames
    from engine.data.planning.folder import read_settings

    model = load_encoder(encoder or read_settings(out)[0] or SIGLIP)
    with claimed(out):
        print(extract(videos, table, out, model, decord_frames if reader == "decord" else pyav_frames, overwrite))


def sentences(
    data: Path, model: str = DEFAULT_WRITER, endpoint: str | None = None, prompt: Prompt = DEFAULT_PROMPT
) -> None:
    """Write state sentences for each step that the folder's sentences.json lacks.

    Args:
        data: The data folder.
        model: A hub name or folder or, with an endpoint, the model's name there.
        endpoint: An OpenAI-compatible address, such as http://localhost:11434/v1. Its key goes in STATEWISE_API_KEY.
        prompt: Which of the SCHEMA paper's two prompts to use.
    """
    from engine.data.planning.folder import PlannerData
    from engine.data.planning.state_sentences import write_folder_sentences

    path = write_folder_sentences(PlannerData.open(data), model, endpoint, prompt)
    print(f"Every step has sentences. Read and edit them in {path}.")


def recipes(source: list[Path], out: Path, overwrite: bool = False) -> None:
    """Gather recipes with step photos, and split them 8:1:1. A missing or broken photo is reported and left out.

    Args:
        source: Folders of theSpruceEats, of YouCook2 frames, of recipes.jsonl files, or with a folder for each recipe.
        out: The data folder to write.
        overwrite: Replace the folder's recipes.jsonl even if it has been edited.
    """
    from engine.data.recipes.recipe_sets import gather_recipes

    with claimed(out):
        print(gather_recipes(source, out, overwrite))


def captions(data: Path, model: str = DEFAULT_CAPTIONER) -> None:
    """Caption the step photos that have no caption. A stopped run carries on where it was.

    Args:
        data: The folder that `engine.prepare recipes` wrote.
        model: A vision-language model, by hub name or folder.
    """
    from engine.data.recipes.step_photos import read_captioned

    print(f"All {sum(len(recipe.photos) for recipe in read_captioned(data, model))} step photos have captions.")


def benchmark(dataset: str) -> Callable[..., None]:
    def command(
        annotations: Path,
        out: Path,
        features: Path | None = None,
        descriptions: Path | None = None,
        window: Literal["conventional", "pdpp"] = "conventional",
        overwrite: bool = False,
    ) -> None:
        """Convert this benchmark as it downloads. A stopped run carries on where it was.

        Args:
            annotations: The folder of its annotations and split files.
            out: The data folder to write.
            features: The folder of its .npy feature files. Without it, only the annotations are converted.
            descriptions: A file of state sentences, such as SCHEMA's. Without it, training takes the shipped ones.
            window: Which seconds make up a state. On CrossTask, pdpp also takes PDPP's split.
            overwrite: Replace the folder's steps.csv even if it has been edited.
        """
        from engine.data.planning.annotations import read_coin, read_crosstask, read_niv
        from engine.data.planning.conversion import convert

        readers = {
            "crosstask": partial(read_crosstask, window=window),
            "coin": partial(read_coin, distinct=True),
            "niv": partial(read_niv),
        }
        with claimed(out):
            print(convert(readers[dataset](annotations), out, features, descriptions, window, overwrite))

    return command


def vocabulary(annotations: Path, pairs: Path, out: Path, overwrite: bool = False) -> None:
    """Gather the data of the shipped checkpoint: four datasets' step sequences, and our sentences.

    Args:
        annotations: Holds the folders crosstask, coin, niv and captaincook4d.
        pairs: Holds index.jsonl and the captioned frames that it names.
        out: The data folder to write.
        overwrite: Replace a step table that has been edited.
    """
    from engine.backbones.encoder import SIGLIP
    from engine.data.planning.shipped_data import write_shipped_data

    with claimed(out):
        written = write_shipped_data(annotations, pairs, out, SIGLIP, overwrite)
    print(f"Wrote {len(written)} videos of {len({video.task for video in written})} tasks to {out}.")


def main(arguments: list[str] | None = None) -> None:
    commands: dict[str, Callable[..., None]] = {"videos": videos, "sentences": sentences, "vocabulary": vocabulary}
    commands |= {dataset: benchmark(dataset) for dataset in ("crosstask", "coin", "niv")}
    commands |= {"recipes": recipes, "captions": captions}
    tyro.extras.subcommand_cli_from_dict(commands, prog="python -m engine.prepare", description=__doc__, args=arguments)


if __name__ == "__main__":
    run(main)
