import json
import shutil
import subprocess
import sys
from fractions import Fraction

import av
import numpy as np
import pillow_heif
import pytest
from PIL import Image

from engine.errors import InputError
from engine.media import open_media, read_frames
from engine.media.source import read_picture
from tests.support.samples import FIXTURES, write_video

MEDIA = FIXTURES / "media"
EXPECTED = json.loads((MEDIA / "expected.json").read_text())
REPORTED = json.loads((MEDIA / "reported" / "expected.json").read_text())
CASES = EXPECTED["files"] | {f"reported/{name}": case for name, case in REPORTED["files"].items()}
OPENING = [name for name, case in CASES.items() if case["expect"] == "open"]


def near(pixel, colour, tolerance=30):
    return np.abs(np.subtract(pixel, EXPECTED["palette"].get(colour, colour))).max() <= tolerance


def centre(frame):
    return frame.getpixel((frame.width // 2, frame.height // 2))


@pytest.mark.parametrize("name", OPENING)
def test_sample_gives_upright_frames_at_the_right_times(name):
    case = CASES[name]
    tolerance = case.get("rgb_tolerance", EXPECTED["rgb_tolerance"])
    times = [moment["t"] for moment in case["colours"]]
    together = read_frames(MEDIA / name, times[::-1])[::-1]
    alone = [read_frames(MEDIA / name, [time])[0] for time in times]
    for frame, moment in zip(together + alone, case["colours"] * 2, strict=True):
        assert (frame.mode, frame.size) == ("RGB", (case["width"], case["height"]))
        assert near(frame.getpixel((frame.width // 8, frame.height // 8)), "red", tolerance)
        assert near(centre(frame), moment["colour"], tolerance)
    with open_media(MEDIA / name) as media:
        assert media.duration == pytest.approx(case["duration"], abs=0.2)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("audio_only.mp4", "only sound"),
        ("truncated_no_moov.mp4", "cut off"),
        ("truncated_faststart.mp4", "cut off"),
        ("empty.mp4", "empty"),
        ("missing.mp4", "no file"),
        ("expected.json", "not a photo or video"),
    ],
)
def test_bad_file_is_refused_with_its_cause(name, cause):
    with pytest.raises(InputError, match=cause):
        read_frames(MEDIA / name, [0.25])


@pytest.mark.parametrize("name", ["vp9.webm", "latin1_title.avi", "cmyk.jpg", "photo.heic", "animated.gif"])
def test_file_cut_short_is_refused(name, tmp_path):
    whole = (MEDIA / name).read_bytes()
    (tmp_path / name).write_bytes(whole[: len(whole) * 7 // 10])
    with pytest.raises(InputError, match="cut off"):
        read_frames(tmp_path / name, [3.5])


@pytest.mark.parametrize("name", ["crème brûlée 動画 #1 (50%).mp4", "take:2.mp4", "clip.jpg", "clip"])
def test_name_does_not_matter(name, tmp_path):
    shutil.copy(MEDIA / "unicode_name.mp4", tmp_path / name)
    assert near(centre(read_frames(tmp_path / name, [1.5])[0]), "blue")


@pytest.mark.parametrize(("time", "cause"), [(9, "past the end"), (-1, "zero or more"), ("soon", "seconds")])
def test_bad_time_is_refused(time, cause):
    with pytest.raises(InputError, match=cause):
        read_frames(MEDIA / "baseline_h264.mp4", [time])


@pytest.mark.parametrize(
    ("suffix", "codec"),
    [("mp4", "h264"), ("mkv", "h264"), ("ts", "h264"), ("flv", "h264"), ("avi", "mpeg4"), ("mpg", "mpeg2video")],
)
def test_seeking_in_a_long_video_finds_each_second(suffix, codec, tmp_path):
    path = tmp_path / f"long.{suffix}"
    write_video(path, [Image.new("RGB", (64, 48), (6 * second,) * 3) for second in range(40)], codec, rate=25)
    seconds = [39, 0, 17, 18, 30]
    frames = read_frames(path, [second + 0.5 for second in seconds])
    assert [round(centre(frame)[0] / 6) for frame in frames] == seconds


def test_mirrored_selfie_video_is_shown_as_a_player_shows_it(tmp_path):
    picture = Image.new("RGB", (64, 48), "blue")
    picture.paste("red", (0, 0, 16, 16))
    with av.open(tmp_path / "selfie.mp4", "w") as container:
        stream = container.add_stream("h264", Fraction(10), width=64, height=48)
        stream.set_display_rotation(0, hflip=True)
        container.mux(stream.encode(av.VideoFrame.from_image(picture)) + stream.encode())
    assert near(read_frames(tmp_path / "selfie.mp4", [0])[0].getpixel((58, 5)), (255, 0, 0))


def test_animated_webp_is_a_video(tmp_path):
    first, *rest = [Image.new("RGB", (32, 32), colour) for colour in ("red", "blue")]
    first.save(tmp_path / "a.webp", save_all=True, append_images=rest, duration=1000)
    assert near(centre(read_frames(tmp_path / "a.webp", [1.5])[0]), (0, 0, 255))


def test_sixteen_bit_grey_keeps_its_shade(tmp_path):
    Image.fromarray(np.full((8, 8), 128 * 256, np.uint16)).save(tmp_path / "grey.png")
    assert near(centre(read_frames(tmp_path / "grey.png", [0])[0]), "grey", 1)


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tiff", "avif"])
def test_display_p3_profile_is_applied_once(suffix, tmp_path):
    with Image.open(MEDIA / "reported" / "wide_gamut_a.heic") as photo:
        photo.save(tmp_path / f"p3.{suffix}", icc_profile=photo.info["icc_profile"], quality=95)
    [frame] = read_frames(tmp_path / f"p3.{suffix}", [0])
    assert near(centre(frame), "green", 12)
    assert read_picture(frame, "start") == frame


def test_damaged_profile_is_ignored(tmp_path):
    Image.new("RGB", (8, 8), (40, 180, 60)).save(tmp_path / "a.png", icc_profile=b"not a profile")
    assert near(centre(read_frames(tmp_path / "a.png", [0])[0]), "green", 0)


@pytest.mark.parametrize(
    ("primaries", "transfer", "coded", "shown"),
    [
        (12, 13, (89, 177, 77), "green"),  # Display P3
        (9, 16, (109,) * 3, "grey"),  # PQ at 44 nits
        (9, 18, (116,) * 3, "grey"),  # HLG at 44 nits
        (9, 16, (148,) * 3, (240,) * 3),  # PQ's white leaves room for highlights
        (9, 16, (192,) * 3, (253,) * 3),  # PQ at 1,000 nits
    ],
)
def test_heic_colour_codes_are_applied(primaries, transfer, coded, shown, tmp_path):
    codes = {"color_primaries": primaries, "transfer_characteristics": transfer}
    pillow_heif.from_pillow(Image.new("RGB", (64, 64), coded)).save(tmp_path / "a.heic", quality=95, **codes)
    assert near(centre(read_frames(tmp_path / "a.heic", [0])[0]), shown, 8)


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp"])
@pytest.mark.parametrize("exif", [b"junk", b"II*\0", b"II*\0\xff\xff\xff\x7f", b"MM\0*\0\0\0\x08\0\x09\x01\x12"])
def test_damaged_exif_is_ignored(suffix, exif, tmp_path):
    Image.new("RGB", (32, 16), (40, 180, 60)).save(tmp_path / f"a.{suffix}", exif=b"Exif\0\0" + exif)
    [frame] = read_frames(tmp_path / f"a.{suffix}", [0])
    assert frame.size == (32, 16)
    assert near(centre(frame), "green")


def test_a_turned_photo_is_not_turned_again():
    [frame] = read_frames(MEDIA / "exif_rot6.jpg", [0])
    assert read_picture(frame, "start") == frame


@pytest.mark.parametrize("damaged", [1, 12, 20, 39])
def test_any_one_bad_packet_is_skipped(damaged, tmp_path):
    with av.open(MEDIA / "baseline_h264.mp4") as container:
        packet = [packet for packet in container.demux(video=0) if packet.size][damaged]
    data = bytearray((MEDIA / "baseline_h264.mp4").read_bytes())
    data[packet.pos : packet.pos + packet.size] = bytes(packet.size)
    (tmp_path / "a.mp4").write_bytes(data)
    frames = read_frames(tmp_path / "a.mp4", [0.5, 3.95])
    assert near(centre(frames[0]), "green")
    assert near(centre(frames[1]), "magenta")


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory as Linux reports it")
def test_a_huge_png_is_held_in_memory_only_once(tmp_path):
    Image.new("RGBA", (8000, 7000), (40, 180, 60, 255)).save(tmp_path / "a.png", compress_level=1)
    code = """import sys; from engine.media import read_frames
peak = lambda: int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) * 1024
before = peak(); [frame] = read_frames(sys.argv[1], [0])
print(*frame.size, *frame.getpixel((9, 9)), peak() - before)"""
    printed = subprocess.check_output([sys.executable, "-c", code, tmp_path / "a.png"], text=True)
    *picture, added = map(int, printed.split())
    assert picture == [4000, 3500, 40, 180, 60]
    assert added < 1.5 * 4 * 8000 * 7000


def test_playlist_cannot_open_another_file(tmp_path):
    shutil.copy(MEDIA / "baseline_h264.mp4", tmp_path / "other.mp4")
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile other.mp4\n")
    with pytest.raises(InputError, match="not a photo or video"):
        read_frames(tmp_path / "list.mp4", [0])
