"""A peer: the `kokoro` package on PyTorch, one input at a time, as its own pipeline runs it.

    pytorch.py INPUTS.json DEVICE

Each input has `tokens` and `durations`. The weights are seeded random ones, which cost the same as
the real ones once the durations are given. It is spared phonemising and writing a file. It prints
its speed after loading and warming up.
"""

import json
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import Mock

import torch

sys.modules["kokoro.pipeline"] = Mock()  # it would import a phonemiser that clashes with the others
from kokoro.model import KModel  # noqa: E402

CONFIG = {
    "vocab": {},
    "n_token": 178,
    "hidden_dim": 512,
    "style_dim": 128,
    "n_layer": 3,
    "n_mels": 80,
    "max_dur": 50,
    "dropout": 0.2,
    "text_encoder_kernel_size": 5,
    "plbert": {
        "hidden_size": 768,
        "num_attention_heads": 12,
        "intermediate_size": 2048,
        "max_position_embeddings": 512,
        "num_hidden_layers": 12,
    },
    "istftnet": {
        "upsample_rates": [10, 6],
        "upsample_kernel_sizes": [20, 12],
        "upsample_initial_channel": 512,
        "resblock_kernel_sizes": [3, 7, 11],
        "resblock_dilation_sizes": [[1, 3, 5]] * 3,
        "gen_istft_n_fft": 20,
        "gen_istft_hop_size": 5,
    },
}


def main(inputs_path: str, device: str) -> None:
    torch.manual_seed(0)
    with tempfile.TemporaryDirectory() as folder:
        torch.save({}, no_weights := Path(folder) / "none.pth")
        model = KModel("unused", CONFIG, str(no_weights)).to(device).eval()
    style = torch.randn(1, 256, device=device) * 0.1

    def say(item: dict[str, list[int]]) -> int:
        # A duration is the sum of 50 sigmoids; these make it the one that is asked for.
        wanted = torch.tensor(item["durations"], device=device)[None, :, None]
        odds = torch.where(torch.arange(50, device=device) < wanted, 30.0, -30.0)
        with model.predictor.duration_proj.register_forward_hook(lambda *_: odds):
            audio, _ = model.forward_with_tokens(torch.tensor([item["tokens"]]).to(device), style)
        return len(audio.cpu())

    inputs = json.loads(Path(inputs_path).read_bytes())
    say(min(inputs, key=lambda item: len(item["tokens"])))
    started = time.perf_counter()
    print(sum(map(say, inputs)) / 24_000 / (time.perf_counter() - started))


if __name__ == "__main__":
    main(*sys.argv[1:])
