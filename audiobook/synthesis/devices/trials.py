"""A device earns its place by saying a sentence as the CPU does, and being timed."""

import hashlib
import platform
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import Literal

import msgspec

from audiobook.engines.kokoro.lowerings.packing import LADDER
from audiobook.engines.kokoro.model_cache import FORMS_VERSION, last_repair_time, unchecked_forms
from audiobook.engines.kokoro.speech import SAMPLE_RATE, Clip, Utterance
from audiobook.engines.kokoro.voices import NARRATOR, load_voice
from audiobook.events import Listener
from audiobook.files import lock_at, make_folder, writing_in
from audiobook.paths import state_folder
from audiobook.processes.worker import WorkerError
from audiobook.serialization import read_record, write_record
from audiobook.settings import Device
from audiobook.synthesis.devices import Processor, TestingDevice, host, is_plausible_speed
from audiobook.synthesis.devices.audio_checks import difference_from
from audiobook.synthesis.devices.sizing import Verdict, longest_strip, setup_for
from audiobook.synthesis.worker_slot import Station, check_built_forms, lone_cpu_station

# "She sells fresh fish." fits the shortest strip, so that a slow device is soon found out.
_PHRASE = "ʃˌi sˈɛlz fɹˈɛʃ fˈɪʃ."
# "The lighthouse keeper climbed the stairs each evening, and watched the ships go by until the
# last of them had passed the northern rocks."
_SENTENCE = (
    "ðə lˈIthˌWs kˈipəɹ klˈImd ðə stˈɛɹz ˈiʧ ˈivnɪŋ, ænd wˈɑʧt ðə ʃˈɪps ɡˌO bˈI "
    "ʌntˈɪl ðə lˈæst ʌv ðˌɛm hæd pˈæst ðə nˈɔɹðəɹn ɹˈɑks."
)
_WORTH_A_FULL_BATCH = 1.0  # speed on the phrase
_FAILURE_KEPT_SECONDS = 24 * 3600  # the cause may have been a game that held the memory


class _VerdictRecord(msgspec.Struct):
    version: Literal[1]
    verdict: Verdict


class Retest(Enum):
    NONE = auto()
    FAILED = auto()
    ALL = auto()


class Trials:
    """Verdicts are kept until the driver, the runtime or the model changes or is repaired."""

    def __init__(self, listener: Listener, retest: Retest = Retest.NONE) -> None:
        self._listener = listener
        self._retest = retest

    def verdict(self, processor: Processor) -> Verdict:
        if processor.obstacle:
            return Verdict(failure=processor.obstacle)
        path = _record_path(processor)
        if path.exists() and unchecked_forms():  # it may have been measured on a damaged one
            check_built_forms(self._listener)
        with writing_in(state_folder()):
            make_folder(state_folder(), path.parent)
            turn = lock_at(path.parent / "trial.lock").acquire()
        with turn:  # two trials at once would both seem slow
            kept = None if self._retest is Retest.ALL else _read_verdict(path, processor)
            if kept and not (kept.failure and self._retest is Retest.FAILED):
                return kept
            self._listener(TestingDevice(processor.label))
            verdict = self._try_each_form(processor)
            write_record(path, _VerdictRecord(1, verdict))
        return verdict

    @cached_property
    def _utterances(self) -> list[Utterance]:
        voice = load_voice(NARRATOR)
        return [voice.utterance(_PHRASE), voice.utterance(_SENTENCE)]

    @cached_property
    def _on_cpu(self) -> tuple[list[Clip], float]:
        with lone_cpu_station(self._listener) as station:
            station.speak(self._utterances[:1], LADDER[0])
            return _timed(station, self._utterances, rounds=1)

    def _try_each_form(self, processor: Processor) -> Verdict:
        references, cpu_speed = self._on_cpu
        if processor.backend is Device.CPU:
            return Verdict(cpu_speed)
        failure = ""
        for half in (True, False):
            attempt = Verdict(half=half, strip_frames=longest_strip(processor, half))
            try:
                return replace(attempt, speed=self._measure(processor, attempt, references))
            except WorkerError as error:
                failure = str(error)
        return Verdict(failure=failure)

    def _measure(self, processor: Processor, form: Verdict, references: list[Clip]) -> float:
        # Until it is timed, allow for a device that is very slow.
        setup = replace(setup_for(processor, form), speed=0.1)
        with closing(Station(setup, self._listener)) as station:

            def check_then_time(choices: list[int], rounds: int) -> float:
                batch = [self._utterances[choice] for choice in choices]
                clips, _ = _timed(station, batch, rounds=1)  # this one compiles
                for choice, clip in zip(choices, clips, strict=True):
                    if difference := difference_from(references[choice], clip, form.half):
                        raise WorkerError(difference)
                return _timed(station, batch, rounds)[1]

            speed = check_then_time([0], rounds=1)
            if speed < _WORTH_A_FULL_BATCH:
                return speed
            copies = max(1, form.strip_frames // int(references[1].durations.sum()) - 1)
            return check_then_time([0, *[1] * copies], rounds=min(host.usable_cores(), 4) + 1)


def _timed(station: Station, batch: list[Utterance], rounds: int) -> tuple[list[Clip], float]:
    """The batch's clips, and the speed of saying it `rounds` times at once."""
    station.ready()
    started = time.perf_counter()
    with ThreadPoolExecutor(rounds) as lanes:
        results = list(lanes.map(lambda _: station.speak(batch, LADDER[0]), range(rounds)))
    audio_seconds = rounds * sum(len(clip.samples) for clip in results[0]) / SAMPLE_RATE
    return results[0], audio_seconds / (time.perf_counter() - started)


def _record_path(processor: Processor) -> Path:
    facts = (processor.label, processor.hardware, processor.software, platform.node())
    name = hashlib.sha256(repr((*facts, FORMS_VERSION)).encode()).hexdigest()[:16]
    return state_folder() / "devices" / f"{name}.json"


def _read_verdict(path: Path, processor: Processor) -> Verdict | None:
    if not (record := read_record(path, _VerdictRecord)):
        return None
    verdict, measured_at = record.verdict, path.stat().st_mtime
    if measured_at < last_repair_time() <= time.time():
        return None
    if verdict.failure:
        is_recent = time.time() - measured_at <= _FAILURE_KEPT_SECONDS
        is_usable = is_recent and processor.backend is not Device.CPU and not verdict.speed
    else:
        has_strips = processor.backend is Device.CPU or verdict.strip_frames in LADDER
        is_usable = has_strips and is_plausible_speed(verdict.speed)
    return verdict if is_usable else None
