"""`audiobook devices` and `audiobook devices install`."""

import json
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from audiobook.cli.terminal import show, tell
from audiobook.errors import UsageError
from audiobook.phrases import counted
from audiobook.settings import Device

if TYPE_CHECKING:
    from audiobook.synthesis.devices.selection import Standing

app = typer.Typer(rich_markup_mode=None)


class Runtime(StrEnum):
    CUDA = "cuda"
    ROCM = "rocm"


@app.callback(invoke_without_command=True)
def devices(
    context: typer.Context,
    as_json: Annotated[bool, typer.Option("--json", help="Print a list for programs.")] = False,
    retest: Annotated[bool, typer.Option("--retest", help="Measure every device again.")] = False,
) -> None:
    """List the devices, their measured speed, and why any is unused."""
    if context.invoked_subcommand:
        return
    from audiobook.cli.progress import TerminalProgress
    from audiobook.synthesis.devices.selection import list_standings

    with TerminalProgress() as progress:
        standings = list_standings(progress, again=retest)
    if as_json:
        show(json.dumps([_facts(standing) for standing in standings], ensure_ascii=False))
        return
    width = max(len("Device"), *(len(each.processor.name) for each in standings))
    show(f"{'Back end':10}{'Device':{width}}  {'Speed':>7}  Use")
    for each in sorted(standings, key=lambda standing: -standing.speed):
        speed = f"{each.speed:.3g}x" if each.speed else "-"
        name = each.processor.name or "-"
        show(f"{each.processor.backend:10}{name:{width}}  {speed:>7}  {_use(each)}")


def _use(standing: "Standing") -> str:
    if standing.why_unused:
        return f"unused: {standing.why_unused}"
    if standing.processor.backend is Device.CPU:
        return f"used, on {counted(standing.workers, 'core')}"
    return f"used, in {_precision(standing)}"


def _precision(standing: "Standing") -> str:
    return "fp16" if standing.verdict.half else "fp32"


def _facts(standing: "Standing") -> dict[str, object]:
    return {
        "backend": standing.processor.backend,
        "name": standing.processor.name or None,
        "speed": round(standing.speed, 2) or None,
        "precision": _precision(standing) if standing.speed else None,
        "workers": standing.workers,
        "why_unused": standing.why_unused and str(standing.why_unused),
    }


@app.command()
def install(
    runtime: Annotated[Runtime, typer.Argument(metavar="cuda|rocm")],
    wheel: Annotated[
        Path | None, typer.Option(help="An ONNX Runtime wheel of your own, such as AMD's.")
    ] = None,
) -> None:
    """Fetch a GPU runtime into a private folder, leaving the main install alone."""
    from audiobook.events import ignore
    from audiobook.synthesis.backends.runtimes import (
        default_requirements,
        install_runtime,
        installed_runtime,
    )
    from audiobook.synthesis.devices.selection import survey

    backend = Device(runtime)
    if wheel and not (wheel.is_file() and wheel.match("onnxruntime*.whl")):
        raise UsageError(f"{wheel} is not an ONNX Runtime wheel. Name an onnxruntime*.whl file.")
    if wheel:
        requirements = [str(wheel.absolute())]
    else:
        requirements = default_requirements(backend, survey(ignore))
        if backend is Device.ROCM:
            tell(
                f"{requirements[0]} is a community build, not AMD's, and needs the system's ROCm. "
                "To use a wheel from AMD instead, pass it with --wheel."
            )
    install_runtime(backend, requirements)
    show(f"Installed {installed_runtime(backend)}. `audiobook devices` tests and times it.")
