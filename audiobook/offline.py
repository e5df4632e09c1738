"""Fetching and building ahead of time all that a conversion would, so that it needs no network."""

from collections.abc import Callable

from audiobook.engines import ENGINES, list_voices, load_voice
from audiobook.errors import DownloadError
from audiobook.events import Listener
from audiobook.settings import Device
from audiobook.synthesis.devices.selection import choose_setups
from audiobook.synthesis.worker_slot import lone_cpu_slot, repair_model
from audiobook.text.phonemes.english.tagger import check_tagger_files


def _prepare_model(listener: Listener) -> None:
    for engine in ENGINES:
        files = engine.files(listener)
        files.download()
        repair_model(engine, listener)
        with lone_cpu_slot(engine, listener) as cpu:
            cpu.ready()
        for setup in choose_setups(engine, Device.AUTO, 0, listener):
            files.check(setup, build=True)  # a GPU's verdict may have outlived its files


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
