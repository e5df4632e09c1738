"""Running the model: devices, back ends, the worker pool and the clip store."""

import os

# Every build of ONNX Runtime reports its use to Microsoft, unless it finds this when it loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
