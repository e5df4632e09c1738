"""What the core tells a front end. Events carry facts; the front end words and draws them."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Event:
    """A listener may be called from any thread, and ignores the kinds it does not know."""


Listener = Callable[[Event], None]


def ignore(event: Event) -> None:
    """The listener of a caller that wants no events."""


@dataclass(frozen=True)
class Downloading(Event):
    name: str
    done_bytes: int
    total_bytes: int


@dataclass(frozen=True)
class BuildingModel(Event):
    """One form of the network is being built from the weights, which happens once."""

    form: str
