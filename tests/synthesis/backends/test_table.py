import subprocess
import sys

from audiobook.settings import Device
from audiobook.synthesis.backends import BACKENDS, GPU_BACKENDS


def test_each_device_has_a_title_and_each_gpu_back_end_a_reason_for_finding_none():
    assert BACKENDS.keys() == set(Device) - {Device.AUTO}
    assert len({backend.title for backend in BACKENDS.values()}) == len(BACKENDS)
    assert all(backend.why_none for backend in GPU_BACKENDS.values())


def test_the_table_imports_no_runtime():
    program = "import sys, audiobook.synthesis.backends; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"numpy", "ncnn", "onnxruntime", "importlib.metadata"} & set(loaded)
