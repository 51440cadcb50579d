"""SigLIP's zero-shot accuracy on real frames in this machine's precision. Set STATEWISE_PRECISION to compare others."""

from pathlib import Path

import torch
import tyro

from engine.backbones.encoder import load_encoder
from engine.backbones.precision import best_precision
from engine.data.embeddings import embed_photos, embed_texts
from engine.evaluation.pictures.metrics import ranks
from engine.files import read_json_lines


def main(youcook2: Path, skip: int = 137) -> None:
    """
    Args:
        youcook2: Holds index.jsonl and the captioned frames that it names, three for each video.
        skip: Leave out this many videos. The token merging schedule was chosen on the first 137.
    """
    videos, encoder = list(read_json_lines(youcook2 / "index.jsonl"))[skip:], load_encoder()
    frames = embed_photos(encoder, [youcook2 / frame for video in videos for frame in video["frames"]])
    captions = embed_texts(encoder, [caption for video in videos for caption in video["steps"]])
    cosines, own = frames @ captions.T, torch.arange(len(frames))
    in_other_video = own[:, None] // 3 != own // 3
    print(f"{len(frames)} frames in {best_precision()}. A frame's own caption is:")
    print(f"  first of all: {(ranks(cosines, own) < 2).mean():.1%}")
    print(f"  in the top 5 of all: {(ranks(cosines, own) <= 5).mean():.1%}")
    print(f"  first of its video's three: {(ranks(cosines.masked_fill(in_other_video, -1), own) < 2).mean():.1%}")


if __name__ == "__main__":
    tyro.cli(main, description=__doc__)
