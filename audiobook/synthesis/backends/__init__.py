"""What runs inside a worker process: the model, set up on one device."""
