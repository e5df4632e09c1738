"""ncnn: its Vulkan devices, and a convolutional segment on one of them."""

import threading
from collections.abc import Sequence

import ncnn
import numpy as np

from audiobook.engines.kokoro.model_cache import Forms
from audiobook.engines.kokoro.operations import Feed, Segment
from audiobook.engines.kokoro.speech import Floats
from audiobook.settings import Device
from audiobook.synthesis.devices import CompilingKernels, Processor, Setup, pci_name

_SOFTWARE = 3  # ncnn's types, from 0: discrete, integrated, virtual, software
# With two utterances under way, one fills the device while the other is being transferred.
_GPU_TURNS = threading.Semaphore(2)


def vulkan_devices() -> list[Processor]:
    """Discrete cards first."""
    found = [(index, ncnn.get_gpu_info(index)) for index in range(ncnn.get_gpu_count())]
    return [
        Processor(
            Device.NCNN,
            info.device_name(),
            index,
            pci_name(info.vendor_id(), info.device_id()),
            software=f"driver {info.driver_version()}, ncnn {ncnn.__version__}",
            memory_bytes=(
                0
                if info.type() == _SOFTWARE
                else ncnn.get_gpu_device(index).get_heap_budget() << 20
            ),
            emulated=info.type() == _SOFTWARE,
        )
        for index, info in sorted(found, key=lambda each: each[1].type())
    ]


class VulkanRunner:
    def __init__(self, forms: Forms, segment: Segment, setup: Setup, half: bool) -> None:
        self.max_frames = setup.strip_frames
        folder, processor = forms.ncnn(segment), setup.processor
        if processor.index >= ncnn.get_gpu_count():
            raise RuntimeError("the Vulkan device has gone")  # ncnn would quietly use the CPU
        self._net = net = ncnn.Net()
        net.opt.use_vulkan_compute = True
        net.opt.use_fp16_packed = net.opt.use_fp16_storage = half
        net.opt.use_fp16_arithmetic = False  # sums stay in fp32
        net.opt.use_bf16_packed = net.opt.use_bf16_storage = False
        net.opt.num_threads = 1
        net.set_vulkan_device(processor.index)
        forms.listener(CompilingKernels(processor.label, finished=False))
        # From memory, since ncnn cannot open every path that Windows allows.
        self._weights = (folder / "net.bin").read_bytes()
        if net.load_param_mem((folder / "net.param").read_text(encoding="ascii")):
            raise RuntimeError("ncnn could not read the network")
        net.load_model_mem(self._weights)
        forms.listener(CompilingKernels(processor.label, finished=True))
        on_host = {layer.type for layer in net.layers() if not layer.support_vulkan}
        if on_host or not net.opt.use_vulkan_compute:
            raise RuntimeError(f"ncnn would run {', '.join(on_host) or 'all layers'} on the CPU")

    def run(self, feeds: Sequence[Feed]) -> list[Floats]:
        return [self._run(feed) for feed in feeds]

    def _run(self, feed: Feed) -> Floats:
        inputs = {"style": feed.style[None], **feed.inputs}
        blobs = {name: _blob(values) for name, values in inputs.items()}
        with _GPU_TURNS, self._net.create_extractor() as extractor:
            for name, blob in blobs.items():
                extractor.input(name, blob)
            status, output = extractor.extract("output")
            if status:
                raise RuntimeError(f"ncnn failed with status {status}")
            return np.array(output)[:, 0].T


def _blob(values: Floats) -> ncnn.Mat:
    """[steps, channels] -> [channels, 1, steps], in ncnn's own aligned memory."""
    steps, channels = values.shape
    blob = ncnn.Mat(steps, 1, channels)
    np.asarray(blob)[:, 0] = values.T
    return blob
