"""Finds the text in a picture of a page with RapidOCR, from the models in its own package."""

import math
from importlib.resources import files
from statistics import median
from typing import Any

import numpy as np
from PIL.Image import Image

from audiobook.errors import BookError
from audiobook.ocr_cache import FoundText

PAGE_PIXELS = 2000  # on the longer side

# RapidOCR would download a model that it had to look for itself.
_MODELS = {
    "Det": "PP-OCRv6_det_small.onnx",
    "Cls": "ch_ppocr_mobile_v2.0_cls_mobile.onnx",
    "Rec": "PP-OCRv6_rec_small.onnx",
}
_SHORTEST_SLOPING_LINE = 20  # characters; shorter ones do not show how a page is skewed


class Recogniser:
    def __init__(self) -> None:
        from rapidocr import RapidOCR

        models = {part: files("rapidocr") / "models" / name for part, name in _MODELS.items()}
        if not all(model.is_file() for model in models.values()):
            raise BookError("The OCR models are missing. Install the package rapidocr again.")
        self._engine = RapidOCR(
            params={
                **{f"{part}.model_path": str(model) for part, model in models.items()},
                "Global.log_level": "error",
                "Global.max_side_len": PAGE_PIXELS,
                "Global.use_cls": False,  # it turns some upright lines over
            }
        )

    def read(self, picture: Image, points_a_pixel: float) -> list[FoundText]:
        found: Any = self._engine(picture)  # whose type depends on the steps that are on
        if not found.txts:
            return []
        corners = _straightened(np.asarray(found.boxes, float), found.txts) * points_a_pixel
        # The corners of a box run clockwise from its top left.
        xs, ys = corners[..., 0], corners[..., 1]
        sides = [xs[:, [0, 3]], ys[:, [0, 1]], xs[:, [1, 2]], ys[:, [2, 3]]]
        boxes = np.stack(sides, axis=1).mean(axis=2).round(1).tolist()
        texts = (" ".join(text.split()) for text in found.txts)
        return [FoundText(text, *box) for text, box in zip(texts, boxes, strict=True) if text]


def _straightened(corners: np.ndarray, texts: tuple[str, ...]) -> np.ndarray:
    """On a page that lay askew in the scanner, the margin would look like a row of indents."""
    angles = [
        math.atan2(*(box[1] - box[0])[::-1])
        for box, text in zip(corners, texts, strict=True)
        if len(text) >= _SHORTEST_SLOPING_LINE
    ]
    angle = median(angles or [0.0])
    cosine, sine = math.cos(angle), math.sin(angle)
    return np.asarray(corners @ [[cosine, -sine], [sine, cosine]])
