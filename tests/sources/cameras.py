"""A stand-in for OpenCV's cameras."""

import time

import cv2


class FakeCamera:
    """Camera 0 gives the frames, where None is a dropped one, and is then lost. Other numbers do not open."""

    def __init__(self, monkeypatch, frames, seconds_a_frame=0):
        self.frames, self.seconds_a_frame = iter(frames), seconds_a_frame
        self.settings, self.refuses, self.is_open = {}, set(), False
        monkeypatch.setattr(cv2, "VideoCapture", self.open)

    def open(self, number):
        self.is_open = number == 0
        return self

    def isOpened(self):
        return self.is_open

    def getBackendName(self):
        return "V4L2"

    def set(self, code, value):
        self.settings[code] = min(value, 1280) if code == cv2.CAP_PROP_FRAME_WIDTH else value
        return code not in self.refuses

    def get(self, code):
        return self.settings[code]

    def read(self):
        time.sleep(self.seconds_a_frame)
        frame = next(self.frames, None)
        return frame is not None, frame

    def release(self):
        self.is_open = False
