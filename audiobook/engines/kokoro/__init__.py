"""The model: its weights, its network, the lowerings of that network, and its voices."""
