"""The forms of the network that are built from the weights on first use, and kept."""

import json
import os
import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np
from filelock import FileLock

from audiobook.errors import DownloadError
from audiobook.events import BuildingModel, Listener
from audiobook.kokoro.operations import Segment
from audiobook.kokoro.speech import Floats
from audiobook.kokoro.weights import Weights, load_weights
from audiobook.paths import models_folder

# Raise this with any change to what a form's files hold.
FORMS_VERSION = 2
_MIXER = "decoder.generator.m_source.l_linear"
_RECEIPT = "sizes.json"
_CACHE_LINE_FLOATS = 16


class Forms:
    """`weights` is called only when something has to be built."""

    def __init__(
        self, listener: Listener, weights: Callable[[Listener], Weights] = load_weights
    ) -> None:
        self.listener = listener
        self.folder = models_folder() / f"forms-{FORMS_VERSION}"
        self._load_weights = weights

    def recurrent(self) -> Path:
        """A folder with `text.onnx` and `context.onnx`."""

        def build(folder: Path, weights: Weights) -> None:
            from audiobook.kokoro.recurrent import context_graph, text_graph

            text_graph(weights).save(folder / "text.onnx")
            context_graph(weights).save(folder / "context.onnx")
            mixer = np.append(weights[f"{_MIXER}.weight"], weights[f"{_MIXER}.bias"])
            np.save(folder / "mixer.npy", mixer)

        return self._built("recurrent", build)

    def source_mixer(self) -> Floats:
        mixer: Floats = np.load(self.recurrent() / "mixer.npy")
        return mixer

    def matrix_product(self) -> Path:
        """A graph of one batched product, `left` @ `right`."""

        def build(folder: Path, weights: Weights) -> None:
            from audiobook.kokoro.onnx_graph import Graph

            graph = Graph("product")
            left = graph.input("left", np.float32, ["batch", "rows", "inner"])
            right = graph.input("right", np.float32, ["batch", "inner", "columns"])
            graph.output("product", graph("MatMul", left, right), ["batch", "rows", "columns"])
            graph.save(folder / "product.onnx")

        return self._built("product", build) / "product.onnx"

    def cpu_constants(self, segment: Segment) -> Weights:
        """Mapped from one file, so that all workers share one copy."""

        def build(folder: Path, weights: Weights) -> None:
            from audiobook.kokoro.cpu_lowering import prepare_constants

            _save_arrays(folder, prepare_constants(segment, weights))

        return _map_arrays(self._built(f"{segment.name}-cpu", build))

    def strip(self, segment: Segment, half: bool) -> Path:
        """The ONNX graph over packed strips."""

        def build(folder: Path, weights: Weights) -> None:
            from audiobook.kokoro.strip_lowering import strip_graph

            strip_graph(segment, weights, half).save(folder / "strip.onnx")

        return self._built(f"{segment.name}-strip-fp{16 if half else 32}", build) / "strip.onnx"

    def ncnn(self, segment: Segment) -> Path:
        """A folder with `net.param` and `net.bin`."""

        def build(folder: Path, weights: Weights) -> None:
            from audiobook.kokoro.ncnn_lowering import write_ncnn

            write_ncnn(segment, weights, folder)

        return self._built(f"{segment.name}-ncnn", build)

    def _built(self, name: str, build: Callable[[Path, Weights], None]) -> Path:
        folder = self.folder / name
        if _is_whole(folder):
            return folder
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self.folder / "build.lock"):
                if not _is_whole(folder):
                    weights = self._load_weights(self.listener)
                    self.listener(BuildingModel(name))
                    if folder.exists():
                        shutil.rmtree(folder)
                    folder.mkdir()
                    build(folder, weights)
                    _seal(folder)
        except OSError as error:
            raise DownloadError(
                f"Could not write the model to {self.folder} ({error.strerror}). "
                "It needs 1.5 GB; free some space, or set AUDIOBOOK_MODELS to another folder."
            ) from error
        return folder


def _sizes(folder: Path) -> str:
    files = sorted(path for path in folder.iterdir() if path.name != _RECEIPT)
    return json.dumps({path.name: path.stat().st_size for path in files})


def _seal(folder: Path) -> None:
    """Write the receipt last, once everything that it vouches for is on the disk."""
    for path in folder.iterdir():
        with path.open("rb+") as file:
            os.fsync(file.fileno())
    (folder / _RECEIPT).write_text(_sizes(folder), encoding="ascii")


def _is_whole(folder: Path) -> bool:
    receipt = folder / _RECEIPT
    return receipt.is_file() and receipt.read_bytes() == _sizes(folder).encode()


def _save_arrays(folder: Path, arrays: Weights) -> None:
    index = {}
    with (folder / "arrays.bin").open("wb") as file:
        for name, array in arrays.items():
            index[name] = (file.tell(), array.shape)
            file.write(np.pad(array.ravel(), (0, -array.size % _CACHE_LINE_FLOATS)).data)
    (folder / "arrays.json").write_text(json.dumps(index), encoding="ascii")


def _map_arrays(folder: Path) -> Weights:
    mapped = np.memmap(folder / "arrays.bin", mode="r")
    index = json.loads((folder / "arrays.json").read_bytes())
    return {
        name: np.ndarray(shape, np.float32, mapped, offset)
        for name, (offset, shape) in index.items()
    }
