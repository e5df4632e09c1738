"""The kernels that MIGraphX compiles for a graph, which hold its weights, kept between runs."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from audiobook.engines.kokoro.model_cache import kernels_folder
from audiobook.events import Listener, Repairing
from audiobook.files import remove
from audiobook.models.checksums import Checksums, folder_checksums, read_receipt, write_receipt
from audiobook.models.folders import writing_models
from audiobook.settings import Device
from audiobook.synthesis.devices import Processor


@contextmanager
def kernel_cache(
    graph: Path, frame_count: int, processor: Processor, listener: Listener
) -> Iterator[Path | None]:
    """A folder of checked kernels, or an empty one for the block to compile into.

    None for a back end whose driver keeps its own.
    """
    if processor.backend is not Device.ROCM:
        yield None
        return
    # MIGraphX's own key misses some dimensions, so each form, length and chip gets a folder.
    key = f"{graph.parent.name} {frame_count} {processor.hardware}".replace(":", "-")
    folder = kernels_folder() / key
    with writing_models(folder.with_name(f"{key}.lock")):
        receipt = read_receipt(folder)
        if not Checksums().whole_files(folder, receipt):
            if receipt:
                listener(Repairing(f"the kernel cache of {processor.label}"))
            remove(folder)
            folder.mkdir()
        yield folder
        write_receipt(folder, folder_checksums(folder))
