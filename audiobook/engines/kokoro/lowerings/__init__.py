"""The convolutional network, translated for each kind of runtime."""
