import numpy as np
import pytest
import torch
from PIL import Image

from engine.data.planning.decord_reader import decord_frames
from engine.data.planning.extraction import extract
from engine.data.planning.folder import PlannerData
from engine.errors import InputError
from tests.support.samples import write_video

SHADES = list(range(20, 220, 10))
HEADER = "video,task,step,start,end\n"


class ColourEncoder:
    """A frame's features are its mean colour."""

    def __init__(self, name="colour", frames_allowed=1000):
        self.name, self.frames_allowed, self.frames = name, frames_allowed, 0

    def encode_images(self, images):
        self.frames += len(images)
        if self.frames > self.frames_allowed:
            raise KeyboardInterrupt
        return torch.tensor(np.array([np.asarray(image).mean((0, 1)) for image in images]), dtype=torch.float32)


def film(path, shades):
    write_video(path, [Image.new("RGB", (64, 48), (shade,) * 3) for shade in shades])


@pytest.fixture
def project(tmp_path):
    (tmp_path / "videos/day 2").mkdir(parents=True)
    film(tmp_path / "videos/One.MP4", SHADES)
    film(tmp_path / "videos/day 2/two.v2.mkv", SHADES[:3])
    (tmp_path / "videos/one.srt").write_text("subtitles")
    (tmp_path / "table.csv").write_text(HEADER + "one,tea,boil,0,20\nTWO.v2.mkv,tea,boil,1,4\n")
    return tmp_path


def prepare(project, encoder, *reader, out="out", overwrite=False):
    extract(project / "videos", project / "table.csv", project / out, encoder, *reader, overwrite=overwrite)
    return PlannerData.open(project / out)


def test_each_row_is_its_seconds_frame(project):
    data = prepare(project, ColourEncoder())
    assert data.encoder == "colour"
    assert data.features(data.videos[0])[:, 0] == pytest.approx(SHADES, abs=3)
    assert len(data.features(data.videos[1])) == 3


def test_only_unfinished_and_changed_videos_are_encoded(project):
    with pytest.raises(KeyboardInterrupt):
        prepare(project, ColourEncoder(frames_allowed=22))
    encoder = ColourEncoder()
    prepare(project, encoder)
    prepare(project, encoder)
    assert encoder.frames == 3
    film(project / "videos/day 2/two.v2.mkv", SHADES[:5])
    prepare(project, encoder)
    assert encoder.frames == 3 + 5


def test_features_of_another_precision_are_encoded_again(project, monkeypatch):
    encoder = ColourEncoder()
    for precision, frames in (("int8", 1 + 23), ("int8", 1 + 23), ("float32", 1 + 2 * 23)):
        monkeypatch.setattr("engine.data.planning.extraction.best_precision", lambda chosen=precision: chosen)
        assert (prepare(project, encoder).precision, encoder.frames) == (precision, frames)


@pytest.mark.parametrize(
    "edit",
    [lambda text: text.replace("boil", "simmer"), lambda text: text[: text.index("TWO")], lambda text: text + "oops"],
    ids=["renamed", "deleted", "unfinished"],
)
def test_an_edited_table_is_replaced_only_on_request(project, edit):
    table = prepare(project, ColourEncoder()).folder / "steps.csv"
    original = table.read_text()
    table.write_text(edit(original))
    with pytest.raises(InputError, match=r"steps\.csv has changes.*--overwrite"):
        prepare(project, ColourEncoder())
    assert table.read_text() == edit(original)
    prepare(project, ColourEncoder(), overwrite=True)
    assert "simmer" not in table.read_text() and len(table.read_text().splitlines()) == 3


def test_the_users_own_table_can_change_and_grow_and_no_video_changes_split(project):
    splits = {}
    for number in range(12):
        film(project / f"videos/v{number}.mp4", SHADES[:1])
        (project / "table.csv").write_text(HEADER + "".join(f"v{n},tea,boil {number},0,1\n" for n in range(number + 1)))
        now = {video.id: video.split for video in prepare(project, ColourEncoder()).videos}
        assert splits.items() < now.items()
        splits = now
    assert sorted(splits.values()) == ["test"] * 2 + ["train"] * 9 + ["val"]


def test_another_encoder_is_refused_and_the_features_kept(project):
    prepare(project, ColourEncoder())
    with pytest.raises(InputError, match="features of colour, not other"):
        prepare(project, ColourEncoder("other"))
    assert len(list(project.glob("out/features/*"))) == 2
    assert PlannerData.open(project / "out").encoder == "colour"


def test_features_from_elsewhere_are_left_alone(project):
    (project / "out/features").mkdir(parents=True)
    np.savez(project / "out/features/one.npz", features=np.ones((20, 3)))
    with pytest.raises(InputError, match="unnamed encoder"):
        prepare(project, ColourEncoder())


def test_faults_are_reported_by_row_before_encoding(project):
    (project / "table.csv").write_text(HEADER + "one,t,s,0,1\none,t,s,25,26\nthree,t,s,0,1\nOne.mp4,t,s,0,1\n")
    encoder = ColourEncoder()
    with pytest.raises(InputError, match=r"row 3: .*past the end.*\n.*row 4: .*no video.*\n.*row 5: .*same file"):
        prepare(project, encoder)
    assert encoder.frames == 0


def test_a_name_that_fits_two_files_is_not_guessed(project):
    film(project / "videos/One.mov", SHADES[:1])
    with pytest.raises(InputError, match=r"row 2: 'one' could be One\.MP4 or One\.mov"):
        prepare(project, ColourEncoder())


def test_decord_agrees_with_pyav_on_constant_rate_files(project):
    pytest.importorskip("decord")
    # Every frame differs from its neighbours, so being one frame off shows.
    frames = [Image.new("RGB", (64, 48), (20 + 50 * (number % 4),) * 3) for number in range(20)]
    write_video(project / "videos/One.MP4", frames, rate=1)
    ours, theirs = prepare(project, ColourEncoder()), prepare(project, ColourEncoder(), decord_frames, out="decord")
    for video in ours.videos:
        assert theirs.features(video) == pytest.approx(ours.features(video), abs=3)
