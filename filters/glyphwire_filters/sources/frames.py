"""Frames from video files and cameras, as filters and as plain iterators."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import cv2

from glyphwire_filters.core import File, FilterError, Image, Range, filter
from glyphwire_filters.io.access import opened

VIDEO_SUFFIXES = frozenset({".avi", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".webm", ".wmv"})
CAMERA = "camera:"
_ATTEMPTS = 3  # A camera may drop a frame now and then without being lost.
_MANUAL_EXPOSURE = {"V4L2": 1}  # What turns automatic exposure off; the other drivers take 0.


class CameraSettings(NamedTuple):
    """None leaves a setting as the camera has it."""

    width: int | None = None
    height: int | None = None
    exposure: float | None = None
    gain: float | None = None


def is_frame_source(source: str) -> bool:
    """Whether this names a camera (`camera:0`) or a video file."""
    return source.startswith(CAMERA) or Path(source).suffix.lower() in VIDEO_SUFFIXES


def frames_of(source: str) -> Iterator[Image]:
    """The frames of a video file, or of a camera with its settings: `camera:0` or `camera:0,exposure=150,gain=8`."""
    if not source.startswith(CAMERA):
        return (frame.image for frame in read_video(source))
    number, *settings = source.removeprefix(CAMERA).split(",")
    pairs = [re.fullmatch(r"(width|height)=(\d{1,5})|(exposure|gain)=(-?\d{1,9}(?:\.\d+)?)", one) for one in settings]
    if not re.fullmatch(r"[0-9]{1,2}", number) or not all(pairs):
        raise FilterError(
            f"{source}: write a camera as camera:0, or camera:0,width=1280,height=720,exposure=150,gain=8"
        )
    values: dict[str, Any] = {pair[1] or pair[3]: int(pair[2]) if pair[1] else float(pair[4]) for pair in pairs if pair}
    return grab_image_from_camera(int(number), **values)


def _in_rgb(frame: Image) -> Image:
    return cv2.cvtColor(frame, cv2.COLOR_BGR2RGB) if frame.ndim == 3 else frame


def _adjust(capture: "cv2.VideoCapture", number: int, settings: CameraSettings) -> None:
    capture.set(cv2.CAP_PROP_BUFFERSIZE, 1)  # A queued frame would show a part that has already gone by.
    if settings.exposure is not None:
        capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, _MANUAL_EXPOSURE.get(capture.getBackendName(), 0))
    codes = cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT, cv2.CAP_PROP_EXPOSURE, cv2.CAP_PROP_GAIN
    asked = [setting for setting in zip(settings._fields, codes, settings, strict=True) if setting[2] is not None]
    for name, code, value in asked:
        if not capture.set(code, value):
            raise FilterError(f"camera {number} does not take {name} {value:g}: leave it on Auto", name)
    for name, code, value in asked:
        # A driver takes the nearest size that it has without a word, and masks would then miss their fields.
        if name in ("width", "height") and (taken := capture.get(code)) != value:
            raise FilterError(f"camera {number} has no {name} of {value}: its nearest is {taken:g}", name)


class VideoFrameOutputs(NamedTuple):
    image: Image
    frame_number: Annotated[int, "Counted from 1."]


@filter("ReadVideo", keywords=("movie", "film", "clip", "frames", "mp4", "avi"), reads_files=True, picture_source=True)
def read_video(
    file: File,
    first_frame: Annotated[int, Range(1, 10**9), "Frames are counted from 1."] = 1,
    step: Annotated[int, Range(1, 10**6), "2 takes every second frame."] = 1,
) -> Iterator[VideoFrameOutputs]:
    """Give the frames of a video file, one for each iteration, and end the loop after the last."""
    path = Path(file).absolute()  # Given a bare name, OpenCV would also take a URL or a pattern of file names.
    with opened(path):
        capture = cv2.VideoCapture(str(path), cv2.CAP_FFMPEG)
    try:
        rate, count, reached = max(capture.get(cv2.CAP_PROP_FPS), 1e-3), 0, 0.0
        length = capture.get(cv2.CAP_PROP_FRAME_COUNT) / rate
        while capture.grab():
            count += 1
            reached = max(capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, count / rate)
            if count >= first_frame and (count - first_frame) % step == 0:
                has_frame, frame = capture.retrieve()
                if not has_frame:
                    raise FilterError(f"{path.name} is damaged at frame {count}", "file")
                yield VideoFrameOutputs(_in_rgb(frame), count)
    finally:
        capture.release()
    if not count:
        raise FilterError(f"{path.name} is damaged, or is not a video that can be decoded", "file")
    # Judged by time, and loosely: frame rates vary, and some containers only estimate their length.
    if reached < 0.9 * length - max(2 / rate, 0.2):
        raise FilterError(f"{path.name} is damaged: it ends after {reached:.1f} of its {length:.1f} seconds", "file")


@filter(
    "GrabImage_Camera", keywords=("webcam", "usb", "live", "capture", "acquire"), volatile=True, picture_source=True
)
def grab_image_from_camera(
    camera: Annotated[int, Range(0, 99), "The camera's number on this computer, from 0."] = 0,
    width: Annotated[int | None, Range(1, 20_000), "Auto: as the camera is set."] = None,
    height: Annotated[int | None, Range(1, 20_000), "Auto: as the camera is set."] = None,
    exposure: Annotated[
        float | None, "In the driver's units: 0.1 ms on Linux, a power of 2 seconds on Windows. Auto: as it is set."
    ] = None,
    gain: Annotated[float | None, "In the driver's units. Auto: as the camera is set."] = None,
) -> Iterator[Image]:
    """Give a camera's newest frame for each iteration, without end. A camera that is lost is an error."""
    capture = cv2.VideoCapture(camera)
    try:
        if not capture.isOpened():
            raise FilterError(f"camera {camera} cannot be opened: is it plugged in, and not in use?", "camera")
        _adjust(capture, camera, CameraSettings(width, height, exposure, gain))
        failures = 0
        while failures < _ATTEMPTS:
            has_frame, frame = capture.read()
            failures = 0 if has_frame else failures + 1
            if has_frame:
                yield _in_rgb(frame)
        raise FilterError(f"camera {camera} was lost: it gives no more frames", "camera")
    finally:
        capture.release()
