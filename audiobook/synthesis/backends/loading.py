"""Putting the model together for one device."""

from audiobook.engines.kokoro.model import Model, SegmentRunner
from audiobook.engines.kokoro.model_cache import Forms
from audiobook.engines.kokoro.network import PROSODY, VOCODER
from audiobook.engines.kokoro.operations import Segment
from audiobook.settings import Device
from audiobook.synthesis.backends.cpu import CpuRunner
from audiobook.synthesis.backends.recurrent import BatchedRecurrentRunner
from audiobook.synthesis.backends.sessions import Session
from audiobook.synthesis.backends.strips import StripRunner
from audiobook.synthesis.devices import CPU, Setup

_RECURRENT_BATCH_ON_GPU = 32


def load_model(setup: Setup, forms: Forms) -> Model:
    on_cpu = setup.processor.runs_text_on_cpu
    processor = CPU if on_cpu else setup.processor
    recurrent = BatchedRecurrentRunner(
        Session(forms.recurrent() / "text.onnx", processor, share_weights=on_cpu),
        Session(forms.recurrent() / "context.onnx", processor),
        # A CPU gains nothing from padding, and alone an utterance always gives the same samples.
        batch_size=1 if on_cpu else _RECURRENT_BATCH_ON_GPU,
    )
    # An error in pitch adds up into one in phase, so prosody is never fp16.
    prosody = _runner(forms, PROSODY, setup, half=False)
    return Model(
        recurrent, prosody, _runner(forms, VOCODER, setup, setup.half), forms.source_mixer()
    )


def _runner(forms: Forms, segment: Segment, setup: Setup, half: bool) -> SegmentRunner:
    if setup.processor.backend is Device.CPU:
        return CpuRunner(forms, segment)
    if setup.processor.backend is Device.NCNN:
        from audiobook.synthesis.backends.ncnn import VulkanRunner

        return VulkanRunner(forms, segment, setup, half)
    return StripRunner(forms, segment, setup, half)
