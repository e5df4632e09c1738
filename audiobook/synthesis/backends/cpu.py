"""The CPU, which is always there. It has a worker process for each core."""

from audiobook.synthesis.backends.base import OnnxBackend


class Cpu(OnnxBackend):
    title = "CPU"
    providers = ("CPUExecutionProvider",)


BACKEND = Cpu()
