"""A copy of the samples that are not saved yet, which outlives a crash."""

import hashlib
from contextlib import suppress

from PySide6.QtCore import QTimer

from glyphwire.gui.settings import settings_folder
from glyphwire.gui.workbench.font.draft import FontDraft
from glyphwire_filters.core import FilterError
from glyphwire_filters.io.atomic import write_atomically
from glyphwire_filters.learning.storage import model_from_bytes, model_to_bytes
from glyphwire_filters.ocr.samples import SampleTable

_QUIET_MS = 500


class SampleBackup:
    """`owner` names the project and the node. A backup that cannot be written or read never stops the editing."""

    def __init__(self, draft: FontDraft, owner: str) -> None:
        self._draft = draft
        self.path = settings_folder() / "fonts" / hashlib.sha256(ascii(owner).encode()).hexdigest()[:24]
        self._timer = QTimer(draft, singleShot=True, interval=_QUIET_MS)
        self._timer.timeout.connect(self._write)
        draft.samples_changed.connect(self._timer.start)

    def restore(self) -> bool:
        """As an edit, so that Undo leads back to the saved font. False if there is nothing to restore."""
        try:
            self._draft.change(tuple(model_from_bytes(SampleTable, self.path.read_bytes()).samples()))
        except (OSError, FilterError):
            return False
        return True

    def discard(self) -> None:
        self._timer.stop()
        with suppress(OSError):
            self.path.unlink()

    def _write(self) -> None:
        if not (self._draft.samples and self._draft.is_modified):
            self.discard()
            return
        with suppress(OSError):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self.path, model_to_bytes(SampleTable.of(self._draft.samples)))
