"""Small inputs that tests share."""

from pathlib import Path

import av

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests" / "fixtures"


def write_video(path, pictures, codec="h264", rate=4):
    """A video that shows each picture for one second."""
    with av.open(path, "w") as container:
        stream = container.add_stream(codec, rate, width=pictures[0].width, height=pictures[0].height)
        for picture in pictures:
            for _ in range(rate):
                container.mux(stream.encode(av.VideoFrame.from_image(picture)))
        container.mux(stream.encode())
