"""The network as ncnn's `.param` and `.bin` files, in layers that all run on Vulkan.

ncnn takes any length at no cost, so it says one utterance at a time. A blob is
[channels, 1, steps]: its InstanceNorm would take a flat one for a single channel.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from audiobook.engines.kokoro.operations import (
    NORM_EPSILON,
    STYLE_SIZE,
    Operations,
    Segment,
    SnakeLayer,
)
from audiobook.engines.kokoro.weights import Weights
from audiobook.speech import Floats

# ncnn numbers its layers' parameters; these are the ones used here.
_PARAMETER_IDS = {
    "Convolution": {
        "outputs": 0,
        "kernel_w": 1,
        "dilation_w": 2,
        "pad_left": 4,
        "has_bias": 5,
        "weight_count": 6,
        "group": 7,
        "kernel_h": 11,
        "dilation_h": 12,
        "pad_top": 14,
    },
    "InstanceNorm": {"channels": 0, "epsilon": 1, "affine": 2},
    "BinaryOp": {"operation": 0, "with_scalar": 1, "scalar": 2},
    "UnaryOp": {"operation": 0},
    "MemoryData": {"w": 0, "h": 1, "c": 2},
    "Reshape": {"w": 0, "h": 1, "c": 2},
    "Permute": {"order": 0},
    "Padding": {"left": 2, "mode": 4},
    "ReLU": {"slope": 0},
    "Concat": {"axis": 0},
}
_PARAMETER_IDS["ConvolutionDepthWise"] = _PARAMETER_IDS["Convolution"]
_ADD, _MULTIPLY, _SINE, _REFLECT, _CWH = 0, 2, 9, 2, 3
_MAGIC = 7767517
_FP32_TAG = np.zeros(1, np.float32)


def write_ncnn(segment: Segment, weights: Weights, folder: Path) -> None:
    """Write `net.param` and `net.bin`. The blobs are `style`, the inputs' names, and `output`."""
    ops = _NcnnOperations(weights)
    inputs = {name: ops.input(name, shape.channels) for name, shape in segment.inputs.items()}
    ops.name_output(segment.define(ops, **inputs))
    (folder / "net.param").write_text(_describe(ops.layers), encoding="ascii")
    with (folder / "net.bin").open("wb") as file:
        for layer in ops.layers:
            for array in layer.arrays:
                file.write(array.astype("<f4").tobytes())


@dataclass(frozen=True)
class _Blob:
    name: str
    channels: int


@dataclass
class _Layer:
    kind: str
    inputs: Sequence[str]
    output: str
    parameters: dict[str, float]
    arrays: Sequence[Floats] = ()


def _describe(layers: Sequence[_Layer]) -> str:
    """The `.param` text. A blob may feed only one layer, so a shared one goes through a Split."""
    readers = Counter(name for layer in layers for name in layer.inputs)
    copies = {name: [f"{name}_{n}" for n in range(count)] for name, count in readers.items()}
    lines = []
    for layer in layers:
        inputs = [copies[name].pop() if readers[name] > 1 else name for name in layer.inputs]
        parameters = (
            f"{_PARAMETER_IDS[layer.kind][key]}={f'{value:e}' if type(value) is float else value}"
            for key, value in layer.parameters.items()
        )
        name = layer.output
        lines.append([layer.kind, name, str(len(inputs)), "1", *inputs, name, *parameters])
        if readers[name] > 1:
            lines.append(["Split", f"{name}_split", "1", str(readers[name]), name, *copies[name]])
    blob_count = sum(int(line[3]) for line in lines)
    return "\n".join([str(_MAGIC), f"{len(lines)} {blob_count}", *map(" ".join, lines), ""])


class _NcnnOperations(Operations[_Blob]):
    def __init__(self, weights: Weights) -> None:
        self.layers: list[_Layer] = []
        self._weights = weights
        self._normalised: dict[_Blob, _Blob] = {}
        self._style = self.input("style", STYLE_SIZE)

    def input(self, name: str, channels: int) -> _Blob:
        self.layers.append(_Layer("Input", (), name, {}))
        return _Blob(name, channels)

    def name_output(self, x: _Blob) -> None:
        next(layer for layer in self.layers if layer.output == x.name).output = "output"

    def _layer(
        self,
        kind: str,
        inputs: Sequence[_Blob],
        width: int | None = None,
        arrays: Sequence[Floats] = (),
        **parameters: float,
    ) -> _Blob:
        """`width` is the output's number of channels, where that is not the first input's."""
        name = f"blob{len(self.layers)}"
        self.layers.append(_Layer(kind, [blob.name for blob in inputs], name, parameters, arrays))
        return _Blob(name, width or inputs[0].channels)

    def _convolution(self, x: _Blob, weight: Floats, bias: Floats, dilation: int = 1) -> _Blob:
        outputs, inputs, kernel = weight.shape
        return self._layer(
            "Convolution" if inputs == x.channels else "ConvolutionDepthWise",
            [x],
            outputs,
            (_FP32_TAG, weight, bias),
            outputs=outputs,
            kernel_w=kernel,
            kernel_h=1,
            dilation_w=dilation,
            dilation_h=1,
            pad_left=kernel // 2 * dilation,
            pad_top=0,
            has_bias=1,
            weight_count=weight.size,
            group=x.channels // inputs,
        )

    def conv(self, x: _Blob, layer: str, dilation: int = 1) -> _Blob:
        weight = self._weights[f"{layer}.weight"]
        bias = self._weights.get(f"{layer}.bias", np.zeros(len(weight), np.float32))
        return self._convolution(x, weight, bias, dilation)

    def norm(self, x: _Blob, layer: str) -> _Blob:
        if x not in self._normalised:
            self._normalised[x] = self._layer(
                "InstanceNorm", [x], channels=x.channels, epsilon=NORM_EPSILON, affine=0
            )
        gain_weight, shift_weight = np.split(self._weights[f"{layer}.fc.weight"][..., None], 2)
        gain_bias, shift_bias = np.split(self._weights[f"{layer}.fc.bias"], 2)
        gain = self._convolution(self._style, gain_weight, gain_bias + 1)
        shift = self._convolution(self._style, shift_weight, shift_bias)
        return self.add(self._multiply(self._normalised[x], gain), shift)

    def snake_conv(self, x: _Blob, layer: SnakeLayer, onto: _Blob | None) -> _Blob:
        y, frequency = self.norm(x, layer.norm), self._weights[layer.alpha]
        angle = self._multiply(y, self._per_channel(frequency))
        wave = self._layer("UnaryOp", [angle], operation=_SINE)
        ripple = self._multiply(
            self._multiply(wave, self._per_channel(np.reciprocal(frequency))), wave
        )
        y = self.conv(self.add(y, ripple), layer.conv, layer.dilation)
        return self.add(y, onto) if onto else y

    def _per_channel(self, values: Floats) -> _Blob:
        return self._layer("MemoryData", [], len(values), [values], w=1, h=1, c=len(values))

    def _multiply(self, x: _Blob, by: _Blob) -> _Blob:
        return self._layer("BinaryOp", [x, by], operation=_MULTIPLY)

    def leaky_relu(self, x: _Blob, slope: float) -> _Blob:
        return self._layer("ReLU", [x], slope=slope)

    def add(self, spent: _Blob, other: _Blob, gain: float = 1.0) -> _Blob:
        total = self._layer("BinaryOp", [spent, other], operation=_ADD)
        if gain == 1:
            return total
        return self._layer("BinaryOp", [total], operation=_MULTIPLY, with_scalar=1, scalar=gain)

    def concat(self, *parts: _Blob) -> _Blob:
        return self._layer("Concat", parts, sum(part.channels for part in parts), axis=0)

    def interleave(self, x: _Blob, factor: int) -> _Blob:
        channels = x.channels // factor
        phases = self._layer("Reshape", [x], w=-1, h=channels, c=factor)
        steps = self._layer("Permute", [phases], order=_CWH)
        return self._layer("Reshape", [steps], channels, w=-1, h=1, c=channels)

    def reflect_start(self, x: _Blob) -> _Blob:
        return self._layer("Padding", [x], left=1, mode=_REFLECT)
