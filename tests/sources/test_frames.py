import cv2
import numpy as np
import pytest

from glyphwire_filters import grab_image_from_camera, read_video
from glyphwire_filters.core import FilterError
from glyphwire_filters.sources.frames import frames_of, is_frame_source
from tests.sources.cameras import FakeCamera

BLUE = np.full((4, 6, 3), (255, 0, 0), np.uint8)


def write_video(path, count=10):
    """Frame n, from 1, has 4n red."""
    writer = cv2.VideoWriter(
        str(path), cv2.VideoWriter_fourcc(*("MJPG" if path.suffix == ".avi" else "mp4v")), 10, (64, 48)
    )
    for number in range(1, count + 1):
        writer.write(np.full((48, 64, 3), (200, 100, 4 * number), np.uint8))
    writer.release()
    return path


@pytest.mark.parametrize("name", ["clip.avi", "clip %d é.mp4", "clip.mkv"])
def test_a_video_gives_its_frames_in_rgb(tmp_path, name):
    path = write_video(tmp_path / f"written{name[-4:]}").rename(tmp_path / name)
    frames = list(frames_of(str(path)))
    assert is_frame_source(str(path)) and len(frames) == 10
    assert frames[9][20, 20] == pytest.approx((40, 100, 200), abs=6)


def test_frames_are_skipped_and_keep_their_numbers(tmp_path):
    frames = list(read_video(write_video(tmp_path / "clip.avi"), first_frame=3, step=3))
    assert [frame.frame_number for frame in frames] == [3, 6, 9]
    assert [frame.image[0, 0, 0] for frame in frames] == pytest.approx([12, 24, 36], abs=2)


def test_a_missing_false_or_cut_video_is_an_error(tmp_path):
    whole = write_video(tmp_path / "cut.avi", 60).read_bytes()
    (tmp_path / "cut.avi").write_bytes(whole[: len(whole) * 2 // 3])
    (tmp_path / "text.mp4").write_text("no video")
    for name, cause in (("gone.mp4", "cannot read"), ("text.mp4", "not a video"), ("cut.avi", "ends after")):
        with pytest.raises(FilterError, match=cause) as error:
            list(read_video(tmp_path / name))
        assert name in str(error.value)


def test_a_camera_survives_a_dropped_frame_and_is_named_when_lost(monkeypatch):
    camera = FakeCamera(monkeypatch, [BLUE, None, BLUE])
    frames = frames_of("camera:0")
    assert [next(frames)[0, 0].tolist() for _ in range(2)] == [[0, 0, 255]] * 2
    with pytest.raises(FilterError, match="camera 0 was lost"):
        next(frames)
    assert not camera.is_open
    with pytest.raises(FilterError, match="camera 3 cannot be opened"):
        next(grab_image_from_camera(3))


def test_exposure_and_gain_reach_the_camera(monkeypatch):
    camera = FakeCamera(monkeypatch, [BLUE])
    frames = frames_of("camera:0,exposure=150,gain=2.5,width=640")
    next(frames)
    wanted = {
        cv2.CAP_PROP_AUTO_EXPOSURE: 1,
        cv2.CAP_PROP_EXPOSURE: 150,
        cv2.CAP_PROP_GAIN: 2.5,
        cv2.CAP_PROP_FRAME_WIDTH: 640,
    }
    assert wanted.items() <= camera.settings.items()
    frames.close()
    assert not camera.is_open


def test_a_setting_that_does_not_take_is_an_error(monkeypatch):
    FakeCamera(monkeypatch, [BLUE]).refuses.add(cv2.CAP_PROP_GAIN)
    with pytest.raises(FilterError, match="does not take gain 4"):
        next(grab_image_from_camera(gain=4))
    with pytest.raises(FilterError, match="nearest is 1280"):
        next(grab_image_from_camera(width=4000))


@pytest.mark.parametrize("source", ["camera:", "camera:front", "camera:0,iris=2", "camera:0,width=1.5"])
def test_a_misspelt_camera_is_explained(source):
    with pytest.raises(FilterError, match="write a camera as"):
        frames_of(source)
