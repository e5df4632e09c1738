"""The real shaders, on a software Vulkan driver."""

import os

import numpy as np
import pytest

from audiobook.convert import convert
from audiobook.engines.kokoro.model_cache import ModelCache
from audiobook.engines.kokoro.network import VOCODER
from audiobook.engines.kokoro.operations import Feed, Segment, Shape, SnakeLayer
from audiobook.engines.kokoro.runners import CpuRunner, NcnnRunner, StripRunner
from audiobook.engines.kokoro.weights import load_weights
from audiobook.errors import DeviceError
from audiobook.events import ignore
from audiobook.hardware import Setup
from audiobook.settings import Device, Settings
from audiobook.synthesis.devices.selection import discover_gpus
from audiobook.synthesis.pool import Pool
from tests.listening import probe
from tests.speaking import PHRASES, assert_sounds_alike, cpu_model, snr_db, utterance

slow = pytest.mark.slow
pytestmark = pytest.mark.parametrize("backend", [Device.NCNN, Device.WEBGPU])


@pytest.fixture
def lavapipe(needs):
    needs(os.environ.get("VK_DRIVER_FILES"), "VK_DRIVER_FILES names no Vulkan driver")


@pytest.mark.parametrize("half", [False, pytest.param(True, marks=slow)])
def test_a_phrase_sounds_as_on_the_cpu(backend, half, lavapipe, shared):
    """Both runners refuse to load if any layer would run on the CPU."""
    gpu = next(each for each in discover_gpus(ignore) if each.backend is backend)
    said = utterance(PHRASES[1])
    with Pool(setups=[Setup(gpu, half, strip_frames=512, speed=0.02)]) as pool:
        clip = pool.submit(said).result()
        assert pool.devices == (gpu.label,)
    assert_sounds_alike(shared, cpu_model().speak([said])[0].samples, clip.samples)


@slow
def test_a_short_book_sounds_as_on_the_cpu(backend, lavapipe, shared, tmp_path, ffmpeg):
    book = tmp_path / "book.md"
    book.write_text("# Dusk\n\nThe rain had stopped.\n\n# Dawn\n\nWho goes there, at this hour?\n")
    said = {}

    class WatchedPool(Pool):
        def submit(self, utterance):
            return said.setdefault(utterance, super().submit(utterance))

    with WatchedPool(backend) as pool:
        result = convert(book, Settings(), synthesizer=pool)

    assert result.devices[0].startswith(backend)
    assert len(probe(result.outputs[0])["chapters"]) == 2
    for each, future in said.items():
        assert_sounds_alike(shared, cpu_model().speak([each])[0].samples, future.result().samples)


def last_layers(ops, x):
    """One of each operation at the vocoder's full rate, where a GPU's limits on size would bite."""
    name = "decoder.generator.resblocks.3.{}1.0".format
    x = ops.reflect_start(ops.interleave(ops.conv(x, "decoder.generator.ups.1"), 6))
    x = ops.snake_conv(x, SnakeLayer(name("adain"), name("alpha"), name("convs"), 5), None)
    return ops.conv(ops.leaky_relu(x, 0.01), "decoder.generator.conv_post")


@slow
def test_the_longest_strip_is_within_the_drivers_limits(backend, lavapipe, tmp_path, monkeypatch):
    weights, gpu = (
        load_weights(ignore),
        next(g for g in discover_gpus(ignore) if g.backend is backend),
    )
    for name, value in {**gpu.environment, "AUDIOBOOK_MODELS": str(tmp_path)}.items():
        monkeypatch.setenv(name, value)
    cache, setup = ModelCache(ignore, lambda _: weights), Setup(gpu, strip_frames=2048)
    segment = Segment("last", last_layers, {"x": Shape(256, rate=20)}, VOCODER.output)
    runner = {Device.NCNN: NcnnRunner, Device.WEBGPU: StripRunner}[backend]
    x = np.random.default_rng(0).standard_normal((2046 * 20, 256), np.float32)
    feeds = [Feed(2046, utterance(PHRASES[0]).style[:128], {"x": x})]

    [heard] = runner(cache, segment, setup, half=True).run(feeds)

    assert snr_db(CpuRunner(cache, segment).run(feeds)[0], heard) > 30


def test_naming_it_with_no_driver_is_an_error(backend, monkeypatch, tmp_path):
    monkeypatch.setenv("VK_DRIVER_FILES", str(tmp_path / "none.json"))
    with Pool(backend) as pool, pytest.raises(DeviceError, match="no Vulkan driver"):
        pool.submit(utterance(PHRASES[0])).result(600)
