import random
import subprocess
import sys

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import TensorProto, helper, numpy_helper
from uv import find_uv_bin

from audiobook.engines import list_voices
from audiobook.engines.kokoro.lowerings.packing import GAP_FRAMES, pack, unpack
from audiobook.engines.kokoro.model_cache import ModelCache
from audiobook.engines.kokoro.network import PROSODY, VOCODER
from audiobook.engines.kokoro.runners import StripRunner
from audiobook.engines.kokoro.signals import inverse_stft
from audiobook.events import ignore
from audiobook.hardware import Setup
from tests.speaking import PHRASES, assert_sounds_alike, record_segments, snr_db, utterance

slow = pytest.mark.slow
# Each is listed at opset 17, in fp32 and fp16, for the CUDA and DirectML providers in ONNX
# Runtime's OperatorKernels.md, and in MIGraphX's table of supported operators.
EVERY_PROVIDER_RUNS = {
    *("Add", "Cast", "Concat", "Conv", "Div", "Identity", "LeakyRelu", "MatMul", "Max", "Mul"),
    *("ReduceSum", "Relu", "Reshape", "Sin", "Slice", "Sqrt", "Sub", "Transpose"),
}


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=slow) for seed in range(1, 6))])
def test_packed_audio_equals_one_chunk_audio(seed, voices):
    draw = random.Random(seed)
    batch = [
        utterance(draw.choice(PHRASES), draw.choice(list_voices()).name, draw.uniform(0.7, 2))
        for _ in range(5 + 3 * seed)
    ]
    setup = Setup(strip_frames=1024)
    prosody, vocoder = record_segments(batch)
    curves = StripRunner(ModelCache(ignore), PROSODY, setup, half=False).run(prosody.feeds)
    spectra = StripRunner(ModelCache(ignore), VOCODER, setup, half=False).run(vocoder.feeds)
    assert min(map(snr_db, prosody.outputs, curves)) >= 60
    worst = min(map(snr_db, map(inverse_stft, vocoder.outputs), map(inverse_stft, spectra)))
    print(f"{worst:.1f} dB")
    assert worst >= 60


def rounding_every_half_tensor(path):
    """The CPU provider computes an fp16 graph in fp32 and skips the rounding; this graph rounds.

    Its second output is the largest magnitude that any fp16 tensor holds.
    """
    model = onnx.shape_inference.infer_shapes(onnx.load(path))
    graph = model.graph
    halves = {
        v.name for v in graph.value_info if v.type.tensor_type.elem_type == TensorProto.FLOAT16
    }
    for tensor in graph.initializer:
        if tensor.data_type == TensorProto.FLOAT16:
            values = numpy_helper.to_array(tensor).astype(np.float32)
            assert np.isfinite(values).all()
            tensor.CopyFrom(numpy_helper.from_array(values, tensor.name))
    nodes, peaks = [], []
    for node in graph.node:
        nodes.append(node)
        if node.op_type == "Cast":
            node.attribute[0].i = TensorProto.FLOAT
        if (name := node.output[0]) in halves:
            node.output[0] = f"{name}/exact"
            nodes += [
                helper.make_node("Cast", [f"{name}/exact"], [f"{name}/16"], to=TensorProto.FLOAT16),
                helper.make_node("Cast", [f"{name}/16"], [name], to=TensorProto.FLOAT),
                helper.make_node("Abs", [name], [f"{name}/abs"]),
                helper.make_node("ReduceMax", [f"{name}/abs"], [f"{name}/peak"], keepdims=0),
            ]
            peaks.append(f"{name}/peak")
    nodes.append(helper.make_node("Max", peaks, ["peak"]))
    outputs = [*graph.output, helper.make_tensor_value_info("peak", TensorProto.FLOAT, [])]
    model.graph.CopyFrom(
        helper.make_graph(nodes, "rounded", graph.input, outputs, graph.initializer)
    )
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.execution_order = onnxruntime.ExecutionOrder.PRIORITY_BASED  # frees tensors early
    return onnxruntime.InferenceSession(model.SerializeToString(), options)


@pytest.mark.parametrize("every", [28, pytest.param(1, marks=slow)])
def test_fp16_sounds_the_same_and_stays_far_from_overflow(every, shared, voices):
    session = rounding_every_half_tensor(ModelCache(ignore).strip(VOCODER, half=True))
    for voice in list_voices()[::every]:
        _, vocoder = record_segments([utterance(PHRASES[3], voice.name)])
        frame_count = vocoder.feeds[0].frame_count + GAP_FRAMES
        output, peak = session.run(None, pack(VOCODER, vocoder.feeds, frame_count))
        expected = inverse_stft(vocoder.outputs[0])
        heard = inverse_stft(unpack(VOCODER, vocoder.feeds, output)[0])
        print(voice.name, f"peak {peak:.0f}", end=", ")
        assert snr_db(expected, heard) < 70, "the values were not rounded"
        assert_sounds_alike(shared, expected, heard)
        assert peak < np.finfo(np.float16).max / 8


def all_graphs():
    forms = ModelCache(ignore)
    strips = [forms.strip(PROSODY, False), forms.strip(VOCODER, False), forms.strip(VOCODER, True)]
    return strips, sorted(forms.recurrent().glob("*.onnx"))


def test_the_strips_use_only_what_every_provider_runs():
    for path in all_graphs()[0]:
        model = onnx.load(path, load_external_data=False)
        assert {node.op_type for node in model.graph.node} <= EVERY_PROVIDER_RUNS
        assert [(opset.domain, opset.version) for opset in model.opset_import] == [("", 17)]


@slow
@pytest.mark.parametrize("version", ["1.22", "1.24"])
def test_the_graphs_load_in_the_rocm_and_directml_versions(version, tmp_path):
    install = [find_uv_bin(), "pip", "install", "--no-deps", "--python", sys.executable]
    subprocess.run([*install, "--target", tmp_path, f"onnxruntime=={version}.*"], check=True)
    script = (
        "import sys, onnxruntime\n"
        "for path in sys.argv[1:]: onnxruntime.InferenceSession(path)\n"
        "print(onnxruntime.__version__)"
    )
    strips, recurrent = all_graphs()
    command = [sys.executable, "-c", script, *strips, *recurrent]
    assert subprocess.check_output(command, cwd=tmp_path, text=True).startswith(version)
