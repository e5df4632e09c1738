"""Builds the Linux app, or takes the archive that AUDIOBOOK_TEST_ARCHIVE names, and uses it."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from audiobook.paths import models_folder
from tests.formats import SUFFIXES, write_as
from tests.packaging.running import assert_is_audiobook, convert_tiny_book, run, write_tiny_book

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="it is Linux's")]
AWKWARD_FOLDER = Path("Mes livres à écouter", "très long " * 10 + "é", "encore plus " * 8 + "ü")


@pytest.fixture(scope="module")
def app(checkout, tmp_path_factory):
    archive = os.environ.get("AUDIOBOOK_TEST_ARCHIVE")
    archive = archive or run(sys.executable, checkout / "packaging" / "build.py").strip()
    folder = tmp_path_factory.mktemp("app") / AWKWARD_FOLDER
    assert len(str(folder)) > 200
    folder.mkdir(parents=True)
    run("tar", "-xf", archive, "-C", folder)
    return folder / "kokoro-audiobook"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / AWKWARD_FOLDER).mkdir(parents=True)
    return tmp_path / AWKWARD_FOLDER


@pytest.fixture
def environment(home, tmp_path):
    """No Python can be found, nor any other program."""
    (tmp_path / "empty").mkdir()
    kept = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    for name in ("VIRTUAL_ENV", "QT_QPA_PLATFORM", "WAYLAND_DISPLAY"):
        kept.pop(name, None)
    places = {"PATH": tmp_path / "empty", "HOME": home, "AUDIOBOOK_MODELS": models_folder()}
    return kept | {name: str(path) for name, path in places.items()}


@pytest.fixture
def display(needs):
    needs(shutil.which("Xvfb") and shutil.which("xdotool"), "Xvfb or xdotool is not installed")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x800x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield {"DISPLAY": f":{server.stdout.readline().strip()}"}
        server.terminate()


def test_a_first_run_converts_and_then_a_gpu_runtime_loads(app, folder, environment):
    environment |= {"AUDIOBOOK_MODELS": str(folder / "modèles"), "CUDA_VISIBLE_DEVICES": ""}
    convert_tiny_book(app / "audiobook", folder, env=environment)

    run(app / "audiobook", "devices", "install", "cuda", env=environment)
    devices = json.loads(run(app / "audiobook", "devices", "--json", env=environment))
    (reason,) = (each["why_unused"] for each in devices if each["backend"] == "cuda")
    assert reason.startswith("onnxruntime-gpu")
    assert "loads, but no NVIDIA GPU" in reason


def test_the_window_converts_a_book_that_it_is_opened_with(app, folder, environment, display):
    def xdotool(*arguments):
        return run("xdotool", *arguments, env=os.environ | display).strip()

    def wait_for(condition):
        deadline = time.monotonic() + 600
        while not any(map(condition, jobs := listed_jobs())):
            assert window.poll() is None and time.monotonic() < deadline, jobs
            assert not any(job["error"] for job in jobs)
            time.sleep(1)

    def listed_jobs():
        return json.loads(run(app / "audiobook", "queue", "list", "--json", env=environment))

    book = write_tiny_book(folder)
    with subprocess.Popen([app / "audiobook-gui", book], env=environment | display) as window:
        try:
            wait_for(lambda job: job["status"] == "queued")
            found = xdotool("search", "--sync", "--onlyvisible", "--name", "Kokoro Audiobook")
            xdotool("windowfocus", "--sync", found, "sleep", "2", "key", "ctrl+Return")
            wait_for(lambda job: job["status"] == "done")
            xdotool("key", "ctrl+q")
            assert window.wait(120) == 0
        finally:
            window.kill()
    assert_is_audiobook(book.with_suffix(".m4b"))


@pytest.mark.parametrize("device", ["ncnn", "webgpu"])
def test_the_vulkan_back_ends_speak(app, folder, environment, needs, device):
    needs(os.environ.get("VK_DRIVER_FILES"), "VK_DRIVER_FILES names no Vulkan driver")
    report = convert_tiny_book(app / "audiobook", folder, "--device", device, env=environment)
    assert report["devices"][0].startswith(device)


@pytest.mark.parametrize(
    ("voice", "text"),
    [("bf_emma", "Kutúzov read 12."), ("ff_siwis", "Il a 12 ans."), ("zf_xiaoxiao", "我有12本书。"),
     ("jf_alpha", "本が12冊あります。")],
)  # fmt: skip
def test_each_phonemiser_says_what_it_does_unfrozen(app, environment, voices, voice, text):
    arguments = "say", "--phonemes", text, "--voice", voice
    frozen = run(app / "audiobook", *arguments, env=environment)
    assert frozen == run(sys.executable, "-m", "audiobook", *arguments)


def test_it_reads_the_books_that_need_data_files(app, folder, environment):
    (folder / "a.md").write_bytes(
        "# Été\n\nIl était une fois un très vieux roi, déjà las.".encode()
    )
    sample = app / "_internal" / "audiobook" / "assets" / "sample.epub"
    for book in (folder / "a.md", sample):
        arguments = "inspect", book, "--json"
        frozen = run(app / "audiobook", *arguments, env=environment)
        assert frozen == run(sys.executable, "-m", "audiobook", *arguments)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_it_reads_every_format(app, folder, environment, suffix):
    arguments = "inspect", write_as(folder, suffix), "--json"
    frozen = run(app / "audiobook", *arguments, env=environment)
    assert frozen == run(sys.executable, "-m", "audiobook", *arguments)


def test_it_offers_to_open_epubs(app, home, needs):
    needs(shutil.which("desktop-file-validate"), "desktop-file-utils is not installed")
    run(app / "install.sh", env={"HOME": str(home), "PATH": os.environ["PATH"]})
    entries = home / ".local" / "share" / "applications"
    assert not run("desktop-file-validate", entries / "kokoro-audiobook.desktop")
    assert "epub+zip=kokoro-audiobook.desktop" in (entries / "mimeinfo.cache").read_text("utf-8")
    assert "narrator" in run(home / ".local" / "bin" / "audiobook", "voices")
