"""A book's cover, or one made from its title."""

import zlib

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter, QPainterPath

from audiobook_gui.ui.theme import font

_SHARPEST = 3  # device pixels for each of the layout's


def scaled_cover(picture: bytes | None, height: int) -> QImage:
    """Null where there is no picture. Any thread may call this."""
    image = QImage.fromData(picture or b"")
    if image.isNull():
        return image
    return image.scaledToHeight(height * _SHARPEST, Qt.TransformationMode.SmoothTransformation)


def paint_cover(painter: QPainter, place: QRect, image: QImage, title: str) -> None:
    outline = QPainterPath()
    outline.addRoundedRect(QRectF(place), 4, 4)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
    if image.isNull():
        hue = zlib.crc32(title.encode(errors="replace")) % 360
        painter.fillPath(outline, QColor.fromHsl(hue, 70, 105))
        painter.fillRect(place.x() + 4, place.y(), 1, place.height(), QColor(255, 255, 255, 70))
        painter.setPen(Qt.GlobalColor.white)
        painter.setFont(font(place.height() / 40, QFont.Weight.DemiBold))
        initial = next(filter(str.isalnum, title), "").upper()
        painter.drawText(place.adjusted(4, 0, 0, 0), Qt.AlignmentFlag.AlignCenter, initial)
    else:
        ratio = painter.device().devicePixelRatioF()
        sharp = image.scaled(
            place.size() * ratio,
            Qt.AspectRatioMode.KeepAspectRatioByExpanding,
            Qt.TransformationMode.SmoothTransformation,
        )
        target = QRectF(0, 0, sharp.width() / ratio, sharp.height() / ratio)
        target.moveCenter(QRectF(place).center())
        painter.drawImage(target, sharp)
    painter.strokePath(outline, QColor(128, 128, 128, 90))
    painter.restore()
