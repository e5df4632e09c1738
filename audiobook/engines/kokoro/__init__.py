"""Kokoro-82M: its weights, its network, the lowerings of that network, and its voices."""
