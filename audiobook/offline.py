"""Fetching and building ahead of time all that a conversion would, so that it needs no network."""

from collections.abc import Callable

from audiobook.engines.kokoro.download import fetch
from audiobook.engines.kokoro.model_cache import Forms
from audiobook.engines.kokoro.voices import list_voices, load_voice
from audiobook.engines.kokoro.weights import PUBLIC_GRAPH
from audiobook.errors import DownloadError
from audiobook.events import Listener
from audiobook.settings import Device
from audiobook.synthesis.devices.selection import choose_setups
from audiobook.synthesis.worker_slot import check_built_forms, forms_for, lone_cpu_station
from audiobook.text.tagger import check_tagger_files


def _prepare_model(listener: Listener) -> None:
    fetch(*PUBLIC_GRAPH, listener)  # even if the forms are built: a later GPU needs other ones
    check_built_forms(listener)
    with lone_cpu_station(listener) as cpu:
        cpu.ready()
    forms = Forms(listener)
    for setup in choose_setups(Device.AUTO, 0, listener):
        for form in forms_for(setup):  # a GPU's verdict may have outlived its forms
            forms.ensure(form)


def _prepare_voices(listener: Listener) -> None:
    """They come from one place, so the first failure ends the try."""
    try:
        for voice in sorted(list_voices(), key=lambda voice: voice.installed):
            load_voice(voice.name, listener)
    except DownloadError as error:
        voices = list_voices()
        missing = sum(not voice.installed for voice in voices)
        raise DownloadError(
            f"Voices missing: {missing} of {len(voices)}. "
            "English books need none but the built-in one.",
            error.message,
        ) from error


# None depends on another, so one that raises an AudiobookError need not stop the rest.
PREPARATIONS: dict[str, Callable[[Listener], object]] = {
    "Model": _prepare_model,
    "English tagger": check_tagger_files,
    "Voices": _prepare_voices,
}
