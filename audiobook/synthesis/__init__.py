"""Running the model: devices, back ends, the worker pool and the clip store."""
