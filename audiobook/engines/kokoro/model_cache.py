"""The forms of the network that are built from the weights on first use, kept and checked."""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from audiobook.engines.kokoro.network import PROSODY, VOCODER
from audiobook.engines.kokoro.operations import Segment
from audiobook.engines.kokoro.speech import Floats
from audiobook.engines.kokoro.weights import Weights, load_weights
from audiobook.events import BuildingModel, Listener, Repairing
from audiobook.files import make_folder, make_room_for_file, move_over, remove
from audiobook.models.checksums import (
    Checksums,
    FileState,
    folder_checksums,
    read_receipt,
    write_receipt,
)
from audiobook.models.folders import places_of, writable_folder, writing_models

# Raise this with any change to what a form's files hold.
FORMS_VERSION = 2
_FOLDER = f"forms-{FORMS_VERSION}"
_REPAIR_MARK = "repaired"
_MIXER = "decoder.generator.m_source.l_linear"
_CACHE_LINE_FLOATS = 16


class Form(NamedTuple):
    name: str  # of its folder
    build: Callable[[Path, Weights], None]


def _build_recurrent(folder: Path, weights: Weights) -> None:
    from audiobook.engines.kokoro.recurrent import context_graph, text_graph

    text_graph(weights).save(folder / "text.onnx")
    context_graph(weights).save(folder / "context.onnx")
    mixer = np.append(weights[f"{_MIXER}.weight"], weights[f"{_MIXER}.bias"])
    np.save(folder / "mixer.npy", mixer)


def _build_product(folder: Path, weights: Weights) -> None:
    from audiobook.engines.kokoro.lowerings.onnx_graph import Graph

    graph = Graph("product")
    left = graph.input("left", np.float32, ["batch", "rows", "inner"])
    right = graph.input("right", np.float32, ["batch", "inner", "columns"])
    graph.output("product", graph("MatMul", left, right), ["batch", "rows", "columns"])
    graph.save(folder / "product.onnx")


RECURRENT, PRODUCT = Form("recurrent", _build_recurrent), Form("product", _build_product)


def cpu_form(segment: Segment) -> Form:
    def build(folder: Path, weights: Weights) -> None:
        from audiobook.engines.kokoro.lowerings.cpu import prepare_constants

        _save_arrays(folder, prepare_constants(segment, weights))

    return Form(f"{segment.name}-cpu", build)


def strip_form(segment: Segment, half: bool) -> Form:
    def build(folder: Path, weights: Weights) -> None:
        from audiobook.engines.kokoro.lowerings.strips import strip_graph

        strip_graph(segment, weights, half).save(folder / "strip.onnx")

    return Form(f"{segment.name}-strip-fp{16 if half else 32}", build)


def ncnn_form(segment: Segment) -> Form:
    def build(folder: Path, weights: Weights) -> None:
        from audiobook.engines.kokoro.lowerings.ncnn import write_ncnn

        write_ncnn(segment, weights, folder)

    return Form(f"{segment.name}-ncnn", build)


ALL_FORMS = (
    RECURRENT,
    PRODUCT,
    *map(cpu_form, (PROSODY, VOCODER)),
    *map(ncnn_form, (PROSODY, VOCODER)),
    strip_form(PROSODY, half=False),
    strip_form(VOCODER, half=False),
    strip_form(VOCODER, half=True),
)


class Forms:
    """Gives out only files whose content is right. `weights` is called only for building."""

    def __init__(
        self,
        listener: Listener,
        weights: Callable[[Listener], Weights] = load_weights,
        checksums: Checksums | None = None,
    ) -> None:
        self.listener = listener
        self.folder = writable_folder() / _FOLDER
        self.given_out: dict[Path, FileState] = {}  # each file as it was when first checked
        self._load_weights = weights
        self._checksums = checksums or Checksums()

    def recurrent(self) -> Path:
        """A folder with `text.onnx` and `context.onnx`."""
        return self.ensure(RECURRENT)

    def source_mixer(self) -> Floats:
        mixer: Floats = np.load(self.recurrent() / "mixer.npy")
        return mixer

    def matrix_product(self) -> Path:
        """A graph of one batched product, `left` @ `right`."""
        return self.ensure(PRODUCT) / "product.onnx"

    def cpu_constants(self, segment: Segment) -> Weights:
        """Mapped from one file, so that all workers share one copy."""
        return _map_arrays(self.ensure(cpu_form(segment)))

    def strip(self, segment: Segment, half: bool) -> Path:
        """The ONNX graph over packed strips."""
        return self.ensure(strip_form(segment, half)) / "strip.onnx"

    def ncnn(self, segment: Segment) -> Path:
        """A folder with `net.param` and `net.bin`."""
        return self.ensure(ncnn_form(segment))

    def find(self, form: Form) -> Path | None:
        """The form's folder, if its files match its receipt."""
        for folder in _folders_of(form):
            if states := self._checksums.whole_files(folder, read_receipt(folder)):
                self.given_out = states | self.given_out
                return folder
        return None

    def ensure(self, form: Form) -> Path:
        """The form's folder, built first if it is missing, damaged or without a receipt."""
        if folder := self.find(form):
            return folder
        with writing_models(self.folder / "build.lock"):
            if not (folder := self.find(form)):  # another process may have built it meanwhile
                self._build(form)
            if not (folder := folder or self.find(form)):
                raise OSError("what was written reads back differently")
        return folder

    def _build(self, form: Form) -> None:
        folders = _folders_of(form)
        has_receipt = any(map(read_receipt, folders))
        if has_receipt:
            self.listener(Repairing(f"the model ({form.name})"))
        weights = self._load_weights(self.listener)
        self.listener(BuildingModel(form.name))
        scratch = self.folder / "building"
        remove(scratch)
        scratch.mkdir()
        try:
            form.build(scratch, weights)
            checksums = folder_checksums(scratch)
            differs = any(
                self._checksums.of(folder / name) not in (None, checksum)
                for folder in folders
                for name, checksum in checksums.items()
            )
            if differs and not has_receipt:
                self.listener(Repairing(f"the model ({form.name})", was_unchecked=True))
            if differs or has_receipt:
                self._outdate_what_came_from(form)
            self._install(scratch, folders[0], checksums)
        finally:
            remove(scratch)

    def _outdate_what_came_from(self, form: Form) -> None:
        """Kernels hold a form's weights, and a device may have been judged by them."""
        for kernels in kernels_folder().glob(f"{form.name} */"):
            remove(kernels)
        remove(self.folder / _REPAIR_MARK)
        (self.folder / _REPAIR_MARK).touch()

    def _install(self, scratch: Path, folder: Path, checksums: dict[str, str]) -> None:
        """A file that is right already stays, since another process may be using it."""
        make_folder(self.folder, folder)
        for name, checksum in checksums.items():
            if self._checksums.of(folder / name) != checksum:
                with (scratch / name).open("rb+") as file:
                    os.fsync(file.fileno())
                make_room_for_file(folder / name)
                move_over(scratch / name, folder / name)
        # The first release may share this folder, and would remove a form that lacked this list.
        sizes = {name: (folder / name).stat().st_size for name in checksums}
        make_room_for_file(folder / "sizes.json")
        (folder / "sizes.json").write_text(json.dumps(sizes), encoding="ascii")
        write_receipt(folder, checksums)


def built_forms() -> list[Form]:
    """Those that are on the disk, whole or not."""
    return [form for form in ALL_FORMS if any(map(Path.exists, _folders_of(form)))]


def unchecked_forms() -> list[Form]:
    """Those that have no checksums, as the first release built them."""
    return [form for form in built_forms() if not any(map(read_receipt, _folders_of(form)))]


def last_repair_time() -> float:
    """When a form last proved damaged, in seconds since the epoch; 0 if none has."""
    with suppress(OSError):
        return (writable_folder() / _FOLDER / _REPAIR_MARK).stat().st_mtime
    return 0.0


def kernels_folder() -> Path:
    return writable_folder() / _FOLDER / "kernels"


def _folders_of(form: Form) -> list[Path]:
    return places_of(f"{_FOLDER}/{form.name}")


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
