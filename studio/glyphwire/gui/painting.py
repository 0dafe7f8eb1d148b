"""Words and pictures, painted to fit an area."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QImage, QPainter


def write_wrapped(painter: QPainter, area: QRectF, text: str, centred: bool = False) -> None:
    """On as many lines as fit, the last of which may end in …"""
    metrics, lines = QFontMetricsF(painter.font()), [""]
    for word in text.split():
        is_full = lines[-1] and metrics.horizontalAdvance(f"{lines[-1]} {word}") > area.width()
        if is_full and (len(lines) + 1) * metrics.height() <= area.height():
            lines.append(word)
        else:
            lines[-1] = f"{lines[-1]} {word}".lstrip()
    lines = [metrics.elidedText(line, Qt.TextElideMode.ElideRight, area.width()) for line in lines]
    painter.drawText(area, Qt.AlignmentFlag.AlignCenter if centred else Qt.AlignmentFlag.AlignTop, "\n".join(lines))


def draw_fitted(painter: QPainter, image: QImage, area: QRect) -> None:
    """An image in the middle of an area, as large as fits."""
    target = QRect(area.topLeft(), image.size().scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio))
    target.moveCenter(area.center())
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(target, image)
