"""`--cluster`, for `convert` and `queue run`."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING

from audiobook.errors import UsageError
from audiobook.settings import Device

if TYPE_CHECKING:
    from audiobook.jobs.runner import OpenSynthesizer


@contextmanager
def synthesizers_on(cluster: str | None) -> Iterator["OpenSynthesizer | None"]:
    """Yield a runner's `open_synthesizer` for this address, or None for the local devices."""
    if cluster is None:
        yield None
        return
    from audiobook.synthesis.cluster import Cluster

    def lend(device: Device) -> nullcontext[Cluster]:
        if device is not Device.AUTO:
            raise UsageError(
                f"A cluster's workers choose their own devices, so --device {device} cannot hold. "
                "Leave out one of --cluster and --device."
            )
        return nullcontext(connected)

    with Cluster(cluster) as connected:
        yield lend
