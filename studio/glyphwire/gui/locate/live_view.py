"""The live view: aim and expose a camera under the project's masks, and grab frames as samples."""

import threading
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QWidget

from glyphwire.gui.dialogs import ToolWindow, choose_file, choose_folder, file_kind
from glyphwire.gui.locate.aiming import aiming_figures
from glyphwire.gui.locate.pictures import save_as_new
from glyphwire.gui.preview.layers import FigureLayer, Layer
from glyphwire.gui.preview.outlines import Outlines
from glyphwire.gui.preview.view import PictureView
from glyphwire.gui.session import Session
from glyphwire.gui.widgets import StatusLine, bar, column, push_button, tool_button
from glyphwire.gui.worker import Worker
from glyphwire_filters.core import FilterError, Image
from glyphwire_filters.sources.frames import CAMERA, VIDEO_SUFFIXES, frames_of

_CAMERAS_LISTED = 4
_REFRESH_MS = 30
_SECONDS_A_VIDEO_FRAME = 1 / 25


@dataclass
class _Feed:
    """A camera or a video, read in the worker's thread. Only the newest frame is held."""

    source: str
    frame: Image | None = None
    fault: str = ""
    has_ended: bool = False

    def read(self, stop: threading.Event) -> None:
        try:
            for frame in frames_of(self.source):
                self.frame = frame
                if stop.wait(0 if self.source.startswith(CAMERA) else _SECONDS_A_VIDEO_FRAME):
                    break
        except FilterError as error:
            self.fault = error.cause
        self.has_ended = True


def open_live_view(parent: QWidget, session: Session) -> None:
    """There is one live view, as a camera opens only once. It moves to the window that asks, which may be modal."""
    root = parent
    while above := root.parentWidget():
        root = above
    view = next((view for view in root.findChildren(LiveView) if view.isVisible()), None) or LiveView(parent, session)
    view.setParent(parent, view.windowFlags())
    view.show()
    view.activateWindow()


class LiveView(ToolWindow):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Live View", QSize(860, 640))
        self._session, self._layers = session, list[Layer]()
        self._folder: Path | None = None
        self._feed, self._worker = _Feed(""), Worker(self)
        self.view, self.status = PictureView(), StatusLine()
        self.grab_button = push_button("Grab", self._grab, "camera")
        self.grab_button.setShortcut("G")
        self.grab_button.setToolTip("Add this frame to the samples (G). An open editor moves on to it.")
        self.shows_masks = QCheckBox("Masks", checked=True)
        self.shows_masks.toggled.connect(self._place_masks)
        footer = bar(self.shows_masks, self.status, self.grab_button, stretch=self.status, spacing=12)
        column(self, self._header(), self.view, footer, margin=4, spacing=2)
        self._timer = QTimer(self, interval=_REFRESH_MS)
        self._timer.timeout.connect(self._show_frame)
        for signal in (session.project_changed, session.results_changed):
            signal.connect(self._place_masks)
        self._place_masks()

    def _header(self) -> QWidget:
        self.source = QComboBox()
        for number in range(_CAMERAS_LISTED):
            self.source.addItem(f"Camera {number}", f"{CAMERA}{number}")
        self.source.activated.connect(self._start)
        self.settings: dict[str, tuple[QCheckBox, QDoubleSpinBox]] = {}
        for name, usual in (("exposure", 100), ("gain", 0)):
            is_set, value = QCheckBox(name.title()), QDoubleSpinBox(decimals=1, keyboardTracking=False, enabled=False)
            is_set.setToolTip("In the units of the camera's driver. Unticked, the camera keeps its own setting.")
            value.setRange(-100, 1_000_000)
            value.setValue(usual)
            is_set.toggled.connect(value.setEnabled)
            is_set.toggled.connect(self._start)
            value.valueChanged.connect(self._start)
            self.settings[name] = is_set, value
        self.video = tool_button("open", "Play a video file instead", self._choose_video)
        again = tool_button("reset", "Start again", self._start)
        return bar(
            self.source, self.video, again, None, *(part for pair in self.settings.values() for part in pair), spacing=6
        )

    def _choose_video(self) -> None:
        if file := choose_file(
            self, "Choose a Video", self._session.usual_folder, file_kind("Videos", *VIDEO_SUFFIXES)
        ):
            self.source.addItem(file.name, str(file))
            self.source.setCurrentIndex(self.source.count() - 1)
            self._start()

    def _start(self) -> None:
        source = self.source.currentData()
        is_camera = source.startswith(CAMERA)
        for name, (is_set, value) in self.settings.items():
            is_set.setEnabled(is_camera)
            if is_camera and is_set.isChecked():
                source += f",{name}={value.value():.10g}"
        # A project is run on the same source and settings by giving `glyphwire run` this text.
        self.status.say(source)
        self.grab_button.setEnabled(False)
        self._feed = _Feed(source)
        self._worker.stop()
        self._worker.submit(self._feed.read)  # It waits for the earlier feed, since a camera opens only once.
        self._timer.start()

    def _place_masks(self) -> None:
        masks = list(enumerate(aiming_figures(self._session))) if self.shows_masks.isChecked() else []
        self._layers = [FigureLayer(Outlines.of(masks), 0)] if masks else []
        self.view.show_picture(self.view.picture.image if self.view.picture else None, self._layers)

    def _show_frame(self) -> None:
        has_ended, frame, fault = self._feed.has_ended, self._feed.frame, self._feed.fault
        if frame is not None and not (self.view.picture and self.view.picture.image is frame):
            self.view.show_picture(frame, self._layers)
        self.grab_button.setEnabled(frame is not None and not fault)
        self.view.set_stale(bool(fault) and self.view.picture is not None)
        if has_ended:
            self._timer.stop()
            self.status.say(fault or "The video has ended.", "error" if fault else "muted")

    def _grab(self) -> None:
        picture = self.view.picture  # Taken first: the feed goes on while the user chooses a folder.
        if picture and (folder := self._samples_folder()):
            try:
                path = save_as_new(picture.image, folder, "frame")
            except FilterError as error:
                self.status.say(error.cause, "error")
            else:
                self._session.add_samples([path])
                self.status.say(f"Added {path.name} to the samples.", "good")

    def _samples_folder(self) -> Path | None:
        if self._session.path:
            return self._session.folder / "samples"
        self._folder = self._folder or choose_folder(self, "Choose a Folder for the Frames", self._session.usual_folder)
        return self._folder

    def hideEvent(self, event: QHideEvent) -> None:
        """The camera is free for others while the view is closed or minimised."""
        self._timer.stop()
        self._worker.stop()

    def showEvent(self, event: QShowEvent) -> None:
        self._start()
