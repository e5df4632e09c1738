"""Choosing which devices work, and saying why the others do not."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from audiobook import remedies
from audiobook.errors import DeviceError
from audiobook.events import Listener
from audiobook.processes.worker import WorkerError
from audiobook.remedies import Message
from audiobook.settings import Device
from audiobook.synthesis.backends.runtimes import PRIVATE_BACKENDS, installed_runtime
from audiobook.synthesis.devices import CPU, Processor, Setup, host
from audiobook.synthesis.devices.sizing import Verdict, cores_to_feed, setup_for
from audiobook.synthesis.devices.trials import Retest, Trials
from audiobook.synthesis.service import DeviceService, DeviceWorker

_SHARED_BYTES = 1200 << 20  # the parent and the mapped weights
_CPU_WORKER_BYTES = 500 << 20
_WORTHWHILE_SHARE = 0.1  # CPU workers join GPUs only to add at least this much
_SURVEY_SECONDS = 60
_NO_VULKAN = "no Vulkan driver was found; install your graphics card's ordinary driver"
_NOTHING_FOUND = {
    Device.CUDA: "no NVIDIA GPU with a working driver was found",
    Device.ROCM: "no AMD GPU with the Linux ROCm driver was found",
    Device.DIRECTML: "it needs Windows and a DirectX 12 GPU",
    Device.WEBGPU: _NO_VULKAN,
    Device.NCNN: _NO_VULKAN,
}


@dataclass(frozen=True)
class Standing:
    """A device's place under `--device auto`."""

    processor: Processor
    verdict: Verdict
    workers: int = 0
    why_unused: str | Message | None = None

    @property
    def speed(self) -> float:
        """Of all its workers together; 0 where it was not measured."""
        return self.verdict.speed * max(1, self.workers)


def choose_setups(device: Device, spare_cores: int, listener: Listener) -> list[Setup]:
    if device is Device.CPU:
        return [Setup()] * _cpu_workers(spare_cores)
    gpus = survey(listener)
    if device is not Device.AUTO:
        return _named_setups(device, gpus, listener)
    if all(gpu.emulated or gpu.obstacle for gpu in gpus):
        return choose_setups(Device.CPU, spare_cores, listener)
    *on_gpus, on_cpu = rank(gpus, Trials(listener), spare_cores)
    setups = [setup_for(each.processor, each.verdict) for each in on_gpus if each.workers]
    reserves = _cpu_workers(spare_cores) - on_cpu.workers
    return setups + [Setup()] * on_cpu.workers + [Setup(reserve=True)] * reserves


def list_standings(listener: Listener, *, again: bool = False) -> list[Standing]:
    """Every device, then every back end that found none."""
    gpus = survey(listener)
    standings = rank(gpus, Trials(listener, Retest.ALL if again else Retest.NONE))
    for backend in _NOTHING_FOUND:
        if not any(gpu.backend is backend for gpu in gpus):
            absent = Processor(backend, "", hardware="")
            standings.append(Standing(absent, Verdict(), 0, _why_none(backend, listener)))
    return standings


def survey(listener: Listener) -> list[Processor]:
    """A broken driver must not stop a conversion that another back end, or the CPU, can do."""

    def find(with_vulkan: bool) -> list[Processor]:
        with DeviceWorker(listener, {}) as worker:
            return list(
                worker.call(DeviceService.survey, with_vulkan, patience_seconds=_SURVEY_SECONDS)
            )

    try:
        return find(with_vulkan=True)
    except WorkerError as error:
        obstacle = f"a graphics driver failed while being listed ({error}); reinstall it"
    try:
        gpus, suspects = find(with_vulkan=False), [Device.WEBGPU, Device.NCNN]
    except WorkerError:  # the fault was not Vulkan's, so every back end reports it
        gpus, suspects = [], list(_NOTHING_FOUND)
    unreached = (each for each in suspects if not any(gpu.backend is each for gpu in gpus))
    return [*gpus, *(Processor(backend, "", obstacle=obstacle) for backend in unreached)]


def rank(gpus: Sequence[Processor], trials: Trials, spare_cores: int = 0) -> list[Standing]:
    """The fastest sound back end of each physical GPU works. The CPU's standing comes last."""
    core = trials.verdict(CPU)
    tried = [_emulated(gpu) if gpu.emulated else Standing(gpu, trials.verdict(gpu)) for gpu in gpus]
    standings = [_judge(each, tried, core.speed) for each in tried]
    working = [each for each in standings if each.workers]
    feeding = sum(cores_to_feed(each.processor, each.verdict.speed) for each in working)
    workers = _cpu_workers(spare_cores + feeding, at_least=0 if working else 1)
    if workers * core.speed > _WORTHWHILE_SHARE * sum(each.verdict.speed for each in working):
        return [*standings, Standing(CPU, core, workers)]
    return [*standings, Standing(CPU, core, 0, "it would add little beside the GPU that it feeds")]


def _emulated(gpu: Processor) -> Standing:
    remedy = remedies.CHOOSE_DEVICE.for_device(gpu.backend)
    return Standing(gpu, Verdict(), 0, Message.of("it runs on the CPU;", remedy))


def _judge(standing: Standing, rivals: Sequence[Standing], core_speed: float) -> Standing:
    if reason := standing.why_unused or standing.verdict.failure:
        return replace(standing, why_unused=reason)
    on_same_card = (
        each for each in rivals if each.processor.hardware == standing.processor.hardware
    )
    best = max(on_same_card, key=lambda each: each.verdict.speed)
    if best is not standing:
        return replace(standing, why_unused=f"{best.processor.backend} is faster on this GPU")
    if standing.verdict.speed < core_speed:
        return replace(standing, why_unused="it is slower than the CPU core that would feed it")
    return replace(standing, workers=1)


def _named_setups(backend: Device, gpus: Sequence[Processor], listener: Listener) -> list[Setup]:
    trials = Trials(listener, Retest.FAILED)
    reachable = [gpu for gpu in gpus if gpu.backend is backend]
    setups = []
    reasons: list[str | Message] = []
    for gpu in [gpu for gpu in reachable if not gpu.emulated] or reachable:
        verdict = trials.verdict(gpu)
        if verdict.failure:
            name = [f"{gpu.name}:"] if gpu.name else []
            reasons += [";", *name, verdict.failure]
        else:
            setups.append(setup_for(gpu, verdict))
    if not setups:
        chosen = remedies.CHOSEN_DEVICE.for_device(backend)
        reasons = reasons[1:] or [_why_none(backend, listener)]
        raise DeviceError(chosen, "cannot run:", *reasons, ".", remedies.AUTOMATIC_DEVICE)
    return setups


def _why_none(backend: Device, listener: Listener) -> str:
    if backend not in PRIVATE_BACKENDS or not installed_runtime(backend):
        return _NOTHING_FOUND[backend]
    try:
        with DeviceWorker(listener, {}) as worker:
            runtime = worker.call(
                DeviceService.describe_runtime, backend, patience_seconds=_SURVEY_SECONDS
            )
    except WorkerError as error:
        return f"{_NOTHING_FOUND[backend]}, and its runtime does not load ({error})"
    return f"{runtime} loads, but {_NOTHING_FOUND[backend]}"


def _cpu_workers(busy_cores: int, at_least: int = 1) -> int:
    by_memory = (host.usable_memory_bytes() - _SHARED_BYTES) // _CPU_WORKER_BYTES
    return max(at_least, min(host.usable_cores() - busy_cores, by_memory))
