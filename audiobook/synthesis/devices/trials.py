"""Testing a device: it must say a sentence as the CPU does, and is then timed."""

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

from audiobook.events import Listener
from audiobook.files import lock_at, make_folder, writing_in
from audiobook.hardware import Processor
from audiobook.paths import state_folder
from audiobook.processes.worker import WorkerError
from audiobook.serialization import read_record, write_record
from audiobook.settings import Device
from audiobook.speech import Clip, Engine, Utterance, Voice
from audiobook.synthesis.devices import TestingDevice, host, is_plausible_speed
from audiobook.synthesis.devices.audio_checks import difference_from
from audiobook.synthesis.devices.sizing import Verdict, longest_strip, setup_for
from audiobook.synthesis.worker_slot import WorkerSlot, lone_cpu_slot, repair_model

_PHRASE_SECONDS = 2.4  # of audio, by which a worker is given time to answer
_UNTIMED_SPEED = 0.1  # until a device is timed, allow for one that is very slow
_WORTH_A_FULL_BATCH = 1.0  # speed on the phrase
_MAX_TIMED_LANES = 5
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

    def __init__(self, engine: Engine, listener: Listener, retest: Retest = Retest.NONE) -> None:
        self._engine = engine
        self._files = engine.files(listener)
        self._listener = listener
        self._retest = retest

    def verdict(self, processor: Processor) -> Verdict:
        if processor.obstacle:
            return Verdict(failure=processor.obstacle)
        path = _record_path(self._engine, processor)
        if path.exists() and self._files.has_unchecked():  # it may come from a damaged model
            repair_model(self._engine, self._listener)
        with writing_in(state_folder()):
            make_folder(state_folder(), path.parent)
            turn = lock_at(path.parent / "trial.lock").acquire()
        with turn:  # two trials at once would both seem slow
            kept = None if self._retest is Retest.ALL else self._read_verdict(path, processor)
            if kept and not (kept.failure and self._retest is Retest.FAILED):
                return kept
            self._listener(TestingDevice(processor.label))
            verdict = self._try_each_precision(processor)
            write_record(path, _VerdictRecord(1, verdict))
        return verdict

    @cached_property
    def _voice(self) -> Voice:
        return self._engine.load_voice(self._engine.list_voices()[0], self._listener)

    @cached_property
    def _utterances(self) -> list[Utterance]:
        return list(map(self._voice.utterance, self._engine.trial_phonemes))

    @cached_property
    def _on_cpu(self) -> tuple[list[Clip], float]:
        with lone_cpu_slot(self._engine, self._listener) as slot:
            slot.speak(self._utterances[:1], _PHRASE_SECONDS)
            return self._timed(slot, self._utterances, rounds=1)

    def _try_each_precision(self, processor: Processor) -> Verdict:
        references, cpu_speed = self._on_cpu
        if processor.backend is Device.CPU:
            return Verdict(cpu_speed)
        failure = ""
        for half in (True, False):
            attempt = Verdict(half=half, strip_frames=longest_strip(self._engine, processor, half))
            try:
                return replace(attempt, speed=self._measure(processor, attempt, references))
            except WorkerError as error:
                failure = str(error)
        return Verdict(failure=failure)

    def _measure(self, processor: Processor, tried: Verdict, references: list[Clip]) -> float:
        setup = replace(setup_for(processor, tried), speed=_UNTIMED_SPEED)
        with closing(WorkerSlot(self._engine, setup, self._listener)) as slot:

            def check_then_time(choices: list[int], rounds: int) -> float:
                """Each choice is 0 for the phrase, or 1 for the sentence."""
                batch = [self._utterances[choice] for choice in choices]
                clips, _ = self._timed(slot, batch, rounds=1)  # this one compiles
                for choice, clip in zip(choices, clips, strict=True):
                    if difference := difference_from(references[choice], clip, tried.half):
                        raise WorkerError(difference)
                return self._timed(slot, batch, rounds)[1]

            speed = check_then_time([0], rounds=1)
            if speed < _WORTH_A_FULL_BATCH:
                return speed
            copies = max(1, tried.strip_frames // int(references[1].durations.sum()) - 1)
            rounds = min(host.usable_cores() + 1, _MAX_TIMED_LANES)
            return check_then_time([0, *[1] * copies], rounds)

    def _timed(
        self, slot: WorkerSlot, batch: list[Utterance], rounds: int
    ) -> tuple[list[Clip], float]:
        """The batch's clips, and the speed of saying it `rounds` times at once."""
        slot.ready()
        started = time.perf_counter()
        with ThreadPoolExecutor(rounds) as lanes:
            results = list(lanes.map(lambda _: slot.speak(batch, _PHRASE_SECONDS), range(rounds)))
        seconds = rounds * sum(len(clip.samples) for clip in results[0]) / self._voice.sample_rate
        return results[0], seconds / (time.perf_counter() - started)

    def _read_verdict(self, path: Path, processor: Processor) -> Verdict | None:
        if not (record := read_record(path, _VerdictRecord)):
            return None
        verdict, measured_at = record.verdict, path.stat().st_mtime
        if measured_at < self._files.last_repair_time() <= time.time():
            return None
        is_cpu = processor.backend is Device.CPU
        if verdict.failure:
            is_recent = time.time() - measured_at <= _FAILURE_KEPT_SECONDS
            is_usable = is_recent and not (is_cpu or verdict.speed)
        else:
            has_strips = verdict.strip_frames in self._engine.strip_lengths
            is_usable = (is_cpu or has_strips) and is_plausible_speed(verdict.speed)
        return verdict if is_usable else None


def _record_path(engine: Engine, processor: Processor) -> Path:
    facts = (processor.label, processor.hardware, processor.software, platform.node())
    name = hashlib.sha256(repr((*facts, engine.graphs_id)).encode()).hexdigest()[:16]
    return state_folder() / "devices" / f"{name}.json"
